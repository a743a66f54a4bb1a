//! `math`.

use std::f64::consts;

use num_bigint::BigInt;
use num_integer::Integer;
use tpulab_python::{
    Args, BinaryOp, Member, ModuleDef, Res, Signal, Source, Value, Vm, composed,
    exceptions::OVERFLOW_ERROR, function, value_error,
};

type Real = fn(f64) -> f64;

macro_rules! real_functions {
    ($($name:literal => $body:expr),* $(,)?) => {
        static REAL: &[(&str, Real)] = &[$(($name, $body)),*];
        static REAL_MEMBERS: &[Member] = &[$(function!(concat!($name, "(x)"), async of_one_real)),*];
    };
}

real_functions! {
    "sqrt" => f64::sqrt, "exp" => f64::exp, "expm1" => f64::exp_m1, "log1p" => f64::ln_1p,
    "log2" => f64::log2, "log10" => f64::log10, "sin" => f64::sin, "cos" => f64::cos,
    "tan" => f64::tan, "asin" => f64::asin, "acos" => f64::acos, "atan" => f64::atan,
    "sinh" => f64::sinh, "cosh" => f64::cosh, "tanh" => f64::tanh, "erf" => libm::erf,
    "erfc" => libm::erfc, "asinh" => libm::asinh, "acosh" => libm::acosh,
    "atanh" => libm::atanh, "cbrt" => libm::cbrt, "exp2" => f64::exp2, "fabs" => f64::abs, "degrees" => f64::to_degrees,
    "radians" => f64::to_radians,
}

static SOURCE: Source = Source(include_str!("composed/math.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "math",
    members: &[
        REAL_MEMBERS,
        &[
            Member::Constant("pi", |_| Ok(consts::PI.into())),
            Member::Constant("tau", |_| Ok(consts::TAU.into())),
            Member::Constant("e", |_| Ok(consts::E.into())),
            Member::Constant("inf", |_| Ok(f64::INFINITY.into())),
            Member::Constant("nan", |_| Ok(f64::NAN.into())),
            function!("log(x, base=None)", async logarithm),
            function!("pow(x, y)", async of_two_reals),
            function!("atan2(y, x)", async of_two_reals),
            function!("hypot(x, y)", async of_two_reals),
            function!("fmod(x, y)", async of_two_reals),
            function!("copysign(x, y)", async of_two_reals),
            function!("floor(x)", async to_integer),
            function!("ceil(x)", async to_integer),
            function!("trunc(x)", async to_integer),
            function!("isnan(x)", async classify),
            function!("isinf(x)", async classify),
            function!("isfinite(x)", async classify),
            function!("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", async is_close),
            function!("prod(iterable, *, start=1)", async product),
            function!("factorial(n)", async factorial),
            function!("comb(n, k)", async factorial),
            function!("gcd(*integers)", |vm, args| fold(vm, args, 0, Integer::gcd)),
            function!("lcm(*integers)", |vm, args| fold(vm, args, 1, Integer::lcm)),
            Member::run_only(&[
                function!("fsum(iterable)", async exact_sum),
                function!("gamma(x)", |_, args| args[0].to().and_then(|x| checked(
                    libm::tgamma(x),
                    &[x],
                    x <= 0.0
                ))),
                function!("lgamma(x)", |_, args| args[0].to().and_then(|x| checked(
                    libm::lgamma(x),
                    &[x],
                    x <= 0.0
                ))),
                function!("frexp(x)", |_, args| {
                    let (fraction, exponent) = libm::frexp(args[0].to()?);
                    Ok(Value::tuple([fraction.into(), i64::from(exponent).into()]))
                }),
            ]),
            composed!(SOURCE),
            function!("isqrt(n)", |_, args| Ok(args[0].to::<u64>()?.isqrt().into())),
        ],
    ],
};

/// Python raises where a C library would give a NaN or an infinity of its own making.
fn checked(result: f64, inputs: &[f64], has_pole: bool) -> Res<Value> {
    let overflows = result.is_infinite() && inputs.iter().all(|input| input.is_finite());
    if result.is_nan() && !inputs.iter().any(|input| input.is_nan()) || overflows && has_pole {
        return Err(value_error("math domain error"));
    }
    if overflows {
        Err(Signal::Error(&OVERFLOW_ERROR, "math range error".into()))
    } else {
        Ok(result.into())
    }
}

async fn of_one_real(vm: &Vm, args: &Args) -> Res<Value> {
    let (x, name) = (vm.float(&args[0]).await?, args.callee());
    let result = REAL.iter().find(|(listed, _)| *listed == name).map_or(x, |(_, body)| body(x));
    checked(result, &[x], name.starts_with("log") || name == "atanh")
}

async fn of_two_reals(vm: &Vm, args: &Args) -> Res<Value> {
    let (first, second) = (vm.float(&args[0]).await?, vm.float(&args[1]).await?);
    let result = match args.callee() {
        "pow" => first.powf(second),
        "atan2" => first.atan2(second),
        "hypot" => first.hypot(second),
        "fmod" => first % second,
        _ => first.copysign(second),
    };
    checked(result, &[first, second], first == 0.0)
}

async fn logarithm(vm: &Vm, args: &Args) -> Res<Value> {
    let natural = async |value: &Value| {
        if let Value::BigInt(huge) = value
            && let Some(excess) = huge.bits().checked_sub(f64::MAX_EXP as u64)
        {
            let scaled: f64 = Value::from(&**huge >> (excess + 1)).to()?;
            return checked(scaled.ln() + (excess + 1) as f64 * consts::LN_2, &[scaled], true);
        }
        let x = vm.float(value).await?;
        checked(x.ln(), &[x], true)
    };
    match (natural(&args[0]).await?, &args[1]) {
        (result, Value::None) => Ok(result),
        (result, base) => vm.binary(BinaryOp::Divide, &result, &natural(base).await?).await,
    }
}

async fn to_integer(vm: &Vm, args: &Args) -> Res<Value> {
    if let Some(result) = vm.special(&args[0], &format!("__{}__", args.callee()), []).await? {
        return Ok(result);
    }
    if matches!(args[0], Value::Int(_) | Value::BigInt(_)) {
        return Ok(args[0].clone());
    }
    let x = vm.float(&args[0]).await?;
    Value::truncated(match args.callee() {
        "floor" => x.floor(),
        "ceil" => x.ceil(),
        _ => x,
    })
}

async fn classify(vm: &Vm, args: &Args) -> Res<Value> {
    let x = vm.float(&args[0]).await?;
    Ok(Value::Bool(match args.callee() {
        "isnan" => x.is_nan(),
        "isinf" => x.is_infinite(),
        _ => x.is_finite(),
    }))
}

async fn is_close(vm: &Vm, args: &Args) -> Res<Value> {
    let (a, b) = (vm.float(&args[0]).await?, vm.float(&args[1]).await?);
    let tolerance = (args.get::<f64>("rel_tol")? * a.abs().max(b.abs())).max(args.get("abs_tol")?);
    Ok((a == b || a.is_finite() && b.is_finite() && (a - b).abs() <= tolerance).into())
}

async fn product(vm: &Vm, args: &Args) -> Res<Value> {
    let mut product = args["start"].clone();
    for factor in vm.collect(&args[0]).await? {
        product = vm.binary(BinaryOp::Multiply, &product, &factor).await?;
    }
    Ok(product)
}

async fn factorial(vm: &Vm, args: &Args) -> Res<Value> {
    let (n, chosen) = (args[0].to::<u64>()?, args.find("k").map(Value::to::<u64>).transpose()?);
    let mut result = Value::Int(chosen.is_none_or(|k| k <= n).into());
    for step in 0..chosen.map_or(n, |k| k.min(n.saturating_sub(k))) {
        vm.spend(1)?;
        result = vm.binary(BinaryOp::Multiply, &result, &(n - step).into()).await?;
        if chosen.is_some() {
            result = vm.binary(BinaryOp::FloorDivide, &result, &(step + 1).into()).await?;
        }
    }
    Ok(result)
}

fn fold(vm: &Vm, args: &Args, start: u8, combine: fn(&BigInt, &BigInt) -> BigInt) -> Res<Value> {
    let folded = args.rest()?.iter().try_fold(BigInt::from(start), |folded, next| {
        let next: BigInt = next.to()?;
        vm.spend(((folded.bits() + next.bits()) / 64 + 1).pow(2)).map(|()| combine(&folded, &next))
    });
    folded.map(Value::from)
}

async fn exact_sum(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(crate::statistics::Exact::of(vm, &args[0]).await?.sum().into())
}
