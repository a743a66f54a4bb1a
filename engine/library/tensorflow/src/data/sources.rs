//! The ways to begin a dataset.

use std::rc::Rc;

use tpulab_events::Event;
use tpulab_python::{Args, Member, Range, Value, exceptions::VALUE_ERROR};
use tpulab_tensor::{Array, DType, Dim, Shape, Spec, Tensor};

use super::{Dataset, Length, Stage, packing};
use crate::{Nest, Out, Tf, files::local_path, raise, tf_native};

pub(super) static METHODS: &[Member] = &[
    Member::Static(tf_native!("from_tensor_slices(tensors, name=None)", |tf, args| {
        let given = Nest::of_data(&tf.vm, &args[0])?;
        let ragged_at = given.leaves().into_iter().find_map(|leaf| {
            Some(
                leaf.as_object()
                    .filter(|_| leaf.is_instance(&crate::ragged::RAGGED_TENSOR))?
                    .made_at,
            )
        });
        let local_path = given
            .leaves()
            .into_iter()
            .filter(|leaf| matches!(leaf, Value::List(_)))
            .find_map(local_path);
        Ok(Dataset { ragged_at, local_path, ..Dataset::slices(tf, &tensors(tf, &args[0])?)? }
            .into_value(tf))
    })),
    Member::Static(tf_native!("from_tensors(tensors, name=None)", |tf, args| {
        let whole = tensors(tf, &args[0])?;
        let element =
            whole.map(|tensor| Ok(packing::reshaped(tf, tensor, tensor.shape().clone())))?;
        let stage = Stage::Single(whole.leaves().into_iter().cloned().collect());
        Ok(Dataset::new(stage, Vec::new(), element, Length::Known(1))?.into_value(tf))
    })),
    Member::Static(tf_native!("range(*args, output_type='int64', name=None)", range)),
    Member::Static(tf_native!("zip(*args, datasets=None, name=None)", zip)),
];

pub(super) fn tensors(tf: &Tf, value: &Value) -> Out<Nest<Tensor>> {
    Nest::of_data(&tf.vm, value)?.map(|leaf| packing::pack(tf, leaf))
}

/// What a slice along the first axis looks like.
pub(super) fn row_of(tf: &Tf, whole: &Tensor) -> Out<Tensor> {
    match whole.shape().dims() {
        Some([]) => Err(raise(&VALUE_ERROR, "Unbatching a tensor is only supported for rank >= 1")),
        Some([_, rest @ ..]) => Ok(packing::reshaped(tf, whole, rest.to_vec().into())),
        None if *whole.shape() == Shape::Dynamic => Ok(whole.clone()),
        None => Ok(tf.abstract_like(whole, Shape::Opaque)),
    }
}

impl Dataset {
    /// `from_tensor_slices`.
    pub fn slices(tf: &Tf, whole: &Nest<Tensor>) -> Out<Dataset> {
        let element = whole.map(|tensor| row_of(tf, tensor))?;
        for array in whole.leaves() {
            tf.emit(&Event::ArrayEmbedded { array, is_on_cluster: tf.is_on_cluster() })?;
        }
        let mut rows = Dim::Opaque;
        for size in whole.leaves().iter().map(|tensor| tensor.shape().dim(0)) {
            let sizes = || {
                format!(
                    "{} and {}",
                    rows.known().unwrap_or_default(),
                    size.known().unwrap_or_default()
                )
            };
            rows = rows.merge(size).ok_or_else(|| {
                raise(&VALUE_ERROR, format!("Dimensions {} are not compatible", sizes()))
            })?;
        }
        let open = if tf.is_check() { Length::Opaque } else { Length::Unknown };
        let length = rows.known().map_or(open, |rows| Length::Known(rows as u64));
        Dataset::new(
            Stage::Slices(whole.leaves().into_iter().cloned().collect()),
            Vec::new(),
            element,
            length,
        )
    }
}

fn range(tf: &Tf, args: &Args) -> Out<Value> {
    let (bounds, dtype) = (&args.extra.positional, tf.dtype(&args["output_type"])?);
    if !tf.is_check() && (tf.is_tracing() || dtype != DType::I64) {
        let known = Value::tuple(bounds.clone()).to::<Vec<i64>>().ok();
        let length = known
            .map(|known| range_of(&known))
            .transpose()?
            .map_or(Length::Unknown, |range| Length::Known(range.count()));
        return Ok(Dataset { length, ..graph_range(tf, bounds, dtype)? }.into_value(tf));
    }
    let element = Nest::Leaf(tf.abstract_tensor(Spec::new(dtype, Shape::scalar())));
    let (stage, length) = match tf.vm.if_known(Value::tuple(bounds.clone()).to::<Vec<i64>>())? {
        Some(bounds) => {
            (Stage::Range(range_of(&bounds)?), Length::Known(range_of(&bounds)?.count()))
        }
        None => (Stage::Other("this range"), Length::Opaque),
    };
    Ok(Dataset::new(stage, Vec::new(), element, length)?.into_value(tf))
}

fn zip(tf: &Tf, args: &Args) -> Out<Value> {
    let given = match &args.extra.positional[..] {
        [] => args["datasets"].clone(),
        [structure] => structure.clone(),
        several => Value::tuple(several.to_vec()),
    };
    let parts = Nest::of(&tf.vm, &given)?.map(|leaf| Ok(leaf.to::<Rc<Dataset>>()?))?;
    let element = parts.graft(&mut |part| Ok(part.element.clone()), &|unknown| {
        Ok(Nest::Unknown(unknown.clone()))
    })?;
    let inputs: Vec<Rc<Dataset>> = parts.leaves().into_iter().cloned().collect();
    let start = if parts.unknown_part().is_some() { Length::Opaque } else { Length::Endless };
    let length = inputs.iter().fold(start, |shortest, input| match (shortest, input.length) {
        (Length::Known(a), Length::Known(b)) => Length::Known(a.min(b)),
        (Length::Endless, other) | (other, Length::Endless) => other,
        (Length::Opaque, _) | (_, Length::Opaque) => Length::Opaque,
        _ => Length::Unknown,
    });
    Ok(Dataset::new(Stage::Zip, inputs, element, length)?.into_value(tf))
}

/// A range whose bounds only its graph will compute.
fn graph_range(tf: &Tf, bounds: &[Value], dtype: DType) -> Out<Dataset> {
    let bound = |value: &Value| tf.tensor_as(value, Some(DType::I64));
    let bounds = bounds.iter().map(bound).collect::<Out<Vec<_>>>()?;
    let element = Nest::Leaf(tf.abstract_tensor(Spec::new(dtype, Shape::scalar())));
    let dataset = Dataset::new(Stage::Other("this range"), Vec::new(), element, Length::Unknown)?;
    Ok(Dataset { operands: bounds.clone(), ..dataset }.named("_RangeDataset").read_by(
        move |_, stream, _: &mut ()| {
            let range = range_of(
                &bounds.iter().map(|bound| stream.integer(bound)).collect::<Out<Vec<_>>>()?,
            )?;
            Ok(range
                .get(stream.position)
                .map(|number| Array::scalar_i64(DType::I64, number).cast(dtype))
                .transpose()?
                .map(|number| vec![number]))
        },
    ))
}

fn range_of(bounds: &[i64]) -> Out<Range> {
    match *bounds {
        [stop] => Ok(Range { start: 0, stop, step: 1 }),
        [start, stop] => Ok(Range { start, stop, step: 1 }),
        [_, _, 0] => Err(crate::invalid_argument("step must be a non-zero integer.")),
        [start, stop, step] => Ok(Range { start, stop, step }),
        _ => Err(raise(
            &VALUE_ERROR,
            "Invalid `args`. The length of `args` should be between 1 and 3.",
        )),
    }
}
