// The teacher's editor, and the draft that it keeps. Whatever replaces their text sets it aside.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { Draft } from "../../course/draft.ts";
import { showVersions } from "../../course/version-list.ts";
import { savedWork } from "../../course/work.ts";
import { part } from "../../site/part.ts";

export class Source {
  /** No lesson's id has a dot. */
  private readonly store = savedWork("classroom.teacher");
  private readonly draft: Draft;
  private readonly view: EditorView;
  private readonly listeners: (() => void)[] = [];

  constructor(
    private readonly section: HTMLElement,
    template: string,
  ) {
    this.draft = new Draft(this.store, "exercise", template, []);
    this.view = new EditorView({
      doc: this.draft.code,
      parent: part(section, ".editor"),
      extensions: [
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Exercise", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged }) => docChanged && this.noteEdit()),
      ],
    });
    window.addEventListener("storage", () => this.catchUp());
    this.showSaving();
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** `origin` is how the text that gives way will be listed. */
  replace(text: string, origin: string): void {
    this.draft.replace(text, origin);
    this.show(text);
  }

  private show(text: string): void {
    if (text !== this.text) {
      const changes = { from: 0, to: this.view.state.doc.length, insert: text };
      this.view.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true });
    }
    this.showSaving();
  }

  private noteEdit(): void {
    if (this.text !== this.draft.code) this.draft.edit(this.text);
    this.showSaving();
    for (const listener of this.listeners) listener();
  }

  private catchUp(): void {
    if (this.draft.catchUp() === "diverged") this.draft.secure();
    this.show(this.draft.code);
  }

  private showSaving(): void {
    const [line, warning] = [part(this.section, ".save-warning"), this.store.warning() ?? ""];
    if (line.textContent !== warning) line.textContent = warning;
    showVersions(part(this.section, ".versions"), this.draft.versions(), {
      restore: ({ code }) => this.replace(code, "Before restoring another"),
      discard: (version) => {
        this.draft.discard(version);
        this.showSaving();
      },
    });
  }
}
