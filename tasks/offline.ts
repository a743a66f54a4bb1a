// Makes a built site work offline. It comes last, as it takes the hash of every file.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { type BuildOptions, buildSync } from "esbuild";
import { type Release, WORKER_FILE } from "../app/offline/release.ts";
import { rootOf } from "./site/frame.ts";

const REGISTER = "offline/register";
const REGISTER_TAG = /<script type="module" src="[./]*offline\/register\.js[^>]*><\/script>\n/;

function hashOf(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 16);
}

function hashesOf(site: string): Release["files"] {
  const paths = readdirSync(site, { recursive: true, encoding: "utf8" })
    .filter((path) => path !== WORKER_FILE && statSync(join(site, path)).isFile())
    .map((path) => path.replaceAll(sep, "/"));
  return Object.fromEntries(paths.sort().map((it) => [it, hashOf(readFileSync(join(site, it)))]));
}

/** The site's own pages are its folders' indexes. `embed.html` is a guest on other people's. */
function registerIn(site: string, page: string, version: string): void {
  const address = `${rootOf(page.replace(/index\.html$/, ""))}${REGISTER}.js?version=${version}`;
  const html = readFileSync(join(site, page), "utf8").replace(REGISTER_TAG, "");
  const tag = `<script type="module" src="${address}"></script>\n`;
  writeFileSync(join(site, page), html.replace("</head>", `${tag}</head>`));
}

/** Can be done again after a file has changed. */
export function addOffline(site: string, bundle: BuildOptions = { bundle: true }): void {
  const entryPoints = { [REGISTER]: "app/offline/register.ts" };
  buildSync({ ...bundle, format: "esm", outdir: site, entryPoints });
  const unstamped = hashesOf(site);
  const version = hashOf(JSON.stringify(unstamped));
  const pages = Object.keys(unstamped).filter((path) => basename(path) === "index.html");
  for (const page of pages) registerIn(site, page, version);
  const release: Release = { version, files: hashesOf(site) };
  buildSync({
    ...bundle,
    format: "iife",
    outfile: join(site, WORKER_FILE),
    entryPoints: ["app/offline/service-worker.ts"],
    define: { RELEASE: JSON.stringify(release) },
  });
}
