// A lesson's page: its question, its fixes, its downloads, and its text without a script.

import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures.ts";
import { LESSONS, LessonTask } from "./lesson.ts";
import { overflowing } from "./overflow.ts";
import { Playground } from "./playground.ts";

const OWN = "mine = 'Zoë'\n";

test("an answer uncovers the findings, and a run shows beside its code", async ({
  watched: page,
  site,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const task = await LessonTask.open(page, site, "scope", "scaler");
  const finding = task.editor.finding("variable-outside-scope");
  await expect(task.button("Show findings")).toBeVisible();
  await expect(finding).toBeHidden();
  await task.section.locator(".option.mistaken").first().getByRole("radio").check();
  await task.button("Answer").click();
  await expect(task.section.locator(".why:visible")).toContainText("Not this one.");
  await expect(finding).toBeVisible();
  await task.section.locator(".option.right").getByRole("radio").check();
  await expect(task.section.locator(".why:visible")).toContainText("Right.");

  await task.editor.runToEnd();
  await expect(task.section.locator(".pictures")).toContainText("Normalization");
  await task.section.getByText("Hint 1").scrollIntoViewIfNeeded();
  await expect(task.editor.code).toBeInViewport();
  await expect(task.editor.output).toBeInViewport();
});

test("no fix that is tried loses the learner's own program", async ({ watched: page, site }) => {
  const task = await LessonTask.open(page, site, "scope", "scaler");
  await task.editor.write(OWN);
  await task.openSolution();
  await task.button("Use this solution").click();
  expect(await task.code()).toContain("    scaler.adapt(sensors)");
  await task.button("Undo").click();
  expect(await task.code()).toBe(OWN);
  await expect(task.section.getByText("Your other versions")).toBeHidden();

  for (const fix of await task.section.locator(".wrong").all()) {
    await fix.locator("summary").click();
    await fix.getByRole("button", { name: "Try it" }).click();
  }
  await task.button("Check my fix").click();
  await expect(task.lab.getByRole("region", { name: "Grade" })).toContainText("Not yet");
  await expect(task.standing).toHaveText("Not passed yet");
  await page.reload();
  await expect(task.section.getByText("Your other versions (1)")).toBeVisible();
  await task.restore();
  expect(await task.code()).toBe(OWN);

  await task.button("Reset").click();
  await expect(task.section.getByText("Your other versions (1)")).toBeVisible();
  await page.reload();
  await task.restore();
  expect(await task.code()).toBe(OWN);
});

test("a task's program leaves as a script, a notebook or a link", async ({
  watched: page,
  site,
}) => {
  const task = await LessonTask.open(page, site, "scope", "scaler");
  await task.editor.write(OWN);
  const save = async (button: string) => {
    const [file] = await Promise.all([page.waitForEvent("download"), task.button(button).click()]);
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  };
  expect(await save("Download .py")).toEqual({ name: "scope-scaler.py", text: OWN });
  const notebook = await save("Notebook");
  expect(notebook.name).toBe("scope-scaler.ipynb");
  expect(JSON.stringify(JSON.parse(notebook.text).cells)).toContain(OWN.trim());
  await task.button("Share").click();
  await page.goto(await page.getByLabel("Link to this program").inputValue());
  await expect(new Playground(page).code).toContainText(OWN.trim());
});

test("at 375 px, nothing in any lesson is cut off", async ({ watched: page, site }) => {
  test.setTimeout(LESSONS.length * 60_000);
  await page.setViewportSize({ width: 375, height: 720 });
  for (const path of ["course/", "rules/", "rules/tf-config-without-strategy/"]) {
    await page.goto(site + path);
    expect(await overflowing(page), path).toEqual([]);
  }
  for (const lesson of LESSONS) {
    await page.goto(`${site}course/${lesson}/`);
    for (const section of await page.locator(".task").all()) {
      const task = new LessonTask(section);
      await task.openSolution();
      for (const fix of await section.locator(":is(.alternative, .wrong) > summary").all()) {
        await fix.click();
      }
      await task.lab.evaluate((lab: HTMLElementTagNameMap["tpu-lab"]) => lab.run());
      for (const tab of await section.getByRole("tab").all()) {
        await tab.click();
        expect.soft(await overflowing(page), `${lesson}, ${await tab.innerText()}`).toEqual([]);
      }
    }
    expect.soft(await overflowing(page), lesson).toEqual([]);
  }
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("a lesson and the rules can still be read", async ({ watched: page, site }) => {
    await page.goto(`${site}course/`);
    await page.locator("[data-lesson=scope] a").click();
    const task = new LessonTask(page.locator("#task-scaler"));
    await expect(task.lab.getByText("scaler.adapt(sensors)")).toBeVisible();
    await task.section.locator(".option.right").getByRole("radio").check();
    await expect(task.section.locator(".why:visible")).toContainText("Right.");
    await task.section.locator(".solution > summary").click();
    await expect(task.section.locator(".solution ins").first()).toBeVisible();
    await expect(page.getByRole("button")).toHaveCount(0);

    await page.getByRole("link", { name: "Rules", exact: true }).click();
    await page.getByRole("link", { name: "variable-outside-scope" }).click();
    await expect(page.locator("tpu-lab").first()).toContainText("scaler.adapt(x)");
  });
});
