// Keras programs that print what they learn, and a comparison of two backends on them.

import { expect } from "@playwright/test";
import { backendOf, type Engine } from "./engine.ts";

export interface Training {
  /** Python, like all the other strings here. */
  layers: string[];
  /** The shape of one example. */
  input: number[];
  /** In terms of `rng` and `n`, the number of examples. */
  x?: string;
  y: string;
  compile: string;
  examples: number;
  batch: number;
  epochs?: number;
  callbacks?: string;
}

export const DENSE: Training = {
  layers: ["Dense(256, activation='relu')", "Dense(10, activation='softmax')"],
  input: [784],
  y: "rng.randint(0, 10, n)",
  compile: "'adam', 'sparse_categorical_crossentropy', metrics=['accuracy']",
  examples: 256,
  batch: 128,
};

export const LSTM: Training = {
  layers: [
    "LSTM(64, return_sequences=True)",
    "LSTM(64, return_sequences=True)",
    "LSTM(64)",
    "Dense(32, activation='relu')",
    "Dense(1)",
  ],
  input: [23, 8],
  y: "x[:, -1, :1] + 1",
  compile: "'adam', 'mse', metrics=['mae']",
  examples: 128,
  batch: 64,
};

export const TINY: Training = {
  layers: ["Dense(9, activation='tanh')", "Dropout(0.25)", "Dense(1)"],
  input: [5],
  y: "x[:, :1] * 2",
  compile: "'adam', 'mse'",
  examples: 80,
  batch: 4,
};

/** It prints each epoch's logs, then the size of each weight. */
export function program(training: Training, target = "cpu"): string {
  const { layers, input, y, compile, examples, batch, epochs = 2, callbacks = "" } = training;
  const { x = `rng.randn(n, ${input}).astype('float32')` } = training;
  const strategy =
    target === "cpu"
      ? "strategy = tf.distribute.get_strategy()"
      : `resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu='local')
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)`;
  return `# tpulab: target=${target} tf=2.18
import numpy as np
import tensorflow as tf
from tensorflow import keras
${strategy}
rng, n = np.random.RandomState(0), ${examples}
x = ${x}
y = ${y}
with strategy.scope():
    layers = [${layers.map((layer) => `keras.layers.${layer}`).join(", ")}]
    model = keras.Sequential([keras.Input((${input},))] + layers)
    model.compile(${compile})
fitted = model.fit(x, y, batch_size=${batch}, epochs=${epochs}, verbose=0, callbacks=[${callbacks}])
for values in fitted.history.values():
    print(*values)
print(*[float(np.abs(weight).sum()) for weight in model.get_weights()])
`;
}

export async function train(engine: Engine, source: string, backend: string) {
  const { stdout, stderr, error, replies } = await engine.run(source, {}, { backend });
  expect(error, source).toBeNull();
  const progress = replies.flatMap((reply) => (reply.progress as { loss: number }) ?? []);
  const numbers = [...stdout.trim().split(/\s+/).map(Number), ...progress.map(({ loss }) => loss)];
  return { numbers, stderr, report: backendOf(replies) };
}

/** Runs `source` with the GPU chosen, and holds what it prints and each step's loss to the CPU's. */
export async function trainLikeTheCpu(engine: Engine, source: string) {
  const cpu = await train(engine, source, "cpu");
  const gpu = await train(engine, source, "gpu");
  expect(cpu.report).toMatchObject({ backend: "cpu", gpu: { steps: 0 } });
  expect(gpu.numbers).toHaveLength(cpu.numbers.length);
  const errors = cpu.numbers.map(
    (expected, at) => Math.abs(expected - Number(gpu.numbers[at])) / (Math.abs(expected) + 1e-4),
  );
  expect(Math.max(...errors), `${source}\n${cpu.numbers}\n${gpu.numbers}`).toBeLessThan(1e-3);
  return gpu;
}
