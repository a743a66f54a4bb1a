// The exercises that this browser has opened, each with the student's work on it.

import { savedWork, type WorkStore } from "../../course/work.ts";
import type { OpenExercise } from "../sheet-view.ts";

/** No lesson's id has a dot, so none of this mixes with work on a lesson. */
const shelf = savedWork("classroom.shelf");
/** One for each exercise, since a store holds what a full browser refused. */
const stores = new Map<string, WorkStore>();

export function workOn(id: string): WorkStore {
  const store = stores.get(id) ?? savedWork(`exercise.${id}`);
  stores.set(id, store);
  return store;
}

export function shelve({ exercise, markdown }: OpenExercise): void {
  shelf.set(`source/${exercise.id}`, markdown);
  shelf.set(`title/${exercise.id}`, exercise.title);
}

export function shelvedSource(id: string): string | null {
  return shelf.get(`source/${id}`);
}

export function shelved(): { id: string; title: string }[] {
  return shelf
    .items("title/")
    .map((item) => ({ id: item.slice("title/".length), title: shelf.get(item) ?? "" }));
}
