//! The list of all of a model's metrics, and the methods that update, read and reset them.

mod compiled;

use std::rc::Rc;

use tpulab_python::{Args, Call, ClassDef, Member, Value};
use tpulab_tensorflow::{Out, Tf, getter, tf, tf_native};

pub(super) use compiled::new;

use self::compiled::{members, show};
use super::compile::Compiled;
use crate::{
    layer::Layer,
    metrics::{self, MEAN, METRIC},
    settings::own,
};

pub(super) static MEMBERS: &[Member] = &[
    getter!("metrics", |tf, this| Ok(Value::list(Layer::of(tf, this)?.all_metrics()?))),
    Member::run_only(&[
        Member::Computed(tf_native!("metrics_names(self)", async metrics_names)),
        getter!("compiled_metrics", |tf, this| {
            let scoring = Layer::of(tf, this)?.compiled()?.scoring.clone();
            Ok(if tf.has_keras3() {
                tf.vm.object_with(&DEPRECATED, [("_model", this.clone())])
            } else {
                scoring
            })
        }),
        tf!("compute_metrics(self, x, y, y_pred, sample_weight=None)", async compute_metrics),
        tf!("get_metrics_result(self)", async get_metrics_result),
        tf!("reset_metrics(self)", async reset_metrics),
    ]),
];

/// Keras 3's `compiled_metrics`, which feeds the predictions to the loss's tracker.
static DEPRECATED: ClassDef = ClassDef::new(
    "keras.src.trainers.trainer",
    "DeprecatedCompiledMetric",
    &[&[tf!("update_state(self, y, y_pred, sample_weight=None)", async update_everything)]],
);

async fn update_everything(tf: &Tf, args: &Args) -> Out<Value> {
    for metric in of_model(tf, &own(&args[0], "_model")).await? {
        let values =
            [&args["y"], &args["y_pred"]].into_iter().skip(metric.is_instance(&MEAN).into());
        let call = Call::new(Vec::from_iter(values.cloned()))
            .with("sample_weight", args["sample_weight"].clone());
        metrics::update(tf, &metric, call).await?;
    }
    Ok(Value::None)
}

/// The model's `metrics`, which a subclass may define.
pub(super) async fn of_model(tf: &Tf, model: &Value) -> Out<Vec<Value>> {
    Ok(tf.vm.attr(model, "metrics").await?.to()?)
}

/// With the compiled metrics in the place of the object that holds them.
pub(crate) async fn flattened(tf: &Tf, model: &Value) -> Out<Vec<Value>> {
    let parts = |metric: Value| members(&metric).unwrap_or_else(|_| vec![metric]);
    Ok(of_model(tf, model).await?.into_iter().flat_map(parts).collect())
}

async fn metrics_names(tf: &Tf, args: &Args) -> Out<Value> {
    Ok(Value::list(of_model(tf, &args[0]).await?.iter().map(|metric| own(metric, "name"))))
}

async fn compute_metrics(tf: &Tf, args: &Args) -> Out<Value> {
    let scoring = &Layer::of(tf, &args[0])?.compiled()?.scoring;
    show(tf, scoring, [&args["y"], &args["y_pred"], &args["sample_weight"]]).await?;
    Ok(tf.vm.call_method(&args[0], "get_metrics_result", Call::default()).await?)
}

async fn get_metrics_result(tf: &Tf, args: &Args) -> Out<Value> {
    metrics::results(tf, &of_model(tf, &args[0]).await?).await
}

async fn reset_metrics(tf: &Tf, args: &Args) -> Out<Value> {
    metrics::reset_all(tf, &of_model(tf, &args[0]).await?).await.map(Value::from)
}

impl Layer {
    /// The trackers of the losses, the compiled metrics, and those that the layers hold.
    fn all_metrics(&self) -> Out<Vec<Value>> {
        let mut all = match self.get::<Option<Rc<Compiled>>>("_compiled")? {
            Some(compiled) => compiled.metrics(self)?,
            None => Vec::new(),
        };
        for layer in
            if self.is_check() { vec![Layer::of(self, &self.value())?] } else { self.family()? }
        {
            for held in layer.held()? {
                if held.is_instance(&METRIC) && !all.iter().any(|known| known.same(&held)) {
                    all.push(held);
                }
            }
        }
        Ok(all)
    }
}

impl Compiled {
    fn metrics(&self, tf: &Tf) -> Out<Vec<Value>> {
        let objective = &self.objective;
        let tracker =
            |is_listed: bool| Vec::from_iter(is_listed.then(|| objective.tracker.clone()));
        if tf.is_check() {
            return Ok([tracker(objective.has_loss()), self.checked_metrics.clone()].concat());
        }
        let of_outputs = objective.output_trackers.borrow().clone();
        if !tf.has_keras3() {
            return Ok([
                tracker(objective.has_been_used.get()),
                of_outputs,
                members(&self.scoring)?,
            ]
            .concat());
        }
        let has_metrics = !compiled::is_empty(&self.scoring)?;
        Ok([tracker(true), Vec::from_iter(has_metrics.then(|| self.scoring.clone())), of_outputs]
            .concat())
    }
}
