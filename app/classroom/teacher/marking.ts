// The third step: takes hand-ins, grades them, and says how far it has come.

import { part, parts } from "../../site/part.ts";
import { onPick, type Received, textOf } from "../files.ts";
import { causeOf, counted, say } from "../wording.ts";
import { type Entry, Grader, openFiles } from "./grading.ts";
import { showResults } from "./results.ts";
import type { Source } from "./source.ts";

type Action = "stop" | "again" | "clear";

export class Marking {
  private readonly status: HTMLElement;
  private readonly progress: HTMLProgressElement;
  private readonly results: HTMLElement;
  private unread: Received[] = [];
  private entries: Entry[] = [];
  private grader = new Grader("");
  private round = new AbortController();

  constructor(
    private readonly section: HTMLElement,
    private readonly source: Source,
  ) {
    this.status = part(section, ".progress [role=status]");
    this.progress = part(section, "progress");
    this.results = part(section, ".results");
    for (const picker of parts<HTMLInputElement>(section, "[type=file]")) {
      onPick(picker, (files) => this.add(files));
    }
    part(section, "[data-action=stop]").onclick = () => this.round.abort();
    part(section, "[data-action=again]").onclick = () => this.grade();
    part(section, "[data-action=clear]").onclick = () => this.clear();
    source.onChange(() => {
      if (this.entries.length + this.unread.length === 0) return;
      this.newRound();
      this.show(
        "The exercise has changed since these hand-ins were graded.",
        ["again", "clear"],
        "bad",
      );
    });
  }

  /** They join the hand-ins that are there. */
  async add(files: Received[]): Promise<void> {
    const isTheExercise = async (file: Received) =>
      /\.md$/i.test(file.path) && (await textOf(file).catch(() => null)) === this.source.text;
    for (const file of files) if (!(await isTheExercise(file))) this.unread.push(file);
    this.section.scrollIntoView({ block: "nearest" });
    await this.grade();
  }

  private newRound(): AbortController {
    this.round.abort();
    this.round = new AbortController();
    return this.round;
  }

  private clear(): void {
    this.newRound();
    [this.unread, this.entries] = [[], []];
    this.results.replaceChildren();
    this.show("", []);
  }

  private async grade(): Promise<void> {
    const round = this.newRound();
    const { signal } = round;
    if (this.grader.exercise !== this.source.text) this.grader = new Grader(this.source.text);
    try {
      await this.readFiles(signal);
      if (this.entries.length === 0) return this.show("There is no file to grade.", [], "bad");
      this.show("Grading…", ["stop"]);
      const results = await this.grader.grade(this.entries, signal, (value, max) => {
        if (round !== this.round) return;
        Object.assign(this.progress, { max, value });
        part(this.section, ".count").textContent = `${value} of ${counted(max, "program")}`;
      });
      if (round !== this.round) return;
      showResults(this.results, results);
      const { students, exercise } = results.gradebook;
      if (signal.aborted)
        this.show("Stopped. The table has the grades so far.", ["again", "clear"], "bad");
      else
        this.show(
          `Done: ${counted(students.length, "student")}, for “${exercise.title}”.`,
          ["clear"],
          "good",
        );
    } catch (error) {
      if (round !== this.round) return;
      const message = signal.aborted ? "Stopped." : `Nothing was graded: ${causeOf(error)}.`;
      this.show(message, ["again", "clear"], "bad");
    }
  }

  private async readFiles(signal: AbortSignal): Promise<void> {
    const files = [...this.unread];
    this.show(`Reading ${counted(files.length, "file")}…`, ["stop"]);
    const entries = await openFiles(files, signal);
    signal.throwIfAborted();
    this.entries = [...this.entries, ...entries];
    this.unread = this.unread.slice(files.length);
  }

  private show(message: string, actions: Action[], tone?: "good" | "bad"): void {
    say(this.status, message, tone);
    for (const button of parts(this.section, ".progress button")) {
      button.hidden = !actions.includes(button.dataset.action as Action);
    }
    this.progress.hidden = !actions.includes("stop");
    this.progress.removeAttribute("value");
    part(this.section, ".count").textContent = "";
  }
}
