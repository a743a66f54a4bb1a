// Who is compared with whom, on what.

import { CHECK_CONTESTS } from "./checks.ts";
import type { Contest } from "./contest.ts";
import { fit, matmul } from "./ours.ts";
import { peer } from "./peers.ts";
import { DENSE, LSTM, PRODUCT, type Training } from "./workloads.ts";

function trainingStep(key: string, title: string, work: Training): Contest {
  return {
    key,
    title,
    subject: fit("tpulab, cpu", work, "cpu"),
    rivals: [
      // The device rounds the operands of its products to bfloat16.
      { ...fit("tpulab, tpu-vm", work, "tpu-vm"), goal: { atMost: 1.3 }, tolerance: 1e-2 },
      // Its Adam adds epsilon after the correction for bias, and Keras's before.
      {
        ...peer("TensorFlow.js, wasm", "tfjs", "train", work, "wasm"),
        goal: { atLeast: 6 },
        tolerance: 5e-3,
      },
      { ...peer("jax-js, wasm", "jax", "train", work, "wasm"), goal: { atLeast: 1 } },
    ],
  };
}

function gpuStep(key: string, title: string, work: Training): Contest {
  return {
    key,
    title,
    subject: fit("tpulab, WebGPU", work, "cpu", "gpu"),
    rivals: [peer("TensorFlow.js, WebGPU", "tfjs", "train", work, "webgpu")],
    gpuSteps: 2 * work.stepsPerEpoch,
  };
}

export const CONTESTS: Contest[] = [
  trainingStep("lstm", "Step of 3 × LSTM(64) and 2 Dense, batch 64", LSTM),
  trainingStep("dense", "Step of Dense 784-256-10, batch 128", DENSE),
  {
    key: "matmul",
    title: "512 × 512 float32 product",
    subject: matmul("tpulab", PRODUCT),
    rivals: [
      peer("TensorFlow.js, wasm", "tfjs", "multiply", PRODUCT, "wasm"),
      { ...peer("jax-js, wasm", "jax", "multiply", PRODUCT, "wasm"), goal: { atLeast: 1 } },
    ],
  },
  gpuStep("lstm-gpu", "Step of the LSTM model on WebGPU", LSTM),
  gpuStep("dense-gpu", "Step of the dense model on WebGPU", DENSE),
  ...CHECK_CONTESTS,
];
