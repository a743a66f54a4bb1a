// Records what real TensorFlow prints for the conformance programs.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { outputOf, TaskError } from "../commands.ts";
import { environment } from "../setup/python.ts";

const FOLDER = "tests/conformance";
const HEADER = /^# tpulab: target=(?:cpu|tpu-node|tpu-vm)(?: tf=(\S+))?\n/;
const SOFTWARE: Record<string, string[]> = {
  "2.15": ["tensorflow-cpu==2.15.1", "keras==2.15.0", "numpy==1.26.4", "pandas==3.0.6"],
  "2.18": ["tensorflow-cpu==2.18.1", "keras==3.16.0", "numpy==2.0.2", "pandas==3.1.2"],
};
const SHARED_SOFTWARE = ["matplotlib==3.11.2", "scikit-learn==1.9.1"];
const ENVIRONMENT = {
  CUDA_VISIBLE_DEVICES: "-1",
  MPLBACKEND: "agg",
  PYTHONUTF8: "1",
  TF_CPP_MIN_LOG_LEVEL: "2",
  TF_ENABLE_ONEDNN_OPTS: "0",
};

interface Outcome {
  failed: boolean;
  stdout: string;
  stderr: string;
}

function versionsOf(program: string): string[] {
  const header = HEADER.exec(readFileSync(program, "utf8"));
  const version = header?.[1];
  if (!header || (version && !Object.hasOwn(SOFTWARE, version))) {
    const versions = Object.keys(SOFTWARE).join("|");
    throw new TaskError(`${program} must start "# tpulab: target=TARGET [tf=${versions}]".`);
  }
  return version ? [version] : Object.keys(SOFTWARE);
}

function runOn(version: string, programs: string[]): Outcome[] {
  if (programs.length === 0) return [];
  const software = [...(SOFTWARE[version] ?? []), ...SHARED_SOFTWARE];
  const python = join(environment(`tensorflow-${version}`, "3.11", software), "python");
  // Where the system allows it, TensorFlow gets no network: parts of it probe for cloud metadata.
  const offline = ["-n", "-rn"].find((flags) => outputOf("unshare", flags, "true") !== undefined);
  const args = ["tasks/record/print_outputs.py", ...programs];
  const { status, stdout, stderr } = spawnSync(
    offline ? "unshare" : python,
    offline ? [offline, python, ...args] : args,
    { env: { ...process.env, ...ENVIRONMENT }, encoding: "utf8", maxBuffer: 1 << 28 },
  );
  if (status !== 0) throw new TaskError(`TensorFlow ${version} did not start:\n${stderr}`);
  return stdout
    .trim()
    .split("\n")
    .map((line): Outcome => JSON.parse(line));
}

/** One file if the versions agree, and one for each if not. */
function save(program: string, outputs: Map<string, string>): void {
  const path = (infix: string) => program.replace(/\.py$/, `${infix}.out`);
  for (const infix of ["", ...Object.keys(SOFTWARE).map((version) => `.${version}`)]) {
    rmSync(path(infix), { force: true });
  }
  const differ = new Set(outputs.values()).size > 1;
  for (const [version, text] of outputs) writeFileSync(path(differ ? `.${version}` : ""), text);
}

/** Records the programs whose names start with one of `prefixes`, or all of them. */
export function record(prefixes: string[]): void {
  const starts = prefixes.length > 0 ? prefixes.map((prefix) => basename(prefix)) : [""];
  const programs = readdirSync(FOLDER)
    .filter((name) => name.endsWith(".py") && starts.some((start) => name.startsWith(start)))
    .map((name) => join(FOLDER, name));
  if (programs.length === 0) throw new TaskError(`No program in ${FOLDER} has such a name.`);

  const outputs = new Map(programs.map((program) => [program, new Map<string, string>()]));
  for (const version of Object.keys(SOFTWARE)) {
    const own = programs.filter((program) => versionsOf(program).includes(version));
    runOn(version, own).forEach(({ failed, stdout, stderr }, index) => {
      const program = own[index] ?? "";
      if (failed || stdout.trim() === "") {
        const cause = failed ? `failed:\n${stderr.slice(-2500)}` : "printed nothing.";
        console.error(`${program}, on ${version}, ${cause}`);
        outputs.delete(program);
      }
      outputs.get(program)?.set(version, stdout);
    });
  }
  for (const [program, byVersion] of outputs) save(program, byVersion);
  console.log(`Recorded ${outputs.size} of ${programs.length} programs.`);
  if (outputs.size < programs.length) throw new TaskError("The others keep their old output.");
}
