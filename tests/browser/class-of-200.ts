// Writes 200 hand-ins for tests/exercises/warm-up.md, and says what each must be graded as.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { writeHandIn } from "../../app/classroom/student/hand-in.ts";

export const WARM_UP = join(import.meta.dirname, "../exercises/warm-up.md");

export interface Expected {
  name: string;
  score: number | null;
  /** Part of a reason or a flag. */
  why: RegExp | null;
}

const starters = readFileSync(WARM_UP, "utf8").matchAll(/```python starter\n(.*?)```/gs);
const [SCOPE = "", LABELS = ""] = Array.from(starters, ([, code]) => code);
const MOVED = SCOPE.replace(/^(model = .*\n)(with .*\n)/m, "$2    $1");
const PARSED = LABELS.replace(/tf\.cast\((.*), tf\.float32\)/, "tf.strings.to_number($1)");

/** Answers to the task `scope`, which is worth 2. The other task adds 0.5. */
const ANSWERS: [string, number, RegExp | null][] = [
  [MOVED, 2.5, null],
  [MOVED.replace('"sgd"', '"adam"'), 2.5, null],
  [SCOPE, 0.5, /variable-outside-scope/],
  [MOVED.replace("Dense(1,", "Dense(2,"), 0.5, /must predict one number/],
  [MOVED.replace("tpu-vm", "cpu"), 0.5, /changes the machine/],
];

export function writeClass(folder: string, version: string): Expected[] {
  const expected: Expected[] = [];
  const handIn = (name: string, code: string, exercise = { id: "warm-up", version }) =>
    writeHandIn({
      student: { name, id: null, browser: `browser-${expected.length}` },
      exercise,
      time: "2026-03-01T10:00:00.000Z",
      tasks: [
        { id: "scope", code: `${code}seat = ${expected.length}\n` },
        { id: "text-labels", code: PARSED },
      ],
    });
  const add = (file: string, content: string | Uint8Array, ...rows: Expected[]) => {
    writeFileSync(join(folder, file), content);
    expected.push(...rows);
  };
  const signed = (name: string, code: string, score: number, why: RegExp | null) =>
    add(`${expected.length}.json`, handIn(name, code), { name, score, why });

  mkdirSync(folder, { recursive: true });
  signed("Endless Loop", `${MOVED}while True:\n    pass\n`, 0.5, /steps/);
  signed("Array Hog", `${MOVED}hoard = [np.arange(1e7) for _ in range(999)]\n`, 0.5, /memory|MiB/i);
  signed("Text Hog", `${MOVED}text = "x"\nwhile True:\n    text += text\n`, 0.5, /memory|MiB/i);
  signed("Sam Lee", MOVED, 2.5, /2 rows have this name/);
  signed("Sam Lee", SCOPE, 0.5, /2 rows have this name/);
  for (const name of ["=1+1", "<b>x</b>", "Zoë 李"]) signed(name, MOVED, 2.5, null);
  add("Empty File.py", "", { name: "Empty File", score: null, why: /it is empty/ });
  const cut = handIn("Corrupt File", MOVED).slice(0, 400);
  add("warm-up-Corrupt File.json", cut, { name: "Corrupt File", score: null, why: /cut off/ });
  const forged = handIn("Edited Score", SCOPE).replace("{", '{"score": 2.5,');
  add("forged.json", forged, { name: "Edited Score", score: 0.5, why: /score, which is ignored/ });
  const old = handIn("Old Version", MOVED, { id: "warm-up", version: "0" });
  add("old.json", old, { name: "Old Version", score: null, why: /is for version 0/ });
  const cells = [MOVED, PARSED].map((source) => ({ cell_type: "code", source }));
  add("Note Book.ipynb", JSON.stringify({ cells }), { name: "Note Book", score: 2.5, why: null });
  const zip = zipSync({
    "Zip One_1_assignsubmission_file/main.py": strToU8(MOVED.replaceAll("\n", "\r\n")),
    "Zip Two_2_assignsubmission_file/a.json": strToU8(handIn("Zip Two", MOVED)),
    "__MACOSX/._main.py": strToU8("\0"),
  });
  const zipped = { name: "Zip One", score: 2, why: /No answer/ };
  add("moodle.zip", zip, zipped, { name: "Zip Two", score: 2.5, why: null });
  while (expected.length < 200) {
    const answer = ANSWERS[expected.length % ANSWERS.length];
    if (answer) signed(`Student ${expected.length}`, ...answer);
  }
  return expected;
}
