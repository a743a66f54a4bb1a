// All saved work as one file, and the reading of such a file.

import * as storage from "../client/storage.ts";

const FORMAT = "tpulab-work";
const VERSION = 1;
/** Which program the playground shows is no work. */
const NOT_WORK = ["open"];

/** Stored items by their names. */
export type Items = Map<string, string>;

/** Its message is a clause that says what is wrong with the file. */
export class BackupError extends Error {}

export function savedItems(): Items {
  const names = storage.names().filter((name) => !NOT_WORK.includes(name));
  return new Map(names.map((name) => [name, storage.read(name) ?? ""]));
}

export function writeBackup(items: Items): string {
  const backup = { format: FORMAT, version: VERSION, items: Object.fromEntries(items) };
  return `${JSON.stringify(backup, null, 2)}\n`;
}

function parse(text: string): Record<string, unknown> {
  if (!text.trim()) throw new BackupError("it is empty");
  try {
    return Object(JSON.parse(text));
  } catch {
    throw new BackupError("it is not JSON, or it is cut off");
  }
}

export function readBackup(text: string): Items {
  const { format, version, items } = parse(text);
  if (format !== FORMAT) throw new BackupError("it is not a file that “Export my work” wrote");
  if (typeof version === "number" && version > VERSION) {
    throw new BackupError(
      `it is from a newer tpulab (version ${version} of the format; this page reads ${VERSION})`,
    );
  }
  if (version !== VERSION) throw new BackupError("it does not state a version of the format");
  if (typeof items !== "object" || items === null || Array.isArray(items)) {
    throw new BackupError("it has no table of items");
  }
  const entries = Object.entries(items).filter(([name]) => !NOT_WORK.includes(name));
  const [damaged] = entries.find(([, value]) => typeof value !== "string") ?? [];
  if (damaged !== undefined) throw new BackupError(`its item “${damaged}” is not text`);
  return new Map(entries);
}
