// Shows the pictures of one run at a time, as tabs if there are several. It knows no editor.

import type { Picture } from "../client/exercise.ts";
import { drawBatch } from "./batch.ts";
import { drawBfloat16 } from "./bfloat16.ts";
import { drawCurves } from "./curves.ts";
import { drawDevices } from "./devices.ts";
import { button, freshId, html } from "./elements.ts";
import { drawFlow } from "./flow.ts";
import type { Run, RunRecord } from "./record.ts";
import { figure, type Reveal, type Scene } from "./scene.ts";
import { drawTiles } from "./tiles.ts";

interface Kind {
  title: string;
  /** Completes "Run the program to see". */
  promise: string;
  draw: (scene: Scene) => HTMLElement;
}

const KINDS: Record<Picture, Kind> = {
  devices: { title: "Devices", promise: "where each variable lives", draw: drawDevices },
  flow: { title: "Flow", promise: "its dtypes and shapes, from data to loss", draw: drawFlow },
  batch: { title: "Batch", promise: "each batch dealt to the replicas", draw: drawBatch },
  tiles: { title: "Tiles", promise: "its tensors laid on the TPU's tiles", draw: drawTiles },
  bfloat16: { title: "bfloat16", promise: "which bits bfloat16 keeps", draw: drawBfloat16 },
  curves: { title: "Curves", promise: "its loss on two targets", draw: drawCurves },
};

export const ALL_PICTURES = Object.keys(KINDS) as Picture[];

export class Gallery {
  private readonly kinds: Picture[];
  private readonly tabs: HTMLElement[];
  private readonly panel = html("div", { class: "picture-panel", id: freshId() });
  private readonly status = html("p", { class: "picture-status", role: "status" });
  private readonly root = html("div", "pictures");
  /** A picture is drawn when it is first shown, and keeps its state while another is. */
  private readonly drawn = new Map<Picture, HTMLElement>();
  private ending = new AbortController();
  private selected = 0;
  private run: Run | null = null;

  /** Takes the place of what `host` holds. */
  constructor(
    host: HTMLElement,
    kinds: Picture[],
    private readonly reveal: Reveal,
  ) {
    this.kinds = [...new Set(kinds)];
    this.tabs = this.kinds.length > 1 ? this.kinds.map((it, index) => this.tab(it, index)) : [];
    if (this.tabs.length > 0) {
      const attributes = { class: "picture-tabs", role: "tablist", "aria-label": "Pictures" };
      this.root.append(html("div", attributes, this.tabs));
      this.panel.setAttribute("role", "tabpanel");
      this.panel.tabIndex = 0;
    }
    this.root.append(this.status, this.panel);
    host.replaceChildren(...(this.kinds.length > 0 ? [this.root] : []));
    this.select(0);
  }

  /** Null empties the gallery. Either ends whatever the last run's pictures had started. */
  show(run: Run | null): void {
    this.ending.abort();
    this.ending = new AbortController();
    this.run = run;
    this.drawn.clear();
    this.markStale(false);
    this.select(this.selected);
  }

  /** Marks the pictures as out of date while the editor's code is not the code that ran. */
  noteCode(code: string): void {
    this.markStale(Boolean(this.run?.record) && code !== this.run?.source);
  }

  private markStale(isStale: boolean): void {
    if (this.root.hasAttribute("data-stale") === isStale) return;
    this.root.toggleAttribute("data-stale", isStale);
    this.status.textContent = isStale ? "Out of date: the code has changed since this run." : "";
  }

  private tab(kind: Picture, index: number): HTMLElement {
    const tab = button("picture-tab", () => this.select(index), KINDS[kind].title);
    tab.id = freshId();
    tab.setAttribute("role", "tab");
    tab.setAttribute("aria-controls", this.panel.id);
    tab.addEventListener("keydown", (event) => {
      const moves = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
      const next = moves[event.key as keyof typeof moves];
      if (next === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.select((next + this.tabs.length) % this.tabs.length);
      this.tabs[this.selected]?.focus();
    });
    return tab;
  }

  private select(index: number): void {
    const kind = this.kinds[index];
    if (!kind) return;
    this.selected = index;
    this.tabs.forEach((tab, position) => {
      tab.setAttribute("aria-selected", String(position === index));
      tab.tabIndex = position === index ? 0 : -1;
      if (position === index) this.panel.setAttribute("aria-labelledby", tab.id);
    });
    const picture = this.drawn.get(kind) ?? this.draw(KINDS[kind]);
    this.drawn.set(kind, picture);
    this.panel.replaceChildren(picture);
  }

  private draw({ promise, draw }: Kind): HTMLElement {
    const { run, reveal } = this;
    if (!run) return html("p", "picture-invitation", `Run the program to see ${promise}.`);
    if (!run.record) return figure("The run was stopped or could not start, so it left no record.");
    return draw({ run, record: run.record as RunRecord, reveal, signal: this.ending.signal });
  }
}
