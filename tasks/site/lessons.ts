// Reads the lessons in content/lessons with the engine's own parser, run in Node.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Exercise, Task } from "../../app/client/exercise.ts";
import { TaskError } from "../commands.ts";
import { FULL_ENGINE } from "../wasm.ts";

const FOLDER = "content/lessons";

export interface Lesson extends Exercise {
  /** Its place in the course, from 1. */
  number: number;
  markdown: string;
  tasks: Task[];
}

type Parser = (markdown: string) => Promise<{ exercise?: Exercise; badInput?: string }>;

async function loadParser(): Promise<Parser> {
  // Imported as a file, the script would be taken for CommonJS in a target folder elsewhere.
  const source = `${readFileSync(FULL_ENGINE.script, "utf8")}\n//# sourceURL=tpulab_worker.js`;
  const script = `data:text/javascript,${encodeURIComponent(source)}`;
  const engine: typeof import("tpulab-worker") = await import(script);
  const module = await WebAssembly.compile(readFileSync(FULL_ENGINE.module));
  await engine.default({ module_or_path: module });
  return async (markdown) => {
    let reply = {};
    const port = { postMessage: (message: object) => (reply = message) };
    await engine.answer({ readExercise: markdown }, port as unknown as MessagePort);
    return reply;
  };
}

async function readLesson(name: string, number: number, parse: Parser): Promise<Lesson> {
  const file = join(FOLDER, name);
  const markdown = readFileSync(file, "utf8");
  const { exercise, badInput } = await parse(markdown);
  if (!exercise) throw new TaskError(`${file} is not a lesson: ${badInput}`);
  if (name.replace(/^\d+-/, "") !== `${exercise.id}.md`) {
    throw new TaskError(
      `${file} has the id ${exercise.id}, so its name must be NN-${exercise.id}.md.`,
    );
  }
  const tasks = exercise.sections.flatMap(({ task }) => task ?? []);
  return { ...exercise, number, markdown, tasks };
}

/** In the order of their files' names. */
export async function readLessons(): Promise<Lesson[]> {
  const names = existsSync(FOLDER) ? readdirSync(FOLDER).filter((it) => it.endsWith(".md")) : [];
  const parse = await loadParser();
  const lessons: Lesson[] = [];
  for (const name of names.sort()) {
    const lesson = await readLesson(name, lessons.length + 1, parse);
    if (lessons.some(({ id }) => id === lesson.id)) {
      throw new TaskError(`Two lessons in ${FOLDER} have the id ${lesson.id}.`);
    }
    lessons.push(lesson);
  }
  return lessons;
}

/** How long the lessons take together, as in "about 2 hours". */
export function duration(lessons: Lesson[]): string {
  const minutes = lessons.reduce((sum, lesson) => sum + (lesson.minutes ?? 0), 0);
  return minutes < 90 ? `${minutes} minutes` : `about ${Math.round(minutes / 30) / 2} hours`;
}
