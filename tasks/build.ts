// Builds the site into dist/.

import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { addNames } from "./names.ts";
import { addNotices } from "./notices/notices.ts";
import { addOffline } from "./offline.ts";
import { writePages } from "./site/pages.ts";
import { CHECK_ENGINE, compileWasm, FULL_ENGINE, PAGE, type Wasm } from "./wasm.ts";

export const DIST = "dist";

const BUNDLE = {
  bundle: true,
  minify: true,
  target: ["es2022", "chrome111", "firefox115", "safari16.4"],
};

/** Each page's script by its name in the site. What several need goes into `chunks/`. */
const SCRIPTS = {
  page: "app/web/page.ts",
  "tpu-lab": "app/element/tpu-lab.ts",
  "skip-link": "app/site/skip-link.ts",
  embed: "app/element/embed.ts",
  rules: "app/rules/rules.ts",
  course: "app/course/course.ts",
  lesson: "app/course/lesson.ts",
  classroom: "app/classroom/teacher/teacher.ts",
  exercise: "app/classroom/student/student.ts",
};

const STYLES = {
  page: "app/web/style/page.css",
  element: "app/element/element.css",
  embed: "app/element/embed.css",
  "pictures-dialog": "app/web/style/pictures-dialog.css",
  site: "app/site/site.css",
  course: "app/course/course.css",
  classroom: "app/classroom/classroom.css",
};

/** Writes a build of the engine, and its workers' script, into `outdir`. */
function addEngine(outdir: string, { module, script }: Wasm): void {
  mkdirSync(outdir, { recursive: true });
  copyFileSync(module, join(outdir, "engine.wasm"));
  const alias = { "tpulab-worker": script };
  buildSync({ ...BUNDLE, outdir, alias, format: "iife", entryPoints: ["app/worker/worker.ts"] });
}

function addScripts(): void {
  const alias = {
    "tpulab-engine": "./app/client/engine.ts",
    "tpulab-rule-page": "./app/web/rule-page.ts",
    "tpulab-web": PAGE.script,
  };
  const chunks = { format: "esm", splitting: true, chunkNames: "chunks/[name]-[hash]" } as const;
  buildSync({ ...BUNDLE, ...chunks, outdir: DIST, alias, entryPoints: SCRIPTS });
  buildSync({ ...BUNDLE, outdir: DIST, entryPoints: STYLES });
}

/** All of the site but the compiling, for which it takes the last build's modules. */
export async function assemble(): Promise<void> {
  rmSync(DIST, { recursive: true, force: true });
  addEngine(DIST, CHECK_ENGINE);
  addEngine(join(DIST, "run"), FULL_ENGINE);
  const files = {
    "page.wasm": PAGE.module,
    "embed.html": "app/element/embed.html",
    "tpu-lab.d.ts": "app/element/types.ts",
    "favicon.svg": "app/web/favicon.svg",
  };
  for (const [name, source] of Object.entries(files)) copyFileSync(source, join(DIST, name));
  addScripts();
  addNames(DIST);
  addNotices(DIST);
  await writePages(DIST);
  addOffline(DIST, BUNDLE);
}

export async function build(): Promise<void> {
  compileWasm();
  await assemble();
}
