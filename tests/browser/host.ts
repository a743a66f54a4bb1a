// Someone else's site, which loads the widget from a second origin that sends nothing special but
// CORS. Any test fails if its page asks a third origin for anything, throws, or breaks its policy.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { serve } from "../../tasks/serve.ts";

export { expect };

export interface Host {
  /** What is written into `folder` is served at `url`. */
  url: string;
  folder: string;
  /** Where tpulab's site is. */
  site: string;
  /** Every address that was asked for. */
  requests: string[];
  /** Opens a page with this body and the script tag, under the policy that the manual gives. */
  open(body: string, css?: string, styleSources?: string): Promise<void>;
}

function documentedPolicy(site: string): string {
  const [, policy = ""] = readFileSync("docs/widget.md", "utf8").match(/```csp\n(.*?)```/s) ?? [];
  expect(policy).toContain("script-src");
  return policy.replaceAll("https://example.org", new URL(site).origin).replaceAll("\n", " ");
}

export const test = base.extend<{ host: Host }>({
  host: async ({ context, page }, use, testInfo) => {
    const folder = testInfo.outputPath("host");
    mkdirSync(folder, { recursive: true });
    const [ours, theirs] = await Promise.all([serve(0, "/tpulab/"), serve(0, "/docs/", folder)]);
    ours.server.prependListener("request", (_, response) => {
      response.setHeader("Access-Control-Allow-Origin", "*");
    });
    const [faults, requests]: [string[], string[]] = [[], []];
    const origins = [ours, theirs].map(({ url }) => new URL(url).origin);
    await context.route(
      (url) => !origins.includes(url.origin),
      (route) => {
        faults.push(`request to ${route.request().url()}`);
        return route.abort();
      },
    );
    context.on("request", (request) => requests.push(request.url()));
    context.on("weberror", (fault) => faults.push(String(fault.error())));
    context.on("console", (message) => {
      if (/Content Security Policy|panicked/.test(message.text())) faults.push(message.text());
    });
    const open = async (body: string, css = "", styleSources = "'self'") => {
      // The page's own styles are all that the test adds to the policy.
      const policy = `default-src 'none'; style-src ${styleSources}; ${documentedPolicy(ours.url)}`;
      const head = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Docs</title>
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" href="host.css"><script type="module" src="${ours.url}tpu-lab.js"></script>`;
      writeFileSync(join(folder, "host.css"), css);
      writeFileSync(join(folder, "index.html"), `${head}<body>${body}`);
      await page.goto(theirs.url);
    };
    await use({ url: theirs.url, folder, site: ours.url, requests, open });
    for (const { server } of [ours, theirs]) server.close();
    expect(faults).toEqual([]);
  },
});

export function block(code: string, attributes = ""): string {
  return `<tpu-lab ${attributes}><pre><code>${code}</code></pre></tpu-lab>`;
}

/** One `<tpu-lab>`, as a reader and a script handle it. */
export class Widget {
  readonly element: Locator;
  readonly code: Locator;
  readonly findings: Locator;
  readonly output: Locator;
  readonly grade: Locator;

  constructor(page: Pick<Page, "locator">, index = 0) {
    this.element = page.locator("tpu-lab").nth(index);
    this.code = this.element.getByRole("textbox", { name: "Code" });
    this.findings = this.element.getByRole("region", { name: "Findings" });
    this.output = this.element.getByRole("region", { name: "Output" });
    this.grade = this.element.getByRole("region", { name: "Grade" });
  }

  button(name: string): Locator {
    return this.element.getByRole("button", { name, exact: true });
  }

  use<T>(script: (lab: HTMLElementTagNameMap["tpu-lab"]) => T | Promise<T>): Promise<T> {
    return this.element.evaluate(script);
  }

  set(attribute: string, value: string): Promise<void> {
    return this.element.evaluate((lab, [name, to]) => lab.setAttribute(name, to), [
      attribute,
      value,
    ] as const);
  }

  /** The red channel of its background, from 0 to 255. */
  lightness(): Promise<number> {
    const colour = (lab: Element) => Number(getComputedStyle(lab).backgroundColor.match(/\d+/));
    return this.element.locator(".lab").evaluate(colour);
  }
}
