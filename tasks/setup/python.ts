// Python environments in tpulab's cache, for the tasks that need one.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, outputOf, run, TaskError } from "../commands.ts";
import { apt, brew, CACHE, conda, findProgram, provide } from "./installers.ts";

export function python(version: string): string {
  const works = (program: string) =>
    outputOf(program, "-c", "import ensurepip, sys; print(sys.version)")?.startsWith(version) ??
    false;
  return provide(
    () => findProgram([`python${version}`, "python3"], works),
    [apt(`python${version}-venv`), brew(`python@${version}`), conda(`python=${version}`)],
    `Python ${version} with venv is missing. Install it, or micromamba, and try again.`,
  );
}

/** The `bin` folder of an environment that holds `requirements`. */
export function environment(name: string, version: string, requirements: string[]): string {
  const root = join(CACHE, name);
  const [bin, receipt] = [join(root, "bin"), join(root, "requirements.txt")];
  const installed = existsSync(receipt) ? readFileSync(receipt, "utf8").split("\n") : [];
  if (requirements.every((requirement) => installed.includes(requirement))) return bin;

  run(python(version), "-m", "venv", root);
  if (!attempt(join(bin, "python"), "-m", "pip", "install", "--quiet", ...requirements)) {
    throw new TaskError(`pip could not install ${requirements.join(", ")}.`);
  }
  writeFileSync(receipt, requirements.join("\n"));
  return bin;
}
