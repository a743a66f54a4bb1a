// A program's `# tpulab:` comments, for code that leaves the page and so cannot wait for the engine.

const KEYS = ["target", "tf", "tpu"] as const;

export type Settings = { [key in (typeof KEYS)[number]]?: string | null };

/** A line that holds such a comment and nothing else. */
const WHOLE_LINE = /^\s*#\s*tpulab:/;
const ANYWHERE = /#\s*tpulab:.*=/;

function setting(key: string): RegExp {
  return new RegExp(`(?<=[\\s:])${key}=["']?([\\w.-]*)["']?`, "g");
}

/** What the comments give for `key`. The last one wins. */
export function statedSetting(code: string, key: keyof Settings): string | undefined {
  const comments = code.match(new RegExp(ANYWHERE.source.concat(".*"), "g")) ?? [];
  return comments.flatMap((comment) => [...comment.matchAll(setting(key))]).at(-1)?.[1];
}

/** `code`, with a comment that gives it `settings` whatever else it says. */
export function withSettings(code: string, settings: Settings): string {
  const changed = KEYS.filter((key) => settings[key] && settings[key] !== statedSetting(code, key));
  if (changed.length === 0) return code;
  const itemOf = (key: keyof Settings) => {
    const value = settings[key] ?? "";
    return `${key}=${/^[\w.-]+$/.test(value) ? value : JSON.stringify(value)}`;
  };
  const comment = `# tpulab: ${changed.map(itemOf).join(" ")}`;
  const ending = code.includes("\r\n") ? "\r\n" : "\n";
  const lines = code.split(/\r?\n/);
  const last = lines.findLastIndex((line) => ANYWHERE.test(line));
  const line = lines[last];
  if (line === undefined) {
    lines.splice(code.startsWith("#!") ? 1 : 0, 0, comment);
  } else if (WHOLE_LINE.test(line)) {
    const others = changed.reduce((rest, key) => rest.replace(setting(key), ""), line);
    lines[last] = `${comment} ${others.replace(WHOLE_LINE, "").trim()}`.trimEnd();
  } else {
    lines.splice(lines.at(-1) === "" ? -1 : lines.length, 0, comment);
  }
  return lines.join(ending);
}
