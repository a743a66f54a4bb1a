// A global batch dealt to the replicas, and their gradients summed again.

import { type Child, html, shortList, styled, svg } from "./elements.ts";
import { type Group, groupBy } from "./group.ts";
import type { BatchSplit, Step } from "./record.ts";
import { figure, flagsOf, lineLink, type Scene, whyNot } from "./scene.ts";
import { counted, numeral } from "./wording.ts";

const SPLIT_RULES = [
  "batch-not-divisible",
  "partial-batch",
  "batch-padding-waste",
  "per-replica-as-tensor",
  "dataset-runs-out",
];
const SUM_RULES = ["loss-not-scaled", "loss-reduction-in-replica"];
/** Up to this many rows, a share is drawn row by row. */
const MOST_ROWS = 16;

export function drawBatch(scene: Scene): HTMLElement {
  const { splits, steps } = scene.record;
  const [first] = splits;
  const alike = groupBy(splits, (split) => split.per_replica.join());
  const training = steps.find((step) => step.runs > 0 && step.gradient_sums.length > 0);
  return figure(
    first ? caption(first, splits) : whyNoSplit(scene),
    first !== undefined && shortList("batch-deals", alike, 2, (group) => deal(scene, group)),
    flagsOf(scene, SPLIT_RULES),
    training !== undefined && sum(scene, training),
    flagsOf(scene, SUM_RULES),
  );
}

function whyNoSplit(scene: Scene): string {
  const ran = scene.record.steps.filter(({ runs }) => runs > 0);
  if (ran.some(({ device, replicas }) => device === "tpu" || replicas > 1)) {
    return "A step ran on the replicas, but no distributed dataset dealt them a batch.";
  }
  const none = ran.length > 0 ? "its steps ran on the host" : "it ran no step under a strategy";
  return whyNot(scene, "any batch was dealt", `This run dealt out no batch: ${none}.`);
}

function sharesText({ per_replica: shares }: BatchSplit): string {
  const [least, most] = [Math.min(...shares), Math.max(...shares)];
  if (shares.length === 1) return "goes whole to the only replica";
  if (least === most) return `gives ${counted(most, "row")} to each of ${shares.length} replicas`;
  const empty = shares.filter((rows) => rows === 0).length;
  if (empty > 0) return `leaves ${counted(empty, "replica")} with no rows`;
  return `gives ${counted(most, "row")} to some replicas and only ${numeral(least)} to another`;
}

function caption(first: BatchSplit, splits: BatchSplit[]): string {
  const uneven = splits.find((split) => split !== first && new Set(split.per_replica).size > 1);
  const other = uneven ? `; a batch of ${numeral(uneven.global)} ${sharesText(uneven)}` : "";
  return `A global batch of ${numeral(first.global)} ${sharesText(first)}${other}.`;
}

/** Curves from points along the top to points along the bottom, each from 0 to 1. */
function wires(ends: [from: number, to: number][]): SVGElement {
  const curves = ends.map(([from, to]) => `M${from} 0C${from} .6 ${to} .4 ${to} 1`);
  const frame = { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" };
  return svg("svg", { class: "batch-wires", ...frame }, svg("path", { d: curves.join("") }));
}

/** `splits` differ only in their places. */
function deal(scene: Scene, splits: Group<BatchSplit>): HTMLElement {
  const { global, per_replica: shares } = splits[0];
  const batches = splits.reduce((total, split) => total + split.batches, 0);
  const most = Math.max(1, ...shares);
  // The bar is narrower than the replicas, so that the wires fan out.
  const [margin, width] = [0.15, 0.7];
  let dealt = 0;
  const ends = shares.flatMap((rows, replica): [number, number][] => {
    dealt += rows;
    const from = margin + (width * (dealt - rows / 2)) / global;
    return rows > 0 ? [[from, (replica + 0.5) / shares.length]] : [];
  });
  const slices = shares.filter(Boolean).map((rows) => styled(html("i", ""), { flex: `${rows}` }));
  const title = `${counted(batches, "batch", "batches")} of ${counted(global, "row")}`;
  const links = splits.map(({ place }) => lineLink(scene, place, title));
  const label = `Rows for each replica: ${shares.join(", ")}`;
  return html(
    "li",
    splits.length > 1 ? "" : "picture-item",
    html("p", "picture-heading", title, html("span", "batch-links", links)),
    styled(html("div", "batch-global", slices), { width: `${100 * width}%` }),
    wires(ends),
    html(
      "div",
      { class: "batch-replicas", role: "img", "aria-label": label },
      shares.map((rows, replica) => share(rows, most, replica)),
    ),
  );
}

function share(rows: number, most: number, replica: number): Child {
  const drawn =
    most <= MOST_ROWS
      ? Array.from({ length: most }, (_, row) => html("i", row < rows ? "" : "batch-hole"))
      : styled(html("i", "batch-block"), { height: `${(100 * rows) / most}%` });
  const height = `${Math.min(most, 8) * 0.375}rem`;
  return html(
    "div",
    { class: "batch-replica", "data-empty": rows === 0 },
    styled(html("div", "batch-rows", drawn), { height }),
    html("b", "", String(rows)),
    html("small", "", html("span", "", "replica "), String(replica)),
  );
}

function sum(scene: Scene, { replicas, gradient_sums: sums }: Step): HTMLElement {
  const each = Array.from({ length: replicas }, (_, replica) => replica);
  const title = `The ${replicas} replicas' gradients are added up, not averaged`;
  const gradients = each.map((replica) => html("span", "", "g", html("sub", "", String(replica))));
  return html(
    "div",
    "picture-section picture-item batch-sum",
    html("p", "picture-heading", title, lineLink(scene, sums[0]?.place ?? null, "The sum")),
    html("div", { class: "batch-gradients", "aria-hidden": "true" }, gradients),
    wires(each.map((replica) => [(replica + 0.5) / replicas, 0.5])),
    html(
      "p",
      "batch-total",
      html("b", "", "Σ"),
      ` of ${sums.length === 1 ? "the gradient" : "each gradient"}, in every step`,
    ),
    html("p", "picture-footnote", "Every replica applies the same sum to its copy of the weights."),
  );
}
