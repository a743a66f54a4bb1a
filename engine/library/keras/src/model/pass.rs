//! One pass over a loop's batches, with the callbacks and the progress bar that watch it.

use tpulab_events::Method;
use tpulab_python::Value;
use tpulab_tensorflow::{Out, Tf};

use super::{ahead::Ahead, logs::Logs, progress_bar::ProgressBar, replay::Step};
use crate::{callbacks::Callbacks, settings::own};

pub(super) struct Pass<'a> {
    pub(super) callbacks: &'a Callbacks,
    pub(super) bar: &'a mut ProgressBar,
    /// `None` to go on until the data ends.
    pub(super) steps: Option<u64>,
    /// Sees each step's result.
    pub(super) observe: &'a mut dyn FnMut(&Value) -> Out<()>,
}

pub(super) struct Outcome {
    /// The last step's result, if there was one.
    pub(super) last: Option<Value>,
    pub(super) steps: u64,
    pub(super) has_data_ended: bool,
}

impl Pass<'_> {
    pub(super) async fn run(self, tf: &Tf, step: &mut Step) -> Out<Outcome> {
        let is_last = own(&step.model.value(), "stop_training").to().unwrap_or(true);
        let mut ahead = Ahead::new(tf, step, is_last || self.callbacks.watch_batches());
        let outcome = self.take_steps(tf, step, &mut ahead).await;
        ahead.finish(tf).await;
        outcome
    }

    async fn take_steps(self, tf: &Tf, step: &mut Step, ahead: &mut Ahead) -> Out<Outcome> {
        let (begin, end, stop) = match step.method {
            Method::Fit => ("on_train_batch_begin", "on_train_batch_end", "stop_training"),
            Method::Evaluate => ("on_test_batch_begin", "on_test_batch_end", "stop_evaluating"),
            Method::Predict => {
                ("on_predict_batch_begin", "on_predict_batch_end", "stop_predicting")
            }
        };
        let (model, at_once) = (step.model.value(), step.model.steps_per_execution());
        let is_watched = self.callbacks.watch_batches();
        let mut outcome = Outcome { last: None, steps: 0, has_data_ended: false };
        while !outcome.has_data_ended && self.steps.is_none_or(|steps| outcome.steps < steps) {
            let first = outcome.steps;
            if tf.has_keras3()
                && ahead.is_level()
                && step.batches.count().is_some_and(|count| step.batches.position >= count)
            {
                outcome.has_data_ended = true;
                break;
            }
            if is_watched {
                self.callbacks.notify(tf, begin, Some(first), &Logs::default().to_value()).await?;
            }
            // Keras 3 does not cut its last execution short.
            let left =
                self.steps.filter(|_| !tf.has_keras3()).map_or(at_once, |steps| steps - first);
            for _ in 0..at_once.min(left) {
                let wanted = self.steps.map(|steps| steps.saturating_sub(outcome.steps));
                let Some(result) = ahead.replay(tf, step, wanted).await? else {
                    outcome.has_data_ended = self.steps.is_none_or(|steps| outcome.steps < steps);
                    break;
                };
                (self.observe)(&result)?;
                (outcome.last, outcome.steps) = (Some(result), outcome.steps + 1);
            }
            let Some(result) = outcome.last.as_ref().filter(|_| outcome.steps > first) else {
                break;
            };
            let logs = if step.method == Method::Predict {
                Logs::default()
            } else {
                Logs::of(tf, result)?
            };
            if is_watched {
                let shown = match step.method {
                    Method::Predict => {
                        Value::record([("outputs", super::inference::as_arrays(tf, result)?)])
                    }
                    _ => logs.to_value(),
                };
                let last = if tf.has_keras3() { first + at_once } else { outcome.steps } - 1;
                self.callbacks.notify(tf, end, Some(last), &shown).await?;
            }
            self.bar.advance(outcome.steps - first, &logs)?;
            if own(&model, stop).to()? {
                break;
            }
        }
        Ok(outcome)
    }
}

pub(super) fn warn_of_running_out(tf: &Tf) -> Out<()> {
    let source = if tf.has_keras3() { "UserWarning: " } else { "WARNING:tensorflow:" };
    Ok(tf.vm.print_error(&format!(
        "{source}Your input ran out of data; interrupting training. Make sure that your dataset \
         or generator can generate at least `steps_per_epoch * epochs` batches.\n"
    ))?)
}
