//! The compiled loss: the weighted sum of each output's loss and the layers' penalties, and the
//! means that track it.

mod shares;

use std::cell::{Cell, RefCell};

use tpulab_events::Event;
use tpulab_python::{Args, Member, Value, value_error};
use tpulab_tensor::{DType, Tensor};
use tpulab_tensorflow::{Nest, Out, Tf, lacks, tf};

use self::shares::{Scored, per_replica, rows_of, score};
use super::outputs::{Output, Outputs, layer_names};
use crate::{
    formula::{Term, term},
    layer::Layer,
    losses::{self, LOSSES, weighting::as_targets},
    metrics,
    session::{session, snake_case},
    settings::{identified, own},
};

pub(super) static MEMBERS: &[Member] = &[
    tf!("compute_loss(self, x=None, y=None, y_pred=None, sample_weight=None, training=True)", async compute_loss),
    Member::run_only(&[
        tf!("compiled_loss(self, y, y_pred, sample_weight=None, regularization_losses=None)", async compute_loss),
    ]),
];

pub(super) struct Objective {
    loss: Value,
    weights: Value,
    pub(super) tracker: Value,
    /// One for each loss, if there are several.
    pub(super) output_trackers: RefCell<Vec<Value>>,
    pub(super) has_been_used: Cell<bool>,
    /// By how much the latest reported loss exceeds the minimised one, while a step is traced.
    surplus: RefCell<Option<Tensor>>,
}

/// Only a Sequential or a functional model lists its layers in the order of their calls.
fn last_layer_made_at(model: &Layer) -> Option<tpulab_python::Span> {
    let layers: Vec<Value> = model.object.attrs.get("_layers")?.to().ok()?;
    Some(layers.last()?.as_object()?.made_at)
}

async fn compute_loss(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    let objective = &model.compiled()?.objective;
    let [labels, predictions, weights] = ["y", "y_pred", "sample_weight"].map(|name| &args[name]);
    let last_layer = tf.is_tensor(predictions).then(|| last_layer_made_at(&model)).flatten();
    for output in
        Nest::of(&tf.vm, predictions)?.leaves().into_iter().filter(|output| tf.is_tensor(output))
    {
        let made_at =
            losses::prediction_of(output).map(|prediction| prediction.made_at).or(last_layer);
        tf.emit(&Event::OutputScored { output: &tf.tensor(output)?, made_at })?;
    }
    if tf.is_check() {
        return objective.follow(tf, labels, predictions, weights).await.map(|loss| tf.wrap(loss));
    }
    let penalties = match args.find("regularization_losses") {
        Some(given) if !tf.has_keras3() => given.clone(),
        _ => tf.vm.attr(&args[0], "losses").await?,
    };
    let mut terms = objective.of_outputs(&model, tf, [labels, predictions, weights]).await?;
    for penalty in penalties.to::<Option<Vec<Value>>>()?.unwrap_or_default() {
        let penalty = term(tf, &tf.tensor(&penalty)?).cast(DType::F32).total();
        terms.push(Scored {
            minimised: per_replica(tf, &penalty, |loss, count| loss / count),
            reported: penalty,
        });
    }
    let add = |all: Scored<'_>, one: Scored<'_>| {
        let sum = |a: Term, b: Term| (&a + b.cast_like(&a)).get();
        Out::Ok(Scored {
            minimised: term(tf, &sum(all.minimised, one.minimised)?),
            reported: term(tf, &sum(all.reported, one.reported)?),
        })
    };
    let Some(first) = (!terms.is_empty()).then(|| terms.remove(0)) else {
        let message = "No loss to compute. Provide a `loss` argument in `compile()`.";
        return if tf.has_keras3() { Err(value_error(message).into()) } else { Ok(Value::None) };
    };
    let total = terms.into_iter().try_fold(first, add)?;
    objective.has_been_used.set(true);
    if !tf.has_keras3() {
        track(tf, &objective.tracker, &total.reported.get()?, predictions)?;
    } else if session(tf).shares.get().is_some() {
        objective.surplus.replace(Some((total.reported - &total.minimised).get()?));
    }
    Ok(tf.wrap(total.minimised.get()?))
}

/// Adds a loss to its mean, weighted by the size of the `batch`.
fn track(tf: &Tf, tracker: &Value, loss: &Tensor, batch: &Value) -> Out<()> {
    let batch = Nest::of(&tf.vm, batch)?;
    let first = batch.values().first().map(|first| tf.tensor(first)).transpose()?;
    let rows = first
        .filter(|first| first.rank() != Some(0))
        .map(|first| rows_of(tf, &first))
        .transpose()?;
    let loss = if loss.rank() == Some(0) { loss.clone() } else { tf.mean(loss, None, false)? };
    metrics::accumulate(tf, tracker, &loss, &rows.map(|rows| tf.wrap(rows)).into())
}

impl Objective {
    pub(super) fn new(tf: &Tf, loss: &Value, weights: &Value) -> Out<Objective> {
        Ok(Objective {
            loss: loss.clone(),
            weights: weights.clone(),
            tracker: metrics::new_mean(tf, "loss")?,
            output_trackers: RefCell::default(),
            has_been_used: Cell::new(false),
            surplus: RefCell::default(),
        })
    }

    pub(super) fn has_loss(&self) -> bool {
        !self.loss.is_none()
    }

    /// Keras 3 tracks whatever `compute_loss` returned.
    pub(super) fn track_returned(&self, tf: &Tf, loss: &Tensor, inputs: &Value) -> Out<()> {
        let mut loss = per_replica(tf, &term(tf, loss), |loss, count| loss * count);
        if let Some(surplus) = self.surplus.take() {
            loss = &loss + term(tf, &surplus).cast_like(&loss);
        }
        track(tf, &self.tracker, &loss.get()?, inputs)
    }

    /// A check follows the loss of a model with one output.
    async fn follow(
        &self,
        tf: &Tf,
        labels: &Value,
        predictions: &Value,
        weights: &Value,
    ) -> Out<Tensor> {
        let [losses, labels, predictions] =
            [&self.loss, labels, predictions].map(|value| Nest::of(&tf.vm, value));
        let (losses, labels, predictions) = (losses?, labels?, predictions?);
        let ([loss], [labels], [predictions]) =
            (&losses.values()[..], &labels.values()[..], &predictions.values()[..])
        else {
            return Err(lacks(
                "a model that does not have exactly one output, one target and one loss",
            ));
        };
        let value = losses::reduced(tf, loss, labels, predictions, weights).await?;
        let value = if value.rank() == Some(0) { value } else { tf.mean(&value, None, false)? };
        track(tf, &self.tracker, &value, predictions)?;
        (term(tf, &value)
            * (1.0 / tf.replica_strategy().map_or(1, |strategy| strategy.replicas) as f64))
            .get()
    }

    async fn of_outputs<'a>(
        &self,
        model: &Layer,
        tf: &'a Tf,
        [labels, predictions, weights]: [&Value; 3],
    ) -> Out<Vec<Scored<'a>>> {
        if !self.has_loss() {
            return Ok(Vec::new());
        }
        if labels.is_none() && tf.has_keras3() {
            return Err(tpulab_python::attribute_error(
                "'NoneType' object has no attribute 'shape'",
            )
            .into());
        }
        if labels.is_none() {
            let loss = tf.vm.str(&self.loss).await?;
            return Err(value_error(format!(
                "Target data is missing. Your model was compiled with loss={loss}, and therefore \
                 expects target data to be provided in `fit()`."
            ))
            .into());
        }
        let outputs = Outputs::of(tf, &layer_names(model)?, predictions)?;
        let (losses, factors) = (
            outputs.spread(tf, &self.loss, "loss")?,
            outputs.spread(tf, &self.weights, "loss_weights")?,
        );
        let (labels, weights) =
            (outputs.spread(tf, labels, "y_true")?, outputs.spread(tf, weights, "sample_weight")?);
        let scored = Vec::from_iter(
            (0..losses.len()).filter(|&at| !losses[at].is_none() && !labels[at].is_none()),
        );
        let are_tracked = if tf.has_keras3() { scored.len() > 1 } else { losses.len() > 1 };
        let mut terms = Vec::new();
        for (position, at) in scored.into_iter().enumerate() {
            let (output, loss) =
                (&outputs.0[at], identified(tf, &LOSSES, "loss", &losses[at]).await?);
            let targets = as_targets(tf, &labels[at], &output.value)?;
            let one = score(tf, &loss, [&targets, &output.value, &weights[at]]).await?;
            if are_tracked {
                let tracker = self.output_tracker(tf, position, output, &losses[at]).await?;
                track(tf, &tracker, &one.reported.get()?, &output.value)?;
            }
            terms.push(match &factors[at] {
                Value::None => one,
                factor => {
                    let factor = term(tf, &tf.tensor(factor)?).cast_like(&one.minimised);
                    Scored { minimised: one.minimised * &factor, reported: one.reported * &factor }
                }
            });
        }
        Ok(terms)
    }

    async fn output_tracker(
        &self,
        tf: &Tf,
        position: usize,
        output: &Output,
        loss: &Value,
    ) -> Out<Value> {
        if let Some(tracker) = self.output_trackers.borrow().get(position) {
            return Ok(tracker.clone());
        }
        let name = match (&output.name, loss.as_str(), own(loss, "name").as_str()) {
            (Some(name), ..) => name.to_string(),
            (_, Some(name), _) | (_, _, Some(name)) => name.into(),
            _ => match tf.vm.optional_attr(loss, "__name__").await? {
                Some(name) => tf.vm.str(&name).await?,
                None => snake_case(loss.type_name()),
            },
        };
        let tracker = metrics::new_mean(tf, &format!("{name}_loss"))?;
        self.output_trackers.borrow_mut().push(tracker.clone());
        Ok(tracker)
    }
}
