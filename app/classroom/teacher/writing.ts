// The first step: the exercise's text, what the engine reads in it, and its preview.

import { download as fetchFile } from "../../client/engine.ts";
import { readExercise, studentsCopy } from "../../client/exercise.ts";
import { download } from "../../client/save.ts";
import { unsavedWork } from "../../course/work.ts";
import { part, parts } from "../../site/part.ts";
import { onPick, type Received, textOf } from "../files.ts";
import { causeOf, extentOf, say } from "../wording.ts";
import { Source } from "./source.ts";

const TYPING_PAUSE_MS = 400;

export class Writing {
  readonly source: Source;
  private readonly reading: HTMLElement;
  private readonly notice: HTMLElement;
  private id = "exercise";
  private pause = 0;

  constructor(private readonly section: HTMLElement) {
    const template: string = JSON.parse(section.dataset.template ?? "");
    this.source = new Source(section, template);
    this.reading = part(section, ".reading");
    this.notice = part(section, ".notice");
    this.source.onChange(() => {
      clearTimeout(this.pause);
      say(this.notice);
      this.pause = window.setTimeout(() => this.read(), TYPING_PAUSE_MS);
    });
    onPick(part(section, "[type=file]"), ([file]) => file && this.openFile(file));
    part(section, "[data-action=template]").onclick = () =>
      this.open("The template", async () => template);
    for (const lab of parts(section, "[data-lab]")) {
      const text = async () => (await fetchFile(lab.dataset.lab ?? "")).text();
      lab.onclick = () => this.open("The lab", text);
    }
    part(section, "[data-action=save]").onclick = () =>
      download(`${this.id}-teacher.md`, this.source.text);
    part(section, "[data-action=preview]").onclick = () => this.preview();
    this.read();
  }

  openFile(file: Received): Promise<void> {
    return this.open(file.path, () => textOf(file));
  }

  private async open(subject: string, text: () => Promise<string>): Promise<void> {
    try {
      this.source.replace(await text(), `Before opening ${subject.replace(/^The /, "the ")}`);
    } catch (error) {
      say(this.notice, `${subject} was not opened: ${causeOf(error)}.`, "bad");
    }
  }

  private async read(): Promise<void> {
    const { text } = this.source;
    try {
      const exercise = await readExercise(text);
      if (text !== this.source.text) return;
      this.id = exercise.id;
      say(this.reading, `${exercise.title} · ${extentOf(exercise)} · version ${exercise.version}`);
    } catch (error) {
      if (text === this.source.text)
        say(this.reading, `It cannot be read: ${causeOf(error)}.`, "bad");
    }
  }

  /** Of the students' copy, so that the teacher sees what is given away. */
  private async preview(): Promise<void> {
    const dialog = part<HTMLDialogElement>(this.section, "dialog");
    const host = part(dialog, ".sheet-host");
    try {
      const markdown = await studentsCopy(this.source.text);
      const open = { exercise: await readExercise(markdown), markdown };
      const { showSheet } = await import("../sheet-view.ts");
      dialog.showModal();
      showSheet(host, open, unsavedWork(), "h2");
      dialog.onclose = () => host.replaceChildren();
    } catch (error) {
      say(this.notice, `There is no preview: ${causeOf(error)}.`, "bad");
    }
  }
}
