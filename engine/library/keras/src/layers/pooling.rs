//! Pooling over windows, and over whole images or sequences.

use tpulab_python::{Args, Member, Value};
use tpulab_tensor::{Dim, Padding, Reduction, Result, Runtime, Tensor};
use tpulab_tensorflow::{Out, Tf, tf};

use super::{
    filtering::pool_volumes,
    forward, layers,
    window::{SETTLE, planar, spatial},
};
use crate::layer::{Layer, masks};

macro_rules! parameters {
    (window) => {
        "pool_size=2, strides=None, padding='valid', data_format=None"
    };
    (global) => {
        "data_format=None, keepdims=False"
    };
}

const MAX: Member = forward!(|layer, x| pool(layer, x, "MaxPool", Runtime::max_pool2d));
const AVERAGE: Member = forward!(|layer, x| pool(layer, x, "AvgPool", Runtime::avg_pool2d));
const GLOBAL_MAX: Member = forward!(|layer, x| pool_all(layer, x, Reduction::Max));
const GLOBAL_AVERAGE: Member = forward!(|layer, x| pool_all(layer, x, Reduction::Mean));

layers! {
    MAX_1D "MaxPooling1D" | "MaxPool1D" (parameters!(window)) [spatial!(1), SETTLE, MAX]
    MAX_2D "MaxPooling2D" | "MaxPool2D" (parameters!(window)) [spatial!(2), SETTLE, MAX]
    MAX_3D "MaxPooling3D" | "MaxPool3D" (parameters!(window)) [spatial!(3), SETTLE, MAX]
    AVERAGE_1D "AveragePooling1D" | "AvgPool1D" (parameters!(window)) [spatial!(1), SETTLE, AVERAGE]
    AVERAGE_2D "AveragePooling2D" | "AvgPool2D" (parameters!(window)) [spatial!(2), SETTLE, AVERAGE]
    AVERAGE_3D "AveragePooling3D" | "AvgPool3D" (parameters!(window)) [spatial!(3), SETTLE, AVERAGE]
    GLOBAL_MAX_1D "GlobalMaxPooling1D" | "GlobalMaxPool1D" (parameters!(global)) [
        spatial!(1), GLOBAL_MAX,
    ]
    GLOBAL_MAX_2D "GlobalMaxPooling2D" | "GlobalMaxPool2D" (parameters!(global)) [
        spatial!(2), GLOBAL_MAX,
    ]
    GLOBAL_MAX_3D "GlobalMaxPooling3D" | "GlobalMaxPool3D" (parameters!(global)) [
        spatial!(3), GLOBAL_MAX,
    ]
    GLOBAL_AVERAGE_1D "GlobalAveragePooling1D" | "GlobalAvgPool1D" (parameters!(global)) [
        spatial!(1), tf!("call(self, inputs, mask=None)", average_steps),
    ]
    GLOBAL_AVERAGE_2D "GlobalAveragePooling2D" | "GlobalAvgPool2D" (parameters!(global)) [
        spatial!(2), GLOBAL_AVERAGE,
    ]
    GLOBAL_AVERAGE_3D "GlobalAveragePooling3D" | "GlobalAvgPool3D" (parameters!(global)) [
        spatial!(3), GLOBAL_AVERAGE,
    ]
}

type Pool = fn(&Runtime, &Tensor, [usize; 2], [usize; 2], Padding) -> Result<Tensor>;

fn pool(layer: &Layer, x: &Tensor, name: &str, op: Pool) -> Out<Tensor> {
    let axes = layer.spatial_axes()?;
    layer.expect_spatial(x.shape(), axes)?;
    match layer.if_known(layer.window("pool_size", axes))? {
        Some(window) if axes < 3 && x.rank().is_some() => {
            layer.slide(x, &window, &|images, padding| {
                op(layer, images, planar(&window.size), planar(&window.strides), padding)
            })
        }
        Some(window)
            if !layer.is_check()
                && let Some(pooled) = pool_volumes(layer, x, &window, name == "MaxPool")? =>
        {
            Ok(pooled)
        }
        window => layer.record_sliding(name, &[x], window.as_ref(), axes, x.shape().dim(-1)),
    }
}

/// Masked steps do not count.
fn average_steps(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let x = layer.tensor(&args["inputs"])?;
    let Some(mask) = masks::boolean(tf, &args["mask"])? else {
        return Ok(layer.wrap(pool_all(&layer, &x, Reduction::Mean)?));
    };
    let kept = layer.expand_dims(&layer.cast_like(&mask, &x)?, -1)?;
    let [total, count] =
        [&layer.mul(&x, &kept)?, &kept].map(|values| pool_all(&layer, values, Reduction::Sum));
    Ok(layer.wrap(layer.div(&total?, &count?)?))
}

fn pool_all(layer: &Layer, x: &Tensor, kind: Reduction) -> Out<Tensor> {
    let axes = layer.spatial_axes()?;
    layer.expect_spatial(x.shape(), axes)?;
    let open = if x.shape().has_opaque() { Dim::Opaque } else { Dim::Dynamic };
    let x = layer.ensure_shape(x, vec![open; axes + 2].into())?;
    Ok(layer.reduce(kind, &x, Some(&Vec::from_iter(1..=axes as i64)), layer.get("keepdims")?)?)
}
