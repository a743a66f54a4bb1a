// An exercise's link: the student's page, with the whole students' copy in the fragment.

import { SITE } from "../client/engine.ts";
import { packFragment, unpackFragment } from "../client/share.ts";

const NAME = "exercise";

export async function exerciseLink(markdown: string): Promise<string> {
  return new URL(`exercise/${await packFragment(NAME, markdown)}`, SITE).href;
}

/** Null if `hash` is not an exercise link's. */
export function linkedExercise(hash: string): Promise<string | null> {
  return unpackFragment(NAME, hash);
}
