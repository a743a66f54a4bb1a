//! `Model.fit`.

use tpulab_events::Method;
use tpulab_python::{Args, Call, Dict, List, Member, Value, value_error};
use tpulab_report::Progress;
use tpulab_tensorflow::{Out, Tf, tf};

use super::{
    batches::Source,
    feed::Feed,
    inference::run_evaluation,
    logs::Logs,
    pass::{Outcome, Pass, warn_of_running_out},
    progress_bar::ProgressBar,
    replay::Step,
};
use crate::{
    callbacks::{CHECKPOINT, Callbacks, HISTORY},
    layer::Layer,
    optimizers,
};

pub(super) static MEMBERS: &[Member] = &[tf!(
    "fit(self, x=None, y=None, batch_size=None, epochs=1, verbose='auto', callbacks=None, \
     validation_split=0.0, validation_data=None, shuffle=True, class_weight=None, \
     sample_weight=None, initial_epoch=0, steps_per_epoch=None, validation_steps=None, \
     validation_batch_size=None, validation_freq=1, max_queue_size=..., workers=..., \
     use_multiprocessing=...)",
    async fit
)];

async fn fit(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    let scope = model.training_scope()?;
    refuse_workers(tf, args)?;
    tf.if_known(model.compiled())?;
    tf.begin_loop(Method::Fit, &scope, Some(&model.model_facts()))?;
    let callbacks =
        args["callbacks"].to::<List>().map(|callbacks| callbacks.candidates()).unwrap_or_default();
    for checkpoint in callbacks
        .iter()
        .filter(|callback| callback.is_instance(&CHECKPOINT))
        .filter_map(Value::as_object)
    {
        if let (Some(path), Some(options)) =
            (checkpoint.attrs.get("filepath"), checkpoint.attrs.get("options"))
            && tpulab_tensorflow::names_no_io_device(&options)
        {
            model.use_checkpoint(tf, &path, Some(checkpoint.made_at))?;
        }
    }

    let mut feed = Feed::new(tf, [&args["x"], &args["y"], &args["sample_weight"]])?;
    let held_out = match (
        &args["validation_data"],
        tf.vm.if_known(args.get::<Option<f64>>("validation_split"))?.flatten(),
    ) {
        (Value::None, Some(fraction)) if fraction > 0.0 => Some(feed.split_off(tf, fraction)?),
        (Value::None, _) => None,
        (data, _) => Some(Feed::for_validation(tf, data)?),
    };
    let shuffles =
        args["shuffle"].as_str().is_some() || tf.vm.if_known(args.get("shuffle"))?.unwrap_or(true);
    let mut batches =
        feed.batches(tf, [&args["batch_size"], &args["steps_per_epoch"]], shuffles).await?;
    if !tf.is_check() {
        batches.weigh_classes(tf, &args["class_weight"]).await?;
    }
    let counts = [&args["steps_per_epoch"], &epochs_to_run(tf, args)];
    let step = Step::prepare(tf, &args[0], Method::Fit, batches, counts).await?;
    let mut validation = None;
    if let Some(feed) = held_out {
        let size = Some(&args["validation_batch_size"]).filter(|size| !size.is_none());
        let steps = &args["validation_steps"];
        let batches = feed.batches(tf, [size.unwrap_or(&args["batch_size"]), steps], false).await?;
        validation = Some(
            Step::prepare(tf, &args[0], Method::Evaluate, batches, [steps, &Value::Int(1)]).await?,
        );
    }
    if tf.is_check() {
        let history =
            tf.vm.object_with(&HISTORY, [("history", tf.vm.unknown()), ("epoch", tf.vm.unknown())]);
        model.set("history", history.clone());
        return Ok(history);
    }

    let _scope = tf.enter(&scope);
    let steps = args.get::<Option<u64>>("steps_per_epoch")?.or(step.batches.count());
    let mut callbacks = Callbacks::of(tf, &args["callbacks"])?;
    let history = callbacks.history(tf).await?;
    callbacks.attach(tf, &args[0], [&args["verbose"], &args["epochs"], &steps.into()]).await?;
    model.set("history", history.clone());
    let progress = tf.machine.new_curve();
    Training { tf, args, step, validation, callbacks, steps, progress }.run().await?;
    Ok(history)
}

/// Keras 3 has moved these arguments to `PyDataset`. They change no result.
pub(super) fn refuse_workers(tf: &Tf, args: &Args) -> Out<()> {
    let is_given = |name: &&str| !matches!(args[*name], Value::Ellipsis);
    match ["max_queue_size", "workers", "use_multiprocessing"].into_iter().find(is_given) {
        Some(name) if tf.has_keras3() && !tf.is_check() => Err(match args.callee() {
            "evaluate" => value_error(format!("Arguments not recognized: {name}")),
            method => tpulab_python::type_error(format!(
                "TensorFlowTrainer.{method}() got an unexpected keyword argument '{name}'"
            )),
        }
        .into()),
        _ => Ok(()),
    }
}

fn epochs_to_run(tf: &Tf, args: &Args) -> Value {
    let count = args
        .get::<u64>("epochs")
        .and_then(|last| Ok(last.saturating_sub(args.get("initial_epoch")?)));
    count.map_or_else(|_| tf.vm.unknown(), Value::from)
}

struct Training<'a> {
    tf: &'a Tf,
    args: &'a Args,
    step: Step,
    validation: Option<Step>,
    callbacks: Callbacks,
    /// In an epoch, once that is known.
    steps: Option<u64>,
    progress: Progress,
}

impl Training<'_> {
    async fn run(mut self) -> Out<()> {
        let (tf, model) = (self.tf, &self.args[0]);
        let (first, epochs) =
            (self.args.get::<u64>("initial_epoch")?, self.args.get::<u64>("epochs")?);
        let (mut logs, mut last) = (Logs::default().to_value(), None);
        if tf.has_keras3() {
            self.step.batches.notify(tf, "on_epoch_end").await?;
        } else if matches!(self.step.batches.source, Source::Arrays)
            && !self.args["steps_per_epoch"].is_none()
        {
            self.step.batches.repeats = epochs.saturating_sub(first + 1);
        }
        self.step.model.set("stop_training", false.into());
        self.callbacks.notify(tf, "on_train_begin", None, &Logs::default().to_value()).await?;
        for epoch in first..epochs {
            tf.vm.call_method(model, "reset_metrics", Call::default()).await?;
            self.callbacks
                .notify(tf, "on_epoch_begin", Some(epoch), &Logs::default().to_value())
                .await?;
            let mut bar = ProgressBar::new(tf, &self.args["verbose"], self.steps)?;
            if epochs > 1 {
                bar.heading(&format!("Epoch {}/{epochs}", epoch + 1))?;
            }
            self.progress.epoch = epoch as u32;
            self.progress.total_steps =
                self.steps.map(|steps| steps.saturating_mul(epochs - first));
            let outcome = self.epoch(&mut bar).await?;
            let has_run_out = self.prepare_next_epoch(&outcome).await?;
            last = outcome.last.or(last);
            if last.is_none() && !tf.has_keras3() {
                return Err(value_error(
                    "Unexpected result of `train_function` (Empty logs). This could be due to \
                     issues in input pipeline that resulted in an empty dataset.",
                )
                .into());
            }
            let results = Logs::at_the_end(tf, model, &last.clone().unwrap_or_default()).await?;
            let results = results.to::<Option<Dict>>()?.unwrap_or_default().copy();
            self.validate(epoch, &results).await?;
            let results = Logs::of(tf, &Value::Dict(results))?;
            report(tf, &mut self.progress, &results, true);
            // What a callback adds to an epoch's logs does not reach `on_train_end`.
            logs = results.to_value();
            let shared = results.to_value();
            self.callbacks.notify(tf, "on_epoch_end", Some(epoch), &shared).await?;
            let added = shared
                .to::<Dict>()?
                .entries()?
                .into_iter()
                .filter_map(|(name, value)| Some((name.to().ok()?, value)));
            bar.finish(&Logs(added.collect()))?;
            if self.step.model.get("stop_training")? {
                break;
            }
            if !tf.has_keras3() {
                self.step.batches.notify(tf, "on_epoch_end").await?;
                if has_run_out {
                    break;
                }
            }
        }
        optimizers::finish_training(tf, &self.step.model.attr("optimizer")?)?;
        self.callbacks.notify(tf, "on_train_end", None, &Logs::of(tf, &logs)?.to_value()).await
    }

    async fn epoch(&mut self, bar: &mut ProgressBar) -> Out<Outcome> {
        let (tf, progress) = (self.tf, &mut self.progress);
        if tf.has_keras3() {
            self.step.batches.notify(tf, "on_epoch_begin").await?;
        }
        let observe = &mut |result: &Value| {
            progress.step += 1;
            report(tf, progress, &Logs::of(tf, result)?, false);
            Ok(())
        };
        // Keras 3 looks for the end of the data in every epoch.
        let is_open = tf.has_keras3()
            && self.args["steps_per_epoch"].is_none()
            && self.step.batches.count().is_none();
        let steps = self.steps.filter(|_| !is_open);
        Pass { callbacks: &self.callbacks, bar, steps, observe }.run(tf, &mut self.step).await
    }

    /// Gives whether the data ended before the steps that were planned.
    async fn prepare_next_epoch(&mut self, outcome: &Outcome) -> Out<bool> {
        let (tf, batches) = (self.tf, &mut self.step.batches);
        let asked = self.args.get::<Option<u64>>("steps_per_epoch")?;
        let has_run_out =
            outcome.has_data_ended && if tf.has_keras3() { asked } else { self.steps }.is_some();
        if has_run_out {
            warn_of_running_out(tf)?;
        }
        self.steps.get_or_insert(outcome.steps);
        let starts_afresh = match (tf.has_keras3(), &batches.source) {
            (true, _) => {
                outcome.has_data_ended
                    || batches.count().is_some_and(|count| batches.position >= count)
            }
            (false, Source::Sequence(..)) => true,
            (false, Source::Arrays) => false,
            (false, _) => asked == batches.count(),
        };
        if starts_afresh || asked.is_none() {
            batches.restart(tf);
        }
        if tf.has_keras3() {
            batches.notify(tf, "on_epoch_end").await?;
        }
        Ok(has_run_out)
    }

    async fn validate(&mut self, epoch: u64, logs: &Dict) -> Out<()> {
        let (tf, frequency) = (self.tf, &self.args["validation_freq"]);
        let Some(validation) = &mut self.validation else { return Ok(()) };
        let is_due = match frequency.to::<u64>() {
            Ok(period) => (epoch + 1).is_multiple_of(period),
            Err(_) => frequency.to::<Vec<u64>>()?.contains(&(epoch + 1)),
        };
        if is_due {
            let mut silent = ProgressBar::new(tf, &Value::Int(0), None)?;
            let steps = self.args.get("validation_steps")?;
            let held_out =
                run_evaluation(tf, validation, steps, &self.callbacks, &mut silent).await?;
            for (name, value) in held_out.0 {
                logs.insert(&tf.vm, format!("val_{name}").into(), value)?;
            }
        }
        Ok(())
    }
}

fn report(tf: &Tf, progress: &mut Progress, logs: &Logs, ends_epoch: bool) {
    if let Some(loss) = logs.number("loss") {
        (progress.loss, progress.validation_loss, progress.ends_epoch) =
            (loss, logs.number("val_loss"), ends_epoch);
        tf.machine.report(progress);
    }
}
