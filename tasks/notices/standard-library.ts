// Rust's standard library, which is in every binary and in no lockfile.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf } from "../commands.ts";
import { apacheTerms, type Component } from "./component.ts";

function textOf(html: string): string {
  const decode = (_: string, code: string) => String.fromCodePoint(Number(code));
  return html.replace(/<[^>]*>/g, "").replace(/&#(\d+);/g, decode);
}

/** The notices of its own files and of its dependencies, where the toolchain comes with them. */
function toolchainTexts(): string[] {
  const folder = join(outputOf("rustc", "--print", "sysroot") ?? "", "share/doc/rust");
  const page = join(folder, "COPYRIGHT-library.html");
  if (!existsSync(page)) return [];
  const html = readFileSync(page, "utf8");
  const ownFiles = textOf(html.match(/<h2 id="in-tree-files">.*?<\/h2>(.*?)<h2/s)?.[1] ?? "");
  const named = [...new Set(ownFiles.match(/[\w.-]+/g))]
    .map((word) => join(folder, "licenses", `${word}.txt`))
    .filter((path) => existsSync(path));
  return [
    ownFiles.replace(/\s*\n\s*/g, "\n"),
    ...named.map((path) => readFileSync(path, "utf8")),
    ...(html.match(/<pre>.*?<\/pre>/gs) ?? []).map(textOf),
  ];
}

export function standardLibrary(): Component {
  const version = outputOf("rustc", "--version")?.split(" ")[1];
  return {
    name: `Rust's standard library ${version}, with its dependencies`,
    license: "Apache-2.0 OR MIT",
    texts: ["Copyright: The Rust Project Developers", apacheTerms(), ...toolchainTexts()],
  };
}
