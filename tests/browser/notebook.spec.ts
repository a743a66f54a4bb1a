// A notebook: its cells, its inferred target, its saved error, and its fixes.

import { expect, test } from "./fixtures.ts";

const RULE = "variable-outside-scope";
const SAVED_ERROR = "Variable (<b>mean</b>) was not created in the distribution strategy scope";

function code(source: string, outputs: object[] = []) {
  return { cell_type: "code", metadata: {}, source: source.split(/(?<=\n)/), outputs };
}

function notebook(adapting: string, inScope: string): string {
  const traceback = [`\u001b[0;31mValueError\u001b[0m: ${SAVED_ERROR}`];
  const error = { output_type: "error", ename: "ValueError", evalue: SAVED_ERROR, traceback };
  const cells = [
    { cell_type: "markdown", metadata: {}, source: ["# Churn"] },
    code("!pip install tensorflow==2.15.0\nimport numpy as np\nimport tensorflow as tf"),
    code(`tpu = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
strategy = tf.distribute.TPUStrategy(tpu)`),
    code(`rows = np.ones((64, 4), "float32")${adapting}`),
    code(
      `with strategy.scope():${inScope}
    model = tf.keras.Sequential([tf.keras.Input((4,)), scaler, tf.keras.layers.Dense(1)])
    model.compile("sgd", "mse")`,
      [error],
    ),
  ];
  return JSON.stringify({ cells, metadata: { kept: "é" }, nbformat: 4 }, null, 1);
}

const ADAPTING = "\nscaler = tf.keras.layers.Normalization()\nscaler.adapt(rows)";
const BROKEN = notebook(ADAPTING, "");

test.beforeEach(async ({ playground }) => {
  await playground.openFile("churn.ipynb", BROKEN);
  await expect(playground.finding(RULE).locator(".site")).toContainText("Cell 5, line 3");
});

test("findings and hover are by cell", async ({ page, playground }) => {
  const headings = playground.code.locator(".cell-heading");
  await expect(headings).toHaveText(["Cell 2", "Cell 3", "Cell 4", "Cell 5"]);
  await playground.finding(RULE).getByRole("button", { name: "Cell 4, line 3" }).click();
  await expect(playground.cursorLine).toHaveText("scaler.adapt(rows)");
  await expect(playground.cursorLine.locator(".cm-lintRange").first()).toBeVisible();
  await playground.code.getByText("rows", { exact: true }).first().hover();
  await expect(page.locator(".value-tooltip")).toContainText("float32 (64, 4)");
  for (const control of [playground.code, playground.run, playground.stop]) {
    await expect(control).toHaveCount(1);
  }
});

test("the saved error is decoded", async ({ playground }) => {
  const saved = playground.findings.locator(".decoded");
  await expect(saved).toContainText(RULE);
  await expect(saved).toContainText("Cell 5 printed this");
  await expect(saved.locator(".telling-line")).toContainText(SAVED_ERROR);
});

test("the inferred target is explained, and can be overridden", async ({ page, playground }) => {
  await expect(playground.version).toHaveValue("2.15");
  await expect(page.locator(".origin")).toHaveText("Inferred");
  await expect(playground.findings.locator(".inferred")).toContainText("TensorFlow 2.15, from");
  await playground.version.selectOption("2.18");
  await expect(playground.finding(RULE).locator(".severity")).toHaveText("warning");
  await expect(playground.version).not.toHaveClass("unstated");
  expect((await playground.download("Notebook")).text).toBe(BROKEN);
  await page.getByRole("button", { name: "Infer again" }).click();
  await expect(playground.version).toHaveValue("2.15");
});

test("a fix across cells is downloaded, and can be undone", async ({ page, playground }) => {
  await playground.fixButton(RULE).click();
  await expect(playground.finding(RULE)).toHaveCount(0);
  const text = notebook("", ADAPTING.replaceAll("\n", "\n    "));
  expect(await playground.download("Notebook")).toEqual({ name: "churn.ipynb", text });
  await page.getByRole("button", { name: "Undo fix" }).click();
  await expect(playground.finding(RULE)).toBeVisible();
  expect((await playground.download("Notebook")).text).toBe(BROKEN);
});
