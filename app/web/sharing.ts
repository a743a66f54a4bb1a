// Takes the playground's program elsewhere, as a link or a file, and opens the links of others.

import type { Page } from "tpulab-web";
import { withSettings } from "../client/directive.ts";
import { download, notebookOf } from "../client/save.ts";
import { LinkError, readShared, shareUrl } from "../client/share.ts";
import type { Editor } from "./editor/editor.ts";
import { element } from "./editor/elements.ts";

/** Shows `content` under the button, until Escape or a click or the focus goes elsewhere. */
function dropDown(button: HTMLElement, ...content: HTMLElement[]): () => void {
  const [panel, open] = [element("div", ...content), new AbortController()];
  const { signal } = open;
  const close = () => {
    open.abort();
    if (panel.contains(document.activeElement)) button.focus();
    panel.remove();
  };
  const closeFromOutside = ({ target }: Event) => panel.contains(target as Node) || close();
  panel.className = "drop-down";
  button.after(panel);
  panel.querySelector<HTMLElement>("button, input")?.focus();
  addEventListener("pointerdown", closeFromOutside, { signal });
  addEventListener("focusin", closeFromOutside, { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && close(), { signal });
  return close;
}

export async function share(page: Page, editor: Editor, button: HTMLElement): Promise<void> {
  let url: string;
  try {
    url = await shareUrl({ code: editor.text, settings: page.document().settings });
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    return page.refuse(`No link was made: ${error.message}.`);
  }
  const field = Object.assign(document.createElement("input"), { value: url, readOnly: true });
  const status = element("p");
  field.setAttribute("aria-label", "Link");
  status.setAttribute("role", "status");
  dropDown(button, status, field);
  field.select();
  try {
    await navigator.clipboard.writeText(url);
    status.textContent = "Link copied. It holds the program itself, and no server sees it.";
  } catch {
    status.textContent = "The browser did not allow copying. Copy the link from here.";
  }
}

export function offerDownloads(page: Page, editor: Editor, button: HTMLElement): void {
  const { path, source, settings } = page.document();
  const [isNotebook, stem] = [/\.ipynb$/i.test(path), path.replace(/\.[^.]*$/, "")];
  const offer = (title: string, name: string, text: () => string) => {
    const choice = element("button", title);
    choice.onclick = () => {
      download(name, text());
      close();
    };
    return choice;
  };
  // A file goes back in its own form byte for byte, but for the edits.
  const script = () => (isNotebook ? withSettings(editor.text, settings) : source);
  const notebook = () => (isNotebook ? source : notebookOf(editor.text));
  const close = dropDown(
    button,
    offer("Python file (.py)", isNotebook ? `${stem}.py` : path, script),
    offer("Notebook for Colab (.ipynb)", isNotebook ? path : `${stem}.ipynb`, notebook),
  );
}

/** The program opens beside the drafts, and does not run. */
export async function followLink(page: Page): Promise<void> {
  try {
    const shared = await readShared(location.hash);
    if (!shared) return;
    page.openShared(shared.code);
    // It is a draft now. A reload must show its edits, and not the link again.
    history.replaceState(null, "", location.pathname + location.search);
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    page.refuse(`The link was not opened: ${error.message}.`);
  }
}
