//! `statistics`. Python computes with exact fractions and rounds once; so does this.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Float, Signed, ToPrimitive, Zero};
use tpulab_python::{
    Args, BinaryOp, Call, ClassDef, Member, ModuleDef, Res, Signal, Value, Vm,
    exceptions::VALUE_ERROR, function, not_emulated,
};

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "statistics",
    members: &[&[Member::run_only(&[
        function!("mean(data)", async mean),
        function!("fmean(data)", async float_mean),
        function!("variance(data)", async spread),
        function!("pvariance(data)", async spread),
        function!("stdev(data)", async spread),
        function!("pstdev(data)", async spread),
        function!("median(data)", async median),
        function!("median_low(data)", async median),
        function!("median_high(data)", async median),
        function!("mode(data)", async mode),
        Member::Class(&ERROR),
    ])]],
};

static ERROR: ClassDef = ClassDef::new("statistics", "StatisticsError", &[]).extends(&VALUE_ERROR);

fn error(message: &str) -> Signal {
    Signal::Error(&ERROR, message.into())
}

/// Numbers as integers that are `2 ** shift` times too large.
pub(crate) struct Exact {
    scaled: Vec<BigInt>,
    shift: u32,
    are_integers: bool,
}

impl Exact {
    pub(crate) async fn of(vm: &Vm, data: &Value) -> Res<Exact> {
        let (mut parts, mut are_integers) = (Vec::new(), true);
        for item in vm.collect(data).await? {
            vm.spend(8)?;
            if matches!(item, Value::Bool(_) | Value::Int(_) | Value::BigInt(_)) {
                parts.push((item.to::<BigInt>()?, 0));
                continue;
            }
            let number = vm.float(&item).await?;
            if !number.is_finite() {
                return Err(not_emulated("exact sums of infinities or NaNs"));
            }
            let (mantissa, exponent, sign) = number.integer_decode();
            parts.push((BigInt::from(mantissa) * sign, if mantissa == 0 { 0 } else { exponent }));
            are_integers = false;
        }
        let lowest = parts.iter().map(|(_, exponent)| *exponent).fold(0, i16::min);
        let scaled =
            parts.into_iter().map(|(whole, exponent)| whole << (exponent - lowest)).collect();
        Ok(Exact { scaled, shift: lowest.unsigned_abs().into(), are_integers })
    }

    fn unit(&self) -> BigInt {
        BigInt::from(1) << self.shift
    }

    pub(crate) fn sum(&self) -> f64 {
        rounded(&self.scaled.iter().sum(), &self.unit(), false)
    }

    fn quotient(&self, top: BigInt, bottom: BigInt) -> Value {
        match self.are_integers && top.is_multiple_of(&bottom) {
            true => (top / bottom).into(),
            false => rounded(&top, &bottom, false).into(),
        }
    }
}

/// The float nearest to `top / bottom`, or to its square root.
fn rounded(top: &BigInt, bottom: &BigInt, is_root: bool) -> f64 {
    // At least 60 bits are kept, and the last says whether any were lost.
    let half_shift = (bottom.bits() + 124).saturating_sub(top.bits()) / 2;
    let (quotient, remainder) = (top.abs() << (2 * half_shift)).div_rem(bottom);
    let kept = if is_root { quotient.sqrt() } else { quotient.clone() };
    let is_exact = remainder.is_zero() && (!is_root || &kept * &kept == quotient);
    let magnitude = (kept | BigInt::from(u8::from(!is_exact))).to_f64().unwrap_or(f64::INFINITY);
    let shift = (half_shift * if is_root { 1 } else { 2 }) as i32;
    libm::ldexp(if top.is_negative() { -magnitude } else { magnitude }, -shift)
}

/// NumPy's scalars would give a result of their own type.
async fn sample(vm: &Vm, args: &Args) -> Res<Exact> {
    let items = vm.collect(&args[0]).await?;
    if let Some(item) = items.iter().find(|item| item.as_object().is_some())
        && item.type_name() != "float64"
    {
        return Err(not_emulated(format!(
            "`statistics.{}` of `{}`",
            args.callee(),
            item.type_name()
        )));
    }
    Exact::of(vm, &Value::list(items)).await
}

async fn mean(vm: &Vm, args: &Args) -> Res<Value> {
    let data = sample(vm, args).await?;
    if data.scaled.is_empty() {
        return Err(error("mean requires at least one data point"));
    }
    Ok(data.quotient(data.scaled.iter().sum(), data.unit() * data.scaled.len()))
}

async fn float_mean(vm: &Vm, args: &Args) -> Res<Value> {
    let data = Exact::of(vm, &args[0]).await?;
    if data.scaled.is_empty() {
        return Err(error("fmean requires at least one data point"));
    }
    Ok((data.sum() / data.scaled.len() as f64).into())
}

async fn spread(vm: &Vm, args: &Args) -> Res<Value> {
    let (data, name) = (sample(vm, args).await?, args.callee());
    let (count, is_sample) = (data.scaled.len(), !name.starts_with('p'));
    if count <= usize::from(is_sample) {
        let least = if is_sample { "two data points" } else { "one data point" };
        return Err(error(&format!("{name} requires at least {least}")));
    }
    let squares: BigInt = data.scaled.iter().map(|number| number * number).sum();
    let top = squares * count - data.scaled.iter().sum::<BigInt>().pow(2);
    let bottom = data.unit().pow(2) * count * (count - usize::from(is_sample));
    Ok(if name.ends_with("stdev") {
        rounded(&top, &bottom, true).into()
    } else {
        data.quotient(top, bottom)
    })
}

async fn median(vm: &Vm, args: &Args) -> Res<Value> {
    let sorted = vm.sorted(vm.collect(&args[0]).await?, &Value::None, false).await?;
    let last = sorted.len().checked_sub(1).ok_or_else(|| error("no median for empty data"))?;
    let (low, high) = (&sorted[last / 2], &sorted[sorted.len() / 2]);
    match args.callee() {
        "median" if last % 2 == 1 => {
            let sum = vm.binary(BinaryOp::Add, low, high).await?;
            vm.binary(BinaryOp::Divide, &sum, &Value::Int(2)).await
        }
        "median_low" => Ok(low.clone()),
        _ => Ok(high.clone()),
    }
}

async fn mode(vm: &Vm, args: &Args) -> Res<Value> {
    let counter = Value::Class(vm.class(&crate::collections::COUNTER));
    let counts = vm.call(&counter, [args[0].clone()]).await?;
    let ranked: Vec<Vec<Value>> =
        vm.call_method(&counts, "most_common", Call::default()).await?.to()?;
    ranked.into_iter().flatten().next().ok_or_else(|| error("no mode for empty data"))
}
