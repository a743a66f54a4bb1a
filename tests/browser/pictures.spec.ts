// The pictures of real runs: what they state, where their links lead, and that anyone can use them.

import AxeBuilder from "@axe-core/playwright";
import { test as base, example, expect } from "./fixtures.ts";
import { GalleryPage, SET_UP } from "./gallery.ts";
import { overflowing } from "./overflow.ts";

const test = base.extend<{ gallery: GalleryPage }>({
  gallery: async ({ watched, site }, use) => use(await GalleryPage.open(watched, site)),
});

const PICTURES = ["Devices", "Flow", "Batch", "Tiles", "bfloat16", "Curves"];
const TRAINS = `${SET_UP}x = np.random.randint(0, 9, (132, 4)).astype("int32")
with strategy.scope():
    model = Sequential([
        Input((4,), dtype="int32"),
        layers.Embedding(9, 50, name="<img src=x>"),
        layers.Flatten(),
        layers.Dense(130, activation="relu"),
        layers.Dense(1),
    ])
    model.compile("sgd", "mse")
history = model.fit(x, x[:, 0] / 9, batch_size=64, epochs=2, verbose=0)
print(f"{history.history['loss'][-1]:.4f}")
`;

test("each picture states the facts of a training run, and links to its lines", async ({
  gallery,
}) => {
  const { page, panel, caption, cursorLine } = gallery;
  await expect(panel).toHaveText("Run the program to see where each variable lives.");
  const loss = (await gallery.run(TRAINS)).trim();

  await expect(caption).toContainText("a copy on each of 8 cores, and none on the host");
  await expect(panel.getByRole("img")).toHaveAccessibleName("8 cores, 0 idle");
  const embedding = panel.locator(".devices-owner").first();
  await expect(embedding).toHaveText("Embedding <img src=x>line 13embeddings (9, 50)");
  await embedding.click();
  await expect(cursorLine).toContainText("layers.Embedding");

  await page.getByRole("tab", { name: "Devices" }).press("ArrowRight");
  await expect(caption).toContainText("ran 6 times on the TPU");
  await expect(panel.locator(".flow-stage")).toHaveText([
    /^Inputsint32 \(None, 4\).*dynamic batch size$/,
    /^Embedding.*float32 \(None, 4, 50\).*dtype changes$/,
    /^Flatten\(\)float32 \(None, 200\).*Reshape$/,
    /^Dense\(130, activation="relu"\)float32 \(None, 130\).*rounds to bfloat16$/,
    /^Dense\(1\)float32 \(None, 1\)/,
    /^Lossfloat32 \(\)/,
  ]);
  const compilations = panel.locator(".flow-compilations li");
  await expect(compilations).toContainText(["int32 (8, 4)", "int32 (1, 4)"]);
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(cursorLine).toContainText("layers.Flatten");

  await gallery.show("Batch");
  await expect(caption).toHaveText(
    "A global batch of 64 gives 8 rows to each of 8 replicas; a batch of 4 leaves 4 replicas with no rows.",
  );
  await expect(panel.getByRole("img").last()).toHaveAccessibleName(/: 1, 1, 1, 1, 0, 0, 0, 0$/);
  await expect(panel).toContainText("The 8 replicas' gradients are added up");
  await panel.getByRole("button", { name: "4 batches of 64 rows, line 19" }).click();
  await expect(cursorLine).toContainText("model.fit");

  await gallery.show("Tiles");
  await expect(caption).toContainText(/^By an estimate.* of each core's 16 GB/);
  // 136 × 256 × 4 bytes, which is less than 200 × 256 × 4.
  const kernel = panel.locator(".tiles > li").first();
  await expect(kernel).toContainText("136 KB each, 25% padding130 → 136 rows, 200 → 256 columns");
  await kernel.click();
  await expect(cursorLine).toContainText("layers.Dense(130");

  await gallery.show("bfloat16");
  const number = panel.getByRole("textbox", { name: "Number" });
  expect(Number(await number.inputValue()).toFixed(4)).toBe(loss);
  await expect(panel.locator(".bits-roundings li")).toContainText(["Dense(130", "Dense(1)"]);
  await number.fill("65792");
  await expect(panel.locator(".bits-title")).toHaveText([
    "float3265792",
    "bfloat1665536off by 260 (0.39%)",
    "float16infoverflows",
  ]);
  const bits = panel.getByRole("listbox", { name: "Bits of bfloat16" });
  await expect(bits).toHaveText("0100011110000000");
  await bits.press("End");
  await bits.press("Space");
  await expect(number).toHaveValue("66048");
  await panel.getByRole("option", { name: "bit 31, sign" }).click();
  await expect(number).toHaveValue("-66048");
  await number.fill("0x10");
  await expect(panel).toContainText("Type a number");

  await gallery.show("Curves");
  await expect(caption).toContainText(`On tpu-vm the loss ends at ${loss}; on cpu the loss ends`);
  const axes = await panel.getByRole("img").first().getAttribute("aria-label");
  expect(axes).toContain("Loss over 6 steps");
  await expect(panel.getByRole("img", { name: axes ?? "" })).toHaveCount(2);

  const status = page.locator(".picture-status");
  await page.getByRole("textbox", { name: "Code" }).press("#");
  await expect(status).toContainText("Out of date");
  await page.keyboard.press("Backspace");
  await expect(status).toBeEmpty();

  await gallery.lab.evaluate((lab) => lab.remove());
  await page.setViewportSize({ width: 320, height: 800 });
  for (const picture of PICTURES) {
    await gallery.show(picture);
    expect(await overflowing(page)).toEqual([]);
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      const axe = new AxeBuilder({ page }).setLegacyMode().include("#host");
      expect((await axe.analyze()).violations).toEqual([]);
    }
  }
});

test("a fault stands out, and what a run lacks is explained", async ({ gallery }) => {
  const { panel, caption, cursorLine } = gallery;
  await gallery.run(example("01-adapted-outside-scope", "broken"));
  await expect(caption).toContainText("3 made outside its scope stayed on the host");
  const blamed = panel.locator("[data-blame]");
  await expect(blamed).toHaveText(/^Normalization.*mean.*variance.*scaler made its variables/);
  await blamed.click();
  await expect(cursorLine).toContainText("scaler = ");
  await gallery.show("Batch");
  await expect(panel).toHaveText("The run raised ValueError before any batch was dealt.");

  await gallery.show("Flow");
  await gallery.run(example("02-float64-lstm", "broken"));
  await expect(caption).toContainText("never ran on the TPU");
  await expect(panel.locator("[data-flagged]").nth(1)).toContainText("this LSTM is float64");
  await expect(panel.locator("[data-stress=blamed]").first()).toHaveText("float64");
  await gallery.lab.evaluate((lab) => lab.setAttribute("findings", "hidden"));
  await gallery.run(example("02-float64-lstm", "broken"));
  await expect(caption).toContainText("never ran on the TPU");
  await expect(panel.locator("[data-flagged], [data-stress=blamed]")).toHaveCount(0);

  await gallery.show("Curves");
  await gallery.run(`# tpulab: target=tpu-vm\n${TRAINS.replace("/ 9,", "* np.nan,")}
assert strategy.num_replicas_in_sync == 8`);
  await expect(caption).toHaveText(
    "On tpu-vm the loss ends at NaN; on cpu it raised AssertionError.",
  );
  await expect(panel).toContainText("Not finite by step 1");

  await gallery.run(`${SET_UP}print(strategy.num_replicas_in_sync, "replicas")`);
  await expect(caption).toContainText("Neither target has a curve");
  await expect(panel.locator("pre")).toHaveText(["8 replicas", "1 replicas"]);

  await gallery.run(`${SET_UP}while strategy.num_replicas_in_sync == 1: pass`);
  await expect(caption).toContainText("on cpu it is still running");
  await panel.getByRole("button", { name: "Stop comparing" }).click();
  await expect(caption).toContainText("on cpu it was stopped");
});

test("a record that had no room for the whole run says so, and stays short", async ({
  gallery,
}) => {
  const { panel } = gallery;
  await gallery.run(`# tpulab: tpu=v5e-1\n${SET_UP}with strategy.scope():
    model = Sequential([Input((2,))] + [layers.Dense(2) for _ in range(260)])
    model.compile("sgd", "mse")
model.fit(np.ones((8, 2), "float32"), np.ones((8, 2), "float32"), verbose=0)`);
  await expect(panel.getByRole("img")).toHaveAccessibleName("1 core, 0 idle");
  await expect(panel).toContainText("The record holds only the first 512 variables.");
  await expect(panel.locator(".devices-owner")).toHaveCount(8);
  await panel.getByRole("button", { name: "248 more" }).click();
  await expect(panel.locator(".devices-owner")).toHaveCount(256);

  await gallery.show("Flow");
  await expect(panel).toContainText("of which the record holds the first 400");
  await panel.getByRole("button", { name: "87 more" }).click();
  await expect(panel.locator(".flow-stage").last()).toContainText("Dense(2)");
});
