// Fuzzes with libFuzzer, built as cargo-fuzz builds it but on stable Rust.

import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { attempt, outputOf, run, TaskError } from "./commands.ts";

const TARGETS = ["source", "notebook", "log", "exercise", "hand-in"];
const FOLDER = "target/fuzzing";
const COVERAGE = [
  "-Cpasses=sancov-module",
  "-Cllvm-args=-sanitizer-coverage-level=3",
  "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
  "-Cllvm-args=-sanitizer-coverage-pc-table",
];
/** A fault ends one of libFuzzer's processes, and the next goes on. */
const KEEP_GOING = ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1"];
const LIMITS = ["-timeout=30", "-rss_limit_mb=2000", "-max_len=16384"];

/** Naming the host as the target keeps the coverage flags from build scripts. */
function compile(): string {
  const host = outputOf("rustc", "--print", "host-tuple") ?? "";
  const build = ["--package", "tpulab-fuzz", "--features", "libfuzzer", "--profile", "fuzz"];
  run("env", `RUSTFLAGS=${COVERAGE.join(" ")}`, "cargo", "build", ...build, "--target", host);
  return join("target", host, "fuzz/tpulab-libfuzzer");
}

export function fuzz(args: string[]): void {
  const options = { seconds: { type: "string", default: "600" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const unknown = positionals.find((name) => !TARGETS.includes(name));
  if (unknown) throw new TaskError(`${unknown} is none of ${TARGETS.join(", ")}.`);

  const [fuzzer, faults] = [compile(), join(FOLDER, "faults")];
  mkdirSync(faults, { recursive: true });
  for (const target of positionals.length > 0 ? positionals : TARGETS) {
    const corpus = join(FOLDER, target);
    mkdirSync(corpus, { recursive: true });
    const environment = [`TPULAB_FUZZ_TARGET=${target}`, `TPULAB_FUZZ_CORPUS=${corpus}`];
    const flags = [`-max_total_time=${values.seconds}`, `-artifact_prefix=${faults}/${target}-`];
    attempt("env", ...environment, fuzzer, ...KEEP_GOING, ...LIMITS, ...flags, corpus);
  }
  const found = readdirSync(faults).filter((name) => !name.includes("slow-unit"));
  if (found.length > 0) throw new TaskError(`${faults} holds ${found.length} inputs that fail.`);
}
