// The rule reference: its search, and a rule's page.

import { expect, test } from "./fixtures.ts";
import { Playground } from "./playground.ts";

const LOG = `Traceback (most recent call last):
  File "/home/me/train.py", line 31, in <module>
    model.fit(dataset)
UnimplementedError: File system scheme "[local]" not
implemented (file: 'data/train.tfrecord')`;

test("rules are found by name, by words and by a pasted error", async ({ watched: page, site }) => {
  await page.goto(`${site}rules/`);
  const [query, found] = [page.getByRole("searchbox"), page.locator(".rule-list a")];
  const all = await found.count();
  const searches = {
    "Outside scope variable": ["variable-outside-scope"],
    "repeats for ever": ["endless-dataset-without-steps"],
    "hbm capacity": ["hbm-exhausted"],
    // One rule's phrase, without the words that must come with it.
    "TypeError: int() argument must be a string": [],
    "<img src=x> ([": [],
    [LOG]: ["local-file-on-tpu-node"],
  };
  for (const [text, rules] of Object.entries(searches)) {
    await query.fill(text.replaceAll("\n", " "));
    await expect(found).toHaveText(rules);
  }
  await page.getByRole("link", { name: "Skip to the content" }).press("Enter");
  await expect(page.getByRole("main")).toBeFocused();
  await page.reload();
  await expect(found).toHaveText(["local-file-on-tpu-node"]);
  expect(new URL(page.url()).search, "a server must not see a pasted error").toBe("");
  await query.clear();
  await expect(found).toHaveCount(all);
});

test("a rule's page checks and runs its programs, and leads to its lesson and back", async ({
  watched: page,
  site,
}) => {
  const address = `${site}rules/variable-outside-scope/`;
  await page.goto(address);
  const labs = page.locator("tpu-lab");
  await labs.first().scrollIntoViewIfNeeded();
  await expect(new Playground(page, labs.first()).finding("variable-outside-scope")).toBeVisible();
  await labs.last().scrollIntoViewIfNeeded();
  const fixed = new Playground(page, labs.last());
  await fixed.runToEnd();
  expect(await fixed.printed()).toContain("Epoch 2/2");

  await page.locator(".taught a[href$='/scope/']").click();
  await page.locator(".prose").getByRole("link", { name: "variable-outside-scope" }).last().click();
  await expect(page).toHaveURL(address);
});
