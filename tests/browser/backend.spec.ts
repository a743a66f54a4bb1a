// The choice of backend in a browser that has no GPU adapter.

import { launchOptions } from "../../tasks/browser.ts";
import { Engine } from "./engine.ts";
import { expect, test } from "./fixtures.ts";
import { DENSE, program, TINY, trainLikeTheCpu } from "./training.ts";

test.use({ launchOptions: launchOptions(["--disable-gpu"]) });

test("choosing the GPU falls back with a message", async ({ page, site }) => {
  const { report, stderr } = await trainLikeTheCpu(await Engine.open(page, site), program(TINY));
  expect(stderr).toBe("tpulab: training on the CPU, because there is no GPU adapter\n");
  expect(report.backend).toBe("cpu");
});

test("the indicator says what the automatic choice was, and why", async ({ playground }) => {
  const choices = playground.page.getByRole("radiogroup", { name: "Train on" });
  await expect(choices.getByRole("radio", { name: "Auto" })).toBeChecked();
  await playground.write(program(DENSE));
  await playground.runToEnd();
  await expect(playground.backend).toHaveText(
    "Trained on the CPU, because there is no GPU adapter.",
  );
  await expect(playground.output).not.toContainText("adapter");

  await playground.write("print(1)");
  await playground.runToEnd();
  await expect(playground.backend).not.toContainText("Trained");
});
