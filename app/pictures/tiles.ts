// A training step's largest tensors on the TPU's tiles, and their total against a core's memory.

import { type Child, html, shortList, styled } from "./elements.ts";
import { type Group, groupBy } from "./group.ts";
import { keyOf } from "./places.ts";
import type { MemoryEstimate, MemoryPart } from "./record.ts";
import { figure, flagsOf, footnote, lineLink, type Scene, whyNot } from "./scene.ts";
import { tensorChip } from "./tensors.ts";
import { type Axis, TILE, type Tiling, tilingOf } from "./tiling.ts";
import { bytes, counted, listed, numeral, percent, shapeText } from "./wording.ts";

/** More tiles than this along an axis would merge into grey, so their edges are not drawn. */
const MOST_TILES = 24;

export function drawTiles(scene: Scene): HTMLElement {
  const estimates = scene.record.steps.flatMap(({ memory }) => memory ?? []);
  const [memory] = estimates.sort((one, other) => other.padded_bytes - one.padded_bytes);
  if (!memory) {
    const none = "No step of this run trains on the TPU, so there is no memory to estimate.";
    return figure(whyNot(scene, "a training step was traced for the TPU", none));
  }
  const { padded_bytes: padded, unpadded_bytes: unpadded, capacity_bytes: capacity } = memory;
  const alike = groupBy(memory.parts, (it) => it.dtype + shapeText(it) + keyOf(it.place));
  const tiled = alike.flatMap((parts) => {
    const tiling = tilingOf(parts[0]);
    return tiling ? [{ parts, tiling }] : [];
  });
  const fit = padded > capacity ? "more than" : "of";
  return figure(
    `By an estimate, a step needs ${bytes(padded)}${padded > capacity ? "," : ""} ${fit} each ` +
      `core's ${bytes(capacity)}, and ${percent(padded - unpadded, padded)} of that is padding.`,
    gauges(memory),
    flagsOf(scene, ["hbm-exhausted", "batch-padding-waste"]),
    tiled.length > 0 &&
      html(
        "div",
        "picture-section",
        html(
          "p",
          "picture-heading",
          `The largest tensors, on tiles of ${TILE.rows} × ${TILE.columns}`,
        ),
        shortList("tiles", tiled, 4, ({ parts, tiling }) => tensorItem(scene, parts, tiling)),
      ),
    footnote(
      "An estimate from shapes of the least that one core needs: variables, gradients and ",
      "layers' outputs. XLA chooses which two axes to pad, and this assumes the least wasteful.",
    ),
  );
}

function sized(className: string, part: number, whole: number): HTMLElement {
  return styled(html("i", className), { width: `${(100 * part) / (whole || 1)}%` });
}

function gauges(memory: MemoryEstimate): HTMLElement {
  const { padded_bytes: padded, unpadded_bytes: data, capacity_bytes: capacity } = memory;
  const isOver = padded > capacity;
  const key = (className: string, text: string) => html("span", "", html("i", className), text);
  const use = isOver
    ? `${Number((padded / capacity).toFixed(2))} times its ${bytes(capacity)}`
    : `${percent(padded, capacity)} of ${bytes(capacity)}`;
  return html(
    "div",
    "tiles-gauges",
    html("b", "", "The step"),
    html("div", "tiles-gauge tiles-padding", sized("tiles-data", data, padded)),
    html(
      "p",
      "tiles-key",
      key("tiles-data", `${bytes(data)} of data`),
      key("tiles-padding", `${bytes(padded - data)} of padding`),
    ),
    html("b", "", "A core"),
    html(
      "div",
      "tiles-gauge",
      sized("tiles-data", Math.min(padded, capacity), Math.max(padded, capacity)),
      isOver && sized("tiles-excess", padded - capacity, padded),
    ),
    html("p", "tiles-key", key("tiles-data", use), isOver && key("tiles-excess", "does not fit")),
  );
}

function sheet({ rows, columns }: Tiling): HTMLElement {
  const share = ({ size, padded }: Axis) => `${(100 * size) / padded}%`;
  const pitch = ({ tiles }: Axis) => `${100 / (tiles > MOST_TILES ? 1 : tiles)}%`;
  const data = styled(html("i", "tiles-data"), { width: share(columns), height: share(rows) });
  return styled(html("div", "tiles-sheet tiles-padding", data), {
    height: `${Math.min(rows.tiles * 1.25, 6)}rem`,
    "--tile": `${pitch(columns)} ${pitch(rows)}`,
  });
}

function axisText({ size, padded }: Axis, unit: string): string {
  return `${size === padded ? "" : `${numeral(size)} → `}${counted(padded, unit)}`;
}

function tensorItem(scene: Scene, parts: Group<MemoryPart>, tiling: Tiling) {
  const [part] = parts;
  const roles = groupBy(parts, ({ role }) => role).map(([{ role }, ...others]) =>
    others.length > 0 ? `${others.length + 1} ${role}s` : role,
  );
  const { rows, columns, sheets } = tiling;
  const waste = percent(part.padded_bytes - part.unpadded_bytes, part.padded_bytes);
  const title = listed(roles);
  const facts: Child[] = [
    html(
      "b",
      "",
      `${bytes(part.padded_bytes)}${parts.length > 1 ? " each" : ""}, ${waste} padding`,
    ),
    html("br", ""),
    `${axisText(rows, "row")}, ${axisText(columns, "column")}`,
    sheets > 1 && `, in each of ${numeral(sheets)} slices`,
  ];
  return html(
    "li",
    "picture-item",
    html("p", "tiles-title", title, lineLink(scene, part.place, `${title} ${shapeText(part)}`)),
    tensorChip(part),
    sheet(tiling),
    footnote(facts),
  );
}
