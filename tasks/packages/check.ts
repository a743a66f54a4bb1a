// Installs each package as a stranger would, outside the checkout, and tries a founding failure.

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, expect, type Page } from "@playwright/test";
import { unzipSync } from "fflate";
import type { TpuLabElement } from "../../app/element/types.ts";
import { launchOptions } from "../browser.ts";
import { run, TaskError } from "../commands.ts";
import { serve } from "../serve.ts";
import { environment, python } from "../setup/python.ts";
import { fileOf } from "./package.ts";
import { chosen, inScratch } from "./parts.ts";

const PROGRAM = readFileSync("content/examples/01-adapted-outside-scope/broken.py", "utf8");
const RULE = "variable-outside-scope";
const RAISED = "ValueError: Variable (";
const CHECKOUT = resolve(".");
const PATIENT = { timeout: 120_000 };

/** A command that must end with status 1, and say each of `texts`. */
function expectFailure(texts: string[], cwd: string, program: string, ...args: string[]): void {
  console.error(`$ ${[program, ...args].join(" ")}`);
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: "utf8" });
  const output = error?.message ?? stdout + stderr;
  if (status === 1 && texts.every((text) => output.includes(text))) return;
  throw new TaskError(`expected status 1 and ${texts.join(", ")}, but got ${status}:\n${output}`);
}

function tryCommand(folder: string): void {
  const command = join(folder, "bin/tpulab");
  writeFileSync(join(folder, "broken.py"), PROGRAM);
  expectFailure([RULE], folder, command, "check", "broken.py");
  expectFailure([RAISED], folder, command, "run", "broken.py");
}

/** The playground opens on the founding failure. The widget gets it as its code. */
async function tryPages(page: Page, site: string): Promise<void> {
  await page.goto(site);
  await expect(page.getByRole("region", { name: "Findings" })).toContainText(RULE, PATIENT);
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByRole("region", { name: "Output" })).toContainText(RAISED, PATIENT);

  await page.goto(new URL("host.html", site).href);
  const { report, result } = await page.evaluate(async (code) => {
    await customElements.whenDefined("tpu-lab");
    const lab = document.querySelector("tpu-lab") as TpuLabElement;
    lab.code = code;
    return { report: await lab.check(), result: await lab.run() };
  }, PROGRAM);
  expect(report.findings.map(({ rule }) => rule)).toContain(RULE);
  expect(result.error).toContain(RAISED);
}

async function trySite(folder: string): Promise<void> {
  expect(readFileSync(join(folder, "licenses.txt"), "utf8")).toContain("tree-sitter");
  const host = '<!doctype html><script type="module" src="tpu-lab.js"></script><tpu-lab></tpu-lab>';
  writeFileSync(join(folder, "host.html"), host);
  const browser = await chromium.launch(launchOptions());
  const { url, server } = await serve(0, "/vendor/tpulab/", folder);
  try {
    const page = await browser.newPage();
    await tryPages(page, url);
    // The service worker starts only if no file of the site is missing or changed.
    await page.waitForFunction(() => navigator.serviceWorker.controller, null, PATIENT);
  } finally {
    await browser.close();
    server.close();
  }
}

const CHECKS = {
  async site(folder: string) {
    for (const [path, bytes] of Object.entries(unzipSync(readFileSync(fileOf("site"))))) {
      if (path.endsWith("/")) continue;
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), bytes);
    }
    await trySite(join(folder, "tpulab"));
  },
  async npm(folder: string) {
    run("npm", "install", "--offline", "--no-audit", "--prefix", folder, fileOf("npm"));
    const user = join(folder, "user.ts");
    const lines = [
      'import type { TpuLabElement } from "tpulab";',
      'export type C = TpuLabElement["code"];',
    ];
    writeFileSync(user, lines.join("\n"));
    run("node_modules/.bin/tsc", "--ignoreConfig", "--noEmit", "--strict", user);
    await trySite(join(folder, "node_modules/tpulab"));
  },
  wheel(folder: string) {
    run(python("3"), "-m", "venv", folder);
    run(join(folder, "bin/pip"), "install", "--no-index", fileOf("wheel"));
    const files = Object.keys(unzipSync(readFileSync(fileOf("wheel"))));
    expect(files.join("\n")).toContain("LICENSE-THIRD-PARTY.txt");
    tryCommand(folder);
  },
  cargo(folder: string) {
    run("cargo", "install", "--locked", "--root", folder, "--git", pathToFileURL(CHECKOUT).href);
    tryCommand(folder);
  },
  hook(folder: string) {
    const preCommit = join(environment("pre-commit", "3", ["pre-commit==4.7.0"]), "pre-commit");
    const cell = { cell_type: "code", source: PROGRAM };
    const files = {
      "a.py": PROGRAM,
      "b.ipynb": JSON.stringify({ cells: [cell], nbformat: 4 }),
      "c.md": `\`\`\`python\n${PROGRAM}\`\`\`\n`,
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    run("git", "init", "--quiet", folder);
    run("git", "-C", folder, "add", ".");
    const args = ["try-repo", "--ref", "HEAD", CHECKOUT, "tpulab"];
    const places = Object.keys(files).map((name) => `--> ${name}:`);
    expectFailure([RULE, ...places], folder, preCommit, ...args);
  },
};

/** `cargo` and `hook` build the last commit. The others take what is in packages/. */
export async function checkPackages(names: string[]): Promise<void> {
  // The builds happen elsewhere, and share what they can with the checkout's.
  process.env.CARGO_TARGET_DIR = resolve(process.env.CARGO_TARGET_DIR ?? "target");
  for (const part of chosen(CHECKS, names)) {
    await inScratch(CHECKS[part]);
    console.log(`The ${part} package works.`);
  }
}
