// Fills a finding's "Why" with its rule's page, for src/lab/rule_page.rs.

import { download, SITE } from "../client/engine.ts";

export async function showRulePage(details: HTMLDetailsElement, rule: string): Promise<void> {
  const page = details.querySelector(".rule-page");
  if (!details.open || !page || page.childElementCount > 0) return;
  const address = new URL(`rules/${rule}/`, SITE);
  try {
    // The HTML is what the build made from our own Markdown.
    page.innerHTML = await (await download(`rules/${rule}/body.html`)).text();
  } catch (error) {
    page.textContent = (error as Error).message;
    return;
  }
  page.insertAdjacentHTML("beforeend", '<p><a href="./">Open this rule’s page</a></p>');
  // The fragment may stand in a page of another site, where edits are not kept.
  for (const link of page.querySelectorAll("a")) {
    const href = new URL(link.getAttribute("href") ?? "", address).href;
    Object.assign(link, { href, target: "_blank", rel: "noopener" });
  }
}
