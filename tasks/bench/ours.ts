// tpulab's entries: Python programs, run by the built engine in its worker as the playground would.

import { backendOf, type Outcome } from "../../tests/browser/engine.ts";
import { TaskError } from "../commands.ts";
import type { Arena, Entrant } from "./contest.ts";
import {
  classesOf,
  dataOf,
  factorsOf,
  type Layer,
  NOISE_IN_PYTHON,
  type Noise,
  type Product,
  type Training,
  weightsOf,
} from "./workloads.ts";

export type Platform = "cpu" | "tpu-vm";

const STRATEGIES: Record<Platform, string> = {
  cpu: "strategy = tf.distribute.get_strategy()",
  "tpu-vm": `resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)`,
};

function heading(platform: Platform): string {
  return `# tpulab: target=${platform}
import numpy as np
import tensorflow as tf
from tensorflow import keras

${NOISE_IN_PYTHON}
`;
}

function noise({ shape, seed, scale }: Noise): string {
  return `noise([${shape}], ${seed}, ${scale})`;
}

function layer(layer: Layer): string {
  return layer.kind === "dense"
    ? `keras.layers.Dense(${layer.units}, activation="${layer.activation}")`
    : `keras.layers.LSTM(${layer.units}, return_sequences=${layer.returnsSequences ? "True" : "False"})`;
}

export function trainingProgram(work: Training, platform: Platform): string {
  const [[samples, labels], classes] = [dataOf(work), classesOf(work)];
  return `${heading(platform)}
${STRATEGIES[platform]}
with strategy.scope():
    model = keras.Sequential([keras.Input([${work.sample}]), ${work.layers.map(layer).join(", ")}])
    model.compile("adam", "${classes ? "sparse_categorical_crossentropy" : "mse"}")
model.set_weights([${weightsOf(work).map(noise).join(", ")}])
x = ${noise(samples)}
y = ${classes ? `np.arange(len(x)) % ${classes}` : noise(labels)}
model.fit(x, y, batch_size=${work.batch}, epochs=2, shuffle=False, verbose=0)
`;
}

async function run({ engine }: Arena, source: string, job: object): Promise<Outcome> {
  const outcome = await engine.run(source, {}, job);
  if (outcome.error) throw new TaskError(`The benchmark's program failed:\n${outcome.error}`);
  return outcome;
}

function between(marks: { at: number }[]): number {
  return (marks[1]?.at ?? Number.NaN) - (marks[0]?.at ?? Number.NaN);
}

/** A step's time is all of `fit`'s: batching, the step, logs and the message to the page. */
export function fit(name: string, work: Training, platform: Platform, backend = "cpu"): Entrant {
  return {
    name,
    async lap(arena) {
      const { replies } = await run(arena, trainingProgram(work, platform), { backend });
      const trained = backendOf(replies);
      if (trained.backend !== backend) throw new TaskError(`${name} fell back: ${trained.reason}.`);
      const ends = replies.flatMap(({ progress, at }) => {
        const point = progress as { ends_epoch: boolean; loss: number } | undefined;
        return point?.ends_epoch ? [{ at, loss: point.loss }] : [];
      });
      const results = ends.map(({ loss }) => loss);
      return { milliseconds: between(ends) / work.stepsPerEpoch, results, calls: trained.gpu };
    },
  };
}

export function matmul(name: string, work: Product): Entrant {
  const source = `${heading("cpu")}
a, b = ${factorsOf(work).map((factor) => `tf.constant(${noise(factor)})`)}
print("mark")
for _ in range(${work.repeats}):
    product = tf.matmul(a, b)
print("mark")
print(product[0].numpy().tolist())
`;
  return {
    name,
    async lap(arena) {
      const { replies, stdout } = await run(arena, source, {});
      const marks = replies.filter((reply) => String(reply.stdout).includes("mark"));
      const results = JSON.parse(stdout.replaceAll("mark", ""));
      return { milliseconds: between(marks) / work.repeats, results };
    },
  };
}
