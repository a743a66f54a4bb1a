// Builds the pictures' elements, in which text stays text.

export type Child = Node | string | null | false | Child[];
type Attributes = Record<string, string | number | boolean>;

function fill<Target extends Element>(node: Target, attributes: Attributes, children: Child[]) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) node.setAttribute(name, value === true ? "" : String(value));
  }
  node.append(...nodesOf(children));
  return node;
}

export function nodesOf(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child ? [child] : [];
}

/** A string in place of the attributes is the class. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const all = typeof attributes === "string" ? { class: attributes || false } : attributes;
  return fill(document.createElement(tag), all, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Sets a length in the style, which a page's content security policy allows only from script. */
export function styled<Target extends HTMLElement>(node: Target, style: Record<string, string>) {
  for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  return node;
}

export function button(className: string, onPress: () => void, ...children: Child[]) {
  const node = html("button", { type: "button", class: className }, children);
  node.addEventListener("click", onPress);
  return node;
}

/** A message of the engine, in which code stands between backticks. */
export function prose(message: string): Child[] {
  return message.split("`").map((text, index) => (index % 2 ? html("code", "", text) : text));
}

/** A list that shows its first `most` items, and the others on request. `draw` makes an `li`. */
export function shortList<Item>(
  className: string,
  items: Item[],
  most: number,
  draw: (item: Item) => HTMLElement,
): HTMLElement {
  // A button in place of one item would save nothing.
  if (items.length <= most + 1) return html("ul", className, items.map(draw));
  let others: HTMLElement[] = [];
  const more = `${items.length - most} more`;
  const toggle = button("picture-more", () => {
    for (const item of others) item.remove();
    others = others.length ? [] : items.slice(most).map(draw);
    last.before(...others);
    toggle.textContent = others.length ? "Fewer" : more;
    toggle.setAttribute("aria-expanded", String(others.length > 0));
  });
  const last = html("li", "picture-rest", fill(toggle, { "aria-expanded": "false" }, [more]));
  return html("ul", className, items.slice(0, most).map(draw), last);
}

let idCount = 0;

/** A page can hold many galleries. */
export function freshId(): string {
  return `picture-${++idCount}`;
}
