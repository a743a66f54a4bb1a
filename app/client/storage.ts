// The browser's `localStorage`, which may be blocked or full: nothing here throws.
//
// The format's version is in every key, so no version of the site overwrites another's work.

const VERSION = 1;
const PREFIX = `tpulab.v${VERSION}.`;

function attempt<T>(action: (storage: Storage) => T): T | undefined {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}

function allKeys(): string[] {
  return attempt((storage) => Object.keys(storage)) ?? [];
}

/** The names of the stored items that start with `start`. */
export function names(start = ""): string[] {
  const keys = allKeys().filter((key) => key.startsWith(PREFIX + start));
  return keys.map((key) => key.slice(PREFIX.length)).sort();
}

export function read(name: string): string | null {
  return attempt((storage) => storage.getItem(PREFIX + name)) ?? null;
}

/** Says whether the browser took it. Null removes the item. */
export function write(name: string, value: string | null): boolean {
  const isWritten = attempt((storage) => {
    if (value === null) storage.removeItem(PREFIX + name);
    else storage.setItem(PREFIX + name, value);
    return true;
  });
  return isWritten ?? false;
}

export function isWritable(): boolean {
  return write("probe", "probe") && write("probe", null);
}

export function holdsNewerWork(): boolean {
  return allKeys().some((key) => Number(/^tpulab\.v(\d+)\./.exec(key)?.[1]) > VERSION);
}

/** Hears of what another tab stores, or stored while this page waited in the browser's history. */
export function onChangeElsewhere(listener: () => void): void {
  window.addEventListener("storage", listener);
  window.addEventListener("pageshow", ({ persisted }) => persisted && listener());
}
