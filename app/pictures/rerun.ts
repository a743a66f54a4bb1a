// Runs a program again on another target: on `cpu`, or on `tpu-vm` if it ran on `cpu`.

import { ask, type Reply } from "../client/engine.ts";
import type { Progress, Report } from "../element/types.ts";
import { Losses } from "./losses.ts";
import type { Run } from "./record.ts";

const KEPT_CHARACTERS = 4000;

/** One target's run, so far. */
export interface Side {
  /** Null until the engine has said which it is. */
  target: string | null;
  losses: Losses;
  /** The end of what it printed. */
  stdout: string;
  state: "running" | "finished" | "failed" | "stopped";
  error: string | null;
}

export function sideOf({ progress, stdout, error }: Run): Side {
  const losses = new Losses();
  for (const point of progress) losses.add(point);
  const state = error === null ? "finished" : "failed";
  return { target: null, losses, stdout: stdout.slice(-KEPT_CHARACTERS), state, error };
}

export function pendingSide(): Side {
  return { target: null, losses: new Losses(), stdout: "", state: "running", error: null };
}

/** Names the target of `own`, and fills `other`. Whatever ends the run is in `other.state`. */
export async function rerun(
  run: Run,
  [own, other]: [Side, Side],
  signal: AbortSignal,
  onChange: () => void,
): Promise<void> {
  const { path = "main.py", source, setup, files = [] } = run;
  const document = { path, source, setup, settings: run.settings };
  const onInterim = ({ progress, stdout }: Reply) => {
    if (progress) other.losses.add(progress as Progress);
    if (stdout) other.stdout = (other.stdout + stdout).slice(-KEPT_CHARACTERS);
    onChange();
  };
  try {
    // The version is stated, because its default differs from one platform to another.
    const { target, tf } = (await ask({ check: document }, { signal })).checked as Report;
    const settings = { ...run.settings, target: target === "cpu" ? "tpu-vm" : "cpu", tf };
    [own.target, other.target] = [target, settings.target];
    onChange();
    const job = { document: { ...document, settings }, files, backend: "cpu" };
    const { finished } = await ask({ run: job }, { signal, onInterim });
    const { error } = finished as { error: { message: string } | null };
    [other.state, other.error] = error ? ["failed", error.message] : ["finished", null];
  } catch (cause) {
    const message = cause instanceof Error ? cause.message : String(cause);
    [other.state, other.error] = signal.aborted ? ["stopped", null] : ["failed", message];
  }
}
