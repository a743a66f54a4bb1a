// Training takes no more of WebAssembly's memory as it goes on.

import { readFileSync } from "node:fs";
import { Engine } from "./engine.ts";
import { expect, test } from "./fixtures.ts";

/** Goes before the worker's script, and adds the memory's size to each reply. */
const GAUGE = `{
  let memory;
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    memory = instance.exports.memory;
    return instance;
  };
  const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = function (reply) {
    postMessage.call(this, { ...reply, bytes: memory.buffer.byteLength });
  };
}`;

const MODELS = {
  dense: ["[784]", "Dense(256, activation='relu')"],
  LSTM: ["[23, 8]", "LSTM(32)"],
};

for (const [name, [shape, layer]] of Object.entries(MODELS)) {
  test(`memory is flat from step 100 to step 1,000 of a ${name} model`, async ({ page, site }) => {
    const body = GAUGE + readFileSync("dist/run/worker.js", "utf8");
    await page.route("**/run/worker.js", (route) =>
      route.fulfill({ body, contentType: "text/javascript" }),
    );
    const engine = await Engine.open(page, site);
    const { error, replies } = await engine.run(`
import numpy as np
from tensorflow import keras
model = keras.Sequential([keras.Input(${shape}), keras.layers.${layer}, keras.layers.Dense(1)])
model.compile("adam", "mse")
x = np.random.rand(1600, *${shape}).astype("float32")
model.fit(x, np.ones(1600), batch_size=32, epochs=20, verbose=0)
`);
    expect(error).toBeNull();
    const [early, late] = [100, 1000].map(
      (step) => replies.find((it) => (it.progress as { step: number })?.step === step)?.bytes,
    );
    expect(early).toBeGreaterThan(0);
    expect(late).toBe(early);
  });
}
