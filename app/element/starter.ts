// What a widget starts from and Reset goes back to: its code block, or else its task's starter, or
// else the code that a script gave it.

import type { Task } from "../client/exercise.ts";
import { assignmentOf, hasExercise } from "./assignment.ts";
import { attribute } from "./attributes.ts";
import { readCode } from "./code-block.ts";
import type { TpuLabElement } from "./types.ts";

export class Starter {
  /** Why the task could not be loaded. */
  problem: string | undefined;
  #task: Task | undefined;
  #loads = 0;
  /** What the editor was last filled with. */
  #taken = "";

  constructor(
    private readonly host: TpuLabElement,
    /** What the `code` property was set to. */
    public given: string | undefined,
  ) {}

  get text(): string {
    return readCode(this.host) || (this.#task?.starter ?? this.given ?? "");
  }

  get isTask(): boolean {
    return hasExercise(this.host) || Boolean(attribute(this.host, "task"));
  }

  /** Until a task has loaded, it may be one that keeps its findings from the learner. */
  get mayHideFindings(): boolean {
    return this.#task?.hides_findings ?? (hasExercise(this.host) && !this.problem);
  }

  /** The text, for the editor. */
  take(): string {
    this.#taken = this.text;
    if (this.given !== this.#taken) this.given = undefined;
    return this.#taken;
  }

  /** Whether `code` was set or edited, and so must never be replaced unasked. */
  isOwn(code: string): boolean {
    return this.given !== undefined || code !== this.#taken;
  }

  /** Whether the starter has changed, and may take the place of `code`. */
  replaces(code: string): boolean {
    return !this.isOwn(code) && this.text !== code;
  }

  awaitsTask(code: string): boolean {
    return !this.isOwn(code) && !readCode(this.host);
  }

  async loadTask(): Promise<void> {
    const load = ++this.#loads;
    this.#task = this.problem = undefined;
    if (!hasExercise(this.host)) return;
    try {
      const { task } = await assignmentOf(this.host);
      if (load === this.#loads) this.#task = task;
    } catch (error) {
      if (load === this.#loads)
        this.problem = `The task was not found: ${(error as Error).message}.`;
    }
  }
}
