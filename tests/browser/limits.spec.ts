// Programs that pass a limit, and text as people really have it.

import { expect, test } from "./fixtures.ts";

const BRANCHES = Array.from({ length: 50 }, (_, at) => `if mystery.a${at}:\n    x += ${at}\n`);
const EXCESSES: [string, string][] = [
  ["x = 10**10**10\n", "an integer would have more than 1048576 bits"],
  ['x = "a" * 10**12\n', "one value would take more than 256 MiB"],
  ["import tensorflow as tf\ntf.zeros([10**6, 10**6])\n", "limit of 512 GiB for one array"],
  [`x = ${"[".repeat(10_000)}${"]".repeat(10_000)}\n`, "nests deeper than the 200 levels"],
  ["def f(n): return f(n + 1)\nf(0)\n", "maximum recursion depth exceeded"],
  ['while True: print("x")\n', "printed more than 500000 times"],
  ['kept = []\nwhile True: kept.append("a" * 10**8)\n', "hold more than 1280 MiB of memory"],
  [`import mystery\nx = 0\n${BRANCHES.join("")}`, "does not emulate the module"],
];

test("the page outlives each program that passes a limit", async ({ playground }) => {
  for (const [program, ending] of EXCESSES) {
    await playground.write(program);
    await playground.checked();
    await playground.runToEnd();
    await expect(playground.output).toContainText(ending);
    expect(await playground.text()).toBe(program);
  }
  await playground.write("print(6 * 7)");
  await playground.runToEnd();
  expect(await playground.printed()).toBe("42\n");
});

test("a pasted console session runs, with a remark", async ({ playground }) => {
  await playground.write("```pycon\n>>> print(“a”,\u00a01 + 1)\na 2\n```\n");
  await expect(playground.findings).toContainText("Python would refuse curly quotes");
  await expect(playground.errors).toHaveCount(0);
  await playground.runToEnd();
  expect(await playground.printed()).toBe("a 2\n");
});

test("a file is opened in its own encoding", async ({ playground }) => {
  const files: [string, Buffer, string][] = [
    ["latin.py", Buffer.from("café = '\x80'", "latin1"), "café = '€'"],
    ["wide.py", Buffer.from("\ufeffx = '🙂'", "utf16le"), "x = '🙂'"],
    ["stated.py", Buffer.from("# coding: cp1251\n\xff = 1", "latin1"), "я = 1"],
  ];
  for (const [name, bytes, text] of files) {
    await playground.openFile(name, bytes);
    await expect(playground.code).toContainText(text);
  }
});
