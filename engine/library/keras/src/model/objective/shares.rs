//! One loss on a batch that replicas share: what a step minimises, and what it reports.
//!
//! The two differ under a strategy. Each replica averages over its own share of the batch, and
//! the gradients of those averages are averaged, so a sample in a small share counts for more.

use tpulab_python::Value;
use tpulab_tensor::{DType, Index, Runtime, Tensor};
use tpulab_tensorflow::{Out, Tf};

use crate::{
    activations::{keeping_logits, keeps_logits},
    formula::{Term, term},
    losses::{
        self, LOSS, Losses,
        weighting::{mask_of, set_mask, spread_over},
    },
    session::session,
    settings::{own, store},
};

/// A loss on one batch.
pub(super) struct Scored<'a> {
    pub(super) minimised: Term<'a>,
    pub(super) reported: Term<'a>,
}

/// Applies `scale` to the loss and the number of replicas, if this code runs on one of several.
pub(super) fn per_replica<'a>(
    tf: &Tf,
    loss: &Term<'a>,
    scale: fn(&Term<'a>, f64) -> Term<'a>,
) -> Term<'a> {
    tf.replica_strategy().map_or(loss.clone(), |strategy| scale(loss, strategy.replicas as f64))
}

pub(super) fn rows_of(tf: &Tf, tensor: &Tensor) -> Out<Tensor> {
    Ok(tf.slice(&tf.shape(tensor, DType::I32)?, &[Index::at(0)])?)
}

/// What one of so many replicas adds to the loss.
async fn share(
    tf: &Tf,
    loss: &Value,
    [labels, predictions, weights]: [&Value; 3],
    replicas: usize,
) -> Out<Tensor> {
    if loss.is_instance(&LOSS) {
        store(tf, loss, "_allow_sum_over_batch_size", true);
    }
    if !loss
        .as_object()
        .is_some_and(|object| object.class.inherits(&LOSS) && object.class.overrides("__call__"))
    {
        return Losses::of(tf, loss, labels, predictions, weights).await?.share(tf, replicas);
    }
    let value = tf.vm.call(loss, [labels.clone(), predictions.clone(), weights.clone()]).await?;
    let is_scaled = own(loss, "reduction").as_str() == Some("sum")
        || tf.has_keras3() && tf.replica_strategy().is_some();
    (term(tf, &tf.tensor(&value)?) / if is_scaled { 1.0 } else { replicas as f64 }).get()
}

pub(super) async fn score<'a>(tf: &'a Tf, loss: &Value, batch: [&Value; 3]) -> Out<Scored<'a>> {
    let Some(replicas) = session(tf).shares.get() else {
        let replicas = tf.replica_strategy().map_or(1, |strategy| strategy.replicas);
        let minimised = term(tf, &share(tf, loss, batch, replicas).await?);
        return Ok(Scored {
            reported: per_replica(tf, &minimised, |loss, count| loss * count),
            minimised,
        });
    };
    let predictions = tf.tensor(batch[1])?;
    let is_plain = losses::is_by_sample(loss)
        && mask_of(tf, batch[1])?.is_none()
        && predictions.rank() > Some(1);
    if !is_plain {
        return score_each_share(tf, loss, batch, replicas).await;
    }
    if loss.is_instance(&LOSS) {
        store(tf, loss, "_allow_sum_over_batch_size", true);
    }
    let mut losses = Losses::of(tf, loss, batch[0], batch[1], batch[2]).await?;
    let reported = term(tf, &losses.reduced(tf)?);
    if predictions.shape().dim(0).known().is_none_or(|rows| rows % replicas as i64 != 0) {
        let emphasis = emphasis(tf, &rows_of(tf, &predictions)?, replicas)?;
        losses.each = tf.mul(&losses.each, &spread_over(tf, &emphasis, &losses.each)?)?;
        return Ok(Scored { minimised: term(tf, &losses.reduced(tf)?), reported });
    }
    Ok(Scored { minimised: reported.clone(), reported })
}

/// For each row, how much more it counts than in a mean over the whole batch.
fn emphasis(tf: &Tf, rows: &Tensor, replicas: usize) -> Out<Tensor> {
    let positions =
        term(tf, &tf.range(&tf.scalar(DType::I32, 0.0), rows, &tf.scalar(DType::I32, 1.0))?);
    let rows = term(tf, rows);
    let share = (&rows + (replicas - 1) as f64).with(&(replicas as f64), Runtime::floordiv);
    let own_share = (&rows - positions.with(&share, Runtime::floordiv) * &share).minimum(&share);
    (rows.cast(DType::F32) / (own_share * replicas as f64).cast(DType::F32)).get()
}

/// A loss that may look at several samples at once must see each replica's share by itself.
async fn score_each_share<'a>(
    tf: &'a Tf,
    loss: &Value,
    batch: [&Value; 3],
    replicas: usize,
) -> Out<Scored<'a>> {
    let split = |value: &Value| match value {
        Value::None => Ok(Value::None),
        _ => tf.split_batch(&tf.tensor(value)?, &tf.scope()),
    };
    let prediction = losses::prediction_of(batch[1]);
    let logits = prediction.as_ref().map(|prediction| tf.wrap(prediction.logits.clone())).into();
    let mask = mask_of(tf, batch[1])?.map(|mask| tf.wrap(mask)).into();
    let parts = [batch[0], batch[1], batch[2], &logits, &mask]
        .map(split)
        .into_iter()
        .collect::<Out<Vec<_>>>()?;
    let rows = term(tf, &rows_of(tf, &tf.tensor(batch[1])?)?).cast(DType::F32);
    let mut total = Scored { minimised: rows.number(0.0), reported: rows.number(0.0) };
    for replica in 0..replicas {
        let part = |at: usize| tf.on_replica(&parts[at], replica);
        let guess = tf.tensor(&part(1)?)?;
        let predictions = match &prediction {
            Some(prediction) => {
                let share = tf.wrap_prediction(guess.clone(), prediction.op, tf.tensor(&part(3)?)?);
                if keeps_logits(batch[1]) { keeping_logits(tf, share) } else { share }
            }
            None => tf.wrap(guess.clone()),
        };
        if !mask.is_none() {
            set_mask(tf, &predictions, tf.tensor(&part(4)?)?);
        }
        let one = term(tf, &share(tf, loss, [&part(0)?, &predictions, &part(2)?], replicas).await?)
            .cast(DType::F32);
        let weight = term(tf, &rows_of(tf, &guess)?).cast(DType::F32) * replicas as f64 / &rows;
        let mean = one.total().div_no_nan(one.size());
        total = Scored {
            minimised: total.minimised + one.total(),
            reported: total.reported + mean * weight,
        };
    }
    Ok(total)
}
