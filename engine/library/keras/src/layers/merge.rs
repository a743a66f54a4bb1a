//! Layers that combine a list of inputs.

use tpulab_python::{Args, ClassDef, Member, Source, Value, composed, value_error};
use tpulab_tensor::{DType, Result, Runtime, Shape, Spec, Tensor};
use tpulab_tensorflow::{Out, Tf, ops::nn::scaled, tf};

use super::layers;
use crate::layer::{
    Layer,
    masks::{self, KEEPS_MASK},
};

macro_rules! combining {
    ($body:expr) => {
        tf!("call(self, inputs)", |tf, args| combine(tf, args, $body))
    };
}

static PYTHON: Source = Source(include_str!("merge.py"));

layers! {
    ADD "Add" ("") [
        KEEPS_MASK, composed!(PYTHON, "Elementwise"),
        combining!(|layer, inputs| fold(layer, inputs, Runtime::add)),
    ]
    SUBTRACT "Subtract" ("") [
        KEEPS_MASK, composed!(PYTHON, "Elementwise"),
        combining!(|layer, inputs| fold(layer, inputs, Runtime::sub)),
    ]
    MULTIPLY "Multiply" ("") [
        KEEPS_MASK, composed!(PYTHON, "Elementwise"),
        tf!("call(self, inputs)", |tf, args| fold_unmasked(tf, args, Runtime::mul, Blank::One)),
    ]
    MAXIMUM "Maximum" ("") [
        KEEPS_MASK, composed!(PYTHON, "Elementwise"),
        tf!("call(self, inputs)", |tf, args| fold_unmasked(tf, args, Runtime::maximum, Blank::Other)),
    ]
    MINIMUM "Minimum" ("") [
        KEEPS_MASK, composed!(PYTHON, "Elementwise"),
        tf!("call(self, inputs)", |tf, args| fold_unmasked(tf, args, Runtime::minimum, Blank::Other)),
    ]
    AVERAGE "Average" ("") [
        KEEPS_MASK,
        composed!(PYTHON, "Elementwise"),
        combining!(|layer, inputs| Ok(scaled(layer, &fold(layer, inputs, Runtime::add)?, 1.0 / inputs.len() as f64)?)),
    ]
    DOT "Dot" ("axes, normalize=False") [composed!(PYTHON, "Dot"), combining!(dot)]
    CONCATENATE "Concatenate" ("axis=-1") [
        KEEPS_MASK,
        composed!(PYTHON, "Concatenate"),
        combining!(|layer, inputs| Ok(layer.concat(&promoted(layer, inputs)?, layer.get("axis")?)?)),
    ]
}

pub(super) static FUNCTIONS: &[Member] = &[
    tf!("add(inputs, **kwargs)", async apply_new),
    tf!("subtract(inputs, **kwargs)", async apply_new),
    tf!("multiply(inputs, **kwargs)", async apply_new),
    tf!("maximum(inputs, **kwargs)", async apply_new),
    tf!("minimum(inputs, **kwargs)", async apply_new),
    tf!("average(inputs, **kwargs)", async apply_new),
    tf!("dot(inputs, *axes, **kwargs)", async apply_new),
    tf!("concatenate(inputs, *axis, **kwargs)", async apply_new),
];

/// Makes a layer of the class that the function is named after, and applies it.
async fn apply_new(tf: &Tf, args: &Args) -> Out<Value> {
    let is_namesake = |member: &Member| match member {
        Member::Class(class) if class.name.eq_ignore_ascii_case(args.callee()) => Some(*class),
        _ => None,
    };
    let class: &'static ClassDef = CLASSES.iter().find_map(is_namesake).unwrap_or(&ADD);
    let layer = tf.vm.invoke(&Value::Class(tf.vm.class(class)), args.extra.clone()).await?;
    Ok(tf.vm.call(&layer, [args["inputs"].clone()]).await?)
}

fn combine(tf: &Tf, args: &Args, body: fn(&Layer, &[Tensor]) -> Out<Tensor>) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    Ok(layer.wrap(body(&layer, &layer.tensor_list(&args["inputs"])?)?))
}

/// A check knows the shape only of the product of two batches of vectors.
fn dot(layer: &Layer, inputs: &[Tensor]) -> Out<Tensor> {
    match inputs {
        [a, b] if a.rank() == Some(2) && b.rank() == Some(2) => {
            Ok(layer.sum(&layer.mul(a, b)?, Some(&[1]), true)?)
        }
        _ => layer.opaque_op(
            "BatchMatMulV2",
            &Vec::from_iter(inputs),
            Spec::new(layer.compute_dtype(), Shape::Opaque),
        ),
    }
}

/// Keras 3 makes floats of integers that meet floats.
fn promoted(layer: &Layer, inputs: &[Tensor]) -> Out<Vec<Tensor>> {
    let float = inputs.iter().filter_map(Tensor::dtype).find(|dtype| dtype.is_float());
    let promote = |input: &Tensor| match float {
        Some(float) if layer.has_keras3() && input.dtype().is_some_and(DType::is_integer) => {
            layer.cast_to(input, float)
        }
        _ => Ok(input.clone()),
    };
    inputs.iter().map(promote).collect()
}

type Merge = fn(&Runtime, &Tensor, &Tensor) -> Result<Tensor>;

/// What stands in for a masked entry.
#[derive(Clone, Copy, PartialEq)]
enum Blank {
    One,
    Other,
}

/// Keras 3 leaves masked entries out of a product, a maximum or a minimum.
fn fold_unmasked(tf: &Tf, args: &Args, op: Merge, blank: Blank) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let inputs = layer.tensor_list(&args["inputs"])?;
    if tf.is_check() || !tf.has_keras3() {
        return Ok(layer.wrap(fold(&layer, &inputs, op)?));
    }
    // The result so far, and where it holds an unmasked entry: `None` for everywhere.
    let mut merged: Option<(Tensor, Option<Tensor>)> = None;
    for (mut x, given) in inputs.into_iter().zip(args["inputs"].to::<Vec<Value>>()?) {
        let mask = masks::boolean(tf, &masks::mask_of(&given).unwrap_or_default())?;
        let mask = mask.map(|mask| layer.expand_dims(&mask, -1)).transpose()?;
        let or_blank = |mask: &Option<Tensor>, x: &Tensor, other: &Tensor| match (mask, blank) {
            (None, _) => Ok(x.clone()),
            (Some(mask), Blank::One) => layer.select(mask, x, &layer.ones_like(x)?),
            (Some(mask), Blank::Other) => layer.select(mask, x, other),
        };
        merged = Some(match merged {
            None => (x, mask),
            Some((so_far, filled)) => {
                x = or_blank(&mask, &x, &so_far)?;
                let both = fold(&layer, &[or_blank(&filled, &so_far, &x)?, x], op)?;
                (both, filled.zip(mask).map(|(a, b)| layer.logical_or(&a, &b)).transpose()?)
            }
        });
    }
    Ok(layer.wrap(match merged {
        Some((product, Some(filled))) if blank == Blank::One => {
            layer.select(&filled, &product, &layer.zeros_like(&product)?)?
        }
        Some((result, _)) => result,
        None => fold(&layer, &[], op)?,
    }))
}

fn fold(layer: &Layer, inputs: &[Tensor], op: Merge) -> Out<Tensor> {
    // An input of lower rank gets its new axes after the batch's.
    let rank = inputs.iter().map(Tensor::rank).max().flatten().unwrap_or_default();
    let mut inputs = promoted(layer, inputs)?;
    for input in &mut inputs {
        for _ in input.rank().filter(|&own| own > 0).unwrap_or(rank)..rank {
            *input = layer.expand_dims(input, 1)?;
        }
    }
    let (first, rest) = inputs.split_first().ok_or_else(|| {
        value_error("A merge layer should be called on a list of at least 1 input.")
    })?;
    Ok(rest.iter().try_fold(first.clone(), |merged, next| op(layer, &merged, next))?)
}
