// Compiles the three WebAssembly modules, and binds each to a script.

import { renameSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { run } from "./commands.ts";
import { wasmBindgen, wasmOpt } from "./setup/programs.ts";
import { WASM_TARGET } from "./setup/rust.ts";

export const WASM_CRATES = ["--package", "tpulab-web", "--package", "tpulab-worker"];
const CHECK_ONLY = ["--no-default-features", "--features", "tpulab-worker/check-only"];
const CARGO = ["build", "--target", WASM_TARGET, "--profile"];
const TARGET_DIR = process.env.CARGO_TARGET_DIR ?? "target";

export interface Wasm {
  profile: string;
  crate: string;
  /** The compiled module, once it is bound. */
  module: string;
  script: string;
}

function wasm(profile: string, crate: string): Wasm {
  const path = (ending: string) => resolve(TARGET_DIR, "bindings", profile, crate + ending);
  return { profile, crate, module: path(".wasm"), script: path(".js") };
}

export const PAGE = wasm("wasm", "tpulab_web");
export const CHECK_ENGINE = wasm("wasm", "tpulab_worker");
export const FULL_ENGINE = wasm("wasm-run", "tpulab_worker");

function modified(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function bind({ profile, crate, module }: Wasm, optimisation?: string): void {
  const compiled = join(TARGET_DIR, WASM_TARGET, profile, `${crate}.wasm`);
  if (modified(module) > modified(compiled)) return;
  const folder = join(module, "..");
  const options = ["--target", "web", "--no-typescript", "--omit-default-module-path"];
  run(wasmBindgen(), ...options, "--remove-name-section", "--out-dir", folder, compiled);
  const bound = join(folder, `${crate}_bg.wasm`);
  if (optimisation) run(wasmOpt(), optimisation, bound, "--output", bound);
  renameSync(bound, module);
}

export function compileWasm(): void {
  run("cargo", ...CARGO, "wasm", ...WASM_CRATES, ...CHECK_ONLY);
  run("cargo", ...CARGO, "wasm-run", "--package", "tpulab-worker");
  bind(PAGE, "-Oz");
  bind(CHECK_ENGINE, "-Oz");
  // wasm-opt would add minutes to the build, for a file that no finding waits for.
  bind(FULL_ENGINE);
}
