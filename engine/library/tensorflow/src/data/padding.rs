//! Batches of elements that differ in shape, and batches of another size.

use std::rc::Rc;

use tpulab_python::{Args, Member, Value, type_error, value_error};
use tpulab_tensor::{Array, DType, Dim, Shape, Spec, Tensor};

use super::{
    Dataset, Length, Stage, Stream,
    nested::Groups,
    packing::{self, Packed, aligned},
    sources::row_of,
    stream::{Element, columns},
};
use crate::{
    Nest, Out, Tf, errors, kernel::data_of, lacks, ops::recorded::of_rank, proto, raise, tf,
};

pub(super) static METHODS: &[Member] = &[
    tf!(
        "padded_batch(self, batch_size, padded_shapes=None, padding_values=None, \
         drop_remainder=False, name=None)",
        padded_batch
    ),
    Member::run_only(&[
        tf!(
            "bucket_by_sequence_length(self, element_length_func, bucket_boundaries, \
             bucket_batch_sizes, padded_shapes=None, padding_values=None, \
             pad_to_bucket_boundary=False, no_padding=False, drop_remainder=False, name=None)",
            async bucket
        ),
        tf!("rebatch(self, batch_size, drop_remainder=False, name=None)", rebatch),
        tf!(
            "ragged_batch(self, batch_size, drop_remainder=False, !row_splits_dtype=None, name=None)",
            ragged_batch
        ),
    ]),
];

/// For each leaf, the shape to pad to and the value to pad with.
struct Padding(Vec<(Vec<Dim>, Tensor)>);

impl Padding {
    fn of(tf: &Tf, element: &Nest<Tensor>, args: &Args) -> Out<Padding> {
        if packing::is_packed(tf, element) {
            return Err(type_error(
                "`padded_batch` is only supported for datasets that produce tensor elements.",
            )
            .into());
        }
        let for_each_leaf = |value: &Value| match Nest::of_data(&tf.vm, value)? {
            Nest::None | Nest::Leaf(_) => Ok(vec![value.clone(); element.leaves().len()]),
            _ => aligned(element, value),
        };
        let (shapes, values) =
            (for_each_leaf(&args["padded_shapes"])?, for_each_leaf(&args["padding_values"])?);
        let leaves = element.leaves().into_iter().zip(shapes.iter().zip(&values));
        leaves
            .map(|(like, (shape, value))| {
                Ok((padded_shape(tf, like, shape)?, padding_value(tf, like, value)?))
            })
            .collect::<Out<_>>()
            .map(Padding)
    }

    fn element(&self, tf: &Tf, like: &Nest<Tensor>, rows: Dim) -> Out<Nest<Tensor>> {
        let leaves = like.leaves().into_iter().zip(&self.0);
        like.pack(
            leaves.map(|(like, (dims, _))| {
                tf.abstract_like(like, [&[rows], &dims[..]].concat().into())
            }),
        )
    }

    /// An open length is `length`, or else that of the longest row.
    fn batch(&self, tf: &Tf, rows: &[Element], length: Option<i64>) -> Out<Element> {
        let pad = |(column, (dims, value)): (Vec<Array>, &(Vec<Dim>, Tensor))| {
            let size =
                |row: &Array, axis: usize| row.shape().get(axis).map_or(0, |&size| size as i64);
            let longest = |axis| column.iter().map(|row| size(row, axis)).max().unwrap_or(0);
            let sizes = Vec::from_iter(
                dims.iter()
                    .enumerate()
                    .map(|(axis, dim)| dim.known().or(length).unwrap_or(longest(axis))),
            );
            if sizes.iter().enumerate().any(|(axis, &size)| size < longest(axis)) {
                return Err(raise(
                    &errors::DATA_LOSS,
                    "Attempted to pad to a smaller size than the input element.",
                ));
            }
            let padded = |row: &Array| {
                let amounts = Vec::from_iter(
                    sizes.iter().enumerate().map(|(axis, total)| (0, total - size(row, axis))),
                );
                data_of(&tf.pad(&tf.constant(row.clone()), &amounts, Some(value))?)
            };
            Ok(Array::from_rows(&column.iter().map(padded).collect::<Out<Vec<_>>>()?)?)
        };
        columns(rows).zip(&self.0).map(pad).collect()
    }
}

fn padded_shape(tf: &Tf, like: &Tensor, given: &Value) -> Out<Vec<Dim>> {
    let shape = match given {
        Value::None => like.shape().clone(),
        _ => {
            let sizes = tf.vm.sequence(given).unwrap_or_else(|_| vec![given.clone()]);
            let dim = |size: &Value| {
                Ok(size
                    .to::<Option<i64>>()?
                    .filter(|&size| size >= 0)
                    .map_or(Dim::Dynamic, Dim::Known))
            };
            sizes.iter().map(dim).collect::<Out<Shape>>()?
        }
    };
    let Some(dims) = shape.dims() else {
        return Err(value_error(
            "You must provide `padded_shapes` argument because a component has unknown rank.",
        )
        .into());
    };
    let is_too_small = |(axis, dim): (usize, &Dim)| {
        dim.known().zip(like.shape().dim(axis as i64).known()).is_some_and(|(to, from)| to < from)
    };
    if like.rank().is_some_and(|rank| rank != dims.len())
        || dims.iter().enumerate().any(is_too_small)
    {
        let own = like.shape();
        return Err(value_error(format!(
            "The padded shape {shape} is not compatible with the shape {own} of the \
             corresponding input component."
        ))
        .into());
    }
    Ok(dims.to_vec())
}

fn padding_value(tf: &Tf, like: &Tensor, given: &Value) -> Out<Tensor> {
    let value = tf.filler(given, like)?;
    if value.dtype() != like.dtype() {
        return Err(type_error(
            "Invalid `padding_values`. `padding_values` values type does not match the type of \
             the corresponding input component.",
        )
        .into());
    }
    Ok(tf.constant(data_of(&value)?))
}

fn padded_batch(tf: &Tf, args: &Args) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    let (size, drops) =
        (tf.vm.if_known(args.get("batch_size"))?, tf.vm.if_known(args.get("drop_remainder"))?);
    let batches =
        Dataset { stage: Stage::Other("`padded_batch`"), ..input.batched(tf, size, drops)? };
    let Some((size, drops)) = size.zip(drops).filter(|_| !tf.is_check()) else {
        let resized = |like: &Tensor| {
            let open = of_rank(like.rank());
            Ok(tf.with_batch(&tf.abstract_like(like, open), like.shape().dim(0)))
        };
        return Ok(Dataset { element: batches.element.map(resized)?, ..batches }.into_value(tf));
    };
    let padding = Padding::of(tf, &input.element, args)?;
    let element = padding.element(tf, &input.element, batch_dim(size, drops))?;
    let read = move |tf: &Tf, stream: &mut Stream, _: &mut ()| {
        stream.rows(tf, size, drops)?.map(|rows| padding.batch(tf, &rows, None)).transpose()
    };
    Ok(Dataset { element, ..batches }.named("_PaddedBatchDataset").read_by(read).into_value(tf))
}

fn batch_dim(size: u64, drop_remainder: bool) -> Dim {
    if drop_remainder { Dim::Known(size as i64) } else { Dim::Dynamic }
}

async fn bucket(tf: &Tf, args: &Args) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    let (bounds, sizes): (Vec<i64>, Vec<u64>) =
        (args.get("bucket_boundaries")?, args.get("bucket_batch_sizes")?);
    if sizes.len() != bounds.len() + 1 {
        return Err(value_error(
            "`len(bucket_batch_sizes)` must equal `len(bucket_boundaries) + 1`",
        )
        .into());
    }
    let (pads_to_bound, drops, pads): (bool, bool, _) = (
        args.get("pad_to_bucket_boundary")?,
        args.get("drop_remainder")?,
        !args.get::<bool>("no_padding")?,
    );
    let length = Rc::new(input.trace(tf, &args["element_length_func"]).await?.0);
    let padding = Padding::of(tf, &input.element, args)?;
    let element = padding.element(tf, &input.element, Dim::Dynamic)?;
    let dataset = Dataset::new(Stage::Other("buckets"), vec![input], element, Length::Unknown)?;
    let dataset =
        Dataset { functions: vec![length.clone()], ..dataset }.named("_GroupByWindowDataset");
    let read = move |tf: &Tf, stream: &mut Stream, groups: &mut Groups| {
        let place = |length: i64| {
            let bucket = bounds.iter().filter(|&&bound| bound <= length).count();
            (bucket as i64, sizes[bucket])
        };
        while let Some((bucket, rows)) = groups.next(tf, stream, &length, &place)? {
            if drops && (rows.len() as u64) < sizes[bucket as usize] {
                continue;
            }
            let too_long = || {
                crate::invalid_argument(
                    "When pad_to_bucket_boundary=True, elements must have length < \
                     max(bucket_boundaries).",
                )
            };
            let bound = pads_to_bound
                .then(|| {
                    bounds
                        .get(bucket as usize)
                        .map(|bound| bound.saturating_sub(1))
                        .ok_or_else(too_long)
                })
                .transpose()?;
            return if pads {
                padding.batch(tf, &rows, bound)
            } else {
                super::stream::stacked(&rows)
            }
            .map(Some);
        }
        Ok(None)
    };
    Ok(dataset.read_by(read).into_value(tf))
}

fn rebatch(tf: &Tf, args: &Args) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    let sizes = tf.axes(&args["batch_size"])?.unwrap_or_default();
    let (&[first, ..], drops) = (&sizes[..], args.get("drop_remainder")?) else {
        return Err(lacks("`rebatch` without sizes"));
    };
    if sizes.iter().any(|&size| size <= 0) {
        return Err(crate::invalid_argument("Batch size must be greater than zero."));
    }
    let is_even = input
        .element
        .leaves()
        .iter()
        .any(|like| like.shape().dim(0).known().is_some_and(|rows| rows % first == 0));
    let rows =
        batch_dim(first as u64, (drops || is_even) && sizes.iter().all(|&size| size == first));
    let element = input
        .element
        .map(|like| Ok(packing::reshaped(tf, like, tf.with_batch(like, rows).shape().clone())))?;
    let samples = input.element.map(|batch| row_of(tf, batch))?;
    let samples = Rc::new(Dataset::new(Stage::Unbatch, vec![input], samples, Length::Unknown)?);
    let read = move |tf: &Tf, stream: &mut Stream, _: &mut ()| {
        stream.batch(tf, sizes[(stream.position % sizes.len() as u64) as usize] as u64, drops)
    };
    let dataset = Dataset::new(Stage::Other("`rebatch`"), vec![samples], element, Length::Unknown)?;
    Ok(dataset.named("_RebatchDataset").read_by(read).into_value(tf))
}

fn ragged_batch(tf: &Tf, args: &Args) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    let varies =
        Vec::from_iter(input.element.leaves().iter().map(|like| !like.shape().is_fully_known()));
    let element = input.element.map(|like| match like.shape().dims() {
        _ if like.shape().is_fully_known() => Ok(like.clone()),
        Some([_, inner @ ..]) if inner.iter().all(|dim| dim.known().is_some()) => {
            let packed = tf.abstract_tensor(Spec::new(DType::String, Shape::scalar()));
            Ok(packing::mark(tf, packed, Some(Packed::Row(like.spec().clone()))))
        }
        _ => Err(lacks("`ragged_batch` of elements that vary along an inner axis")),
    })?;
    let read = move |tf: &Tf, stream: &mut Stream, _: &mut ()| {
        let pack = |(array, &varies): (Array, &bool)| {
            Ok(if varies { Array::scalar_string(&proto::tensor::encode(&array)?) } else { array })
        };
        stream
            .input(tf)?
            .map(|element| element.into_iter().zip(&varies).map(pack).collect())
            .transpose()
    };
    let length = input.length;
    let rows = Rc::new(Dataset::new(Stage::Unchanged, vec![input], element, length)?.read_by(read));
    Ok(rows
        .batched(tf, Some(args.get("batch_size")?), Some(args.get("drop_remainder")?))?
        .into_value(tf))
}
