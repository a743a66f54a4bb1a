//! Layers that normalise what flows through a model.

use tpulab_python::{Args, Source, Value, composed, value_error};
use tpulab_tensor::{DType, Dim, Runtime, Shape, Spec, Tensor, resolve_axis};
use tpulab_tensorflow::{
    Out, Tf,
    ops::nn::{scaled, shifted},
    tf,
};

use super::{dense::features, layers};
use crate::{
    layer::{
        Layer,
        masks::{self, KEEPS_MASK},
    },
    session::session,
};

static PYTHON: Source = Source(include_str!("normalization.py"));

macro_rules! parameters {
    ($leading:literal, $trailing:literal) => {
        concat!(
            $leading, ", epsilon=0.001, center=True, scale=True, beta_initializer='zeros', \
                gamma_initializer='ones', ", $trailing,
            "beta_regularizer=None, gamma_regularizer=None, beta_constraint=None, gamma_constraint=None"
        )
    };
}

const BUILD: tpulab_python::Member = tf!("build(self, input_shape)", async build);

layers! {
    BATCH_NORMALIZATION "BatchNormalization" (parameters!(
        "axis=-1, momentum=0.99",
        "moving_mean_initializer='zeros', moving_variance_initializer='ones', *, \
         synchronized=False, fused=None, "
    )) [KEEPS_MASK, BUILD, tf!("call(self, inputs, training=None, mask=None)", normalise_batch)]

    LAYER_NORMALIZATION "LayerNormalization" (parameters!("axis=-1", "")) [
        KEEPS_MASK, BUILD, tf!("call(self, inputs)", normalise_samples),
    ]

    ; run_only
    GROUP_NORMALIZATION "GroupNormalization" (parameters!("groups=32, ~axis=-1", "")) [
        KEEPS_MASK, BUILD, composed!(PYTHON, "GroupNormalization"),
    ]
    UNIT_NORMALIZATION "UnitNormalization" ("axis=-1") [
        KEEPS_MASK, composed!(PYTHON, "UnitNormalization"),
    ]
    RMS_NORMALIZATION "RMSNormalization" ("~axis=-1, epsilon=0.000001") [
        composed!(PYTHON, "RMSNormalization"),
    ]
}

/// The axes of an input that a layer's `axis` names: those along which it has weights.
pub(super) struct Axes<'a> {
    /// Counted from the end, in order.
    named: Vec<i64>,
    shape: &'a Shape,
}

impl<'a> Axes<'a> {
    pub(super) fn of(layer: &Layer, shape: &'a Shape) -> Out<Axes<'a>> {
        let from_end = |axis: i64| {
            match shape.rank() {
                // Of an input of unknown rank, the last axis is nearly always meant.
                None => Ok(-1),
                Some(rank) => {
                    resolve_axis(axis, rank).map(|at| at as i64 - rank as i64).ok_or_else(|| {
                        value_error(format!(
                            "Invalid value for `axis`: {axis} is out of bounds for an input of \
                             shape {shape}."
                        ))
                    })
                }
            }
        };
        let given = layer.axes(&layer.attr("axis")?)?.unwrap_or_default();
        let mut named = given.into_iter().map(from_end).collect::<Result<Vec<_>, _>>()?;
        named.sort_unstable();
        named.dedup();
        Ok(Axes { named, shape })
    }

    pub(super) fn dims(&self, layer: &Layer) -> Out<Vec<Dim>> {
        self.named.iter().map(|&axis| features(layer, &vec![self.shape.dim(axis)].into())).collect()
    }

    pub(super) fn others(&self) -> Vec<i64> {
        let rank = self.shape.rank().unwrap_or_default() as i64;
        (0..rank).filter(|axis| !self.named.contains(&(axis - rank))).collect()
    }

    /// A weight in the shape in which it broadcasts against the input.
    pub(super) fn spread(&self, layer: &Layer, weight: &Tensor) -> Out<Tensor> {
        let first = self.named.first().copied().unwrap_or_default();
        let mut gaps = (first..0).rev().filter(|axis| !self.named.contains(axis));
        Ok(gaps.try_fold(weight.clone(), |weight, axis| layer.expand_dims(&weight, axis))?)
    }
}

async fn build(tf: &Tf, args: &Args) -> Out<Value> {
    let (layer, shape) = (Layer::of(tf, &args[0])?, tf.static_shape(&args["input_shape"])?);
    let dims = Axes::of(&layer, &shape)?.dims(&layer)?;
    for (name, setting) in [("gamma", "scale"), ("beta", "center")] {
        layer.set(name, Value::None);
        if layer.get(setting)? {
            layer.add_weight_as(name, name, &dims).await?;
        }
    }
    for name in ["moving_mean", "moving_variance"]
        .into_iter()
        .filter(|_| args[0].is_instance(&BATCH_NORMALIZATION))
    {
        let initializer = layer.attr(&format!("{name}_initializer"))?;
        layer.set(
            name,
            layer
                .new_weight(
                    name,
                    Spec::new(layer.variable_dtype(), dims.clone()),
                    &initializer,
                    false,
                )
                .await?,
        );
    }
    layer.mark_built()
}

/// Statistics are computed in the weights' dtype, also under a mixed policy.
fn precise(layer: &Layer, value: &Value) -> Out<Tensor> {
    layer.variable_dtype().map_or_else(
        || layer.computable(value),
        |dtype| layer.cast_to(&layer.tensor(value)?, dtype),
    )
}

fn normalise_samples(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let x = precise(&layer, &args["inputs"])?;
    let axes = Axes::of(&layer, x.shape())?;
    let mean = layer.mean(&x, Some(&axes.named), true)?;
    let variance = layer.mean(&layer.square(&layer.sub(&x, &mean)?)?, Some(&axes.named), true)?;
    rescale(&layer, &x, &axes, [&mean, &variance])
}

fn normalise_batch(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let x = precise(&layer, &args["inputs"])?;
    let axes = Axes::of(&layer, x.shape())?;
    // A check needs only the shape, which is the same either way.
    if tf.is_check() || !args.get::<bool>("training")? || !layer.get::<bool>("_trainable")? {
        let moving = |name| axes.spread(&layer, &layer.tensor(&layer.attr(name)?)?);
        return rescale(&layer, &x, &axes, [&moving("moving_mean")?, &moving("moving_variance")?]);
    }
    let (others, is_shared) = (axes.others(), layer.get::<bool>("synchronized")?);
    let replicas = layer.replica_strategy().map_or(1, |strategy| strategy.replicas);
    let shares = session(tf).shares.get().filter(|_| !is_shared);
    let over_replicas = |statistic: &Tensor| {
        scaled(&layer, &layer.all_reduce_sum(statistic)?, 1.0 / replicas as f64)
    };
    let plain_average = |values: &Tensor| match shares {
        Some(shares) => layer.replica_mean(values, shares, others.get(1..).unwrap_or_default()),
        None if is_shared => over_replicas(&layer.mean(values, Some(&others), true)?),
        None => layer.mean(values, Some(&others), true),
    };
    let kept = masks::boolean(tf, &args["mask"])?
        .map(|mask| layer.expand_dims(&layer.cast_like(&mask, &x)?, -1))
        .transpose()?;
    let average = |values: &Tensor| match &kept {
        Some(kept) => {
            layer.div_no_nan(&plain_average(&layer.mul(values, kept)?)?, &plain_average(kept)?)
        }
        None => plain_average(values),
    };
    let mean = average(&x)?;
    let variance = average(&layer.square(&layer.sub(&x, &mean)?)?)?;
    // Keras 2's fused op for images remembers the unbiased variance.
    let is_fused = !tf.has_keras3()
        && !is_shared
        && matches!(x.rank(), Some(4 | 5))
        && !matches!(layer.attr("fused")?, Value::Bool(false));
    let remembered = if is_fused {
        unbiased(&layer, &x, &variance, shares.unwrap_or(1))?
    } else {
        variance.clone()
    };
    for (name, statistic) in [("moving_mean", &mean), ("moving_variance", &remembered)] {
        let moving = layer.variable_of(&layer.attr(name)?)?;
        let overall = over_replicas(&layer.mean(statistic, Some(&others), false)?)?;
        let gap = layer.sub(&layer.read(&moving)?, &overall)?;
        layer.assign_sub(&moving, &scaled(&layer, &gap, 1.0 - layer.get::<f64>("momentum")?)?)?;
    }
    rescale(&layer, &x, &axes, [&mean, &variance])
}

/// Bessel's correction, for one of the batch's `shares`.
fn unbiased(layer: &Layer, x: &Tensor, variance: &Tensor, shares: usize) -> Out<Tensor> {
    let channels =
        layer.variable_of(&layer.attr("moving_mean")?)?.shape().element_count().unwrap_or(1);
    let elements = layer.cast_like(&Runtime::size(layer, x, DType::I32)?, variance)?;
    let count = scaled(layer, &elements, 1.0 / (channels as f64 * shares as f64))?;
    let fewer = layer.maximum(&shifted(layer, &count, -1.0)?, &layer.scalar_like(1.0, &count))?;
    Ok(layer.mul(variance, &layer.div(&count, &fewer)?)?)
}

fn rescale(layer: &Layer, x: &Tensor, axes: &Axes, [mean, variance]: [&Tensor; 2]) -> Out<Value> {
    let epsilon = layer.if_known(layer.get("epsilon"))?.unwrap_or_default();
    let mut y =
        layer.mul(&layer.sub(x, mean)?, &layer.rsqrt(&shifted(layer, variance, epsilon)?)?)?;
    if let gamma @ Value::Object(_) = layer.attr("gamma")? {
        y = layer.mul(&y, &axes.spread(layer, &precise(layer, &gamma)?)?)?;
    }
    if let beta @ Value::Object(_) = layer.attr("beta")? {
        y = layer.add(&y, &axes.spread(layer, &precise(layer, &beta)?)?)?;
    }
    Ok(layer.wrap(layer.computable(&layer.wrap(y))?))
}
