// Condenses a step's forward ops to the layers and calls that the program wrote.

import { ownersOf } from "./owners.ts";
import { isSame, keyOf, quote } from "./places.ts";
import type { Op, Place, RunRecord, Step, Tensor } from "./record.ts";
import { listed, shapeText } from "./wording.ts";

export interface Stage {
  label: string;
  /** The label quotes the program, and does not describe it. */
  isCode: boolean;
  place: Place | null;
  ops: Op[];
  outputs: (Tensor & { name?: string })[];
}

const READ = "ReadVariableOp";
const PRODUCT = /MatMul|Conv|LSTM/;
/** Ops whose results are not the data on its way to the loss. */
const BOOKKEEPING = /VariableOp$|^(Const|Shape|Size|Rank|NoOp)$/;
/** Ops that say little of what a layer does. */
const PLUMBING = /^(Cast|Identity|EnsureShape|StridedSlice|Pack|ExpandDims|Squeeze|Fill)$/;

export function isTraining(step: Step): boolean {
  return step.gradient_sums.length > 0 || step.ops.some(({ op }) => op === "Gradient");
}

/** The names of the few ops that tell most about a stage. */
export function tellingOps({ ops }: Stage): string[] {
  const names = [...new Set(ops.map(({ op }) => op))].filter((op) => !BOOKKEEPING.test(op));
  const telling = names.filter((op) => !PLUMBING.test(op));
  return telling.length > 0 ? telling : names;
}

function readsKernel({ op, outputs }: Op): boolean {
  return op === READ && (outputs[0]?.shape?.length ?? 0) > 1;
}

/** Neighbouring ops of one place. A loop puts several layers at one, each with its own kernel. */
function runsOf(ops: Op[], kerasPlace: Place | null): Op[][] {
  const runs: Op[][] = [];
  for (const op of ops) {
    const run = runs.at(-1) ?? [];
    const isNextLayer =
      readsKernel(op) && !isSame(op.place, kerasPlace) && run.some((it) => PRODUCT.test(it.op));
    if (run[0] && keyOf(run[0].place) === keyOf(op.place) && !isNextLayer) run.push(op);
    else runs.push([op]);
  }
  return runs;
}

/** The record has no edges, so where the last op has two results, both are given. */
function outputsOf(ops: Op[]): Stage["outputs"] {
  const last = ops.findLast(({ op, outputs }) => outputs.length > 0 && !BOOKKEEPING.test(op));
  const names = last?.op === "BlockLSTMV2" ? ["every step", "last step"] : [];
  return last?.outputs.slice(0, 2).map((tensor, at) => ({ ...tensor, name: names[at] })) ?? [];
}

export function stagesOf(step: Step, record: RunRecord, source: string): Stage[] {
  const gradient = step.ops.find(({ op }) => op === "Gradient");
  const forward = gradient ? step.ops.slice(0, step.ops.indexOf(gradient)) : step.ops;
  // Keras's own ops stand at the call of `fit`: the loss's, and those of some of its layers.
  const kerasPlace = step.has_global_shapes ? step.place : null;
  const owners = ownersOf(record);
  const unplaced = owners.filter(({ place }) => !forward.some((op) => isSame(op.place, place)));
  const layersReadBy = (ops: Op[]) => {
    const kernels = ops.filter(readsKernel).flatMap(({ outputs }) => outputs.map(shapeText));
    return unplaced.filter(({ variables }) => {
      const own = variables.filter((it) => it.trainable && (it.shape?.length ?? 0) > 1);
      return own.length > 0 && own.every((kernel) => kernels.includes(shapeText(kernel)));
    });
  };
  const isCutShort = !gradient && step.ops.length < step.op_count;

  return runsOf(forward, kerasPlace).flatMap((ops, index, runs): Stage[] => {
    const [place, outputs] = [ops[0]?.place ?? null, outputsOf(ops)];
    if (!isSame(place, kerasPlace)) {
      const owner = owners.find((it) => isSame(it.place, place));
      const label = quote(source, place) ?? owner?.class ?? ops.at(-1)?.op ?? "";
      return outputs.length > 0 ? [{ label, isCode: true, place, ops, outputs }] : [];
    }
    const layers = layersReadBy(ops);
    const classes = [...new Set(layers.map((layer) => layer.class))];
    if (index === runs.length - 1 && !isCutShort && step.name !== "predict") {
      const label = classes.length > 0 ? `${listed(classes)}, then the loss` : "Loss";
      return [{ label, isCode: false, place, ops, outputs: gradient?.outputs ?? [] }];
    }
    if (!ops.some(readsKernel)) return [];
    const own = layers.length === 1 ? (layers[0]?.place ?? null) : null;
    const code = quote(source, own);
    const label = code ?? (listed(classes) || "Layers inside Keras");
    return [{ label, isCode: code !== null, place: own ?? place, ops, outputs }];
  });
}
