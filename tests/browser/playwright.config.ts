// Runs the tests in the system's Chromium, against the built site.

import { defineConfig } from "@playwright/test";
import { launchOptions } from "../../tasks/browser.ts";

export default defineConfig({
  outputDir: "../../test-results",
  reporter: "list",
  forbidOnly: true,
  // These only end a test that hangs. A slow machine that trains a model must pass.
  timeout: 240_000,
  expect: { timeout: 40_000 },
  use: {
    actionTimeout: 40_000,
    launchOptions: launchOptions(),
    viewport: { width: 1280, height: 800 },
    // Or each test would download the whole site. The offline tests allow them.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
  },
});
