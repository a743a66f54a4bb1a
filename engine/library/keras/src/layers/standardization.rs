//! `Normalization`, which scales features by statistics of the data that it was adapted to.

use std::rc::Rc;

use tpulab_python::{Args, Value, type_error};
use tpulab_target::Version;
use tpulab_tensor::{DType, Dim, Shape, Spec, Tensor};
use tpulab_tensorflow::{
    Nest, Out, Tf,
    data::{Dataset, Stream},
    lacks, tf,
};

use super::{layers, normalization::Axes};
use crate::{
    backend::EPSILON,
    layer::{Layer, TAKES_DATA, masks::KEEPS_MASK_IN_KERAS3},
};

layers! {
    NORMALIZATION "Normalization" ("axis=-1, mean=None, variance=None, invert=False") [
        KEEPS_MASK_IN_KERAS3,
        TAKES_DATA,
        tf!("build(self, input_shape)", async build_statistics),
        tf!("adapt(self, data, batch_size=None, ~steps=None)", async adapt),
        tf!("call(self, inputs)", standardise),
        tpulab_python::Member::run_only(&[tf!("get_config(self)", async get_config)]),
    ]
}

/// Adapted statistics are weights, and no part of the config.
async fn get_config(tf: &Tf, args: &Args) -> Out<Value> {
    let config = crate::config::of_layer(tf, &args[0]).await?;
    for name in ["mean", "variance"]
        .into_iter()
        .filter(|_| args[0].attributes().is_some_and(|attrs| attrs.get("count").is_some()))
    {
        config.to::<tpulab_python::Dict>()?.insert(&tf.vm, name.into(), Value::None)?;
    }
    Ok(config)
}

async fn build_statistics(tf: &Tf, args: &Args) -> Out<Value> {
    let (layer, shape) = (Layer::of(tf, &args[0])?, tf.static_shape(&args["input_shape"])?);
    if layer.attr("mean")?.is_none() {
        let dims = Axes::of(&layer, &shape)?.dims(&layer)?;
        for (name, initializer) in [("mean", "zeros"), ("variance", "ones")] {
            let weight = layer
                .new_weight(
                    name,
                    Spec::new(layer.variable_dtype(), dims.clone()),
                    &initializer.into(),
                    false,
                )
                .await?;
            layer.set(&format!("adapt_{name}"), weight);
        }
        layer.set(
            "count",
            layer
                .new_weight("count", Spec::new(DType::I64, Vec::new()), &"zeros".into(), false)
                .await?,
        );
    }
    publish_statistics(&layer, &shape)?;
    layer.mark_built()
}

/// Keras shows the adapted statistics as tensors that broadcast against the input.
fn publish_statistics(layer: &Layer, input: &Shape) -> Out<()> {
    for name in ["mean", "variance"] {
        let Some(weight) = layer.object.attrs.get(&format!("adapt_{name}")) else { continue };
        let mut shown = Axes::of(layer, input)?.spread(layer, &layer.tensor(&weight)?)?;
        for _ in shown.rank().unwrap_or_default()..input.rank().unwrap_or_default() {
            shown = layer.expand_dims(&shown, 0)?;
        }
        layer
            .set(name, if input.rank().is_some() { layer.wrap(shown) } else { layer.vm.unknown() });
    }
    Ok(())
}

async fn adapt(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let data = match args["data"].payload::<Dataset>() {
        Some(dataset) => all_batches(tf, &dataset)?,
        None if tf.has_keras3() && !tf.is_check() => joined_batches(tf, &args["data"]).await?,
        None => tf.tensor(&args["data"])?,
    };
    if !layer.is_built()
        && !tf.has_keras3()
        && tf.version() >= Version::v2(5)
        && layer.attr("_batch_input_shape")?.is_none()
    {
        // So a Sequential model that begins with this layer is built at once.
        let unsized_axes =
            data.rank().map_or(Shape::Opaque, |rank| vec![Dim::Dynamic; rank].into());
        layer.set("_batch_input_shape", tf.shape_value(unsized_axes));
    }
    layer.ensure_built(&Nest::Leaf(Some(data.shape().clone()))).await?;
    let data = tf.cast_to(&data, DType::F64)?;
    if tf.is_check() {
        return Ok(Value::None);
    }
    let axes = Axes::of(&layer, data.shape())?.others();
    let mean = tf.mean(&data, Some(&axes), false)?;
    let deviations = tf.sub(&data, &tf.mean(&data, Some(&axes), true)?)?;
    let variance = tf.mean(&tf.square(&deviations)?, Some(&axes), false)?;
    let samples = axes.iter().filter_map(|&axis| data.shape().dim(axis).known()).product::<i64>();
    let count = tf.scalar(DType::F64, if tf.has_keras3() { 0.0 } else { samples as f64 });
    for (name, value) in [("adapt_mean", mean), ("adapt_variance", variance), ("count", count)] {
        let variable = tf.variable_of(&layer.attr(name)?)?;
        tf.assign(&variable, &tf.cast(&value, variable.dtype().unwrap_or(DType::F32))?)?;
    }
    publish_statistics(&layer, data.shape()).map(Value::from)
}

/// Keras 3 takes all but an array or a tensor for an iterable of batches, even a pandas frame.
async fn joined_batches(tf: &Tf, data: &Value) -> Out<Tensor> {
    let is_array = |value: &Value| tf.is_tensor(value) || value.is_instance(&tpulab_numpy::NDARRAY);
    if is_array(data) {
        return tf.tensor(data);
    }
    let batches = tf.vm.collect(data).await?;
    if let Some(other) = batches.iter().find(|batch| !is_array(batch)) {
        return Err(type_error(format!(
            "adapt() expects an iterable that yields arrays or tensors with a `.shape` attribute \
             (e.g. numpy arrays or backend tensors). Got an element of type {}.",
            other.type_name()
        ))
        .into());
    }
    Ok(tf.concat(&tf.tensor_list(&Value::list(batches))?, 0)?)
}

fn all_batches(tf: &Tf, dataset: &Rc<Dataset>) -> Out<Tensor> {
    dataset.announce(tf)?;
    match &dataset.element {
        Nest::Leaf(like) if tf.is_check() => Ok(like.clone()),
        _ if tf.is_check() => Ok(tf.abstract_tensor(Spec::opaque())),
        Nest::Leaf(like) => {
            let mut stream = Stream::new(dataset);
            let batches = std::iter::from_fn(|| stream.next_tensors(tf).transpose())
                .collect::<Out<Vec<_>>>()?;
            // Keras 3 takes vectors for samples that are yet to be batched.
            let are_samples = tf.has_keras3() && like.rank() == Some(1);
            Ok(if are_samples {
                tf.stack(&batches.concat(), 0)?
            } else {
                tf.concat(&batches.concat(), 0)?
            })
        }
        _ => Err(lacks("adapting to a dataset whose elements are not single tensors")),
    }
}

fn standardise(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let x = layer.computable(&args["inputs"])?;
    let statistic = |name: &str| match layer.object.attrs.get(&format!("adapt_{name}")) {
        Some(adapted) => Axes::of(&layer, x.shape())?.spread(&layer, &layer.computable(&adapted)?),
        None => layer.weight(name),
    };
    let mean = statistic("mean")?;
    let deviation =
        layer.maximum(&layer.sqrt(&statistic("variance")?)?, &layer.scalar_like(EPSILON, &mean))?;
    Ok(layer.wrap(match layer.if_known(layer.get("invert"))? {
        Some(true) => layer.add(&layer.mul(&x, &deviation)?, &mean)?,
        _ => layer.div(&layer.sub(&x, &mean)?, &deviation)?,
    }))
}
