// Someone else's code that we ship, and the licences under which we may.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { TaskError } from "../commands.ts";

export interface Component {
  /** With its version. */
  name: string;
  /** An SPDX expression. */
  license: string;
  texts: string[];
}

/** Each asks for no more than a notice, and so goes with Apache-2.0. */
const ALLOWED = [
  "0BSD",
  "Apache-2.0",
  "BSD-2-Clause",
  "BSD-3-Clause",
  "BSL-1.0",
  "CC0-1.0",
  "ISC",
  "MIT",
  "PSF-2.0",
  "Unicode-3.0",
  "Unlicense",
  "Zlib",
];

const LICENSE_FILE = /(^|[/\\])((un)?licen[cs]e|copying|copyright|notice)([-_.][\w.-]*)?$/i;
const SOURCE_FILE = /\.(rs|[cm]?[jt]s|css|c|h)$/;

/** Whether `expression` can be met with `licenses` alone. Old crates write `/` for `OR`. */
export function isMetBy(expression: string, licenses = ALLOWED): boolean {
  const [whole, inner] = expression.match(/\(([^()]*)\)/) ?? [];
  if (whole && inner) {
    const outcome = isMetBy(inner, licenses) ? (licenses[0] ?? "") : "unmet";
    return isMetBy(expression.replace(whole, outcome), licenses);
  }
  const isAllowed = (license: string) => licenses.includes(license.trim());
  return expression.split(/ OR |\//).some((choice) => choice.split(" AND ").every(isAllowed));
}

/** The standard text, for a package that names its licence and ships no copy. */
function standardText(name: string, license: string, authors: string[]): string {
  if (isMetBy(license, ["Apache-2.0"])) return apacheTerms();
  if (!isMetBy(license, ["MIT"])) throw new TaskError(`${name} ships no text of ${license}.`);
  const holders = authors.map((author) => author.replace(/ *<.*/, "")).join(", ");
  const terms = readFileSync(new URL("MIT.txt", import.meta.url), "utf8");
  return `Copyright (c) ${holders || `the authors of ${name}`}\n\n${terms}`;
}

export function apacheTerms(): string {
  return readFileSync("LICENSE", "utf8").split(/(?<=END OF TERMS AND CONDITIONS)/)[0] ?? "";
}

/** Reads the licence files at any depth, since a package may hold code from elsewhere. */
export function componentIn(
  folder: string,
  { name, license, authors = [] }: { name: string; license?: string | null; authors?: string[] },
): Component {
  if (!license || !isMetBy(license)) {
    const terms = license ? `is under ${license}` : "names no licence";
    throw new TaskError(`${name} ${terms}. tpulab ships only ${ALLOWED.join(", ")}.`);
  }
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (path) => LICENSE_FILE.test(path) && !SOURCE_FILE.test(path) && !path.includes("node_modules"),
  );
  const texts = paths.sort().map((path) => readFileSync(join(folder, path), "utf8"));
  const hasOwn = paths.some((path) => !/[/\\]/.test(path));
  return {
    name,
    license,
    texts: hasOwn ? texts : [standardText(name, license, authors), ...texts],
  };
}
