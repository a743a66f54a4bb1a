// A page with one `<tpu-lab>` and all its pictures, and the programs that the tests draw.

import type { Locator, Page } from "@playwright/test";
import { buildSync } from "esbuild";
import type { TpuLabElement } from "../../app/element/types.ts";

const SCRIPT = `
  import { ALL_PICTURES } from "./app/pictures/gallery.ts";
  import { attachPictures } from "./app/pictures/pictures.ts";
  attachPictures(document.querySelector("#host"), document.querySelector("tpu-lab"), ALL_PICTURES);`;
const STYLE = `@import "./app/web/style/theme.css"; @import "./app/pictures/pictures.css";`;
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Pictures</title>
  <link rel="icon" href="favicon.svg"><link rel="stylesheet" href="gallery.css">
  <script type="module" src="tpu-lab.js"></script><script type="module" src="gallery.js"></script>
  <div id="host"></div><tpu-lab></tpu-lab>`;

/** The first eight lines of a program that also runs with no TPU. */
export const SET_UP = `import numpy as np, tensorflow as tf
from tensorflow.keras import Input, Sequential, layers
try:
    resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
    tf.tpu.experimental.initialize_tpu_system(resolver)
    strategy = tf.distribute.TPUStrategy(resolver)
except (ValueError, tf.errors.NotFoundError):
    strategy = tf.distribute.get_strategy()
`;

function bundle(contents: string, loader: "js" | "css"): string {
  const stdin = { contents, loader, resolveDir: new URL("../..", import.meta.url).pathname };
  return buildSync({ stdin, bundle: true, format: "esm", write: false }).outputFiles[0]?.text ?? "";
}

export class GalleryPage {
  readonly lab: Locator;
  readonly panel: Locator;
  readonly caption: Locator;

  private constructor(readonly page: Page) {
    this.lab = page.locator("tpu-lab");
    this.panel = page.getByRole("tabpanel");
    this.caption = this.panel.locator("figcaption");
  }

  static async open(page: Page, site: string): Promise<GalleryPage> {
    const files = {
      "gallery.html": ["text/html", PAGE],
      "gallery.js": ["text/javascript", bundle(SCRIPT, "js")],
      "gallery.css": ["text/css", bundle(STYLE, "css")],
    };
    for (const [name, [contentType, body]] of Object.entries(files)) {
      await page.route(site + name, (route) => route.fulfill({ contentType, body }));
    }
    await page.goto(`${site}gallery.html`);
    await page.getByRole("textbox", { name: "Code" }).waitFor();
    return new GalleryPage(page);
  }

  /** Gives what the program printed. */
  run(code: string): Promise<string> {
    return this.lab.evaluate(async (lab: TpuLabElement, code) => {
      lab.code = code;
      return (await lab.run()).stdout;
    }, code);
  }

  async show(picture: string): Promise<void> {
    await this.page.getByRole("tab", { name: picture }).click();
  }

  /** The editor's line that has the cursor. */
  get cursorLine(): Locator {
    return this.lab.locator(".cm-activeLine");
  }
}
