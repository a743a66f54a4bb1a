// The learner's programs that are not in the editor, such as the one that a solution replaced.

import type { WorkStore } from "./work.ts";

export interface Version {
  item: string;
  code: string;
  /** How it came to be set aside, as in "From another tab". */
  origin: string;
  /** In milliseconds since 1970. */
  time: number;
}

type Items = Pick<WorkStore, "get" | "set" | "items">;

function versionIn(store: Items, item: string): Version[] {
  try {
    const { code, origin, time } = JSON.parse(store.get(item) ?? "");
    if (typeof code !== "string") return [];
    return [{ item, code, origin: String(origin), time: Number(time) }];
  } catch {
    // A damaged item stays where it is, and goes into an export.
    return [];
  }
}

/** Oldest first. */
export function versionsOf(store: Items, task: string): Version[] {
  return store.items(`${task}/version.`).flatMap((item) => versionIn(store, item));
}

/** Each has a name of its own, so that two tabs never write the same item. */
export function setAside(store: Items, task: string, code: string, origin: string): void {
  if (versionsOf(store, task).some((version) => version.code === code)) return;
  const time = Date.now();
  const name = `${time}-${Math.random().toString(36).slice(2, 8)}`;
  store.set(`${task}/version.${name}`, JSON.stringify({ code, origin, time }));
}
