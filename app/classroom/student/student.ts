// The student's page. It opens an exercise from a link or a file, and runs nothing unasked.

import { readExercise } from "../../client/exercise.ts";
import { button } from "../../course/news.ts";
import { part, parts } from "../../site/part.ts";
import { onDrop, onPick, type Received, textOf } from "../files.ts";
import { exerciseLink, linkedExercise } from "../link.ts";
import { causeOf, say } from "../wording.ts";
import { Desk } from "./desk.ts";
import { readHandIn } from "./hand-in.ts";
import { shelve, shelved, shelvedSource } from "./shelf.ts";

const [welcome, host] = [part(document, ".welcome"), part(document, ".desk")];
const notice = part(document, ".page-notice");
let desk: Desk | null = null;

async function openExercise(markdown: string): Promise<Desk> {
  if (desk?.open.markdown === markdown) return desk;
  say(notice, "Opening the exercise…");
  const open = { exercise: await readExercise(markdown), markdown };
  // So that a reload comes back to it. The shelf keeps one that is too large for a link.
  const address = await exerciseLink(markdown).catch(() => location.pathname);
  history.replaceState(null, "", address);
  shelve(open);
  const root = document.createElement("div");
  root.append(part<HTMLTemplateElement>(document, "#desk").content.cloneNode(true));
  host.replaceChildren(root);
  desk = new Desk(root, open);
  onPick(part(root, "[type=file]"), openFiles);
  welcome.hidden = true;
  document.title = `${open.exercise.title} · tpulab`;
  say(notice);
  return desk;
}

async function openHandIn(text: string): Promise<void> {
  const handIn = readHandIn(text);
  const { id } = handIn.exercise;
  const markdown = desk?.open.exercise.id === id ? desk.open.markdown : shelvedSource(id);
  if (markdown === null) {
    throw new Error(`it is for the exercise \`${id}\`; open that exercise's link or file first`);
  }
  say(notice, (await openExercise(markdown)).reopen(handIn), "good");
}

/** `subject` starts the sentence that tells of a failure. */
async function attempt(subject: string, action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    say(notice, `${subject} was not opened: ${causeOf(error)}.`, "bad");
  }
  if (notice.textContent) notice.scrollIntoView({ block: "nearest" });
}

async function openFiles(files: Received[]): Promise<void> {
  const isHandIn = ({ path }: Received) => Number(/\.json$/i.test(path));
  // An exercise comes before a hand-in that was dropped with it.
  for (const file of files.toSorted((one, other) => isHandIn(one) - isHandIn(other))) {
    await attempt(file.path, async () => {
      const text = await textOf(file);
      if (text.trim() === "") throw new Error("it is empty");
      await (text.trimStart().startsWith("{") ? openHandIn(text) : openExercise(text));
    });
  }
}

function openLink(): Promise<void> {
  return attempt("The link", async () => {
    const markdown = await linkedExercise(location.hash);
    if (markdown !== null) await openExercise(markdown);
  });
}

function showShelf(): void {
  const items = shelved().map(({ id, title }) => {
    const open = () => attempt(title, () => openExercise(shelvedSource(id) ?? ""));
    const item = document.createElement("li");
    item.append(button(title, open));
    return item;
  });
  part(welcome, ".shelf ul").replaceChildren(...items);
  part(welcome, ".shelf").hidden = items.length === 0;
}

for (const picker of parts<HTMLInputElement>(welcome, "[type=file]")) onPick(picker, openFiles);
onDrop(openFiles);
window.addEventListener("hashchange", openLink);
showShelf();
openLink();
