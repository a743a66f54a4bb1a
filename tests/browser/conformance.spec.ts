// As WebAssembly too, the programs in tests/conformance print what real TensorFlow printed, and
// the small build checks them as the full one does.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { Engine } from "./engine.ts";
import { expect, test } from "./fixtures.ts";

const FOLDER = "tests/conformance";
const NUMBER = /[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/g;

function agree(ours: string, theirs: string): boolean {
  const words = (text: string) => text.replace(NUMBER, "#").replace(/\s/g, "");
  const numbers = (text: string) => (text.match(NUMBER) ?? []).map(Number);
  const expected = numbers(theirs);
  const isClose = (value: number, index: number) => {
    const wanted = expected[index] ?? Number.NaN;
    return value === wanted || Math.abs(value - wanted) <= Math.max(1e-4 * Math.abs(wanted), 1e-5);
  };
  return words(ours) === words(theirs) && numbers(ours).every(isClose);
}

function programs(folder: string): [string, string][] {
  const names = readdirSync(folder).filter((name) => name.endsWith(".py"));
  expect(names.length).toBeGreaterThan(0);
  return names.map((name) => [name.slice(0, -3), readFileSync(`${folder}/${name}`, "utf8")]);
}

test("the comparison allows rounding and nothing else", () => {
  expect(agree("loss [0.50001  2.]", "loss [0.5 2.0]")).toBe(true);
  for (const wrong of ["loss 0.501", "loss nan", "loss 0.5 0.5", "cost 0.5"]) {
    expect(agree(wrong, "loss 0.5")).toBe(false);
  }
});

for (const tf of ["2.15", "2.18"]) {
  test(`a run prints what TensorFlow ${tf} printed`, async ({ page, site }) => {
    const engine = await Engine.open(page, site);
    const wrong: string[] = [];
    for (const [name, source] of programs(FOLDER)) {
      if ((source.match(/^.* tf=(\S+)/)?.[1] ?? tf) !== tf) continue;
      const own = `${FOLDER}/${name}.${tf}.out`;
      const printed = readFileSync(existsSync(own) ? own : `${FOLDER}/${name}.out`, "utf8");
      const { stdout, error } = await engine.run(source, { tf });
      if (error !== null || !agree(stdout, printed)) wrong.push(`${name}\n${error ?? stdout}`);
    }
    expect(wrong).toEqual([]);
  });
}

function withoutFixes(report: unknown): string {
  return JSON.stringify(report, (key, value) => (key === "fix" ? null : value));
}

test("both builds give the same check, apart from fixes", async ({ page, site }) => {
  const engine = await Engine.open(page, site);
  for (const [name, source] of [...programs("tests/cases/rules"), ...programs(FOLDER)]) {
    const request = { check: { path: "main.py", source, settings: {} } };
    const [small] = await engine.ask("check", request);
    const [full] = await engine.ask("run", request);
    expect(small?.checked, name).toBeDefined();
    expect(withoutFixes(small?.checked), name).toBe(withoutFixes(full?.checked));
  }
});
