// Keeps "Open in the playground" a plain link to the widget's whole program.

import { shareUrl } from "../client/share.ts";
import type { Settings } from "./types.ts";

export class PlaygroundLink {
  #updates = 0;

  constructor(private readonly link: HTMLAnchorElement) {}

  /** A program that is too long for a link gets none. */
  async update(setup: string, shown: string, settings: Settings): Promise<void> {
    const update = ++this.#updates;
    const code = setup ? `# Set-up\n${setup.trimEnd()}\n\n${shown}` : shown;
    const url = await shareUrl({ code, settings }).catch(() => null);
    if (update !== this.#updates) return;
    if (url) this.link.href = url;
    else this.link.removeAttribute("href");
  }
}
