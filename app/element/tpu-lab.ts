// The `<tpu-lab>` element. It shows its code block as it is, and loads lab.ts, with the editor and
// the engine, once it nears the viewport or a method is called. All that it imports statically is
// paid for by every page that has the script tag.

import { adoptStrayBlock, readCode } from "./code-block.ts";
import type { Lab } from "./lab.ts";
import type { GradeDetail, Report, RunResult, TpuLabElement } from "./types.ts";

const NEAR = "400px";

const plainStyle = new CSSStyleSheet();
plainStyle.replaceSync(":host { display: block } :host([hidden]) { display: none }");

class TpuLab extends HTMLElement implements TpuLabElement {
  static observedAttributes =
    "target tf tpu readonly theme setup lesson exercise task findings".split(" ");

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #watcher = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#wake(),
    { rootMargin: NEAR },
  );
  #loading: Promise<Lab> | undefined;
  #lab: Lab | undefined;
  #calls = 0;
  /** What stands in for the code block's text, while there is no editor to hold it. */
  #code: string | undefined;
  #exerciseText: string | null = null;

  constructor() {
    super();
    this.#showBlock();
    // A property that was set before the element was defined hides its accessor.
    for (const name of ["code", "exerciseText"] as const) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  connectedCallback(): void {
    adoptStrayBlock(this);
    this.#watcher.observe(this);
  }

  disconnectedCallback(): void {
    this.#watcher.disconnect();
    this.#releaseSoon(() => true);
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (before !== after) this.#lab?.update(name);
  }

  get code(): string {
    return this.#lab?.code ?? this.#code ?? readCode(this);
  }

  set code(code: string) {
    this.#code = String(code ?? "");
    this.#lab?.setCode(this.#code);
  }

  get exerciseText(): string | null {
    return this.#exerciseText;
  }

  set exerciseText(markdown: string | null) {
    this.#exerciseText = markdown ?? null;
    this.#lab?.update("exercise");
  }

  check(): Promise<Report> {
    return this.#use((lab, code) => lab.check(code));
  }

  run(): Promise<RunResult> {
    const run = this.#use((lab, code) => lab.run(code));
    return run.catch((error: Error) => ({ stdout: "", error: error.message }));
  }

  grade(): Promise<GradeDetail> {
    return this.#use((lab, code) => lab.grade(code));
  }

  stop(): void {
    if (this.#loading) this.#use((lab) => lab.stop()).catch(() => {});
  }

  reset(): void {
    if (this.#lab) this.#lab.reset();
    else if (readCode(this)) this.#code = undefined;
    else this.#use((lab) => lab.reset()).catch(() => {});
  }

  reveal(line: number): void {
    this.#use((lab) => lab.reveal(line)).catch(() => {});
  }

  #wake(): void {
    this.#watcher.disconnect();
    // The element itself shows why it did not start.
    this.#use(() => {}).catch(() => {});
  }

  /** Calls keep their order, and each is about the code as it was when the call was made. */
  async #use<T>(act: (lab: Lab, code: string) => T | Promise<T>): Promise<T> {
    const code = this.code;
    this.#calls++;
    try {
      this.#loading ??= this.#load();
      const lab = await this.#loading;
      await lab.started;
      if (lab !== this.#lab) throw new Error("the widget was removed from the page");
      // No code at all may mean that a task's starter was still on its way.
      return await act(lab, code || lab.code);
    } finally {
      this.#calls--;
      // An element that is in no page works too, and keeps nothing between calls.
      this.#releaseSoon(() => this.#calls === 0);
    }
  }

  async #load(): Promise<Lab> {
    try {
      const { Lab, loadViews } = await import("./lab.ts");
      const styles = await loadViews();
      this.#lab = new Lab(this, this.#root, styles, this.#code);
    } catch (error) {
      this.#loading = undefined;
      this.#showBlock(`tpulab could not start here: ${(error as Error).message}.`);
      throw error;
    }
    this.dispatchEvent(new CustomEvent("tpulab-ready", { bubbles: true, composed: true }));
    return this.#lab;
  }

  /** It waits, because an element that is only being moved is back at once. */
  #releaseSoon(isDue: () => boolean): void {
    const release = () => {
      if (this.isConnected || !this.#lab || !isDue()) return;
      this.#code = this.#lab.ownCode;
      this.#lab.dispose();
      this.#lab = this.#loading = undefined;
      this.#showBlock();
    };
    if (!this.isConnected) this.#loading?.then(() => setTimeout(release)).catch(() => {});
  }

  #showBlock(problem?: string): void {
    this.#root.adoptedStyleSheets = [plainStyle];
    this.#root.replaceChildren(document.createElement("slot"));
    if (!problem) return;
    const notice = this.#root.appendChild(document.createElement("p"));
    notice.setAttribute("role", "status");
    notice.textContent = problem;
  }
}

if (!customElements.get("tpu-lab")) customElements.define("tpu-lab", TpuLab);
