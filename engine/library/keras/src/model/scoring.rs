//! The compiled metrics, and the list of all of a model's metrics.

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{Args, Call, ClassDef, Dict, Member, Payload, Value, value_error};
use tpulab_tensorflow::{Nest, Out, Tf, getter, tf, tf_native};

use super::{
    compile::Compiled,
    outputs::{Outputs, layer_names},
};
use crate::{
    layer::Layer,
    losses::weighting::as_targets,
    metrics::{self, MEAN, METRIC},
    settings::{own, store},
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

/// The metrics are made at the first batch, when the outputs are known.
struct Scoring {
    /// `metrics` and `weighted_metrics`.
    given: [Value; 2],
    layer_names: Vec<Rc<str>>,
    entries: RefCell<Option<Vec<Entry>>>,
}

impl Payload for Scoring {}

#[derive(Clone)]
struct Entry {
    metric: Value,
    name: Rc<str>,
    output: usize,
    is_weighted: bool,
}

static SCORING: ClassDef = ClassDef::new(
    "keras.src.trainers.compile_utils",
    "CompileMetrics",
    &[&[Member::run_only(&[
        tf!("update_state(self, y_true, y_pred, sample_weight=None)", async update_state),
        tf!("result(self)", async result),
        tf!("reset_state(self)", async reset_state),
        getter!("metrics", |_, this| Ok(Value::list(members(this)?))),
        getter!("variables", |tf, this| {
            let each = members(this)?
                .into_iter()
                .map(|metric| tf.vm.plain_attr(&metric, "variables")?.to::<Vec<Value>>());
            Ok(Value::list(each.collect::<Result<Vec<_>, _>>()?.concat()))
        }),
    ])]],
)
.extends(&METRIC);

/// Keras 3's `compiled_metrics`, which feeds the predictions to the loss's tracker.
static DEPRECATED: ClassDef = ClassDef::new(
    "keras.src.trainers.trainer",
    "DeprecatedCompiledMetric",
    &[&[tf!("update_state(self, y, y_pred, sample_weight=None)", async update_everything)]],
);

pub(super) async fn new(model: &Layer, given: [&Value; 2]) -> Out<Value> {
    for (name, metrics) in ["metrics", "weighted_metrics"].into_iter().zip(given) {
        if model.has_keras3()
            && !matches!(
                metrics.plain(),
                Value::None | Value::List(_) | Value::Tuple(_) | Value::Dict(_)
            )
        {
            let (shown, kind) = (model.vm.str(metrics).await?, metrics.type_name());
            return Err(value_error(format!(
                "Expected `{name}` argument to be a list, tuple, or dict. Received instead: {name}={shown} of type <class '{kind}'>"
            ))
            .into());
        }
    }
    let scoring = Scoring {
        given: given.map(Value::clone),
        layer_names: layer_names(model)?,
        entries: RefCell::default(),
    };
    let scoring = model.vm.object(&SCORING, scoring);
    store(model, &scoring, "name", "compile_metrics");
    Ok(scoring)
}

fn members(scoring: &Value) -> Out<Vec<Value>> {
    Ok(scoring
        .to::<Rc<Scoring>>()?
        .entries
        .borrow()
        .iter()
        .flatten()
        .map(|entry| entry.metric.clone())
        .collect())
}

impl Scoring {
    /// The metrics of each output.
    fn by_output(tf: &Tf, outputs: &Outputs, given: &Value) -> Out<Vec<Value>> {
        let nest = Nest::of(&tf.vm, given)?;
        let is_flat = !matches!(nest, Nest::Dict(_))
            && nest.children().iter().all(|child| matches!(child, Nest::Leaf(_)));
        // Keras 2 gives every output all of a flat list.
        if nest.values().is_empty()
            || outputs.0.len() == 1 && !matches!(nest, Nest::Dict(_))
            || is_flat && !tf.has_keras3()
        {
            return Ok(vec![given.clone(); outputs.0.len()]);
        }
        outputs.spread(tf, given, "metrics")
    }

    async fn build(&self, tf: &Tf, outputs: &Outputs) -> Out<Vec<Entry>> {
        let mut entries = Vec::new();
        for (given, is_weighted) in self.given.iter().zip([false, true]) {
            let each = Scoring::by_output(tf, outputs, given)?;
            for (output, identifiers) in each.iter().enumerate() {
                let is_shared = each.len() > 1 && identifiers.same(given);
                for identifier in Nest::of(&tf.vm, identifiers)?.values() {
                    let identifier =
                        if is_shared { copy(tf, identifier).await? } else { identifier.clone() };
                    let metric = metrics::resolve(tf, &identifier).await?;
                    entries.push(Entry {
                        name: tf.vm.attr(&metric, "name").await?.to()?,
                        metric,
                        output,
                        is_weighted,
                    });
                }
            }
        }
        if !tf.has_keras3() {
            entries.sort_by_key(|entry| entry.output);
        }
        let mut names: Vec<Rc<str>> = Vec::new();
        for entry in &mut entries {
            let output = outputs.0[entry.output].name.as_ref().filter(|_| outputs.0.len() > 1);
            let (prefix, name) =
                (output.map_or(String::new(), |name| format!("{name}_")), &entry.name);
            let is_free = |name: &String| names.iter().all(|taken| **taken != **name);
            let stem = Some(format!("{prefix}{name}"))
                .filter(|plain| is_free(plain) || !entry.is_weighted);
            let stem = stem.unwrap_or_else(|| format!("{prefix}weighted_{name}"));
            if !is_free(&stem) && !tf.has_keras3() {
                let message = format!(
                    "Found two metrics with the same name: {stem}. All the metrics added to the model need to have unique names."
                );
                return Err(value_error(message).into());
            }
            let numbered = (1..=names.len()).map(|uses| format!("{stem}_{uses}"));
            entry.name =
                [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default().into();
            names.push(entry.name.clone());
            if !tf.has_keras3() {
                store(tf, &entry.metric, "name", entry.name.clone());
            }
        }
        Ok(entries)
    }
}

async fn copy(tf: &Tf, identifier: &Value) -> Out<Value> {
    if !identifier.is_instance(&METRIC) {
        return Ok(identifier.clone());
    }
    let config = tf.vm.call_method(identifier, "get_config", Call::default()).await?;
    Ok(tf.vm.call_method(identifier, "from_config", Call::new([config])).await?)
}

async fn update_state(tf: &Tf, args: &Args) -> Out<Value> {
    show(tf, &args[0], [&args["y_true"], &args["y_pred"], &args["sample_weight"]])
        .await
        .map(Value::from)
}

async fn show(tf: &Tf, scoring: &Value, [labels, predictions, weights]: [&Value; 3]) -> Out<()> {
    let scoring = scoring.to::<Rc<Scoring>>()?;
    if scoring.given.iter().all(Value::is_none) {
        return Ok(());
    }
    let outputs = Outputs::of(tf, &scoring.layer_names, predictions)?;
    let built = scoring.entries.borrow().clone();
    let entries = match built {
        Some(entries) => entries,
        None => scoring.build(tf, &outputs).await?,
    };
    scoring.entries.replace(Some(entries.clone()));
    let (labels, weights) =
        (outputs.spread(tf, labels, "y_true")?, outputs.spread(tf, weights, "sample_weight")?);
    for Entry { metric, output, is_weighted, .. } in entries {
        let Some((labels, predictions)) =
            labels.get(output).filter(|labels| !labels.is_none()).zip(outputs.0.get(output))
        else {
            continue;
        };
        let call =
            Call::new([as_targets(tf, labels, &predictions.value)?, predictions.value.clone()]);
        let weights = if is_weighted { weights[output].clone() } else { Value::None };
        metrics::update(tf, &metric, call.with("sample_weight", weights)).await?;
    }
    Ok(())
}

async fn result(tf: &Tf, args: &Args) -> Out<Value> {
    let entries = args.this::<Scoring>()?.entries.borrow().clone();
    // Under a strategy, Keras builds the metrics before the first step.
    let entries = entries.or(tf.scope().strategy().map(|_| Vec::new()));
    let entries = entries.ok_or_else(|| {
        value_error("Cannot get result() since the metric has not yet been built.")
    })?;
    let results = Dict::default();
    for Entry { metric, name, .. } in entries {
        results.insert(
            &tf.vm,
            name.into(),
            tf.vm.call_method(&metric, "result", Call::default()).await?,
        )?;
    }
    Ok(Value::Dict(results))
}

async fn reset_state(tf: &Tf, args: &Args) -> Out<Value> {
    metrics::reset_all(tf, &members(&args[0])?).await.map(Value::from)
}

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
        let has_metrics = !self.scoring.to::<Rc<Scoring>>()?.given.iter().all(Value::is_none);
        Ok([tracker(true), Vec::from_iter(has_metrics.then(|| self.scoring.clone())), of_outputs]
            .concat())
    }
}
