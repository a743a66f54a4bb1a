// Receives the files and folders that are dropped on a page, or chosen in one of its pickers.

import { decode } from "../client/decode.ts";

export interface Received {
  /** From the folder that was dropped or chosen, with `/` between folders. */
  path: string;
  read(): Promise<File>;
}

const TEXT_MEGABYTES = 20;

function received(file: File): Received {
  return { path: file.webkitRelativePath || file.name, read: async () => file };
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, children] = [folder.createReader(), [] as FileSystemEntry[]];
  // Each call gives only the next hundred or so.
  const next = () => new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
  for (let some = await next(); some.length > 0; some = await next()) children.push(...some);
  return children;
}

async function filesIn(entry: FileSystemEntry): Promise<Received[]> {
  const path = entry.fullPath.replace(/^\//, "");
  if (entry.isFile) {
    const read = () =>
      new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [{ path, read }];
  }
  try {
    const children = await childrenOf(entry as FileSystemDirectoryEntry);
    return (await Promise.all(children.map(filesIn))).flat();
  } catch (error) {
    return [{ path, read: () => Promise.reject(error) }];
  }
}

function dropped({ items }: DataTransfer): Promise<Received[][]> {
  const each = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : file ? [received(file)] : [];
  });
  return Promise.all(each);
}

/** It captures, or an editor would paste a dropped file into its text. */
export function onDrop(receive: (files: Received[]) => void): void {
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    const listener = async (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("receiving", type === "dragover");
      if (type === "drop") receive((await dropped(event.dataTransfer)).flat());
    };
    window.addEventListener(type, listener, { capture: true });
  }
}

export function onPick(picker: HTMLInputElement, receive: (files: Received[]) => void): void {
  picker.addEventListener("change", () => {
    receive([...(picker.files ?? [])].map(received));
    // So that the same file can be chosen again.
    picker.value = "";
  });
}

/** Rejects with a clause, such as "it is larger than 20 MB". */
export async function bytesOf({ read }: Received, megabytes: number): Promise<Uint8Array> {
  const unreadable = () => Promise.reject(new Error("the browser cannot read it"));
  const file = await read().catch(unreadable);
  if (file.size > megabytes * 1e6) throw new Error(`it is larger than ${megabytes} MB`);
  return new Uint8Array(await file.arrayBuffer().catch(unreadable));
}

export async function textOf(file: Received): Promise<string> {
  return decode(await bytesOf(file, TEXT_MEGABYTES)).replace(/\r\n?/g, "\n");
}

/** `text` as part of a file's name that every system takes. */
export function fileNamePart(text: string): string {
  const safe = text.replace(/[\p{C}<>:"/\\|?*]/gu, "_").replace(/^[. ]+|[. ]+$/g, "");
  return [...safe].slice(0, 50).join("") || "_";
}
