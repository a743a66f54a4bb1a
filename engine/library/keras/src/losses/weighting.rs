//! How labels, predictions, sample weights and masks are made to fit each other.

use tpulab_python::Value;
use tpulab_tensor::{DType, Dim, Tensor};
use tpulab_tensorflow::{Out, Tf};

use crate::settings::{own, store};

pub(crate) fn mask_of(tf: &Tf, output: &Value) -> Out<Option<Tensor>> {
    let mask = if tf.is_check() { Value::None } else { own(output, "_keras_mask") };
    (!mask.is_none()).then(|| tf.tensor(&mask)).transpose()
}

pub(crate) fn set_mask(tf: &Tf, output: &Value, mask: Tensor) {
    store(tf, output, "_keras_mask", tf.wrap(mask));
}

/// Settles a last axis of size 1 that only one of the two has. Keras 3 gives it to a vector;
/// otherwise it is taken away.
pub(crate) fn same_rank(tf: &Tf, first: Tensor, second: Tensor) -> Out<[Tensor; 2]> {
    let mut pair = [first, second];
    for (long, short) in [(0, 1), (1, 0)] {
        let is_longer = pair[short].rank().is_some_and(|rank| pair[long].rank() == Some(rank + 1));
        if !is_longer || pair[long].shape().dim(-1) != Dim::Known(1) {
            continue;
        }
        if tf.has_keras3() && pair[short].rank() == Some(1) {
            pair[short] = tf.expand_dims(&pair[short], -1)?;
        } else {
            pair[long] = tf.squeeze(&pair[long], Some(&[-1]))?;
        }
    }
    Ok(pair)
}

/// [`same_rank`] for values, which stay themselves unless they change.
pub(crate) fn aligned(tf: &Tf, labels: &Value, predictions: &Value) -> Out<[Value; 2]> {
    let (truth, guess) = (tf.tensor(labels)?, tf.tensor(predictions)?);
    let ranks = [truth.rank(), guess.rank()];
    let mut pair = [labels.clone(), predictions.clone()];
    for ((value, rank), fitted) in pair.iter_mut().zip(ranks).zip(same_rank(tf, truth, guess)?) {
        if fitted.rank() != rank {
            *value = tf.wrap(fitted);
        }
    }
    Ok(pair)
}

/// Labels as a compiled model hands them on: Keras 2 makes a column of a vector.
pub(crate) fn as_targets(tf: &Tf, labels: &Value, predictions: &Value) -> Out<Value> {
    if tf.has_keras3() || !tf.is_tensor(labels) {
        return Ok(labels.clone());
    }
    let (truth, guess) = (tf.tensor(labels)?, tf.tensor(predictions)?);
    let is_vector = truth.rank() == Some(1) && guess.rank() == Some(2);
    let labels = if is_vector { tf.wrap(tf.expand_dims(&truth, -1)?) } else { labels.clone() };
    like_predictions(tf, &labels, predictions, DType::is_float)
}

/// Casts `labels` to the dtype of float `predictions`, if theirs `is_cast`.
pub(crate) fn like_predictions(
    tf: &Tf,
    labels: &Value,
    predictions: &Value,
    is_cast: fn(DType) -> bool,
) -> Out<Value> {
    if !tf.is_tensor(labels) || !tf.is_tensor(predictions) {
        return Ok(labels.clone());
    }
    let (truth, guess) = (tf.tensor(labels)?, tf.tensor(predictions)?);
    let is_cast = truth.dtype().is_some_and(is_cast) && guess.dtype().is_some_and(DType::is_float);
    Ok(if is_cast { tf.wrap(tf.cast_like(&truth, &guess)?) } else { labels.clone() })
}

/// `weights` in the dtype of `values`, and with an axis for each of theirs.
pub(crate) fn spread_over(tf: &Tf, weights: &Tensor, values: &Tensor) -> Out<Tensor> {
    let mut weights = tf.cast_like(weights, values)?;
    match weights.rank().zip(values.rank()) {
        Some((ours, theirs)) if ours == theirs + 1 && theirs > 0 => {
            weights = tf.squeeze(&weights, Some(&[-1]))?;
        }
        Some((ours @ 1.., theirs)) => {
            for _ in ours..theirs {
                weights = tf.expand_dims(&weights, -1)?;
            }
        }
        _ => {}
    }
    Ok(weights)
}

/// The product of the sample weights and a mask's, if there are any of either.
pub(crate) fn combined(tf: &Tf, weights: &Value, mask: Option<Tensor>) -> Out<Option<Tensor>> {
    let mask = mask.map(|mask| tf.cast(&mask, DType::F32)).transpose()?;
    if weights.is_none() {
        return Ok(mask);
    }
    let weights = tf.tensor(weights)?;
    let Some(mask) = mask else { return Ok(Some(weights)) };
    Ok(Some(tf.mul(&mask, &spread_over(tf, &weights, &mask)?)?))
}
