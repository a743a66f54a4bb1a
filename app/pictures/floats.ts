// The bits of float32, bfloat16 and float16.  A double holds each of their numbers exactly.

export interface Format {
  name: string;
  exponentBits: number;
  fractionBits: number;
}

export const FLOAT32: Format = { name: "float32", exponentBits: 8, fractionBits: 23 };
export const BFLOAT16: Format = { name: "bfloat16", exponentBits: 8, fractionBits: 7 };
export const FLOAT16: Format = { name: "float16", exponentBits: 5, fractionBits: 10 };

export function widthOf({ exponentBits, fractionBits }: Format): number {
  return 1 + exponentBits + fractionBits;
}

function layoutOf(format: Format) {
  const unit = 2 ** format.fractionBits;
  return {
    /** The lowest bit of the exponent. */
    unit,
    sign: 2 ** (widthOf(format) - 1),
    infinity: (2 ** format.exponentBits - 1) * unit,
    leastExponent: 2 - 2 ** (format.exponentBits - 1),
  };
}

function roundHalfToEven(value: number): number {
  const below = Math.floor(value);
  return value - below === 0.5 ? below + (below % 2) : Math.round(value);
}

/** The nearest number of `format`, and of two equally near the one with an even fraction. */
export function encode(value: number, format: Format): number {
  const { unit, sign, infinity, leastExponent } = layoutOf(format);
  if (Number.isNaN(value)) return infinity + unit / 2;
  const size = Math.abs(value);
  // The logarithm can only err right beside a power of two, to which the size rounds either way.
  const binade = Math.floor(Math.log2(size));
  const exponent = Math.max(leastExponent, Math.min(binade, 1 - leastExponent));
  // The leading 1 adds one to the exponent's field, and so does a fraction that rounds up to 2.
  const significand = roundHalfToEven((size / 2 ** exponent) * unit);
  const magnitude = Math.min((exponent - leastExponent) * unit + significand, infinity);
  return value < 0 || Object.is(value, -0) ? sign + magnitude : magnitude;
}

export function decode(bits: number, format: Format): number {
  const { unit, sign, infinity, leastExponent } = layoutOf(format);
  const [magnitude, direction] = [bits % sign, bits >= sign ? -1 : 1];
  if (magnitude >= infinity) return magnitude > infinity ? Number.NaN : direction * Infinity;
  const [field, fraction] = [Math.floor(magnitude / unit), (magnitude % unit) / unit];
  if (field === 0) return direction * fraction * 2 ** leastExponent;
  return direction * (1 + fraction) * 2 ** (leastExponent + field - 1);
}

/** A number as Python's `float` reads it, or null. */
export function parseNumber(text: string): number | null {
  const plain = text.trim().toLowerCase().replace("−", "-");
  if (/^[+-]?nan$/.test(plain)) return Number.NaN;
  if (/^[+-]?inf(inity)?$/.test(plain)) return plain.startsWith("-") ? -Infinity : Infinity;
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/.test(plain) ? Number(plain) : null;
}

/** The fewest digits that tell a float32 from every other. */
export function float32Text(value: number): string {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value < 0 ? "-inf" : "inf";
  if (Object.is(value, -0)) return "-0";
  // A whole number is written out, since rounding to fewer digits would look like the format's.
  if (Number.isInteger(value) && Math.abs(value) < 1e10) return String(value);
  const tries = Array.from({ length: 9 }, (_, index) => Number(value.toPrecision(index + 1)));
  const short = tries.find((it) => Math.fround(it) === value) ?? value;
  return Math.abs(short) >= 1e10 ? short.toExponential() : String(short);
}
