// Reads the program out of a code block, whatever a highlighter has put around and into it.

/** Line numbers, copy buttons, captions, annotations, and a console's prompts and output. */
const NOT_CODE = `button, script, style, template, svg, nav, clipboard-copy, [aria-hidden="true"],
  .linenos, .linenodiv, .lineno, .ln, .lnt, .line-number, .linenumber, .line-numbers-rows,
  .hljs-ln-numbers, .gutter, .rouge-gutter, .copybtn, .copy-button, .md-annotation, .gp, .go`;
/** What some highlighters make of a line, with no line break between. */
const LINE = "div, p, li, tr, .line, .code-line, .token-line";

/** Without classes, a line's number has only its inline style to tell it from a literal. */
function isStyledNumber(element: Element): boolean {
  const style = element.getAttribute("style") ?? "";
  return /user-select|padding/.test(style) && /^\s*\d+\s*$/.test(element.textContent ?? "");
}

function textOf(node: Node): string {
  if (node instanceof Text) return node.parentElement?.matches("table, tbody, tr") ? "" : node.data;
  if (!(node instanceof Element) || node.matches(NOT_CODE) || isStyledNumber(node)) return "";
  if (node.matches("br")) return "\n";
  const inner = [...node.childNodes].map(textOf).join("");
  if (!node.matches(LINE)) return inner;
  // A space may be all that gives an empty line its height.
  const text = inner === " " ? "" : inner;
  const next = node.nextSibling;
  const isBroken =
    text.endsWith("\n") || !next || (next instanceof Text && /^\r?\n/.test(textOf(next)));
  return isBroken ? text : `${text}\n`;
}

/** The outermost `<pre>`s, or failing those the `<code>`s, that are not part of a gutter. */
function blocksIn(parent: Element, tag: string): Element[] {
  return [...parent.children]
    .filter((child) => !child.matches(NOT_CODE))
    .flatMap((child) => (child.matches(tag) ? [child] : blocksIn(child, tag)));
}

/** Without the indentation that all lines share, and the blank lines around them. */
export function dedent(text: string): string {
  const lines = text
    .replace(/\r\n?/g, "\n")
    .replace(/^\s*\n/, "")
    .split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/[^ \t]/));
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  const code = lines.map((line) => line.slice(shared)).join("\n");
  const trimmed = code.trimEnd();
  return trimmed && code.includes("\n", trimmed.length) ? `${trimmed}\n` : trimmed;
}

/** No-break spaces stand for indentation, or for every space. Any others are the program's own. */
function withPlainSpaces(text: string): string {
  const layout = text.includes(" ") ? /^[ \u00a0]+/gm : /\u00a0+/g;
  return text.replace(layout, (spaces) => " ".repeat(spaces.length));
}

export function readCode(host: Element): string {
  const blocks = [blocksIn(host, "pre"), blocksIn(host, "code")].find((all) => all.length > 0);
  const texts = blocks?.map(textOf) ?? [[...host.childNodes].map(textOf).join("")];
  const isGutter = (text: string) => texts.length > 1 && /^[\d\s]*$/.test(text);
  const programs = texts.filter((text) => !isGutter(text));
  return programs.map((text) => dedent(withPlainSpaces(text))).join("\n");
}

/**
 * Python-Markdown puts a tag that it does not know into a paragraph. The browser ends that, and the
 * tag with it, where the code block begins. This puts the block back.
 */
export function adoptStrayBlock(host: Element): void {
  const paragraph = host.parentElement;
  if (!paragraph?.matches("p") || host.nextSibling || readCode(host)) return;
  // The end tag of that paragraph is left over, and makes an empty one.
  const block = paragraph.nextElementSibling;
  const isCode = block && (block.matches("pre") || block.querySelector("pre"));
  if (isCode && block.nextElementSibling?.matches("p:empty")) host.append(block);
}

export function readSetup(host: Element): string {
  const scripts = [...host.querySelectorAll('script[type="text/x-python"]')];
  const parts = [host.getAttribute("setup"), ...scripts.map((script) => script.textContent)];
  return parts.flatMap((part) => (part ? [dedent(part)] : [])).join("\n");
}
