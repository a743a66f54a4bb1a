// A tensor's dtype and shape, as a chip.

import { html } from "./elements.ts";
import type { Tensor } from "./record.ts";
import { shapeText } from "./wording.ts";

/** `isNew` stresses the dtype. A size that is not known beforehand is always stressed. */
export function tensorChip(tensor: Tensor, { name = "", isNew = false } = {}): HTMLElement {
  const pieces = shapeText(tensor).split(/(None|<unknown>)/);
  return html(
    "span",
    "picture-tensor",
    name && html("small", "", `${name} `),
    html("span", { class: "picture-dtype", "data-new": isNew }, tensor.dtype || "unknown"),
    " ",
    pieces.map((text, index) => (index % 2 ? html("em", "", text) : text)),
  );
}
