//! The convolutions and pooling that have no kernel, composed of ops that do. Only a run needs them.

use tpulab_tensor::{DType, Index, Padding, Result, Runtime, Tape, Tensor};
use tpulab_tensorflow::{Out, lacks};

use super::window::Window;
use crate::layer::Layer;

/// Each position in a window becomes several ops.
const MOST_TAPS: usize = 4096;

/// For each position in the window, what lies under it as the window slides over `x`, with `edge`
/// beyond its borders. `None` if the padding turns on a length that is not known yet.
fn taps(layer: &Layer, x: &Tensor, window: &Window, edge: f64) -> Out<Option<Vec<Tensor>>> {
    if window.size.iter().fold(1_usize, |count, &size| count.saturating_mul(size)) > MOST_TAPS {
        return Err(lacks(format!("a window of this kind with more than {MOST_TAPS} positions")));
    }
    let (mut margins, mut indices) = (vec![(0, 0)], vec![vec![Index::all()]]);
    for (axis, &size) in window.size.iter().enumerate() {
        let (reach, stride) = (window.reach(axis), window.strides[axis] as i64);
        let length = x.shape().dim(axis as i64 + 1).known();
        margins.push(match (window.padding, length.or((stride == 1).then_some(1))) {
            _ if window.is_causal => (reach, 0),
            (Padding::Valid, _) if length.is_some_and(|length| length <= reach) => {
                return Err(
                    tpulab_python::value_error("Computed output size would be negative.").into()
                );
            }
            (Padding::Valid, _) => (0, 0),
            (Padding::Same, Some(length)) => {
                let total = (reach - (length - 1).rem_euclid(stride)).max(0);
                (total / 2, total - total / 2)
            }
            (Padding::Same, None) => return Ok(None),
        });
        let under = |tap: usize| {
            let start = (tap as i64).saturating_mul(window.dilations[axis] as i64);
            Index::range(Some(start), (start < reach).then_some(start - reach), Some(stride))
        };
        let longer = |index: &Vec<Index>| {
            Vec::from_iter((0..size).map(|tap| [index.clone(), vec![under(tap)]].concat()))
        };
        indices = indices.iter().flat_map(longer).collect();
    }
    margins.push((0, 0));
    let padded = layer.pad(x, &margins, Some(&layer.scalar_like(edge, x)))?;
    Ok(Some(indices.iter().map(|index| layer.slice(&padded, index)).collect::<Result<_>>()?))
}

/// The sum over the window of `product` of what lies under a position and its part of the kernel.
fn weigh_taps(
    layer: &Layer,
    x: &Tensor,
    kernel: &Tensor,
    window: &Window,
    part: &[i64],
    product: fn(&Runtime, &Tensor, &Tensor) -> Result<Tensor>,
) -> Out<Option<Tensor>> {
    let Some(taps) = taps(layer, x, window, 0.0)? else { return Ok(None) };
    let parts = layer.unstack(
        &layer.reshape_to(kernel, &[&[taps.len() as i64], part].concat())?,
        0,
        None,
    )?;
    let terms = taps.iter().zip(&parts).map(|(tap, part)| product(layer, tap, part));
    Ok(Some(layer.add_n(&terms.collect::<Result<Vec<_>>>()?)?))
}

fn last_two(kernel: &Tensor) -> [i64; 2] {
    [-2, -1].map(|axis| kernel.shape().dim(axis).known().unwrap_or(1))
}

pub(super) fn depthwise(
    layer: &Layer,
    x: &Tensor,
    kernel: &Tensor,
    window: &Window,
) -> Out<Option<Tensor>> {
    let [channels, multiplier] = last_two(kernel);
    let sources = Vec::from_iter((0..channels * multiplier).map(|channel| channel / multiplier));
    let spread = if multiplier == 1 {
        x.clone()
    } else {
        layer.gather(x, &layer.index_vector(&sources)?, -1)?
    };
    weigh_taps(layer, &spread, kernel, window, &[-1], Runtime::mul)
}

pub(super) fn grouped(
    layer: &Layer,
    x: &Tensor,
    kernel: &Tensor,
    window: &Window,
    groups: usize,
) -> Out<Option<Tensor>> {
    let mut outputs = Vec::new();
    for (x, kernel) in layer.split(x, groups, -1)?.iter().zip(layer.split(kernel, groups, -1)?) {
        outputs.push(match window.size.len() {
            3 => weigh_taps(layer, x, &kernel, window, &last_two(&kernel), Runtime::matmul)?,
            _ => Some(layer.convolve(x, &kernel, window)?),
        });
    }
    Ok(outputs
        .into_iter()
        .collect::<Option<Vec<_>>>()
        .map(|outputs| layer.concat(&outputs, -1))
        .transpose()?)
}

/// A transposed convolution is the gradient of a plain one with respect to its input.
pub(super) fn transposed(
    layer: &Layer,
    x: &Tensor,
    kernel: &Tensor,
    window: &Window,
) -> Out<Tensor> {
    let [filters, channels] = last_two(kernel);
    layer.expect_last(x.shape(), tpulab_tensor::Dim::Known(channels))?;
    let (given, number) =
        (layer.shape(x, DType::I32)?, |number: i64| layer.scalar(DType::I32, number as f64));
    let mut sizes = vec![layer.slice(&given, &[Index::at(0)])?];
    for (axis, &stride) in window.strides.iter().enumerate() {
        let stretched = layer
            .mul(&layer.slice(&given, &[Index::at(axis as i64 + 1)])?, &number(stride as i64))?;
        sizes.push(layer.add(&stretched, &number(window.overhang(axis)))?);
    }
    sizes.push(number(filters));
    let (blank, tape) =
        (layer.fill(&layer.stack(&sizes, 0)?, &layer.scalar_like(0.0, x))?, Tape::new(false));
    tape.watch(&blank);
    layer.start_recording(&tape);
    let shrunk = layer.convolve(&blank, kernel, window);
    layer.stop_recording(&tape);
    let gradients = tape.weighted_gradient(layer, &[(shrunk?, x.clone())], &[(&blank).into()])?;
    gradients.into_iter().flatten().next().ok_or_else(|| lacks("this transposed convolution"))
}

/// Padding does not count towards an average.
pub(super) fn pool_volumes(
    layer: &Layer,
    x: &Tensor,
    window: &Window,
    is_max: bool,
) -> Out<Option<Tensor>> {
    let edge = if is_max { f64::NEG_INFINITY } else { 0.0 };
    let Some(values) = taps(layer, x, window, edge)? else { return Ok(None) };
    if is_max {
        return Ok(Some(layer.max(&layer.stack(&values, 0)?, Some(&[0]), false)?));
    }
    let counts = taps(layer, &layer.ones_like(x)?, window, 0.0)?.unwrap_or_default();
    Ok(Some(layer.div(&layer.add_n(&values)?, &layer.add_n(&counts)?)?))
}
