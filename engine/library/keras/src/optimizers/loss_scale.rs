//! `LossScaleOptimizer`, which keeps float16 gradients in range and skips a step where they are not.

use tpulab_python::{Args, ClassDef, Member, Value};
use tpulab_tensor::{DType, Runtime, Tensor};
use tpulab_tensorflow::{Nest, Out, Tf, tf};

use super::OPTIMIZER;
use crate::{
    formula::term,
    settings::{own, remember, store},
};

pub(crate) static LOSS_SCALE: ClassDef = ClassDef::new(
    "keras.mixed_precision",
    "LossScaleOptimizer",
    &[&[Member::run_only(&[
        tf!(
            "__init__(self, inner_optimizer, *, dynamic=True, initial_scale=None, \
             dynamic_growth_steps=None, name='loss_scale_optimizer')",
            initialise
        ),
        tf!("get_scaled_loss(self, loss)", |tf, args| Ok(tf.wrap(scaled_loss(
            tf,
            &args[0],
            tf.tensor(&args["loss"])?
        )?))),
        tf!("get_unscaled_gradients(self, grads)", |tf, args| {
            Nest::of(&tf.vm, &args["grads"])?.to_value(&tf.vm, |gradient| {
                Ok(tf.wrap(unscaled(tf, &args[0], tf.tensor(gradient)?)?))
            })
        }),
    ])]],
)
.extends(&OPTIMIZER);

fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    remember(tf, args)?;
    let (this, _eager) = (&args[0], tf.eagerly());
    let first = args.get::<Option<f64>>("initial_scale")?.unwrap_or(32768.0);
    store(tf, this, "initial_scale", first);
    store(
        tf,
        this,
        "dynamic_growth_steps",
        args.get::<Option<i64>>("dynamic_growth_steps")?.unwrap_or(2000),
    );
    store(tf, this, "iterations", own(&args["inner_optimizer"], "iterations"));
    // Keras 3 and Keras 2 name them differently.
    for (names, initial) in [
        (["dynamic_scale", "loss_scale"], tf.scalar(DType::F32, first)),
        (["step_counter", "dynamic_counter"], tf.scalar(DType::I64, 0.0)),
    ] {
        let variable = tf.new_variable(&initial, names[0], false, args.object()?)?;
        names.iter().for_each(|name| store(tf, this, name, variable.clone()));
    }
    Ok(Value::None)
}

/// The optimizer that does the work.
pub(crate) fn inner(optimizer: &Value) -> Value {
    Some(own(optimizer, "inner_optimizer"))
        .filter(|inner| !inner.is_none())
        .unwrap_or_else(|| optimizer.clone())
}

fn scale(tf: &Tf, optimizer: &Value, like: &Tensor) -> Out<Option<Tensor>> {
    let scale = own(
        optimizer,
        if optimizer.is_instance(&LOSS_SCALE) { "dynamic_scale" } else { "loss_scale_factor" },
    );
    (!scale.is_none()).then(|| Ok(tf.cast_like(&tf.tensor(&scale)?, like)?)).transpose()
}

pub(super) fn scaled_loss(tf: &Tf, optimizer: &Value, loss: Tensor) -> Out<Tensor> {
    Ok(scale(tf, optimizer, &loss)?.map_or(Ok(loss.clone()), |scale| tf.mul(&loss, &scale))?)
}

pub(super) fn unscaled(tf: &Tf, optimizer: &Value, gradient: Tensor) -> Out<Tensor> {
    Ok(scale(tf, optimizer, &gradient)?
        .map_or(Ok(gradient.clone()), |scale| tf.div(&gradient, &scale))?)
}

/// Halves the scale after an overflow and doubles it after long enough without one. Gives whether
/// the gradients are finite, if the optimizer cares.
pub(super) fn adjust(tf: &Tf, optimizer: &Value, gradients: &[Tensor]) -> Out<Option<Tensor>> {
    if !own(optimizer, "dynamic").to()? {
        return Ok(None);
    }
    let each = gradients
        .iter()
        .map(|gradient| term(tf, gradient).then(&|rt, x| rt.all(&rt.is_finite(x)?, None, false)));
    let Some(is_finite) = each.reduce(|all, one| all.with(&one, Runtime::logical_and)) else {
        return Ok(None);
    };
    let [scale, counter] =
        ["dynamic_scale", "step_counter"].map(|name| tf.variable_of(&own(optimizer, name)));
    let (scale, counter) = (scale?, counter?);
    let (now, run) = (term(tf, &tf.read(&scale)?), term(tf, &tf.read(&counter)?) + 1.0);
    let grows = run.equal(own(optimizer, "dynamic_growth_steps").to::<f64>()?);
    let halved = if tf.has_keras3() { &now / 2.0 } else { (&now / 2.0).maximum(1.0) };
    tf.assign(&scale, &is_finite.select(&grows.select(&(&now * 2.0), &now), halved).get()?)?;
    tf.assign(&counter, &is_finite.select(&grows.select(&run.number(0.0), &run), 0.0).get()?)?;
    is_finite.get().map(Some)
}
