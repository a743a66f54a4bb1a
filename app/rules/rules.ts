// The rule list's script: it filters the list as one types. The query is kept in the address's
// fragment, which no server sees, since a pasted error can hold private paths.

import { part } from "../site/part.ts";
import { search } from "./search.ts";

/** Browsers and chat programs refuse very long addresses. */
const LONGEST_KEPT_QUERY = 2000;

const form = part<HTMLFormElement>(document, ".rule-search");
const input = part<HTMLInputElement>(form, "input");
const list = part(document, ".rule-list");
const rules = [...list.querySelectorAll("li")].map((item) => ({
  item,
  name: part(item, "a").textContent ?? "",
  summary: part(item, ".summary").textContent ?? "",
  signatures: JSON.parse(item.dataset.signatures ?? "[]"),
}));

function tally(found: number): string {
  if (!input.value.trim()) return "";
  if (found > 0) return `${found} of ${rules.length} rules`;
  return "No rule matches. Try fewer words, or check the program itself in the playground.";
}

function filter(): void {
  const hits = search(rules, input.value);
  for (const { rule, said } of hits) {
    const note = part(rule.item, ".said");
    note.hidden = !said;
    note.textContent = said ? `The error says “${said}”` : "";
  }
  list.replaceChildren(...hits.map(({ rule }) => rule.item));
  part(form, "[role=status]").textContent = tally(hits.length);
}

function followAddress(): void {
  input.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? input.value;
  filter();
}

input.addEventListener("input", () => {
  filter();
  // An error's telling line is most often near its end.
  const q = input.value.slice(-LONGEST_KEPT_QUERY);
  history.replaceState(null, "", q ? `#${new URLSearchParams({ q })}` : location.pathname);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  list.querySelector("a")?.focus();
});
window.addEventListener("hashchange", followAddress);
followAddress();
form.hidden = false;
