// Run, Stop and the Output region.

import { expect, test } from "./fixtures.ts";

test("Stop ends a loop, and keeps the line printed just before it", async ({ playground }) => {
  const program = "for n in range(3000):\n    print(n)\nprint('last line')\nwhile True: pass\n";
  await playground.write(program);
  await playground.run.click();
  await expect(playground.output).toContainText("last line");
  await playground.stop.click();
  await expect(playground.status).toHaveText("Stopped");
  await expect(playground.output).toContainText("last line");
  await expect(playground.run).toBeEnabled();
  expect(await playground.text()).toBe(program);
  await expect.poll(() => playground.page.workers().length).toBe(1);
});

test("endless printing keeps only its end, and can be stopped", async ({ playground }) => {
  // The inner loop keeps the run short of the limit on printing.
  await playground.write(
    "for again in range(10**9):\n    for _ in range(100): pass\n    print(f'{again}\\n', end='')\n",
  );
  await playground.run.click();
  await expect(playground.output).toContainText(/\d{5} earlier lines were dropped/);
  await playground.stop.click();
  await expect(playground.status).toHaveText("Stopped");
  const kept = await playground.printed();
  expect(kept.match(/^\d+$/gm)).toHaveLength(2000);
  // Nothing more arrives while the worker is on its way out.
  await expect.poll(() => playground.page.workers().length).toBe(1);
  expect(await playground.printed()).toBe(kept);
});

test("a carriage return redraws its line, and stderr stands apart", async ({ playground }) => {
  await playground.write(
    "import sys\nprint('1/2 ━', end='')\nprint('\\r2/2 ━━')\nprint('aside', file=sys.stderr)\n",
  );
  await playground.runToEnd();
  expect(await playground.printed()).toBe("2/2 ━━\n");
  await expect(playground.output.locator(".stderr")).toHaveText("aside");
  await expect(playground.curve).toHaveCount(0);
});

test("Ctrl+Enter runs, and adds no line", async ({ playground }) => {
  await playground.write("print(6 * 7)");
  await playground.code.press("ControlOrMeta+Enter");
  await expect(playground.status).toHaveText("Finished");
  expect(await playground.text()).toBe("print(6 * 7)");
  expect(await playground.printed()).toBe("42\n");
});

test("markup in a program, its output and its error stays text", async ({ page, playground }) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  await playground.write(`print("${markup}")\nraise ValueError("${markup}")\n`);
  await playground.runToEnd();
  expect(await playground.printed()).toBe(`${markup}\n`);
  await expect(playground.output.locator(".traceback")).toContainText(`ValueError: ${markup}`);
  await expect(page.locator("main b, main img[src=x]")).toHaveCount(0);

  await playground.write("# tpulab: target=<b>bold</b>\n");
  await expect(playground.findings).toContainText("<b>bold</b>");
  await expect(page.locator("main b")).toHaveCount(0);
});

test("a run has pictures, which lead back to its lines", async ({ page, playground }) => {
  const button = page.getByRole("button", { name: "Pictures" });
  await expect(button).toBeHidden();
  await playground.runToEnd();
  await button.click();
  const dialog = page.getByRole("dialog", { name: "Pictures" });
  await expect(dialog.getByRole("tabpanel")).toContainText("variance");
  await dialog
    .getByRole("button", { name: /line 24/i })
    .first()
    .click();
  await expect(dialog).toBeHidden();
  await expect(playground.cursorLine).toContainText("Normalization()");
});
