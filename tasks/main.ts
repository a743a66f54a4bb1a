// The task runner behind ./dev, for people and CI alike.

import { join } from "node:path";
import { DEVELOPMENT_HEADER } from "../app/offline/release.ts";
import { bench } from "./bench/bench.ts";
import { build } from "./build.ts";
import { run, TaskError } from "./commands.ts";
import { fuzz } from "./fuzz.ts";
import { measureNotebooks } from "./notebooks/measure.ts";
import { checkPackages } from "./packages/check.ts";
import { makePackages } from "./packages/package.ts";
import { record } from "./record/record.ts";
import { screenshot } from "./screenshot.ts";
import { serve } from "./serve.ts";
import { chromium, firefox, shellcheck, vulkanDriver } from "./setup/programs.ts";
import { environment } from "./setup/python.ts";
import { setUpRust, setUpRustLinters, WASM_TARGET } from "./setup/rust.ts";
import { checkSize } from "./size.ts";
import { WASM_CRATES } from "./wasm.ts";

interface Task {
  summary: string;
  needsNoRust?: true;
  perform(args: string[]): void | Promise<void>;
}

function lintPython(): void {
  const bin = environment("python-linters", "3", ["mypy==2.5.0", "ruff==0.17.8"]);
  run(join(bin, "ruff"), "format", "--check");
  run(join(bin, "ruff"), "check");
  run(join(bin, "mypy"));
}

function lint(): void {
  setUpRustLinters();
  run("cargo", "fmt", "--all", "--check");
  run("node_modules/.bin/biome", "ci", "--error-on-warnings");
  run("node_modules/.bin/tsc");
  lintPython();
  run(shellcheck(), "dev", ".ci/run");
  run("cargo", "clippy", "--workspace", "--all-targets", "--", "-D", "warnings");
  run("cargo", "clippy", "--target", WASM_TARGET, ...WASM_CRATES, "--", "-D", "warnings");
}

function testInBrowser(args: string[]): void {
  process.env.CHROMIUM = chromium();
  process.env.FIREFOX = firefox();
  run("node_modules/.bin/playwright", "test", "--config", "tests/browser", ...args);
}

const TASKS: Record<string, Task> = {
  serve: {
    summary: "Build the playground and serve it. Takes a port; the default is 8080.",
    async perform([port = "8080"]) {
      if (!/^\d+$/.test(port) || Number(port) > 65535) throw new TaskError(`${port} is no port.`);
      await build();
      const { url, server } = await serve(Number(port));
      server.prependListener("request", (_, response) => response.setHeader(DEVELOPMENT_HEADER, 1));
      console.log(`The playground is at ${url}`);
    },
  },
  test: {
    summary: "Run the linters, the Rust tests, the size check and the browser tests.",
    async perform() {
      lint();
      vulkanDriver();
      run("cargo", "test", "--workspace");
      await build();
      checkSize();
      testInBrowser([]);
    },
  },
  "test-browser": {
    summary: "Build the site and run only the browser tests. Takes Playwright's arguments.",
    async perform(args) {
      // The classroom's tests compare the page with the command.
      run("cargo", "build", "--workspace", "--bin", "tpulab");
      await build();
      testInBrowser(args);
    },
  },
  build: {
    summary: "Build the site into dist/ and check its size.",
    async perform() {
      await build();
      checkSize();
    },
  },
  package: {
    summary: "Make the packages in packages/. Takes site, npm, wheel and --no-build.",
    perform: makePackages,
  },
  "check-packages": {
    summary: "Install and try each package. Takes site, npm, wheel, cargo and hook.",
    perform: checkPackages,
  },
  bench: {
    summary:
      "Compare speed with other libraries. Takes contests' names, --rounds=N and --no-build.",
    perform: bench,
  },
  fuzz: {
    summary: "Fuzz the readers and the evaluator. Takes targets' names and --seconds=N for each.",
    perform: fuzz,
  },
  lint: { summary: "Run the format checks, the linters and the type checker.", perform: lint },
  notebooks: {
    summary: "Measure the check on public notebooks. Takes their folder; reads TPULAB_BINARY.",
    perform: measureNotebooks,
  },
  record: {
    summary: "Record the conformance programs on real TensorFlow. Takes the starts of names.",
    needsNoRust: true,
    perform: record,
  },
  "support-table": {
    summary: "Write docs/support.md from the libraries' tables.",
    perform() {
      process.env.TPULAB_WRITE_SUPPORT_TABLE = "1";
      run("cargo", "test", "--package", "tpulab-engine", "--test", "support_table");
    },
  },
  screenshot: {
    summary: "Build the site and write docs/playground.png from it.",
    async perform() {
      await build();
      await screenshot();
    },
  },
};

const [name = "help", ...args] = process.argv.slice(2);
const task = Object.hasOwn(TASKS, name) ? TASKS[name] : undefined;
if (task) {
  try {
    if (!task.needsNoRust) setUpRust();
    await task.perform(args);
  } catch (error) {
    if (!(error instanceof TaskError)) throw error;
    console.error(`dev: ${error.message}`);
    process.exitCode = 1;
  }
} else {
  if (!["help", "--help", "-h"].includes(name)) {
    console.error(`dev: there is no task called ${name}.\n`);
    process.exitCode = 2;
  }
  const rows = Object.entries(TASKS).map(([name, { summary }]) => `  ${name.padEnd(16)}${summary}`);
  console.log(["Usage: ./dev TASK. Each task installs what it needs.", "", ...rows].join("\n"));
}
