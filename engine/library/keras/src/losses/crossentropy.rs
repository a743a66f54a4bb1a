//! The cross-entropies, which use the logits behind a sigmoid or a softmax where there are any.

use tpulab_python::{Args, Member, Value, value_error};
use tpulab_tensor::{DType, Dim, Tensor};
use tpulab_tensorflow::{Out, Prediction, TensorObject, Tf, op, ops, ops::nn, raise};

use super::{functions::as_floats, weighting::set_mask};
use crate::{
    activations::keeps_logits,
    backend::EPSILON,
    formula::{Term, term},
};

pub(crate) static CROSSENTROPIES: &[Member] = &[
    op!(
        "binary_crossentropy(y_true, y_pred, from_logits=False, label_smoothing=0.0, axis=-1)",
        |tf, args| binary(tf, args)?.1.mean(args.get("axis")?).get()
    ),
    op!(
        "categorical_crossentropy(y_true, y_pred, from_logits=False, label_smoothing=0.0, !axis=-1)",
        categorical
    ),
    ops!(
        "sparse_categorical_crossentropy(y_true, y_pred, from_logits=False, ignore_class=None, !axis=-1)",
        sparse
    ),
    Member::run_only(&[
        op!(
            "binary_focal_crossentropy(y_true, y_pred, apply_class_balancing=False, alpha=0.25, \
             gamma=2.0, from_logits=False, label_smoothing=0.0, axis=-1)",
            binary_focal
        ),
        op!(
            "categorical_focal_crossentropy(y_true, y_pred, alpha=0.25, gamma=2.0, \
             from_logits=False, label_smoothing=0.0, !axis=-1)",
            categorical_focal
        ),
        Member::Alias("bce", "binary_crossentropy"),
        Member::Alias("BCE", "binary_crossentropy"),
    ]),
];

pub(crate) fn prediction_of(value: &Value) -> Option<Prediction> {
    value.payload::<TensorObject>()?.prediction.get().cloned()
}

/// The predictions as logits, if they are logits or came straight from the `activation` of some,
/// or from either of Keras's own.
fn logits(tf: &Tf, args: &Args, guess: &Tensor, activation: &str) -> Out<Option<Tensor>> {
    let is_kept = keeps_logits(&args["y_pred"]);
    match prediction_of(&args["y_pred"]).filter(|prediction| is_kept || prediction.op == activation)
    {
        Some(prediction) => Ok(Some(tf.cast_like(&prediction.logits, guess)?)),
        None => Ok(tf.vm.if_known(args.get("from_logits"))?.unwrap_or(true).then(|| guess.clone())),
    }
}

fn clipped<'a>(probabilities: &Term<'a>) -> Term<'a> {
    probabilities.clip(EPSILON, 1.0 - EPSILON)
}

/// Moves the labels towards an even spread over `classes`.
fn smoothed<'a>(tf: &'a Tf, args: &Args, truth: &Tensor, classes: Option<i64>) -> Out<Term<'a>> {
    Ok(match tf.vm.if_known(args.get::<f64>("label_smoothing"))?.zip(classes) {
        Some((amount, classes)) if amount != 0.0 => {
            term(tf, truth) * (1.0 - amount) + amount / classes as f64
        }
        _ => term(tf, truth),
    })
}

fn expect_same_shape(
    tf: &Tf,
    truth: &Tensor,
    guess: &Tensor,
    in_keras2: fn(String, String) -> String,
) -> Out<()> {
    if truth.shape().merge(guess.shape()).is_some() {
        return Ok(());
    }
    let (target, output) = (tf.shape_text(truth.shape())?, tf.shape_text(guess.shape())?);
    if !tf.has_keras3() {
        return Err(value_error(in_keras2(target, output)).into());
    }
    let what = if truth.rank() == guess.rank() { "shape" } else { "rank (ndim)" };
    Err(value_error(format!(
        "Arguments `target` and `output` must have the same {what}. Received: \
         target.shape={target}, output.shape={output}"
    ))
    .into())
}

/// The smoothed labels, and the loss of each.
fn binary<'a>(tf: &'a Tf, args: &Args) -> Out<(Term<'a>, Term<'a>)> {
    let (labels, guess) = as_floats(tf, args)?;
    let (truth, logits) =
        (smoothed(tf, args, &labels, Some(2))?, logits(tf, args, &guess, "Sigmoid")?);
    if logits.is_some() || tf.has_keras3() && !tf.is_check() {
        expect_same_shape(tf, &labels, &guess, |labels, logits| {
            format!(
                "`logits` and `labels` must have the same shape, received ({logits} vs {labels})."
            )
        })?;
    }
    let each = match logits {
        Some(logits) => term(tf, &nn::sigmoid_cross_entropy(tf, &truth.get()?, &logits)?),
        None => {
            let (guess, padding) =
                (clipped(&term(tf, &guess)), if tf.has_keras3() { 0.0 } else { EPSILON });
            -(&truth * (&guess + padding).log() + (1.0 - &truth) * (1.0 - guess + padding).log())
        }
    };
    Ok((truth, each))
}

fn binary_focal(tf: &Tf, args: &Args) -> Out<Tensor> {
    let ((truth, each), guess) = (binary(tf, args)?, term(tf, &as_floats(tf, args)?.1));
    let guess = if args.get("from_logits")? { guess.sigmoid() } else { guess };
    let mixed = |yes: &Term| (&truth * yes + (1.0 - &truth) * (1.0 - yes)).get();
    let mut each = (1.0 - term(tf, &mixed(&guess)?)).pow(args.get::<f64>("gamma")?) * each;
    if args.get("apply_class_balancing")? {
        each = each * term(tf, &mixed(&guess.number(args.get("alpha")?))?);
    }
    each.mean(args.get("axis")?).get()
}

fn one_hot_labels<'a>(tf: &'a Tf, args: &Args) -> Out<(Term<'a>, Tensor)> {
    let (truth, guess) = as_floats(tf, args)?;
    expect_same_shape(tf, &truth, &guess, |labels, predictions| {
        format!("Shapes {labels} and {predictions} are incompatible")
    })?;
    Ok((smoothed(tf, args, &truth, guess.shape().dim(-1).known())?, guess))
}

fn normalised<'a>(scores: &Term<'a>) -> Term<'a> {
    clipped(&(scores / scores.sum(-1, true)))
}

fn categorical(tf: &Tf, args: &Args) -> Out<Tensor> {
    let (truth, guess) = one_hot_labels(tf, args)?;
    match logits(tf, args, &guess, "Softmax")? {
        Some(logits) => Ok(nn::softmax_cross_entropy(tf, &truth.get()?, &logits)?),
        None => (-(truth * normalised(&term(tf, &guess)).log()).sum(-1, false)).get(),
    }
}

fn categorical_focal(tf: &Tf, args: &Args) -> Out<Tensor> {
    let (truth, guess) = one_hot_labels(tf, args)?;
    let guess = if args.get("from_logits")? { tf.softmax(&guess, -1)? } else { guess };
    let alpha = term(tf, &tf.cast_like(&tf.tensor(&args["alpha"])?, &guess)?);
    let guess = normalised(&term(tf, &guess));
    let focus = (1.0 - &guess).pow(args.get::<f64>("gamma")?) * alpha;
    (-(focus * truth * guess.log()).sum(-1, false)).get()
}

/// Class indices, without the last axis of size 1 that labels often have.
pub(crate) fn class_indices(tf: &Tf, labels: &Value, predictions: &Tensor) -> Out<Tensor> {
    let labels = tf.tensor(labels)?;
    // Keras 3 first casts all labels to float.
    let labels = if tf.has_keras3() && labels.dtype() == Some(DType::String) {
        tf.cast_to(&labels, DType::F32)?
    } else {
        labels
    };
    let labels = tf.cast_to(&labels, DType::I64)?;
    let has_spare_axis = labels.rank().is_some()
        && labels.rank() == predictions.rank()
        && labels.shape().dim(-1) == Dim::Known(1);
    Ok(if has_spare_axis { tf.squeeze(&labels, Some(&[-1]))? } else { labels })
}

fn sparse(tf: &Tf, args: &Args) -> Out<Value> {
    let guess = tf.tensor(&args["y_pred"])?;
    let guess =
        if guess.dtype() == Some(DType::F64) { guess } else { tf.cast_to(&guess, DType::F32)? };
    let logits = match logits(tf, args, &guess, "Softmax")? {
        Some(logits) => logits,
        None => clipped(&term(tf, &guess)).log().get()?,
    };
    let labels = class_indices(tf, &args["y_true"], &guess)?;
    if !tf.is_check() {
        expect_one_label_each(tf, &labels, &logits)?;
    }
    if args["ignore_class"].is_none() {
        return Ok(tf.wrap(nn::sparse_cross_entropy(tf, &labels, &logits)?));
    }
    let counts = tf.not_equal(&labels, &tf.tensor_as(&args["ignore_class"], Some(DType::I64))?)?;
    let kept = |values: &Tensor| term(tf, &counts).select(&term(tf, values), 0.0).get();
    let each = tf.wrap(kept(&nn::sparse_cross_entropy(tf, &kept(&labels)?, &logits)?)?);
    set_mask(tf, &each, counts);
    Ok(each)
}

fn expect_one_label_each(tf: &Tf, labels: &Tensor, logits: &Tensor) -> Out<()> {
    let Some([samples @ .., _]) = logits.shape().dims() else { return Ok(()) };
    if labels.shape().merge(&samples.to_vec().into()).is_some() {
        return Ok(());
    }
    let (target, output) = (tf.shape_text(labels.shape())?, tf.shape_text(logits.shape())?);
    let message = match (tf.has_keras3(), labels.rank() == Some(samples.len())) {
        (true, false) => format!(
            "Argument `output` must have rank (ndim) `target.ndim - 1`. Received: \
             target.shape={target}, output.shape={output}"
        ),
        (true, true) => format!(
            "Arguments `target` and `output` must have the same shape up until the last \
             dimension: target.shape={target}, output.shape={output}"
        ),
        // Keras 2 flattens the labels, so only a static size shows the mistake before the step runs.
        (false, _) if !logits.shape().is_fully_known() => {
            return Err(raise(
                &tpulab_tensorflow::errors::INVALID_ARGUMENT,
                format!(
                    "logits and labels must have the same first dimension, got logits shape \
                     {output} and labels shape {target}"
                ),
            ));
        }
        (false, _) => format!(
            "`labels.shape` must equal `logits.shape` except for the last dimension. Received: \
             labels.shape={target} and logits.shape={output}"
        ),
    };
    Err(value_error(message).into())
}
