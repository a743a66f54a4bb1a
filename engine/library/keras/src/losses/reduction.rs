//! A batch's losses, from a value for each sample to the one that is minimised.

use std::rc::Rc;

use tpulab_python::{Call, Value, value_error};
use tpulab_tensor::{DType, Tensor};
use tpulab_tensorflow::{Out, Tf, ops::nn::scaled};

use super::{
    LOSS, LOSSES,
    weighting::{aligned, as_targets, combined, like_predictions, mask_of, set_mask, spread_over},
};
use crate::{formula::term, session::session, settings::identified};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reduction {
    None,
    Sum,
    Mean,
    WeightedMean,
}

impl Reduction {
    pub(super) fn parse(tf: &Tf, name: &Value) -> Out<Reduction> {
        let is_lenient = tf.is_check();
        let [in_keras2, in_keras3] = [false, true].map(|is| is_lenient || tf.has_keras3() == is);
        match name.to::<Option<Rc<str>>>()?.as_deref() {
            Some("none") => Ok(Reduction::None),
            Some("sum") => Ok(Reduction::Sum),
            Some("sum_over_batch_size") => Ok(Reduction::Mean),
            Some("auto") if in_keras2 => Ok(Reduction::Mean),
            None if in_keras3 => Ok(Reduction::None),
            Some("mean") if in_keras3 => Ok(Reduction::Mean),
            Some("mean_with_sample_weight") if in_keras3 => Ok(Reduction::WeightedMean),
            Some(other) if in_keras3 => Err(value_error(format!(
                "Invalid value for argument `reduction`. Expected one of {{None, 'none', 'sum', \
                 'mean', 'sum_over_batch_size', 'mean_with_sample_weight'}}. Received: \
                 reduction={other}"
            ))
            .into()),
            other => Err(value_error(format!(
                "Invalid Reduction Key: {}. Expected keys are \"('auto', 'none', 'sum', \
                 'sum_over_batch_size')\"",
                other.unwrap_or("None")
            ))
            .into()),
        }
    }
}

/// The weighted losses of a batch's samples, before they are reduced.
pub(crate) struct Losses {
    pub(crate) each: Tensor,
    weights: Option<Tensor>,
    reduction: Reduction,
}

impl Losses {
    /// `loss` is a `Loss` object, a function or a name.
    pub(crate) async fn of(
        tf: &Tf,
        loss: &Value,
        labels: &Value,
        predictions: &Value,
        weights: &Value,
    ) -> Out<Losses> {
        let (loss, mask) =
            (&identified(tf, &LOSSES, "loss", loss).await?, mask_of(tf, predictions)?);
        let predictions =
            &if tf.has_keras3() { as_floatx(tf, predictions)? } else { predictions.clone() };
        // Keras 2 casts only float labels to the predictions' dtype, and Keras 3 all numbers.
        let labels = &match tf.has_keras3() {
            true => like_predictions(tf, &as_floatx(tf, labels)?, predictions, DType::is_numeric)?,
            false => like_predictions(tf, labels, predictions, DType::is_float)?,
        };
        let (each, reduction) = if loss.is_instance(&LOSS) {
            let call = Call::new([labels.clone(), predictions.clone()]);
            let each = tf.vm.call_method(loss, "call", call).await?;
            (each, Reduction::parse(tf, &tf.vm.plain_attr(loss, "reduction")?)?)
        } else {
            (tf.vm.call(loss, aligned(tf, labels, predictions)?).await?, Reduction::Mean)
        };
        let mask = match (mask, mask_of(tf, &each)?) {
            (Some(first), Some(second)) => Some(tf.logical_and(&first, &second)?),
            (first, second) => first.or(second),
        };
        // The mean is taken over what the mask leaves.
        let mask = match mask.map(|mask| term(tf, &mask).cast(DType::F32)) {
            Some(mask) if reduction == Reduction::Mean => {
                Some(&mask * mask.size().div_no_nan(mask.total()))
            }
            mask => mask,
        };
        let each = tf.tensor(&each)?;
        let weights = combined(tf, weights, mask.map(|mask| mask.get()).transpose()?)?;
        let Some(weights) = weights else { return Ok(Losses { each, weights, reduction }) };
        let each = tf.mul(&each, &spread_over(tf, &weights, &each)?)?;
        Ok(Losses { each, weights: Some(weights), reduction })
    }

    pub(crate) fn reduced(&self, tf: &Tf) -> Out<Tensor> {
        let each = term(tf, &self.each);
        match (self.reduction, &self.weights) {
            (Reduction::None, _) => each,
            (Reduction::Sum, _) => each.total(),
            (Reduction::WeightedMean, Some(weights)) => {
                each.total().div_no_nan(term(tf, weights).cast_like(&each).total())
            }
            // A replica whose share of the last batch is empty adds nothing.
            _ => each.total().div_no_nan(each.size()),
        }
        .get()
    }

    /// What one of so many replicas adds to their sum. Keras 3 leaves a scalar as it is.
    pub(crate) fn share(&self, tf: &Tf, replicas: usize) -> Out<Tensor> {
        let is_whole = replicas == 1
            || matches!(self.reduction, Reduction::None | Reduction::Sum)
            || tf.has_keras3() && !tf.is_check() && self.each.rank() == Some(0);
        let loss = self.reduced(tf)?;
        Ok(if is_whole { loss } else { scaled(tf, &loss, 1.0 / replicas as f64)? })
    }
}

/// Keras 3's losses compute in float32, whatever they are given.
fn as_floatx(tf: &Tf, value: &Value) -> Out<Value> {
    let is_data = tf.is_tensor(value)
        || tpulab_numpy::is_array_like(value)
        || matches!(value, Value::List(_));
    if tf.is_check() || !is_data {
        return Ok(value.clone());
    }
    let (tensor, floatx) = (tf.tensor(value)?, session(tf).floatx.get().known()?.variable);
    if tensor.dtype() == Some(DType::String)
        || tensor.dtype() == Some(floatx) && tf.is_tensor(value)
    {
        return Ok(value.clone());
    }
    let cast = tf.wrap(tf.cast(&tensor, floatx)?);
    mask_of(tf, value)?.into_iter().for_each(|mask| set_mask(tf, &cast, mask));
    Ok(cast)
}

/// The value of a `Loss` object, or the mean of a loss function, on one batch.
pub async fn reduced(
    tf: &Tf,
    loss: &Value,
    labels: &Value,
    predictions: &Value,
    weights: &Value,
) -> Out<Tensor> {
    let labels = as_targets(tf, labels, predictions)?;
    Losses::of(tf, loss, &labels, predictions, weights).await?.reduced(tf)
}
