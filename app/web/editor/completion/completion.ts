// The list of completions: its keys and its look. It loads when the editor first has the focus.

import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionKeymap,
  completionStatus,
  selectedCompletionIndex,
  setSelectedCompletion,
} from "@codemirror/autocomplete?lazy";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { download } from "../../../client/engine.ts";
import { NAMES_FILE, Names } from "./names.ts";
import { optionsAt } from "./options.ts";

function acceptFirstOrSelected(view: EditorView): boolean {
  if (completionStatus(view.state) !== "active") return false;
  const index = selectedCompletionIndex(view.state) ?? 0;
  view.dispatch({ effects: setSelectedCompletion(index) });
  return acceptCompletion(view);
}

/** The key stays unhandled, so that Escape and then Tab leaves the editor, list or no list. */
function close(view: EditorView): boolean {
  closeCompletion(view);
  return false;
}

const KEYS = [
  ...completionKeymap.filter(({ key }) => key !== "Escape"),
  { key: "Escape", run: close },
  { key: "Tab", run: acceptFirstOrSelected },
];

const LIST = ".cm-tooltip.cm-tooltip-autocomplete > ul";
const THEME = EditorView.theme({
  [LIST]: { maxHeight: "14.5em", minWidth: "14rem", fontFamily: "var(--mono)" },
  [`${LIST} > li`]: { padding: "0.2em 0.75em", lineHeight: "1.4" },
  [`${LIST} > li[aria-selected]`]: { background: "var(--accent)", color: "var(--on-accent)" },
  ".cm-completionMatchedText": { fontWeight: "700", textDecoration: "none" },
  ".cm-completionDetail": { marginLeft: "1em", font: "var(--small) var(--sans)" },
  ":not([aria-selected]) > .cm-completionDetail": { color: "var(--muted)" },
});

export async function completion(): Promise<Extension> {
  const names = new Names(await (await download(NAMES_FILE)).json());
  return [
    autocompletion({
      override: [(context) => optionsAt(names, context)],
      // Enter makes a new line until an arrow key has picked a name.
      selectOnOpen: false,
      interactionDelay: 0,
      defaultKeymap: false,
      icons: false,
    }),
    Prec.highest(keymap.of(KEYS)),
    THEME,
  ];
}
