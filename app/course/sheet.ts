// The HTML of a lesson's or an exercise's body. It reads without a script, and activate.ts brings
// it to life. The exercise may be anyone's, so all of its text is escaped.

import type { Attempt, Block, Choice, Exercise, Section, Task } from "../client/exercise.ts";
import { diffBlock, pythonBlock } from "../client/highlight.ts";
import { type Html, html } from "../client/html.ts";
import { type MarkdownOptions, renderInline, renderMarkdown } from "../client/markdown.ts";

type Prose = (markdown: string) => Html;

const ATTEMPTS = {
  solution: { label: "Solution", action: "Use this solution" },
  alternative: { label: "Another fix", action: "Try it" },
  wrong: { label: "Wrong fix", action: "Try it" },
};

function question(markdown: string, choices: Choice[], prose: Prose): Html {
  const options = choices.map(
    (choice, index) => html`<div class="option ${choice.is_right ? "right" : "mistaken"}">
<label><input type="radio" name="choice" value="${index}" required /><span>${renderInline(choice.markdown)}</span></label>
<div aria-live="polite"><div class="why prose"><p class="mark">${choice.is_right ? "Right." : "Not this one."}</p>${prose(choice.why)}</div></div>
</div>`,
  );
  return html`<form class="question"><fieldset>
<legend><span class="rubric">Predict</span><div class="prose">${prose(markdown)}</div></legend>
${options}
</fieldset><button class="primary scripted">Answer</button></form>`;
}

function attempt(kind: keyof typeof ATTEMPTS, fix: Attempt, prose: Prose): Html {
  const { label, action } = ATTEMPTS[kind];
  return html`<details class="aid ${kind}">
<summary><span class="rubric">${label}</span> ${renderInline(fix.title)}</summary>
<div class="prose">${prose(fix.markdown)}${diffBlock(fix.diff)}</div>
<button type="button" class="scripted" data-source="${JSON.stringify(fix.source)}">${action}</button>
</details>`;
}

function block(block: Block, hints: Block[], prose: Prose): Html {
  switch (block.kind) {
    case "prose":
      return html`<div class="prose">${prose(block.markdown)}</div>`;
    case "question":
      return question(block.markdown, block.choices, prose);
    case "program":
      return html``;
    case "hint": {
      const place = hints.length > 1 && ` ${hints.indexOf(block) + 1} of ${hints.length}`;
      return html`<details class="aid hint">
<summary><span class="rubric">Hint${place}</span></summary>
<div class="prose">${prose(block.markdown)}</div>
</details>`;
    }
    default:
      return attempt(block.kind, block, prose);
  }
}

function bench(task: Task): Html {
  const findings = task.hides_findings ? "hidden" : "covered";
  return html`<div class="bench">
<div class="bench-bar scripted">
<p class="standing"></p>
<button type="button" data-action="onward">Go on</button>
<button type="button" data-action="script">Download .py</button>
<button type="button" data-action="notebook">Notebook</button>
<button type="button" data-action="share">Share</button>
</div>
<p class="save-warning" role="status"></p>
<div class="news"><p role="status"></p><div class="offer"></div></div>
<details class="versions" hidden><summary></summary><ul></ul></details>
<tpu-lab task="${task.id}" findings="${findings}">${pythonBlock(task.starter)}</tpu-lab>
</div>`;
}

/** The fragment that leads to a section, by its place in the exercise. */
export function anchorOf({ task }: Section, index: number): string {
  return task ? `task-${task.id}` : `section-${index}`;
}

function section(content: Section, index: number, prose: Prose): Html {
  const { title, blocks, task } = content;
  const hints = blocks.filter(({ kind }) => kind === "hint");
  const render = (some: Block[]) => some.map((it) => html`${block(it, hints, prose)}\n`);
  const heading = title !== null && html`<h2>${renderInline(title)}</h2>`;
  const id = anchorOf(content, index);
  if (!task) {
    return html`<section id="${id}" tabindex="-1"><div class="passage">${heading}${render(blocks)}</div></section>\n`;
  }
  const place = blocks.findIndex(({ kind }) => kind === "program");
  return html`<section id="${id}" tabindex="-1" class="task" data-task="${task.id}" data-starter="${JSON.stringify(task.starter)}" data-pictures="${task.pictures.join(" ")}">
<div class="passage">${heading}${render(blocks.slice(0, place))}</div>
${bench(task)}
<div class="passage"><div class="picture-host"></div>${render(blocks.slice(place + 1))}</div>
</section>\n`;
}

/** The page around it gives the `<h1>`. */
export function renderSheet(exercise: Exercise, options: MarkdownOptions = {}): string {
  const prose = (markdown: string) => renderMarkdown(markdown, { topHeading: 3, ...options });
  const sections = exercise.sections.map((it, index) => section(it, index, prose));
  return String(html`<div class="sheet">\n${sections}</div>`);
}
