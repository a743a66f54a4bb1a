// Gives each test the built site under a sub-path. Any test fails if the page asks another
// origin for anything, or throws.

import { readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";
import { serve } from "../../tasks/serve.ts";
import { Playground } from "./playground.ts";

export { expect };

export const test = base.extend<{ watched: Page; playground: Playground }, { site: string }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const { url, server } = await serve(0, "/some/sub-path/");
      await use(url);
      server.close();
    },
    { scope: "worker" },
  ],

  /** A blank page. The watch covers the other tabs of its context too. */
  watched: async ({ context, page, site }, use) => {
    const faults: string[] = [];
    const { origin } = new URL(site);
    await context.route(
      (url) => url.origin !== origin,
      (route) => {
        faults.push(`request to ${route.request().url()}`);
        return route.abort();
      },
    );
    context.on("response", (response) => {
      if (response.status() === 404) faults.push(`missing ${response.url()}`);
    });
    context.on("weberror", (fault) => faults.push(String(fault.error())));
    await use(page);
    expect(faults.filter((fault) => !fault.includes(STAGED))).toEqual([]);
  },

  playground: async ({ watched: page, site }, use) => {
    await page.goto(site);
    // The first example gets its fix when the full engine has loaded, which redraws the findings.
    await expect(page.getByRole("button", { name: "Apply fix" })).toBeAttached();
    await use(new Playground(page));
  },
});

/** The message of a fault that a test causes on purpose. */
export const STAGED = "staged by the test";

export function example(folder: string, variant: "broken" | "fixed"): string {
  const path = new URL(`../../content/examples/${folder}/${variant}.py`, import.meta.url);
  return readFileSync(path, "utf8");
}
