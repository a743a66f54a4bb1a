//! Arrays of draws whose parameters may be arrays too.

use super::{
    numbers::{finish, parameter, shape_of},
    source,
    stream::Stream,
};
use crate::{context::data, prelude::*};

/// Keeps every count exact as a float.
const MAX_PARAMETER: f64 = 1e15;

struct Distribution {
    name: &'static str,
    dtype: DType,
    accepts: fn(f64, f64) -> bool,
    complaint: &'static str,
    draw: fn(&mut Stream, f64, f64) -> f64,
}

static DISTRIBUTIONS: &[Distribution] = &[
    Distribution {
        name: "binomial",
        dtype: DType::I64,
        accepts: |n, p| n >= 0.0 && (0.0..=1.0).contains(&p),
        complaint: "p < 0, p > 1 or p is NaN",
        draw: Stream::binomial,
    },
    Distribution {
        name: "poisson",
        dtype: DType::I64,
        accepts: |mean, _| mean >= 0.0,
        complaint: "lam < 0 or lam is NaN",
        draw: |stream, mean, _| stream.poisson(mean),
    },
    Distribution {
        name: "gamma",
        dtype: DType::F64,
        accepts: |shape, scale| shape >= 0.0 && scale >= 0.0,
        complaint: "shape < 0",
        draw: |stream, shape, scale| scale * stream.gamma(shape),
    },
    Distribution {
        name: "beta",
        dtype: DType::F64,
        accepts: |a, b| a > 0.0 && b > 0.0,
        complaint: "a <= 0",
        draw: Stream::beta,
    },
    Distribution {
        name: "laplace",
        dtype: DType::F64,
        accepts: |_, scale| scale >= 0.0,
        complaint: "scale < 0",
        draw: |stream, middle, scale| middle + scale * stream.laplace(),
    },
];

pub(super) fn draw(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let law = DISTRIBUTIONS.iter().find(|law| law.name == args.callee()).ok_or(Signal::Unknown)?;
    let given = args.named().filter(|(name, _)| !matches!(*name, "self" | "size"));
    let given = given.map(|(_, value)| parameter(&np, value)).collect::<Res<Vec<_>>>()?;
    let (first, second) = given.first().zip(given.last()).ok_or(Signal::Unknown)?;
    let shape = shape_of(&np, &args["size"], &[first, second])?;
    let drawn = source(vm, args)?.draw(&np, law.dtype, shape, &|stream, shape, count| {
        vm.spend(count as u64)?;
        let spread = |given| data(&np.spread(given, shape)?)?.to_f64_vec().or_raise();
        let one = |(a, b): (f64, f64)| match (law.accepts)(a, b) {
            false => Err(value_error(law.complaint)),
            true if a.max(b) > MAX_PARAMETER => {
                Err(not_emulated(format!("`{}` with so large a parameter", law.name)))
            }
            true => Ok((law.draw)(stream, a, b)),
        };
        let values =
            spread(first)?.into_iter().zip(spread(second)?).map(one).collect::<Res<_>>()?;
        Array::from_f64(law.dtype, shape, values).or_raise()
    })?;
    finish(&np, &args["size"], drawn)
}
