// The input shapes that XLA compiled a run's steps for, and those that a function was traced for.

import { type Child, html, shortList } from "./elements.ts";
import { groupBy } from "./group.ts";
import type { Place, Tensor } from "./record.ts";
import { flagsOf, footnote, lineLink, type Scene } from "./scene.ts";
import { tensorChip } from "./tensors.ts";
import { numeral, shapeText, times } from "./wording.ts";

interface Entry {
  name: string;
  inputs: Tensor[];
  place: Place | null;
}

export function drawCompilations(scene: Scene): Child {
  const { compilations, compilation_count: count, steps } = scene.record;
  if (count > 0) {
    const entries = compilations.map((it) => ({ ...it, name: steps[it.step ?? -1]?.name ?? "" }));
    const isOnReplicas = compilations.some(({ device }) => device === "tpu");
    const title = `XLA compiled ${times(count)}, for these inputs${isOnReplicas ? " on a core" : ""}`;
    return section(scene, title, entries, count);
  }
  // Without XLA, each new shape still costs a trace.
  const signature = (it: Entry) => it.inputs.map((input) => input.dtype + shapeText(input)).join();
  const retraced = groupBy(steps, ({ name }) => name)
    .filter((traces) => new Set(traces.map(signature)).size > 1)
    .flat();
  const title = `Traced ${scene.record.is_partial ? "at least " : ""}${times(retraced.length)}`;
  return retraced.length > 0 && section(scene, `${title}, for these inputs`, retraced, 0);
}

function section(scene: Scene, title: string, entries: Entry[], count: number): HTMLElement {
  const item = ({ name, inputs, place }: Entry) =>
    html(
      "li",
      "picture-item",
      html("code", "flow-label", name),
      html("p", "flow-tensors", inputs.length ? inputs.map((it) => tensorChip(it)) : "no inputs"),
      lineLink(scene, place, name || "The step"),
    );
  return html(
    "div",
    "picture-section",
    html("p", "picture-heading", title),
    shortList("flow-compilations", entries, 6, item),
    count > entries.length && footnote(`The record holds the first ${numeral(entries.length)}.`),
    flagsOf(scene, ["recompile-per-shape"]),
  );
}
