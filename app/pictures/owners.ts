// Groups a run's variables by the layer, optimizer or metric that owns them.

import type { Finding } from "../element/types.ts";
import { type Group, groupBy } from "./group.ts";
import { contains, keyOf } from "./places.ts";
import type { Device, Place, RunRecord, Variable } from "./record.ts";

export interface Owner {
  /** As in `Dense`. */
  class: string;
  /** The folders that all its variables' names start with, as in `sequential` and `dense_1`. */
  path: string[];
  device: Device;
  place: Place | null;
  variables: Variable[];
  /** The finding that objects to these variables being on the host. */
  blame: Finding | undefined;
}

function foldersOf({ name }: Variable): string[] {
  return name.split("/").slice(0, -1);
}

function sharedPath(variables: Variable[]): string[] {
  const [first = [], ...others] = variables.map(foldersOf);
  const end = first.findIndex((folder, depth) => others.some((path) => path[depth] !== folder));
  return end < 0 ? first : first.slice(0, end);
}

/** A loop makes several layers at one place, and Keras numbers them: `dense`, `dense_1`. */
function byLayer(variables: Group<Variable>) {
  const depth = sharedPath(variables).length;
  const layerOf = (variable: Variable) => foldersOf(variable)[depth] ?? "";
  const stems = new Set(variables.map((variable) => layerOf(variable).replace(/_?\d+$/, "")));
  return stems.size === 1 ? groupBy(variables, layerOf) : [variables];
}

function blames(finding: Finding, variable: Variable): boolean {
  if (variable.device !== "host") return false;
  if (finding.rule === "model-not-on-tpu") return variable.trainable;
  const isNamed = finding.related.some((remark) => contains(remark, variable.place));
  return finding.rule.endsWith("-outside-scope") && variable.scope === null && isNamed;
}

/** In order of creation. */
export function ownersOf({ variables, findings }: RunRecord): Owner[] {
  const groups = groupBy(variables, (it) => `${it.owner} ${it.scope} ${keyOf(it.place)}`);
  return groups.flatMap(byLayer).map((own) => ({
    class: own[0].owner === "ResourceVariable" ? "tf.Variable" : own[0].owner,
    path: sharedPath(own),
    device: own[0].device,
    place: own[0].place,
    variables: own,
    blame: findings.find((finding) => own.some((variable) => blames(finding, variable))),
  }));
}
