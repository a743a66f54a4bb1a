// The playground's Pictures button. The drawing is in pictures-dialog.ts, which loads on a press.

import type { Page } from "tpulab-web";
import type { RunDetail } from "../element/types.ts";
import { part } from "../site/part.ts";
import type { Editor } from "./editor/editor.ts";
import { element } from "./editor/elements.ts";

/** Returns the function that must hear of each run. */
export function offerPictures(page: Page, editor: Editor): (run: RunDetail) => void {
  let latest: RunDetail | undefined;
  const button = element("button", "Pictures");
  button.className = "quiet pictures-button";
  button.title = "Devices, shapes, batches and memory, drawn from this run";
  button.setAttribute("aria-haspopup", "dialog");
  button.onclick = () =>
    import("./pictures-dialog.ts")
      .then(({ showPictures }) => latest && showPictures(latest, page, editor))
      .catch((error: Error) => page.refuse(`The pictures were not drawn: ${error.message}.`));
  part(document, ".output h2").after(button);
  return (run) => {
    latest = run;
  };
}
