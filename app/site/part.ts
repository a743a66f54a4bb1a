// Finds what a script needs in the HTML that was written for it.

export function part<Part extends Element = HTMLElement>(root: ParentNode, selector: string): Part {
  const found = root.querySelector<Part>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function parts<Part extends Element = HTMLElement>(
  root: ParentNode,
  selector: string,
): Part[] {
  return [...root.querySelectorAll<Part>(selector)];
}
