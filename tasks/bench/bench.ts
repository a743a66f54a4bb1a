// The benchmark: every contest in one page of one Chromium. The page is not cross-origin isolated,
// as a docs site is not, so every library has one thread.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { Engine } from "../../tests/browser/engine.ts";
import { launchOptions } from "../browser.ts";
import { build } from "../build.ts";
import { TaskError } from "../commands.ts";
import { serve } from "../serve.ts";
import { holdNotebooks } from "./checks.ts";
import { hold } from "./contest.ts";
import { CONTESTS } from "./contests.ts";
import { installPeers, servePeers } from "./peers.ts";
import { hasHardware, tally, WEBGPU_FLAGS } from "./webgpu.ts";

const KEYS = CONTESTS.map(({ key }) => key);
const USAGE = `Usage: ./dev bench [--no-build] [--rounds=N] [--notebooks=FOLDER] [${KEYS.join("|")}]...`;

function parse(args: string[]) {
  const options = {
    "no-build": { type: "boolean" },
    rounds: { type: "string" },
    notebooks: { type: "string" },
  } as const;
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const rounds = Number(values.rounds ?? 9);
  const isUnderstood =
    Object.keys(values).every((name) => Object.hasOwn(options, name)) &&
    positionals.every((key) => KEYS.includes(key));
  if (!isUnderstood || !Number.isInteger(rounds) || rounds < 1) throw new TaskError(USAGE);
  const contests = CONTESTS.filter(({ key }) => !positionals.length || positionals.includes(key));
  return { builds: !values["no-build"], rounds, contests, notebooks: values.notebooks };
}

export async function bench(args: string[]): Promise<void> {
  const { builds, rounds, contests, notebooks } = parse(args);
  if (builds) await build();
  installPeers();
  const browser = await chromium.launch(launchOptions(WEBGPU_FLAGS));
  const { url, server } = await serve(0);
  try {
    const page = await browser.newPage();
    await servePeers(page, url);
    const arena = { page, engine: await Engine.open(page, url) };
    console.log(`Chromium ${browser.version()}, ${cpus()[0]?.model}, ${rounds} rounds`);
    for (const contest of contests) {
      const table =
        contest.gpuSteps && !(await hasHardware(page))
          ? tally(contest, arena, contest.gpuSteps)
          : hold(contest, arena, rounds);
      console.log(`\n${await table}`);
    }
    if (typeof notebooks === "string")
      console.log(`\n${await holdNotebooks(notebooks, arena, rounds)}`);
  } finally {
    await browser.close();
    server.close();
  }
}
