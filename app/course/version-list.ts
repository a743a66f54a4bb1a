// The folded list of a task's programs that were set aside.

import { part } from "../site/part.ts";
import { button } from "./news.ts";
import type { Version } from "./versions.ts";

export interface VersionActions {
  restore(version: Version): void;
  discard(version: Version): void;
}

function row(version: Version, actions: VersionActions): HTMLElement {
  const format = { dateStyle: "medium", timeStyle: "short" } as const;
  const label = document.createElement("span");
  label.textContent = `${version.origin}, ${new Date(version.time).toLocaleString("en", format)}`;
  const item = document.createElement("li");
  item.append(
    label,
    button("Restore", () => actions.restore(version)),
    button("Discard", () => actions.discard(version)),
  );
  return item;
}

export function showVersions(list: HTMLElement, versions: Version[], actions: VersionActions) {
  // Redrawing an unchanged list would take the focus from its buttons.
  const shown = versions.map(({ item }) => item).join();
  if (list.dataset.shown === shown) return;
  list.dataset.shown = shown;
  list.hidden = versions.length === 0;
  part(list, "summary").textContent = `Your other versions (${versions.length})`;
  part(list, "ul").replaceChildren(...versions.map((version) => row(version, actions)).reverse());
}
