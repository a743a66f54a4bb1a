// Grades a class with the engine. Each program has a worker of its own, and a file that crashes
// its reader is read alone, so no hand-in can cost another its grade.

import { ask, load } from "../../client/engine.ts";
import type { Grade } from "../../client/exercise.ts";
import { bytesOf, type Received } from "../files.ts";
import { causeOf } from "../wording.ts";
import type { Results } from "./gradebook.ts";

/** The engine's own limit, which the page applies before it reads a file. */
const FILE_MEGABYTES = 300;
const BATCH_BYTES = 20e6;
/** Each may hold 256 MiB of arrays. */
const MAX_WORKERS = 4;

interface Upload {
  path: string;
  bytes: Uint8Array;
  failure?: string;
}

/** What the engine made of a file. Only the engine looks inside. */
export type Entry = object;

interface Job {
  task: string;
  path: string;
  source: string;
}

type Outcome = { graded: Grade } | { crashed: string } | "stopped";

function refused(path: string, error: unknown): Upload {
  return { path, bytes: new Uint8Array(), failure: causeOf(error) };
}

async function open(uploads: Upload[], signal: AbortSignal): Promise<Entry[]> {
  const ofAll = async (openFiles: Upload[]) =>
    (await ask({ openFiles }, { signal })).entries as Entry[];
  const alone = (upload: Upload) =>
    ofAll([upload]).catch(() => ofAll([refused(upload.path, "it made tpulab crash")]));
  return ofAll(uploads).catch(async () => {
    const entries: Entry[] = [];
    for (const upload of uploads) entries.push(...(await alone(upload)));
    return entries;
  });
}

/** Only a batch of bytes is in memory at a time, since notebooks with pictures are large. */
export async function openFiles(files: Received[], signal: AbortSignal): Promise<Entry[]> {
  const entries: Entry[] = [];
  let [batch, size] = [[] as Upload[], 0];
  for (const file of files) {
    const upload = await bytesOf(file, FILE_MEGABYTES).then(
      (bytes): Upload => ({ path: file.path, bytes }),
      (error) => refused(file.path, error),
    );
    batch.push(upload);
    size += upload.bytes.length;
    if (size >= BATCH_BYTES || file === files.at(-1)) {
      entries.push(...(await open(batch, signal)));
      [batch, size] = [[], 0];
    }
  }
  return entries;
}

/** Grades for one exercise. It remembers them, so a later call runs only what is new. */
export class Grader {
  private readonly grades = new Map<string, Grade>();

  constructor(readonly exercise: string) {}

  /** After `signal`, the results hold the grades so far. */
  async grade(
    entries: Entry[],
    signal: AbortSignal,
    onProgress: (done: number, total: number) => void,
  ): Promise<Results> {
    // A failed download must not pass for a crash of every program.
    await load("run");
    const gathered = (await ask({ gatherClass: { exercise: this.exercise, entries } })).class;
    const { jobs } = gathered as { jobs: Job[] };
    const outcomes: Outcome[] = [];
    const waiting = jobs.entries();
    let done = 0;
    const work = async () => {
      for (const [index, job] of waiting) {
        outcomes[index] = await this.outcomeOf(job, signal);
        if (!signal.aborted) onProgress(++done, jobs.length);
      }
    };
    onProgress(done, jobs.length);
    const workers = Math.min(navigator.hardwareConcurrency || 1, MAX_WORKERS);
    await Promise.all(Array.from({ length: workers }, work));
    return (await ask({ results: { class: gathered, outcomes } })).results as Results;
  }

  private async outcomeOf(job: Job, signal: AbortSignal): Promise<Outcome> {
    const [key, request] = [JSON.stringify(job), { grade: { exercise: this.exercise, ...job } }];
    try {
      const graded = this.grades.get(key) ?? ((await ask(request, { signal })).graded as Grade);
      this.grades.set(key, graded);
      return { graded };
    } catch (error) {
      return signal.aborted ? "stopped" : { crashed: causeOf(error) };
    }
  }
}
