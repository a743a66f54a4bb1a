// Loads the Leptos module once, for the playground and for every widget of a page.

import initialise from "tpulab-web";
import { download } from "../client/engine.ts";

let loading: Promise<unknown> | undefined;

/** A failure is not kept, so that the next try downloads again. */
export function loadModule(): Promise<unknown> {
  loading ??= initialise({ module_or_path: download("page.wasm") });
  loading.catch(() => (loading = undefined));
  return loading;
}
