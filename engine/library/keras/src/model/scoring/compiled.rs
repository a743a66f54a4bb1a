//! The metrics given to `compile`, matched with the model's outputs and named.

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{Args, Call, ClassDef, Dict, Member, Payload, Value, value_error};
use tpulab_tensorflow::{Nest, Out, Tf, getter, tf};

use crate::{
    layer::Layer,
    losses::weighting::as_targets,
    metrics::{self, METRIC},
    model::outputs::{Outputs, layer_names},
    settings::store,
};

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

pub(in crate::model) async fn new(model: &Layer, given: [&Value; 2]) -> Out<Value> {
    for (name, metrics) in ["metrics", "weighted_metrics"].into_iter().zip(given) {
        if model.has_keras3()
            && !matches!(
                metrics.plain(),
                Value::None | Value::List(_) | Value::Tuple(_) | Value::Dict(_)
            )
        {
            let (shown, kind) = (model.vm.str(metrics).await?, metrics.type_name());
            return Err(value_error(format!(
                "Expected `{name}` argument to be a list, tuple, or dict. Received instead: \
                 {name}={shown} of type <class '{kind}'>"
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

pub(super) fn is_empty(scoring: &Value) -> Out<bool> {
    Ok(scoring.to::<Rc<Scoring>>()?.given.iter().all(Value::is_none))
}

pub(super) fn members(scoring: &Value) -> Out<Vec<Value>> {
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
                    "Found two metrics with the same name: {stem}. All the metrics added to the \
                     model need to have unique names."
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

pub(super) async fn show(
    tf: &Tf,
    scoring: &Value,
    [labels, predictions, weights]: [&Value; 3],
) -> Out<()> {
    if is_empty(scoring)? {
        return Ok(());
    }
    let scoring = scoring.to::<Rc<Scoring>>()?;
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
