// Finds the task that a widget is for, in a lesson, at an address or in text that it was given.

import { download } from "../client/engine.ts";
import { readExercise, type Task } from "../client/exercise.ts";
import { attribute } from "./attributes.ts";
import type { TpuLabElement } from "./types.ts";

export interface Assignment {
  /** The whole exercise. */
  markdown: string;
  task: Task;
}

/** The widgets of one exercise fetch and read it once. A failure is not kept. */
function once<T>(make: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const made = new Map<string, Promise<T>>();
  return (key) => {
    const result = made.get(key) ?? make(key);
    made.set(key, result);
    result.catch(() => made.delete(key));
    return result;
  };
}

const tasksOf = once(async (markdown) =>
  (await readExercise(markdown)).sections.flatMap(({ task }) => task ?? []),
);

const lessonText = once(async (id) => {
  if (!/^[a-z0-9-]+$/.test(id)) throw new Error(`\`${id}\` is not the id of a lesson`);
  return (await download(`course/${id}/lesson.md`)).text();
});

const textAt = once(async (url) => {
  const response = await fetch(url).catch((error: Error) => {
    throw new Error(`${url} did not load (${error.message})`);
  });
  if (!response.ok) throw new Error(`${url} did not load (status ${response.status})`);
  return response.text();
});

async function markdownOf(host: TpuLabElement): Promise<string> {
  const [lesson, url] = [attribute(host, "lesson"), attribute(host, "exercise")];
  if (host.exerciseText !== null) return host.exerciseText;
  if (lesson && url) throw new Error("give either `lesson` or `exercise`, not both");
  if (lesson) return lessonText(lesson);
  if (url) return textAt(new URL(url, host.baseURI).href);
  throw new Error("there is no task to grade: give a `lesson` or an `exercise`");
}

export function hasExercise(host: TpuLabElement): boolean {
  return (
    host.exerciseText !== null || Boolean(attribute(host, "lesson") ?? attribute(host, "exercise"))
  );
}

/** Without a `task` attribute, it is the exercise's first. */
export async function assignmentOf(host: TpuLabElement): Promise<Assignment> {
  const id = attribute(host, "task");
  const markdown = await markdownOf(host);
  const tasks = await tasksOf(markdown);
  const task = id ? tasks.find((it) => it.id === id) : tasks[0];
  if (task) return { markdown, task };
  const known = tasks.map((it) => it.id).join(", ");
  throw new Error(
    known ? `unknown task \`${id}\`: expected one of ${known}` : "the exercise has no task",
  );
}
