// What an opened row of the gradebook shows: the student's files, code and reasons.

import { SITE } from "../../client/engine.ts";
import type { Reason } from "../../client/exercise.ts";
import { pythonLines } from "../../client/highlight.ts";
import { type Html, html } from "../../client/html.ts";
import { withCode } from "../wording.ts";
import type { Mark, Row } from "./gradebook.ts";

/** How engine/classroom heads each cell of a notebook. */
const CELL_HEADING = /^# %% cell (\d+)$/;

export const STATUSES = {
  passed: { sign: "✓", word: "Passed" },
  failed: { sign: "✗", word: "Failed" },
  missing: { sign: "–", word: "No answer" },
  undecided: { sign: "?", word: "Not graded" },
};

export function ruleLink(rule: string | null): Html {
  const page = new URL(`rules/${rule}/`, SITE).href;
  // The gradebook is not stored, so its tab must stay.
  return html`${rule && html` <a class="rule" href="${page}" target="_blank">${rule}</a>`}`;
}

function listing(code: string, isNotebook: boolean, reasons: Reason[]): Html {
  const shown = code.trimEnd();
  const texts = shown.split("\n");
  let [cell, line] = [null as number | null, 0];
  const lines = pythonLines(shown).map((content, index) => {
    const heading = isNotebook ? CELL_HEADING.exec(texts[index] ?? "") : null;
    [cell, line] = heading ? [Number(heading[1]), 0] : [cell, line + 1];
    const isCited = reasons.some((reason) => reason.line === line && reason.cell === cell);
    return html`<span class="line${isCited && " cited"}" data-number="${line || ""}">${content}\n</span>`;
  });
  return html`<pre class="listing"><code>${lines}</code></pre>`;
}

function reason({ message, rule, line, cell }: Reason): Html {
  const place = line !== null && `${cell === null ? "Line" : `Cell ${cell}, line`} ${line}`;
  return html`<li>${place && html`<b>${place}.</b> `}${withCode(message)}${ruleLink(rule)}</li>`;
}

function answer({ task, status, file, code, is_unchanged, reasons }: Mark): Html {
  return html`<section>
<h4>${task} <span class="mark ${status}">${STATUSES[status].word}</span></h4>
<ul>${is_unchanged && html`<li>The starter is unchanged.</li>`}${reasons.map(reason)}</ul>
${code !== null && listing(code, /\.ipynb/i.test(file ?? ""), reasons)}
</section>`;
}

export function studentDetail({ score, files, time, flags, tasks, ungraded }: Row): Html {
  const format = { dateStyle: "medium", timeStyle: "short" } as const;
  const when =
    time && `Saved ${new Date(time).toLocaleString("en", format)}, by the student's clock`;
  const others = ungraded.map(
    ({ title, code }) => html`<section><h4>${title}</h4>${listing(code, false, [])}</section>`,
  );
  return html`<p class="origin">${files.map((file) => html`<bdi>${file}</bdi><br />`)}${when}</p>
<ul>${flags.map(({ message }) => html`<li>${withCode(message)}</li>`)}</ul>
${tasks.filter(({ code }) => score !== null || code !== null).map(answer)}${others}`;
}
