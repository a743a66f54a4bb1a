//! Random orders and choices of given items.

use tpulab_python::List;

use super::{
    Source,
    numbers::shape_of,
    source,
    stream::{Leftover, Stream},
};
use crate::{array::NdArray, context::data, prelude::*};

pub(super) fn order(np: &Numpy, source: &Source, length: Dim) -> Res<Tensor> {
    source.draw(np, DType::I64, vec![length].into(), &|stream, shape, count| {
        Array::from_i64(DType::I64, shape, stream.permutation(count)).or_raise()
    })
}

/// The items to draw from, or `None` for the integers below their number; and that number.
fn population(np: &Numpy, value: &Value) -> Res<(Option<Tensor>, Dim)> {
    let items = np.tensor(value)?;
    match items.rank() {
        Some(0) => Ok((None, np.new_shape(value)?.dim(0))),
        None if value.is_unknown() => Ok((Some(items), Dim::Opaque)),
        _ => Ok((Some(items.clone()), items.shape().dim(0))),
    }
}

fn picked(np: &Numpy, items: Option<Tensor>, positions: Tensor) -> Res<Tensor> {
    items.map_or(Ok(positions.clone()), |items| np.gather(&items, &positions, 0).or_raise())
}

pub(super) fn permutation(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let (items, length) = population(&np, &args["x"])?;
    Ok(np.array(picked(&np, items, order(&np, &*source(vm, args)?, length)?)?))
}

pub(super) fn shuffle(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, target) = (Numpy::new(vm), &args["x"]);
    if vm.is_check() {
        if let Value::List(list) = target
            && let Ok(items) = list.values()
            && let Some(any) = (!items.is_empty()).then(|| vm.join(items))
        {
            // The length stays, and each place may now hold any of the items.
            list.update(vm, |items| items.fill(any))?;
        } else {
            vm.forget(target);
        }
        return Ok(Value::None);
    }
    let source = source(vm, args)?;
    if let Some(array) = target.payload::<NdArray>() {
        let x = array.read_cells(vm)?;
        x.rank().filter(|&rank| rank > 0).ok_or_else(|| type_error("len() of unsized object"))?;
        let positions = order(&np, &source, x.shape().dim(0))?;
        return array.write(&np, picked(&np, Some(x), positions)?).map(Value::from);
    }
    let list: List = target.to()?;
    let items = list.values()?;
    let positions = data(&order(&np, &source, items.len().into())?)?.to_i64_vec().or_raise()?;
    let shuffled = positions.iter().map(|&at| items[at as usize].clone()).collect();
    list.update(vm, |items| *items = shuffled).map(Value::from)
}

pub(super) fn choice(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let (items, length) = population(&np, &args["a"])?;
    let shape = shape_of(&np, &args["size"], &[])?;
    let positions = source(vm, args)?.draw(&np, DType::I64, shape, &|stream, shape, count| {
        let (length, replaces) = (length.known().unwrap_or(0) as u64, args.get::<bool>("replace")?);
        if length == 0 && count > 0 {
            return Err(value_error("'a' cannot be empty unless no samples are taken"));
        }
        if !replaces && count as u64 > length {
            return Err(value_error(
                "Cannot take a larger sample than population when 'replace=False'",
            ));
        }
        let positions = if !args["p"].is_none() {
            let weights = data(&np.tensor(&args["p"])?)?.to_f64_vec().or_raise()?;
            if weights.len() as u64 != length {
                return Err(value_error("'a' and 'p' must have same size"));
            }
            vm.spend(if replaces { 0 } else { length.saturating_mul(count as u64) / 8 })?;
            weighted(stream, weights, count, replaces)?
        } else if replaces {
            (0..count)
                .map(|_| stream.integer(length - 1, 64, &mut Leftover::default()) as i64)
                .collect()
        } else if !stream.is_legacy() {
            distinct(stream, length, count as u64)
        } else {
            stream.permutation(np.allocate(length)?).into_iter().take(count).collect()
        };
        Array::from_i64(DType::I64, shape, positions).or_raise()
    })?;
    match items {
        None if args["size"].is_none() => crate::to_python(vm, &positions),
        _ => Ok(np.result(picked(&np, items, positions)?)),
    }
}

fn weighted(
    stream: &mut Stream,
    mut weights: Vec<f64>,
    count: usize,
    replaces: bool,
) -> Res<Vec<i64>> {
    if weights.iter().any(|weight| weight.is_nan() || *weight < 0.0) {
        return Err(value_error("probabilities are not non-negative"));
    }
    if (weights.iter().sum::<f64>() - 1.0).abs() > f64::from(f32::EPSILON).sqrt() {
        return Err(value_error("probabilities do not sum to 1"));
    }
    if !replaces && weights.iter().filter(|&&weight| weight > 0.0).count() < count {
        return Err(value_error("Fewer non-zero entries in p than size"));
    }
    let (mut totals, mut positions) = (Vec::new(), Vec::new());
    // Without replacement, each round draws all that are still wanted and keeps the new ones.
    while positions.len() < count {
        totals.clone_from(&weights);
        (1..totals.len()).for_each(|at| totals[at] += totals[at - 1]);
        for _ in positions.len()..count {
            let (drawn, whole) = (stream.uniform(), totals.last().copied().unwrap_or(1.0));
            let at = totals.partition_point(|total| total / whole <= drawn).min(weights.len() - 1);
            if std::mem::take(&mut weights[at]) > 0.0 || replaces {
                positions.push(at as i64);
            }
        }
    }
    Ok(positions)
}

/// As a `Generator` picks without replacement: by Floyd's method and a shuffle, or, for much of a
/// large population, by shuffling its tail.
fn distinct(stream: &mut Stream, length: u64, count: u64) -> Vec<i64> {
    let mut up_to = |greatest: u64| stream.integer(greatest, 64, &mut Leftover::default());
    let mut picked: Vec<u64> = if length > 10_000 && count > length / 50 {
        (0..length).collect()
    } else {
        let mut seen = std::collections::BTreeSet::new();
        let mut pick = |last| {
            Some(up_to(last)).filter(|&drawn| seen.insert(drawn)).unwrap_or_else(|| {
                seen.insert(last);
                last
            })
        };
        (length - count..length).map(&mut pick).collect()
    };
    let first = picked.len() - count as usize;
    for last in (first.max(1)..picked.len()).rev() {
        picked.swap(last, up_to(last as u64) as usize);
    }
    picked[first..].iter().map(|&at| at as i64).collect()
}
