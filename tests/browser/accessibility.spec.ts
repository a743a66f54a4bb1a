// axe-core on each kind of page, in light and in dark, with as much showing as the page can show.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { LessonTask } from "./lesson.ts";
import { Playground } from "./playground.ts";

function sample(name: string): string {
  return join(import.meta.dirname, "../formats", name);
}

async function audit(page: Page, state: string): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator(`.lab:not([data-theme=${colorScheme}])`)).toHaveCount(0);
    await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    expect.soft(serious, `${state}, in ${colorScheme}`).toEqual([]);
  }
}

test("the playground", async ({ page, playground }) => {
  await playground.finding("variable-outside-scope").getByText("Why", { exact: true }).click();
  await playground.runToEnd();
  await audit(page, "a failed run");
  await playground.choose("Fixed");
  await playground.runToEnd();
  await audit(page, "a training");
});

test("a lesson, and then the list of lessons", async ({ watched: page, site }) => {
  const task = await LessonTask.open(page, site, "scope", "scaler");
  await task.section.getByRole("radio").first().check();
  await task.button("Answer").click();
  await task.editor.runToEnd();
  await task.openSolution();
  await task.button("Check my fix").click();
  await expect(task.lab).toContainText("Not yet");
  await expect(task.section.locator(".pictures")).toContainText("Normalization");
  await audit(page, "a failed run, with its picture and the solution");

  await task.section.locator(".option.right").getByRole("radio").check();
  await task.editor.write("mine = 1\n");
  await task.passWithSolution();
  await task.section.getByText("Your other versions").click();
  await expect(task.editor.status).toHaveText("Finished");
  await audit(page, "a pass");

  await page.evaluate(() => {
    localStorage.setItem("tpulab.v1.work.scope/vectors/passed", "true");
    localStorage.setItem("tpulab.v1.work.layout/idle/hints", "1");
  });
  await page.goto(`${site}course/`);
  await expect(page.getByText(/^1 of \d+ lessons done/)).toBeVisible();
  await audit(page, "the list");
});

test("the rules, a rule and the embedded widget", async ({ watched: page, site }) => {
  await page.goto(`${site}rules/#q=scope`);
  await expect(page.getByText(/^\d+ of \d+ rules/)).toBeVisible();
  await audit(page, "a search");

  await page.getByRole("link", { name: "variable-outside-scope" }).click();
  const broken = page.locator("tpu-lab").first();
  await broken.scrollIntoViewIfNeeded();
  await expect(new Playground(page, broken).finding("variable-outside-scope")).toBeVisible();
  await audit(page, "a rule");

  await page.goto(`${site}embed.html#lesson=scope`);
  const embedded = new Playground(page);
  await expect(embedded.finding("variable-outside-scope")).toBeVisible();
  await embedded.runToEnd();
  await audit(page, "the embedded widget");
});

test("the student's page and the teacher's", async ({ watched: page, site }) => {
  await page.goto(`${site}exercise/${readFileSync(sample("exercise-link-v1.txt"), "utf8")}`);
  await page.locator("tpu-lab").first().scrollIntoViewIfNeeded();
  await expect(page.getByRole("textbox", { name: "Code" }).first()).toBeVisible();
  await audit(page, "an exercise");

  await page.goto(`${site}classroom/`);
  await page.getByLabel("Open an exercise").setInputFiles(sample("exercise-v1.md"));
  await page.getByRole("button", { name: "Validate" }).click();
  await expect(page.getByLabel("Link for students")).toBeVisible();
  await page.getByLabel("Choose hand-ins").setInputFiles(sample("hand-in-v1.json"));
  await expect(page.getByText("Done: 1 student")).toBeVisible();
  await page.getByRole("rowheader").getByRole("button").click();
  await audit(page, "a gradebook");
});
