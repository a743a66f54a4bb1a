//! Reads and writes at indices of several axes, and sums over segments.

use tpulab_python::{Args, Member};
use tpulab_tensor::{Array, DType, Dim, Reduction, Shape, Spec, Tensor};

use super::{
    positions::{position_of, rank_of, usizes},
    recorded::{computed, extended, of_rank, same, same_dtype, spliced},
};
use crate::{Out, Tf, invalid_argument, kernel::int64s, op};

pub(crate) static OF_TENSORFLOW: &[Member] = computed! {
    "tensor_scatter_nd_update(tensor, indices, updates, name=None)"
        => "TensorScatterUpdate" same, |tf, args, _| into_tensor(tf, args, Merge::Replace);
    "tensor_scatter_nd_add(tensor, indices, updates, name=None)"
        => "TensorScatterAdd" same, |tf, args, _| into_tensor(tf, args, Merge::Add);
    "tensor_scatter_nd_sub(tensor, indices, updates, name=None)"
        => "TensorScatterSub" same, |tf, args, _| into_tensor(tf, args, Merge::Subtract);
    "scatter_nd(indices, updates, shape, name=None)" => "ScatterNd" |tf, args, _| {
        Ok(Spec::new(tf.spec_of(&args["updates"])?.dtype, tf.spelled(&args["shape"])?))
    }, |tf, args, indices| {
        let updates = tf.tensor(&args["updates"])?;
        let zeros = tf.fill(&tf.sizes(&args["shape"])?, &tf.scalar_like(0.0, &updates))?;
        scattered(tf, &zeros, indices, &updates, Merge::Add)
    };
    "gather_nd(params, indices, batch_dims=0, name=None)" => "GatherNd" |tf, args, x| {
        Ok(Spec::new(x.dtype(), indexed_shape(x, &tf.spec_of(&args["indices"])?.shape, tf.dim(&args["batch_dims"])?)))
    }, |tf, args, x| gather_nd(tf, x, &tf.tensor(&args["indices"])?, args.get("batch_dims")?);
};

macro_rules! segments {
    ($parameters:literal: $($name:literal $kind:ident),*) => {
        &[$(op!(concat!($name, $parameters), |tf, args| segments(tf, args, Reduction::$kind))),*]
    };
}

pub(crate) static OF_MATH: &[Member] = computed! {
    "unsorted_segment_sum(data, segment_ids, num_segments, name=None)"
        => "UnsortedSegmentSum" same_dtype, |tf, args, _| segments(tf, args, Reduction::Sum);
    "confusion_matrix(labels, predictions, num_classes=None, weights=None, dtype='int32', \
     name=None)" => "ScatterNd" |tf, args, _| {
        Ok(Spec::new(tf.dtype_if_known(&args["dtype"])?, of_rank(Some(2))))
    }, confusion_matrix;
};

pub(crate) static SEGMENTS: &[Member] = &[
    Member::run_only(segments!("(data, segment_ids, name=None)":
        "segment_sum" Sum, "segment_mean" Mean, "segment_max" Max, "segment_min" Min, "segment_prod" Prod)),
    Member::run_only(segments!("(data, segment_ids, num_segments, name=None)":
        "unsorted_segment_mean" Mean, "unsorted_segment_max" Max, "unsorted_segment_min" Min, "unsorted_segment_prod" Prod)),
    Member::run_only(&[op!(
        "bincount(arr, weights=None, minlength=None, maxlength=None, dtype='int32', name=None, \
         !axis=None, binary_output=False)",
        bincount
    )]),
];

#[derive(Clone, Copy)]
pub(crate) enum Merge {
    Replace,
    Add,
    Subtract,
}

fn indexed_shape(x: &Tensor, indices: &Shape, batch: Dim) -> Shape {
    let used = indices.dim(-1).plus(batch).known().and_then(|used| usize::try_from(used).ok());
    let rest = used.and_then(|used| x.shape().dims()?.get(used..));
    rest.map_or(Shape::Opaque, |rest| extended(&spliced(indices, -1, 1, &[]), rest))
}

/// The positions in `x` of the slices that the last axis of `indices` names.
fn indexed(tf: &Tf, x: &Tensor, indices: &Tensor, batch: usize) -> Out<Tensor> {
    tf.positions(
        "GatherNd",
        x,
        &[indices],
        indexed_shape(x, indices.shape(), batch.into()),
        move |tf, shape, indices| {
            let (&depth, outer) = indices[0]
                .shape()
                .split_last()
                .ok_or_else(|| invalid_argument("indices must be at least a vector"))?;
            let fits = batch.saturating_add(depth) <= shape.len()
                && outer.get(..batch) == shape.get(..batch);
            if !fits || !indices[0].dtype().is_integer() {
                return Err(invalid_argument(
                    "index innermost dimension length must be <= params rank",
                ));
            }
            let numbers = indices[0].i64s()?;
            tf.tabulate(&[outer, &shape[batch + depth..]].concat(), &mut |index| {
                let (which, within) = index.split_at(outer.len());
                let named = &numbers[position_of(which, outer) * depth..][..depth];
                if named.iter().zip(&shape[batch..]).any(|(&at, &size)| at < 0 || at >= size as i64)
                {
                    return Err(invalid_argument(format!(
                        "indices{which:?} = {named:?} does not index into param shape {shape:?}"
                    )));
                }
                let named = Vec::from_iter(named.iter().map(|&at| at as usize));
                Ok(position_of(&[&which[..batch], &named, within].concat(), shape))
            })
        },
    )
}

pub(crate) fn gather_nd(tf: &Tf, x: &Tensor, indices: &Tensor, batch: usize) -> Out<Tensor> {
    tf.take(x, &indexed(tf, x, indices, batch)?)
}

pub(crate) fn scattered(
    tf: &Tf,
    x: &Tensor,
    indices: &Tensor,
    updates: &Tensor,
    merge: Merge,
) -> Out<Tensor> {
    let positions = indexed(tf, x, indices, 0)?;
    let updates = tf.ensure_shape(updates, positions.shape().clone())?;
    let add = |updates: &Tensor| {
        tf.reshape_like(&tf.scatter_add(&tf.reshape_to(x, &[-1])?, &positions, updates, 0)?, x)
    };
    Ok(match merge {
        Merge::Replace => tf.scatter_update(x, &positions, &updates),
        Merge::Add => add(&updates),
        Merge::Subtract => add(&tf.neg(&updates)?),
    }?)
}

fn into_tensor(tf: &Tf, args: &Args, merge: Merge) -> Out<Tensor> {
    let [x, updates] = tf.operands([&args[0], &args["updates"]])?;
    scattered(tf, &x, &tf.tensor(&args["indices"])?, &updates, merge)
}

/// One more than the greatest of the integers, and at least zero.
fn count_for(tf: &Tf, ids: &Tensor) -> Out<Tensor> {
    let greatest = tf.maximum(&tf.max(ids, None, false)?, &tf.scalar_like(-1.0, ids))?;
    Ok(tf.cast(&super::nn::shifted(tf, &greatest, 1.0)?, DType::I32)?)
}

fn segments(tf: &Tf, args: &Args, kind: Reduction) -> Out<Tensor> {
    let (data, ids) = (tf.tensor(&args[0])?, tf.tensor(&args["segment_ids"])?);
    let leading = ids.rank().and_then(|rank| {
        Some(Shape::from(data.shape().dims()?.get(..rank).unwrap_or_default().to_vec()))
    });
    if leading.is_some_and(|leading| leading.merge(ids.shape()).is_none()) {
        return Err(invalid_argument(format!(
            "data.shape = {} does not start with segment_ids.shape = {}",
            data.shape(),
            ids.shape()
        )));
    }
    match args.find("num_segments") {
        Some(count) => reduce_segments(tf, &data, &ids, &tf.integers(count)?, kind, None),
        None => reduce_segments(
            tf,
            &data,
            &ids,
            &count_for(tf, &ids)?,
            kind,
            Some(f64::from(kind == Reduction::Prod)),
        ),
    }
}

/// Reduces the rows that share an id; a negative id drops its row. A segment without rows is
/// `empty`, or else the reduction's identity.
pub(crate) fn reduce_segments(
    tf: &Tf,
    data: &Tensor,
    ids: &Tensor,
    count: &Tensor,
    kind: Reduction,
    empty: Option<f64>,
) -> Out<Tensor> {
    let inner = tf.slice(
        &tf.shape(data, DType::I32)?,
        &[tpulab_tensor::Index::range(Some(rank_of(ids)? as i64), None, None)],
    )?;
    let data = tf.reshape(data, &tf.concat(&[tf.index_vector(&[-1])?, inner], 0)?)?;
    // Each segment's rows, filled up with the one after the last.
    let members = tf.kernel(
        "UnsortedSegmentSum",
        &[ids, count],
        Spec::new(DType::I64, vec![count.as_dim(), Dim::Dynamic]),
        |tf, arrays| {
            let (ids, count) = (arrays[0].i64s()?, tf.allot(&usizes(&arrays[1])?)?);
            let mut members = vec![Vec::new(); count];
            for (row, &id) in ids.iter().enumerate().filter(|(_, id)| **id >= 0) {
                let out_of_range = || {
                    invalid_argument(format!(
                        "segment_ids[{row}] = {id} is out of range [0, {count})"
                    ))
                };
                usize::try_from(id)
                    .ok()
                    .and_then(|id| members.get_mut(id))
                    .ok_or_else(out_of_range)?
                    .push(row);
            }
            let longest = members.iter().map(Vec::len).max().unwrap_or(0).max(1);
            tf.tabulate(&[count, longest], &mut |index| {
                Ok(members[index[0]].get(index[1]).copied().unwrap_or(ids.len()))
            })
        },
    )?;
    let gathered = |rows: &Tensor, filler: f64| {
        let mut amounts = vec![(0, 0); rank_of(rows)?];
        amounts[0].1 = 1;
        Out::Ok(tf.gather(
            &tf.pad(rows, &amounts, Some(&tf.scalar_like(filler, rows)))?,
            &members,
            0,
        )?)
    };
    let (least, greatest) = crate::dtype::limits(data.dtype().ok_or_else(crate::lost)?);
    let (step, identity) = match kind {
        Reduction::Sum | Reduction::Mean => (Reduction::Sum, 0.0),
        Reduction::Prod | Reduction::All => (kind, 1.0),
        Reduction::Max => (kind, least),
        Reduction::Min => (kind, greatest),
        Reduction::Any => (kind, 0.0),
    };
    let mut reduced = tf.reduce(step, &gathered(&data, identity)?, Some(&[1]), false)?;
    let sizes = || Out::Ok(tf.sum(&gathered(&tf.ones_like(&data)?, 0.0)?, Some(&[1]), false)?);
    if kind == Reduction::Mean {
        reduced = tf.div(&reduced, &tf.maximum(&sizes()?, &tf.scalar_like(1.0, &data))?)?;
    }
    let Some(empty) = empty else { return Ok(reduced) };
    Ok(tf.select(&tf.cast(&sizes()?, DType::Bool)?, &reduced, &tf.scalar_like(empty, &data))?)
}

fn confusion_matrix(tf: &Tf, args: &Args, labels: &Tensor) -> Out<Tensor> {
    let vector = |x: &Tensor| Out::Ok(tf.reshape_to(&tf.cast(x, DType::I64)?, &[-1])?);
    let pairs = tf.stack(&[vector(labels)?, vector(&tf.tensor(&args["predictions"])?)?], 1)?;
    let classes = if args["num_classes"].is_none() {
        count_for(tf, &pairs)?
    } else {
        tf.integers(&args["num_classes"])?
    };
    let dtype = tf.dtype(&args["dtype"])?;
    let weights = if args["weights"].is_none() {
        tf.ones_like(&vector(labels)?)?
    } else {
        tf.tensor(&args["weights"])?
    };
    let zeros = tf.fill(&tf.stack(&[classes.clone(), classes], 0)?, &tf.scalar(dtype, 0.0))?;
    scattered(tf, &zeros, &pairs, &tf.cast(&weights, dtype)?, Merge::Add)
}

fn bincount(tf: &Tf, args: &Args) -> Out<Tensor> {
    let ids = tf.reshape_to(&tf.tensor(&args[0])?, &[-1])?;
    let weights = match &args["weights"] {
        tpulab_python::Value::None => {
            tf.broadcast_like(&tf.scalar(tf.dtype(&args["dtype"])?, 1.0), &ids)?
        }
        weights => tf.reshape_to(&tf.tensor(weights)?, &[-1])?,
    };
    let least = tf.constant(
        int64s(vec![args.get::<Option<i64>>("minlength")?.unwrap_or(0)])?.cast(DType::I32)?,
    );
    let zeros = tf.fill(
        &tf.maximum(&count_for(tf, &ids)?, &least)?,
        &tf.constant(Array::zeros(weights.dtype().ok_or_else(crate::lost)?, &[])),
    )?;
    let mut counts = tf.scatter_add(&zeros, &ids, &weights, 0)?;
    if args.get("binary_output")? {
        counts = tf.sign(&counts)?;
    }
    Ok(tf.slice(&counts, &[tpulab_tensor::Index::range(None, args.get("maxlength")?, None)])?)
}
