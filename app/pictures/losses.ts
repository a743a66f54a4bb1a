// A run's losses, thinned to a bounded number of points and laid out as SVG paths.

import type { Progress } from "../element/types.ts";

/** The side of the square that paths are drawn in. */
export const EXTENT = 1000;
const MOST_POINTS = 512;

interface Point {
  training: number;
  /** Counted over all the trainings of the run, which are laid end to end. */
  step: number;
  loss: number;
}

export interface Axes {
  lowest: number;
  highest: number;
  steps: number;
}

/** Evenly spaced points of a sequence of any length, and its latest. */
class Series {
  private kept: Point[] = [];
  private stride = 1;
  private seen = 0;
  private latest: Point[] = [];

  push(point: Point): void {
    if (this.kept.length === MOST_POINTS) {
      this.kept = this.kept.filter((_, index) => index % 2 === 0);
      this.stride *= 2;
    }
    const isKept = this.seen++ % this.stride === 0;
    if (isKept) this.kept.push(point);
    this.latest = isKept ? [] : [point];
  }

  get points(): Point[] {
    return [...this.kept, ...this.latest];
  }

  /** It has a gap where the loss is not finite, and between two trainings. */
  path({ lowest, highest, steps }: Axes): string {
    // Halved, because the difference of two finite losses can overflow.
    const range = highest / 2 - lowest / 2 || 1;
    const commands = this.points.map(({ training, step, loss }, index, points) => {
      const previous = points[index - 1];
      const joins = previous?.training === training && Number.isFinite(previous.loss);
      const [x, y] = [step / steps, 1 - (loss / 2 - lowest / 2) / range];
      // `h0` makes a point with no neighbour visible.
      const command = `${joins ? "L" : "M"}${Math.round(x * EXTENT)} ${Math.round(y * EXTENT)}h0`;
      return Number.isFinite(loss) ? command : "";
    });
    return commands.join("");
  }
}

export class Losses {
  readonly steps = new Series();
  readonly epochs = new Series();
  readonly validation = new Series();
  last: Point | null = null;
  /** The first step whose loss was NaN or infinite. */
  divergedAt: number | null = null;
  private earlierSteps = 0;

  add({ training, step, loss, ends_epoch, validation_loss }: Progress): void {
    if (this.last && this.last.training !== training) this.earlierSteps = this.last.step;
    this.last = { training, step: this.earlierSteps + step, loss };
    this.steps.push(this.last);
    if (ends_epoch) this.epochs.push(this.last);
    if (validation_loss !== null) this.validation.push({ ...this.last, loss: validation_loss });
    if (!Number.isFinite(loss)) this.divergedAt ??= this.last.step;
  }
}

/** Axes that hold all of these runs, and zero. */
export function sharedAxes(runs: Losses[]): Axes {
  const points = runs.flatMap((it) =>
    [it.steps, it.epochs, it.validation].flatMap((s) => s.points),
  );
  const finite = points.map(({ loss }) => loss).filter(Number.isFinite);
  const steps = Math.max(1, ...runs.map(({ last }) => last?.step ?? 0));
  return { lowest: Math.min(0, ...finite), highest: Math.max(0, ...finite), steps };
}
