// Holds one contest: the entrants take turns, their results must agree, and ratios come of each round.

import type { Page } from "@playwright/test";
import type { Engine } from "../../tests/browser/engine.ts";
import { TaskError } from "../commands.ts";
import type { Lap } from "./workloads.ts";

/** One browser page, with tpulab's workers and the peers in it. */
export interface Arena {
  engine: Engine;
  page: Page;
}

export interface Entrant {
  name: string;
  lap(arena: Arena): Promise<Lap>;
}

export interface Rival extends Entrant {
  /** What its time over the subject's should be. */
  goal?: { atLeast: number } | { atMost: number };
  /** How far its results may be from the subject's, as a share of the largest. The default is 0.001. */
  tolerance?: number;
}

export interface Contest {
  /** What `./dev bench` takes to choose it. */
  key: string;
  title: string;
  subject: Entrant;
  rivals: Rival[];
  /** For a contest on WebGPU: the steps of a lap. */
  gpuSteps?: number;
}

export function quantile(values: number[], share: number): number {
  const [sorted, place] = [values.toSorted((a, b) => a - b), (values.length - 1) * share];
  const [below = Number.NaN, above = below] = sorted.slice(Math.floor(place));
  return below + (above - below) * (place % 1);
}

export function checkAgreement(
  contest: Contest,
  rival: Rival,
  ours: number[],
  theirs: number[],
): void {
  const allowed = (rival.tolerance ?? 1e-3) * Math.max(0, ...ours.map(Math.abs));
  const isClose = (value: number, at: number) => Math.abs(value - Number(theirs[at])) <= allowed;
  if (ours.length !== theirs.length || !ours.every(isClose)) {
    const [expected, found] = [ours, theirs].map((results) => results.slice(0, 4).join(", "));
    throw new TaskError(`${contest.title}: ${rival.name} gives ${found}, not ${expected}.`);
  }
}

/** Each entrant's time in each round, after one round that warms up. */
export async function race(contest: Contest, arena: Arena, rounds: number): Promise<number[][]> {
  const entrants = [contest.subject, ...contest.rivals];
  const times: number[][] = entrants.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    const results: number[][] = [];
    // The order turns about, so that a drift in the machine's speed favours nobody.
    const order = [...entrants.entries()];
    for (const [index, entrant] of round % 2 ? order.reverse() : order) {
      const lap = await entrant.lap(arena);
      if (!(lap.milliseconds > 0)) throw new TaskError(`${entrant.name} gave no time.`);
      results[index] = lap.results;
      if (round > 0) times[index]?.push(lap.milliseconds);
    }
    for (const [index, rival] of contest.rivals.entries()) {
      checkAgreement(contest, rival, results[0] ?? [], results[index + 1] ?? []);
    }
  }
  return times;
}

function verdict({ goal }: Rival, ratio: number): string {
  if (!goal) return "";
  const [wish, isMet] =
    "atLeast" in goal
      ? [`at least ${goal.atLeast.toFixed(2)}`, ratio >= goal.atLeast]
      : [`at most ${goal.atMost.toFixed(2)}`, ratio <= goal.atMost];
  return `${wish}: ${isMet ? "met" : "missed"}`;
}

/** The contest's outcome, as a Markdown table. */
export async function hold(contest: Contest, arena: Arena, rounds: number): Promise<string> {
  const [ours = [], ...others] = await race(contest, arena, rounds);
  const time = (times: number[]) => quantile(times, 0.5).toFixed(2);
  const rows = contest.rivals.map((rival, index) => {
    const times = others[index] ?? [];
    const ratios = times.map((time, round) => time / Number(ours[round]));
    const [low, median, high] = [0.25, 0.5, 0.75].map((at) => quantile(ratios, at).toFixed(2));
    const cells = [time(times), median, `${low} to ${high}`, verdict(rival, quantile(ratios, 0.5))];
    return [rival.name, ...cells];
  });
  const table = [
    [contest.title, "Median ms", "Time over the first row's", "Quartiles", "Goal"],
    ["---", "--:", "--:", "--:", "---"],
    [contest.subject.name, time(ours), "", "", ""],
    ...rows,
  ];
  return markdown(table);
}

export function markdown(table: (string | undefined)[][]): string {
  return table.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
