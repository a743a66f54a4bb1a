import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DIST } from "../../tasks/build.ts";
import { componentIn } from "../../tasks/notices/component.ts";
import { expect, test } from "./fixtures.ts";

test("the site gives the licence texts of what it holds", () => {
  const notices = readFileSync(join(DIST, "licenses.txt"), "utf8");
  const holders = ["Marijn Haverbeke", "Max Brunsfeld", "Unicode, Inc", "Greg Johnston"];
  const components = ["\nRust's standard library", "\nndarray ", "\n@codemirror/view "];
  for (const text of [...holders, ...components]) expect(notices.includes(text), text).toBe(true);
  expect(notices).not.toMatch(/^(proptest|clap|esbuild) /m);
});

test("a licence outside the allowed list stops the build", () => {
  const folder = test.info().outputPath();
  const read = (license?: string) => () => componentIn(folder, { name: "part", license });
  for (const license of ["GPL-3.0-only OR MIT", "MIT/Zlib", "(Zlib OR MIT) AND MIT"]) {
    expect(read(license)().texts.join()).toContain("Permission is hereby granted");
  }
  for (const license of ["GPL-3.0-only", "(MIT OR Zlib) AND MPL-2.0", "MIT-or-so"]) {
    expect(read(license)).toThrow(`part is under ${license}.`);
  }
  expect(read()).toThrow("part names no licence");
  expect(read("ISC")).toThrow("part ships no text of ISC");
});
