// The `<tpu-lab>` element's interface. The site ships this file as `tpu-lab.d.ts`, so it holds only
// types and imports nothing.

export type Platform = "cpu" | "tpu-node" | "tpu-vm";

/** Lines and columns count from 1, columns in characters. The end is exclusive. */
export interface Span {
  /** `"<set-up>"` in the set-up code, and absent in the code that is shown. */
  path?: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Remark extends Span {
  /** Code stands between backticks. It can quote the program, so it is text and never markup. */
  message: string;
}

export interface Finding extends Remark {
  rule: string;
  severity: "error" | "warning" | "note";
  /** What TensorFlow does here. */
  label: string | null;
  help: string | null;
  /** The way to the cause. */
  related: Remark[];
  fix: { message: string; edits: (Span & { text: string })[] } | null;
}

/** One entry of `files` in `tpulab check --format json`. */
export interface Report {
  path: string;
  target: Platform;
  tf: string;
  tpu: string;
  trains_on: "tpu" | "host" | null;
  findings: Finding[];
  /** What the check could not follow. */
  unfollowed: Remark[];
  /** What the code implies about its target. */
  inferred: Remark[];
  /** What Python would refuse in the text and the check read past. Absent if there is none. */
  tidied?: Remark[];
  /** Why only the syntax was checked. */
  not_covered: string | null;
}

export interface RunResult {
  stdout: string;
  /** Null if the program ran to its end. Otherwise one line, such as `ValueError: …`. */
  error: string | null;
}

/** A point of the loss curve. */
export interface Progress {
  /** Which `fit` of the run, from 0. */
  training: number;
  epoch: number;
  step: number;
  total_steps: number | null;
  loss: number;
  ends_epoch: boolean;
  validation_loss: number | null;
}

/** What the attributes say of the target. It beats a `# tpulab:` comment. */
export interface Settings {
  target?: string;
  tf?: string;
  tpu?: string;
}

export interface RunDetail extends RunResult {
  /** Devices, variables and steps. Null if the run was stopped or could not start. */
  record: object | null;
  /** A long run's steps are thinned out, but no epoch's end is. */
  progress: Progress[];
  /** The code that was run. */
  source: string;
  setup: string;
  settings: Settings;
}

export interface GradeReason {
  kind: string;
  /** Text, with code between backticks. */
  message: string;
  rule: string | null;
  line: number | null;
}

export interface GradeDetail {
  passed: boolean;
  /** Why not, the most telling first. */
  reasons: GradeReason[];
  /** The code that was graded. */
  code: string;
}

/** They all bubble, and cross shadow roots. */
export interface TpuLabEventMap {
  /** The editor has taken the code block's place. */
  "tpulab-ready": CustomEvent<null>;
  /** The reader edited the code, or pressed Reset. Setting `code` does not fire it. */
  "tpulab-change": CustomEvent<{ code: string; reset: boolean }>;
  "tpulab-findings": CustomEvent<Report>;
  "tpulab-result": CustomEvent<RunDetail>;
  "tpulab-grade": CustomEvent<GradeDetail>;
  /** Follows a `tpulab-grade` that passed. */
  "tpulab-pass": CustomEvent<GradeDetail>;
}

export interface TpuLabElement extends HTMLElement {
  code: string;
  /** An exercise's Markdown, in place of the `lesson` or `exercise` attribute. */
  exerciseText: string | null;
  /** Rejects if an attribute or the `# tpulab:` comment is not valid, or the engine fails. */
  check(): Promise<Report>;
  /** Ends any earlier run. Whatever ends this one is in `error`. */
  run(): Promise<RunResult>;
  /** Ends the run and the grading. */
  stop(): void;
  /** Grades the code as an answer to the task. Rejects if there is no task. */
  grade(): Promise<GradeDetail>;
  /** Goes back to the code block's text, or to the task's starter. */
  reset(): void;
  /** Puts the cursor on a line. */
  reveal(line: number): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "tpu-lab": TpuLabElement;
  }

  interface GlobalEventHandlersEventMap extends TpuLabEventMap {}
}
