// A widget once it has loaded: it joins the element's attributes and buttons to a session of
// app/web, which checks, runs and draws the results.

import { Widget } from "tpulab-web";
import { load } from "../client/engine.ts";
import type { Task } from "../client/exercise.ts";
import { Editor } from "../web/editor/editor.ts";
import { loadModule } from "../web/module.ts";
import { RunLog } from "../web/run-log.ts";
import { assignmentOf, hasExercise } from "./assignment.ts";
import { attribute, checkChoices, choice, settingsOf } from "./attributes.ts";
import { readCode, readSetup } from "./code-block.ts";
import { Frame } from "./frame.ts";
import { Grading } from "./grading.ts";
import { PlaygroundLink } from "./playground-link.ts";
import { loadStyles, pageTheme, type Styles, watchPageTheme } from "./styles.ts";
import type * as Api from "./types.ts";

let styles: Promise<Styles> | undefined;

/** Fetches what every widget needs, once for the page. */
export async function loadViews(): Promise<Styles> {
  // The first check will say why, if this fails.
  load("check").catch(() => {});
  styles ??= loadStyles();
  styles.catch(() => (styles = undefined));
  return (await Promise.all([styles, loadModule()]))[0];
}

export class Lab {
  /** Resolves once there is code, which may be a task's starter that has to be fetched. */
  started: Promise<void> = Promise.resolve();
  readonly #grading = new Grading((line) => this.reveal(line));
  readonly #frame = new Frame(this.#grading.dom);
  readonly #link = new PlaygroundLink(this.#frame.playground);
  readonly #life = new AbortController();
  readonly #editor: Editor;
  readonly #widget: Widget;
  /** What the code was set to, which is all that Reset has where there is no other starter. */
  #given: string | undefined;
  /** The starter that the editor was last filled with. */
  #opened = "";
  /** Undefined while it loads, and an error if it could not. */
  #task: Task | Error | undefined;
  #taskLoads = 0;
  #badAttribute: string | undefined;
  #isUncovered = false;
  #isSetting = false;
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
    this.#given = code;
    this.#opened = this.#starter;
    this.#widget.open(code ?? this.#opened);
    this.#listen();
    this.update("exercise");
  }

  get code(): string {
    return this.#editor.text;
  }

  /** The code, unless the element could find it again by itself. */
  get ownCode(): string | undefined {
    return this.#given === undefined && this.code === this.#opened ? undefined : this.code;
  }

  get #starter(): string {
    const task = this.#task instanceof Error ? undefined : this.#task;
    return readCode(this.host) || (task?.starter ?? this.#given ?? "");
  }

  #listen(): void {
    const { dom, editor, run, stop, grade, reset, uncover } = this.#frame;
    run.onclick = () => void this.run(this.code);
    stop.onclick = () => this.stop();
    // The region "Grade" shows why, if it fails.
    grade.onclick = () => void this.grade(this.code).catch(() => {});
    reset.onclick = () => {
      this.reset();
      if (reset.hidden) run.focus();
    };
    uncover.onclick = () => {
      this.#uncover();
      run.focus();
    };
    dom.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      void this.run(this.code);
    };
    editor.addEventListener("focusin", () => void load("run").catch(() => {}));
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
    this.#followStarter();
    this.#editor.setReadOnly(this.host.hasAttribute("readonly"));
    this.#applyTheme();
    this.#showState();
    this.#showCode();
  }

  #loadTask(): void {
    const loads = ++this.#taskLoads;
    this.#task = undefined;
    this.#grading.clear();
    if (!hasExercise(this.host)) return;
    const loading = assignmentOf(this.host).then(
      ({ task }) => task,
      (error: Error) => error,
    );
    const shown = loading.then((task) => {
      if (loads !== this.#taskLoads || this.#life.signal.aborted) return;
      this.#task = task;
      this.update("starter");
    });
    if (this.ownCode === undefined && !readCode(this.host)) this.started = shown;
  }

  /** Code that was set or edited is never replaced. */
  #followStarter(): void {
    const starter = this.#starter;
    if (starter === this.#opened || this.ownCode !== undefined) return;
    this.#opened = starter;
    this.#widget.open(starter);
  }

  #applyTheme(): void {
    const theme = choice(this.host, "theme") ?? pageTheme();
    this.#frame.dom.dataset.theme = theme;
    const { light, dark } = this.styles;
    const others = this.root.adoptedStyleSheets.filter((it) => it !== light && it !== dark);
    this.root.adoptedStyleSheets = [...others, this.styles[theme]];
  }

  #showState(): void {
    const { host } = this;
    const frame = this.#frame;
    const [task, isTask] = [this.#task, hasExercise(host) || Boolean(attribute(host, "task"))];
    // Until a task has loaded, it may be one that keeps its findings from the learner.
    const mayHide = task instanceof Error ? false : (task?.hides_findings ?? hasExercise(host));
    const findings = choice(host, "findings") ?? (mayHide ? "hidden" : "shown");
    const isCovered = findings === "covered" && !this.#isUncovered;
    const showsFindings = findings !== "hidden" && !isCovered && !this.#badAttribute;
    this.#widget.disclose(showsFindings, !isTask && !host.hasAttribute("readonly"));
    frame.dom.classList.toggle("without-findings", !showsFindings);
    frame.dom.classList.toggle("task", isTask);
    frame.uncover.hidden = !isCovered;
    frame.grade.hidden = !isTask;
    frame.playground.hidden = findings === "hidden";
    const badTask = task instanceof Error ? `The task was not found: ${task.message}.` : undefined;
    frame.showProblem(this.#badAttribute ?? badTask);
    this.#showWork();
  }

  #showWork(): void {
    this.#frame.showWork({ isRunning: Boolean(this.#onRunEnd), isGrading: this.#grading.isBusy });
  }

  #showCode(): void {
    const { code, host } = this;
    const isOffered = !this.#frame.grade.hidden || code !== this.#starter;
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
    if (!this.#isSetting) this.#emit("tpulab-change", { code });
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
    this.#given = code;
    if (code === this.code) return;
    this.#isSetting = true;
    this.#editor.replace(code);
    this.#isSetting = false;
    if (!this.#onRunEnd) this.#widget.clearOutput();
  }

  reset(): void {
    this.#grading.clear();
    this.#widget.clearOutput();
    this.#opened = this.#starter;
    if (this.code !== this.#opened) this.#editor.replace(this.#opened);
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
