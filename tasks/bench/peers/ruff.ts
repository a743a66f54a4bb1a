// Ruff's laps, with all of its rules on.

import initialise, { PositionEncoding, Workspace } from "@astral-sh/ruff-wasm-web";
import type { Lap } from "../workloads.ts";

await initialise({
  module_or_path: "peers/node_modules/@astral-sh/ruff-wasm-web/ruff_wasm_bg.wasm",
});
const workspace = new Workspace({ lint: { select: ["ALL"] } }, PositionEncoding.Utf16);

/** The mean time to check the text with each edit in turn. */
export function check(before: string, after: string, edits: string[]): Lap {
  const texts = edits.map((edit) => before + edit + after);
  const start = performance.now();
  const found: { code: string }[] = texts.map((text) => workspace.check(text)).at(-1);
  const milliseconds = (performance.now() - start) / texts.length;
  // Ruff skips most rules in a file that does not parse.
  if (found.some(({ code }) => code === "invalid-syntax")) throw new Error("Ruff cannot parse it.");
  return { milliseconds, results: [] };
}
