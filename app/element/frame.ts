// The widget's own elements: the editor's place, the buttons, and room for the results.

import { element } from "../web/editor/elements.ts";
import type { Report } from "./types.ts";

const PLATFORMS = { cpu: "CPU", "tpu-node": "TPU Node", "tpu-vm": "TPU VM" };

export function classed(tag: string, name: string, ...children: (Node | string)[]): HTMLElement {
  return Object.assign(element(tag, ...children), { className: name });
}

/** A sentence with its backticks as code. Nothing in it is read as markup. */
export function sentence(text: string): (Node | string)[] {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return [text];
  return parts.map((part, index) => (index % 2 ? element("code", part) : part));
}

export function button(name: string, ...children: (Node | string)[]): HTMLButtonElement {
  return Object.assign(classed("button", name, ...children) as HTMLButtonElement, {
    type: "button",
  });
}

type Actions = Record<"run" | "stop" | "grade" | "reset" | "uncover", () => void>;

interface Offers {
  isTask: boolean;
  findings: "shown" | "covered" | "hidden";
  /** Whether the attributes are. */
  isValid: boolean;
}

export class Frame {
  readonly editor = classed("div", "editor");
  readonly run = button("primary", classed("span", "icon play"), "Run");
  readonly stop = button("stop", classed("span", "icon halt"), "Stop");
  readonly grade = button("grade-button", "Check my fix");
  readonly reset = button("quiet", "Reset");
  readonly uncover = button("quiet", "Show findings");
  readonly playground = element("a", "Open in the playground") as HTMLAnchorElement;
  readonly results = classed("div", "results");
  readonly dom: HTMLElement;
  readonly #target = element("span");
  readonly #problem = classed("p", "refusal");

  constructor(
    private readonly gradeRegion: HTMLElement,
    actions: Actions,
  ) {
    this.run.title = "Ctrl+Enter or ⌘+Enter";
    this.run.setAttribute("aria-keyshortcuts", "Control+Enter Meta+Enter");
    this.reset.title = "Go back to the original text. Undo brings your edits back.";
    Object.assign(this.playground, { target: "_blank", rel: "noopener" });
    this.#problem.setAttribute("role", "alert");
    const about = classed("span", "about", this.#target, this.playground);
    const bar = classed(
      "div",
      "bar",
      this.run,
      this.stop,
      this.grade,
      this.uncover,
      this.reset,
      about,
    );
    this.dom = classed("div", "lab", this.editor, bar, this.#problem, gradeRegion, this.results);
    this.dom.lang = "en";
    this.dom.part.add("frame");
    this.results.part.add("results");
    this.showWork({ isRunning: false, isGrading: false });
    this.#keepKeysFromPage();
    this.#connect(actions);
  }

  #connect(actions: Actions): void {
    for (const name of ["run", "stop", "grade", "reset", "uncover"] as const) {
      this[name].onclick = () => {
        actions[name]();
        if (this[name].hidden) this.run.focus();
      };
    }
    this.dom.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      actions.run();
    };
  }

  /** A page's shortcuts, such as `/` for search, cannot tell that a shadow root is being typed in. */
  #keepKeysFromPage(): void {
    for (const type of ["keydown", "keypress", "keyup"] as const) {
      this.editor.addEventListener(type, (event) => {
        if (!["Escape", "Tab", "Enter"].includes(event.key)) event.stopPropagation();
      });
    }
  }

  /** A disabled button would drop the focus, so it passes between Stop and what Stop would end. */
  showWork({ isRunning, isGrading }: { isRunning: boolean; isGrading: boolean }): void {
    const focused = [this.run, this.stop, this.grade].find((it) => it.matches(":focus"));
    const ended = this.grade.disabled ? this.grade : this.run;
    this.run.disabled = isRunning;
    this.grade.disabled = isGrading;
    this.stop.disabled = !isRunning && !isGrading;
    if (focused?.disabled)
      (focused === this.stop ? ended : this.stop).focus({ preventScroll: true });
  }

  showOffers({ isTask, findings, isValid }: Offers): void {
    this.dom.classList.toggle("without-findings", findings !== "shown" || !isValid);
    this.uncover.hidden = findings !== "covered";
    this.grade.hidden = this.gradeRegion.hidden = !isTask;
    // The playground would show the findings.
    this.playground.hidden = findings === "hidden";
  }

  showTarget({ target, tf }: Report): void {
    this.#target.textContent = `${PLATFORMS[target]} · TF ${tf}`;
  }

  showProblem(problem: string | undefined): void {
    this.#problem.hidden = !problem;
    this.#problem.replaceChildren(...(problem ? sentence(problem) : []));
  }
}
