// A number of the run in float32, bfloat16 and float16, and the places where the run rounds.

import { bitRow } from "./bit-row.ts";
import { type Child, html, shortList } from "./elements.ts";
import * as floats from "./floats.ts";
import { type Group, groupBy } from "./group.ts";
import { keyOf } from "./places.ts";
import type { Run } from "./record.ts";
import { figure, flagsOf, footnote, lineLink, type Scene } from "./scene.ts";
import { type Stage, stagesOf } from "./stages.ts";

const { BFLOAT16, FLOAT16, FLOAT32, decode, encode, float32Text } = floats;

export function drawBfloat16(scene: Scene): HTMLElement {
  const start = numberOf(scene.run);
  return figure(
    start ? caption(start.name, start.value) : "This run reported no loss, so type a number.",
    explorer(start?.value ?? null),
    roundings(scene),
    flagsOf(scene, ["bfloat16-output", "float16-policy-on-tpu"]),
  );
}

/** A custom loop reports no loss, but most print one. */
function numberOf({ progress, stdout }: Run): { name: string; value: number } | null {
  const loss = progress.at(-1)?.loss;
  if (loss !== undefined) return { name: "last loss", value: Math.fround(loss) };
  const printed = stdout.slice(-2000).match(/(?<![\w.])-?\d+\.\d+(e[+-]?\d+)?(?![\w.])/g);
  return printed && { name: "last printed decimal", value: Math.fround(Number(printed.at(-1))) };
}

function caption(name: string, value: number): string {
  const rounded = decode(encode(value, BFLOAT16), BFLOAT16);
  const fate = Object.is(rounded, value) ? "stays the same" : `becomes ${float32Text(rounded)}`;
  return `This run's ${name}, ${float32Text(value)}, ${fate} in bfloat16, which has float32's range but only 7 of its 23 fraction bits.`;
}

function errorText(value: number, rounded: number): string {
  if (Number.isNaN(value)) return "not a number";
  if (rounded === value) return "exact";
  if (!Number.isFinite(rounded)) return "overflows";
  if (rounded === 0) return "underflows";
  const error = Math.abs(rounded - value);
  const short = (number: number) => float32Text(Math.fround(Number(number.toPrecision(2))));
  return `off by ${short(error)} (${short((100 * error) / Math.abs(value))}%)`;
}

function explorer(start: number | null): Child {
  const input = html("input", { type: "text", autocomplete: "off", spellcheck: "false" });
  const complaint = html("span", { class: "bits-complaint", role: "status" });
  const formats = [FLOAT32, BFLOAT16, FLOAT16].map((format) => {
    const row = bitRow(format, (bits) => {
      enter(decode(bits, format));
      // A NaN has many patterns, and the reader chose this one.
      row.show(bits);
    });
    const [value, error] = [html("output", "bits-value"), html("span", "bits-error")];
    const title = html("p", "bits-title", html("b", "", format.name), value, error);
    return { format, row, value, error, element: html("div", "bits-format", title, row.element) };
  });
  const key = ["sign", "exponent", "fraction"].map((field) =>
    html("span", "", html("i", { "data-field": field }), field),
  );
  const rows = html(
    "div",
    { class: "bits", hidden: true },
    formats.map(({ element }) => element),
    html("p", "bits-key", key, html("span", "", "Press a bit to flip it.")),
  );

  const show = (typed: number | null) => {
    input.setAttribute("aria-invalid", String(typed === null));
    complaint.textContent = typed === null ? "Type a number, such as 0.1, 257 or 1e-8." : "";
    if (typed === null) return;
    rows.hidden = false;
    // As in a cast, the narrow formats are rounded from the float32.
    const single = Math.fround(typed);
    for (const { format, row, value, error } of formats) {
      const bits = encode(single, format);
      const rounded = decode(bits, format);
      row.show(bits);
      value.textContent = float32Text(rounded);
      const isLost = rounded !== typed && (rounded === 0 || !Number.isFinite(rounded));
      error.textContent =
        isLost || format !== FLOAT32 ? errorText(isLost ? typed : single, rounded) : "";
    }
  };
  const enter = (value: number) => {
    input.value = float32Text(value);
    show(value);
  };
  input.addEventListener("input", () => show(floats.parseNumber(input.value)));
  if (start !== null) enter(start);
  return [
    html("p", "bits-entry", html("label", "picture-field", "Number", input), complaint),
    rows,
  ];
}

function howItRounds({ ops }: Stage): string | null {
  const narrow = ops.flatMap(({ outputs }) => outputs).find((it) => /^b?float16$/.test(it.dtype));
  if (narrow) return `gives ${narrow.dtype}`;
  const product = ops.find((op) => op.rounds_inputs);
  return product ? `${product.op} rounds its inputs` : null;
}

function roundings(scene: Scene): Child {
  const { record, run } = scene;
  const stages = record.steps.flatMap((step) => stagesOf(step, record, run.source));
  const places = groupBy(stages.filter(howItRounds), (it) => keyOf(it.place) + howItRounds(it));
  if (places.length === 0) {
    const traced = record.steps.length > 0;
    return footnote(traced ? "No recorded op of this run rounds to 16 bits." : "It traced no ops.");
  }
  const item = ([stage]: Group<Stage>) =>
    html(
      "li",
      "picture-item",
      html(stage.isCode ? "code" : "b", "flow-label", stage.label),
      html("span", "", howItRounds(stage)),
      lineLink(scene, stage.place, stage.label),
    );
  return html(
    "div",
    "picture-section",
    html("p", "picture-heading", "Where this run rounds to 16 bits"),
    shortList("bits-roundings", places, 5, item),
  );
}
