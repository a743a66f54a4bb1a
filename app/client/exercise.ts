// Lessons and exercises, as the engine reads and grades them. The types mirror engine/exercise.

import { type AskOptions, ask } from "./engine.ts";

export interface Exercise {
  id: string;
  /** Changes when the tasks' ids or starters do, and not with the prose. */
  version: string;
  title: string;
  /** One sentence of Markdown. */
  summary: string;
  /** The part of the course that a lesson belongs to. */
  part: string | null;
  minutes: number | null;
  sections: Section[];
}

/** What stands under one `##` heading. What comes before the first has no title. */
export interface Section {
  title: string | null;
  blocks: Block[];
  task: Task | null;
}

export type Block =
  | { kind: "prose" | "hint"; markdown: string }
  | { kind: "question"; markdown: string; choices: Choice[] }
  /** Where the task's editor stands among the prose. */
  | { kind: "program" }
  | ({ kind: "solution" | "alternative" | "wrong" } & Attempt);

export interface Choice {
  markdown: string;
  is_right: boolean;
  /** Markdown that is shown once this is chosen. */
  why: string;
}

/** A change to the starter that the author wrote down. */
export interface Attempt {
  title: string;
  markdown: string;
  /** The whole changed program. */
  source: string;
  /** Lines that start with a space, `-` or `+`, and `@@` alone between the changes. */
  diff: string;
}

export type Picture = "devices" | "flow" | "batch" | "tiles" | "bfloat16" | "curves";

export interface Task {
  id: string;
  starter: string;
  rules: string[];
  pictures: Picture[];
  hides_findings: boolean;
  points: number;
}

export interface Grade {
  passed: boolean;
  /** Why not, the most telling first. */
  reasons: Reason[];
}

export interface Reason {
  kind: string;
  /** Code stands between backticks. It can quote the program, so it is text and never markup. */
  message: string;
  rule: string | null;
  line: number | null;
  cell: number | null;
}

/** Rejects with the cause if `markdown` is no exercise. */
export async function readExercise(markdown: string): Promise<Exercise> {
  return (await ask({ readExercise: markdown })).exercise as Exercise;
}

export async function grade(
  exercise: string,
  task: string,
  source: string,
  options?: AskOptions,
): Promise<Grade> {
  const request = { grade: { exercise, task, path: "main.py", source } };
  return (await ask(request, options)).graded as Grade;
}

/** What keeps an exercise from being handed out: a sentence for each problem. */
export async function validate(exercise: string, options?: AskOptions): Promise<string[]> {
  return (await ask({ validate: exercise }, options)).problems as string[];
}

/** The exercise without its solutions, wrong fixes and hidden checks. */
export async function studentsCopy(exercise: string): Promise<string> {
  return (await ask({ studentsCopy: exercise })).studentsCopy as string;
}
