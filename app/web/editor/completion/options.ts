// What to offer at the cursor. Unasked, it speaks only after a dot and in an import.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { Meanings, type Node } from "./meanings.ts";
import type { Member, Names } from "./names.ts";

/** Each ends where the name that is being typed starts, and captures the module that holds it. */
const IMPORTED_MODULE = /(?:^|\n)[ \t]*(?:from +|import +(?:[\w. ]+, *)*)(?:([\w.]+)\.)?$/;
const IMPORTED_NAME =
  /(?:^|\n)[ \t]*from +([\w.]+) +import(?: +(?:[\w ]+, *)*| *\((?:[\w\s]+,)*\s*)$/;
const LONGEST_IMPORT = 1000;

function isInText(node: Node | null): boolean {
  for (; node && node.name !== "FormatReplacement"; node = node.parent) {
    if (["Comment", "String", "FormatString"].includes(node.name)) return true;
  }
  return false;
}

function membersAt(names: Names, { state, explicit }: CompletionContext, from: number): Member[] {
  const before = state.sliceDoc(Math.max(0, from - LONGEST_IMPORT), from);
  const [, source] = before.match(IMPORTED_NAME) ?? [];
  if (source) return names.members(names.module(source));
  const [isImport, parent = ""] = before.match(IMPORTED_MODULE) ?? [];
  if (isImport) {
    const path = names.module(parent);
    return names.members(path).filter(({ name }) => names.isModule(names.attribute(path, name)));
  }
  if (before.endsWith(".")) {
    const dot = syntaxTree(state).resolveInner(from, -1);
    const path = dot.name === "." && new Meanings(names, state, from).of(dot.prevSibling);
    return path ? names.members(path) : [];
  }
  if (!explicit) return [];
  const own = [...new Meanings(names, state, from).bound.keys()];
  return [...own.map((name) => ({ name, refused: "" })), ...names.members("builtins")];
}

function optionOf({ name, refused }: Member): Completion {
  return refused ? { label: name, detail: `without ${refused}` } : { label: name };
}

export function optionsAt(names: Names, context: CompletionContext): CompletionResult | null {
  const { state, pos } = context;
  if (state.readOnly || isInText(syntaxTree(state).resolveInner(pos, -1))) return null;
  const from = context.matchBefore(/\w*/)?.from ?? pos;
  const options = membersAt(names, context, from).map(optionOf);
  return options.length > 0 ? { from, options, validFor: /^\w*$/ } : null;
}
