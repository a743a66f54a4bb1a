// A learner's work on one lesson or exercise, as small named items. docs/course.md lists them.

import * as storage from "../client/storage.ts";

export interface WorkStore {
  get(item: string): string | null;
  /** Null removes the item. */
  set(item: string, value: string | null): void;
  /** The items whose names start with `start`, in order. */
  items(start: string): string[];
  /** What the learner must be told about saving, if anything. */
  warning(): string | null;
  /** Calls `listener` after any change, by this tab or another. */
  watch(listener: () => void): void;
}

const CANNOT_SAVE =
  "This browser cannot save your work, because its storage is blocked or full. " +
  "It lasts until you leave the page, so download any program that you want to keep.";
const NEWER_WORK =
  "A newer version of tpulab has saved work in this browser. " +
  "This page cannot read that work, and leaves it as it is. Reload to update.";

export function storageWarning(canSave = storage.isWritable()): string | null {
  if (!canSave) return CANNOT_SAVE;
  return storage.holdsNewerWork() ? NEWER_WORK : null;
}

/** Lasts as long as the page, as for a preview. */
export function unsavedWork(): WorkStore {
  const values = new Map<string, string>();
  const listeners: (() => void)[] = [];
  return {
    get: (item) => values.get(item) ?? null,
    set(item, value) {
      if (value === null) values.delete(item);
      else values.set(item, value);
      for (const listener of listeners) listener();
    },
    items: (start) => [...values.keys()].filter((item) => item.startsWith(start)).sort(),
    warning: () => null,
    watch: (listener) => listeners.push(listener),
  };
}

/** Kept in the browser. What the browser refuses lasts as long as the page. */
export function savedWork(id: string): WorkStore {
  const prefix = `work.${id}/`;
  const waiting = new Map<string, string | null>();
  const listeners: (() => void)[] = [];
  let canSave = storage.isWritable();

  /** In order, and no further than a refusal: a draft is not replaced until its copy is safe. */
  const flush = () => {
    for (const [item, value] of waiting) {
      if (!storage.write(prefix + item, value)) break;
      waiting.delete(item);
    }
    canSave = waiting.size === 0;
  };
  const get = (item: string) =>
    waiting.has(item) ? (waiting.get(item) ?? null) : storage.read(prefix + item);

  return {
    get,
    set(item, value) {
      waiting.delete(item);
      waiting.set(item, value);
      flush();
      for (const listener of listeners) listener();
    },
    items(start) {
      const stored = storage.names(prefix).map((name) => name.slice(prefix.length));
      const all = [...new Set([...stored, ...waiting.keys()])];
      return all.filter((item) => item.startsWith(start) && get(item) !== null).sort();
    },
    warning: () => storageWarning(canSave),
    watch(listener) {
      listeners.push(listener);
      storage.onChangeElsewhere(listener);
    },
  };
}

export function hasPassed(store: WorkStore, task: string): boolean {
  return store.get(`${task}/passed`) !== null;
}
