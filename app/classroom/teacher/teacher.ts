// The teacher's page: write an exercise, hand it out, and grade what comes back.

import { part } from "../../site/part.ts";
import { onDrop } from "../files.ts";
import { Handout } from "./handout.ts";
import { Marking } from "./marking.ts";
import { Writing } from "./writing.ts";

const writing = new Writing(part(document, "#write"));
new Handout(part(document, "#hand-out"), writing.source);
const marking = new Marking(part(document, "#grade"), writing.source);

onDrop((files) => {
  const [first] = files;
  const isExercise = first && files.length === 1 && /\.(md|markdown)$/i.test(first.path);
  if (isExercise) writing.openFile(first);
  else marking.add(files);
});
