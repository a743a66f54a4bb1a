// Adds completion to an editor once it has the focus, so that the first finding does not wait.

import { Compartment, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const slot = new Compartment();
let loading: Promise<Extension> | undefined;

function load(): Promise<Extension> {
  // An editor whose completion did not load is still an editor, and the next program tries again.
  loading ??= import("./completion.ts")
    .then(({ completion }) => completion())
    .catch(() => {
      loading = undefined;
      return [];
    });
  return loading;
}

export const completionOnFocus: Extension = slot.of(
  EditorView.updateListener.of(async ({ view }) => {
    if (!view.hasFocus || view.state.readOnly) return;
    const extension = await load();
    if (slot.get(view.state) !== extension) view.dispatch({ effects: slot.reconfigure(extension) });
  }),
);
