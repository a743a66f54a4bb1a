//! Convolutions: plain, grouped, transposed, depthwise and separable.

use tpulab_python::{Args, Member, Value, value_error};
use tpulab_tensor::{Dim, Shape, Tensor};
use tpulab_tensorflow::{Out, Tf, tf};

use super::{
    dense::features,
    filtering, layers,
    window::{SETTLE, Window, spatial},
};
use crate::layer::Layer;

macro_rules! parameters {
    ($leading:literal, $kernels:literal) => {
        concat!(
            $leading, ", activation=None, use_bias=True, ", $kernels,
            ", bias_regularizer=None, activity_regularizer=None, bias_constraint=None"
        )
    };
    (plain) => {
        parameters!(
            "filters, kernel_size, strides=1, padding='valid', data_format=None, \
             dilation_rate=1, groups=1",
            "kernel_initializer='glorot_uniform', bias_initializer='zeros', kernel_regularizer=None, *, kernel_constraint=None"
        )
    };
    (transposed) => {
        parameters!(
            "filters, kernel_size, strides=1, padding='valid', output_padding=None, \
             data_format=None, dilation_rate=1",
            "kernel_initializer='glorot_uniform', bias_initializer='zeros', kernel_regularizer=None, *, kernel_constraint=None"
        )
    };
    (depthwise) => {
        parameters!(
            "kernel_size, strides=1, padding='valid', depth_multiplier=1, data_format=None, \
             dilation_rate=1",
            "depthwise_initializer='glorot_uniform', bias_initializer='zeros', \
             depthwise_regularizer=None, *, depthwise_constraint=None, kernel_initializer=None"
        )
    };
    (separable) => {
        parameters!(
            "filters, kernel_size, strides=1, padding='valid', data_format=None, \
             dilation_rate=1, depth_multiplier=1",
            "depthwise_initializer='glorot_uniform', pointwise_initializer='glorot_uniform', \
             bias_initializer='zeros', *, depthwise_regularizer=None, \
             pointwise_regularizer=None, depthwise_constraint=None, pointwise_constraint=None, \
             kernel_initializer=None"
        )
    };
}

const BUILD: Member = tf!("build(self, input_shape)", async build);
const CALL: Member = tf!("call(self, inputs)", async call);

layers! {
    CONV_1D "Conv1D" | "Convolution1D" (parameters!(plain)) [spatial!(1), SETTLE, BUILD, CALL]
    CONV_2D "Conv2D" | "Convolution2D" (parameters!(plain)) [spatial!(2), SETTLE, BUILD, CALL]
    CONV_3D "Conv3D" | "Convolution3D" (parameters!(plain)) [spatial!(3), SETTLE, BUILD, CALL]
    TRANSPOSED_1D "Conv1DTranspose" | "Convolution1DTranspose" (parameters!(transposed)) [
        spatial!(1), SETTLE, BUILD, CALL,
    ]
    TRANSPOSED_2D "Conv2DTranspose" | "Convolution2DTranspose" (parameters!(transposed)) [
        spatial!(2), SETTLE, BUILD, CALL,
    ]
    DEPTHWISE_1D "DepthwiseConv1D" (parameters!(depthwise)) [spatial!(1), SETTLE, BUILD, CALL]
    DEPTHWISE_2D "DepthwiseConv2D" (parameters!(depthwise)) [spatial!(2), SETTLE, BUILD, CALL]
    SEPARABLE_1D "SeparableConv1D" | "SeparableConvolution1D" (parameters!(separable)) [
        spatial!(1), SETTLE, BUILD, CALL,
    ]
    SEPARABLE_2D "SeparableConv2D" | "SeparableConvolution2D" (parameters!(separable)) [
        spatial!(2), SETTLE, BUILD, CALL,
    ]
}

#[derive(Clone, Copy)]
enum Kind {
    Grouped(Dim),
    Transposed,
    Depthwise,
    Separable,
}

fn kind(layer: &Layer) -> Out<Kind> {
    let is_any = |classes: [&'static _; 2]| {
        classes.into_iter().any(|class| layer.value().is_instance(class))
    };
    Ok(match () {
        () if is_any([&TRANSPOSED_1D, &TRANSPOSED_2D]) => Kind::Transposed,
        () if is_any([&DEPTHWISE_1D, &DEPTHWISE_2D]) => Kind::Depthwise,
        () if is_any([&SEPARABLE_1D, &SEPARABLE_2D]) => Kind::Separable,
        () => Kind::Grouped(layer.size("groups")?),
    })
}

fn kernel_name(layer: &Layer, kind: Kind) -> &'static str {
    match kind {
        Kind::Separable => "depthwise_kernel",
        Kind::Depthwise if !layer.has_keras3() => "depthwise_kernel",
        _ => "kernel",
    }
}

async fn build(tf: &Tf, args: &Args) -> Out<Value> {
    let (layer, shape): (_, Shape) =
        (Layer::of(tf, &args[0])?, tf.static_shape(&args["input_shape"])?);
    let axes = layer.spatial_axes()?;
    layer.expect_rank(&shape, axes + 2..=usize::MAX)?;
    let size = tf.if_known(layer.per_axis("kernel_size", axes))?;
    let size =
        size.map_or(vec![Dim::Opaque; axes], |size| size.into_iter().map(Dim::from).collect());
    let (channels, kind) = (features(&layer, &shape)?, kind(&layer)?);
    if let (Kind::Grouped(Dim::Known(groups @ 1..)), Dim::Known(channels)) = (kind, channels)
        && channels % groups != 0
    {
        return Err(value_error(format!(
            "The number of input channels must be evenly divisible by the number of groups. \
             Received groups={groups}, but the input has {channels} channels."
        ))
        .into());
    }
    let (role, last_two) = match kind {
        Kind::Grouped(groups) => {
            ("kernel", [channels.combine(groups, i64::checked_div), layer.size("filters")?])
        }
        Kind::Transposed => ("kernel", [layer.size("filters")?, channels]),
        _ => ("depthwise", [channels, layer.size("depth_multiplier")?]),
    };
    layer.add_weight_as(role, kernel_name(&layer, kind), &[&size[..], &last_two].concat()).await?;
    let spread = last_two[0].times(last_two[1]);
    let filters = if matches!(kind, Kind::Depthwise) { spread } else { layer.size("filters")? };
    if matches!(kind, Kind::Separable) {
        let dims = [vec![Dim::Known(1); axes], vec![spread, filters]].concat();
        layer.add_weight_as("pointwise", "pointwise_kernel", &dims).await?;
    }
    layer.add_bias("bias", &[filters]).await?;
    layer.mark_built()
}

async fn call(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let (mut x, axes, kind) =
        (layer.computable(&args["inputs"])?, layer.spatial_axes()?, kind(&layer)?);
    layer.expect_rank(x.shape(), axes + 2..=usize::MAX)?;
    if x.rank() > Some(axes + 2) {
        return Err(tpulab_tensorflow::lacks("a convolution over several batch axes"));
    }
    layer.expect_spatial(x.shape(), axes)?;
    let window = tf.if_known(layer.window("kernel_size", axes))?;
    let mut kernels = vec![layer.weight(kernel_name(&layer, kind))?];
    let [inner, outer] = [-2, -1].map(|axis| kernels[0].shape().dim(axis));
    let (name, filters) = match kind {
        Kind::Grouped(groups) => {
            layer.expect_last(x.shape(), inner.times(groups))?;
            if groups.known() > Some(1) && tf.is_check() {
                // Keras has XLA compile these, wherever they run.
                x = layer.opaque_op("GroupedConvolution", &[&x], x.spec().clone())?;
            }
            (if axes == 3 { "Conv3D" } else { "Conv2D" }, outer)
        }
        Kind::Transposed => ("Conv2DBackpropInput", inner),
        Kind::Depthwise => ("DepthwiseConv2dNative", inner.times(outer)),
        Kind::Separable => {
            kernels.push(layer.weight("pointwise_kernel")?);
            ("DepthwiseConv2dNative", layer.size("filters")?)
        }
    };
    let product = match window
        .as_ref()
        .map(|window| compute(&layer, kind, &x, &kernels, window))
        .transpose()?
        .flatten()
    {
        Some(product) => product,
        None => {
            let inputs = Vec::from_iter([&x].into_iter().chain(&kernels));
            layer.record_sliding(name, &inputs, window.as_ref(), axes, filters)?
        }
    };
    layer.finish(product).await
}

/// A check infers all but the plain convolutions without their steps.
fn compute(
    layer: &Layer,
    kind: Kind,
    x: &Tensor,
    kernels: &[Tensor],
    window: &Window,
) -> Out<Option<Tensor>> {
    let (axes, kernel) = (window.size.len(), &kernels[0]);
    Ok(match kind {
        Kind::Grouped(Dim::Known(1)) if axes == 2 || axes == 1 && x.rank().is_some() => {
            Some(layer.convolve(x, kernel, window)?)
        }
        _ if layer.is_check() => None,
        Kind::Grouped(_) => filtering::grouped(layer, x, kernel, window, layer.get("groups")?)?,
        Kind::Transposed => Some(filtering::transposed(layer, x, kernel, window)?),
        Kind::Depthwise | Kind::Separable => {
            layer.expect_last(x.shape(), kernel.shape().dim(-2))?;
            match (filtering::depthwise(layer, x, kernel, window)?, kernels.get(1)) {
                (Some(spread), Some(pointwise)) => Some(layer.matmul(
                    &spread,
                    &layer.squeeze(pointwise, Some(&Vec::from_iter(0..axes as i64)))?,
                )?),
                (spread, _) => spread,
            }
        }
    })
}
