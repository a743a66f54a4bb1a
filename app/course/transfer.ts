// The buttons that export and import saved work, and what they report.

import { download } from "../client/save.ts";
import { part } from "../site/part.ts";
import { BackupError, readBackup, savedItems, writeBackup } from "./backup.ts";
import { type Merged, merge } from "./merge.ts";

/** A browser stores a quarter of this at most. */
const LARGEST_BYTES = 40_000_000;

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

function report({ added, known, beside, passedOver, refused }: Merged): string {
  const sentences = [
    refused > 0 &&
      `This browser’s storage is blocked or full, and refused ${count(refused, "item")}: keep the file.`,
    `Imported ${count(added + beside, "item")}${known > 0 ? `, and already had ${known}` : ""}.`,
    beside > 0 &&
      `Kept both copies of ${count(beside, "program")}: the imported one is under “Your other versions” in a lesson, or among the playground’s files.`,
    passedOver > 0 &&
      `For ${count(passedOver, "other item")}, such as an answer, this browser’s own stays.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

async function importFile(file: File): Promise<string> {
  try {
    if (file.size > LARGEST_BYTES) throw new BackupError("it is larger than any export");
    return report(merge(readBackup(await file.text())));
  } catch (error) {
    return `${file.name} was not imported: ${(error as Error).message}.`;
  }
}

function exportWork(): string {
  const items = savedItems();
  if (items.size === 0) return "This browser has no saved work to export.";
  const name = `tpulab-work-${new Date().toISOString().slice(0, 10)}.json`;
  download(name, writeBackup(items));
  return `Exported your work as ${name}.`;
}

export function activateTransfer(root: HTMLElement, onImported: () => void): void {
  const status = part(root, "[role=status]");
  const picker = part<HTMLInputElement>(root, "input");
  part(root, "[data-action=export]").addEventListener("click", () => {
    status.textContent = exportWork();
  });
  part(root, "[data-action=import]").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const [file] = picker.files ?? [];
    if (!file) return;
    status.textContent = await importFile(file);
    // Otherwise the same file could not be chosen again.
    picker.value = "";
    onImported();
  });
}
