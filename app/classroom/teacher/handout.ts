// The second step: validates the exercise, and only then offers the students' copy.

import { readExercise, studentsCopy, validate } from "../../client/exercise.ts";
import { html } from "../../client/html.ts";
import { download } from "../../client/save.ts";
import { part } from "../../site/part.ts";
import { exerciseLink } from "../link.ts";
import { causeOf, counted, say, withCode } from "../wording.ts";
import type { Source } from "./source.ts";

/** Beyond this, some mail programs, chats and learning platforms cut a link. */
const COMFORTABLE_LINK_LENGTH = 2000;

export class Handout {
  private readonly status: HTMLElement;
  private readonly link: HTMLInputElement;
  private validation: AbortController | null = null;

  constructor(
    private readonly section: HTMLElement,
    private readonly source: Source,
  ) {
    this.status = part(section, ".verdict");
    this.link = part(section, "[name=link]");
    part(section, "[data-action=validate]").onclick = () => this.validate();
    part(section, "[data-action=stop]").onclick = () => this.withdraw("Stopped.");
    part(section, "[data-action=copy]").onclick = () => this.copy();
    this.link.onfocus = () => this.link.select();
    source.onChange(() => {
      if (this.validation) this.withdraw("The exercise has changed. Validate it again.");
    });
  }

  private withdraw(message: string): void {
    this.validation?.abort();
    this.validation = null;
    part(this.section, ".offer").hidden = true;
    part(this.section, "[data-action=stop]").hidden = true;
    part(this.section, ".problems").replaceChildren();
    say(this.status, message);
  }

  private async validate(): Promise<void> {
    this.withdraw("Running each starter, each solution and five cheats…");
    this.validation = new AbortController();
    const [{ signal }, { text }] = [this.validation, this.source];
    const stop = part(this.section, "[data-action=stop]");
    stop.hidden = false;
    try {
      const { id, sections } = await readExercise(text);
      const hasTask = sections.some(({ task }) => task);
      const problems = hasTask ? await validate(text, { signal }) : ["It has no task."];
      if (problems.length > 0) this.refuse(problems);
      else await this.offer(id, await studentsCopy(text), signal);
    } catch (error) {
      if (!signal.aborted) say(this.status, `It cannot be validated: ${causeOf(error)}.`, "bad");
    }
    if (!signal.aborted) stop.hidden = true;
  }

  private refuse(problems: string[]): void {
    say(this.status, `It cannot be handed out yet: ${counted(problems.length, "problem")}.`, "bad");
    const items = problems.map((problem) => html`<li>${withCode(problem)}</li>`);
    part(this.section, ".problems").innerHTML = items.join("");
  }

  private async offer(id: string, copy: string, signal: AbortSignal): Promise<void> {
    const link = await exerciseLink(copy).catch(() => "");
    signal.throwIfAborted();
    this.link.value = link;
    part<HTMLAnchorElement>(this.section, ".offer a").href = link;
    part(this.section, ".link-row").hidden = link === "";
    part(this.section, "[data-action=file]").onclick = () => download(`${id}.md`, copy);
    say(part(this.section, ".link-advice"), adviceOn(link));
    part(this.section, ".offer").hidden = false;
    say(this.status, "Valid: each starter fails, each solution passes, and no cheat does.", "good");
  }

  private async copy(): Promise<void> {
    const line = part(this.section, ".copied");
    try {
      await navigator.clipboard.writeText(this.link.value);
      say(line, "The link is copied.", "good");
    } catch {
      this.link.focus();
      say(line, "The browser did not allow it. The link is selected for you to copy.", "bad");
    }
  }
}

function adviceOn(link: string): string {
  if (link === "") return "The exercise is too large for a link, so hand out the file.";
  if (["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) {
    return `${lengthOf(link)} It leads to this computer, so only you can open it until the site is hosted.`;
  }
  return lengthOf(link);
}

function lengthOf({ length }: string): string {
  const size = `The link holds the whole exercise, in ${counted(length, "character")}.`;
  if (length <= COMFORTABLE_LINK_LENGTH) return size;
  return `${size} Some mail programs and learning platforms cut one so long, so hand out the file too.`;
}
