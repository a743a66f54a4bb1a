// The playground's Share and Download buttons, and its watch for share links. What they do is in
// sharing.ts, which the first finding does not wait for.

import type { Page } from "tpulab-web";
import { part } from "../site/part.ts";
import type { Editor } from "./editor/editor.ts";
import { element } from "./editor/elements.ts";

type Sharing = typeof import("./sharing.ts");

export function offerSharing(page: Page, editor: Editor): void {
  const perform = (act: (sharing: Sharing) => unknown) =>
    import("./sharing.ts")
      .then(act)
      .catch((error: Error) => page.refuse(`That did not work: ${error.message}.`));

  const [share, save] = [element("button", "Share"), element("button", "Download")];
  share.onclick = () => perform((sharing) => sharing.share(page, editor, share));
  save.onclick = () => perform((sharing) => sharing.offerDownloads(page, editor, save));
  const group = element("div", share, save);
  group.className = "sharing";
  part(document, ".inputs").append(group);

  const follow = () => location.hash && perform((sharing) => sharing.followLink(page));
  addEventListener("hashchange", follow);
  follow();
}
