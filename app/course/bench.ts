// A task's editor: it saves the draft and the pass, and swaps programs in without losing one.

import type { TpuLabElement } from "../element/types.ts";
import { part, parts } from "../site/part.ts";
import { Draft } from "./draft.ts";
import { button, News } from "./news.ts";
import { showVersions } from "./version-list.ts";
import type { Version } from "./versions.ts";
import { hasPassed, type WorkStore } from "./work.ts";

const DIVERGED = "Another tab has changed this program. Both versions are kept.";

function firstChangedLine(before: string, after: string): number {
  const old = before.split("\n");
  return (
    Math.max(
      after.split("\n").findIndex((line, index) => line !== old[index]),
      0,
    ) + 1
  );
}

function sourceOf(fix: HTMLElement): string {
  return JSON.parse(fix.dataset.source ?? "");
}

export class Bench {
  readonly lab: TpuLabElement;
  readonly news: News;
  readonly draft: Draft;
  private readonly starter: string;
  /** The store reports this bench's own writes too, some of them halfway through a change. */
  private isWriting = false;

  constructor(
    private readonly section: HTMLElement,
    private readonly store: WorkStore,
    readonly task: string,
  ) {
    const fixes = parts(section, "[data-source]");
    this.lab = part<TpuLabElement>(section, "tpu-lab");
    this.news = new News(section);
    this.starter = JSON.parse(section.dataset.starter ?? "");
    this.draft = new Draft(store, task, this.starter, fixes.map(sourceOf));
    if (this.draft.code !== this.starter) this.lab.code = this.draft.code;

    this.lab.addEventListener("tpulab-change", ({ detail }) => {
      this.news.clear();
      if (detail.reset) this.write(() => this.draft.replace(detail.code, "Before a reset"));
      else this.write(() => this.draft.edit(detail.code));
    });
    this.lab.addEventListener("tpulab-pass", () => store.set(`${task}/passed`, "true"));
    for (const fix of fixes) fix.addEventListener("click", () => this.tryFix(fix));
    store.watch(() => this.isWriting || this.catchUp());
    this.show();
  }

  private write(change: () => void): void {
    this.isWriting = true;
    change();
    this.isWriting = false;
    this.show();
  }

  /** `origin` is how the text that gives way will be listed. */
  swap(code: string, origin: string, message: string, canUndo = true): void {
    const before = this.draft.code;
    this.write(() => this.draft.replace(code, origin));
    this.lab.code = code;
    this.lab.reveal(firstChangedLine(before, code));
    const undo = button("Undo", () => this.swap(before, "Before an undo", "Undone.", false));
    this.news.tell(message, ...(canUndo && before !== code ? [undo] : []));
    part(this.section, ".bench").scrollIntoView({ block: "nearest" });
  }

  private tryFix(fix: HTMLElement): void {
    if (fix.closest(".solution")) {
      this.swap(sourceOf(fix), "Before the solution", "The solution is in the editor.");
    } else {
      const kind = fix.closest(".wrong") ? "wrong" : "other";
      this.swap(sourceOf(fix), "Before trying a fix", `The ${kind} fix is in the editor.`);
      this.lab.run();
    }
  }

  private catchUp(): void {
    const outcome = this.draft.catchUp();
    if (outcome === "followed") this.lab.code = this.draft.code;
    if (outcome === "diverged" && !this.news.isTelling(DIVERGED)) {
      this.write(() => this.draft.secure());
      const load = () => this.swap(this.draft.saved(), "From this tab", "It is in the editor.");
      this.news.tell(DIVERGED, button("Load the other", load));
    }
    this.show();
  }

  private discard(version: Version): void {
    this.write(() => this.draft.discard(version));
    const undo = button("Undo", () => this.restore(version));
    this.news.tell("That version is discarded.", undo);
    undo.focus();
  }

  private restore({ code }: Version): void {
    this.swap(code, "Before restoring another", "That version is in the editor.");
  }

  private show(): void {
    const isPassed = hasPassed(this.store, this.task);
    this.section.classList.toggle("passed", isPassed);
    part(this.section, ".standing").textContent = isPassed ? "Passed" : "Not passed yet";
    const [warning, text] = [part(this.section, ".save-warning"), this.store.warning() ?? ""];
    // A screen reader would repeat it at every keystroke.
    if (warning.textContent !== text) warning.textContent = text;
    showVersions(part(this.section, ".versions"), this.draft.versions(), {
      restore: (version) => this.restore(version),
      discard: (version) => this.discard(version),
    });
  }
}
