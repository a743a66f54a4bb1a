// Compares places in the program, and quotes the code that stands at one.

import type { Place } from "./record.ts";

const LONGEST_QUOTE = 44;
/** The modules in front of a name, as in `tf.keras.layers.Dense`. */
const MODULES = /^(?:(?:tf|tensorflow|keras|layers|nn|math|ops|K)\.)+/;

export function keyOf(place: Place | null): string {
  if (!place) return "";
  const { path, cell, line, column, end_line, end_column } = place;
  return JSON.stringify([path, cell, line, column, end_line, end_column]);
}

export function isSame(one: Place | null, other: Place | null): boolean {
  return one !== null && keyOf(one) === keyOf(other);
}

export function contains(outer: Place, inner: Place | null): boolean {
  if (!inner || outer.path !== inner.path || outer.cell !== inner.cell) return false;
  const start = inner.line - outer.line || inner.column - outer.column;
  const end = outer.end_line - inner.end_line || outer.end_column - inner.end_column;
  return start >= 0 && end >= 0;
}

/** Shortened to a label. Null for code that is not in `source`, or is in a notebook. */
export function quote(source: string, place: Place | null): string | null {
  if (!place || place.path !== undefined || place.cell !== undefined) return null;
  const lines = source.split(/\r\n?|\n/).slice(place.line - 1, place.end_line);
  const parts = lines.map((line, index) => {
    const start = index === 0 ? place.column - 1 : 0;
    const end = index === lines.length - 1 ? place.end_column - 1 : undefined;
    return [...line].slice(start, end).join("").trim();
  });
  const code = [...parts.join(" ").replace(MODULES, "").replace("( ", "(")];
  const isLong = code.length > LONGEST_QUOTE;
  return (isLong ? `${code.slice(0, LONGEST_QUOTE - 1).join("")}…` : code.join("")) || null;
}
