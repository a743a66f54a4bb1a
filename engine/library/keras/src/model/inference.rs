//! `Model.evaluate`, `Model.predict`, and the methods that take a single batch.

use tpulab_events::Method;
use tpulab_python::{Args, Call, Member, Value, value_error};
use tpulab_target::Version;
use tpulab_tensorflow::{Nest, Out, Tf, lost, tf};

use super::{
    feed::Feed,
    fit::refuse_workers,
    logs::Logs,
    pass::{Outcome, Pass, warn_of_running_out},
    progress_bar::ProgressBar,
    replay::Step,
};
use crate::{callbacks::Callbacks, layer::Layer};

pub(super) static MEMBERS: &[Member] = &[
    tf!(
        "evaluate(self, x=None, y=None, batch_size=None, verbose='auto', sample_weight=None, \
         steps=None, callbacks=None, *, return_dict=False, max_queue_size=..., workers=..., \
         use_multiprocessing=...)",
        async evaluate
    ),
    tf!(
        "predict(self, x, batch_size=None, verbose='auto', steps=None, callbacks=None, \
         max_queue_size=..., workers=..., use_multiprocessing=...)",
        async predict
    ),
    Member::run_only(&[
        tf!("train_on_batch(self, x, y=None, sample_weight=None, class_weight=None, *, \
            reset_metrics=True, return_dict=False)", async on_batch),
        tf!("test_on_batch(self, x, y=None, sample_weight=None, *, reset_metrics=True, \
            return_dict=False)", async on_batch),
        tf!("predict_on_batch(self, x)", async on_batch),
    ]),
];

fn begin(tf: &Tf, args: &Args, method: Method) -> Out<Feed> {
    let model = Layer::of(tf, &args[0])?;
    if method != Method::Predict {
        tf.if_known(model.compiled())?;
    }
    let (scope, facts) = (model.training_scope()?, model.model_facts());
    match args.callee().ends_with("_on_batch") {
        true => tf.begin_batch(method, &scope, Some(&facts))?,
        false => tf.begin_loop(method, &scope, Some(&facts))?,
    }
    Feed::new(tf, ["x", "y", "sample_weight"].map(|name| args.find(name).unwrap_or(&Value::None)))
}

async fn prepare(tf: &Tf, args: &Args, method: Method) -> Out<Step> {
    refuse_workers(tf, args)?;
    let batches =
        begin(tf, args, method)?.batches(tf, [&args["batch_size"], &args["steps"]], false).await?;
    Step::prepare(tf, &args[0], method, batches, [&args["steps"], &Value::Int(1)]).await
}

/// The callbacks and the bar of `evaluate` or `predict`.
async fn watchers(
    tf: &Tf,
    args: &Args,
    step: &Step,
    verbose: &Value,
) -> Out<(Callbacks, ProgressBar)> {
    let steps = args.get::<Option<u64>>("steps")?.or(step.batches.count());
    let callbacks = Callbacks::of(tf, &args["callbacks"])?;
    callbacks.attach(tf, &args[0], [verbose, &Value::Int(1), &steps.into()]).await?;
    Ok((callbacks, ProgressBar::new(tf, verbose, steps)?))
}

/// A pass from the beginning of the data.
async fn whole_pass(tf: &Tf, step: &mut Step, mut pass: Pass<'_>) -> Out<Outcome> {
    step.batches.restart(tf);
    if tf.has_keras3() {
        for hook in ["on_epoch_end", "on_epoch_begin"] {
            step.batches.notify(tf, hook).await?;
        }
    }
    let was_asked = pass.steps.is_some();
    pass.steps = pass.steps.or(step.batches.count());
    let outcome = pass.run(tf, step).await?;
    if outcome.has_data_ended && was_asked {
        warn_of_running_out(tf)?;
    }
    step.batches.notify(tf, "on_epoch_end").await.map(|()| outcome)
}

async fn evaluate(tf: &Tf, args: &Args) -> Out<Value> {
    let mut step = prepare(tf, args, Method::Evaluate).await?;
    if tf.is_check() {
        return Err(lost());
    }
    let _scope = tf.enter(&step.model.training_scope()?);
    let (callbacks, mut bar) = watchers(tf, args, &step, &args["verbose"]).await?;
    let logs = run_evaluation(tf, &mut step, args.get("steps")?, &callbacks, &mut bar).await?;
    bar.finish(&logs)?;
    logs.into_result(tf, &args[0], args.get("return_dict")?).await
}

pub(super) async fn run_evaluation(
    tf: &Tf,
    step: &mut Step,
    steps: Option<u64>,
    callbacks: &Callbacks,
    bar: &mut ProgressBar,
) -> Out<Logs> {
    let model = step.model.value();
    step.model.set("stop_evaluating", false.into());
    callbacks.notify(tf, "on_test_begin", None, &Logs::default().to_value()).await?;
    tf.vm.call_method(&model, "reset_metrics", Call::default()).await?;
    let outcome =
        whole_pass(tf, step, Pass { callbacks, bar, steps, observe: &mut |_| Ok(()) }).await?;
    let logs = Logs::at_the_end(tf, &model, &outcome.last.unwrap_or_default()).await?;
    let logs = Logs::of(tf, &logs)?;
    callbacks.notify(tf, "on_test_end", None, &logs.to_value()).await.map(|()| logs)
}

pub(super) fn as_arrays(tf: &Tf, outputs: &Value) -> Out<Value> {
    Nest::of(&tf.vm, outputs)?
        .to_value(&tf.vm, |output| Ok(tpulab_numpy::array(&tf.vm, tf.tensor(output)?)))
}

async fn predict(tf: &Tf, args: &Args) -> Out<Value> {
    let mut step = prepare(tf, args, Method::Predict).await?;
    if tf.is_check() {
        return as_arrays(tf, &step.abstract_result(tf)?);
    }
    let _scope = tf.enter(&step.model.training_scope()?);
    let is_quiet = args["verbose"].as_str().is_some() && tf.version() < Version::v2(9);
    let (callbacks, mut bar) =
        watchers(tf, args, &step, if is_quiet { &Value::Int(0) } else { &args["verbose"] }).await?;
    let mut batches = Vec::new();
    let observe = &mut |outputs: &Value| {
        batches.push(Nest::of(&tf.vm, outputs)?.map(|output| tf.tensor(output))?);
        Ok(())
    };
    step.model.set("stop_predicting", false.into());
    callbacks.notify(tf, "on_predict_begin", None, &Logs::default().to_value()).await?;
    whole_pass(
        tf,
        &mut step,
        Pass { callbacks: &callbacks, bar: &mut bar, steps: args.get("steps")?, observe },
    )
    .await?;
    callbacks.notify(tf, "on_predict_end", None, &Logs::default().to_value()).await?;
    bar.finish(&Logs::default())?;
    let first = batches.first().ok_or_else(|| {
        value_error("Unexpected result of `predict_function` (Empty batch_outputs).")
    })?;
    let mut index = 0..;
    first.to_value(&tf.vm, |output| {
        let index = index.next().unwrap_or_default();
        let parts = Vec::from_iter(
            batches.iter().filter_map(|batch| batch.leaves().get(index).copied().cloned()),
        );
        let whole =
            if output.rank() == Some(0) { tf.stack(&parts, 0) } else { tf.concat(&parts, 0) };
        Ok(tpulab_numpy::array(&tf.vm, whole?))
    })
}

async fn on_batch(tf: &Tf, args: &Args) -> Out<Value> {
    let method = match args.callee() {
        "train_on_batch" => Method::Fit,
        "test_on_batch" => Method::Evaluate,
        _ => Method::Predict,
    };
    let feed = begin(tf, args, method)?;
    let size = feed
        .samples()
        .ok_or_else(|| value_error(format!("`{}` takes arrays or tensors.", args.callee())))?;
    let mut batches = feed.batches(tf, [&size.into(), &Value::None], false).await?;
    batches.weigh_classes(tf, args.find("class_weight").unwrap_or(&Value::None)).await?;
    let mut step =
        Step::prepare(tf, &args[0], method, batches, [&Value::None, &Value::Int(1)]).await?;
    let _scope = tf.enter(&step.model.training_scope()?);
    if method == Method::Predict {
        return as_arrays(tf, &step.replay(tf).await?.unwrap_or_default());
    }
    if args.get("reset_metrics")? {
        tf.vm.call_method(&args[0], "reset_metrics", Call::default()).await?;
    }
    let logs = Logs::of(tf, &step.replay(tf).await?.unwrap_or_default())?;
    logs.into_result(tf, &args[0], args.get("return_dict")?).await
}
