// The example sites of docs/examples, built by the real MkDocs and Sphinx.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { environment } from "../../tasks/setup/python.ts";
import { expect, type Host, test, Widget } from "./host.ts";

const GENERATORS = [
  "mkdocs==1.6.1",
  "mkdocs-material==9.8.3",
  "pymdown-extensions==14.0.1",
  "sphinx==9.0.4",
  "sphinx-copybutton==0.5.2",
  "furo==2025.12.19",
];

function build(host: Host, program: string, ...args: string[]): void {
  const addresses = { SITE_URL: host.url, TPULAB_SCRIPT: `${host.site}tpu-lab.js` };
  const env = { ...process.env, ...addresses, PYTHONDONTWRITEBYTECODE: "1" };
  execFileSync(join(environment("docs-generators", "3", GENERATORS), program), args, {
    env,
    stdio: "pipe",
  });
}

async function checksAndRunsTheMistake(widget: Widget): Promise<void> {
  await expect(widget.findings).toContainText("variable-outside-scope");
  const { code, report } = await widget.use(async (lab) => ({
    code: lab.code,
    report: await lab.check(),
  }));
  expect(code).toMatch(/^import numpy as np\n.*\n {4}model\.compile\("adam", "mse"\)\n$/s);
  expect(report).toMatchObject({ tf: "2.15", findings: [{ severity: "error", line: 13 }] });
  await widget.button("Run").click();
  await expect(widget.output).toContainText("was not created in the distribution strategy scope");
  await widget.findings.getByRole("button", { name: "Apply fix" }).click();
  await expect(widget.findings).toContainText("No findings.");
  expect((await widget.use((lab) => lab.run())).error).toBeNull();
  // Both themes take this key for their search, unless they see a text field.
  await widget.code.press("ControlOrMeta+End");
  await widget.code.pressSequentially("6 / 3");
  expect(await widget.use((lab) => lab.code)).toMatch(/6 \/ 3$/);
}

async function countsReplicas(widget: Widget): Promise<void> {
  await widget.element.scrollIntoViewIfNeeded();
  await widget.button("Run").click();
  await expect(widget.output).toContainText("8 replicas");
}

test("MkDocs Material, with instant navigation", async ({ host, page }) => {
  const config = "docs/examples/mkdocs/mkdocs.yml";
  build(host, "mkdocs", "build", "--strict", "--config-file", config, "--site-dir", host.folder);
  await page.goto(host.url);
  const widget = new Widget(page);
  await checksAndRunsTheMistake(widget);

  await page.getByRole("link", { name: "count the replicas" }).click();
  await expect(widget.code).toContainText("num_replicas_in_sync");
  await countsReplicas(widget);
  await page.goBack();
  await expect(widget.findings).toContainText("variable-outside-scope");
  // A page that was loaded anew would have asked again.
  expect(host.requests.filter((url) => url.endsWith("page.wasm"))).toHaveLength(1);

  expect(await widget.lightness()).toBeGreaterThan(200);
  await page.getByTitle("Switch to dark mode").click();
  await expect.poll(() => widget.lightness()).toBeLessThan(50);
});

test("Sphinx, with Furo and copy buttons", async ({ host, page }) => {
  build(host, "sphinx-build", "--fail-on-warning", "docs/examples/sphinx", host.folder);
  await page.goto(host.url);
  const widget = new Widget(page);
  await expect(widget.element.locator(".copybtn")).toBeAttached();
  await checksAndRunsTheMistake(widget);
  await countsReplicas(new Widget(page, 1));

  expect(await widget.lightness()).toBeGreaterThan(200);
  await page.locator(".theme-toggle:visible").click();
  await expect.poll(() => widget.lightness()).toBeLessThan(50);
});
