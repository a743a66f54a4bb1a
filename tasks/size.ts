// Holds two downloads to their budgets: what the playground needs before its first finding, and the
// widget's loader, which every page with the script tag pays for.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { DIST } from "./build.ts";
import { TaskError } from "./commands.ts";

/** The script and all that it imports, leaving out what only `import()` loads. */
function withImports(script: string): string[] {
  const options = { absWorkingDir: resolve(DIST), bundle: true, format: "esm" } as const;
  const { inputs } = buildSync({
    ...options,
    entryPoints: [script],
    write: false,
    metafile: true,
  }).metafile;
  const files = new Set([script]);
  for (const file of files) {
    for (const { path, kind } of inputs[file]?.imports ?? []) {
      if (kind === "import-statement") files.add(path);
    }
  }
  return [...files];
}

/** A browser test shows that the first finding comes from these alone. */
export function filesBeforeFirstFinding(): string[] {
  const page = readFileSync(join(DIST, "index.html"), "utf8");
  const links = page.matchAll(/<(?:link|script|img)\b[^>]*\b(?:href|src)="(?:\.\/)?([^"?]+)/g);
  const linked = [...links].flatMap(([, file = ""]) =>
    file.endsWith(".js") ? withImports(file) : [file],
  );
  return [...new Set(["index.html", ...linked, "page.wasm", "engine.wasm", "worker.js"])];
}

function row(name: string, bytes: number): string {
  return `  ${name.padEnd(30)}${(bytes / 1000).toFixed(1).padStart(8)} kB`;
}

function holdTo(
  budget: number,
  title: string,
  files: string[],
  compress: (bytes: Buffer) => Buffer,
): void {
  console.log(title);
  let total = 0;
  for (const file of files) {
    const bytes = compress(readFileSync(join(DIST, file))).length;
    console.log(row(file, bytes));
    total += bytes;
  }
  console.log(`${row("total", total)}, of ${budget / 1000} kB allowed`);
  if (total > budget) throw new TaskError(`${title}: over the size budget.`);
}

export function checkSize(): void {
  holdTo(10_000, "The widget's loader, after gzip", withImports("tpu-lab.js"), gzipSync);
  holdTo(
    1_500_000,
    "The first finding, after Brotli",
    filesBeforeFirstFinding(),
    brotliCompressSync,
  );
}
