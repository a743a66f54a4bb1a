// Takes in the files that are dropped on the playground or picked in it.

import { decode } from "../client/decode.ts";

/** Notebooks are mostly saved pictures, so they may be far larger than a script. */
const MEGABYTES = { py: 2, ipynb: 50 };
const DATA_MEGABYTES = 50;
const DATA_ENDING = /\.(csv|tsv|txt|json|npy|npz)$/i;

async function bytesOf(file: File, megabytes: number, advice = ""): Promise<Uint8Array> {
  if (file.size > megabytes * 1e6) throw new Error(`it is larger than ${megabytes} MB${advice}`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("the browser cannot read it");
  });
  return new Uint8Array(bytes);
}

async function textOf(file: File): Promise<string> {
  const ending = file.name.match(/\.(py|ipynb)$/i)?.[1]?.toLowerCase();
  if (ending !== "py" && ending !== "ipynb") {
    throw new Error(
      "it is not a program (.py, .ipynb) or data (.csv, .tsv, .txt, .json, .npy, .npz)",
    );
  }
  const advice = ending === "ipynb" ? "; clear its outputs and try again" : "";
  const bytes = await bytesOf(file, MEGABYTES[ending], advice);
  // A notebook is downloaded again byte for byte.
  return decode(bytes, { keepsUtf8Mark: ending === "ipynb" });
}

/** Reports each file that is dropped on the page or chosen in its picker. */
export function receiveFiles(
  onFile: (name: string, text: string) => void,
  onData: (name: string, bytes: Uint8Array) => void,
  onRefusal: (name: string, cause: string) => void,
): void {
  const receive = async (files: File[]) => {
    const refusals: [string, string][] = [];
    for (const file of files) {
      const received = DATA_ENDING.test(file.name)
        ? bytesOf(file, DATA_MEGABYTES).then((bytes) => onData(file.name, bytes))
        : textOf(file).then((text) => onFile(file.name, text));
      await received.catch((error: Error) => refusals.push([file.name, error.message]));
    }
    // Last, since opening a file clears a refusal.
    for (const refusal of refusals) onRefusal(...refusal);
  };

  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.files)) return;
    void receive([...target.files]);
    // So that the same file can be chosen again.
    target.value = "";
  });

  // These capture, or the editor would paste a dropped file into the open draft.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("receiving", type === "dragover");
      if (type === "drop") void receive([...event.dataTransfer.files]);
    };
    window.addEventListener(type, listener, { capture: true });
  }
}
