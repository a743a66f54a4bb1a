// A widget once it has loaded: it joins the element's attributes and buttons to a session of
// app/web, which checks, runs and draws the results.

import { Widget } from "tpulab-web";
import { load } from "../client/engine.ts";
import { Editor } from "../web/editor/editor.ts";
import { loadModule } from "../web/module.ts";
import { RunLog } from "../web/run-log.ts";
import { assignmentOf } from "./assignment.ts";
import { checkChoices, choice, settingsOf } from "./attributes.ts";
import { readSetup } from "./code-block.ts";
import { Frame } from "./frame.ts";
import { Grading } from "./grading.ts";
import { PlaygroundLink } from "./playground-link.ts";
import { Starter } from "./starter.ts";
import { adopt, loadStyles, pageTheme, type Styles, watchPageTheme } from "./styles.ts";
import type * as Api from "./types.ts";

/** Fetches what every widget needs, once for the page. */
export async function loadViews(): Promise<Styles> {
  // The first check will say why, if this fails.
  load("check").catch(() => {});
  return (await Promise.all([loadStyles(), loadModule()]))[0];
}

export class Lab {
  /** Resolves once there is code, which may be a task's starter that has to be fetched. */
  started: Promise<void> = Promise.resolve();
  readonly #grading = new Grading((line) => this.reveal(line));
  readonly #frame = new Frame(this.#grading.dom, {
    run: () => void this.run(this.code),
    stop: () => this.stop(),
    // The region "Grade" shows why, if it fails.
    grade: () => void this.grade(this.code).catch(() => {}),
    reset: () => this.reset(),
    uncover: () => this.#uncover(),
  });
  readonly #link = new PlaygroundLink(this.#frame.playground);
  readonly #life = new AbortController();
  readonly #editor: Editor;
  readonly #widget: Widget;
  readonly #starter: Starter;
  #badAttribute: string | undefined;
  #isUncovered = false;
  /** What is changing the text. */
  #changer: "reader" | "script" | "reset" = "reader";
  #onRunEnd: ((result: Api.RunResult) => void) | undefined;

  constructor(
    private readonly host: Api.TpuLabElement,
    private readonly root: ShadowRoot,
    private readonly styles: Styles,
    code: string | undefined,
  ) {
    root.replaceChildren(this.#frame.dom);
    this.#editor = new Editor(root);
    this.#editor.attach(this.#frame.editor);
    const log = new RunLog(
      () => ({ settings: settingsOf(host), setup: readSetup(host) }),
      (detail) => this.#ran(detail),
    );
    this.#widget = new Widget(this.#frame.results, this.#editor, log, {
      edited: (code) => this.#edited(code),
      checked: (report) => this.#checked(report),
    });
    this.#starter = new Starter(host, code);
    this.#widget.open(code ?? this.#starter.take());
    this.#listen();
    this.update("exercise");
  }

  get code(): string {
    return this.#editor.text;
  }

  /** The code, unless the element could find it again by itself. */
  get ownCode(): string | undefined {
    return this.#starter.isOwn(this.code) ? this.code : undefined;
  }

  #listen(): void {
    this.#frame.editor.addEventListener("focusin", () => void load("run").catch(() => {}));
    const { signal } = this.#life;
    watchPageTheme(() => this.#applyTheme(), signal);
    // A framework, or a page that is still being parsed, may fill in the code block later.
    const children = new MutationObserver(() => this.update("children"));
    children.observe(this.host, { childList: true, characterData: true, subtree: true });
    signal.addEventListener("abort", () => children.disconnect());
  }

  /** Follows a change to an attribute, or to the element's children. */
  update(changed: string): void {
    if (changed === "findings") this.#isUncovered = false;
    if (["lesson", "exercise", "task"].includes(changed)) this.#loadTask();
    try {
      checkChoices(this.host);
      this.#widget.configure(settingsOf(this.host), readSetup(this.host));
      this.#badAttribute = undefined;
    } catch (error) {
      this.#badAttribute = `An attribute of this <tpu-lab> is not valid: ${(error as Error).message}.`;
    }
    if (this.#starter.replaces(this.code)) this.#widget.open(this.#starter.take());
    this.#editor.setReadOnly(this.host.hasAttribute("readonly"));
    this.#applyTheme();
    this.#showState();
    this.#showCode();
  }

  #loadTask(): void {
    this.#grading.clear();
    const loading = this.#starter.loadTask().then(() => {
      if (!this.#life.signal.aborted) this.update("starter");
    });
    if (this.#starter.awaitsTask(this.code)) this.started = loading;
  }

  #applyTheme(): void {
    const theme = choice(this.host, "theme") ?? pageTheme();
    this.#frame.dom.dataset.theme = theme;
    adopt(this.root, this.styles, theme);
  }

  #showState(): void {
    const { isTask, mayHideFindings, problem } = this.#starter;
    const asked = choice(this.host, "findings") ?? (mayHideFindings ? "hidden" : "shown");
    const findings = asked === "covered" && this.#isUncovered ? "shown" : asked;
    const [isValid, mayFix] = [!this.#badAttribute, !isTask && !this.host.hasAttribute("readonly")];
    this.#widget.disclose(findings === "shown" && isValid, mayFix);
    this.#frame.showOffers({ isTask, findings, isValid });
    this.#frame.showProblem(this.#badAttribute ?? problem);
    this.#showWork();
  }

  #showWork(): void {
    this.#frame.showWork({ isRunning: Boolean(this.#onRunEnd), isGrading: this.#grading.isBusy });
  }

  #showCode(): void {
    const { code, host } = this;
    const isOffered = this.#starter.isTask || code !== this.#starter.text;
    this.#frame.reset.hidden = !isOffered || host.hasAttribute("readonly");
    this.#grading.compareWith(code);
    void this.#link.update(readSetup(host), code, settingsOf(host));
  }

  #uncover(): void {
    this.#isUncovered = true;
    this.#showState();
  }

  #emit<Type extends keyof Api.TpuLabEventMap>(
    type: Type,
    detail: Api.TpuLabEventMap[Type]["detail"],
  ): void {
    // Later, so that a listener that calls the widget never finds it halfway through a change.
    const event = new CustomEvent(type, { detail, bubbles: true, composed: true });
    queueMicrotask(() => this.host.dispatchEvent(event));
  }

  #edited(code: string): void {
    this.#showCode();
    const reset = this.#changer === "reset";
    if (this.#changer !== "script") this.#emit("tpulab-change", { code, reset });
  }

  #replace(code: string, changer: "script" | "reset"): void {
    this.#changer = changer;
    this.#editor.replace(code);
    this.#changer = "reader";
  }

  #checked(report: Api.Report): void {
    if (this.#badAttribute || this.#life.signal.aborted) return;
    this.#frame.showTarget(report);
    this.#emit("tpulab-findings", report);
  }

  #ran(detail: Api.RunDetail): void {
    this.#emit("tpulab-result", detail);
    this.#onRunEnd?.({ stdout: detail.stdout, error: detail.error });
    this.#onRunEnd = undefined;
    this.#showWork();
  }

  /** The reader can undo it. */
  setCode(code: string): void {
    this.#starter.given = code;
    if (code === this.code) return;
    this.#replace(code, "script");
    if (!this.#onRunEnd) this.#widget.clearOutput();
  }

  reset(): void {
    this.#grading.clear();
    this.#widget.clearOutput();
    const starter = this.#starter.take();
    if (this.code !== starter) this.#replace(starter, "reset");
    this.#showWork();
  }

  async check(code: string): Promise<Api.Report> {
    if (this.#badAttribute) throw new Error(this.#badAttribute);
    const report = await this.#widget.check(code);
    if (code === this.code) this.#checked(report);
    return report;
  }

  async run(code: string): Promise<Api.RunResult> {
    if (this.#badAttribute) return { stdout: "", error: this.#badAttribute };
    this.#widget.run(code);
    return new Promise((resolve) => {
      this.#onRunEnd = resolve;
      this.#uncover();
    });
  }

  async grade(code: string): Promise<Api.GradeDetail> {
    const grading = this.#grading.start(assignmentOf(this.host), code);
    this.#showWork();
    const detail = await grading.finally(() => this.#showWork());
    this.#grading.compareWith(this.code);
    this.#emit("tpulab-grade", detail);
    if (detail.passed) this.#emit("tpulab-pass", detail);
    return detail;
  }

  stop(): void {
    this.#widget.stop();
    this.#grading.stop();
    this.#showWork();
  }

  reveal(line: number): void {
    this.#editor.goToLine(line);
  }

  dispose(): void {
    this.stop();
    this.#life.abort();
    this.#editor.destroy();
    // The views first draw what has just changed, for which they need their state.
    setTimeout(() => this.#widget.free());
  }
}
