// Keeps a gallery of pictures in step with a `<tpu-lab>` element.

import type { Picture } from "../client/exercise.ts";
import type { TpuLabElement } from "../element/types.ts";
import { Gallery } from "./gallery.ts";

/** Fills `host` with these `kinds` of picture, drawn from each run of `lab`. */
export function attachPictures(host: HTMLElement, lab: TpuLabElement, kinds: Picture[]): void {
  const gallery = new Gallery(host, kinds, (line) => lab.reveal(line));
  const noteCode = () => gallery.noteCode(lab.code);
  lab.addEventListener("tpulab-result", ({ detail }) => {
    // A task that keeps its findings from the learner must not give them away here.
    const isSecret = lab.getAttribute("findings") === "hidden" && detail.record !== null;
    gallery.show(isSecret ? { ...detail, record: { ...detail.record, findings: [] } } : detail);
    noteCode();
  });
  lab.addEventListener("tpulab-change", noteCode);
  // Setting `code` fires no change, but it is checked.
  lab.addEventListener("tpulab-findings", noteCode);
}
