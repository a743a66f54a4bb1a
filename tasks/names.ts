// The names that the editor completes, read from docs/support.md, which a test keeps current.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { NAMES_FILE, type NameTable } from "../app/web/editor/completion/names.ts";
import { TaskError } from "./commands.ts";

const ROW = /^\| `([\w.]+)`(?:, a `(\w+)`)? \| (.*?) \|/gm;
const MEMBER = /`(\w+)`(?: \(([^)]*)\))?/g;

/** The table lists a class once, whichever modules offer it. The nearest of its name is meant. */
function classNamed(name: string, near: string, table: NameTable): string | undefined {
  const library = near.slice(0, near.indexOf(".") + 1);
  const paths = Object.keys(table).filter((path) => path.startsWith(library));
  const candidates = paths.filter((path) => path.endsWith(`.${name}`) && path !== near);
  const beside = near.replace(/\w+$/, name);
  return candidates.includes(beside) ? beside : candidates[0];
}

export function namesOf(support: string): NameTable {
  const rows = [...support.matchAll(ROW)].filter(([, path]) => !path?.includes("._"));
  if (rows.length === 0) throw new TaskError("docs/support.md has no table of names.");
  const table: NameTable = {};
  for (const [, path = "", , cell = ""] of rows) {
    const members = [...cell.matchAll(MEMBER)].map(([, name, refused = ""]) => [name, refused]);
    table[path] = { members: Object.fromEntries(members) };
  }
  const listed = { ...table };
  for (const [, path = "", base] of rows) {
    const row = table[path] ?? { members: {} };
    if (base) row.base = classNamed(base, path, listed);
    for (const name of Object.keys(row.members).filter((name) => /^[A-Z][a-z]/.test(name))) {
      const base = classNamed(name, `${path}.${name}`, listed);
      // A loss and a metric may share a name. A base class, or one that stands above, does not.
      const isAbove = base && path.startsWith(base.slice(0, -name.length - 1));
      const isRoot = rows.some((row) => row[1] === base && !row[2]);
      if (isAbove || isRoot) table[`${path}.${name}`] ??= { members: {}, base };
    }
  }
  return table;
}

export function addNames(site: string): void {
  const file = join(site, NAMES_FILE);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(namesOf(readFileSync("docs/support.md", "utf8"))));
}
