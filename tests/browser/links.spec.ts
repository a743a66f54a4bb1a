// The playground's program on its way elsewhere: as a link, as a file, and in a second tab.

import { expect, test } from "./fixtures.ts";
import { Playground } from "./playground.ts";

test("a link opens beside the drafts, and does not run", async ({
  context,
  page,
  playground,
  site,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await playground.write("print('Zoë 李')\n");
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByText("Link copied.")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await playground.write("draft = 1\n");

  await page.goto(link);
  await expect(page.getByRole("radio", { name: "shared.py" })).toBeChecked();
  expect(await playground.text()).toBe("print('Zoë 李')\n");
  await expect(playground.status).toBeEmpty();
  await playground.write("edited = 1\n");
  await page.reload();
  expect(await playground.text()).toBe("edited = 1\n");
  expect(await playground.download()).toEqual({ name: "shared.py", text: "edited = 1\n" });
  const { name, text } = await playground.download("Notebook");
  expect([name, JSON.parse(text).cells[0].source]).toEqual(["shared.ipynb", ["edited = 1"]]);

  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByRole("radio", { name: "shared-2.py" })).toBeChecked();
  await playground.choose("Outside the scope");
  await page.goto(link.slice(0, -4));
  await expect(page.getByRole("alert")).toContainText("The link was not opened: it is cut off");
  expect(await playground.text()).toBe("draft = 1\n");

  await page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new Error());
  });
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByText("Copy the link from here.")).toBeVisible();
  expect(await page.getByRole("textbox", { name: "Link" }).inputValue()).toContain(`${site}#code=`);
});

test("two tabs on one draft build on each other's edits", async ({
  context,
  page,
  playground,
  site,
}) => {
  const other = new Playground(await context.newPage());
  await other.page.goto(site);
  await other.write("first = 1\n");
  await expect(playground.code).toContainText("first = 1");
  await playground.code.press("ControlOrMeta+End");
  await playground.code.pressSequentially("second = 2");
  await expect(other.code).toContainText("second = 2");
  await other.page.reload();
  expect(await other.text()).toBe("first = 1\nsecond = 2");

  await other.openFile("theirs.py", "theirs = 3\n");
  await playground.choose("theirs.py");
  other.page.once("dialog", (question) => question.accept());
  await other.page.getByRole("button", { name: "Close file" }).click();
  await expect(page.getByRole("radio", { name: "Your own" })).toBeChecked();
});
