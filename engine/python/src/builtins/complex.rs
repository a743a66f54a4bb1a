//! `complex`, which only a run has.

use super::{exceptions::ZERO_DIVISION_ERROR, types::COMPLEX};
use crate::{
    Args, Member, Payload, Res, Signal, Value, Vm, float_repr, function, native, not_emulated,
};

/// Python multiplies out whole powers up to this one.
const MAX_MULTIPLIED_POWER: f64 = 100.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Complex(pub(crate) f64, pub(crate) f64);

impl Payload for Complex {
    fn key(&self) -> Option<Res<Value>> {
        Some(Err(not_emulated("complex numbers as keys")))
    }
}

pub(super) const METHODS: &[Member] = &[
    Member::Static(native!("__new__(cls, real=0, imag=0)", |vm, args| {
        let (Some(real), Some(imag)) = (Complex::of(&args[1]), Complex::of(&args[2])) else {
            return Err(not_emulated("`complex` of anything but numbers"));
        };
        Ok(vm.object(&COMPLEX, Complex(real.0 - imag.1, real.1 + imag.0)))
    })),
    function!("__init__(self, real=0, imag=0)", |_, _| Ok(Value::None)),
    Member::getter("real", |_, value| Ok(Complex::of(value).map(|number| number.0).into())),
    Member::getter("imag", |_, value| Ok(Complex::of(value).map(|number| number.1).into())),
    function!("conjugate(self)", |vm, args| this(args)
        .map(|z| vm.object(&COMPLEX, Complex(z.0, -z.1)))),
    function!("__neg__(self)", |vm, args| this(args)
        .map(|z| vm.object(&COMPLEX, Complex(-z.0, -z.1)))),
    function!("__abs__(self)", |_, args| this(args).map(|z| z.0.hypot(z.1).into())),
    function!("__bool__(self)", |_, args| this(args).map(|z| (z != Complex(0.0, 0.0)).into())),
    function!("__eq__(self, other)", |_, args| {
        Ok(Complex::of(&args[1])
            .map_or(Value::NotImplemented, |other| (Complex::of(&args[0]) == Some(other)).into()))
    }),
    function!("__repr__(self)", repr),
    function!("__format__(self, spec)", |vm, args| match args[1].as_str() {
        Some("") => repr(vm, args),
        _ => Err(not_emulated("formats of complex numbers")),
    }),
    function!("__add__(self, other)", combine),
    function!("__radd__(self, other)", combine),
    function!("__sub__(self, other)", combine),
    function!("__rsub__(self, other)", combine),
    function!("__mul__(self, other)", combine),
    function!("__rmul__(self, other)", combine),
    function!("__truediv__(self, other)", combine),
    function!("__rtruediv__(self, other)", combine),
    function!("__pow__(self, other)", combine),
    function!("__rpow__(self, other)", combine),
];

fn this(args: &Args) -> Res<Complex> {
    args.this::<Complex>().map(|number| *number)
}

impl Complex {
    fn of(value: &Value) -> Option<Complex> {
        let real = || value.to().ok().map(|real| Complex(real, 0.0));
        if value.as_object().is_some() {
            value.payload::<Complex>().as_deref().copied()
        } else {
            real()
        }
    }

    fn times(self, other: Complex) -> Complex {
        Complex(self.0 * other.0 - self.1 * other.1, self.0 * other.1 + self.1 * other.0)
    }

    /// Smith's method, which avoids overflow.
    fn over(self, other: Complex) -> Res<Complex> {
        if other == Complex(0.0, 0.0) {
            return Err(Signal::Error(&ZERO_DIVISION_ERROR, "complex division by zero".into()));
        }
        let turn = |z: Complex| if other.0.abs() >= other.1.abs() { z } else { Complex(z.1, -z.0) };
        let (top, bottom) = (turn(self), turn(other));
        let ratio = bottom.1 / bottom.0;
        let scale = bottom.0 + bottom.1 * ratio;
        Ok(Complex((top.0 + top.1 * ratio) / scale, (top.1 - top.0 * ratio) / scale))
    }

    fn power(self, exponent: Complex) -> Res<Complex> {
        let one = Complex(1.0, 0.0);
        if exponent.1 == 0.0
            && exponent.0.fract() == 0.0
            && exponent.0.abs() <= MAX_MULTIPLIED_POWER
        {
            let (count, mut square, mut result) = (exponent.0.abs() as u32, self, one);
            for bit in 0..u32::BITS - count.leading_zeros() {
                result = if count >> bit & 1 == 1 { result.times(square) } else { result };
                square = square.times(square);
            }
            return if exponent.0 < 0.0 { one.over(result) } else { Ok(result) };
        }
        let (radius, angle) = (self.0.hypot(self.1), self.1.atan2(self.0));
        let length = radius.powf(exponent.0) / (angle * exponent.1).exp();
        let phase =
            angle * exponent.0 + if exponent.1 == 0.0 { 0.0 } else { exponent.1 * radius.ln() };
        Ok(Complex(length * phase.cos(), length * phase.sin()))
    }
}

fn combine(vm: &Vm, args: &Args) -> Res<Value> {
    let (ours, Some(theirs)) = (this(args)?, Complex::of(&args[1])) else {
        return Ok(Value::NotImplemented);
    };
    let name = args.callee().trim_matches('_');
    let (left, right) = if name.starts_with('r') { (theirs, ours) } else { (ours, theirs) };
    let result = match name.trim_start_matches('r') {
        "add" => Complex(left.0 + right.0, left.1 + right.1),
        "sub" => Complex(left.0 - right.0, left.1 - right.1),
        "mul" => left.times(right),
        "pow" => left.power(right)?,
        _ => left.over(right)?,
    };
    Ok(vm.object(&COMPLEX, result))
}

fn repr(_: &Vm, args: &Args) -> Res<Value> {
    let number = this(args)?;
    let [real, imag] =
        [number.0, number.1].map(|part| float_repr(part).trim_end_matches(".0").to_owned());
    let sign = if imag.starts_with('-') { "" } else { "+" };
    Ok(if real == "0" { format!("{imag}j") } else { format!("({real}{sign}{imag}j)") }.into())
}
