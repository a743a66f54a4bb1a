// Training on WebGPU, against the CPU. Without an adapter these tests fail.

import type { Page } from "@playwright/test";
import { launchOptions, SOFTWARE_WEBGPU } from "../../tasks/browser.ts";
import { Engine } from "./engine.ts";
import { expect, test } from "./fixtures.ts";
import { DENSE, LSTM, program, TINY, type Training, train, trainLikeTheCpu } from "./training.ts";

test.use({ launchOptions: launchOptions(SOFTWARE_WEBGPU) });

for (const [name, model] of Object.entries({ dense: DENSE, LSTM })) {
  for (const target of ["cpu", "tpu-vm"]) {
    test(`the ${name} model trains on the GPU as on the CPU, for ${target}`, async ({
      page,
      site,
    }) => {
      const engine = await Engine.open(page, site);
      const { report, stderr } = await trainLikeTheCpu(engine, program(model, target));
      expect(stderr).not.toContain("training on the CPU");
      expect(report).toMatchObject({
        backend: "gpu",
        gpu: { steps: 4, submissions: 4, read_backs: 2 },
      });
    });
  }
}

const SIZES = [1, 2, 3, 17, 31, 33, 63, 65];
const ACTIVATIONS = ["relu", "tanh", "sigmoid", "elu", "selu", "gelu", "swish", "softplus"];
const OPTIMIZERS = [
  "'sgd'",
  "keras.optimizers.SGD(0.01, momentum=0.9, nesterov=True)",
  "keras.optimizers.Adam(epsilon=1e-3, clipnorm=1.0)",
  "keras.optimizers.AdamW(epsilon=1e-3)",
  "keras.optimizers.RMSprop(epsilon=1e-3)",
  "'adagrad'",
];
/** A last layer's activation, its labels in terms of `k` units, its loss and a metric. */
const TASKS = [
  ["softmax", "rng.randint(0, k, n)", "sparse_categorical_crossentropy", "'accuracy'"],
  ["softmax", "np.eye(k)[rng.randint(0, k, n)]", "categorical_crossentropy", "'accuracy'"],
  ["sigmoid", "rng.randint(0, 2, (n, k))", "binary_crossentropy", "keras.metrics.Precision()"],
  ["linear", "rng.randn(n, k)", "huber", "keras.metrics.RootMeanSquaredError()"],
  ["linear", "rng.randn(n, k)", "mae", "'mse'"],
] as const;

/** The seed takes each task, optimizer and kind of body in turn, and draws the sizes. */
function awkwardModel(seed: number): Training {
  let state = seed + 1;
  const size = () => {
    state = (state * 48271) % 2147483647;
    return Number(SIZES[(state >> 8) % SIZES.length]);
  };
  const inTurn = <T>(choices: readonly T[]) => choices[seed % choices.length] as T;
  const dense = `Dense(${size()}, activation='${inTurn(ACTIVATIONS)}')`;
  const [steps, classes, batch] = [1 + (size() % 7), 1 + size(), 2 + size()];
  const body = inTurn<Pick<Training, "layers" | "input" | "x">>([
    { layers: [dense, "Dropout(0.3)", "BatchNormalization()"], input: [size()] },
    { layers: [`LSTM(${size()}, go_backwards=True)`, dense], input: [steps, size()] },
    { layers: [dense, "LayerNormalization()", "Flatten()"], input: [steps, size()] },
    {
      layers: [`Embedding(70, ${size()})`, `Bidirectional(keras.layers.LSTM(${size()}))`, dense],
      input: [steps],
      x: `rng.randint(0, 70, (n, ${steps}))`,
    },
  ]);
  const [activation, labels, loss, metric] = inTurn(TASKS);
  return {
    ...body,
    layers: [...body.layers, `Dense(${classes}, activation='${activation}')`],
    y: labels.replace(/\bk\b/g, String(classes)),
    compile: `${inTurn(OPTIMIZERS)}, '${loss}', metrics=[${metric}]`,
    examples: 3 * batch - 1,
    batch,
  };
}

test("models of awkward shapes train on the GPU as on the CPU", async ({ page, site }) => {
  const engine = await Engine.open(page, site);
  for (let seed = 0; seed < 8; seed++) {
    const source = program(awkwardModel(seed));
    const { report } = await trainLikeTheCpu(engine, source);
    expect(report, source).toMatchObject({ backend: "gpu", gpu: { steps: 6 } });
  }
});

test("a callback sees and changes the weights between steps", async ({ page, site }) => {
  const halve = "model.set_weights([weight / 2 for weight in model.get_weights()])";
  const hook = `on_train_batch_end=lambda *_: (print(model.get_weights()[0].sum()), ${halve})`;
  const source = program({
    ...TINY,
    examples: 12,
    callbacks: `keras.callbacks.LambdaCallback(${hook})`,
  });
  const { report } = await trainLikeTheCpu(await Engine.open(page, site), source);
  expect(report).toMatchObject({
    backend: "gpu",
    gpu: { steps: 6, submissions: 6, read_backs: 6 },
  });
});

test("the automatic choice is the CPU for a tiny model or a software adapter", async ({
  page,
  site,
}) => {
  const engine = await Engine.open(page, site);
  for (const [model, reason] of [
    [TINY, /too small/],
    [DENSE, /software/],
  ] as const) {
    const { report, stderr } = await train(engine, program(model), "auto");
    expect(report).toMatchObject({ backend: "cpu", reason: expect.stringMatching(reason) });
    expect(stderr).toBe("");
  }
});

/** An engine whose worker first runs `script`, which may change what WebGPU does there. */
async function engineAfter(script: string, page: Page, site: string): Promise<Engine> {
  await page.context().route(`${site}run/worker.js`, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `{${script}}\n${await response.text()}` });
  });
  return Engine.open(page, site);
}

test("the automatic choice is the GPU for a large model on hardware", async ({ page, site }) => {
  const posing = `Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false })`;
  const { report } = await train(await engineAfter(posing, page, site), program(DENSE), "auto");
  expect(report).toMatchObject({ backend: "gpu", reason: expect.stringContaining("large enough") });
});

test("a run that loses its device in mid-epoch ends as on the CPU", async ({ page, site }) => {
  const losing = `
    const [{ requestDevice }, { submit }] = [GPUAdapter.prototype, GPUQueue.prototype];
    let [device, submissions] = [undefined, 0];
    GPUAdapter.prototype.requestDevice = async function (needs) {
      return (device = await requestDevice.call(this, needs));
    };
    GPUQueue.prototype.submit = function (commands) {
      submit.call(this, commands);
      if (++submissions === 31) device.destroy();
    };`;
  const { report, stderr } = await trainLikeTheCpu(
    await engineAfter(losing, page, site),
    program(TINY),
  );
  expect(stderr).toBe("tpulab: training on the CPU, because the GPU device was lost\n");
  expect(report.backend).toBe("cpu");
  expect(report.gpu.steps).toBeGreaterThan(30);
});

test("a step beyond the device's limits falls back", async ({ page, site }) => {
  const small = `Object.defineProperty(GPUSupportedLimits.prototype, "maxStorageBufferBindingSize", { value: 1 << 20 })`;
  const { report, stderr } = await trainLikeTheCpu(
    await engineAfter(small, page, site),
    program(DENSE),
  );
  expect(stderr).toMatch(/because a GPU limit is exceeded: .* \d+ MiB, of 1 MiB allowed\n$/);
  expect(report).toMatchObject({ backend: "cpu", gpu: { steps: 0 } });
});

test("an op without a kernel falls back", async ({ page, site }) => {
  const layers = ["Conv2D(2, 3)", "Flatten()", "Dense(1)"];
  const source = program({ ...TINY, layers, input: [4, 4, 1], y: "rng.randn(n, 1)" });
  const { report, stderr } = await trainLikeTheCpu(await Engine.open(page, site), source);
  expect(stderr).toBe("tpulab: training on the CPU, because the op Conv2D has no GPU kernel\n");
  expect(report).toMatchObject({ backend: "cpu", gpu: { steps: 0 } });
});

test("the switch moves training to the GPU and back", async ({ playground }) => {
  await playground.write(program(TINY));
  await playground.choose("GPU");
  await playground.runToEnd();
  await expect(playground.backend).toContainText("Trained on the GPU, because it was chosen");
  await expect(playground.backend).toContainText(
    /\d+ dispatches, 1.00 submissions and 0.15 read-backs/,
  );
  await expect(playground.curve).toBeVisible();

  await playground.choose("CPU");
  await playground.runToEnd();
  await expect(playground.backend).toHaveText("Trained on the CPU, because it was chosen.");
});
