// Lets a task's hints open one at a time, then its solution, then the other fixes. Passing the
// task frees them all.

import { parts } from "../site/part.ts";
import { hasPassed, type WorkStore } from "./work.ts";

export function activateHints(section: HTMLElement, store: WorkStore, name: string): void {
  const item = `${name}/hints`;
  const opened = () => Number(store.get(item)) || 0;
  let steps = 0;
  const aids = parts<HTMLDetailsElement>(section, ".aid").map((aid) => {
    const needs = steps;
    if (aid.matches(".hint, .solution")) {
      const step = ++steps;
      aid.addEventListener("toggle", () => {
        if (aid.open && step > opened()) store.set(item, String(step));
      });
    }
    return { aid, needs };
  });
  const show = () => {
    for (const { aid, needs } of aids) aid.hidden = needs > opened() && !hasPassed(store, name);
  };
  store.watch(show);
  show();
}
