// The front page: index.html with the site's masthead, and a way into the course.

import { readFileSync } from "node:fs";
import { html } from "../../app/client/html.ts";
import { masthead, writeFile } from "./frame.ts";
import { duration, type Lesson } from "./lessons.ts";

export function writeFrontPage(site: string, lessons: Lesson[]): void {
  const aside = html`<p class="motto">Find TPU mistakes without a TPU.<span> Your code stays in your browser.</span></p>
<a class="invitation" href="course/"><span>New to TPUs? </span><strong>Take the course</strong><span> · ${duration(lessons)}</span></a>`;
  const header = String(masthead("", "Playground", aside));
  const page = readFileSync("index.html", "utf8").replace("<!-- masthead -->", () => header);
  writeFile(site, "index.html", page);
}
