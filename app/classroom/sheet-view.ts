// An exercise as a student sees it: on their page, and in the teacher's preview.

import type { Exercise } from "../client/exercise.ts";
import { html } from "../client/html.ts";
import { renderInline } from "../client/markdown.ts";
import { activateSheet, type Sheet } from "../course/activate.ts";
import { renderSheet } from "../course/sheet.ts";
import type { WorkStore } from "../course/work.ts";
import { extentOf } from "./wording.ts";

export interface OpenExercise {
  exercise: Exercise;
  markdown: string;
}

export function showSheet(
  host: HTMLElement,
  { exercise, markdown }: OpenExercise,
  store: WorkStore,
  heading: "h1" | "h2",
): Sheet {
  const { id, title, summary } = exercise;
  const header = html`<header class="title">
<p class="eyebrow">Exercise · ${extentOf(exercise)}</p>
<${heading}>${renderInline(title)}</${heading}>
${summary && html`<p class="lead">${renderInline(summary)}</p>`}
</header>`;
  host.innerHTML = header + renderSheet(exercise);
  return activateSheet(host, { id, markdown, store });
}
