// The crates and the npm packages that go into what we ship, from the lockfiles.

import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { cargoMetadata } from "../setup/rust.ts";
import { type Component, componentIn } from "./component.ts";

interface LockedPackage {
  version: string;
  license?: string;
  dev?: true;
}

/** What the packages `roots` link for `platform`, with the macros that write code into them. */
export function crates(roots: string[], platform: string): Component[] {
  const { packages, resolve } = cargoMetadata("--filter-platform", platform);
  const linked = new Set(packages.filter(({ name }) => roots.includes(name)));
  for (const crate of linked) {
    if (crate.targets.some(({ kind }) => kind.includes("proc-macro"))) continue;
    const edges = resolve.nodes.find(({ id }) => id === crate.id)?.deps ?? [];
    const normal = edges.filter((edge) => edge.dep_kinds.some(({ kind }) => kind === null));
    for (const it of packages) if (normal.some(({ pkg }) => pkg === it.id)) linked.add(it);
  }
  return [...linked]
    .filter(({ source }) => source !== null)
    .map((it) =>
      componentIn(dirname(it.manifest_path), { ...it, name: `${it.name} ${it.version}` }),
    );
}

/** All that are not for development, which is a few more than the bundler takes. */
export function npmPackages(): Component[] {
  const lock = JSON.parse(readFileSync("package-lock.json", "utf8"));
  return Object.entries<LockedPackage>(lock.packages)
    .filter(([folder, { dev }]) => folder && !dev)
    .map(([folder, { version, license }]) => {
      const name = `${folder.split("node_modules/").at(-1)} ${version}`;
      return componentIn(folder, { name, license });
    });
}
