// What stands around every page: the head, the masthead and the way to the site's top.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Content, type Html, html } from "../../app/client/html.ts";

const AREAS = { Playground: "", Course: "course/", Rules: "rules/", Classroom: "classroom/" };

export type Area = keyof typeof AREAS;

export interface Page {
  /** Its folder in the site, such as `rules/partial-batch/`. */
  path: string;
  /** The masthead's link that it stands under. */
  area?: Area;
  title: string;
  description: string;
  /** Files at the site's top. Every page has `site.css`. */
  styles?: string[];
  scripts?: string[];
  /** What `<main>` holds, its one `<h1>` included. */
  main: Html;
}

/** The relative address of the site's top, from the page at `path`. */
export function rootOf(path: string): string {
  return path.replace(/[^/]+\//g, "../") || "./";
}

export function masthead(path: string, area?: Area, aside?: Content): Html {
  const root = rootOf(path);
  const links = Object.entries(AREAS).map(([name, folder]) => {
    const current = name === area && html` aria-current="${folder === path ? "page" : "true"}"`;
    return html`<a href="${root}${folder}"${current}>${name}</a>`;
  });
  const brand = html`<img src="${root}favicon.svg" alt="" width="26" height="26" /><span>tpulab</span>`;
  return html`<header class="site-header">
<a class="skip" href="#main">Skip to the content</a>
${path ? html`<a class="brand" href="${root}">${brand}</a>` : html`<h1 class="brand">${brand}</h1>`}
<nav aria-label="Site">${links}</nav>
${aside}
</header>`;
}

function framed({ path, area, title, description, styles = [], scripts = [], main }: Page): Html {
  const root = rootOf(path);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta name="color-scheme" content="light dark" />
<title>${title} · tpulab</title>
<meta name="description" content="${description}" />
<link rel="icon" href="${root}favicon.svg" type="image/svg+xml" />
${["site.css", ...styles].map((name) => html`<link rel="stylesheet" href="${root}${name}" />\n`)}\
${["skip-link.js", ...scripts].map((name) => html`<script type="module" src="${root}${name}"></script>\n`)}\
</head>
<body>
${masthead(path, area)}
<main id="main" tabindex="-1">
${main}
</main>
<footer class="site-footer">tpulab is an emulator, and was not compared with TPU hardware. Your code stays in your browser. <a href="${root}licenses.txt">Licences</a></footer>
</body>
</html>
`;
}

export function writeFile(site: string, path: string, content: Html | string): void {
  const file = join(site, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, String(content));
}

/** Writes `page` into the folder `site`. */
export function writePage(site: string, page: Page): void {
  writeFile(site, `${page.path}index.html`, framed(page));
}
