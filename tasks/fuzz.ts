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
const LIMITS = ["-timeout=30", "-rss_limit_mb=2000", "-max_len=16384"];

/** Naming the host as the target keeps the coverage flags from build scripts. */
function compile(): string {
  const host = outputOf("rustc", "--print", "host-tuple") ?? "";
  const what = ["--package", "tpulab-fuzz", "--features", "libfuzzer", "--test", "libfuzzer"];
  const how = ["--profile", "fuzz", "--target", host];
  const build = [`RUSTFLAGS=${COVERAGE.join(" ")}`, "cargo", "build", ...what, ...how];
  run("env", ...build);
  const messages = outputOf("env", ...build, "--message-format=json")?.split("\n") ?? [];
  const paths = messages.map((line): string | undefined => JSON.parse(line).executable);
  const fuzzer = paths.findLast(Boolean);
  if (!fuzzer) throw new TaskError("Cargo did not say where the fuzzer is.");
  return fuzzer;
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
    attempt("env", ...environment, fuzzer, ...LIMITS, ...flags, corpus);
  }
  const found = readdirSync(faults).filter((name) => !name.includes("slow-unit"));
  if (found.length > 0) throw new TaskError(`${faults} holds ${found.length} inputs that fail.`);
}
