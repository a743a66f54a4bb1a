// The page's script: it loads the Leptos application and puts it in place of the loading notice.

import { Page } from "tpulab-web";
import { Editor } from "./editor/editor.ts";
import { receiveFiles } from "./files.ts";
import { loadModule } from "./module.ts";
import { offerPictures } from "./pictures-button.ts";
import { RunLog } from "./run-log.ts";
import { offerSharing } from "./share-buttons.ts";

const notice = document.getElementById("loading");
try {
  await loadModule();
  const editor = new Editor(document);
  const log = new RunLog(
    () => ({ settings: page.document().settings, setup: "" }),
    (run) => noteRun(run),
  );
  const page: Page = new Page(document.body, editor, log);
  receiveFiles(
    (name, text) => page.openFile(name, text),
    (name, bytes) => page.addData(name, bytes),
    (name, cause) => page.refuse(`${name} was not opened: ${cause}.`),
  );
  offerSharing(page, editor);
  const noteRun = offerPictures(page, editor);
  notice?.remove();
} catch (error) {
  notice?.replaceChildren(`The playground could not start (${error}). Try reloading the page.`);
}
