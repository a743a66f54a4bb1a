// Finds what a narrow window cuts off.

import type { Page } from "@playwright/test";

/** Elements that reach past the window, or that hide part of their content sideways. */
export function overflowing(page: Page): Promise<string[]> {
  return page.locator("html, body *").evaluateAll((elements) =>
    elements
      .filter((element) => {
        // What is a pixel wide is there for screen readers alone.
        const isCut =
          element.clientWidth > 1 &&
          getComputedStyle(element).overflowX !== "visible" &&
          element.scrollWidth > element.clientWidth + 1;
        return isCut || element.getBoundingClientRect().right > window.innerWidth;
      })
      .map((element) => element.outerHTML.slice(0, 80)),
  );
}
