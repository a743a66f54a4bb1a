// Markdown as HTML. The text may be anyone's: its HTML stays text, it loads no image, and its links
// run no script.

import markdownIt, { type Token } from "markdown-it";
import { diffBlock, pythonBlock } from "./highlight.ts";
import { Html, html } from "./html.ts";

export interface MarkdownOptions {
  /** Where a name in backticks leads, if anywhere. */
  linkOf?: (name: string) => string | undefined;
  /** Headings above this level are lowered to it. */
  topHeading?: number;
  /** Wraps a Python block. `info` is all that follows its opening fence. */
  aroundPython?: (block: Html, info: string) => Html;
}

const SAFE_SCHEMES = ["http:", "https:", "mailto:"];

function isSafe(link: string): boolean {
  try {
    return SAFE_SCHEMES.includes(new URL(link, "https://relative.invalid/").protocol);
  } catch {
    return false;
  }
}

function isInLink(tokens: Token[], index: number): boolean {
  const edge = tokens.slice(0, index).findLast(({ tag }) => tag === "a");
  return edge?.type === "link_open";
}

function codeBlock({ info, content }: Token, { aroundPython }: MarkdownOptions): Html {
  const code = content.replace(/\n$/, "");
  const [language] = info.trim().split(/\s+/);
  if (language === "diff") return diffBlock(code);
  if (language !== "python") return html`<pre><code>${code}</code></pre>`;
  return aroundPython?.(pythonBlock(content), info.trim()) ?? pythonBlock(code);
}

const converter = markdownIt({ html: false }).disable("image");
converter.validateLink = isSafe;
const { rules } = converter.renderer;

rules.fence = (tokens, index, _, env) =>
  `${codeBlock(tokens[index] as Token, env as MarkdownOptions)}\n`;

rules.code_inline = (tokens, index, _, env) => {
  const { content } = tokens[index] as Token;
  const link = (env as MarkdownOptions).linkOf?.(content);
  const code = html`<code>${content}</code>`;
  return String(link && !isInLink(tokens, index) ? html`<a href="${link}">${code}</a>` : code);
};

rules.link_open = (tokens, index, options, _, renderer) => {
  tokens[index]?.attrSet("rel", "noreferrer");
  return renderer.renderToken(tokens, index, options);
};

rules.heading_open = rules.heading_close = (tokens, index, _, env) => {
  const { tag, nesting } = tokens[index] as Token;
  const level = Math.max(Number(tag.slice(1)), (env as MarkdownOptions).topHeading ?? 1);
  return nesting > 0 ? `<h${level}>` : `</h${level}>\n`;
};

export function renderMarkdown(text: string, options: MarkdownOptions = {}): Html {
  return new Html(converter.render(text, { ...options }));
}

/** For a title or a sentence: it gets no paragraph around it. */
export function renderInline(text: string, options: MarkdownOptions = {}): Html {
  return new Html(converter.renderInline(text, { ...options }));
}
