// The lesson list's script: it shows how far the learner is, and where to go on.

import { onChangeElsewhere } from "../client/storage.ts";
import { part, parts } from "../site/part.ts";
import { activateTransfer } from "./transfer.ts";
import { hasPassed, savedWork, storageWarning } from "./work.ts";

const lessons = parts(document, "[data-lesson]").map((row) => ({
  row,
  store: savedWork(row.dataset.lesson ?? ""),
  tasks: row.dataset.tasks?.split(" ").filter(Boolean) ?? [],
}));

function progressOf({ row, store, tasks }: (typeof lessons)[number]) {
  const passed = tasks.filter((task) => hasPassed(store, task)).length;
  const isStarted = store.items("").length > 0;
  const isDone = isStarted && passed === tasks.length;
  const unfinished = passed > 0 ? `${passed} of ${tasks.length} tasks` : "Started";
  return { row, isStarted, isDone, label: isDone ? "Done" : isStarted ? unfinished : "" };
}

function show(): void {
  const all = lessons.map(progressOf);
  for (const { row, isDone, label } of all) {
    row.classList.toggle("done", isDone);
    part(row, ".state").textContent = label;
  }
  const done = all.filter(({ isDone }) => isDone).length;
  const isBegun = all.some(({ isStarted }) => isStarted);
  part(document, ".tally").hidden = !isBegun;
  part<HTMLProgressElement>(document, ".tally progress").value = done;
  part(document, ".tally span").textContent = `${done} of ${all.length} lessons done`;

  const next =
    all.find(({ isStarted, isDone }) => isStarted && !isDone) ??
    all[all.findLastIndex(({ isDone }) => isDone) + 1] ??
    all.find(({ isDone }) => !isDone);
  const onward = part<HTMLAnchorElement>(document, ".onward");
  if (next) {
    const { href, textContent } = part<HTMLAnchorElement>(next.row, "a");
    onward.href = href;
    onward.textContent = `${isBegun ? "Continue" : "Start"}: ${textContent}`;
  } else {
    onward.href = "../";
    onward.textContent = "Check your own program";
  }
  part(document, ".save-warning").textContent = storageWarning();
}

const transfer = part(document, ".transfer");
activateTransfer(transfer, show);
transfer.hidden = false;
onChangeElsewhere(show);
show();
