// Finds or installs each of the other programs that a task may need, and gives its path.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { chromium as playwrightChromium } from "@playwright/test";
import { attempt, outputOf } from "../commands.ts";
import { apt, brew, CACHE, CONDA_BIN, conda, findProgram, provide } from "./installers.ts";
import { lockedCrate } from "./rust.ts";

/** Older releases, such as Debian 12's, do not know all that rustc emits. */
const OLDEST_BINARYEN = 121;

/** The command must be of the same version as the crate. */
export function wasmBindgen(): string {
  const { version } = lockedCrate("wasm-bindgen");
  const root = join(CACHE, `wasm-bindgen-${version}`);
  const matches = (program: string) => outputOf(program, "--version")?.split(" ")[1] === version;
  const options = ["--version", version, "--bin", "wasm-bindgen", "--debug", "--root", root];
  return provide(
    () => ["wasm-bindgen", join(root, "bin/wasm-bindgen")].find(matches),
    [() => attempt("cargo", "install", "wasm-bindgen-cli", ...options)],
    `wasm-bindgen-cli ${version} is missing, and cargo could not install it.`,
  );
}

export function wasmOpt(): string {
  const root = join(CACHE, "binaryen");
  const isRecent = (program: string) =>
    Number(outputOf(program, "--version")?.match(/version (\d+)/)?.[1]) >= OLDEST_BINARYEN;
  return provide(
    () => findProgram(["wasm-opt", join(root, "node_modules/.bin/wasm-opt")], isRecent),
    [
      conda(`binaryen>=${OLDEST_BINARYEN}`),
      brew("binaryen"),
      () => attempt("npm", "install", "--prefix", root, "binaryen"),
    ],
    `wasm-opt is missing. Install Binaryen ${OLDEST_BINARYEN} or later.`,
  );
}

export function shellcheck(): string {
  return provide(
    () => findProgram(["shellcheck"]),
    [apt("shellcheck"), brew("shellcheck"), conda("shellcheck")],
    "ShellCheck is missing. Install it, or install micromamba, which needs no sudo.",
  );
}

/** The GPU's native tests need an adapter. On Linux, Mesa's software driver is one on any machine. */
export function vulkanDriver(): void {
  if (process.platform !== "linux") return;
  const folder = "/usr/share/vulkan/icd.d";
  const isMesa = (name: string) => name.startsWith("lvp_icd");
  provide(
    () =>
      process.env.VK_ICD_FILENAMES ?? (existsSync(folder) ? readdirSync(folder) : []).find(isMesa),
    [apt("libvulkan1", "mesa-vulkan-drivers")],
    "Mesa's lavapipe is missing. Install it, or set VK_ICD_FILENAMES to another Vulkan driver.",
  );
}

/** A browser is started by its whole path. */
function onPath(...names: string[]): (string | undefined)[] {
  return names.map((name) => outputOf("sh", "-c", `command -v ${name}`));
}

export function chromium(): string {
  const find = () => {
    const candidates = [
      process.env.CHROMIUM,
      ...onPath("chromium", "chromium-browser", "google-chrome"),
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      playwrightChromium.executablePath(),
    ];
    return findProgram(candidates.filter((path) => path !== undefined));
  };
  return provide(
    find,
    [apt("chromium"), () => attempt("node_modules/.bin/playwright", "install", "chromium")],
    "Chromium is missing. Install it or Chrome, or set CHROMIUM to the path of either.",
  );
}

export function firefox(): string {
  const find = () => {
    const candidates = [
      process.env.FIREFOX,
      ...onPath("firefox-esr", "firefox"),
      "/Applications/Firefox.app/Contents/MacOS/firefox",
      join(CONDA_BIN, "FirefoxApp/firefox"),
    ];
    return findProgram(candidates.filter((path) => path !== undefined));
  };
  return provide(
    find,
    [apt("firefox-esr"), brew("firefox"), conda("firefox")],
    "Firefox is missing. Install it, or set FIREFOX to its path.",
  );
}
