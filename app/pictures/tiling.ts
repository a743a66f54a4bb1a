// Finds how the engine laid a tensor on tiles. The rule is that of engine/events/src/memory.rs.

import type { MemoryPart } from "./record.ts";

export const TILE = { rows: 8, columns: 128 };

export interface Axis {
  size: number;
  padded: number;
  tiles: number;
}

export interface Tiling {
  rows: Axis;
  columns: Axis;
  /** The other axes repeat this sheet. */
  sheets: number;
}

function axis(size: number, tile: number): Axis {
  const tiles = Math.ceil(size / tile);
  return { size, padded: tiles * tile, tiles };
}

/**
 * The pair of axes whose padding gives the record's own bytes, the last axes first. Null for a
 * tensor that is not tiled, so a picture can never disagree with the numbers beside it.
 */
export function tilingOf({ shape, padded_bytes, unpadded_bytes }: MemoryPart): Tiling | null {
  const sizes = (shape ?? []).map((size) => size ?? 0).reverse();
  const elements = sizes.reduce((product, size) => product * size, 1);
  for (const [across, width] of sizes.entries()) {
    for (const [down, height] of sizes.entries()) {
      const [rows, columns] = [axis(height, TILE.rows), axis(width, TILE.columns)];
      const growth = (rows.padded * columns.padded) / (height * width);
      const fits = Math.abs((growth * unpadded_bytes) / padded_bytes - 1) < 1e-12;
      if (across !== down && fits) return { rows, columns, sheets: elements / (height * width) };
    }
  }
  return null;
}
