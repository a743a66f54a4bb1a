// The whole course, with no pointer, across a reload and a lost connection.

import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { LESSONS, LessonTask } from "./lesson.ts";

test.use({ serviceWorkers: "allow" });

const MOST_TABS = 150;
const NOTE = "# my own note";

/** Tabs to `target` as a user of the keyboard does, and presses `key` there. */
async function press(target: Locator, key = "Enter", tab = "Tab"): Promise<void> {
  const { keyboard } = target.page();
  await expect(target).toBeVisible();
  const element = await target.elementHandle();
  for (let tabs = 0; tabs < MOST_TABS; tabs++) {
    const place = await element?.evaluate((it) => {
      if (it.matches(":focus")) return "there";
      return document.activeElement?.shadowRoot?.querySelector(".cm-content:focus") && "editor";
    });
    if (place === "there") return keyboard.press(key);
    if (place === "editor") await keyboard.press("Escape");
    await keyboard.press(tab);
  }
  throw new Error(`${MOST_TABS} presses of ${tab} did not reach ${target}`);
}

async function solve(task: LessonTask): Promise<void> {
  for (const question of await task.section.locator(".question").all()) {
    await press(question.getByRole("radio").first(), "ArrowDown");
    await expect(question.locator(".why:visible")).toHaveCount(0);
    await press(question.getByRole("button", { name: "Answer" }));
    await expect(question.locator(".option:has(:checked) .why")).toBeVisible();
  }
  const steps = await task.steps();
  for (const [index, step] of steps.entries()) {
    for (const later of steps.slice(index + 1)) await expect(later).toBeHidden();
    await press(step);
  }
  await press(task.button("Use this solution"));
  await expect(task.editor.code).toBeFocused();
  await press(task.button("Check my fix"));
  await expect(task.standing).toHaveText("Passed");
}

async function tasksOf(page: Page): Promise<LessonTask[]> {
  await expect(page.locator(".sheet.active")).toBeVisible();
  return (await page.locator(".task").all()).map((section) => new LessonTask(section));
}

/** Leaves a draft in the page's first task, and finds all as it was after a reload. */
async function reloadWithDraft(page: Page, task: LessonTask): Promise<string> {
  await press(task.editor.code, "ControlOrMeta+End", "Shift+Tab");
  await page.keyboard.insertText(NOTE);
  const draft = await task.code();
  expect(draft).toContain(NOTE);
  await page.reload();
  await expect(task.standing).toHaveText("Passed");
  await expect(task.section.getByRole("radio").nth(1)).toBeChecked();
  expect(await task.code()).toBe(draft);
  return draft;
}

test("the course is walked by keyboard, reloaded and taken offline", async ({
  watched: page,
  context,
  site,
}) => {
  test.setTimeout(LESSONS.length * 120_000);
  const middle = Math.floor(LESSONS.length / 2);
  let draft = "";
  await page.goto(`${site}course/`);
  await press(page.getByRole("link", { name: /^Start: / }));

  for (const [index, lesson] of LESSONS.entries()) {
    await expect(page).toHaveURL(`${site}course/${lesson}/`);
    const tasks = await tasksOf(page);
    expect(tasks.length).toBeGreaterThan(0);
    for (const task of tasks) {
      await solve(task);
      if (index !== middle || task !== tasks[0]) continue;
      await page.waitForFunction(() => navigator.serviceWorker.controller);
      await context.setOffline(true);
      draft = await reloadWithDraft(page, task);
    }
    await expect(page.getByText("Lesson done.")).toBeVisible();
    const isLast = index === LESSONS.length - 1;
    await press(page.getByRole("link", { name: isLast ? "All lessons" : /^Next: / }));
  }

  await expect(page.getByText(`${LESSONS.length} of ${LESSONS.length} lessons done`)).toBeVisible();
  await press(page.locator(`[data-lesson="${LESSONS[middle]}"] a`));
  const [task] = await tasksOf(page);
  expect(await task?.code()).toBe(draft);
});
