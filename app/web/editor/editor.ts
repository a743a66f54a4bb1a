// The code editor: CodeMirror behind the few calls that src/lab/editor.rs and the scripts make.

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { type ChangeSpec, Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { type Cell, joinCells, lineInCell } from "./cells.ts";
import { completionOnFocus } from "./completion/on-focus.ts";
import { type HoverSource, valueHover } from "./hover.ts";
import { diagnosticOf, type Mark } from "./marks.ts";
import { type Location, rangeOf } from "./positions.ts";

const EDITABLE = [
  keymap.of([indentWithTab]),
  EditorView.contentAttributes.of({
    "aria-description": "Tab indents. To leave the editor, press Escape and then Tab.",
  }),
];

const READ_ONLY = [EditorState.readOnly.of(true), EditorView.editable.of(false)];

export class Editor {
  readonly #view: EditorView;
  readonly #access = new Compartment();
  #isReadOnly = false;
  #extensions: Extension = [];
  #onFix: (index: number) => void = () => {};
  /** CodeMirror forgets how lines ended, but a file that is downloaded again must not. */
  #lineEnding = "\n";

  /** CodeMirror puts its styles into `root` at once. */
  constructor(root: Document | ShadowRoot) {
    this.#view = new EditorView({ root });
  }

  /** A notebook's is that of all its cells. */
  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Comes before anything is opened. */
  listen(onEdit: (text: string) => void, onFix: (index: number) => void, onHover: HoverSource) {
    this.#onFix = onFix;
    this.#extensions = [
      lintGutter(),
      lineNumbers({ formatNumber: (line, state) => String(lineInCell(state, line)) }),
      valueHover(onHover),
      completionOnFocus,
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      pythonLanguage,
      syntaxHighlighting(classHighlighter),
      bracketMatching(),
      indentUnit.of("    "),
      indentOnInput(),
      // The page runs the program on Mod-Enter, so here it must not insert a line.
      keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Code", tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onEdit(update.state.doc.sliceString(0, undefined, this.#lineEnding));
      }),
    ];
  }

  attach(parent: HTMLElement): void {
    parent.append(this.#view.dom);
  }

  destroy(): void {
    this.#view.destroy();
  }

  setReadOnly(isReadOnly: boolean): void {
    if (isReadOnly === this.#isReadOnly) return;
    this.#isReadOnly = isReadOnly;
    this.#view.dispatch({ effects: this.#access.reconfigure(isReadOnly ? READ_ONLY : EDITABLE) });
  }

  /** Shows another program, with a history of its own. This is not an edit. */
  open(text: string): void {
    this.#lineEnding = text.includes("\r\n") ? "\r\n" : "\n";
    const access = this.#access.of(this.#isReadOnly ? READ_ONLY : EDITABLE);
    const extensions = [this.#extensions, access];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
  }

  /** Shows a notebook, or the same one after a fix, and so keeps the scroll position. */
  openCells(cells: Cell[]): void {
    const { doc, extension } = joinCells(cells);
    const view = this.#view;
    const position = view.scrollSnapshot();
    const extensions = [this.#extensions, extension, EditorState.readOnly.of(true)];
    view.setState(EditorState.create({ doc, extensions }));
    if (cells.length > 0) view.dispatch({ effects: position });
  }

  replace(text: string): void {
    this.#edit({ from: 0, to: this.#view.state.doc.length, insert: text });
  }

  /** Puts `text` in place of a line, or before it. */
  editLine(line: number, replaces: boolean, text: string): void {
    const { from, to } = this.#view.state.doc.line(line);
    this.#edit(replaces ? { from, to, insert: text } : { from, insert: `${text}\n` });
  }

  /** Makes a fix. The focus moves here, where Undo can take it back. */
  apply(edits: (Location & { text: string })[]): void {
    const view = this.#view;
    const changes = edits.map((edit) => ({ ...rangeOf(view.state, edit), insert: edit.text }));
    const anchor = view.state.changes(changes).mapPos(changes.at(-1)?.from ?? 0, -1);
    this.#edit(changes);
    this.#select(anchor);
  }

  /** An edit that one Undo takes back. */
  #edit(changes: ChangeSpec): void {
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  mark(marks: Mark[]): void {
    const { state } = this.#view;
    this.#view.dispatch(
      setDiagnostics(
        state,
        marks.map((mark) => diagnosticOf(state, mark, this.#onFix)),
      ),
    );
  }

  /** Scrolls just far enough to show a line, leaving the cursor, the focus and the page alone. */
  reveal(location: Location): void {
    const view = this.#view;
    view.requestMeasure({
      read: () => {
        const { bottom } = view.lineBlockAt(rangeOf(view.state, location).from);
        const hidden = bottom + 2 * view.defaultLineHeight - view.scrollDOM.clientHeight;
        // Whole lines, so that none is cut at the top.
        return hidden > 0 ? view.lineBlockAtHeight(hidden).bottom + view.documentPadding.top : 0;
      },
      write: (top) => view.scrollDOM.scrollTo({ top }),
    });
  }

  moveCursor(location: Location): void {
    this.#select(rangeOf(this.#view.state, location).from);
  }

  goToLine(line: number, cell?: number): void {
    const whole = Math.trunc(line) || 1;
    this.moveCursor({ cell, line: whole, column: 1, end_line: whole, end_column: 1 });
  }

  #select(anchor: number): void {
    const effects = EditorView.scrollIntoView(anchor, { yMargin: 80 });
    this.#view.dispatch({ selection: { anchor }, effects });
    this.#view.focus();
  }
}
