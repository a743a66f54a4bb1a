// jax-js's laps. A whole step, with its gradients and Adam, is one function under `jit`, compiled
// once. An op consumes its operands, so a value that is used again is passed as `.ref`.

import { defaultDevice, init, jit, nn, numpy as np, valueAndGrad } from "@jax-js/jax";
import {
  ADAM,
  classesOf,
  dataOf,
  factorsOf,
  type Lap,
  type Noise,
  type Product,
  type Training,
  valuesOf,
  weightsOf,
} from "../workloads.ts";

type Tensor = ReturnType<typeof np.array>;

async function use(device: string): Promise<void> {
  await init(device);
  defaultDevice(device);
}

function tensor(noise: Noise): Tensor {
  return np.array(valuesOf(noise), { shape: noise.shape });
}

function lstm(inputs: Tensor[], [kernel, recurrent, bias]: Tensor[]): Tensor[] {
  let [h, c]: Tensor[] = [];
  const outputs = inputs.map((x) => {
    const fromInput = np.matmul(x, kernel.ref).add(bias.ref);
    const sums = h ? fromInput.add(np.matmul(h, recurrent.ref)) : fromInput;
    const [input, forget, candidate, output] = np.split(sums, 4, 1);
    const added = nn.sigmoid(input).mul(np.tanh(candidate));
    if (!c) forget.dispose();
    c = c ? nn.sigmoid(forget).mul(c).add(added) : added;
    h = nn.sigmoid(output).mul(np.tanh(c.ref));
    return h.ref;
  });
  for (const spent of [h, c, kernel, recurrent, bias]) spent.dispose();
  return outputs;
}

function lossOf(work: Training, weights: Tensor[], x: Tensor, y: Tensor): Tensor {
  const [rest, [steps, features]] = [[...weights], work.sample];
  // A sequence is a list, which spares the gradient from padding each slice of a tensor.
  let flow: Tensor[] = features
    ? np.split(x, steps, 1).map((step: Tensor) => step.reshape([-1, features]))
    : [x];
  for (const layer of work.layers) {
    if (layer.kind === "lstm") {
      flow = lstm(flow, rest.splice(0, 3));
      if (!layer.returnsSequences)
        for (const step of flow.splice(0, flow.length - 1)) step.dispose();
    } else {
      const sums = np.matmul(flow[0], rest.shift()).add(rest.shift());
      flow = [layer.activation === "relu" ? nn.relu(sums) : sums];
    }
  }
  const classes = classesOf(work);
  if (!classes) return np.square(flow[0].sub(y)).mean();
  return nn
    .logSoftmax(flow[0])
    .mul(nn.oneHot(y, classes))
    .sum()
    .mul(-1 / work.batch);
}

/** Each weight comes with Adam's two averages. */
function compileStep(work: Training) {
  return jit((state: Tensor[][], x: Tensor, y: Tensor, rate: Tensor) => {
    const loss = (weights: Tensor[]) => lossOf(work, weights, x, y);
    const [value, slopes] = valueAndGrad(loss)(state.map(([weight]) => weight.ref));
    const next = state.map(([weight, oldMean, oldSquare], at) => {
      const mean = oldMean.mul(ADAM.beta1).add(slopes[at].ref.mul(1 - ADAM.beta1));
      const square = oldSquare.mul(ADAM.beta2).add(np.square(slopes[at]).mul(1 - ADAM.beta2));
      const change = mean.ref.mul(rate.ref).div(np.sqrt(square.ref).add(ADAM.epsilon));
      return [weight.sub(change), mean, square];
    });
    rate.dispose();
    return [value, next];
  });
}

const compiled = new Map<string, ReturnType<typeof compileStep>>();

function batchesOf(work: Training): Tensor[][] {
  const [[samples, values], classes, size] = [dataOf(work), classesOf(work), work.batch];
  const [x, y] = [valuesOf(samples), valuesOf(values)];
  const length = x.length / work.stepsPerEpoch;
  return Array.from({ length: work.stepsPerEpoch }, (_, at) => [
    np.array(x.slice(at * length, (at + 1) * length), { shape: [size, ...work.sample] }),
    classes
      ? np.array(Int32Array.from({ length: size }, (_, row) => (at * size + row) % classes))
      : np.array(y.slice(at * size, (at + 1) * size), { shape: [size, 1] }),
  ]);
}

export async function train(work: Training, device: string): Promise<Lap> {
  await use(device);
  const key = JSON.stringify(work);
  const step = compiled.get(key) ?? compileStep(work);
  compiled.set(key, step);
  const batches = batchesOf(work);
  let state = weightsOf(work).map((it) => [tensor(it), np.zeros(it.shape), np.zeros(it.shape)]);

  const lap: Lap = { milliseconds: 0, results: [] };
  for (let epoch = 0, count = 1; epoch < 2; epoch++) {
    let [start, total] = [performance.now(), 0];
    for (const [x, y] of batches) {
      const rate = (ADAM.rate * Math.sqrt(1 - ADAM.beta2 ** count)) / (1 - ADAM.beta1 ** count);
      const [loss, next] = step(state, x.ref, y.ref, np.array(rate));
      [state, count, total] = [next, count + 1, total + (await loss.jsAsync())];
    }
    lap.milliseconds = (performance.now() - start) / work.stepsPerEpoch;
    lap.results.push(total / work.stepsPerEpoch);
  }
  for (const spent of [state, batches].flat(2)) spent.dispose();
  return lap;
}

const product = jit((a: Tensor, b: Tensor) => np.matmul(a, b));

export async function multiply(work: Product, device: string): Promise<Lap> {
  await use(device);
  const [a, b] = factorsOf(work).map(tensor);
  const start = performance.now();
  // An array is computed only once something waits for it.
  for (let repeat = 1; repeat < work.repeats; repeat++) {
    (await product(a.ref, b.ref).blockUntilReady()).dispose();
  }
  const values = await product(a, b).data();
  const milliseconds = (performance.now() - start) / work.repeats;
  return { milliseconds, results: [...values.slice(0, work.size)] };
}
