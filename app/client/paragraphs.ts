// Splits a Python program where its author left a blank line between two top-level statements.

/** Strings and comments, in which nothing counts, and what opens, closes or continues a line. */
const TOKEN =
  /"""(?:\\.|[^\\])*?(?:"""|$)|'''(?:\\.|[^\\])*?(?:'''|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*|\\\n|[([{}\])\n]/gs;
const CONTINUES_STATEMENT = /^(\s|(else|elif|except|finally)\b)/;

/** Python's logical lines, each with its ending. */
function logicalLines(code: string): string[] {
  const lines: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    if ("([{".includes(token)) depth += 1;
    else if (")]}".includes(token)) depth = Math.max(0, depth - 1);
    else if (token === "\n" && depth === 0) {
      lines.push(code.slice(start, index + 1));
      start = index + 1;
    }
  }
  return [...lines, code.slice(start)];
}

/** Each part can run as a notebook's cell. A comment stays with the code below it. */
export function paragraphsOf(program: string): string[] {
  const code = program.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  // A cell magic reaches to the end of its cell, so a split would change its meaning.
  if (/^%%/m.test(code)) return [code.trimEnd()];
  const paragraphs: string[] = [];
  let [current, between, previous] = ["", "", ""];
  let isDrawing = false;
  for (const line of logicalLines(code)) {
    if (/^\s*(#|$)/.test(line)) {
      between += line;
      continue;
    }
    const gap = between.match(/^[ \t]*\n(?=#|(?![\s\S]))/m);
    const stands = previous && !previous.startsWith("@") && !CONTINUES_STATEMENT.test(line);
    if (gap?.index !== undefined && stands && !isDrawing) {
      paragraphs.push(current + between.slice(0, gap.index));
      [current, between] = ["", between.slice(gap.index + gap[0].length)];
    }
    [current, between, previous] = [current + between + line, "", line];
    // A notebook closes its figure at the end of each cell.
    if (/^(\w[\w, ()]*= *)?plt\./.test(line)) isDrawing = !/plt\.(show|close)\(/.test(line);
  }
  return [...paragraphs, current + between].map((paragraph) => paragraph.trimEnd());
}
