// The widget in someone else's page: its interface for scripts, and how it gets on with the page.

import highlighted from "./highlighted.json" with { type: "json" };
import { block, expect, test, Widget } from "./host.ts";
import { Playground } from "./playground.ts";

const CAST = 'y = tf.cast(tf.constant(["1"]), tf.float32)';
const FAR_BELOW = "body { padding-top: 5000px }";

test("code is read from highlighters' markup, and nothing loads out of view", async ({
  host,
  page,
}) => {
  const indented = highlighted.code
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replace(/^(?=.)/gm, "    ");
  const breaks = indented.replaceAll("\n", "<br>").replaceAll(" ", "&nbsp;");
  const markup = {
    ...highlighted.markup,
    breaks,
    indented: `\n<pre><code>\n${indented}  </code></pre>`,
  };
  const labs = Object.entries(markup).map(([id, html]) => `<tpu-lab id="${id}">${html}</tpu-lab>`);
  await host.open(labs.join(""), FAR_BELOW, "'self' 'unsafe-inline'");
  const read = await page.evaluate(() =>
    [...document.querySelectorAll("tpu-lab")].map((lab) => [lab.id, lab.code.trimEnd()]),
  );
  expect(read).toEqual(Object.keys(markup).map((id) => [id, highlighted.code.trimEnd()]));
  await expect(page.locator("#Shiki pre")).toBeVisible();
  expect(host.requests.filter((url) => /\.wasm$|\/lab-/.test(url))).toEqual([]);
});

test("methods work at once, out of view and out of the page", async ({ host, page }) => {
  await host.open(block(CAST, 'target="tpu-node" tf="2.4"'), FAR_BELOW);
  const results = await new Widget(page).use(async (lab) => {
    const first = lab.check();
    lab.code = "print(6 * 7)";
    const [second, ran] = [lab.check(), lab.run()];
    const early = { first: await first, second: await second, ran: await ran };
    lab.code = "print('a')\n1 / 0";
    const raised = await lab.run();
    lab.code = "while True: pass";
    const endless = lab.run();
    lab.stop();
    // An element of another document is upgraded only once it is in this one.
    const late = document.implementation.createHTMLDocument().createElement("tpu-lab");
    late.code = "print('late')";
    document.body.append(late);
    const loose = Object.assign(document.createElement("tpu-lab"), { code: "print('loose')" });
    return { ...early, raised, rest: await Promise.all([endless, late.run(), loose.run()]) };
  });
  const finding = { rule: "string-cast-to-float", severity: "error", line: 1, column: 5 };
  expect(results).toMatchObject({
    first: { target: "tpu-node", tf: "2.4", trains_on: null, findings: [finding], unfollowed: [] },
    second: { findings: [] },
    ran: { stdout: "42\n", error: null },
    raised: { stdout: "a\n", error: "ZeroDivisionError: division by zero" },
    rest: [{ error: "the run was stopped" }, { stdout: "late\n" }, { stdout: "loose\n" }],
  });
});

test("attributes take effect, and a bad one is named", async ({ context, host, page }) => {
  const setup = `<script type="text/x-python">\n  import tensorflow as tf\n  if False: pass\n  ${CAST}\n</script>`;
  await host.open(`<tpu-lab target="gpu">${setup}<pre>print(1)</pre></tpu-lab>`);
  const widget = new Widget(page);
  const complaint = /unknown target `?gpu`?: expected one of cpu, tpu-node, tpu-vm/;
  await expect(widget.element.getByRole("alert")).toContainText(complaint);
  await expect(widget.use((lab) => lab.check())).rejects.toThrow(complaint);
  expect((await widget.use((lab) => lab.run())).error).toMatch(complaint);

  await widget.set("target", "tpu-node");
  await expect(widget.findings).toContainText("Set-up, line 3");
  await expect(widget.code.locator(".cm-lintRange, .cm-lintPoint")).toHaveCount(0);
  await widget.findings.getByText("Why", { exact: true }).click();
  const rulePage = widget.findings.getByRole("link", { name: "Open this rule’s page" });
  await expect(rulePage).toHaveAttribute("href", `${host.site}rules/string-cast-to-float/`);

  await widget.set("readonly", "");
  await widget.code.pressSequentially("x");
  expect(await widget.use((lab) => lab.code)).toBe("print(1)");

  const opened = context.waitForEvent("page");
  await widget.element.getByRole("link", { name: "Open in the playground" }).click();
  const playground = new Playground(await opened);
  await expect(playground.code).toContainText("print(1)");
  await expect(playground.finding("string-cast-to-float")).toBeVisible();
  await expect(playground.platform).toHaveValue("tpu-node");
});

test("styles leak neither way, and the theme follows", async ({ host, page }) => {
  const loud = `html { font-size: 40px } * { color: rgb(255, 0, 0); font-family: serif; --text: red;
    letter-spacing: 3px; text-transform: uppercase } button, pre { border: 9px solid red }`;
  await page.setViewportSize({ width: 375, height: 700 });
  await host.open(block(`${CAST}\nimport matplotlib.pyplot as plt`), loud);
  const widget = new Widget(page);
  const message = widget.findings.locator(".message");
  const expected = {
    color: "rgb(28, 28, 40)",
    "font-size": "14px",
    "letter-spacing": "normal",
    "text-transform": "none",
  };
  for (const [name, value] of Object.entries(expected))
    await expect(message).toHaveCSS(name, value);
  await expect(widget.button("Run")).toHaveCSS("height", "28px");

  await widget.use((lab) => {
    lab.code = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\n";
  });
  await widget.code.press("ControlOrMeta+End");
  await widget.code.press("ControlOrMeta+Enter");
  await expect(widget.output.getByRole("img")).not.toHaveJSProperty("naturalWidth", 0);
  const traces = await page.evaluate(() => ({
    sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
    width: document.documentElement.scrollWidth,
    stored: localStorage.length,
  }));
  expect(traces).toEqual({ sheets: 1, width: 375, stored: 0 });

  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => widget.lightness()).toBeLessThan(50);
  await widget.set("theme", "light");
  expect(await widget.lightness()).toBeGreaterThan(200);
});

test("20 widgets fetch the engine once, and a stuck one blocks none", async ({ host, page }) => {
  const numbers = Array.from({ length: 19 }, (_, index) => index + 1);
  const others = numbers.map((number) => block(`mine${number} = ${number}\nprint(mine${number})`));
  // An empty loop would reach the limit on steps before the test has ended.
  const endless = "import numpy as np\na = np.eye(300)\nprint('in')\nwhile True: a = a @ a";
  await host.open(block(endless) + others.join(""));
  const [stuck, second] = [new Widget(page), new Widget(page, 1)];
  await stuck.code.press("ControlOrMeta+Enter");
  await expect(stuck.output.locator(".stdout")).toHaveText("in");
  await expect(second.button("Stop")).toBeDisabled();
  await expect(second.output).toBeHidden();

  const results = await page.evaluate(() => {
    const labs = [...document.querySelectorAll("tpu-lab")].slice(1);
    return Promise.all(labs.map(async (lab) => [(await lab.check()).findings, await lab.run()]));
  });
  expect(results).toEqual(numbers.map((number) => [[], { stdout: `${number}\n`, error: null }]));
  await expect(stuck.button("Stop")).toBeEnabled();
  const moved = await second.use(async (lab) => {
    lab.code = "print(mine1)";
    document.body.append(lab);
    return lab.run();
  });
  expect(moved.error).toBe("NameError: name 'mine1' is not defined");

  // The stuck run's, and one for all checks.
  await expect.poll(() => page.workers().length).toBe(2);
  const removed = await page.evaluateHandle(() => [...document.querySelectorAll("tpu-lab")]);
  await page.evaluate(() => document.body.replaceChildren());
  await expect.poll(() => page.workers().length).toBe(0);
  await removed.evaluate((labs) => document.body.append(...labs.slice(-1)));
  await expect(new Widget(page).code).toHaveText("print(mine1)");
  const modules = host.requests.filter((url) => url.endsWith(".wasm")).sort();
  expect(modules).toEqual(
    ["engine.wasm", "page.wasm", "run/engine.wasm"].map((it) => host.site + it),
  );
});

test("the code block reads if the widget cannot load", async ({ host, page }) => {
  await page.route("**/page.wasm", (route) => route.abort());
  await host.open(block("print(1)"));
  const widget = new Widget(page);
  await expect(widget.element.getByRole("status")).toContainText("page.wasm did not load");
  await expect(widget.element.locator("pre")).toBeVisible();
  await page.unroute("**/page.wasm");
  expect(await widget.use((lab) => lab.run())).toEqual({ stdout: "1\n", error: null });
});
