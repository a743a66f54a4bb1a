//! Keras's own `train_step`, `test_step` and `predict_step`.

use tpulab_python::{Args, Call, Member, Signal, Value, value_error};
use tpulab_tensor::Tape;
use tpulab_tensorflow::{Nest, Out, Tf, tf};

use super::{feed::unpack, scoring};
use crate::{
    layer::{Layer, Parameters, Weights},
    metrics, optimizers,
};

pub(super) static MEMBERS: &[Member] = &[
    tf!("train_step(self, data)", async train_step),
    tf!("test_step(self, data)", async test_step),
    tf!("predict_step(self, data)", async predict_step),
];

/// A check goes on with the rest of a step where it cannot follow one part.
fn or_unknown(tf: &Tf, result: Out<Value>) -> Out<Value> {
    match tf.settle(result) {
        Err(signal) if tf.is_check() && !matches!(signal, Signal::Limit(_)) => {
            Ok(tf.vm.or_unknown(Err(signal), []).unwrap_or_else(|_| tf.vm.unknown()))
        }
        result => Ok(result?),
    }
}

async fn forward(tf: &Tf, model: &Value, x: &Value, training: bool) -> Out<Value> {
    let mut call = Call::new([x.clone()]);
    if tf.is_check() || is_told_phase(&Layer::of(tf, model)?) {
        call = call.with("training", training);
    }
    or_unknown(tf, tf.vm.invoke(model, call).await.map_err(Into::into))
}

/// Keras 3 tells a model nothing unless its `call` names `training`, so that its dropout and batch
/// statistics stay off in `fit`. A decorator's `*args` hide the names, and get the benefit of doubt.
fn is_told_phase(model: &Layer) -> bool {
    if !model.has_keras3() || !model.object.class.overrides("call") {
        return true;
    }
    let parameters = Parameters::of(&model.attr("call").unwrap_or_default());
    parameters.names.is_empty() || parameters.has("training")
}

/// The loss, and the predictions that it was computed from.
async fn score(tf: &Tf, model: &Value, batch: &[Value; 3], training: bool) -> Out<(Value, Value)> {
    let [x, y, weights] = batch.clone();
    let predictions = forward(tf, model, &x, training).await?;
    let mut call = Call::new([x, y, predictions.clone(), weights]);
    if !tf.is_check()
        && tf.has_keras3()
        && asks_for_phase(&tf.vm.attr(model, "compute_loss").await?)
    {
        call = call.with("training", training);
    }
    let loss = tf.vm.call_method(model, "compute_loss", call).await;
    Ok((or_unknown(tf, loss.map_err(Into::into))?, predictions))
}

fn asks_for_phase(method: &Value) -> bool {
    let Value::Method(method) = method else { return false };
    let Value::Function(function) = &method.function else { return false };
    function.def.params.iter().any(|param| &*param.name == "training")
}

async fn logs(
    tf: &Tf,
    model: &Value,
    [x, y, weights]: [Value; 3],
    (loss, predictions): (Value, Value),
) -> Out<Value> {
    let compiled = Layer::of(tf, model)?.compiled()?;
    if !tf.is_check() {
        if tf.has_keras3() {
            compiled.objective.track_returned(tf, &tf.tensor(&loss)?, &x)?;
        }
        return Ok(tf
            .vm
            .call_method(model, "compute_metrics", Call::new([x, y, predictions, weights]))
            .await?);
    }
    let only = |value: &Value| {
        Out::Ok(
            Nest::of(&tf.vm, value)?.values().first().map(|&only| only.clone()).unwrap_or_default(),
        )
    };
    metrics::update_all(tf, &compiled.checked_metrics, &only(&y)?, &only(&predictions)?).await?;
    metrics::results(tf, &scoring::of_model(tf, model).await?).await
}

async fn train_step(tf: &Tf, args: &Args) -> Out<Value> {
    let (model, batch, tape) = (&args[0], unpack(&args["data"])?, Tape::default());
    tf.start_recording(&tape);
    let scored = score(tf, model, &batch, true).await;
    tf.stop_recording(&tape);
    let scored = scored?;
    if scored.0.is_none() {
        return Err(value_error(
            "No loss found. You may have forgotten to provide a `loss` argument in the \
             `compile()` method.",
        )
        .into());
    }
    let weights = Weights::of(tf, model)?.trainable();
    if !weights.is_empty() || tf.is_check() {
        let (optimizer, loss) = (tf.vm.plain_attr(model, "optimizer")?, tf.tensor(&scored.0)?);
        let outcome = optimizers::minimise(tf, &optimizer, &tape, loss, &weights).await;
        tf.if_known(outcome)?;
    }
    or_unknown(tf, logs(tf, model, batch, scored).await)
}

async fn test_step(tf: &Tf, args: &Args) -> Out<Value> {
    let batch = unpack(&args["data"])?;
    let scored = score(tf, &args[0], &batch, false).await?;
    or_unknown(tf, logs(tf, &args[0], batch, scored).await)
}

async fn predict_step(tf: &Tf, args: &Args) -> Out<Value> {
    forward(tf, &args[0], &unpack(&args["data"])?[0], false).await
}
