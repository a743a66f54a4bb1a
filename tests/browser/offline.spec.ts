import { appendFileSync, cpSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import sirv from "sirv";
import { DEVELOPMENT_HEADER, WORKER_FILE } from "../../app/offline/release.ts";
import { DIST } from "../../tasks/build.ts";
import { addOffline } from "../../tasks/offline.ts";
import { Playground } from "./playground.ts";

/** A static host with copies of the site, whose files a test can change. */
interface Host {
  url: string;
  folder: string;
  headers: OutgoingHttpHeaders;
  isDown: boolean;
  requests: string[];
}

const test = base.extend<{ host: Host }>({
  serviceWorkers: "allow",
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  host: async ({}, use, testInfo) => {
    const folder = testInfo.outputPath("host");
    const host: Host = { url: "", folder, headers: {}, isDown: false, requests: [] };
    const files = sirv(folder, { dev: true });
    const server = createServer((request, response) => {
      if (host.isDown) return request.socket.destroy();
      host.requests.push(request.url ?? "");
      for (const [name, value = ""] of Object.entries(host.headers))
        response.setHeader(name, value);
      return files(request, response);
    });
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    host.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    await use(host);
    server.close();
    rmSync(folder, { recursive: true });
  },
});

/** Publishes a release that names itself in its rule index and in a file that no page loads. */
function publish(host: Host, path: string, name: string): void {
  const site = join(host.folder, path);
  rmSync(site, { recursive: true, force: true });
  cpSync(DIST, site, { recursive: true });
  writeFileSync(join(site, "release.txt"), name);
  appendFileSync(join(site, "rules/index.html"), `<p id="release">${name}</p>`);
  addOffline(site);
}

async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

/** The release that the page came from, and the one that it gets a further file from. */
function releasesIn(page: Page): Promise<unknown[]> {
  return page.evaluate(async () => [
    document.getElementById("release")?.textContent,
    await (await fetch("../release.txt")).text(),
  ]);
}

function cacheNames(page: Page): Promise<string[]> {
  return page.evaluate(async () => (await caches.keys()).map((it) => it.replace(/ \w{16}$/, "")));
}

test("after one visit, the site checks, runs and opens other pages offline", async ({
  page,
  host,
}) => {
  publish(host, "lab", "one");
  await visit(page, `${host.url}lab/`);
  const playground = new Playground(page);
  await playground.write("print(6 * 7)");
  host.isDown = true;

  await page.goto(`${host.url}lab/rules?q=scope`);
  await expect(page).toHaveURL(`${host.url}lab/rules/?q=scope`);
  await page.goto(`${host.url}lab/rules/variable-outside-scope/`);
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  await page.goto(`${host.url}lab/?from=mail`);
  await playground.checked();
  await playground.runToEnd();
  expect(await playground.printed()).toBe("42\n");
});

test("an update is whole or not at all, and open pages keep their release", async ({
  context,
  page,
  host,
}) => {
  // The browser's own cache now holds on to every file of the first release.
  host.headers = { "Cache-Control": "max-age=100000" };
  publish(host, "lab", "one");
  publish(host, "lab/other", "other");
  await visit(page, `${host.url}lab/other/rules/`);
  await page.evaluate(() => caches.open("someone else's"));
  await visit(page, `${host.url}lab/rules/`);
  const neighbours = ["tpulab /lab/other/", "someone else's"];
  const notice = page.getByRole("complementary", { name: "Update" });

  publish(host, "lab", "two");
  writeFileSync(join(host.folder, "lab/release.txt"), "one");
  const outcome = await page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    while (!registration.installing) await registration.update();
    const next = registration.installing;
    return new Promise((resolve) =>
      next?.addEventListener("statechange", () => resolve(next.state)),
    );
  });
  expect(outcome).toBe("redundant");
  expect(await releasesIn(page)).toEqual(["one", "one"]);
  await expect(notice).toBeHidden();

  writeFileSync(join(host.folder, "lab/release.txt"), "two");
  host.requests = [];
  const second = await context.newPage();
  await second.goto(`${host.url}lab/rules/`);
  await expect(notice).toContainText("A new version is ready");
  expect(host.requests.filter((url) => url.includes(".wasm"))).toEqual([]);
  host.isDown = true;
  expect(await releasesIn(second)).toEqual(["one", "one"]);
  await second.reload();
  expect(await releasesIn(second)).toEqual(["two", "two"]);
  await expect(second.getByRole("complementary", { name: "Update" })).toBeHidden();
  expect(await releasesIn(page)).toEqual(["one", "one"]);

  await page.reload();
  expect(await releasesIn(page)).toEqual(["two", "two"]);
  await expect.poll(() => cacheNames(page)).toEqual([...neighbours, "tpulab /lab/"]);

  host.isDown = false;
  rmSync(join(host.folder, "lab", WORKER_FILE));
  await page.reload();
  await expect.poll(() => cacheNames(page)).toEqual(neighbours);
});

test("the development server's rebuild shows on the first reload", async ({ page, host }) => {
  host.headers = { [DEVELOPMENT_HEADER]: 1 };
  publish(host, "", "one");
  await visit(page, `${host.url}rules/`);
  host.isDown = true;
  await page.reload();
  expect(await releasesIn(page)).toEqual(["one", "one"]);
  host.isDown = false;
  publish(host, "", "two");
  await page.reload();
  expect(await releasesIn(page)).toEqual(["two", "two"]);
});
