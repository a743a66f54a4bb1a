// Which module or class an expression stands for, from the imports and assignments above it.
// It reads only syntax, so that it answers at once and in a line that is half written.

import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import type { Names } from "./names.ts";

export type Node = ReturnType<typeof syntaxTree>["topNode"];

/** What a fragment means by a name that it never binds, as in a check. */
const CONVENTIONAL = new Map([
  ["tf", "tensorflow"],
  ["np", "numpy"],
  ["pd", "pandas"],
  ["plt", "matplotlib.pyplot"],
  ["hub", "tensorflow_hub"],
  ["tff", "tensorflow_federated"],
  ["K", "keras.backend"],
  ["keras", "keras"],
  ["layers", "keras.layers"],
]);

/** Names that say what they hold, for a parameter or the result of the program's own function. */
const TELLING: [RegExp, string][] = [
  [/(^|_)model$/, "keras.Model"],
  [/(^|_)strategy$/, "tensorflow.distribute.Strategy"],
  [/(^|_)optimizer$/, "keras.optimizers.Optimizer"],
  [/(^|_)(ds|dataset)$/, "tensorflow.data.Dataset"],
  [/(^|_)df$/, "pandas.DataFrame"],
];

/** Stands for whatever comes from a library that is not emulated. */
const FOREIGN = "?";
const LONGEST_CHAIN = 50;

export class Meanings {
  /** The latest binding of each name, with no regard for scopes. */
  readonly bound = new Map<string, string | undefined>();

  constructor(
    private readonly names: Names,
    private readonly state: EditorState,
    position: number,
  ) {
    syntaxTree(state).iterate({
      to: position,
      enter: ({ name, node, from, to }) => {
        if (name === "as" && node.parent?.name === "WithStatement") {
          this.#bind(node.nextSibling, this.of(node.prevSibling));
        } else if (name === "ClassDefinition") {
          const base = node.getChild("ArgList")?.firstChild?.nextSibling ?? null;
          this.#bind(node.getChild("VariableName"), this.of(base));
          this.bound.set("self", this.of(base));
        } else if (name === "ImportStatement" && to < position) {
          this.#import(state.sliceDoc(from, to));
        } else if (name === "AssignStatement" && to < position) {
          const isSingle = node.getChild(",") === null;
          for (const target of node.getChildren("VariableName", null, "AssignOp")) {
            this.#bind(target, isSingle ? this.of(node.lastChild) : undefined);
          }
        }
      },
    });
  }

  #text(node: Node): string {
    return this.state.sliceDoc(node.from, node.to);
  }

  #bind(target: Node | null, meaning: string | undefined): void {
    if (target?.name === "VariableName") this.bound.set(this.#text(target), meaning);
  }

  #import(statement: string): void {
    const plain = statement.replace(/#.*|[()\\]/g, " ");
    const [, from, items = ""] = plain.match(/^(?:from\s+(\S+)\s+)?import\s+(.*)/s) ?? [];
    for (const item of items.split(",")) {
      const [dotted = "", alias] = item.trim().split(/\s+as\s+/);
      const first = dotted.split(".")[0] ?? "";
      const path = this.names.module(from ? `${from}.${dotted}` : alias ? dotted : first);
      const isKnown = this.names.isModule(path.split(".")[0] ?? "");
      if (dotted !== "*") this.bound.set(alias ?? first, isKnown ? path : FOREIGN);
      const module = this.names.module(from ?? "");
      for (const { name } of dotted === "*" ? this.names.members(module) : []) {
        this.bound.set(name, this.names.attribute(module, name));
      }
    }
  }

  /** A path in the table of names. An instance has its class's. */
  of(node: Node | null, depth = 0): string | undefined {
    if (!node || depth > LONGEST_CHAIN) return undefined;
    if (node.name === "VariableName") {
      const name = this.#text(node);
      const meaning = this.bound.has(name) ? this.bound.get(name) : CONVENTIONAL.get(name);
      return meaning ?? TELLING.find(([pattern]) => pattern.test(name))?.[1];
    }
    if (node.name === "ParenthesizedExpression") {
      return this.of(node.firstChild?.nextSibling ?? null, depth + 1);
    }
    if (node.name !== "CallExpression" && node.name !== "MemberExpression") return undefined;
    const owner = this.of(node.firstChild, depth + 1);
    if (owner === undefined || owner === FOREIGN) return owner;
    if (node.name === "CallExpression") return this.#result(owner, node.firstChild);
    const property = node.getChild("PropertyName");
    return property ? this.names.attribute(owner, this.#text(property)) : undefined;
  }

  /** A call of a layer or a model gives a tensor. Only a call of its class gives one of them. */
  #result(callee: string, node: Node | null): string | undefined {
    const name = node?.name === "VariableName" ? this.#text(node) : undefined;
    const isInstance = node?.name === "CallExpression" || /^[a-z]/.test(name ?? "");
    return isInstance && /\.[A-Z]\w*$/.test(callee) ? undefined : this.names.result(callee);
  }
}
