// The work that every library is given: the same models, weights, data and batch sizes.

/** What one library did in one turn. */
export interface Lap {
  /** For one step, product or check. */
  milliseconds: number;
  /** What must agree between libraries. */
  results: number[];
  /** What the whole lap asked of the GPU, if the library says. */
  calls?: { dispatches: number; submissions: number; read_backs: number };
}

export type Layer =
  | { kind: "lstm"; units: number; returnsSequences: boolean }
  | { kind: "dense"; units: number; activation: "relu" | "softmax" | "linear" };

/** A lap trains two epochs with Adam from fresh weights, times the second, and gives both losses. */
export interface Training {
  sample: number[];
  layers: Layer[];
  /** The labels are classes if the last layer is a softmax, and otherwise values for a mean square. */
  batch: number;
  stepsPerEpoch: number;
}

/** A lap multiplies two square matrices `repeats` times, and gives the first row of the product. */
export interface Product {
  size: number;
  repeats: number;
}

export const LSTM: Training = {
  sample: [23, 8],
  layers: [
    { kind: "lstm", units: 64, returnsSequences: true },
    { kind: "lstm", units: 64, returnsSequences: true },
    { kind: "lstm", units: 64, returnsSequences: false },
    { kind: "dense", units: 64, activation: "relu" },
    { kind: "dense", units: 1, activation: "linear" },
  ],
  batch: 64,
  stepsPerEpoch: 6,
};

export const DENSE: Training = {
  sample: [784],
  layers: [
    { kind: "dense", units: 256, activation: "relu" },
    { kind: "dense", units: 10, activation: "softmax" },
  ],
  batch: 128,
  stepsPerEpoch: 24,
};

export const PRODUCT: Product = { size: 512, repeats: 16 };

/** Keras's defaults. */
export const ADAM = { rate: 1e-3, beta1: 0.9, beta2: 0.999, epsilon: 1e-7 };

/** Scattered values, which integer arithmetic makes the same in every language. */
export interface Noise {
  shape: number[];
  seed: number;
  /** The values lie within this of zero. */
  scale: number;
}

const MODULUS = 1_000_003;

export function valuesOf({ shape, seed, scale }: Noise): Float32Array {
  const length = shape.reduce((count, size) => count * size, 1);
  return Float32Array.from({ length }, (_, index) => {
    const mixed = (index * 7919 + seed * 104_729) % MODULUS;
    return (((mixed * mixed) % MODULUS) / MODULUS - 0.5) * 2 * scale;
  });
}

/** `valuesOf`, as a Python function of the three fields. */
export const NOISE_IN_PYTHON = `def noise(shape, seed, scale):
    mixed = (np.arange(int(np.prod(shape))) * 7919 + seed * 104729) % ${MODULUS}
    values = (mixed * mixed % ${MODULUS} / ${MODULUS} - 0.5) * 2 * scale
    return values.astype("float32").reshape(shape)`;

/** The number of classes, if the model tells classes apart. Sample `i` is of class `i` modulo it. */
export function classesOf({ layers }: Training): number | undefined {
  const last = layers.at(-1);
  return last?.kind === "dense" && last.activation === "softmax" ? last.units : undefined;
}

/** The samples, and the labels of a model without classes. */
export function dataOf({ sample, batch, stepsPerEpoch }: Training): [Noise, Noise] {
  const count = batch * stepsPerEpoch;
  return [
    { shape: [count, ...sample], seed: 100, scale: 1 },
    { shape: [count, 1], seed: 101, scale: 1 },
  ];
}

/** In Keras's order. */
export function weightsOf({ sample, layers }: Training): Noise[] {
  const shapes = layers.flatMap(({ kind, units }, index) => {
    const inputs = layers[index - 1]?.units ?? sample.at(-1) ?? 1;
    const width = kind === "lstm" ? 4 * units : units;
    return [[inputs, width], ...(kind === "lstm" ? [[units, width]] : []), [width]];
  });
  return shapes.map((shape, seed) => ({ shape, seed, scale: Math.sqrt(3 / (shape[0] ?? 1)) }));
}

export function factorsOf({ size }: Product): Noise[] {
  return [0, 1].map((seed) => ({ shape: [size, size], seed, scale: 1 }));
}
