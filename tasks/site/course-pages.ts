// The course: its list of lessons, and each lesson's page and source.

import { Html, html } from "../../app/client/html.ts";
import { renderInline } from "../../app/client/markdown.ts";
import { anchorOf, renderSheet } from "../../app/course/sheet.ts";
import { rootOf, writeFile, writePage } from "./frame.ts";
import { duration, type Lesson } from "./lessons.ts";
import { type Rule, ruleLinks } from "./rules.ts";

function row({ id, number, title, summary, minutes, tasks }: Lesson): Html {
  return html`<li data-lesson="${id}" data-tasks="${tasks.map((task) => task.id).join(" ")}">
<span class="number">${number}</span>
<a href="${id}/">${renderInline(title)}</a>
<p class="summary">${renderInline(summary)}</p>
<p class="facts"><span class="state"></span>${minutes !== null && html`<span>${minutes} min</span>`}</p>
</li>\n`;
}

/** Each run of lessons with the same `part`, under its name. */
function partsOf(lessons: Lesson[]): Html[] {
  const runs: Lesson[][] = [];
  for (const lesson of lessons) {
    if (runs.at(-1)?.[0]?.part !== lesson.part) runs.push([]);
    runs.at(-1)?.push(lesson);
  }
  return runs.map(
    (run) => html`<h2>${run[0]?.part ?? "Lessons"}</h2>
<ol class="lesson-list">\n${run.map(row)}</ol>\n`,
  );
}

function list(lessons: Lesson[]): Html {
  const [first] = lessons;
  return html`<div class="column course">
<header class="title">
<p class="eyebrow">${lessons.length} lessons · ${duration(lessons)} · no TPU needed</p>
<h1>Break it, see why, fix it</h1>
<p class="lead">Each lesson is a Keras program that goes wrong on a TPU. You predict what happens, run it on an emulator in your browser, and mend it. Any correct fix passes.</p>
<div class="start">
${first && html`<a class="primary onward" href="${first.id}/">Start: ${renderInline(first.title)}</a>`}
<p class="tally" hidden><progress max="${lessons.length}" value="0" aria-hidden="true"></progress><span></span></p>
</div>
<p class="save-warning" role="status"></p>
</header>
${partsOf(lessons)}
<section class="transfer" hidden>
<h2>Your work</h2>
<p>Your progress and drafts, the playground’s too, are saved in this browser alone. Export them to keep a copy or to go on elsewhere. An import adds to what is here, and replaces nothing.</p>
<p><button type="button" data-action="export">Export my work</button> <button type="button" data-action="import">Import…</button><input type="file" accept=".json,application/json" hidden /></p>
<p role="status"></p>
</section>
</div>`;
}

function outline({ sections }: Lesson): Html {
  const entries = sections.map(
    (section, index) =>
      section.title !== null &&
      html`<li${section.task && html` data-task="${section.task.id}"`}><a href="#${anchorOf(section, index)}">${renderInline(section.title)}</a> <span class="state"></span></li>`,
  );
  return html`<nav class="outline" aria-label="In this lesson"><p>In this lesson</p><ol>${entries}</ol></nav>`;
}

function ending(previous: Lesson | undefined, next: Lesson | undefined): Html {
  const onward = next
    ? html`<a class="onward" rel="next" href="../${next.id}/">Next: ${renderInline(next.title)}</a>`
    : html`<a class="onward" href="../../">Check your own program</a>`;
  return html`<nav class="ending" aria-label="Lessons">
<p role="status"></p>
${onward}
<p class="elsewhere">${previous && html`<a rel="prev" href="../${previous.id}/">Previous lesson</a>`}<a href="../">All lessons</a></p>
</nav>`;
}

function page(lesson: Lesson, lessons: Lesson[], rules: Rule[], root: string): Html {
  const { id, number, title, summary, part, minutes } = lesson;
  const facts = [`Lesson ${number} of ${lessons.length}`, part, minutes && `${minutes} min`];
  return html`<article class="lesson" data-lesson="${id}">
<header class="title">
<p class="eyebrow"><a href="../">Course</a><span>${facts.filter(Boolean).join(" · ")}</span></p>
<h1>${renderInline(title)}</h1>
<p class="lead">${renderInline(summary)}</p>
<noscript><p>JavaScript is turned off, so you can read this lesson but not run its programs.</p></noscript>
${outline(lesson)}
</header>
${new Html(renderSheet(lesson, { linkOf: ruleLinks(rules, root) }))}
${ending(lessons[number - 2], lessons[number])}
</article>`;
}

export function writeCoursePages(site: string, lessons: Lesson[], rules: Rule[]): void {
  const shared = { area: "Course" as const, styles: ["course.css"] };
  writePage(site, {
    ...shared,
    path: "course/",
    title: "The course",
    description: "Learn the TPU pitfalls of TensorFlow and Keras by fixing programs, with no TPU.",
    scripts: ["course.js"],
    main: list(lessons),
  });
  for (const lesson of lessons) {
    const path = `course/${lesson.id}/`;
    writeFile(site, `${path}lesson.md`, lesson.markdown);
    writePage(site, {
      ...shared,
      path,
      title: lesson.title.replaceAll("`", ""),
      description: lesson.summary.replaceAll("`", ""),
      scripts: ["lesson.js"],
      main: page(lesson, lessons, rules, rootOf(path)),
    });
  }
}
