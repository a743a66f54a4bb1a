// Writes HTML in which every inserted value is text, unless it is itself `Html`.

export class Html {
  constructor(private readonly markup: string) {}

  toString(): string {
    return this.markup;
  }
}

/** `false`, `null` and `undefined` write nothing, so that a part can depend on a condition. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

function markupOf(content: Content): string {
  if (content instanceof Html) return content.toString();
  if (Array.isArray(content)) return content.map(markupOf).join("");
  if (content === false || content === null || content === undefined) return "";
  return String(content).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}

export function html(literals: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(literals.map((literal, index) => literal + markupOf(values[index])).join(""));
}
