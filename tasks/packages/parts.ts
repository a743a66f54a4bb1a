// What making and checking the packages share: the choice of parts, and a place to work.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TaskError } from "../commands.ts";

/** The parts that `names` pick, or all if there are none. */
export function chosen<Part extends string>(parts: Record<Part, unknown>, names: string[]): Part[] {
  const all = Object.keys(parts) as Part[];
  const unknown = names.find((name) => !Object.hasOwn(parts, name));
  if (unknown) throw new TaskError(`there is no part called ${unknown}. Try ${all.join(", ")}.`);
  return all.filter((part) => names.length === 0 || names.includes(part));
}

/** Does `work` with an empty folder outside the checkout. */
export async function inScratch(work: (folder: string) => void | Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "tpulab-"));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
