// Puts a Rust that builds for WebAssembly on the PATH, with the C compilers that tree-sitter needs.

import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { attempt, isInstalled, outputOf, TaskError } from "../commands.ts";
import { apt, brew, CONDA_BIN, conda, findProgram, provide } from "./installers.ts";

export const WASM_TARGET = "wasm32-unknown-unknown";
const OLDEST_MINOR = 95;
/** conda-forge has no WebAssembly standard library for 1.95. */
const CONDA_RUST = "1.96.0";

interface Crate {
  id: string;
  name: string;
  version: string;
  /** Null for our own. */
  source: string | null;
  license: string | null;
  authors: string[];
  manifest_path: string;
  targets: { kind: string[] }[];
}

interface Metadata {
  packages: Crate[];
  resolve: {
    nodes: { id: string; deps: { pkg: string; dep_kinds: { kind: string | null }[] }[] }[];
  };
}

function isRecent(rustc: string): boolean {
  return Number(outputOf(rustc, "--version")?.match(/^rustc 1\.(\d+)/)?.[1]) >= OLDEST_MINOR;
}

function buildsWasm(rustc: string): boolean {
  const libraries = outputOf(rustc, "--print", "target-libdir", "--target", WASM_TARGET);
  return isRecent(rustc) && libraries !== undefined && existsSync(libraries);
}

function compilesWasm(clang: string): boolean {
  return outputOf(clang, "--print-targets")?.includes("wasm32") ?? false;
}

export function cargoMetadata(...options: string[]): Metadata {
  const metadata = outputOf("cargo", "metadata", "--format-version", "1", ...options);
  if (metadata === undefined) throw new TaskError("`cargo metadata` failed; run it to see why.");
  return JSON.parse(metadata);
}

/** The version of a dependency that Cargo.lock pins. */
export function lockedCrate(name: string): Crate {
  const crate = cargoMetadata().packages.find((candidate) => candidate.name === name);
  if (!crate) throw new TaskError(`Cargo.lock has no ${name}.`);
  return crate;
}

export function setUpRust(): void {
  const rustc = provide(
    () => findProgram(["rustc"], buildsWasm),
    [
      () => isRecent("rustc") && attempt("rustup", "target", "add", WASM_TARGET),
      conda(`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`),
    ],
    `Rust 1.${OLDEST_MINOR} or later with the target ${WASM_TARGET} is missing. ` +
      "Install rustup and run `rustup update`, or install micromamba, and try again.",
  );
  if (rustc.startsWith(CONDA_BIN)) process.env.PATH = CONDA_BIN + delimiter + process.env.PATH;

  provide(
    () => findProgram(["cc"]),
    [apt("build-essential")],
    "A C compiler is missing. Install build-essential, or on macOS run `xcode-select --install`.",
  );
  setUpClang();
}

export function setUpRustLinters(): void {
  provide(
    () => (isInstalled("cargo-clippy") && isInstalled("rustfmt")) || undefined,
    [() => attempt("rustup", "component", "add", "clippy", "rustfmt")],
    "clippy or rustfmt is missing. Install both for your Rust toolchain.",
  );
}

function setUpClang(): void {
  // Apple's clang has no WebAssembly, and Homebrew keeps its own off the PATH.
  const homebrew = ["/opt/homebrew/opt/llvm/bin/", "/usr/local/opt/llvm/bin/"];
  const namesOf = (tool: string) => [`${tool}-19`, tool, ...homebrew.map((bin) => bin + tool)];
  const { clang, archiver } = provide(
    () => {
      const clang = findProgram(namesOf("clang"), compilesWasm);
      const archiver = findProgram(namesOf("llvm-ar"));
      return clang && archiver ? { clang, archiver } : undefined;
    },
    [apt("clang-19", "llvm-19"), apt("clang", "llvm"), brew("llvm"), conda("clang", "llvm-tools")],
    "A clang that compiles to WebAssembly, or llvm-ar, is missing. Install clang and llvm " +
      "(on macOS, `brew install llvm`), or install micromamba, which needs no sudo.",
  );
  // The grammar includes stdlib.h, which this target lacks and tree-sitter supplies.
  const headers = join(dirname(lockedCrate("tree-sitter-language").manifest_path), "wasm/include");
  process.env.CC_wasm32_unknown_unknown = clang;
  process.env.AR_wasm32_unknown_unknown = archiver;
  process.env.CFLAGS_wasm32_unknown_unknown = `-I${headers}`;
}
