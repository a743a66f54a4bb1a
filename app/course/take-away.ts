// A task's program as a file, a notebook or a link.

import { download, notebookOf } from "../client/save.ts";
import { shareUrl } from "../client/share.ts";
import { part } from "../site/part.ts";
import type { News } from "./news.ts";

async function share(code: string, news: News): Promise<void> {
  const link = await shareUrl({ code });
  const field = Object.assign(document.createElement("input"), { value: link, readOnly: true });
  field.setAttribute("aria-label", "Link to this program");
  try {
    await navigator.clipboard.writeText(link);
    news.tell("Copied a link that opens this program in the playground.", field);
  } catch {
    news.tell("Copy this link. It opens the program in the playground.", field);
    field.focus();
    field.select();
  }
}

export function activateTakeAway(
  section: HTMLElement,
  name: string,
  code: () => string,
  news: News,
): void {
  const actions = {
    script: () => download(`${name}.py`, code()),
    notebook: () => download(`${name}.ipynb`, notebookOf(code())),
    share: () => share(code(), news).catch((error) => news.tell(`No link: ${error.message}`)),
  };
  for (const [action, perform] of Object.entries(actions)) {
    part(section, `[data-action=${action}]`).addEventListener("click", perform);
  }
}
