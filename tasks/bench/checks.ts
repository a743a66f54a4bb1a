// The time from a keystroke to its findings, beside Ruff's. Ours includes the messages to and from
// the worker; Ruff is called in the page itself.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { BUILDS } from "../../tests/browser/engine.ts";
import { placeOf, readManifest } from "../notebooks/manifest.ts";
import { type Arena, type Contest, type Entrant, quantile, race } from "./contest.ts";
import { peer } from "./peers.ts";

const KEYSTROKES = 8;
const TYPICAL = readFileSync("tests/cases/typical.py", "utf8");
/** Stands where the typing happens. */
const CURSOR = "__cursor__";

let typed = 0;

/** Numbers that no earlier lap has used, so that the edited line is always new. */
function edits(): string[] {
  return Array.from({ length: KEYSTROKES }, () => String(++typed));
}

function ruff(code: string): Entrant {
  const [name, halves] = ["Ruff, all rules", code.split(CURSOR)];
  return { name, lap: (arena) => peer(name, "ruff", "check", ...halves, edits()).lap(arena) };
}

function ours(name: string, path: string, text: string, folder: string = BUILDS.run): Entrant {
  const [before = "", after = ""] = text.split(CURSOR);
  const lap = ({ page }: Arena) =>
    page.evaluate(
      async ({ folder, path, before, after, edits }) => {
        const start = performance.now();
        for (const edit of edits) {
          const source = before + edit + after;
          const [reply] = await ask(folder, { check: { path, source, settings: {} } });
          if (!reply?.checked) throw new Error(`${path} was not checked.`);
        }
        return { milliseconds: (performance.now() - start) / edits.length, results: [] };
      },
      { folder, path, before, after, edits: edits() },
    );
  return { name, lap };
}

/** The script with all but its set-up `times` over. */
function script(times: number): string {
  const [setUp, rest = ""] = TYPICAL.split("# Settings\n");
  return `${setUp}${rest.repeat(times)}`.replace("SEED = 1", `SEED = ${CURSOR}`);
}

export const CHECK_CONTESTS: Contest[] = [
  {
    key: "check",
    title: "Recheck of a 300-line script",
    subject: ruff(script(1)),
    rivals: [
      { ...ours("tpulab", "main.py", script(1)), goal: { atMost: 2 } },
      ours("tpulab, until its full engine has loaded", "main.py", script(1), BUILDS.check),
    ],
  },
  {
    key: "scaling",
    title: "Recheck of a longer script",
    subject: ours("tpulab, 300 lines", "main.py", script(1)),
    rivals: [{ ...ours("tpulab, ten times over", "main.py", script(10)), goal: { atMost: 12 } }],
  },
];

interface Cell {
  cell_type: string;
  source: string | string[];
}

/** We get the whole file, saved outputs and all. Ruff gets its code, without notebook lines. */
function notebookContest(path: string): Contest {
  let text = `typed = ${CURSOR}\n${readFileSync(path, "utf8")}`;
  let code = text;
  if (path.endsWith(".ipynb")) {
    const notebook: { cells: Cell[] } = JSON.parse(readFileSync(path, "utf8"));
    const cells = notebook.cells.filter((cell) => cell.cell_type === "code");
    const sourceOf = (cell: Cell) => [cell.source].flat().join("");
    const first = cells.find((cell) => !sourceOf(cell).startsWith("%%"));
    if (first) first.source = `typed = ${CURSOR}\n${sourceOf(first)}`;
    text = JSON.stringify(notebook, null, 1);
    const magic = /^([ \t]*)(?:\w+ *= *)?(?:!|%(?=[a-z%])|pip )(?:.*\\\n)*.*/gm;
    code = `${cells.map(sourceOf).join("\n\n").replace(magic, "$1pass")}\n`;
  }
  const title = basename(path);
  return { key: title, title, subject: ruff(code), rivals: [ours("tpulab", title, text)] };
}

/** The listed notebooks, from the folder that docs/accuracy.md describes, as a Markdown table. */
export async function holdNotebooks(folder: string, arena: Arena, rounds: number): Promise<string> {
  const rows: { title: string; milliseconds: number; ratio: number }[] = [];
  for (const notebook of readManifest().filter(({ set }) => set === "listed")) {
    const contest = notebookContest(join(folder, placeOf(notebook)));
    const [theirs = [], own = []] = await race(contest, arena, rounds);
    const ratios = own.map((time, round) => time / Number(theirs[round]));
    rows.push({ ...contest, milliseconds: quantile(own, 0.5), ratio: quantile(ratios, 0.5) });
  }
  rows.sort((a, b) => a.ratio - b.ratio);
  const spread = (values: number[]) =>
    [0.5, 0.25, 0.75, 1].map((share) => quantile(values, share).toFixed(2)).join(" | ");
  return [
    `| Edit to the first cell of ${rows.length} notebooks | Median | Lower quartile | Upper quartile | Worst |`,
    "| --- | --: | --: | --: | --: |",
    `| tpulab's time over Ruff's (goal: a median of at most 5) | ${spread(rows.map((row) => row.ratio))} |`,
    `| tpulab's ms | ${spread(rows.map((row) => row.milliseconds))} |`,
    `\nThe worst ratio is ${rows.at(-1)?.title}'s.`,
  ].join("\n");
}
