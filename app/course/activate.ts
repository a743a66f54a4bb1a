// Brings the HTML of sheet.ts to life: questions, hints, editors, pictures and saving.

import "../element/tpu-lab.ts";
import type { Picture } from "../client/exercise.ts";
import type { TpuLabElement } from "../element/types.ts";
import { attachPictures } from "../pictures/pictures.ts";
import { part, parts } from "../site/part.ts";
import { Bench } from "./bench.ts";
import { activateHints } from "./hints.ts";
import { button } from "./news.ts";
import { activateQuestion } from "./question.ts";
import { activateTakeAway } from "./take-away.ts";
import type { WorkStore } from "./work.ts";

export interface SheetOptions {
  /** The exercise's id, which names the downloads. */
  id: string;
  /** The exercise's source, which grading needs. */
  markdown: string | (() => Promise<string>);
  store: WorkStore;
}

export interface Sheet {
  /** The program in each task's editor, by the task's id. */
  code(): Record<string, string>;
  /** Puts `code` in a task's editor. What was there is set aside, and listed as `origin`. */
  load(task: string, code: string, origin: string): void;
}

/** Grading draws nothing, so a program that passes is then run for all to see. */
function activatePictures(section: HTMLElement, lab: TpuLabElement): void {
  const kinds = (section.dataset.pictures?.match(/\w+/g) ?? []) as Picture[];
  attachPictures(part(section, ".picture-host"), lab, kinds);
  let lastRun: string | undefined;
  lab.addEventListener("tpulab-result", ({ detail }) => {
    lastRun = detail.source;
  });
  lab.addEventListener("tpulab-pass", ({ detail: { code } }) => {
    if (kinds.length > 0 && code === lab.code && code !== lastRun) lab.run();
  });
}

/** Not a link, because an exercise's page keeps the exercise in its address's fragment. */
function goOn(section: HTMLElement): void {
  const next = section.nextElementSibling as HTMLElement | null;
  next?.focus({ preventScroll: true });
  next?.scrollIntoView();
}

function activateSection(section: HTMLElement, { id, store }: SheetOptions): Bench[] {
  const { task } = section.dataset;
  // No task's id has a dot.
  const name = task ?? section.id.replace("-", ".");
  const bench = task === undefined ? undefined : new Bench(section, store, task);
  const uncover = () => {
    if (bench?.lab.matches("[findings=covered]")) bench.lab.setAttribute("findings", "shown");
  };
  for (const [index, form] of parts(section, ".question").entries()) {
    activateQuestion(form, store, `${name}/answer.${index + 1}`, uncover);
  }
  activateHints(section, store, name);
  if (!bench) return [];
  for (const type of ["tpulab-result", "tpulab-grade"]) {
    bench.lab.addEventListener(type, () => {
      section.classList.add("has-result");
      uncover();
    });
  }
  activatePictures(section, bench.lab);
  part(section, "[data-action=onward]").addEventListener("click", () => goOn(section));
  activateTakeAway(section, `${id}-${task}`, () => bench.draft.code, bench.news);
  return [bench];
}

async function supplyExercise(benches: Bench[], markdown: SheetOptions["markdown"]) {
  try {
    const text = typeof markdown === "string" ? markdown : await markdown();
    for (const { lab } of benches) lab.exerciseText = text;
  } catch (error) {
    const retry = () => {
      for (const { news } of benches) news.clear();
      supplyExercise(benches, markdown);
    };
    const message = `Your fix cannot be checked: ${(error as Error).message}.`;
    for (const { news } of benches) news.tell(message, button("Try again", retry));
  }
}

/** `root` holds what `renderSheet` wrote. */
export function activateSheet(root: HTMLElement, options: SheetOptions): Sheet {
  const sheet = part(root, ".sheet");
  const sections = parts(sheet, ":scope > section");
  const benches = sections.flatMap((section) => activateSection(section, options));
  sheet.classList.add("active");
  supplyExercise(benches, options.markdown);
  return {
    code: () => Object.fromEntries(benches.map(({ task, draft }) => [task, draft.code])),
    load: (task, code, origin) =>
      benches.find((bench) => bench.task === task)?.swap(code, origin, "It is in the editor."),
  };
}
