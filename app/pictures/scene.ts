// What every picture is given, and the parts that all of them are made of.

import type { Finding } from "../element/types.ts";
import { button, type Child, html, prose } from "./elements.ts";
import type { Place, Run, RunRecord } from "./record.ts";
import { ending } from "./wording.ts";

export type Reveal = (line: number, cell?: number) => void;

export interface Scene {
  run: Run;
  record: RunRecord;
  reveal: Reveal;
  /** Ends what a picture has started, when another run takes this one's place. */
  signal: AbortSignal;
}

/** `caption` is one sentence, with code between backticks. */
export function figure(caption: string, ...parts: Child[]): HTMLElement {
  return html("figure", "picture", html("figcaption", "", prose(caption)), parts);
}

/** A link to the line of `subject`. Code that the editor does not hold gets none. */
export function lineLink({ reveal }: Scene, place: Place | null, subject: string): Child {
  if (!place || place.path !== undefined) return null;
  const where = `${place.cell === undefined ? "" : `cell ${place.cell}, `}line ${place.line}`;
  const link = button("picture-link", () => reveal(place.line, place.cell), where);
  link.setAttribute("aria-label", `${subject}, ${where}`);
  return link;
}

export function footnote(...parts: Child[]): HTMLElement {
  return html("p", "picture-footnote", parts);
}

/** What a finding says, or one of its remarks. */
export function flag({ severity }: Finding, message: string, link: Child = null): HTMLElement {
  const attributes = { class: "picture-flag", "data-severity": severity };
  return html("p", attributes, html("b", "", severity), " ", prose(message), " ", link);
}

/** The run's findings of these rules. */
export function flagsOf(scene: Scene, rules: string[]): HTMLElement[] {
  const findings = scene.record.findings.filter(({ rule }) => rules.includes(rule));
  return findings.slice(0, 4).map((it) => flag(it, it.message, lineLink(scene, it, it.rule)));
}

/** Says that an error came before `event`, or else `otherwise`. */
export function whyNot({ run }: Scene, event: string, otherwise: string): string {
  return run.error === null ? otherwise : `The run ${ending(run.error)} before ${event}.`;
}
