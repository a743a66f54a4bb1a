// Shows the pictures of the playground's last run, in a dialog.

import type { Page } from "tpulab-web";
import { download } from "../client/engine.ts";
import type { RunDetail } from "../element/types.ts";
import { ALL_PICTURES, Gallery } from "../pictures/gallery.ts";
import type { Editor } from "./editor/editor.ts";
import { element } from "./editor/elements.ts";

const styles = new CSSStyleSheet();

export async function showPictures(run: RunDetail, page: Page, editor: Editor): Promise<void> {
  if (styles.cssRules.length === 0) {
    styles.replaceSync(await (await download("pictures-dialog.css")).text());
    document.adoptedStyleSheets = [styles];
  }
  if (document.querySelector(".pictures-dialog")) return;
  const [close, host] = [element("button", "Close"), element("div")];
  const header = element("header", element("h2", "Pictures of the last run"), close);
  const dialog = element("dialog", header, host) as HTMLDialogElement;
  dialog.className = "pictures-dialog";
  dialog.setAttribute("aria-label", "Pictures");
  close.className = "quiet";
  close.onclick = () => dialog.close();
  const gallery = new Gallery(host, ALL_PICTURES, (line, cell) => {
    dialog.close();
    editor.goToLine(line, cell);
  });
  dialog.onclose = () => {
    gallery.show(null);
    dialog.remove();
  };
  document.body.append(dialog);
  dialog.showModal();
  const { path, source } = page.document();
  gallery.show({ ...run, path, files: page.dataFiles() });
  gallery.noteCode(source);
}
