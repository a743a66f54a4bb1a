//! Functions of a float without branches or calls, so that a loop over them vectorises.

use crate::array::Real;

/// Keeps NaN.
#[inline(always)]
fn clamp(x: f32, low: f32, high: f32) -> f32 {
    let x = if x < low { low } else { x };
    if high < x { high } else { x }
}

/// The coefficients begin with the highest power's.
#[inline(always)]
fn polynomial<const N: usize>(x: f32, coefficients: [f32; N]) -> f32 {
    coefficients[1..].iter().fold(coefficients[0], |total, coefficient| total * x + coefficient)
}

/// Within one unit in the last place, by the polynomial of Cephes's `expf`.
#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    /// Adding this rounds to an integer, and leaves it in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    /// Its first part has so few bits that a multiple of it is exact.
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    const SERIES: [f32; 6] =
        [1.987_569_1e-4, 1.398_199_9e-3, 8.333_452e-3, 4.166_579_6e-2, 1.666_666_6e-1, 0.5];

    let x = clamp(x, -104.0, 89.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let whole = shifted - ROUNDER;
    let rest = x - whole * LN_2[0] - whole * LN_2[1];
    let fraction = polynomial(rest, SERIES) * (rest * rest) + rest + 1.0;
    // In two halves, since the power alone may be out of range where the result is not.
    let exponent = shifted.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32;
    let power = |n: i32| f32::from_bits((n.wrapping_add(127) << 23) as u32);
    fraction * power(exponent >> 1) * power(exponent.wrapping_sub(exponent >> 1))
}

/// Within a few units in the last place, by the rational function that TensorFlow has from Eigen.
#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    const ODD: [f32; 7] = [
        -2.760_768_4e-16,
        2.000_188e-13,
        -8.604_672e-11,
        5.122_297_3e-8,
        1.485_722_35e-5,
        6.372_619_5e-4,
        4.893_524_6e-3,
    ];
    const EVEN: [f32; 4] = [1.198_258_4e-6, 1.185_347_1e-4, 2.268_434_7e-3, 4.893_525e-3];
    /// Where the function reaches one.
    const LIMIT: f32 = 7.905_311;

    let bounded = clamp(x, -LIMIT, LIMIT);
    let square = bounded * bounded;
    let ratio = bounded * polynomial(square, ODD) / polynomial(square, EVEN);
    if x.abs() < 4e-4 { x } else { ratio }
}

#[inline(always)]
pub(crate) fn sigmoid<T: Real>(x: T) -> T {
    (T::one() + (-x).exponential()).recip()
}

/// Keeps NaN, as TensorFlow does.
#[inline(always)]
pub(crate) fn relu<T: Real>(x: T) -> T {
    if x <= T::zero() { T::zero() } else { x }
}

/// The nearest bfloat16, with ties to even.
#[inline(always)]
pub(crate) fn to_bfloat16(x: f32) -> f32 {
    let bits = x.to_bits();
    let rounded = bits.wrapping_add(0x7fff + (bits >> 16 & 1)) & 0xffff_0000;
    if x.is_nan() { f32::NAN } else { f32::from_bits(rounded) }
}

/// Zero for a subnormal number, as in TensorFlow's kernels. Arithmetic on one can take a hundred
/// times as long, and a decaying average that reaches one never leaves it.
#[inline(always)]
pub(crate) fn flush(x: f32) -> f32 {
    if x.abs() < f32::MIN_POSITIVE { 0.0 } else { x }
}
