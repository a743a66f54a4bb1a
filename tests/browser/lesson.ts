// A task of a lesson as a learner handles it.

import { readdirSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import { Playground } from "./playground.ts";

/** The lessons' ids, in the course's order. */
export const LESSONS = readdirSync(new URL("../../content/lessons", import.meta.url))
  .sort()
  .flatMap((name) => /^\d+-(.+)\.md$/.exec(name)?.[1] ?? []);

export class LessonTask {
  readonly lab: Locator;
  readonly standing: Locator;
  readonly editor: Playground;

  constructor(readonly section: Locator) {
    this.lab = section.locator("tpu-lab");
    this.standing = section.locator(".standing");
    this.editor = new Playground(section.page(), this.lab);
  }

  static async open(page: Page, site: string, lesson: string, task: string): Promise<LessonTask> {
    await page.goto(`${site}course/${lesson}/#task-${task}`);
    const opened = new LessonTask(page.locator(`#task-${task}`));
    await opened.lab.scrollIntoViewIfNeeded();
    await expect(opened.editor.code).toBeVisible();
    return opened;
  }

  button(name: string): Locator {
    return this.section.getByRole("button", { name, exact: true });
  }

  code(): Promise<string> {
    return this.lab.evaluate((lab: HTMLElementTagNameMap["tpu-lab"]) => lab.code);
  }

  /** The headings of the hints and the solution. */
  steps(): Promise<Locator[]> {
    return this.section.locator(":is(.hint, .solution) > summary").all();
  }

  async openSolution(): Promise<void> {
    for (const step of await this.steps()) await step.click();
  }

  async passWithSolution(): Promise<void> {
    await this.button("Use this solution").click();
    await this.button("Check my fix").click();
    await expect(this.standing).toHaveText("Passed");
  }

  /** Restores the newest of the versions that were set aside. */
  async restore(): Promise<void> {
    if (await this.button("Restore").first().isHidden()) {
      await this.section.getByText("Your other versions").click();
    }
    await this.button("Restore").first().click();
  }
}
