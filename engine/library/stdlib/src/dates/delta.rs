//! `datetime.timedelta`.

use tpulab_python::{
    Args, BinaryOp, ClassDef, Member, Payload, Res, Value, Vm, function, native, not_emulated,
};

use super::calendar::{DAY, SECOND};

/// In microseconds.
pub(super) struct Delta(pub(super) i64);

impl Payload for Delta {
    fn key(&self) -> Option<Res<Value>> {
        Some(Ok(Value::tuple([Value::NotImplemented, Value::None, self.0.into()])))
    }
}

const LONGEST: i128 = 1 << 62;
/// In the order of the constructor's parameters.
const UNITS: [i64; 7] = [DAY, SECOND, 1, 1000, 60 * SECOND, 3600 * SECOND, 7 * DAY];

pub(super) static TIMEDELTA: ClassDef = ClassDef::new(
    "datetime",
    "timedelta",
    &[
        super::IMMUTABLE,
        &[
            Member::Static(native!(
                "__new__(cls, days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, \
                 hours=0, weeks=0)",
                |vm, args| {
                    let terms =
                        args.values().skip(1).zip(UNITS).map(|(count, unit)| scaled(unit, count));
                    new(vm, terms.sum::<Res<_>>()?)
                }
            )),
            function!("total_seconds(self)", |_, args| Ok((micros(args)? as f64 / 1e6).into())),
            function!("__bool__(self)", |_, args| Ok((micros(args)? != 0).into())),
            function!("__neg__(self)", |vm, args| new(vm, (-micros(args)?).into())),
            function!("__abs__(self)", |vm, args| new(vm, micros(args)?.abs().into())),
            function!("__mul__(self, other)", |vm, args| new(vm, scaled(micros(args)?, &args[1])?)),
            Member::Alias("__rmul__", "__mul__"),
            function!("__add__(self, other)", async combine),
            function!("__sub__(self, other)", async combine),
            function!("__mod__(self, other)", async combine),
            function!("__truediv__(self, other)", async combine),
            function!("__floordiv__(self, other)", async combine),
            function!("__str__(self)", text),
            function!("__repr__(self)", |_, args| {
                let shown = parts(micros(args)?).into_iter().filter(|(_, count)| *count != 0);
                let listed = Vec::from_iter(shown.map(|(name, count)| format!("{name}={count}")));
                let listed = if listed.is_empty() { "0".into() } else { listed.join(", ") };
                Ok(format!("datetime.timedelta({listed})").into())
            }),
        ],
    ],
);

fn micros(args: &Args) -> Res<i64> {
    args.this::<Delta>().map(|delta| delta.0)
}

fn scaled(micros: i64, factor: &Value) -> Res<i128> {
    let product = match factor.scalar()? {
        Value::Int(factor) => i128::from(micros) * i128::from(factor),
        _ => {
            let product = (micros as f64 * factor.to::<f64>()?).round_ties_even();
            Value::truncated(product)?.to::<i64>()?.into()
        }
    };
    Ok(product.clamp(-LONGEST, LONGEST))
}

fn parts(micros: i64) -> [(&'static str, i64); 3] {
    let within = micros.rem_euclid(DAY);
    [
        ("days", micros.div_euclid(DAY)),
        ("seconds", within / SECOND),
        ("microseconds", within % SECOND),
    ]
}

pub(super) fn new(vm: &Vm, micros: i128) -> Res<Value> {
    if micros.abs() >= LONGEST {
        return Err(not_emulated("a `timedelta` of over 100,000 years"));
    }
    let delta =
        vm.object_with(&TIMEDELTA, parts(micros as i64).map(|(name, count)| (name, count.into())));
    delta.as_object().inspect(|object| object.attach(Delta(micros as i64)));
    Ok(delta)
}

async fn combine(vm: &Vm, args: &Args) -> Res<Value> {
    let (op, divides) = match args.callee() {
        "__add__" => (BinaryOp::Add, false),
        "__sub__" => (BinaryOp::Subtract, false),
        "__mod__" => (BinaryOp::Modulo, false),
        "__truediv__" => (BinaryOp::Divide, true),
        _ => (BinaryOp::FloorDivide, true),
    };
    let other = args[1].payload::<Delta>().map(|delta| Value::Int(delta.0));
    if other.is_none() && !divides {
        return Ok(Value::NotImplemented);
    }
    let result = vm.binary(op, &micros(args)?.into(), other.as_ref().unwrap_or(&args[1])).await?;
    if divides && other.is_some() { Ok(result) } else { new(vm, scaled(1, &result)?) }
}

fn text(_: &Vm, args: &Args) -> Res<Value> {
    let [days, seconds, micros] = parts(micros(args)?).map(|(_, count)| count);
    let days = match days {
        0 => String::new(),
        1 | -1 => format!("{days} day, "),
        _ => format!("{days} days, "),
    };
    let fraction = if micros == 0 { String::new() } else { format!(".{micros:06}") };
    Ok(format!("{days}{}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        .into())
}
