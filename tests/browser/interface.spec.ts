// Holds the site and the widget to their released interface. Add new lines to the snapshots in
// tests/interface; never remove one.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "./fixtures.ts";

function snapshot(name: string): string[] {
  return readFileSync(`tests/interface/${name}.txt`, "utf8").trim().split("\n");
}

test("the site's addresses stay", () => {
  const rules = snapshot("rules").map((rule) => `rules/${rule}/`);
  const addresses = [...snapshot("addresses"), ...rules];
  const fileOf = (address: string) => `dist/${address.replace(/\/$/, "/index.html")}`;
  expect(addresses.filter((address) => !existsSync(fileOf(address)))).toEqual([]);
  const lessons = readdirSync("content/lessons").map((name) => `course/${name.slice(3, -3)}/`);
  expect(addresses).toEqual(expect.arrayContaining(lessons));
});

test("the element's attributes, members and events stay", async ({ watched: page, site }) => {
  await page.goto(`${site}course/`);
  await page.addScriptTag({ type: "module", url: `${site}tpu-lab.js` });
  const { attributes, members } = await page.evaluate(async () => {
    const element = await customElements.whenDefined("tpu-lab");
    const { observedAttributes } = element as unknown as { observedAttributes: string[] };
    return {
      attributes: observedAttributes,
      members: Object.getOwnPropertyNames(element.prototype),
    };
  });
  const types = readFileSync("dist/tpu-lab.d.ts", "utf8");
  const lines = [
    ...attributes.map((name) => `attribute ${name}`),
    ...members.filter((it) => !/Callback$|^constructor$/.test(it)).map((it) => `member ${it}`),
    ...[...types.matchAll(/"(tpulab-\w+)":/g)].map(([, name]) => `event ${name}`),
  ];
  expect(lines.sort()).toEqual(snapshot("element"));
});
