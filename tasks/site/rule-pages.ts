// The rule reference: its list, each rule's page, and the fragment that a finding's "Why" shows.

import { type Html, html } from "../../app/client/html.ts";
import { renderInline, renderMarkdown } from "../../app/client/markdown.ts";
import { rootOf, writeFile, writePage } from "./frame.ts";
import type { Lesson } from "./lessons.ts";
import { type Rule, ruleLinks } from "./rules.ts";

function severity(rule: Rule): Html {
  return html`<span class="level ${rule.severity}">${rule.severity}</span>`;
}

function entry(rule: Rule): Html {
  const signatures = rule.log?.map(({ says, with: also, unless }) => ({
    says,
    with: also,
    unless,
  }));
  return html`<li data-signatures="${JSON.stringify(signatures ?? [])}">
<a href="${rule.name}/">${rule.name}</a>${severity(rule)}
<p class="summary">${renderInline(rule.summary)}</p>
<p class="said" hidden></p>
</li>\n`;
}

function list(rules: Rule[]): Html {
  return html`<div class="column">
<header class="title">
<h1>Rules</h1>
<p class="lead">The ${rules.length} mistakes that tpulab finds. Each page says what happens, why, and on which versions, with a broken and a fixed program to run.</p>
</header>
<form class="rule-search" role="search" hidden>
<label for="query">Search by name or words, or paste an error</label>
<input id="query" type="search" placeholder="scope, batch, bfloat16…" autocomplete="off" spellcheck="false" />
<p role="status"></p>
</form>
<ul class="rule-list">\n${rules.map(entry)}</ul>
</div>`;
}

/** A lesson teaches the rules that its tasks are about, or failing those, the rules that it names. */
function taughtIn(rule: Rule, lessons: Lesson[]): Lesson[] {
  const teaching = lessons.filter(({ tasks }) =>
    tasks.some((task) => task.rules.includes(rule.name) && !task.hides_findings),
  );
  const naming = lessons.filter(({ markdown }) => markdown.includes(`\`${rule.name}\``));
  return teaching.length > 0 ? teaching : naming;
}

function page(rule: Rule, rules: Rule[], lessons: Lesson[], root: string): Html {
  const others = rules.filter((other) => other !== rule);
  const body = renderMarkdown(rule.markdown, {
    linkOf: ruleLinks(others, root),
    aroundPython: (block, info) =>
      /^python (broken|fixed)$/.test(info) ? html`<tpu-lab>${block}</tpu-lab>` : block,
  });
  const links = taughtIn(rule, lessons).map(
    ({ id, number, title }) =>
      html`<li><a href="${root}course/${id}/">Lesson ${number}: ${renderInline(title)}</a></li>`,
  );
  return html`<article class="column rule-article">
<header class="title">
<p class="eyebrow"><a href="../">Rules</a>${severity(rule)}</p>
<h1>${rule.name}</h1>
<p class="lead">${renderInline(rule.summary)}</p>
${links.length > 0 && html`<nav class="taught" aria-label="In the course"><strong>In the course</strong><ul>${links}</ul></nav>`}
</header>
<div class="prose">${body}</div>
</article>`;
}

export function writeRulePages(site: string, rules: Rule[], lessons: Lesson[]): void {
  writePage(site, {
    path: "rules/",
    area: "Rules",
    title: "Rules",
    description: "The TensorFlow and Keras TPU mistakes that tpulab finds, searchable by error.",
    scripts: ["rules.js"],
    main: list(rules),
  });
  for (const rule of rules) {
    const path = `rules/${rule.name}/`;
    writeFile(site, `${path}body.html`, renderMarkdown(rule.markdown, { topHeading: 4 }));
    writePage(site, {
      path,
      area: "Rules",
      title: rule.name,
      description: rule.summary,
      scripts: ["tpu-lab.js"],
      main: page(rule, rules, lessons, rootOf(path)),
    });
  }
}
