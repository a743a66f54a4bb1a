// The page on a phone and on a desk.

import { expect, test } from "./fixtures.ts";
import { overflowing } from "./overflow.ts";

for (const width of [375, 1280]) {
  test(`at ${width} px, code and finding show together and nothing overflows`, async ({
    page,
    playground,
  }) => {
    await page.setViewportSize({ width, height: 720 });
    const card = playground.finding("variable-outside-scope");
    await expect(card).toBeInViewport();
    await expect(playground.code).toBeInViewport();
    await card.getByText("Why", { exact: true }).click();
    await playground.runToEnd();
    expect(await overflowing(page)).toEqual([]);

    await playground.choose("“model_pruner failed”");
    await playground.code.press("ControlOrMeta+End");
    await page.keyboard.insertText(`print("${"wide".repeat(60)}")`);
    await playground.runToEnd();
    await expect(playground.curve).toBeVisible();
    expect(await overflowing(page)).toEqual([]);
  });
}

test("the page follows the system's light or dark scheme", async ({ page, playground }) => {
  const red = () =>
    playground.findings.evaluate((panel) =>
      Number(getComputedStyle(panel).backgroundColor.match(/\d+/)?.[0]),
    );
  await page.emulateMedia({ colorScheme: "light" });
  expect(await red()).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await red()).toBeLessThan(50);
});
