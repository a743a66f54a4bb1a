// The line above a task's editor that says what just happened, and offers the next step.

import { part } from "../site/part.ts";

export function button(label: string, action: () => void): HTMLButtonElement {
  const element = Object.assign(document.createElement("button"), { type: "button" });
  element.textContent = label;
  element.addEventListener("click", action);
  return element;
}

export class News {
  private readonly text: HTMLElement;
  private readonly offer: HTMLElement;

  constructor(section: HTMLElement) {
    this.text = part(section, ".news p");
    this.offer = part(section, ".news .offer");
  }

  tell(text: string, ...offers: HTMLElement[]): void {
    this.text.textContent = text;
    this.offer.replaceChildren(...offers);
  }

  isTelling(text: string): boolean {
    return this.text.textContent === text;
  }

  clear(): void {
    this.text.replaceChildren();
    this.offer.replaceChildren();
  }
}
