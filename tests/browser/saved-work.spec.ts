// Progress and drafts: two tabs, a storage that refuses, and export and import.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures.ts";
import { LessonTask } from "./lesson.ts";
import { Playground } from "./playground.ts";

const SAMPLE = readFileSync(new URL("../formats/work-v1.json", import.meta.url), "utf8");

function stored(page: Page): Promise<Record<string, string>> {
  return page.evaluate(() => ({ ...localStorage }));
}

async function importWork(page: Page, text: string, report: string): Promise<void> {
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Import" }).click();
  const file = { name: "work.json", mimeType: "application/json", buffer: Buffer.from(text) };
  await (await choosing).setFiles(file);
  await expect(page.locator(".transfer").getByRole("status")).toContainText(report);
}

/** Uses up the browser's real quota. */
function fillStorage(page: Page): Promise<void> {
  return page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 0; ) {
      try {
        localStorage.setItem(String(key++), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
}

test("two tabs keep each other's work", async ({ watched: page, context, site }) => {
  const first = await LessonTask.open(page, site, "scope", "scaler");
  const other = await context.newPage();
  const elsewhere = await LessonTask.open(other, site, "layout", "idle");
  await first.editor.write("first = 1\n");
  await elsewhere.editor.write("elsewhere = 1\n");

  const second = await LessonTask.open(other, site, "scope", "scaler");
  await first.editor.write("first = 2\n");
  await expect.poll(() => second.code(), "an untouched tab follows").toBe("first = 2\n");
  await second.editor.write("second = 1\n");
  await expect(page.getByText("Another tab has changed this program")).toBeVisible();
  expect(await first.code()).toBe("first = 2\n");
  await first.editor.write("first = 3\n");
  await expect(other.getByText("Another tab has changed this program")).toBeVisible();
  expect(await second.code()).toBe("second = 1\n");

  await other.close();
  await page.reload();
  await expect.poll(() => first.code()).toBe("first = 3\n");
  await first.restore();
  expect(await first.code()).toBe("second = 1\n");
  const reopened = await LessonTask.open(page, site, "layout", "idle");
  expect(await reopened.code()).toBe("elsewhere = 1\n");
});

test("with storage blocked, a task passes and the pages say that they cannot save", async ({
  watched: page,
  site,
}) => {
  await page.addInitScript(
    "Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })",
  );
  const task = await LessonTask.open(page, site, "scope", "scaler");
  await expect(task.section.getByText("cannot save your work")).toBeVisible();
  await task.editor.write("mine = 1\n");
  await task.openSolution();
  await task.passWithSolution();
  await task.restore();
  expect(await task.code()).toBe("mine = 1\n");
  await page.goto(`${site}course/`);
  await expect(page.getByText("cannot save your work")).toBeVisible();
  await importWork(page, SAMPLE, "blocked or full, and refused 8 items");
});

test("with storage full, a saved draft is not given up for a solution", async ({
  watched: page,
  site,
}) => {
  const task = await LessonTask.open(page, site, "scope", "scaler");
  // The solution is shorter, so it would fit in this draft's place.
  const long = `mine = 1  # ${"long ".repeat(600)}\n`;
  await task.editor.write(long);
  await task.openSolution();
  const warning = task.section.getByText("cannot save your work");
  await expect(task.section.locator(".wrong").first()).toBeVisible();
  await expect(warning).toBeHidden();
  await fillStorage(page);
  await task.passWithSolution();
  await expect(warning).toBeVisible();
  await page.reload();
  await expect(warning).toBeVisible();
  expect(await task.code()).toBe(long);

  await page.evaluate(() => localStorage.clear());
  await task.editor.write("mine = 2\n");
  await expect(warning).toBeHidden();
});

test("an import adds to the work here, and an export carries all of it", async ({
  watched: page,
  site,
}) => {
  const playground = new Playground(page);
  await page.goto(site);
  await playground.choose("Your own");
  await playground.write("mine = 'here'\n");
  await playground.openFile("local.py", "local = True\n");
  await expect(page.getByRole("radio", { name: "local.py" })).toBeChecked();
  const task = await LessonTask.open(page, site, "scope", "scaler");
  await task.editor.write("here = True\n");

  await page.goto(`${site}course/`);
  await importWork(page, SAMPLE, "Imported 8 items. Kept both copies of 2 programs");
  await expect(page.locator("[data-lesson=scope]")).toContainText("1 of 2 tasks");
  const merged = await stored(page);
  await importWork(page, SAMPLE, "Imported 0 items");
  expect(await stored(page)).toEqual(merged);

  const exporting = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export my work" }).click();
  const exported = readFileSync(await (await exporting).path(), "utf8");
  await page.evaluate(() => localStorage.clear());
  await importWork(page, exported, "Imported 11 items.");

  await page.getByRole("link", { name: /^Continue: / }).click();
  await expect(task.standing).toHaveText("Passed");
  await expect(task.section.getByRole("radio").nth(2)).toBeChecked();
  expect(await task.code()).toBe("here = True\n");
  await task.restore();
  expect(await task.code()).toBe("print('Zoë 李')\n");
  const second = new LessonTask(page.locator("#task-vectors"));
  expect(await second.code()).toBe("second = True\n");
  await second.restore();
  expect(await second.code()).toBe("earlier = True\n");

  await page.goto(site);
  const programs = {
    "Your own": "mine = 'here'\n",
    "local.py": "local = True\n",
    "notes.py": "notes = 'from a file'\n",
    "imported-own.py": "mine = 'imported'\n",
  };
  for (const [name, text] of Object.entries(programs)) {
    await playground.choose(name);
    expect(await playground.text()).toBe(text);
  }
});

test("a bad or newer file is refused whole, and newer work is left alone", async ({
  watched: page,
  site,
}) => {
  await page.goto(`${site}course/`);
  const newer = { "tpulab.v2.work.scope": "from the future" };
  await page.evaluate((items) => void Object.assign(localStorage, items), newer);
  await page.reload();
  await expect(page.getByText("A newer version of tpulab has saved work")).toBeVisible();
  const refusals = {
    "it is empty": "",
    "it is not JSON, or it is cut off": SAMPLE.slice(0, 200),
    "it is not a file that “Export my work” wrote": "null",
    "it is from a newer tpulab (version 2": SAMPLE.replace('"version": 1', '"version": 2'),
    "it has no table of items": '{"format": "tpulab-work", "version": 1, "items": []}',
    "its item “work.scope/scaler/passed” is not text": SAMPLE.replace('"true"', "true"),
  };
  for (const [cause, text] of Object.entries(refusals)) {
    await importWork(page, text, `work.json was not imported: ${cause}`);
  }
  expect(await stored(page)).toEqual(newer);
});
