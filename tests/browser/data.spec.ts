// Data files in, and plots out.

import { expect, test } from "./fixtures.ts";

/** NumPy's format for the float64 vector [1.5, 2.5]. */
function npy(): Buffer {
  const header = "{'descr': '<f8', 'fortran_order': False, 'shape': (2,), }".padEnd(117);
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, "latin1");
  return Buffer.concat([start, Buffer.from(new Float64Array([1.5, 2.5]).buffer)]);
}

test("a run reads the files that were added, until they are removed", async ({
  page,
  playground,
}) => {
  await playground.write(
    "import numpy as np, pandas as pd\n" +
      "print(np.load('v.npy').sum(), len(pd.read_csv('sample_data/houses.csv')))\n" +
      "print(pd.read_csv('<b>.csv')['größe'].sum())\n",
  );
  const file = (name: string, buffer: Buffer) => ({ name, mimeType: "text/plain", buffer });
  const picker = page.getByLabel("Add a CSV or .npy file");
  await picker.setInputFiles([file("v.npy", npy()), file("<b>.csv", Buffer.from("größe\n1\n"))]);
  const list = page.getByRole("region", { name: "Data files" }).getByRole("listitem");
  await expect(list).toHaveText([/sample_data/, /v\.npy/, /<b>\.csv/]);
  await picker.setInputFiles(file("<b>.csv", Buffer.from("\ufeffgröße,n\r\n3,a\r\n4,b\r\n")));
  await playground.runToEnd();
  expect(await playground.printed()).toBe("4.0 512\n7\n");

  await page.getByRole("button", { name: "Remove <b>.csv" }).click();
  await playground.runToEnd();
  await expect(playground.output).toContainText("there is no file <b>.csv");
});

test("plots appear in their place in the output", async ({ playground }) => {
  await playground.write(
    "import matplotlib.pyplot as plt\n" +
      "print('before'); plt.plot([3, 1, 2]); plt.title('<b>Loss</b>'); plt.show(); print('after')\n" +
      "plt.hist([1, 2, 2]); plt.figure(); plt.imshow([[0, 1], [2, 3]])\n",
  );
  await playground.runToEnd();
  const shown = playground.output.locator(".transcript > *");
  await expect(shown).toHaveText(["before", "", "after", "", ""]);
  await expect(shown.nth(1)).toHaveAccessibleName("<b>Loss</b>: a line of 3 points");
  for (const plot of await playground.output.getByRole("img").all()) {
    await expect(plot).toHaveJSProperty("naturalWidth", 614);
  }
});
