// Share links and notebooks, as formats: none of this needs a browser.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { notebookOf } from "../../app/client/save.ts";
import { LinkError, packText, readShared, shareUrl } from "../../app/client/share.ts";
import { example, expect, test } from "./fixtures.ts";

const PROGRAM = example("01-adapted-outside-scope", "broken");
/** Makes the property test a fuzzer, which runs for that long from a new seed. */
const FUZZ_SECONDS = Number(process.env.TPULAB_FUZZ_SECONDS ?? 0);

async function hashOf(program: Parameters<typeof shareUrl>[0]): Promise<string> {
  return new URL(await shareUrl(program)).hash;
}

function linkTo(bytes: Uint8Array): string {
  return `#code=1.${deflateSync(bytes).toString("base64url")}`;
}

test("a link of the first format still opens, also after a trip through mail", async () => {
  const { hash, code } = JSON.parse(readFileSync("tests/formats/share-link-v1.json", "utf8"));
  const wrapped = `${hash.slice(0, 30)}%0D%0A%20${hash.slice(30)}`;
  for (const received of [hash, `${hash}).`, wrapped, hash.replace("=", "%3D")]) {
    expect(await readShared(received)).toEqual({ code });
  }
  for (const other of ["", "#", "#findings"]) expect(await readShared(other)).toBeNull();
});

test("settings travel in the comment that wins", async () => {
  const settings = { target: "cpu", tf: "2.12", tpu: null };
  const comment = "# tpulab: target=cpu tf=2.12";
  const cases = [
    ["x = 1\r\n", `${comment}\r\nx = 1\r\n`],
    ["#!/bin/python\nx = 1", `#!/bin/python\n${comment}\nx = 1`],
    ["# tpulab: tf=2.4 env.A='b  c' target=tpu-vm\nx", `${comment} env.A='b  c'\nx`],
    ["x  # tpulab: tf=2.4\n", `x  # tpulab: tf=2.4\n${comment}\n`],
    [`x\n${comment}`, `x\n${comment}`],
  ];
  for (const [code = "", shared] of cases) {
    expect(await readShared(await hashOf({ code, settings }))).toEqual({ code: shared });
  }
  const odd = await readShared(await hashOf({ code: "x", settings: { tf: "2\nprint(1)" } }));
  expect(odd?.code).toBe('# tpulab: tf="2\\nprint(1)"\nx');
});

test("a link that cannot be read says why", async () => {
  const hash = await hashOf({ code: PROGRAM });
  for (let length = "#code=".length; length < hash.length; length += 1) {
    await expect(readShared(hash.slice(0, length))).rejects.toThrow("cut off");
  }
  await expect(readShared("#code=2.?")).rejects.toThrow("a newer tpulab made it");
  await expect(readShared(linkTo(Uint8Array.of(0xff)))).rejects.toThrow("damaged");
  expect((await readShared(linkTo(new Uint8Array(2e6))))?.code).toHaveLength(2e6);
  await expect(readShared(linkTo(new Uint8Array(2e6 + 1)))).rejects.toThrow("larger than 2 MB");
  await expect(packText("é".repeat(1e6 + 1))).rejects.toThrow("larger than 2 MB");
  // A reader that went on past the limit would find this bomb's end missing, and say that.
  const bomb = linkTo(new Uint8Array(2e7)).slice(0, -100);
  await expect(readShared(bomb)).rejects.toThrow("larger than 2 MB");
});

test("a mutated link gives its own program or a refusal", async () => {
  if (FUZZ_SECONDS) test.setTimeout((FUZZ_SECONDS + 60) * 1000);
  const seed = FUZZ_SECONDS ? Date.now() % 2 ** 30 : 1;
  let state = seed;
  const below = (bound: number) => {
    state = (state * 48271) % (2 ** 31 - 1);
    return state % bound;
  };
  const pieces = ["A", "_", "-", "z9", "%", "%0A", "%C3", "=", ".", " ", "\n", "李", "\ud800", ""];
  const mutate = (text: string) => {
    const [at, from] = [below(text.length + 1), below(text.length + 1)];
    const insert = below(4) ? pieces[below(pieces.length)] : text.slice(from, from + below(40));
    return text.slice(0, at) + insert + text.slice(at + (below(8) ? below(3) : below(400)));
  };
  const end = Date.now() + FUZZ_SECONDS * 1000;
  let round = 0;
  for (; round < 500 || Date.now() < end; round += 1) {
    const code = `\uFEFF${PROGRAM.slice(below(PROGRAM.length))}🙂`.repeat(below(3));
    let hash = await hashOf({ code });
    if ((await readShared(hash))?.code !== code) throw new Error(`${hash} lost its text`);
    for (let count = below(3); count >= 0; count -= 1) hash = mutate(hash);
    const outcome = await readShared(hash).catch((error) => error);
    const isSound = outcome instanceof LinkError || outcome === null || outcome.code === code;
    if (!isSound) throw new Error(`seed ${seed}: ${hash} gave ${outcome.code ?? outcome}`);
  }
  if (FUZZ_SECONDS) console.log(`${round} links from seed ${seed}`);
});

test("a notebook has a cell for each paragraph that can stand alone", () => {
  const cells = [
    "# tpulab: target=cpu\nimport os",
    "try:\n    a = 1\n\n# Or not.\n\nexcept OSError:\n    pass\n\n# Still.\n    a = 2\n    # Last.",
    "# Notes.\n\ntext = '''\n\nx = (\n'''  # it's (",
    "@wrap\n\ndef f():\n    pass",
    "rows = [\n\n1]",
    "plt.plot(rows)\n\nplt.show()",
    "!pip list",
  ];
  const notebook = JSON.parse(notebookOf(`${cells.join("\n\n")}\n`.replaceAll("\n", "\r\n")));
  expect(notebook.cells.map(({ source }: { source: string[] }) => source.join(""))).toEqual(cells);
  expect(notebook.metadata.accelerator).toBeUndefined();
  expect(JSON.parse(notebookOf(PROGRAM)).metadata.accelerator).toBe("TPU");
});
