// Adds imported items to the saved ones. No saved text is replaced: where two programs differ, both
// are kept.

import * as storage from "../client/storage.ts";
import type { Items } from "./backup.ts";
import { setAside } from "./versions.ts";

/** How many of the imported items met each fate. */
export interface Merged {
  added: number;
  /** It was here, or what is here goes further. */
  known: number;
  /** A program that differs from the one here, and now stands beside it. */
  beside: number;
  /** Something else that differs, such as an answer. The one here stays. */
  passedOver: number;
  /** The storage is blocked or full. */
  refused: number;
}

type Fate = keyof Merged;

/** The playground's names, as app/web/src/page/drafts.rs has them. */
const FILE_NAME = "file.";
const FILE_TEXT = "draft.file/";
const DRAFT = "draft.";

function add(name: string, value: string): Fate {
  return storage.write(name, value) ? "added" : "refused";
}

/** Files are numbered in each browser by itself, so an imported one takes a new number. */
function addFile(fileName: string, text: string, fate: Fate): Fate {
  if (storage.names(FILE_TEXT).some((name) => storage.read(name) === text)) return "known";
  const numbers = storage.names(FILE_NAME).map((name) => Number(name.slice(FILE_NAME.length)) || 0);
  const number = Math.max(0, ...numbers) + 1;
  if (!storage.write(FILE_TEXT + number, text)) return "refused";
  if (storage.write(FILE_NAME + number, fileName)) return fate;
  storage.write(FILE_TEXT + number, null);
  return "refused";
}

function addVersion(task: string, code: string): Fate {
  let fate: Fate = "known";
  const set = (name: string, value: string | null) => {
    fate = storage.write(name, value) ? "beside" : "refused";
  };
  setAside({ get: storage.read, items: storage.names, set }, task, code, "Imported");
  return fate;
}

function mergeItem(name: string, value: string, imported: Items): Fate {
  if (name.startsWith(FILE_TEXT)) {
    const fileName = imported.get(FILE_NAME + name.slice(FILE_TEXT.length));
    return addFile(fileName ?? "imported.py", value, "added");
  }
  const here = storage.read(name);
  if (here === null) return add(name, value);
  if (here === value) return "known";
  if (name.startsWith(DRAFT)) {
    const program = name.slice(DRAFT.length).replaceAll("/", "-");
    return addFile(`imported-${program}.py`, value, "beside");
  }
  if (name.endsWith("/code")) return addVersion(name.slice(0, -"/code".length), value);
  if (name.endsWith("/hints")) return Number(value) > Number(here) ? add(name, value) : "known";
  return "passedOver";
}

export function merge(imported: Items): Merged {
  const merged = { added: 0, known: 0, beside: 0, passedOver: 0, refused: 0 };
  for (const [name, value] of imported) {
    // A file's name comes along with its text.
    if (!name.startsWith(FILE_NAME)) merged[mergeItem(name, value, imported)] += 1;
  }
  return merged;
}
