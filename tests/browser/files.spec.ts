// Scripts that are dropped or picked, and files that cannot be opened.

import { example, expect, test } from "./fixtures.ts";

test("a dropped file opens beside the draft, not in it", async ({ page, playground }) => {
  await playground.write("draft = 1\n");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["dropped = 2\n"], "<b>Train.PY"));
    return transfer;
  });
  await playground.code.dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("radio", { name: "<b>Train.PY" })).toBeChecked();
  expect(await playground.text()).toBe("dropped = 2\n");
  await playground.choose("Outside the scope");
  expect(await playground.text()).toBe("draft = 1\n");
});

test("a file keeps its edits until it is closed", async ({ page, playground }) => {
  await playground.openFile("first.py", "first = 1\n");
  await expect(playground.code).toContainText("first = 1");
  await playground.write("edited = 1\n");
  await playground.openFile("second.py", "second = 2\n");
  await expect(playground.code).toContainText("second = 2");
  await page.reload();
  await playground.choose("first.py");
  expect(await playground.text()).toBe("edited = 1\n");
  page.once("dialog", (question) => question.accept());
  await page.getByRole("button", { name: "Close file" }).click();
  await page.reload();
  await expect(page.getByRole("radio", { name: ".py" })).toHaveAccessibleName("second.py");
});

test("a fixed script is downloaded with its own line endings", async ({ playground }) => {
  const script = example("02-float64-lstm", "broken").replaceAll("\n", "\r\n");
  await playground.openFile("lstm.py", script);
  await playground.fixButton("float64-on-tpu").click();
  const text = script.replace('"float64"', '"float32"');
  expect(await playground.download()).toEqual({ name: "lstm.py", text });
});

test("a file that cannot be opened says why, and changes nothing", async ({ page, playground }) => {
  await playground.write("draft = 1\n");
  const refused: [string, string | Buffer, string][] = [
    ["photo.png", "a,b", "it is not a program (.py, .ipynb) or data"],
    ["huge.py", "#".repeat(2_000_001), "it is larger than 2 MB"],
    ["binary.py", Buffer.from([0x89, 0, 0]), "it holds NUL bytes"],
    ["cut.ipynb", '{"cells": [', "it is not a valid notebook: its JSON is broken"],
  ];
  for (const [name, content, cause] of refused) {
    await playground.openFile(name, content);
    await expect(page.getByRole("alert")).toContainText(`${name} was not opened: ${cause}`);
  }
  expect(await playground.text()).toBe("draft = 1\n");
});
