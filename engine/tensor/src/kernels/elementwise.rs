//! Elementwise functions over runs of `f32`. Those that training leans on are spelled out, so that
//! they vectorise. A bool is zero or one.

use super::math::{exp, relu, sigmoid, tanh};
use crate::{Binary, Comparison, Unary};

#[inline(always)]
pub(crate) fn map(x: &[f32], out: &mut [f32], function: impl Fn(f32) -> f32) {
    out.iter_mut().zip(x).for_each(|(out, &x)| *out = function(x));
}

#[inline(always)]
fn zip(a: &[f32], b: &[f32], out: &mut [f32], function: impl Fn(f32, f32) -> f32) {
    out.iter_mut().zip(a.iter().zip(b)).for_each(|(out, (&a, &b))| *out = function(a, b));
}

pub(crate) fn unary(op: Unary, x: &[f32], out: &mut [f32]) {
    match op {
        Unary::Neg => map(x, out, |x| -x),
        Unary::Abs => map(x, out, f32::abs),
        Unary::Square => map(x, out, |x| x * x),
        Unary::Relu => map(x, out, relu),
        Unary::Exp => map(x, out, exp),
        Unary::Sqrt => map(x, out, f32::sqrt),
        Unary::Rsqrt => map(x, out, |x| x.sqrt().recip()),
        Unary::Reciprocal => map(x, out, f32::recip),
        Unary::Tanh => map(x, out, tanh),
        Unary::Sigmoid => map(x, out, sigmoid),
        _ => map(x, out, op.function()),
    }
}

pub(crate) fn binary(op: Binary, a: &[f32], b: &[f32], out: &mut [f32]) {
    match op {
        Binary::Add => zip(a, b, out, |a, b| a + b),
        Binary::Sub => zip(a, b, out, |a, b| a - b),
        Binary::Mul => zip(a, b, out, |a, b| a * b),
        Binary::Div => zip(a, b, out, |a, b| a / b),
        Binary::Maximum => zip(a, b, out, |a, b| if (a >= b) | a.is_nan() { a } else { b }),
        Binary::Minimum => zip(a, b, out, |a, b| if (a <= b) | a.is_nan() { a } else { b }),
        Binary::ReluGradient => zip(a, b, out, |a, b| if b > 0.0 { a } else { 0.0 }),
        _ => {
            let function = op.float_function();
            zip(a, b, out, |a, b| function(&a, &b));
        }
    }
}

pub(crate) fn compare(op: Comparison, a: &[f32], b: &[f32], out: &mut [f32]) {
    let flag = |holds| if holds { 1.0 } else { 0.0 };
    match op {
        Comparison::Equal => zip(a, b, out, |a, b| flag(a == b)),
        Comparison::NotEqual => zip(a, b, out, |a, b| flag(a != b)),
        Comparison::Less => zip(a, b, out, |a, b| flag(a < b)),
        Comparison::LessEqual => zip(a, b, out, |a, b| flag(a <= b)),
        Comparison::Greater => compare(Comparison::Less, b, a, out),
        Comparison::GreaterEqual => compare(Comparison::LessEqual, b, a, out),
    }
}

pub(crate) fn select(mask: &[f32], if_true: &[f32], if_false: &[f32], out: &mut [f32]) {
    for ((out, &flag), (&a, &b)) in out.iter_mut().zip(mask).zip(if_true.iter().zip(if_false)) {
        *out = if flag != 0.0 { a } else { b };
    }
}
