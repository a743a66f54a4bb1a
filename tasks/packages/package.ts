// Makes the packages in packages/: the site's archive, the npm tarball and the Python wheel.

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { zipSync } from "fflate";
import { build, DIST } from "../build.ts";
import { run, TaskError } from "../commands.ts";
import { commandNotices } from "../notices/notices.ts";
import { environment } from "../setup/python.ts";
import { lockedCrate } from "../setup/rust.ts";
import { chosen, inScratch } from "./parts.ts";

const PACKAGES = resolve("packages");
/** pyproject.toml's `license-files` takes this in if it is there. */
const WHEEL_NOTICES = "LICENSE-THIRD-PARTY.txt";
const ENDINGS = { site: ".zip", npm: ".tgz", wheel: ".whl" };

export type Package = keyof typeof ENDINGS;

function version(): string {
  return lockedCrate("tpulab-cli").version;
}

function packSite(): void {
  const entries = readdirSync(DIST, { recursive: true, withFileTypes: true });
  const paths = entries.filter((it) => it.isFile()).map((it) => join(it.parentPath, it.name));
  const files = paths.map((path) => [
    relative(DIST, path).replaceAll(sep, "/"),
    readFileSync(path),
  ]);
  const tpulab = {
    ...Object.fromEntries(files),
    LICENSE: readFileSync("LICENSE"),
    // Or GitHub Pages turns the lessons' Markdown into pages, when it serves a branch.
    ".nojekyll": new Uint8Array(),
  };
  writeFileSync(join(PACKAGES, `tpulab-site-${version()}.zip`), zipSync({ tpulab }));
}

async function packForNpm(): Promise<void> {
  const widget = { types: "./tpu-lab.d.ts", default: "./tpu-lab.js" };
  const manifest = {
    name: "tpulab",
    version: version(),
    description: "Find TensorFlow's TPU mistakes without a TPU: the <tpu-lab> element and its site",
    license: "Apache-2.0",
    type: "module",
    types: widget.types,
    exports: { ".": widget, "./*": "./*" },
  };
  await inScratch((folder) => {
    cpSync(DIST, folder, { recursive: true });
    cpSync("LICENSE", join(folder, "LICENSE"));
    cpSync(new URL("npm-readme.md", import.meta.url), join(folder, "README.md"));
    writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    run("npm", "pack", "--silent", "--pack-destination", PACKAGES, folder);
  });
}

function packWheel(): void {
  const bin = environment("maturin", "3", ["maturin==1.16.0"]);
  writeFileSync(WHEEL_NOTICES, commandNotices());
  try {
    run(join(bin, "maturin"), "build", "--release", "--out", PACKAGES);
  } finally {
    rmSync(WHEEL_NOTICES);
  }
}

function filesOf(part: Package): string[] {
  mkdirSync(PACKAGES, { recursive: true });
  const names = readdirSync(PACKAGES).filter((name) => name.endsWith(ENDINGS[part]));
  return names.map((name) => join(PACKAGES, name));
}

export function fileOf(part: Package): string {
  const [file] = filesOf(part);
  if (!file) throw new TaskError(`packages/ has no ${part} package. Run ./dev package ${part}.`);
  return file;
}

/** `--no-build` takes the site that is in dist/. */
export async function makePackages(args: string[]): Promise<void> {
  const makers = { site: packSite, npm: packForNpm, wheel: packWheel };
  const parts = chosen(
    makers,
    args.filter((argument) => argument !== "--no-build"),
  );
  if (!args.includes("--no-build") && parts.some((part) => part !== "wheel")) await build();
  for (const part of parts) {
    for (const earlier of filesOf(part)) rmSync(earlier);
    await makers[part]();
    console.log(`Made ${relative(".", fileOf(part))}`);
  }
}
