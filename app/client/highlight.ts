// Colours Python and diffs of it, with the classes that the editor uses.

import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/python";
import { type Html, html } from "./html.ts";

export function pythonLines(code: string): Html[][] {
  const lines: Html[][] = [[]];
  highlightCode(
    code,
    parser.parse(code),
    classHighlighter,
    (text, classes) => {
      lines.at(-1)?.push(classes ? html`<span class="${classes}">${text}</span>` : html`${text}`);
    },
    () => lines.push([]),
  );
  return lines;
}

export function pythonBlock(code: string): Html {
  const lines = pythonLines(code).map((line, index) => [index > 0 && "\n", line]);
  return html`<pre><code>${lines}</code></pre>`;
}

function diffLine(line: string): Html {
  if (line.startsWith("@@")) return html`<span class="line gap">⋯</span>`;
  const [sign, code] = /^[-+ ]/.test(line) ? [line[0], line.slice(1)] : [" ", line];
  const content = html`<span class="sign">${sign}</span>${pythonLines(code)}`;
  if (sign === "+") return html`<ins class="line">${content}</ins>`;
  if (sign === "-") return html`<del class="line">${content}</del>`;
  return html`<span class="line">${content}</span>`;
}

export function diffBlock(diff: string): Html {
  return html`<pre class="diff"><code>${diff.trimEnd().split("\n").map(diffLine)}</code></pre>`;
}
