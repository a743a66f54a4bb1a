// Hands the visitor a file: any text, or a program as a notebook for Colab.

import { statedSetting } from "./directive.ts";
import { paragraphsOf } from "./paragraphs.ts";

export function download(name: string, content: string | Blob): void {
  const link = document.createElement("a");
  // With a text type, some browsers add `.txt` to the name.
  const type = "application/octet-stream";
  link.href = URL.createObjectURL(
    content instanceof Blob ? content : new Blob([content], { type }),
  );
  link.download = name;
  link.click();
  // Some browsers read the blob only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The JSON of a notebook, in nbformat 4.5, that asks Colab for a TPU unless the target is `cpu`. */
export function notebookOf(code: string): string {
  const cells = paragraphsOf(code).map((source, index) => ({
    cell_type: "code",
    execution_count: null,
    id: `cell-${index + 1}`,
    metadata: {},
    outputs: [],
    source: source.split(/(?<=\n)/),
  }));
  // No `colab` section: a check would take it as evidence of where the notebook has run.
  const metadata = {
    ...(statedSetting(code, "target") === "cpu" ? {} : { accelerator: "TPU" }),
    kernelspec: { display_name: "Python 3", language: "python", name: "python3" },
    language_info: { name: "python" },
  };
  return `${JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}
