// What stands in for a WebGPU contest's times on a software adapter, whose speed means nothing:
// how much each library asks of the device.

import type { Page } from "@playwright/test";
import { TaskError } from "../commands.ts";
import { type Arena, type Contest, checkAgreement, markdown } from "./contest.ts";

/** Chromium then takes the machine's GPU, even without a window, or else its own software one. */
export const WEBGPU_FLAGS = ["--enable-unsafe-webgpu", "--enable-gpu"];

/** Counts the page's own calls. tpulab is in a worker, and reports the same of itself. */
const COUNT_CALLS = `{
  const count = (type, method, name) => {
    const original = type.prototype[method];
    type.prototype[method] = function (...args) {
      calls[name]++;
      return original.apply(this, args);
    };
  };
  if (!globalThis.calls) {
    count(GPUComputePassEncoder, "dispatchWorkgroups", "dispatches");
    count(GPUQueue, "submit", "submissions");
    count(GPUBuffer, "mapAsync", "read_backs");
  }
  globalThis.calls = { dispatches: 0, submissions: 0, read_backs: 0 };
}`;

export async function hasHardware(page: Page): Promise<boolean> {
  const isSoftware = await page.evaluate(
    "navigator.gpu?.requestAdapter().then((adapter) => adapter?.info.isFallbackAdapter)",
  );
  if (isSoftware === undefined) throw new TaskError("Chromium has no WebGPU adapter.");
  return !isSoftware;
}

/** One lap of each entrant, as a Markdown table of calls per step. */
export async function tally(contest: Contest, arena: Arena, steps: number): Promise<string> {
  const ours = await contest.subject.lap(arena);
  const counts = [{ name: contest.subject.name, calls: ours.calls }];
  for (const rival of contest.rivals) {
    await arena.page.evaluate(COUNT_CALLS);
    checkAgreement(contest, rival, ours.results, (await rival.lap(arena)).results);
    counts.push({ name: rival.name, calls: await arena.page.evaluate("calls") });
  }
  const perStep = (total?: number) => (Number(total) / steps).toFixed(2);
  return markdown([
    [`${contest.title} (software adapter, so no times)`, "Dispatches", "Submissions", "Read-backs"],
    ["---", "--:", "--:", "--:"],
    ...counts.map(({ name, calls }) => [
      name,
      ...[calls?.dispatches, calls?.submissions, calls?.read_backs].map(perStep),
    ]),
  ]);
}
