// The HTML that the site is made of: its links lead somewhere, and a stranger's text stays text.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Attempt, Exercise, Section } from "../../app/client/exercise.ts";
import { renderSheet } from "../../app/course/sheet.ts";
import { DIST } from "../../tasks/build.ts";
import { expect, test } from "./fixtures.ts";

test("every relative link on every page leads to a file of the site", () => {
  const top = "https://example.org/sub-path/";
  const files = readdirSync(DIST, { recursive: true, encoding: "utf8" });
  const links = files
    .filter((file) => file.endsWith(".html"))
    .flatMap((file) =>
      [...readFileSync(join(DIST, file), "utf8").matchAll(/ (?:href|src)="([^"]*)"/g)]
        .map(([, link = ""]) => ({ file, link, url: new URL(link, top + file) }))
        .filter(({ link }) => !/^https?:/.test(link)),
    );
  const broken = links.filter(({ url: { origin, pathname } }) => {
    const path = (origin + pathname).replace(/\/$/, "/index.html");
    return !path.startsWith(top) || !existsSync(join(DIST, path.slice(top.length)));
  });
  expect(links.length).toBeGreaterThan(500);
  expect([...new Set(broken.map(({ file, link }) => `${file}: ${link}`))]).toEqual([]);
});

test("an exercise's text never becomes markup, an image or a script's link", async ({
  watched: page,
}) => {
  const text = [
    `"'><img src=x id=planted></code></pre></tpu-lab><script>1</script>`,
    "![picture](picture.png) [a](javascript:alert(1)) [b](JAVASCRIPT&#58;1) <data:text/html,c>",
    "[d](https://example.org/)",
  ].join(" ");
  const markdown = `${text}\n\n\`\`\`python ${text}\n${text}\n\`\`\`\n\n\`\`\`diff\n+${text}\n\`\`\``;
  const fix: Attempt = { title: text, markdown, source: text, diff: `-${text}` };
  const choices = [{ markdown: text, is_right: true, why: markdown }];
  const section: Section = {
    title: text,
    task: { id: text, starter: text, rules: [], pictures: [], hides_findings: false, points: 1 },
    blocks: [
      { kind: "question", markdown, choices },
      { kind: "program" },
      { kind: "hint", markdown },
      { kind: "wrong", ...fix },
    ],
  };
  await page.setContent(renderSheet({ sections: [section] } as Exercise));
  await expect(page.locator("img, script, #planted")).toHaveCount(0);
  const links = await page
    .locator("a")
    .evaluateAll((all) => all.map((a) => a.getAttribute("href")));
  expect(new Set(links)).toEqual(new Set(["picture.png", "https://example.org/"]));
  expect(await page.locator("tpu-lab").textContent()).toBe(text);
});
