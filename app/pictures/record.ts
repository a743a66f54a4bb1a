// A run, as the pictures read it. The record's types mirror engine/report/src/record.rs.

import type { Finding, RunDetail, Span } from "../element/types.ts";

export interface Run extends RunDetail {
  /** With `files`, what else it takes to run the playground's source again. */
  path?: string;
  files?: { name: string; bytes: Uint8Array }[];
}

/** In a notebook, lines count within a cell. */
export type Place = Span & { cell?: number };

export type Device = "host" | "tpu";

export interface RunRecord {
  devices: DeviceRecord[];
  strategies: { class: string; device: Device; replicas: number; place: Place | null }[];
  variables: Variable[];
  splits: BatchSplit[];
  steps: Step[];
  compilations: Compilation[];
  compilation_count: number;
  findings: Finding[];
  is_partial: boolean;
}

export interface DeviceRecord {
  name: string;
  kind: Device;
  replica: number | null;
  memory_bytes: number | null;
  place: Place | null;
}

export interface Tensor {
  dtype: string;
  /** Null stands for a rank or a size that is not known before the step runs. */
  shape: (number | null)[] | null;
}

export interface Variable extends Tensor {
  name: string;
  owner: string;
  trainable: boolean;
  scope: number | null;
  device: Device;
  copies: number;
  place: Place | null;
}

export interface BatchSplit {
  global: number;
  per_replica: number[];
  batches: number;
  place: Place | null;
}

export interface Step {
  name: string;
  device: Device;
  replicas: number;
  /** True of Keras's own steps, and of no others. */
  has_global_shapes: boolean;
  inputs: Tensor[];
  ops: Op[];
  op_count: number;
  gradient_sums: Op[];
  runs: number;
  memory: MemoryEstimate | null;
  place: Place | null;
}

export interface Op {
  op: string;
  outputs: Tensor[];
  rounds_inputs: boolean;
  place: Place | null;
}

export interface Compilation {
  step: number | null;
  device: Device;
  inputs: Tensor[];
  place: Place | null;
}

export interface MemoryEstimate {
  capacity_bytes: number;
  unpadded_bytes: number;
  padded_bytes: number;
  parts: MemoryPart[];
}

export interface MemoryPart extends Tensor {
  role: "variable" | "gradient" | "activation";
  unpadded_bytes: number;
  padded_bytes: number;
  place: Place | null;
}
