// One format's bits, each of which the reader can flip. The row is a single stop for the Tab key.

import { freshId, html } from "./elements.ts";
import { type Format, widthOf } from "./floats.ts";

export interface BitRow {
  element: HTMLElement;
  show(bits: number): void;
}

function fieldOf(index: number, { exponentBits }: Format): string {
  if (index === 0) return "sign";
  return index <= exponentBits ? "exponent" : "fraction";
}

export function bitRow(format: Format, onFlip: (bits: number) => void): BitRow {
  const width = widthOf(format);
  let [bits, cursor] = [0, 0];
  const cells = Array.from({ length: width }, (_, index) => {
    const field = fieldOf(index, format);
    const label = `bit ${width - 1 - index}, ${field}`;
    return html("span", {
      role: "option",
      id: freshId(),
      "data-field": field,
      "aria-label": label,
    });
  });
  const attributes = { role: "listbox", "aria-multiselectable": "true", tabindex: 0 };
  const labels = { "aria-label": `Bits of ${format.name}`, "aria-orientation": "horizontal" };
  const element = html("div", { class: "bits-row", ...attributes, ...labels }, cells);

  const moveTo = (index: number) => {
    cursor = Math.max(0, Math.min(index, width - 1));
    for (const cell of cells) cell.toggleAttribute("data-cursor", cell === cells[cursor]);
    element.setAttribute("aria-activedescendant", cells[cursor]?.id ?? "");
  };
  const flip = () => onFlip((bits ^ (1 << (width - 1 - cursor))) >>> 0);
  cells.forEach((cell, index) => {
    cell.addEventListener("click", () => {
      moveTo(index);
      flip();
    });
  });
  element.addEventListener("keydown", (event) => {
    const moves = { ArrowLeft: cursor - 1, ArrowRight: cursor + 1, Home: 0, End: width };
    const next = moves[event.key as keyof typeof moves];
    if (event.altKey || event.metaKey) return;
    if (next !== undefined) moveTo(next);
    else if (event.key === " " || event.key === "Enter") flip();
    else return;
    event.preventDefault();
  });
  moveTo(0);

  const show = (next: number) => {
    bits = next;
    cells.forEach((cell, index) => {
      const bit = (bits >>> (width - 1 - index)) & 1;
      cell.textContent = String(bit);
      cell.setAttribute("aria-selected", String(bit === 1));
    });
  };
  return { element, show };
}
