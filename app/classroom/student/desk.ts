// The open exercise, and the form in which the student hands it in.

import { download } from "../../client/save.ts";
import type { Sheet } from "../../course/activate.ts";
import { hasPassed, type WorkStore } from "../../course/work.ts";
import { part } from "../../site/part.ts";
import { fileNamePart } from "../files.ts";
import { type OpenExercise, showSheet } from "../sheet-view.ts";
import { counted, say } from "../wording.ts";
import { type HandIn, writeHandIn } from "./hand-in.ts";
import { workOn } from "./shelf.ts";

const [NAME, ID, BROWSER] = ["student.name", "student.id", "student.browser"];

function randomToken(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Desk {
  private readonly store: WorkStore;
  private readonly sheet: Sheet;
  private readonly name: HTMLInputElement;
  private readonly id: HTMLInputElement;
  private readonly status: HTMLElement;
  /** The code in the last download, until the student changes it. */
  private handedIn: string | null = null;

  /** `root` is a fresh copy of the page's template. */
  constructor(
    private readonly root: HTMLElement,
    readonly open: OpenExercise,
  ) {
    this.store = workOn(open.exercise.id);
    this.sheet = showSheet(part(root, ".sheet-host"), open, this.store, "h1");
    this.name = part(root, "[name=student]");
    this.id = part(root, "[name=student-id]");
    this.status = part(root, ".hand-in [role=status]");
    this.name.addEventListener("input", () => this.store.set(NAME, this.name.value));
    this.id.addEventListener("input", () => this.store.set(ID, this.id.value));
    part(root, ".hand-in form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.handIn();
    });
    this.store.watch(() => this.showStanding());
    this.showStudent();
    this.showStanding();
  }

  /** What the editors held is set aside, not lost. Says what happened. */
  reopen({ student, exercise, tasks }: HandIn): string {
    const known = tasks.filter(({ id }) => Object.hasOwn(this.sheet.code(), id));
    for (const { id, code } of known) this.sheet.load(id, code, "Before opening a hand-in");
    this.store.set(NAME, student.name);
    this.store.set(ID, student.id);
    this.store.set(BROWSER, student.browser);
    this.showStudent();
    const opened = `The hand-in of ${student.name} is open.`;
    if (exercise.version === this.open.exercise.version) return opened;
    const fitting = `${known.length} of its ${counted(tasks.length, "task")}`;
    return `${opened} It is for another version of the exercise, and this one has ${fitting}.`;
  }

  private handIn(): void {
    const { id, version } = this.open.exercise;
    const browser = this.store.get(BROWSER) ?? randomToken();
    this.store.set(BROWSER, browser);
    const student = { name: this.name.value.trim(), id: this.id.value.trim() || null, browser };
    const tasks = this.tasks().map((id) => ({ id, code: this.sheet.code()[id] ?? "" }));
    const time = new Date().toISOString();
    const file = `${id}-${fileNamePart(student.name)}.json`;
    download(file, writeHandIn({ student, exercise: { id, version }, time, tasks }));
    this.handedIn = JSON.stringify(this.sheet.code());
    say(this.status, `${file} is in your downloads. Now give that file to your teacher.`, "good");
  }

  private tasks(): string[] {
    return this.open.exercise.sections.flatMap(({ task }) => task?.id ?? []);
  }

  private showStudent(): void {
    this.name.value = this.store.get(NAME) ?? "";
    this.id.value = this.store.get(ID) ?? "";
  }

  private showStanding(): void {
    const tasks = this.tasks();
    const passed = tasks.filter((task) => hasPassed(this.store, task)).length;
    const standing = `You have passed ${passed} of ${counted(tasks.length, "task")} here.`;
    part(this.root, ".hand-in .passes").textContent = standing;
    if (this.handedIn !== null && this.handedIn !== JSON.stringify(this.sheet.code())) {
      this.handedIn = null;
      say(this.status, "Your code has changed since that download. Download it again.", "bad");
    }
  }
}
