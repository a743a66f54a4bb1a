//! Layers that only rearrange their input.

use tpulab_python::{Value, composed, value_error};
use tpulab_tensor::{DType, Dim, Index, Spec, Tensor};
use tpulab_tensorflow::{Out, lacks};

use super::{forward, layers};
use crate::layer::Layer;

layers! {
    FLATTEN "Flatten" ("!data_format=None") [forward!(|layer, x| reshape_samples(layer, x, &[-1]))]
    RESHAPE "Reshape" ("target_shape") [forward!(reshape)]
    REPEAT_VECTOR "RepeatVector" ("n") [forward!(|layer, x| {
        let multiples = layer.integers(&Value::tuple([Value::Int(1), layer.attr("n")?, Value::Int(1)]))?;
        Ok(layer.tile(&layer.expand_dims(x, 1)?, &multiples)?)
    })]
    PADDING_1D "ZeroPadding1D" ("padding=1") [forward!(|layer, x| pad(layer, x, 1))]
    PADDING_2D "ZeroPadding2D" ("padding=1, !data_format=None") [
        forward!(|layer, x| pad(layer, x, 2)),
    ]
    CROPPING_1D "Cropping1D" ("cropping=1") [forward!(|layer, x| crop(layer, x, 1))]
    CROPPING_2D "Cropping2D" ("cropping=0, !data_format=None") [
        forward!(|layer, x| crop(layer, x, 2)),
    ]
    PADDING_3D "ZeroPadding3D" ("padding=1, !data_format=None") [
        forward!(|layer, x| pad(layer, x, 3)),
    ]
    CROPPING_3D "Cropping3D" ("cropping=1, !data_format=None") [
        forward!(|layer, x| crop(layer, x, 3)),
    ]
    UPSAMPLING_1D "UpSampling1D" ("size=2") [forward!(|layer, x| upsample(layer, x, 1))]
    UPSAMPLING_2D "UpSampling2D" ("size=2, !data_format=None, interpolation='nearest'") [
        forward!(|layer, x| upsample(layer, x, 2)),
        composed!(super::images::PYTHON, "UpSampling2D"),
    ]
    UPSAMPLING_3D "UpSampling3D" ("size=2, !data_format=None") [
        forward!(|layer, x| upsample(layer, x, 3)),
    ]
    PERMUTE "Permute" ("dims") [
        forward!(|layer, x| Ok(layer.transpose(x, Some(&[vec![0], layer.get("dims")?].concat()))?)),
    ]
}

/// The amounts before and after each spatial axis, given at any level of detail.
fn margins(layer: &Layer, setting: &str, axes: usize) -> Out<Vec<(i64, i64)>> {
    let given = layer.attr(setting)?;
    let each =
        given.to::<Vec<Value>>().ok().filter(|_| axes > 1).unwrap_or_else(|| vec![given; axes]);
    let pair = |margin: &Value| match layer.axes(margin)?.as_deref() {
        Some(&[both @ (0..)]) => Ok((both, both)),
        Some(&[before @ (0..), after @ (0..)]) => Ok((before, after)),
        _ => Err(lacks(format!("this `{setting}`"))),
    };
    each.iter().map(pair).collect()
}

fn pad(layer: &Layer, x: &Tensor, axes: usize) -> Out<Tensor> {
    Ok(layer.pad(
        x,
        &[vec![(0, 0)], margins(layer, "padding", axes)?, vec![(0, 0)]].concat(),
        None,
    )?)
}

fn crop(layer: &Layer, x: &Tensor, axes: usize) -> Out<Tensor> {
    let inside = |(before, after): (i64, i64)| {
        Index::range(Some(before), (after > 0).then_some(-after), None)
    };
    let index =
        [Index::all()].into_iter().chain(margins(layer, "cropping", axes)?.into_iter().map(inside));
    Ok(layer.slice(x, &Vec::from_iter(index))?)
}

fn upsample(layer: &Layer, x: &Tensor, axes: usize) -> Out<Tensor> {
    if !layer.is_check() {
        return repeat(layer, x, &layer.per_axis("size", axes)?);
    }
    let factors = [vec![1], layer.per_axis("size", axes)?, vec![1]].concat();
    let dims = (0..).zip(factors).map(|(axis, factor)| x.shape().dim(axis).times(factor.into()));
    // Bilinear resizing gives float32 in some versions, whatever it is given.
    let dtype = x.dtype().filter(|&dtype| dtype == DType::F32);
    layer.opaque_op("ResizeNearestNeighbor", &[x], Spec::new(dtype, Vec::from_iter(dims)))
}

/// Repeats each position along the spatial axes. Python takes over other kinds of interpolation.
fn repeat(layer: &Layer, x: &Tensor, factors: &[usize]) -> Out<Tensor> {
    if layer.object.attrs.get("interpolation").is_some_and(|kind| kind.as_str() != Some("nearest"))
    {
        return Err(lacks("this `interpolation`"));
    }
    layer.expect_rank(x.shape(), factors.len() + 2..=factors.len() + 2)?;
    (1..).zip(factors).try_fold(x.clone(), |x, (axis, &factor)| {
        let [zero, one, factor] =
            [0, 1, factor].map(|number| layer.scalar(DType::I32, number as f64));
        let length =
            layer.mul(&layer.slice(&layer.shape(&x, DType::I32)?, &[Index::at(axis)])?, &factor)?;
        Ok(layer.gather(
            &x,
            &layer.floordiv(&layer.range(&zero, &length, &one)?, &factor)?,
            axis,
        )?)
    })
}

fn reshape(layer: &Layer, x: &Tensor) -> Out<Tensor> {
    let target = layer.vm.sequence(&layer.attr("target_shape")?)?;
    if let Some(sizes) =
        layer.vm.if_known(target.iter().map(Value::to).collect::<Result<Vec<i64>, _>>())?
    {
        return reshape_samples(layer, x, &sizes);
    }
    let dims = target.iter().map(|size| size.to::<usize>().map_or(Dim::Opaque, Dim::from));
    layer.opaque_op(
        "Reshape",
        &[x],
        Spec::new(x.dtype(), Vec::from_iter([x.shape().dim(0)].into_iter().chain(dims))),
    )
}

/// Reshapes each sample. One size may be -1.
fn reshape_samples(layer: &Layer, x: &Tensor, sizes: &[i64]) -> Out<Tensor> {
    let elements = x
        .shape()
        .dims()
        .map_or(Dim::Opaque, |dims| Dim::product(dims.get(1..).unwrap_or_default()));
    let others = sizes
        .iter()
        .filter(|&&size| size >= 0)
        .fold(1_i64, |product, &size| product.saturating_mul(size));
    let is_misfit = |count: i64| {
        if sizes.contains(&-1) { count.checked_rem(others) != Some(0) } else { count != others }
    };
    if !layer.is_check() && elements.known().is_some_and(is_misfit) {
        let total = if layer.has_keras3() {
            "The total size of the tensor"
        } else {
            "total size of new array"
        };
        return Err(value_error(format!(
            "{total} must be unchanged, input_shape = {}, output_shape = {sizes:?}",
            x.shape()
        ))
        .into());
    }
    let open = elements.combine(Dim::Known(others), i64::checked_div);
    if open == Dim::Opaque && sizes.contains(&-1) {
        let dims = sizes.iter().map(|&size| if size < 0 { Dim::Opaque } else { Dim::Known(size) });
        return layer.opaque_op(
            "Reshape",
            &[x],
            Spec::new(x.dtype(), Vec::from_iter([x.shape().dim(0)].into_iter().chain(dims))),
        );
    }
    let sizes: Vec<i64> = sizes
        .iter()
        .map(|&size| if size < 0 { open.known().unwrap_or(-1) } else { size })
        .collect();
    let batch = layer.slice(&layer.shape(x, DType::I64)?, &[Index::range(None, Some(1), None)])?;
    let shape = layer.concat(&[batch, layer.cast(&layer.index_vector(&sizes)?, DType::I64)?], 0)?;
    Ok(layer.reshape(x, &shape)?)
}
