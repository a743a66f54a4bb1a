// The libraries that tpulab is compared with. They are installed into the cache, and each script in
// peers/ is bundled with them and served to the benchmark's page.

import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { buildSync } from "esbuild";
import { run } from "../commands.ts";
import { CACHE } from "../setup/installers.ts";
import type { Entrant } from "./contest.ts";

const SOURCES = "tasks/bench/peers";
const FOLDER = join(CACHE, "peers");
const MODULES = join(FOLDER, "node_modules");

export function installPeers(): void {
  const [lock, receipt] = [join(SOURCES, "package-lock.json"), join(MODULES, ".installed-lock")];
  if (existsSync(receipt) && readFileSync(receipt).equals(readFileSync(lock))) return;
  mkdirSync(FOLDER, { recursive: true });
  for (const name of ["package.json", "package-lock.json"]) {
    copyFileSync(join(SOURCES, name), join(FOLDER, name));
  }
  run("npm", "ci", "--ignore-scripts", "--prefix", FOLDER);
  copyFileSync(lock, receipt);
}

/** Serves `peers/NAME.js`, and the installed files as `peers/node_modules/...`. */
export async function servePeers(page: Page, site: string): Promise<void> {
  const base = `${site}peers/`;
  await page.route(`${base}**`, (route) => {
    const path = route.request().url().slice(base.length);
    if (path.startsWith("node_modules/")) return route.fulfill({ path: join(FOLDER, path) });
    const { outputFiles } = buildSync({
      entryPoints: [join(SOURCES, path.replace(/js$/, "ts"))],
      nodePaths: [MODULES],
      bundle: true,
      format: "esm",
      write: false,
    });
    return route.fulfill({ contentType: "text/javascript", body: outputFiles[0]?.text });
  });
}

/** An entrant whose lap is a function that `peers/SCRIPT.ts` exports, called in the page. */
export function peer(name: string, script: string, exported: string, ...args: unknown[]): Entrant {
  const call = `import("./peers/${script}.js").then((it) => it.${exported}(...${JSON.stringify(args)}))`;
  return { name, lap: ({ page }) => page.evaluate(call) };
}
