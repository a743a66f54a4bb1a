// Dtypes and shapes on their way through a step, from its inputs to the loss.

import { drawCompilations } from "./compilations.ts";
import { type Child, html, nodesOf, shortList } from "./elements.ts";
import { groupBy } from "./group.ts";
import { isSame, keyOf } from "./places.ts";
import type { Place, Step, Tensor } from "./record.ts";
import { figure, flag, footnote, lineLink, type Scene, whyNot } from "./scene.ts";
import { isTraining, type Stage, stagesOf, tellingOps } from "./stages.ts";
import { tensorChip } from "./tensors.ts";
import { counted, listed, numeral, PLACE_OF, times } from "./wording.ts";

const MOST_STAGES = 14;
const MOST_OPS = 3;
/** The dtypes that each rule objects to. */
const BLAMED_DTYPES: Record<string, RegExp> = {
  "float64-on-tpu": /^(float64|complex128)$/,
  "small-int-on-tpu": /^u?int(8|16)$/,
  "string-on-tpu": /^string$/,
  "string-cast-to-float": /^string$/,
};
/** The record has no edges, so a new dtype is a change only in a layer, a cast or a lookup. */
const CONVERSION = /^(Cast|ReadVariableOp|Lookup|StringTo)/;

export function drawFlow(scene: Scene): HTMLElement {
  // Of a function that was traced again and again, the last trace stands for all.
  const traces = groupBy(scene.record.steps, (step) => `${step.name} ${keyOf(step.place)}`);
  const steps = traces.map((group) => {
    const runs = group.reduce((total, step) => total + step.runs, 0);
    return { ...(group.at(-1) ?? group[0]), runs };
  });
  const failed = scene.run.error === null ? undefined : steps.findLast(({ runs }) => runs === 0);
  const first = failed ?? steps.find(isTraining) ?? steps[0];
  if (!first) {
    const none = "This run traced no step to a graph, so there are no ops to show.";
    return figure(whyNot(scene, "any step was traced", none));
  }
  const options = steps.map((step) => {
    const name = `${step.name}${step.place ? `, line ${step.place.line}` : ""}`;
    return html("option", { selected: step === first }, name);
  });
  const menu = html("select", "", options);
  const shown = html("div", "", drawStep(scene, first));
  menu.addEventListener("change", () => {
    shown.replaceChildren(drawStep(scene, steps[menu.selectedIndex] ?? first));
  });
  const chooser = steps.length > 1 && html("label", "picture-field", "Step", menu);
  return html("div", "picture", chooser, shown, drawCompilations(scene));
}

function drawStep(scene: Scene, step: Step): HTMLElement {
  const stages = stagesOf(step, scene.record, scene.run.source);
  const inputs: Stage = {
    label: "Inputs",
    isCode: false,
    place: step.place,
    ops: [],
    outputs: step.inputs,
  };
  // The labels, which Keras passes last, only join at the loss.
  const hasLabels = step.has_global_shapes && step.name !== "predict" && step.inputs.length > 1;
  const features = hasLabels ? step.inputs.slice(0, -1) : step.inputs;
  const before = [[], features, ...stages.map(({ outputs }) => outputs)];
  const row = (index: number) => {
    const stage = stages[index - 1] ?? inputs;
    // A finding at the step's call is shown once, by its inputs.
    const flags = index > 0 && isSame(stage.place, step.place) ? [] : flagsAt(scene, stage.place);
    return stageRow(scene, stage, before[index] ?? [], flags);
  };
  const rows = Array.from({ length: stages.length + 1 }, (_, index) => index);
  const scale = step.has_global_shapes ? "the global batch" : "one replica's share";
  const isCut = step.ops.length < step.op_count && !step.ops.some(({ op }) => op === "Gradient");
  return figure(
    caption(step, stages),
    shortList("flow", rows, MOST_STAGES, row),
    footnote(
      `Condensed from ${counted(step.op_count, "op")}`,
      isCut ? `, of which the record holds the first ${numeral(step.ops.length)}. ` : ". ",
      step.replicas > 1 && `Shapes are those of ${scale}.`,
    ),
  );
}

function caption(step: Step, stages: Stage[]): string {
  const dtypes = (tensors: Tensor[]) => listed([...new Set(tensors.map(({ dtype }) => dtype))]);
  const where = PLACE_OF[step.device];
  const ran = step.runs ? `ran ${times(step.runs)} on ${where}` : `never ran on ${where}`;
  const takes = step.inputs.length > 0 ? `takes ${dtypes(step.inputs)}` : "takes no tensors";
  const inner = dtypes(stages.flatMap(({ outputs }) => outputs));
  const subject = step.has_global_shapes ? `The step of \`${step.name}\`` : `\`${step.name}\``;
  return `${subject} ${takes}${inner && `, computes in ${inner}`}, and ${ran}.`;
}

/** What the warnings and errors say of this very place. */
function flagsAt({ record }: Scene, place: Place | null): HTMLElement[] {
  return record.findings.flatMap((finding) => {
    const remark = [finding, ...finding.related].find((it) => isSame(place, it));
    // That one stands by the compilations.
    const isShown = finding.severity !== "note" && finding.rule !== "recompile-per-shape";
    return remark && isShown ? [flag(finding, remark.message)] : [];
  });
}

function dynamicSizes(tensors: Tensor[]): number {
  const each = tensors.map(({ shape }) => shape?.filter((size) => size === null).length ?? 1);
  return Math.max(0, ...each);
}

function dynamicKind({ outputs, ops }: Stage): string {
  if (outputs.some(({ shape }) => shape === null)) return "unknown rank";
  const isBatch = ops.length === 0 && outputs.every(({ shape }) => !shape?.includes(null, 1));
  return isBatch ? "dynamic batch size" : "dynamic size";
}

/** `before` is what the row above gives. */
function stageRow(scene: Scene, stage: Stage, before: Tensor[], flags: Child): HTMLElement {
  const { label, outputs, ops } = stage;
  const converts = before.length > 0 && ops.some(({ op }) => CONVERSION.test(op));
  const isNew = ({ dtype }: Tensor) => converts && before.every((it) => it.dtype !== dtype);
  const isBlamed = ({ dtype }: Tensor) =>
    scene.record.findings.some(({ rule }) => BLAMED_DTYPES[rule]?.test(dtype));
  const marks = [
    outputs.some(isNew) && "dtype changes",
    dynamicSizes(outputs) > dynamicSizes(before) && dynamicKind(stage),
    ops.some((op) => op.rounds_inputs) && "rounds to bfloat16",
  ].filter((mark) => mark !== false);
  const names = stage.isCode ? tellingOps(stage) : [];
  const opNames = names.slice(0, MOST_OPS).join(" · ") + (names.length > MOST_OPS ? " …" : "");
  return html(
    "li",
    { class: "flow-stage picture-item", "data-flagged": nodesOf(flags).length > 0 },
    html(stage.isCode ? "code" : "b", "flow-label", label),
    html(
      "p",
      "flow-tensors",
      outputs.map((tensor) =>
        tensorChip(tensor, isBlamed(tensor) ? "blamed" : isNew(tensor) && "new"),
      ),
    ),
    html(
      "p",
      "flow-facts",
      lineLink(scene, stage.place, label),
      opNames && html("span", "", opNames),
      marks.map((mark) => html("span", "picture-mark", mark)),
    ),
    flags,
  );
}
