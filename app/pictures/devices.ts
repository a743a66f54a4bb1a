// The host and the TPU's cores, with each variable where it lives.

import { type Child, html, shortList } from "./elements.ts";
import { type Owner, ownersOf } from "./owners.ts";
import type { DeviceRecord, RunRecord, Variable } from "./record.ts";
import { figure, flag, flagsOf, footnote, lineLink, type Scene, whyNot } from "./scene.ts";
import { bytes, counted, numeral, shapeText } from "./wording.ts";

/** The most owners that a core shows as bars. */
const MOST_BARS = 6;

export function drawDevices(scene: Scene): HTMLElement {
  const { record } = scene;
  const cores = record.devices.filter(({ kind }) => kind === "tpu");
  const owners = ownersOf(record);
  const onHost = owners.filter(({ device }) => device === "host");
  const onTpu = owners.filter(({ device }) => device === "tpu");
  const blamed = onHost.filter(({ blame }) => blame);
  const host = html(
    "div",
    "devices-side devices-host",
    title(
      "Host",
      onHost.length > 0 ? "runs the Python" : "runs the Python, and holds no variables",
      null,
    ),
    ownerList(scene, [...blamed, ...onHost.filter(({ blame }) => !blame)]),
  );

  return figure(
    caption(scene, cores.length),
    html(
      "div",
      { class: "devices", "data-divided": onHost.length > 0 && onTpu.length > 0 },
      host,
      cores.length > 0 && tpuSide(scene, cores, onTpu, blamed),
    ),
    flagsOf(scene, ["model-not-on-tpu", "mixed-strategies", "variable-created-in-step"]),
    record.is_partial &&
      record.variables.length >= 512 &&
      footnote(`The record holds only the first ${numeral(record.variables.length)} variables.`),
  );
}

function caption(scene: Scene, cores: number): string {
  const { variables, strategies } = scene.record;
  const onTpu = variables.filter(({ device }) => device === "tpu");
  const onHost = variables.length - onTpu.length;
  if (variables.length === 0) {
    return whyNot(scene, "it made any variable", "This run made no variables.");
  }
  const live = (count: number) => counted(count, "variable lives", "variables live");
  if (cores === 0) return `This target has no TPU, so ${live(onHost)} on the host.`;
  if (onTpu.length === 0) {
    const hasStrategy = strategies.some(({ device }) => device === "tpu");
    const why = hasStrategy ? "none was made in the TPU's scope" : "the run made no TPU strategy";
    return `${live(onHost)} on the host and none on the TPU: ${why}.`;
  }
  const copies = Math.max(...onTpu.map((variable) => variable.copies));
  const where = copies > 1 ? `on the TPU, with a copy on each of ${copies} cores` : "on one core";
  if (onHost === 0) return `${live(onTpu.length)} ${where}, and none on the host.`;
  return `${live(onTpu.length)} ${where}; ${numeral(onHost)} made outside its scope stayed on the host.`;
}

function title(name: string, detail: string, link: Child): HTMLElement {
  const text = html("span", "", html("b", "", name), " ", html("small", "", detail));
  return html("p", "devices-title", text, link);
}

function tpuSide(scene: Scene, cores: DeviceRecord[], owners: Owner[], missing: Owner[]): Child {
  const memory = cores[0]?.memory_bytes;
  const size = `${counted(cores.length, "core")}${memory ? ` of ${bytes(memory)}` : ""}`;
  const link = lineLink(scene, cores[0]?.place ?? null, "The TPU's strategy");
  const working = workingCores(scene.record);
  const drawCore = (core: DeviceRecord, index: number) => {
    const isIdle = index >= working;
    const bars = [
      ...missing.slice(0, 2).map(() => html("i", "devices-gap")),
      ...owners.slice(0, MOST_BARS).map(() => html("i", "")),
    ];
    const name = html("span", "", String(core.replica ?? index));
    return html(
      "div",
      { class: "devices-core", "data-idle": isIdle },
      name,
      isIdle ? "idle" : bars,
    );
  };
  const label = `${counted(cores.length, "core")}, ${Math.max(0, cores.length - working)} idle`;
  return html(
    "div",
    "devices-side devices-tpu",
    title("TPU", size, link),
    html("div", { class: "devices-cores", role: "img", "aria-label": label }, cores.map(drawCore)),
    owners.length > 0 &&
      html(
        "p",
        "devices-key",
        html("span", "", html("i", ""), working > 1 ? "copied to each core" : "on the core"),
        missing.length > 0 && html("span", "", html("i", "devices-gap"), "left on the host"),
      ),
    ownerList(scene, owners),
  );
}

/** How many cores hold a variable or were given a step. */
function workingCores({ variables, steps }: RunRecord): number {
  const copies = variables.map((it) => (it.device === "tpu" ? it.copies : 0));
  const replicas = steps.map((it) => (it.device === "tpu" ? it.replicas : 0));
  return Math.max(0, ...copies, ...replicas);
}

function ownerList(scene: Scene, owners: Owner[]): Child {
  if (owners.length === 0) return null;
  return shortList("devices-owners", owners, 8, (owner) => {
    const { blame, path, place } = owner;
    const name = path.at(-1) ?? "";

    const item = (variable: Variable) => variableItem(variable, owner);
    return html(
      "li",
      { class: "devices-owner picture-item", "data-blame": blame?.severity ?? false },
      title(owner.class, name, lineLink(scene, place, `${owner.class} ${name}`.trim())),
      shortList("devices-variables", owner.variables, 3, item),
      blame !== undefined && blame.rule !== "model-not-on-tpu" && flag(blame, blame.message),
    );
  });
}

function variableItem(variable: Variable, owner: Owner): HTMLElement {
  const { name, dtype, shape, device, copies } = variable;
  const facts = [
    shape?.length !== 0 && shapeText(variable),
    dtype !== "float32" && shape?.length !== 0 && dtype,
    device === "host" && copies > 1 && `× ${copies}`,
  ];
  const folders = name.split("/").slice(owner.path.length);
  // An optimizer's slots start with its name.
  if (folders.length > 1 && folders[0]?.toLowerCase() === owner.class.toLowerCase())
    folders.shift();
  const short = folders
    .join("/")
    .split(/(?<=[_/])/)
    .map((word) => [word, html("wbr", "")]);
  return html("li", "", short, " ", html("span", "", facts.filter(Boolean).join(" ")));
}
