// The site in a stock Firefox that has no WebGPU. Playwright drives only its own build of Firefox,
// so this uses Puppeteer, over WebDriver BiDi.

import { launch, type Page } from "puppeteer-core";
import { firefox } from "../../tasks/setup/programs.ts";
import { expect, test } from "./fixtures.ts";

const PREFERENCES = {
  "dom.webgpu.enabled": false,
  // The site is served by address. With no names and no proxy, Firefox reaches nothing else.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "app.normandy.enabled": false,
  "browser.region.update.enabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "toolkit.telemetry.enabled": false,
};
const PATIENCE_MS = 90_000;

/** A selector's `>>>` reaches into a widget. */
async function expectText(page: Page, selector: string, text: string): Promise<void> {
  const read = () => page.$$eval(selector, (all) => all.map((it) => it.textContent).join("\n"));
  await expect.poll(read, { timeout: PATIENCE_MS }).toContain(text);
}

test("Firefox without WebGPU checks, trains and grades", async ({ site }) => {
  const browser = await launch({
    browser: "firefox",
    executablePath: firefox(),
    extraPrefsFirefox: PREFERENCES,
    defaultViewport: { width: 1280, height: 800 },
    timeout: PATIENCE_MS,
  });
  try {
    const page = await browser.newPage();
    const faults: unknown[] = [];
    page.on("pageerror", (error) => faults.push(error));
    page.setDefaultTimeout(PATIENCE_MS);
    const click = (selector: string) => page.locator(selector).click();

    await page.goto(site);
    expect(await page.evaluate(() => "gpu" in navigator)).toBe(false);
    await expectText(page, ".findings", "variable-outside-scope");
    await click(".variants label:last-child input");
    await click(".actions .primary");
    await expectText(page, ".stdout", "Epoch 6/6");

    await page.goto(`${site}course/scope/`);
    await click("#task-scaler .option.right input");
    await click("#task-scaler .question button");
    await expectText(page, "#task-scaler tpu-lab >>> .findings", "variable-outside-scope");
    const steps = await page.$$("#task-scaler :is(.hint, .solution) > summary");
    for (const step of steps) await step.asLocator().click();
    await click("#task-scaler .solution button");
    await click("#task-scaler tpu-lab >>> .grade-button");
    await expectText(page, "#task-scaler .standing", "Passed");
    await expectText(page, "#task-scaler tpu-lab >>> .stdout", "Epoch");
    await page.reload();
    await expectText(page, ".ending", "1 of 2 tasks passed");
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
  }
});
