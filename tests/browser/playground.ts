// The playground as a visitor handles it, through the names that it gives assistive technology.

import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";

const LONGEST_RUN_MS = 200_000;

export class Playground {
  readonly code: Locator;
  readonly run: Locator;
  readonly stop: Locator;
  readonly findings: Locator;
  readonly output: Locator;
  readonly curve: Locator;
  readonly platform: Locator;
  readonly version: Locator;
  /** How the run stands or ended, in a word or three. */
  readonly status: Locator;
  /** Which backend trained, and why. */
  readonly backend: Locator;
  readonly errors: Locator;
  readonly cursorLine: Locator;

  /** `root` can be a widget, which names its parts alike. */
  constructor(
    readonly page: Page,
    root: Page | Locator = page,
  ) {
    this.code = root.getByRole("textbox", { name: "Code" });
    this.run = root.getByRole("button", { name: "Run" });
    this.stop = root.getByRole("button", { name: "Stop" });
    this.findings = root.getByRole("region", { name: "Findings" });
    this.output = root.getByRole("region", { name: "Output" });
    this.curve = root.getByRole("region", { name: "Loss curve" });
    this.platform = root.getByRole("combobox", { name: "Platform" });
    this.version = root.getByRole("combobox", { name: "TensorFlow version" });
    this.status = this.output.getByRole("status").first();
    this.backend = root.getByRole("region", { name: "Backend" }).getByRole("status");
    this.errors = this.findings.locator(".finding.error");
    this.cursorLine = this.code.locator(".cm-activeLine");
  }

  finding(rule: string): Locator {
    const heading = this.page.getByRole("heading", { name: rule, level: 3 });
    return this.findings.getByRole("article").filter({ has: heading });
  }

  /** Picks an example by its title, or its "Broken" or "Fixed" program. */
  async choose(name: string): Promise<void> {
    await this.page.getByRole("radio", { name, exact: true }).check();
  }

  async openFile(name: string, content: string | Buffer): Promise<void> {
    const file = { name, mimeType: "text/plain", buffer: Buffer.from(content) };
    await this.page.getByLabel("Open a file").setInputFiles(file);
  }

  async download(form = "Python file"): Promise<{ name: string; text: string }> {
    const started = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: "Download" }).click();
    await this.page.getByRole("button", { name: form }).click();
    const file = await started;
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  }

  fixButton(rule: string): Locator {
    return this.finding(rule).getByRole("button", { name: "Apply fix" });
  }

  async write(text: string): Promise<void> {
    await this.code.press("ControlOrMeta+a");
    await this.code.evaluate((editor, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }, text);
  }

  /** The editor draws only the lines in view, so this copies the text out of it. */
  async text(): Promise<string> {
    await this.code.press("ControlOrMeta+a");
    const text = await this.code.evaluate((editor) => {
      const clipboardData = new DataTransfer();
      editor.dispatchEvent(new ClipboardEvent("copy", { clipboardData }));
      return clipboardData.getData("text/plain");
    });
    await this.code.press("ControlOrMeta+End");
    return text;
  }

  /** Waits for the engine's report on the text as it now stands. */
  async checked(): Promise<void> {
    await expect(this.findings).toHaveAttribute("aria-busy", "false");
    await expect(this.findings).not.toContainText("Not checked");
  }

  async runToEnd(): Promise<void> {
    await this.run.click();
    await expect(this.run).toBeEnabled({ timeout: LONGEST_RUN_MS });
  }

  async printed(): Promise<string> {
    return (await this.output.locator(".stdout").allTextContents()).join("");
  }
}
