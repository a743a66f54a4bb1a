// Grades a widget's code, and shows the reasons in the region "Grade".

import { grade } from "../client/exercise.ts";
import { element } from "../web/editor/elements.ts";
import type { Assignment } from "./assignment.ts";
import { button, classed, sentence } from "./frame.ts";
import type { GradeDetail, GradeReason } from "./types.ts";

export class Grading {
  readonly dom = classed("section", "grade");
  #current: AbortController | undefined;
  #gradedCode: string | undefined;

  constructor(private readonly reveal: (line: number) => void) {
    this.dom.setAttribute("aria-label", "Grade");
    this.dom.setAttribute("aria-live", "polite");
  }

  get isBusy(): boolean {
    return this.#current !== undefined;
  }

  /** Ends any earlier grading, whose promise rejects. */
  async start(assignment: Promise<Assignment>, code: string): Promise<GradeDetail> {
    this.clear();
    const current = new AbortController();
    this.#current = current;
    this.#show("working", "Checking and running your program…");
    try {
      const { markdown, task } = await assignment;
      const { passed, reasons } = await grade(markdown, task.id, code, { signal: current.signal });
      current.signal.throwIfAborted();
      this.#gradedCode = code;
      if (passed)
        this.#show("passed", "Passed", element("p", "Your program does what the task asks."));
      else this.#show("failed", "Not yet", element("ul", ...reasons.map((it) => this.#reason(it))));
      return { passed, reasons, code };
    } catch (error) {
      const cause = element("p", ...sentence(`The cause: ${(error as Error).message}.`));
      if (!current.signal.aborted) this.#show("ungraded", "Not graded", cause);
      throw error;
    } finally {
      if (this.#current === current) this.#current = undefined;
    }
  }

  stop(): void {
    if (this.#current) this.clear();
  }

  clear(): void {
    this.#current?.abort(new Error("the grading was stopped"));
    this.#current = this.#gradedCode = undefined;
    this.dom.replaceChildren();
  }

  /** The reasons stay while they are being worked on, but must not pass for news. */
  compareWith(code: string): void {
    const note = this.dom.querySelector<HTMLElement>(".outdated");
    if (note) note.hidden = this.#gradedCode === undefined || this.#gradedCode === code;
  }

  #show(state: string, title: string, ...details: HTMLElement[]): void {
    const note = classed("span", "outdated", " (before your latest edit)");
    note.hidden = true;
    const heading = element("p", element("strong", title), note);
    this.dom.replaceChildren(classed("div", state, heading, ...details));
  }

  #reason({ message, line }: GradeReason): HTMLElement {
    if (line === null) return element("li", ...sentence(message));
    const link = button("line-link", `Line ${line}`);
    link.addEventListener("click", () => this.reveal(line));
    return element("li", ...sentence(message), " ", link);
  }
}
