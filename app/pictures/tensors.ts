// A tensor's dtype and shape, as a chip.

import { html } from "./elements.ts";
import type { Tensor } from "./record.ts";
import { shapeText } from "./wording.ts";

/** Why a dtype stands out. */
export type Stress = "new" | "blamed" | false;

/** A size that is not known beforehand always stands out. */
export function tensorChip(tensor: Tensor & { name?: string }, stress: Stress = false) {
  const { name = "" } = tensor;
  const pieces = shapeText(tensor).split(/(None|<unknown>)/);
  return html(
    "span",
    "picture-tensor",
    name && html("small", "", `${name} `),
    html("span", { class: "picture-dtype", "data-stress": stress }, tensor.dtype || "unknown"),
    " ",
    pieces.map((text, index) => (index % 2 ? html("em", "", text) : text)),
  );
}
