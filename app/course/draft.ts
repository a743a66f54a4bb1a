// A task's program as one tab holds it. Whatever replaces the learner's own text, be it a
// solution or another tab, that text is set aside first.

import { setAside, type Version, versionsOf } from "./versions.ts";
import type { WorkStore } from "./work.ts";

const FROM_ANOTHER_TAB = "From another tab";

export class Draft {
  /** What the editor holds. */
  code: string;
  /** The saved program, as this tab last read or wrote it. */
  private seen: string;
  private isChangedHere = false;

  /** `fixes` are the author's programs, which are never worth setting aside. */
  constructor(
    private readonly store: WorkStore,
    private readonly task: string,
    private readonly starter: string,
    private readonly fixes: string[],
  ) {
    this.code = this.seen = this.saved();
  }

  saved(): string {
    return this.store.get(`${this.task}/code`) ?? this.starter;
  }

  versions(): Version[] {
    return versionsOf(this.store, this.task).filter(({ code }) => code !== this.code);
  }

  edit(code: string): void {
    const saved = this.saved();
    if (saved !== this.seen && saved !== code) this.keep(saved, FROM_ANOTHER_TAB);
    this.code = this.seen = code;
    this.isChangedHere = true;
    // An untouched program goes on following the lesson's own copy.
    this.store.set(`${this.task}/code`, code === this.starter ? null : code);
  }

  /** `origin` describes the text that gives way. */
  replace(code: string, origin: string): void {
    if (code !== this.code) this.keep(this.code, origin);
    this.edit(code);
    for (const version of versionsOf(this.store, this.task)) {
      if (version.code === code) this.discard(version);
    }
  }

  discard(version: Version): void {
    this.store.set(version.item, null);
  }

  /** Takes note of what another tab has saved. A tab with no edits of its own follows it. */
  catchUp(): "same" | "followed" | "diverged" {
    const saved = this.saved();
    if (saved === this.seen) return "same";
    if (saved === this.code || !this.isChangedHere) {
      this.code = this.seen = saved;
      return "followed";
    }
    return "diverged";
  }

  /** For a program that is in the editor, while another tab's is the saved one. */
  secure(): void {
    this.keep(this.code, FROM_ANOTHER_TAB);
  }

  private keep(code: string, origin: string): void {
    if (code === this.starter || this.fixes.includes(code)) return;
    setAside(this.store, this.task, code, origin);
  }
}
