// TensorFlow.js's laps, through its layers API and `fit`.

import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import * as tfl from "@tensorflow/tfjs-layers";
import {
  ADAM,
  classesOf,
  dataOf,
  factorsOf,
  type Lap,
  type Layer,
  type Noise,
  type Product,
  type Training,
  valuesOf,
  weightsOf,
} from "../workloads.ts";

setWasmPaths("peers/node_modules/@tensorflow/tfjs-backend-wasm/dist/");

async function use(backend: string): Promise<void> {
  if (!(await tf.setBackend(backend))) throw new Error(`TensorFlow.js has no ${backend} here.`);
}

function tensor(noise: Noise) {
  return tf.tensor(valuesOf(noise), noise.shape);
}

function layerOf(layer: Layer, inputShape?: number[]) {
  const options = { units: layer.units, inputShape, kernelInitializer: "zeros" };
  if (layer.kind === "dense") return tfl.layers.dense({ ...options, activation: layer.activation });
  return tfl.layers.lstm({
    ...options,
    returnSequences: layer.returnsSequences,
    recurrentActivation: "sigmoid",
    recurrentInitializer: "zeros",
  });
}

export async function train(work: Training, backend: string): Promise<Lap> {
  await use(backend);
  const [[samples, values], classes] = [dataOf(work), classesOf(work)];
  const layers = work.layers.map((layer, at) => layerOf(layer, at ? undefined : work.sample));
  const [model, weights] = [tfl.sequential({ layers }), weightsOf(work).map(tensor)];
  const optimizer = tf.train.adam(ADAM.rate, ADAM.beta1, ADAM.beta2, ADAM.epsilon);
  model.setWeights(weights);
  const loss = classes ? "sparseCategoricalCrossentropy" : "meanSquaredError";
  model.compile({ optimizer, loss });
  const x = tensor(samples);
  const y = classes
    ? tf.tensor(Float32Array.from({ length: x.shape[0] }, (_, sample) => sample % classes))
    : tensor(values);

  const ends: number[] = [];
  const { history } = await model.fit(x, y, {
    batchSize: work.batch,
    epochs: 2,
    shuffle: false,
    verbose: 0,
    yieldEvery: "never",
    callbacks: { onEpochEnd: () => ends.push(performance.now()) },
  });
  model.dispose();
  optimizer.dispose();
  tf.dispose([x, y, weights]);
  const milliseconds = (Number(ends[1]) - Number(ends[0])) / work.stepsPerEpoch;
  return { milliseconds, results: history.loss };
}

export async function multiply(work: Product, backend: string): Promise<Lap> {
  await use(backend);
  const [a, b] = factorsOf(work).map(tensor);
  const start = performance.now();
  for (let repeat = 1; repeat < work.repeats; repeat++) tf.matMul(a, b).dispose();
  const product = tf.matMul(a, b);
  const values = await product.data();
  const milliseconds = (performance.now() - start) / work.repeats;
  tf.dispose([a, b, product]);
  return { milliseconds, results: [...values.slice(0, work.size)] };
}
