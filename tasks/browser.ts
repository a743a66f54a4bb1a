// How the tests and the screenshot start Chromium.

import type { LaunchOptions } from "@playwright/test";
import { chromium } from "./setup/programs.ts";

/** Gives Chromium a WebGPU adapter on any machine. It is a software one, so it shows no speed. */
export const SOFTWARE_WEBGPU = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];

export function launchOptions(flags: string[] = []): LaunchOptions {
  return {
    executablePath: chromium(),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      "--no-first-run",
      ...flags,
    ],
  };
}
