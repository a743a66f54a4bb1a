// The loss of this run beside that of the same program on another target, on equal axes.

import { button, type Child, html, nodesOf, prose, svg } from "./elements.ts";
import { type Axes, EXTENT, type Losses, sharedAxes } from "./losses.ts";
import { pendingSide, rerun, type Side, sideOf } from "./rerun.ts";
import { footnote, type Scene } from "./scene.ts";
import { counted, ending, errorText, lossText, numeral } from "./wording.ts";

const PRINTED_LINES = 8;
const LONGEST_ERROR = 160;

export function drawCurves({ run, signal }: Scene): HTMLElement {
  const own = sideOf(run);
  let [other, stopping, frame] = [pendingSide(), new AbortController(), 0];
  const [caption, panels] = [html("figcaption", ""), html("div", "losses")];
  const control = button("picture-button", () => {
    if (other.state === "running") stopping.abort();
    else start();
  });

  const redraw = () => {
    cancelAnimationFrame(frame);
    frame = 0;
    const axes = sharedAxes([own.losses, other.losses]);
    caption.replaceChildren(...nodesOf(prose(summary(own, other))));
    panels.replaceChildren(panel(own, "this run", axes), panel(other, "same code", axes));
    control.textContent = other.state === "running" ? "Stop comparing" : "Compare again";
  };
  const start = async () => {
    [other, stopping] = [pendingSide(), new AbortController()];
    redraw();
    await rerun(run, [own, other], stopping.signal, () => {
      frame ||= requestAnimationFrame(redraw);
    });
    redraw();
  };
  signal.addEventListener("abort", () => stopping.abort());
  start();

  return html("figure", "picture", caption, panels, control);
}

function summary(own: Side, other: Side): string {
  if ([own, other].every(({ state, losses }) => state === "finished" && !losses.last)) {
    return "Neither target has a curve: `fit` reports its loss, and a custom loop does not.";
  }
  const first = outcome(own, "on this target").replace(/^on/, "On");
  return `${first}; ${outcome(other, "on the other")}.`;
}

function outcome({ target, state, losses, error }: Side, unnamed: string): string {
  const where = target ? `on \`${target}\`` : unnamed;
  if (state === "running") return `${where} it is still running`;
  if (state === "stopped") return `${where} it was stopped`;
  if (error !== null) return `${where} it ${ending(error)}`;
  if (!losses.last) return `${where} it reported no loss`;
  return `${where} the loss ends at ${lossText(losses.last.loss)}`;
}

function panel(side: Side, role: string, axes: Axes): HTMLElement {
  const { target, losses } = side;
  const error = side.error && errorText(side.error);
  const title = [target && html("b", "", target), html("span", "", role)];
  const isDrawable = losses.steps.points.some(({ loss }) => Number.isFinite(loss));
  const message =
    error && error.length > LONGEST_ERROR ? `${error.slice(0, LONGEST_ERROR)}…` : error;
  return html(
    "div",
    "losses-side",
    html("p", "losses-title", title, losses.last && html("b", "", lossText(losses.last.loss))),
    losses.last ? isDrawable && chart(losses, axes) : withoutLoss(side),
    losses.validation.points.length > 0 && html("p", "losses-validation", "validation"),
    losses.divergedAt !== null &&
      html("p", "losses-error", `Not finite by step ${numeral(losses.divergedAt)}`),
    message !== null && html("p", "losses-error", message),
  );
}

function withoutLoss({ state, stdout }: Side): Child {
  if (state === "running") return footnote("Running…");
  if (state === "stopped") return footnote("Stopped before any loss.");
  const lines = stdout.trimEnd().split("\n").slice(-PRINTED_LINES);
  // A progress bar redraws its line after `\r`.
  const printed = lines.map((line) => line.split("\r").at(-1)?.slice(0, 160)).join("\n");
  const why = state === "failed" ? "No loss before the error." : "No loss reported.";
  return [
    footnote(why, printed && " It printed:"),
    printed && html("pre", "losses-printed", printed),
  ];
}

/** The picture stretches to its box, so its labels are HTML around it. */
function chart(losses: Losses, axes: Axes): HTMLElement {
  const [lowest, highest] = [lossText(axes.lowest), lossText(axes.highest)];
  const steps = counted(axes.steps, "step");
  const epochs = losses.epochs.path(axes);
  const paths = {
    grid: [1, 2, 3].map((quarter) => `M0 ${(EXTENT * quarter) / 4}H${EXTENT}`).join(""),
    steps: losses.steps.path(axes),
    validation: losses.validation.path(axes),
    epochs,
    ends: epochs.replaceAll("L", "M"),
  };
  const label = `Loss over ${steps}, on a scale of ${lowest} to ${highest}`;
  const frame = { viewBox: `0 0 ${EXTENT} ${EXTENT}`, preserveAspectRatio: "none" };
  const lines = Object.entries(paths).map(([line, d]) => svg("path", { "data-line": line, d }));
  return html(
    "div",
    "losses-chart",
    html("div", "losses-scale", html("span", "", highest), html("span", "", lowest)),
    svg("svg", { role: "img", "aria-label": label, ...frame }, lines),
    html("div", "losses-steps", html("span", "", "0"), html("span", "", steps)),
  );
}
