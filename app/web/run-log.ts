// Gathers a run as data, for scripts. src/engine/runner.rs tells it what happens.

import type { Progress, RunDetail } from "../element/types.ts";

/** Past twice this, only the end of the output is kept. */
const KEPT_CHARACTERS = 4_000_000;
const MOST_STEPS = 4000;

interface Reply {
  stdout?: string;
  progress?: Progress;
  finished?: { record: object };
}

export class RunLog {
  #run: RunDetail | undefined;
  /** Of the steps that end no epoch, one in this many is kept. */
  #stride = 1;
  #steps = 0;

  constructor(
    private readonly context: () => Pick<RunDetail, "settings" | "setup">,
    private readonly onEnd: (run: RunDetail) => void,
  ) {}

  started(source: string): void {
    this.#run = { stdout: "", error: null, record: null, progress: [], source, ...this.context() };
    [this.#stride, this.#steps] = [1, 0];
  }

  heard({ stdout, progress, finished }: Reply): void {
    const run = this.#run;
    if (!run) return;
    run.stdout += stdout ?? "";
    if (run.stdout.length > 2 * KEPT_CHARACTERS) run.stdout = run.stdout.slice(-KEPT_CHARACTERS);
    if (progress) this.#record(run, progress);
    if (finished) run.record = finished.record;
  }

  #record(run: RunDetail, point: Progress): void {
    const isKept = ({ ends_epoch, step }: Progress) => ends_epoch || step % this.#stride === 0;
    if (!isKept(point)) return;
    run.progress.push(point);
    if (point.ends_epoch || ++this.#steps <= MOST_STEPS) return;
    this.#stride *= 2;
    run.progress = run.progress.filter(isKept);
    this.#steps = run.progress.filter(({ ends_epoch }) => !ends_epoch).length;
  }

  ended(error: string | undefined): void {
    const run = this.#run;
    this.#run = undefined;
    if (run) this.onEnd({ ...run, error: error ?? null });
  }
}
