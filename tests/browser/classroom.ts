// The teacher's page as a test uses it, and the command that it must agree with.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";

const COMMAND = resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug", "tpulab");

export function tpulab(folder: string, ...args: string[]): string {
  const { stdout, error } = spawnSync(COMMAND, args, {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 1e8,
  });
  if (error) throw error;
  return stdout;
}

export interface Download {
  name: string;
  buffer: Buffer;
  mimeType: string;
}

export async function downloaded(page: Page, button: string): Promise<Download> {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: button }).click();
  const download = await started;
  const buffer = readFileSync(await download.path());
  return { name: download.suggestedFilename(), buffer, mimeType: "application/octet-stream" };
}

export class Classroom {
  readonly writing: Locator;
  readonly handout: Locator;
  readonly grading: Locator;

  constructor(readonly page: Page) {
    this.writing = page.getByRole("region", { name: "Write the exercise" });
    this.handout = page.getByRole("region", { name: "Hand it out" });
    this.grading = page.getByRole("region", { name: "Grade" });
  }

  async graded(students: string): Promise<void> {
    await expect(this.grading).toContainText(`Done: ${students}`, { timeout: 400_000 });
  }

  /** With its detail, once that is open. */
  rowOf(name: string): Locator {
    const opener = this.page.getByRole("button", { name, exact: true });
    return this.grading.locator("tbody").filter({ has: opener });
  }
}
