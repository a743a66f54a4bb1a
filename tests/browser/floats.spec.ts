// The bit arithmetic of the bfloat16 picture, against the hardware's float32 and the definition of
// rounding to nearest, ties to even. It needs no browser.

import { expect, test } from "@playwright/test";
import * as floats from "../../app/pictures/floats.ts";

const { BFLOAT16, FLOAT16, FLOAT32, decode, encode, float32Text, parseNumber } = floats;
const view = new DataView(new ArrayBuffer(4));

function float32Of(bits: number): number {
  view.setUint32(0, bits);
  return view.getFloat32(0);
}

function bitsOf(value: number): number {
  view.setFloat32(0, value);
  return view.getUint32(0);
}

test("float32 agrees with the hardware, at ties and in every binade", () => {
  const wrong: number[] = [];
  for (let bits = 0; bits < 2 ** 32 - 1; bits += 65_521) {
    const [value, next] = [float32Of(bits), float32Of(bits + 1)];
    if (!Object.is(decode(bits, FLOAT32), value)) wrong.push(bits);
    const between = [value, (value + next) / 2, (3 * value + next) / 4, (value + 3 * next) / 4];
    const numbers = between.filter((it) => !Number.isNaN(it));
    if (numbers.some((it) => encode(it, FLOAT32) !== bitsOf(it))) wrong.push(bits);
  }
  expect(wrong).toEqual([]);
});

test("every bfloat16 is the upper half of a float32", () => {
  const all = Array.from({ length: 2 ** 16 }, (_, bits) => bits);
  const differs = (bits: number) => !Object.is(decode(bits, BFLOAT16), float32Of(bits * 2 ** 16));
  expect(all.filter(differs)).toEqual([]);
});

for (const [format, infinity] of [
  [BFLOAT16, 0x7f80],
  [FLOAT16, 0x7c00],
] as const) {
  test(`${format.name} rounds to the nearer of any two neighbours, and a tie to the even one`, () => {
    const wrong: number[] = [];
    for (let bits = 0; bits < infinity; bits++) {
      const low = decode(bits, format);
      // Infinity takes the place of the next power of two.
      const gap =
        bits + 1 < infinity ? decode(bits + 1, format) - low : low - decode(bits - 1, format);
      const tie = low + gap / 2;
      const cases = [
        [low, bits],
        [tie * (1 - 2 ** -52), bits],
        [tie, bits + (bits % 2)],
        [tie * (1 + 2 ** -52), bits + 1],
      ] as const;
      const holds = ([value, expected]: readonly [number, number]) =>
        encode(value, format) === expected && encode(-value, format) === 0x8000 + expected;
      if (!cases.every(holds)) wrong.push(bits);
    }
    expect(wrong).toEqual([]);
  });
}

test("well-known numbers have their well-known bits", () => {
  const table: [value: number, bfloat16: number, float16: number][] = [
    [1, 0x3f80, 0x3c00],
    [-2, 0xc000, 0xc000],
    [-0, 0x8000, 0x8000],
    [0.1, 0x3dcd, 0x2e66],
    [257, 0x4380, 0x5c04],
    [65_504, 0x4780, 0x7bff],
    [65_520, 0x4780, 0x7c00],
    [2 ** -24, 0x3380, 0x0001],
    [2 ** -25, 0x3300, 0x0000],
    [1e300, 0x7f80, 0x7c00],
    [-Infinity, 0xff80, 0xfc00],
    [Number.NaN, 0x7fc0, 0x7e00],
  ];
  const encoded = table.map(([value]) => [value, encode(value, BFLOAT16), encode(value, FLOAT16)]);
  expect(encoded).toEqual(table);
  const decoded = [0x0001, 0x7bff, 0xfc00, 0x7c01].map((bits) => decode(bits, FLOAT16));
  expect(decoded).toEqual([2 ** -24, 65_504, -Infinity, Number.NaN]);
});

test("numbers are read as Python reads them, and written so that they read back", () => {
  const typed = [" 1e-3 ", "-.5", "2.", "−1", "INF", "-infinity", "nan"];
  expect(typed.map(parseNumber)).toEqual([0.001, -0.5, 2, -1, Infinity, -Infinity, Number.NaN]);
  for (const text of ["", "-", "1e", "0x10", "1,5", "one"]) expect(parseNumber(text)).toBeNull();

  const shown = [0.1, 2 ** 31, 3e38, -0, -Infinity].map((it) => float32Text(Math.fround(it)));
  expect(shown).toEqual(["0.1", "2147483648", "3e+38", "-0", "-inf"]);
  const values = Array.from({ length: 4096 }, (_, index) => float32Of(index * 1_048_573));
  const readBack = values.map((value) => Math.fround(parseNumber(float32Text(value)) ?? 0));
  expect(readBack).toEqual(values);
});
