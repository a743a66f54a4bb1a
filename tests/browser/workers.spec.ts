// Workers that die, stick or never load.

import { readFileSync } from "node:fs";
import { filesBeforeFirstFinding } from "../../tasks/size.ts";
import { expect, STAGED, test } from "./fixtures.ts";

const MISHAPS = {
  killed: "setTimeout(close)",
  stuck: "onmessage = () => { for (;;); }",
  crashed: `onmessage = () => { throw new Error("${STAGED}"); }`,
};

for (const [name, script] of Object.entries(MISHAPS)) {
  test(`a ${name} check worker is replaced`, async ({ page, playground }) => {
    // With one build, nothing else replaces the worker.
    await page.route("**/run/*", (route) => route.abort());
    await page.reload();
    await playground.checked();
    const [worker] = page.workers();
    expect(worker?.url()).toMatch(/^blob:/);
    await worker?.evaluate(`void (${script})`);
    await playground.write("x = 1\n");
    await expect(playground.findings).toContainText("The engine was restarted");
    await expect(playground.findings).toContainText("No findings.");
    expect(await playground.text()).toBe("x = 1\n");
  });
}

test("a crashed run says so, and checks go on", async ({ page, playground }) => {
  const script = readFileSync("dist/run/worker.js", "utf8");
  const body = `${script}\nif (name === "run") ${MISHAPS.crashed}`;
  await page.route("**/run/worker.js", (route) => route.fulfill({ body }));
  await page.reload();
  await playground.runToEnd();
  await expect(playground.output).toContainText(new RegExp(`The engine failed.*${STAGED}`));
  await playground.write("x = 1\n");
  await expect(playground.findings).toContainText("No findings.");
});

test("each build of the engine is downloaded once", async ({ page, playground, site }) => {
  await playground.write("x = 1\n");
  await playground.checked();
  const downloads: string[] = [];
  page.on("request", (request) => downloads.push(request.url()));
  await page.reload();
  await playground.runToEnd();
  await playground.runToEnd();
  await playground.checked();
  const engines = downloads.filter((url) => url.endsWith("engine.wasm"));
  expect(engines).toEqual([`${site}engine.wasm`, `${site}run/engine.wasm`]);
});

test("findings need nothing of the run's engine, which is tried again", async ({
  page,
  playground,
}) => {
  await page.route("**/run/*", (route) => route.fulfill({ status: 503 }));
  await page.reload();
  await expect(playground.errors).toHaveCount(1);
  await playground.write("print(6 * 7)\n");
  await playground.runToEnd();
  await expect(playground.output).toContainText("did not load (status 503)");
  await page.unroute("**/run/*");
  await playground.runToEnd();
  expect(await playground.printed()).toBe("42\n");
});

test("the first finding needs only the files that its budget counts", async ({
  watched: page,
  site,
}) => {
  const counted = filesBeforeFirstFinding().map((file) => site + file);
  await page.route(
    ({ origin, pathname, href }) => href.startsWith(site) && !counted.includes(origin + pathname),
    (route) => route.abort(),
  );
  await page.goto(`${site}index.html`);
  await expect(page.getByRole("region", { name: "Findings" })).toContainText(
    "variable-outside-scope",
  );
});

test("an engine that does not load is named", async ({ page, playground }) => {
  await page.route("**/engine.wasm", (route) => route.fulfill({ status: 503 }));
  await page.reload();
  await expect(playground.findings).toContainText("engine.wasm did not load (status 503)");
  await expect(playground.findings).not.toContainText("No findings");
});
