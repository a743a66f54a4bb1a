// The small phrases that both pages write.

import type { Exercise } from "../client/exercise.ts";
import { type Html, html } from "../client/html.ts";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** An engine's message: text, with code between backticks. */
export function withCode(message: string): Html {
  const parts = message.split("`");
  if (parts.length % 2 === 0) return html`${message}`;
  return html`${parts.map((text, index) => (index % 2 ? html`<code>${text}</code>` : text))}`;
}

export function extentOf({ sections, minutes }: Exercise): string {
  const tasks = sections.flatMap(({ task }) => task ?? []);
  const points = tasks.reduce((sum, task) => sum + task.points, 0);
  const facts = [counted(tasks.length, "task"), counted(points, "point")];
  return [...facts, ...(minutes ? [counted(minutes, "minute")] : [])].join(" · ");
}

export function causeOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");
}

/** Fills a status line. The tone colours it, and the words say the same. */
export function say(line: HTMLElement, message = "", tone: "plain" | "good" | "bad" = "plain") {
  line.dataset.tone = tone;
  line.innerHTML = String(withCode(message));
}
