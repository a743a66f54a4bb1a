// A lesson's script: it activates the sheet, and says when the lesson is done.

import { download } from "../client/engine.ts";
import { part, parts } from "../site/part.ts";
import { activateSheet } from "./activate.ts";
import { hasPassed, savedWork } from "./work.ts";

const article = part(document, "[data-lesson]");
const id = article.dataset.lesson ?? "";
const store = savedWork(id);
const markdown = async () => (await download(`course/${id}/lesson.md`)).text();
const tasks = Object.keys(activateSheet(article, { id, markdown, store }).code());

function showProgress(): void {
  for (const entry of parts(article, ".outline [data-task]")) {
    part(entry, ".state").textContent = hasPassed(store, entry.dataset.task ?? "") ? "Passed" : "";
  }
  const passed = tasks.filter((task) => hasPassed(store, task)).length;
  const isDone = passed === tasks.length;
  const text = isDone ? "Lesson done." : `${passed} of ${tasks.length} tasks passed.`;
  const status = part(article, ".ending [role=status]");
  if (status.textContent !== text) status.textContent = text;
  article.classList.toggle("done", isDone);
  part(article, ".ending .onward").classList.toggle("primary", isDone);
}

store.watch(showProgress);
showProgress();
