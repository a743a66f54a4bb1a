// Numbers, sizes and shapes in words.

import type { Device, Tensor } from "./record.ts";

export const PLACE_OF: Record<Device, string> = { host: "the host", tpu: "the TPU" };

export function numeral(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${numeral(count)} ${count === 1 ? one : many}`;
}

export function times(count: number): string {
  return ["never", "once", "twice"][count] ?? `${numeral(count)} times`;
}

export function listed(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** In powers of 1,024 under the short names, as XLA's errors and the engine's findings are. */
export function bytes(count: number): string {
  const units = ["B", "KB", "MB", "GB", "TB", "PB", "EB"];
  const power = units.findLastIndex((_, index) => count >= 1024 ** index);
  return power < 1 ? `${count} B` : `${Number((count / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** Never rounds a part to all or to nothing. */
export function percent(part: number, whole: number): string {
  const share = part === 0 ? 0 : (100 * part) / whole;
  if (share > 0 && share < 0.1) return "under 0.1%";
  if (share > 99.9 && share < 100) return "over 99.9%";
  return `${Number(share.toFixed(share < 10 || (share > 99 && share < 100) ? 1 : 0))}%`;
}

/** An exception without the modules before its class. */
export function errorText(error: string): string {
  return error.replace(/^(\w+\.)+(?=\w+(:|$))/, "");
}

/** How an error ended a run: tpulab's own errors are no exceptions. */
export function ending(error: string): string {
  const exception = /^[A-Z]\w*(?=:|$)/.exec(errorText(error));
  return exception ? `raised \`${exception[0]}\`` : "was cut short";
}

/** As Python prints it. */
export function shapeText({ shape }: Tensor): string {
  if (shape === null) return "<unknown>";
  return `(${shape.map((size) => size ?? "None").join(", ")}${shape.length === 1 ? "," : ""})`;
}

/** As the playground's curve shows it. */
export function lossText(loss: number): string {
  const size = Math.abs(loss);
  if (size === 0 || !Number.isFinite(loss)) return String(loss);
  if (size < 0.001 || size >= 10_000) return loss.toExponential(2);
  return loss.toFixed(size < 10 ? 4 : 1);
}
