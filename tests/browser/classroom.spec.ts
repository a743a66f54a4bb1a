// The teacher's page and the student's.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { unpackText } from "../../app/client/packing.ts";
import { WARM_UP, writeClass } from "./class-of-200.ts";
import { Classroom, downloaded, tpulab } from "./classroom.ts";
import { expect, STAGED, test } from "./fixtures.ts";
import { overflowing } from "./overflow.ts";

const FORMATS = join(import.meta.dirname, "../formats");

function textFile(name: string, text: string) {
  return { name, mimeType: "text/plain", buffer: Buffer.from(text) };
}

async function expectUsable(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
  await page.setViewportSize({ width: 375, height: 700 });
  // A field scrolls its own text.
  expect((await overflowing(page)).filter((tag) => !tag.startsWith("<input"))).toEqual([]);
}

test("200 hand-ins get the same grades on the page and from the command", async ({
  watched: page,
  site,
}, info) => {
  test.slow();
  const room = new Classroom(page);
  await page.goto(`${site}classroom/`);
  await page.getByLabel("Open an exercise").setInputFiles(WARM_UP);
  const reading = await room.writing.getByText(/^Warm-up · 2 tasks · 2.5 points/).innerText();
  const folder = info.outputPath("class");
  const expected = writeClass(folder, reading.split(" ").at(-1) ?? "");

  await page.getByLabel("Choose a folder").setInputFiles(folder);
  // From within the page, so that no machine is fast enough to finish first.
  await page.waitForFunction(() => {
    const hasBegun = /\d+ of 19\d programs/.test(
      document.querySelector(".count")?.textContent ?? "",
    );
    if (hasBegun) document.querySelector<HTMLElement>("#grade [data-action=stop]")?.click();
    return hasBegun;
  });
  await expect(room.rowOf("Zoë 李")).toContainText("the grading was stopped");
  await room.grading.getByRole("button", { name: "Grade them" }).click();
  await room.graded("200 students");

  const csv = (await downloaded(page, "Download the CSV")).buffer.toString();
  expect(csv).toBe(tpulab(dirname(folder), "grade", WARM_UP, "class", "--format", "csv"));
  const lines = csv.trimEnd().split("\r\n").slice(1);
  expect([lines.length, expected.length]).toEqual([200, 200]);
  for (const { name, score, why } of expected) {
    const start = `"${name.replace(/^=/, "'=")}",`;
    const line = lines.find(
      (it) => it.startsWith(start) && it.split(",")[2] === String(score ?? '""'),
    );
    expect(line, name).toMatch(why ?? /,"graded",2,0.5,"","",/);
  }

  for (const name of ["=1+1", "<b>x</b>", "Zoë 李"])
    await expect(room.rowOf(name)).toContainText("2.5");
  await expect(page.locator(".mistakes li").first()).toContainText(
    /^\s*39 students.*variable-outside-scope/s,
  );
  await room.rowOf("Endless Loop").getByRole("button").click();
  await expect(room.rowOf("Endless Loop").locator(".cited")).toContainText(/while True|pass/);
  await page.getByLabel("Only those that need a look").check();
  const flagged = [
    "Corrupt File",
    "Edited Score",
    "Empty File",
    "Old Version",
    "Sam Lee",
    "Sam Lee",
  ];
  await expect(room.grading.getByRole("rowheader")).toHaveText(flagged);

  const results = unzipSync((await downloaded(page, "Download Gradescope's results")).buffer);
  const [, notebook] = Object.entries(results).find(([path]) => path.includes("Note Book")) ?? [];
  const alone = tpulab(folder, "grade", WARM_UP, "Note Book.ipynb", "--format", "gradescope");
  expect(Object.keys(results)).toHaveLength(200);
  expect(strFromU8(notebook ?? new Uint8Array())).toBe(alone);
});

test("an exercise goes from the teacher to a student and back", async ({
  watched: page,
  context,
  site,
}) => {
  const room = new Classroom(page);
  await page.goto(`${site}classroom/`);
  const source = page.getByRole("textbox", { name: "Exercise" });
  await source.press("ControlOrMeta+End");
  await page.keyboard.insertText(
    "\n<!-- For my eyes -->\n### Wrong fix: None\n```diff wrong\n-model = build_model()\n+with strategy.scope(): model = build_model()\n```",
  );
  await page.reload();
  await page.getByRole("button", { name: "Validate" }).click();
  await expect(room.handout).toContainText("the wrong fix “None” passes");
  await expect(page.getByLabel("Link for students")).toBeHidden();
  await page.getByRole("button", { name: "Template" }).click();
  await expect(room.writing).toContainText("Your other versions (1)");
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByRole("dialog").getByRole("textbox", { name: "Code" })).toBeVisible();
  await expect(page.getByRole("dialog")).not.toContainText("Solution");
  await page.getByRole("button", { name: "Close" }).click();
  await page.getByRole("button", { name: "Validate" }).click();
  await expect(room.handout).toContainText("Valid:");
  const link = await page.getByLabel("Link for students").inputValue();
  const copy = (await downloaded(page, "Download the students' copy")).buffer.toString();
  expect(await unpackText(link.split("#exercise=1.")[1] ?? "")).toBe(copy);
  expect(copy).not.toMatch(/solution|hidden-check|note for teachers/i);

  const student = await context.newPage();
  await student.goto(link.slice(0, -40));
  await expect(student.getByText("The link was not opened: it is cut off")).toBeVisible();
  await student.goto(link);
  const code = student.getByRole("textbox", { name: "Code" });
  await student.getByLabel("Your name").fill("<b>Zoë</b> 李");
  const first = await downloaded(student, "Download my hand-in");
  const starter: string = JSON.parse(first.buffer.toString()).tasks[0].code;
  await student.locator("tpu-lab").scrollIntoViewIfNeeded();
  await code.press("ControlOrMeta+a");
  await student.keyboard.insertText(starter.replace(/^(model = .*\n)(with .*\n)/m, "$2    $1"));
  await expect(student.getByText("Your code has changed since that download")).toBeVisible();
  await student.goto(`${site}exercise/`);
  await student.getByRole("button", { name: "My exercise" }).click();
  await student.getByRole("button", { name: "Check my fix" }).click();
  await expect(student.getByText("You have passed 1 of 1 task")).toBeVisible();
  const second = await downloaded(student, "Download my hand-in");
  expect(second.name).toBe("my-exercise-_b_Zoë__b_ 李.json");
  await expectUsable(student);

  await page.getByLabel("Choose hand-ins").setInputFiles([second, first]);
  await room.graded("1 student");
  const row = room.rowOf("<b>Zoë</b> 李");
  await row.getByRole("button").click();
  await expect(row).toContainText(/earlier attempt.*scope Passed.* {4}model = build_model\(\)/s);
  await expectUsable(page);
});

test("a student reopens a hand-in, and loses nothing by it", async ({ watched: page, site }) => {
  const sample = readFileSync(join(FORMATS, "hand-in-v1.json"), "utf8");
  const [notice, code] = [
    page.locator(".page-notice"),
    page.getByRole("textbox", { name: "Code" }),
  ];
  await page.goto(`${site}exercise/`);
  await page.getByLabel("Open a file").setInputFiles(textFile("a.json", sample));
  await expect(notice).toContainText("open that exercise's link or file first");
  await page.goto(`${site}exercise/${readFileSync(join(FORMATS, "exercise-link-v1.txt"), "utf8")}`);
  await page.locator("tpu-lab").scrollIntoViewIfNeeded();
  await code.fill("print('my own work')");

  const reopen = page.getByLabel("Open a hand-in");
  await reopen.setInputFiles(textFile("a.json", sample.replace('_in": 1', '_in": 2')));
  await expect(notice).toContainText("a newer tpulab wrote it");
  await reopen.setInputFiles(textFile("a.json", sample));
  await expect(notice).toHaveText("The hand-in of Zoë 李 is open.");
  const again = JSON.parse((await downloaded(page, "Download my hand-in")).buffer.toString());
  expect(again).toEqual({ ...JSON.parse(sample), time: again.time });
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(code).toHaveText("print('my own work')");
});

test("a hand-in that crashes the engine costs no other its grade", async ({
  watched: page,
  site,
}) => {
  await page.addInitScript((message) => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (
      this: Worker,
      data: { request: object },
      ports: never,
    ) {
      const { grade, openFiles } = data.request as {
        grade?: { source: string };
        openFiles?: { path: string; failure?: string }[];
      };
      const isFatal =
        grade?.source.includes("fatal") ||
        openFiles?.some((it) => it.path === "bo.py" && !it.failure);
      if (isFatal) this.dispatchEvent(new ErrorEvent("error", { message }));
      else post.call(this, data, ports);
    } as Worker["postMessage"];
  }, STAGED);
  const room = new Classroom(page);
  await page.goto(`${site}classroom/`);
  const files = { "ada.py": "fatal = 1", "bo.py": "pass", "cy.py": "print(1)" };
  await page.getByRole("textbox", { name: "Exercise" }).waitFor();
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files))
      dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, files);
  await room.graded("3 students");
  await expect(room.rowOf("ada")).toContainText(`made tpulab crash (${STAGED})`);
  await expect(room.rowOf("bo")).toContainText("bo.py cannot be read: it made tpulab crash");
  await expect(room.rowOf("cy")).toContainText("The program trains nothing");
});
