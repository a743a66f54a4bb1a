import { readFileSync } from "node:fs";
import { CompletionContext } from "@codemirror/autocomplete";
import { pythonLanguage } from "@codemirror/lang-python";
import { ensureSyntaxTree } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { Names } from "../../app/web/editor/completion/names.ts";
import { optionsAt } from "../../app/web/editor/completion/options.ts";
import { namesOf } from "../../tasks/names.ts";
import { expect, test } from "./fixtures.ts";

const names = new Names(namesOf(readFileSync("docs/support.md", "utf8")));

/** What is offered at the `|`, or at the end. */
function offered(program: string, isAsked = false): string[] {
  const doc = program.replace("|", "");
  const unparsed = EditorState.create({ doc, extensions: pythonLanguage });
  ensureSyntaxTree(unparsed, doc.length, Number.POSITIVE_INFINITY);
  const position = program.includes("|") ? program.indexOf("|") : doc.length;
  const context = new CompletionContext(unparsed.update().state, position, isAsked);
  return optionsAt(names, context)?.options.map(({ label }) => label) ?? [];
}

test("completion follows imports, assignments and calls", () => {
  const cases = [
    ["tf.", "keras"],
    ["import tensorflow as t\nt.keras.layers.De", "Dense"],
    ["import tensorflow.keras.backend as B, numpy\nB.", "clear_session"],
    ["import os.path\nos.path.", "join"],
    ["import tensorflow.compat.v2 as tf\ntf.losses.", "Huber"],
    ["from tensorflow.keras import (\n  layers as parts,  # all\n  models,\n)\nparts.", "LSTM"],
    ["from tensorflow import *\ndata.Dataset.", "from_tensor_slices"],
    ["from tensorflow.keras.layers import Dense, Dr", "Dropout"],
    ["from keras.layers import (\n    Dense,\n    |\n)", "Dropout"],
    ["import ", "numpy"],
    ["import os, sklearn.", "metrics"],
    ["from tensorflow.keras.", "layers"],
    ["L = tf.keras.layers\nx = L.|\ny = 1", "Dense"],
    ["net = keras.models.Sequential([tf.keras.layers.|\n])", "Dense"],
    ["net = keras.models.Sequential()\nnet.", "fit"],
    ["rows = tf.data.Dataset.range(4)\nrows = (rows\n  .shuffle(4)\n  .|)", "batch"],
    ["s = tf.distribute.TPUStrategy(r)\nwith s.", "scope"],
    ["with tf.GradientTape() as t:\n  t.", "gradient"],
    ["adam = keras.optimizers.Adam()\nadam.", "apply_gradients"],
    ["loss = keras.metrics.BinaryCrossentropy()\nloss.", "reset_state"],
    ["class Block(keras.layers.Layer):\n  def build(self):\n    self.", "add_weight"],
    ["model = build()\nmodel.", "compile"],
    ["print(f'{np.|}')", "mean"],
  ];
  for (const [program = "", name] of cases) expect.soft(offered(program), program).toContain(name);
  expect(offered("rate = 1\npri", true)).toEqual(expect.arrayContaining(["print", "rate"]));
});

test("completion is quiet where it would guess", () => {
  const programs = [
    "# tf.",
    "x = 'tf.|'",
    "x = 'tf.",
    '"""\nimport |\n"""',
    "x = 1.",
    "pri",
    "thing.",
    "constructor.",
    "np = 3\nnp.",
    "import torch as tf\ntf.",
    "import torch\nmodel = torch.nn.Linear(1, 1)\nmodel.",
    "x = keras.layers.Dense(1)(x)\nx.",
    "dense = keras.layers.Dense(1)\nx = dense(x)\nx.",
    "import numpy as ",
    "from mine import ",
  ];
  for (const program of programs) expect.soft(offered(program), program).toEqual([]);
  expect(offered("import tensorflow.")).not.toContain("constant");
  expect(offered("tf.").filter((name) => name.startsWith("_"))).toEqual([]);
});

test("Tab takes a completion, and Enter only one that was picked", async ({ playground, page }) => {
  const list = page.getByRole("listbox", { name: "Completions" });
  const type = async (text: string) => {
    await page.keyboard.type(text);
    await expect(list).toContainText("reduce_mean");
  };
  await playground.write("# mean\n");
  await expect(playground.code).toHaveAttribute("aria-autocomplete", "list");
  for (const keys of [["Tab", "Enter"], ["Enter"], ["ArrowDown", "Enter", "Enter"]]) {
    await type("tf.reduce_me");
    for (const key of keys) await page.keyboard.press(key);
  }
  await page.keyboard.press("Tab");
  await type("tf.reduce_me");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(playground.code).not.toBeFocused();
  expect(await playground.text()).toBe(
    "# mean\ntf.reduce_mean\ntf.reduce_me\ntf.reduce_mean\n    tf.reduce_me",
  );
});

test("completion works in the widget's shadow root", async ({ watched: page, site }) => {
  await page.goto(`${site}rules/`);
  await page.addScriptTag({ type: "module", url: `${site}tpu-lab.js` });
  await page.evaluate(() => document.body.replaceChildren(document.createElement("tpu-lab")));
  const code = page.getByRole("textbox", { name: "Code" });
  await code.click();
  await expect(code).toHaveAttribute("aria-autocomplete", "list");
  await page.keyboard.type("np.linsp");
  await page.getByRole("option", { name: "linspace" }).click();
  await expect(page.locator("tpu-lab")).toHaveJSProperty("code", "np.linspace");
});
