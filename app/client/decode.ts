// From a file's bytes to its text, by the rules of `engine/src/encoding.rs`.

const MARKS: [number[], string][] = [
  [[0xef, 0xbb, 0xbf], "utf-8"],
  [[0xff, 0xfe], "utf-16le"],
  [[0xfe, 0xff], "utf-16be"],
];
/** A comment on the first or second line, as PEP 263 places it. */
const CODING_LINE = /^(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)/;
/** Python's names for the encodings that the web knows by other names. */
const ALIASES = new Map([
  ["utf-8-sig", "utf-8"],
  ["utf-8-unix", "utf-8"],
  ["utf-8-dos", "utf-8"],
  ["latin", "latin1"],
  ["cp874", "windows-874"],
  ["cp932", "shift_jis"],
  ["cp936", "gbk"],
  ["cp949", "euc-kr"],
  ["cp950", "big5"],
  ["mac-roman", "macintosh"],
]);

function named(name: string): string | undefined {
  const plain = name.toLowerCase().replaceAll("_", "-");
  const label = ALIASES.get(plain) ?? plain;
  for (const spelling of [label, label.replaceAll("-", "")]) {
    try {
      // A line that could be read as ASCII is not in UTF-16, whatever it says.
      return new TextDecoder(spelling).encoding.replace(/utf-16.*/, "utf-8");
    } catch {}
  }
  return undefined;
}

function statedEncoding(bytes: Uint8Array): string | undefined {
  const marked = MARKS.find(([mark]) => mark.every((byte, at) => bytes[at] === byte));
  if (marked) return marked[1];
  const name = CODING_LINE.exec(new TextDecoder("latin1").decode(bytes.subarray(0, 4096)))?.[1];
  const encoding = name && named(name);
  if (name && !encoding && strictly("utf-8", bytes, false) === undefined) {
    throw new Error(`its coding line names the unknown \`${name}\``);
  }
  return encoding;
}

function strictly(encoding: string, bytes: Uint8Array, keepsMark: boolean): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: keepsMark }).decode(bytes);
  } catch {
    return undefined;
  }
}

/**
 * Goes by a byte order mark or a Python coding line; failing that UTF-8, or Windows-1252 if the
 * bytes are not UTF-8. What it throws is a clause that names the cause.
 */
export function decode(bytes: Uint8Array, { keepsUtf8Mark = false } = {}): string {
  const stated = statedEncoding(bytes);
  const encoding = stated ?? "utf-8";
  const text =
    strictly(encoding, bytes, keepsUtf8Mark && encoding === "utf-8") ??
    (stated ? undefined : strictly("windows-1252", bytes, false));
  if (text === undefined) {
    const [before = ""] = new TextDecoder(encoding).decode(bytes).split("\ufffd", 1);
    throw new Error(`line ${before.split("\n").length} is not valid ${encoding.toUpperCase()}`);
  }
  if (text.includes("\0")) {
    throw new Error("it holds NUL bytes: it is not text, or is UTF-16 with no byte order mark");
  }
  return text;
}
