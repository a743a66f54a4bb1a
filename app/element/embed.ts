// The iframe form: one widget, whose code and attributes are in the address's fragment.

import "./tpu-lab.ts";
import { readShared } from "../client/share.ts";
import { part } from "../site/part.ts";
import { element } from "../web/editor/elements.ts";

/** `exercise` is not among them: a link must not make this site ask another origin. */
const ATTRIBUTES = [
  "target",
  "tf",
  "tpu",
  "readonly",
  "theme",
  "setup",
  "lesson",
  "task",
  "findings",
];
/** As in a share link. No program of any use looks like this. */
const PACKED = /^[1-9]\d*\.[\w-]*$/;

async function widgetOf(fragment: string): Promise<HTMLElement> {
  const parameters = new URLSearchParams(fragment);
  const lab = document.createElement("tpu-lab");
  for (const [name, value] of parameters) {
    if (ATTRIBUTES.includes(name)) lab.setAttribute(name, value);
    else if (name !== "code") {
      throw new Error(`it has “${name}”, which is not one of code, ${ATTRIBUTES.join(", ")}`);
    }
  }
  const code = parameters.get("code");
  if (code === null) {
    if (!parameters.has("lesson")) throw new Error("it has no #code=… and no #lesson=…");
    return lab;
  }
  const shared = PACKED.test(code) ? await readShared(`code=${code}`) : null;
  lab.append(element("pre", shared?.code ?? code));
  return lab;
}

async function show(): Promise<void> {
  const { hash } = location;
  const content = await widgetOf(hash.slice(1)).catch((error: Error) => {
    const refusal = element("p", `The example’s address was not understood: ${error.message}.`);
    refusal.setAttribute("role", "alert");
    return refusal;
  });
  if (hash === location.hash) part(document, "main").replaceChildren(content);
}

addEventListener("hashchange", show);
void show();
