// Reads the rules' pages from content/rules.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "smol-toml";
import type { Signature } from "../../app/rules/search.ts";
import { TaskError } from "../commands.ts";

const FOLDER = "content/rules";

interface FrontMatter {
  summary: string;
  severity: "error" | "warning" | "note";
  log?: Signature[];
}

export interface Rule extends FrontMatter {
  name: string;
  markdown: string;
}

function readRule(file: string): Rule {
  const text = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
  const [, toml, markdown] = /^\+\+\+\n(.*?)\n\+\+\+\n(.*)$/s.exec(text) ?? [];
  if (!toml || !markdown) throw new TaskError(`${file} has no front matter between +++ lines.`);
  // The engine's own build checks the keys.
  return { ...(parse(toml) as unknown as FrontMatter), name: basename(file, ".md"), markdown };
}

export function readRules(): Rule[] {
  const names = readdirSync(FOLDER).filter((name) => name.endsWith(".md"));
  return names.sort().map((name) => readRule(join(FOLDER, name)));
}

/** For Markdown on a page from which the site's top is `root`: a rule's name leads to its page. */
export function ruleLinks(rules: Rule[], root: string): (name: string) => string | undefined {
  return (name) => (rules.some((it) => it.name === name) ? `${root}rules/${name}/` : undefined);
}
