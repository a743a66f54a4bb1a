// A gradebook, as engine/classroom makes it and `tpulab grade --format json` prints it.

import type { Reason } from "../../client/exercise.ts";

export interface Gradebook {
  exercise: { id: string; version: string; title: string; tasks: { id: string; points: number }[] };
  max_score: number;
  warnings: string[];
  students: Row[];
  /** The commonest first. */
  mistakes: Mistake[];
}

export interface Row {
  name: string;
  id: string | null;
  /** Null if no task was graded, which is not a score of zero. */
  score: number | null;
  needs_attention: boolean;
  time: string | null;
  files: string[];
  /** Those that need attention come first. */
  flags: { kind: string; message: string }[];
  tasks: Mark[];
  /** Code that answers no task of this exercise. */
  ungraded: { title: string; code: string }[];
}

export interface Mark {
  task: string;
  status: "passed" | "failed" | "missing" | "undecided";
  score: number | null;
  file: string | null;
  code: string | null;
  is_unchanged: boolean;
  reasons: Reason[];
}

export interface Mistake {
  task: string;
  rule: string | null;
  summary: string;
  students: number;
}

export interface Results {
  gradebook: Gradebook;
  csv: string;
  /** The text of each student's `results.json`. */
  gradescope: string[];
}
