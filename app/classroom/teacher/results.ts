// Shows a gradebook: its figures, the commonest mistakes, the table and the downloads.

import { strToU8, zipSync } from "fflate";
import { type Html, html } from "../../client/html.ts";
import { download } from "../../client/save.ts";
import { part, parts } from "../../site/part.ts";
import { fileNamePart } from "../files.ts";
import { counted, withCode } from "../wording.ts";
import type { Gradebook, Results, Row } from "./gradebook.ts";
import { ruleLink, STATUSES, studentDetail } from "./student-detail.ts";

const MISTAKES_SHOWN = 10;

function figures({ students, max_score }: Gradebook): Html {
  const scores = students.flatMap(({ score }) => score ?? []);
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const all = {
    Graded: `${scores.length} of ${students.length}`,
    "Mean score": scores.length > 0 ? `${Number(mean.toFixed(2))} of ${max_score}` : "–",
    "Full marks": scores.filter((score) => score === max_score).length,
    "Need a look": students.filter((row) => row.needs_attention).length,
  };
  const each = Object.entries(all).map(
    ([name, it]) => html`<div><dt>${name}</dt><dd>${it}</dd></div>`,
  );
  return html`<dl class="figures">${each}</dl>`;
}

function commonestMistakes({ mistakes, students }: Gradebook): Html {
  const items = mistakes.slice(0, MISTAKES_SHOWN).map(
    (mistake) => html`<li>
<b>${counted(mistake.students, "student")}</b>
<span class="bar" style="--share: ${(100 * mistake.students) / students.length}%"></span>
<span><span class="task-name">${mistake.task}:</span> ${withCode(mistake.summary)}${ruleLink(mistake.rule)}</span>
</li>`,
  );
  return html`<section aria-labelledby="mistakes" ${items.length === 0 && "hidden"}>
<h3 id="mistakes">Commonest mistakes</h3><ol class="mistakes">${items}</ol>
</section>`;
}

/** The one thing that the teacher should know first. */
function headline({ needs_attention, flags, tasks }: Row): string {
  const short = tasks.find(({ status }) => status !== "passed");
  if (needs_attention || !short) return flags[0]?.message ?? "";
  const why = short.is_unchanged ? "The starter is unchanged." : short.reasons[0]?.message;
  return `${tasks.length > 1 ? `${short.task}: ` : ""}${why ?? "No answer was found."}`;
}

function row(student: Row, index: number): Html {
  const { name, id, score, needs_attention, tasks } = student;
  const marks = tasks.map(({ task, status }) => {
    const label = `${task}: ${STATUSES[status].word}`;
    return html`<span class="mark ${status}" role="img" aria-label="${label}" title="${label}">${STATUSES[status].sign}</span>`;
  });
  return html`<tbody data-student="${index}" class="${needs_attention && "flagged"}"><tr>
<th scope="row"><button type="button" aria-expanded="false"><bdi>${name}</bdi></button>${id && html` <bdi class="id">${id}</bdi>`}</th>
<td class="score">${score ?? "Not graded"}</td>
<td class="marks">${marks}</td>
<td class="headline">${needs_attention && html`<b class="flag">Look</b> `}${withCode(headline(student))}</td>
</tr></tbody>`;
}

function markup(gradebook: Gradebook): Html {
  return html`${gradebook.warnings.map((text) => html`<p class="status" data-tone="bad">${text}</p>`)}
${figures(gradebook)}
<div class="tools">
<button type="button" class="primary" data-download="csv">Download the CSV</button>
<button type="button" data-download="gradescope">Download Gradescope's results</button>
</div>
${commonestMistakes(gradebook)}
<div class="roll-title"><h3 id="roll">Students</h3>
<label><input type="checkbox" class="only-flagged" /> Only those that need a look</label></div>
<table class="roll" aria-labelledby="roll">
<thead><tr><th scope="col">Student</th><th scope="col" class="score">Score of ${gradebook.max_score}</th><th scope="col">Tasks</th><th scope="col" class="headline">Remark</th></tr></thead>
${gradebook.students.map(row)}
</table>`;
}

function toggle(body: HTMLElement, student: Row): void {
  const opener = part(body, "button");
  const isOpen = opener.getAttribute("aria-expanded") === "true";
  opener.setAttribute("aria-expanded", String(!isOpen));
  const detail = () => html`<tr class="detail"><td colspan="4">${studentDetail(student)}</td></tr>`;
  if (isOpen) part(body, ".detail").remove();
  else body.insertAdjacentHTML("beforeend", String(detail()));
}

/** A number starts each folder's name, so that students of one name keep a folder each. */
function gradescopeZip({ gradebook: { students }, gradescope }: Results): Blob {
  const files = students.map(({ name }, index) => {
    const number = String(index + 1).padStart(String(students.length).length, "0");
    return [`${number} ${fileNamePart(name)}/results.json`, strToU8(gradescope[index] ?? "")];
  });
  return new Blob([zipSync(Object.fromEntries(files)) as Uint8Array<ArrayBuffer>]);
}

export function showResults(host: HTMLElement, results: Results): void {
  const { exercise, students } = results.gradebook;
  host.innerHTML = String(markup(results.gradebook));
  part(host, "[data-download=csv]").onclick = () =>
    download(`${exercise.id}-grades.csv`, results.csv);
  part(host, "[data-download=gradescope]").onclick = () =>
    download(`${exercise.id}-gradescope.zip`, gradescopeZip(results));
  for (const body of parts(host, "[data-student]")) {
    const student = students[Number(body.dataset.student)];
    if (student) part(body, "button").onclick = () => toggle(body, student);
  }
}
