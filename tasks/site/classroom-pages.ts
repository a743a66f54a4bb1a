// The teacher's page and the student's, which the scripts in app/classroom bring to life.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Html, html } from "../../app/client/html.ts";
import { renderMarkdown } from "../../app/client/markdown.ts";
import { writeFile, writePage } from "./frame.ts";

const LABS = "content/labs";
const FORMAT = "docs/lessons.md";
const TEMPLATE = "app/classroom/template.md";
const NEEDS_SCRIPT = html`<noscript><p>This page needs JavaScript, which is turned off.</p></noscript>`;

interface Lab {
  /** In the site. */
  path: string;
  title: string;
}

function picker(label: string, attributes: Html): Html {
  return html`<label class="file-picker">${label}<input type="file" ${attributes} /></label>`;
}

function writingStep(labs: Lab[]): Html {
  const template = JSON.stringify(readFileSync(TEMPLATE, "utf8"));
  return html`<section id="write" class="card" aria-labelledby="write-title" data-template="${template}">
<h2 id="write-title"><span class="step">1</span> Write the exercise</h2>
<p class="about">It is one Markdown file in <a href="format/" target="_blank">this format</a>, and each <code>##</code> section with a starter is a task. This browser keeps your draft. Download it too, since you will grade with it.</p>
<div class="tools">
${picker("Open an exercise", html`accept=".md,.markdown,.txt"`)}
<button type="button" data-action="template">Template</button>
${labs.map(({ path, title }) => html`<button type="button" data-lab="${path}" title="${title}">${labs.length > 1 ? title : "Ready lab"}</button>`)}
<button type="button" class="apart" data-action="save">Download your copy</button>
<button type="button" data-action="preview">Preview</button>
</div>
<p class="status notice" role="alert"></p>
<p class="save-warning" role="status"></p>
<details class="versions" hidden><summary></summary><ul></ul></details>
<div class="editor"></div>
<p class="status reading" role="status">Loading the engine…</p>
<dialog class="preview" aria-label="Preview">
<form method="dialog"><p>Preview of what students get. Nothing here is saved.</p><button>Close</button></form>
<div class="sheet-host"></div>
</dialog>
</section>`;
}

const HANDOUT_STEP = html`<section id="hand-out" class="card" aria-labelledby="hand-out-title">
<h2 id="hand-out-title"><span class="step">2</span> Hand it out</h2>
<p class="about">Each starter must fail and each solution pass. The students' copy has no solutions, hidden checks or comments.</p>
<div class="tools">
<button type="button" class="primary" data-action="validate">Validate</button>
<button type="button" data-action="stop" hidden>Stop</button>
</div>
<p class="status verdict" role="status"></p>
<ul class="problems"></ul>
<div class="offer" hidden>
<div class="tools link-row">
<label class="field">Link for students<input name="link" readonly /></label>
<button type="button" data-action="copy">Copy the link</button>
<a href="../exercise/" target="_blank">Open it</a>
</div>
<p class="status copied" role="status"></p>
<p class="status link-advice"></p>
<div class="tools"><button type="button" data-action="file">Download the students' copy</button></div>
<p class="status">Students open that file on <a href="../exercise/" target="_blank">the exercise page</a>.</p>
</div>
</section>`;

const GRADING_STEP = html`<section id="grade" class="card" aria-labelledby="grade-title">
<h2 id="grade-title"><span class="step">3</span> Grade</h2>
<p class="about">Every program is run again here, against the exercise above. No file is uploaded or stored, and no score in a file is believed.</p>
<div class="drop-zone">
<p>Drop hand-ins, <code>.py</code> and <code>.ipynb</code> files, a folder, or the zip from Canvas, Moodle or Blackboard.</p>
<div class="tools">${picker("Choose hand-ins", html`multiple`)}${picker("Choose a folder", html`webkitdirectory`)}</div>
</div>
<div class="progress">
<p class="status" role="status"></p>
<progress aria-label="Grading" hidden></progress><span class="count"></span>
<button type="button" data-action="stop" hidden>Stop</button>
<button type="button" class="primary" data-action="again" hidden>Grade them</button>
<button type="button" data-action="clear" hidden>Clear</button>
</div>
<div class="results"></div>
</section>`;

function teacherMain(labs: Lab[]): Html {
  return html`<div class="teacher-page">
<header class="title">
<h1>Classroom</h1>
<p class="lead">Give a class broken TPU programs to repair, and grade what comes back. It needs no TPU, server or account. Are you a student? <a href="../exercise/">Open your exercise</a>.</p>
</header>
${NEEDS_SCRIPT}${writingStep(labs)}${HANDOUT_STEP}${GRADING_STEP}
</div>`;
}

const STUDENT_MAIN = html`<div class="student-page">
<p class="status page-notice" role="status"></p>
<div class="welcome">
<header class="title">
<h1>Your exercise</h1>
<p class="lead">Follow the link from your teacher, or open their file here. Your work stays in this browser until you hand it in.</p>
</header>
${NEEDS_SCRIPT}
<div class="drop-zone">
<p>Drop the exercise (<code>.md</code>), or a hand-in of yours (<code>.json</code>).</p>
<div class="tools">${picker("Open a file", html`multiple`)}</div>
</div>
<section class="card shelf" hidden><h2>Go on with an exercise</h2><ul></ul></section>
</div>
<div class="desk"></div>
<template id="desk">
<div class="sheet-host"></div>
<section class="card hand-in" aria-labelledby="hand-in-title">
<h2 id="hand-in-title">Hand in</h2>
<p class="about"><span class="passes"></span> The file holds your name and the code that is in each editor now. Your teacher runs that code again, perhaps with further checks.</p>
<form class="tools">
<label class="field">Your name<input name="student" required pattern=".*\\S.*" maxlength="120" autocomplete="name" /></label>
<label class="field">Student ID (optional)<input name="student-id" maxlength="120" autocomplete="off" /></label>
<button class="primary">Download my hand-in</button>
</form>
<p class="status" role="status"></p>
<div class="tools reopen"><p>To go on from another computer, open your hand-in there.</p>${picker("Open a hand-in", html``)}</div>
</section>
</template>
</div>`;

function writeLabs(site: string): Lab[] {
  const names = existsSync(LABS) ? readdirSync(LABS).sort() : [];
  return names.flatMap((name) => {
    const markdown = readFileSync(join(LABS, name), "utf8");
    const title = /^\+\+\+\n.*?^title = "(.*?)"$/ms.exec(markdown)?.[1];
    // A teacher's guide has no front matter.
    if (!markdown.startsWith("+++") || title === undefined) return [];
    writeFile(site, `classroom/${name}`, markdown);
    return [{ path: `classroom/${name}`, title }];
  });
}

/** The manual's page, from its first section on. The site has none of the pages that it links to. */
function formatMain(): Html {
  const manual = readFileSync(FORMAT, "utf8");
  const text = manual.slice(manual.indexOf("\n## ")).replace(/\[([^\]]+)\]\([\w./#-]+\)/g, "$1");
  return html`<div class="column">
<header class="title"><h1>The format of an exercise</h1></header>
<div class="prose">${renderMarkdown(text)}</div>
</div>`;
}

export function writeClassroomPages(site: string): void {
  const shared = { area: "Classroom" as const, styles: ["classroom.css"] };
  writePage(site, {
    ...shared,
    path: "classroom/",
    title: "Classroom",
    description: "Write TPU exercises, hand them out as a link, and grade a class in your browser.",
    scripts: ["classroom.js"],
    main: teacherMain(writeLabs(site)),
  });
  writePage(site, {
    area: "Classroom",
    path: "classroom/format/",
    title: "The format of an exercise",
    description: "How to write a TPU exercise that grades itself, and how it is graded.",
    main: formatMain(),
  });
  writePage(site, {
    ...shared,
    path: "exercise/",
    title: "Your exercise",
    description: "Work on your teacher's TPU exercise, and download one file to hand in.",
    scripts: ["exercise.js"],
    main: STUDENT_MAIN,
  });
}
