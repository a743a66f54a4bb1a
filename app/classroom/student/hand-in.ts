// The file that a student hands in. engine/classroom reads it for grading.

const FORMAT = 1;

export interface Student {
  name: string;
  id: string | null;
  /** Random. It shows that two hand-ins of one name are attempts of one student. */
  browser: string | null;
}

/** It holds no grade, since none would be believed. */
export interface HandIn {
  student: Student;
  exercise: { id: string; version: string };
  time: string;
  tasks: { id: string; code: string }[];
}

export function writeHandIn(handIn: HandIn): string {
  return `${JSON.stringify({ tpulab_hand_in: FORMAT, ...handIn }, null, 2)}\n`;
}

function parse(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("it is cut off or damaged");
  }
}

/** Throws a clause that says why `text` is no hand-in. */
export function readHandIn(text: string): HandIn {
  const { tpulab_hand_in: format, student, exercise, time, tasks } = parse(text) ?? {};
  if (format > FORMAT) {
    throw new Error(`a newer tpulab wrote it (format ${format}); reload the page to update it`);
  }
  if (format !== FORMAT) throw new Error("it is not a hand-in or an exercise");
  const isText = (value: unknown) => typeof value === "string";
  const isWhole =
    [student?.name, exercise?.id, exercise?.version].every(isText) &&
    Array.isArray(tasks) &&
    tasks.every((task) => isText(task?.id) && isText(task?.code));
  if (!isWhole) throw new Error("it is damaged: it lacks a name, its exercise or a task's code");
  const optional = (value: unknown) => (isText(value) ? value : null);
  const signed = {
    name: student.name,
    id: optional(student.id),
    browser: optional(student.browser),
  };
  return { student: signed, exercise, time: String(time), tasks };
}
