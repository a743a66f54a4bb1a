// A question. Its first answer takes a button, so that arrowing past a choice gives nothing away.

import { part, parts } from "../site/part.ts";
import type { WorkStore } from "./work.ts";

export function activateQuestion(
  form: HTMLElement,
  store: WorkStore,
  item: string,
  onAnswered: () => void,
): void {
  const radios = parts<HTMLInputElement>(form, "input");
  const chosen = () => radios.find((radio) => radio.checked);
  const showAnswer = () => {
    form.classList.add("answered");
    part(form, "button").hidden = true;
    onAnswered();
  };

  const saved = radios.find(({ value }) => value === store.get(item));
  if (saved) {
    saved.checked = true;
    showAnswer();
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // The button is about to go, and the keyboard's place with it.
    chosen()?.focus();
    store.set(item, chosen()?.value ?? null);
    showAnswer();
  });
  form.addEventListener("change", () => {
    if (form.classList.contains("answered")) store.set(item, chosen()?.value ?? null);
  });
}
