// The text that goes out with each package: our licence, then those of the code that it holds.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WASM_TARGET } from "../setup/rust.ts";
import type { Component } from "./component.ts";
import { crates, npmPackages } from "./dependencies.ts";
import { standardLibrary } from "./standard-library.ts";

const RULE = "=".repeat(80);

/** Each text is given once, under a number, however many components have it. */
function noticesOf(components: Component[]): string {
  const texts = new Map<string, { number: number; text: string }>();
  const numberOf = (text: string) => {
    const words = text.replace(/\s+/g, " ").trim();
    const entry = texts.get(words) ?? { number: texts.size + 1, text };
    texts.set(words, entry);
    return entry.number;
  };
  numberOf(readFileSync("LICENSE", "utf8"));
  const rows = components
    .toSorted((first, second) => first.name.localeCompare(second.name, "en"))
    .map(({ name, license, texts }) => {
      return `${name} (${license}): ${[...new Set(texts.map(numberOf))].join(", ")}`;
    });
  const sections = [...texts.values()].map(({ number, text }) => {
    return `${RULE}\nText ${number}\n${RULE}\n\n${text.replace(/^\s*\n|\r/g, "").trimEnd()}\n`;
  });
  const opening = [
    "tpulab is copyright The tpulab authors, under the Apache License 2.0 (text 1).",
    "It holds code from the projects below. The numbers are those of their licence texts.",
  ];
  return [...opening, "", ...rows, "", ...sections].join("\n");
}

export function addNotices(site: string): void {
  const compiled = crates(["tpulab-web", "tpulab-worker"], WASM_TARGET);
  const notices = noticesOf([standardLibrary(), ...compiled, ...npmPackages()]);
  // Few servers name a text file's encoding, and the mark does.
  writeFileSync(join(site, "licenses.txt"), `\uFEFF${notices}`);
}

/** For the command, as this machine builds it. */
export function commandNotices(): string {
  return noticesOf([standardLibrary(), ...crates(["tpulab-cli"], "host-tuple")]);
}
