// The widget with a task to grade, and in its iframe form.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, Widget } from "./host.ts";

test("a task is graded, and its events reach the page", async ({ host, page }) => {
  await host.open('<tpu-lab lesson="scope" task="scaler" findings="covered"></tpu-lab>');
  const events = await page.evaluateHandle(() => {
    const heard: string[] = [];
    for (const name of ["change", "findings", "result", "grade", "pass"]) {
      document.addEventListener(`tpulab-${name}`, () => heard.push(name));
    }
    return heard;
  });
  const widget = new Widget(page);
  expect((await widget.use((lab) => lab.check())).findings[0]?.fix).toBeTruthy();
  await widget.button("Check my fix").click();
  await expect(widget.grade).toContainText(/Not yet.*The fault is still there/);
  await expect(widget.findings).toBeHidden();
  await expect(widget.code.locator(".cm-lintRange")).toHaveCount(0);
  await widget.button("Show findings").click();
  await expect(widget.findings).toContainText("variable-outside-scope");
  await expect(widget.button("Apply fix")).toHaveCount(0);

  const starter = await widget.use((lab) => lab.code);
  const fixed = starter.replace(
    /^(scaler = .*)\n(scaler\.adapt.*)$/m,
    "with strategy.scope():\n    $1\n    $2",
  );
  await widget.element.evaluate((lab, code) => void Object.assign(lab, { code }), fixed);
  await expect(widget.grade.getByText("before your latest edit")).toBeVisible();
  expect(await widget.use((lab) => lab.grade())).toEqual({
    passed: true,
    reasons: [],
    code: fixed,
  });
  await widget.use((lab) => lab.run());
  await widget.button("Reset").click();
  expect(await widget.use((lab) => lab.code)).toBe(starter);
  const heard = await events.jsonValue();
  expect(heard).toContain("findings");
  expect(heard.filter((name) => name !== "findings")).toEqual([
    "grade",
    "grade",
    "pass",
    "result",
    "change",
  ]);

  await widget.set("task", "nothing");
  await expect(widget.element.getByRole("alert")).toContainText(
    "unknown task nothing: expected one of scaler",
  );
});

test("an exercise comes from an address, and the iframe form runs only when asked", async ({
  host,
  page,
}) => {
  const sample = JSON.parse(readFileSync("tests/formats/embed-v1.json", "utf8")) as Record<
    string,
    string
  >;
  const frames = Object.keys(sample).map(
    (hash) => `<iframe width="600" height="300" src="${host.site}embed.html${hash}"></iframe>`,
  );
  const exercise = readFileSync("tests/formats/exercise-v1.md", "utf8");
  writeFileSync(join(host.folder, "exercise.md"), exercise);
  const script = `<script type="module" src="${host.site}tpu-lab.js"></script>`;
  const widgets =
    '<tpu-lab exercise="exercise.md"></tpu-lab><tpu-lab exercise="gone.md"></tpu-lab>';
  writeFileSync(
    join(host.folder, "index.html"),
    `<!doctype html>${script}${frames.join("")}${widgets}`,
  );
  await page.goto(host.url);

  for (const [index, printed] of Object.values(sample).entries()) {
    const widget = new Widget(page.locator("iframe").nth(index).contentFrame());
    await expect(widget.findings).toContainText("No findings.");
    await expect(widget.output).toBeHidden();
    await widget.button("Run").click();
    await expect(widget.output.locator(".stdout")).toHaveText(printed);
  }
  const { passed, code } = await new Widget(page).use((lab) => lab.grade());
  expect(passed).toBe(false);
  expect(exercise).toContain(`\`\`\`python starter\n${code}`);
  await expect(new Widget(page, 1).use((lab) => lab.grade())).rejects.toThrow(
    "gone.md did not load (status 404)",
  );

  await page.goto(`${host.site}embed.html#code=2.AAAA`);
  await expect(page.getByRole("alert")).toContainText("a newer tpulab made it");
});
