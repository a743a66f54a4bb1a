// Builds the site into dist/: three WebAssembly modules, their scripts, the page, and the rules' pages.

import { copyFileSync, cpSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { outputOf, run, TaskError } from "./commands.ts";
import { wasmBindgen, wasmOpt } from "./setup/programs.ts";
import { WASM_TARGET } from "./setup/rust.ts";

export const DIST = "dist";
export const WASM_CRATES = ["--package", "tpulab-web", "--package", "tpulab-worker"];
export const CHECK_ONLY = ["--no-default-features", "--features", "tpulab-worker/check-only"];

const CARGO = ["build", "--target", WASM_TARGET, "--profile"];
const CARGO_BUILD = [...CARGO, "wasm", ...WASM_CRATES, ...CHECK_ONLY];
const TARGET_DIR = process.env.CARGO_TARGET_DIR ?? "target";

const BUNDLE = {
  bundle: true,
  minify: true,
  target: ["es2022", "chrome111", "firefox115", "safari16.4"],
};

function modified(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Writes a crate's script and its module, and gives their paths. */
function bind(profile: string, crate: string, optimisation?: string) {
  const compiled = join(TARGET_DIR, WASM_TARGET, profile, `${crate}.wasm`);
  const folder = resolve(TARGET_DIR, "bindings", profile);
  const module = join(folder, `${crate}.wasm`);
  if (modified(module) <= modified(compiled)) {
    const options = ["--target", "web", "--no-typescript", "--omit-default-module-path"];
    run(wasmBindgen(), ...options, "--remove-name-section", "--out-dir", folder, compiled);
    const bound = join(folder, `${crate}_bg.wasm`);
    if (optimisation) run(wasmOpt(), optimisation, bound, "--output", bound);
    renameSync(bound, module);
  }
  return { module, script: join(folder, `${crate}.js`) };
}

/** Writes a build of the engine, and its workers' script, into `outdir`. */
function addEngine(outdir: string, { module, script }: ReturnType<typeof bind>): void {
  mkdirSync(outdir, { recursive: true });
  copyFileSync(module, join(outdir, "engine.wasm"));
  const alias = { "tpulab-worker": script };
  buildSync({ ...BUNDLE, outdir, alias, format: "iife", entryPoints: ["app/worker/worker.ts"] });
}

/** Where the page's build script wrote the rules' pages, which only Cargo knows. */
function rulePages(): string {
  const lines = outputOf("cargo", ...CARGO_BUILD, "--message-format=json")?.split("\n") ?? [];
  const script = lines
    .map((line): { package_id?: string; out_dir?: string } => JSON.parse(line))
    .find(({ package_id, out_dir }) => out_dir && package_id?.includes("tpulab-web"));
  if (!script?.out_dir) throw new TaskError("Cargo did not say where the rules' pages are.");
  return join(script.out_dir, "rules");
}

export function build(): void {
  run("cargo", ...CARGO_BUILD);
  run("cargo", ...CARGO, "wasm-run", "--package", "tpulab-worker");
  const page = bind("wasm", "tpulab_web", "-Oz");
  const checker = bind("wasm", "tpulab_worker", "-Oz");
  // wasm-opt would add minutes to the build, for a file that no finding waits for.
  const runner = bind("wasm-run", "tpulab_worker");

  rmSync(DIST, { recursive: true, force: true });
  addEngine(DIST, checker);
  addEngine(join(DIST, "run"), runner);
  const files = {
    "page.wasm": page.module,
    "index.html": "index.html",
    "favicon.svg": "app/web/favicon.svg",
  };
  for (const [name, source] of Object.entries(files)) copyFileSync(source, join(DIST, name));
  cpSync(rulePages(), join(DIST, "rules"), { recursive: true });

  const alias = {
    "tpulab-editor": "./app/web/editor/editor.ts",
    "tpulab-files": "./app/web/files.ts",
    "tpulab-web": page.script,
  };
  buildSync({ ...BUNDLE, outdir: DIST, alias, format: "esm", entryPoints: ["app/web/page.ts"] });
  buildSync({ ...BUNDLE, outdir: DIST, entryPoints: ["app/web/style/page.css"] });
}
