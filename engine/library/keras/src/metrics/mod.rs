//! `keras.metrics`: the base class, and what the loops do with any metric.

mod accuracy;
mod confusion;
mod means;
mod scores;

use std::rc::Rc;

use tpulab_python::{
    Args, Call, ClassDef, Dict, List, Maybe, Member, ModuleDef, Object, Payload, Signal, Slot,
    Span, Value, attribute_error,
};
use tpulab_target::Version;
use tpulab_tensor::{DType, Shape, Spec, Tensor};
use tpulab_tensorflow::{Out, Tf, VariableObject, getter, tf};

pub(crate) use means::{MEAN, add_metric};
pub use means::{accumulate, new_mean};

use crate::{
    formula::{Term, term},
    initializers::initial_value,
    losses::{self, weighting::as_targets},
    module::member,
    session::{session, snake_case},
    settings::{CONFIGURABLE, identified, own, remember, store},
};

#[derive(Default)]
struct MetricState {
    /// Where it was handed to a model.
    compiled_at: Slot<Maybe<Option<Span>>>,
}

impl Payload for MetricState {}

pub(crate) static METRIC: ClassDef = ClassDef::new(
    "keras.metrics",
    "Metric",
    &[
        &[
            tf!("__init__(self, name=None, dtype=None)", initialise),
            tf!("add_weight(self, name=None, shape=(), initializer='zeros', dtype=None)", async add_weight),
            tf!("__call__(self, *args, **kwargs)", async update_and_read),
            tf!("reset_state(self)", reset_state),
            getter!("reset_states", |tf, this| match tf.has_keras3() && !tf.is_check() {
                true => Err(attribute_error(format!(
                    "'{}' object has no attribute 'reset_states'",
                    this.type_name()
                ))
                .into()),
                false => Ok(tf.vm.plain_attr(this, "reset_state")?),
            }),
            getter!("weights", |tf, this| Ok(tf.vm.plain_attr(this, "variables")?)),
            Member::run_only(&[
                tf!("add_variable(self, shape, initializer, dtype=None, ~aggregation='sum', \
                    name=None)", async add_weight),
                tf!("__repr__(self)", describe),
            ]),
        ],
        CONFIGURABLE,
    ],
);

pub(crate) static METRICS: ModuleDef = ModuleDef {
    name: "keras.metrics",
    members: &[
        accuracy::FUNCTIONS,
        losses::FUNCTIONS,
        losses::CROSSENTROPIES,
        means::CLASSES,
        means::WRAPPERS,
        confusion::CLASSES,
        scores::CLASSES,
        &[Member::Class(&METRIC), Member::run_only(&[tf!("get(identifier)", async get)])],
    ],
};

async fn get(tf: &Tf, args: &Args) -> Out<Value> {
    identified(tf, &METRICS, "metric", &args[0]).await
}

fn describe(tf: &Tf, args: &Args) -> Out<Value> {
    let (class, name) = (args[0].type_name(), own(&args[0], "name").to::<Rc<str>>()?);
    Ok(match tf.has_keras3() {
        true => format!("<{class} name={name}>"),
        false => format!("{class}(name={name},dtype={})", dtype_of(tf, &args[0])?),
    }
    .into())
}

/// The `__init__` of every metric.
fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    remember(tf, args)?;
    set_up(tf, args.object()?, &args["name"]).map(Value::from)
}

pub(crate) fn set_up(tf: &Tf, object: &Rc<Object>, name: &Value) -> Out<()> {
    object.attach(MetricState::default());
    let metric = &Value::from(object.clone());
    let name = match name {
        Value::Str(name) if &**name == "kl_divergence" && !tf.has_keras3() => {
            "kullback_leibler_divergence".into()
        }
        Value::None => session(tf).unique_name(tf, &snake_case(&object.class.name))?.into(),
        name => name.clone(),
    };
    store(tf, metric, "name", name);
    store(tf, metric, "variables", Value::list([]));
    store(tf, metric, "dtype", dtype_of(tf, metric)?.name());
    Ok(())
}

fn dtype_of(tf: &Tf, metric: &Value) -> Out<DType> {
    let given = if tf.is_check() { None } else { tf.optional_dtype(&own(metric, "dtype"))? };
    Ok(given.unwrap_or(DType::F32))
}

fn new_variable(tf: &Tf, metric: &Value, name: &str, initial: &Tensor) -> Out<Value> {
    let owner = metric.as_object().ok_or_else(|| metric.mismatch("a metric"))?;
    let variable = tf.new_variable(initial, name, false, owner)?;
    tf.variable_of(&variable)?.set_summed_across_replicas(true);
    tf.vm.plain_attr(metric, "variables")?.to::<List>()?.push(&tf.vm, variable.clone());
    Ok(variable)
}

/// Makes variables of zeros, and the attributes that hold them, unless that has been done.
fn add_totals(tf: &Tf, metric: &Value, names: &[&str], shape: &[i64]) -> Out<()> {
    let _eager = tf.eagerly();
    for name in names.iter().filter(|name| own(metric, name).is_none()) {
        let dtype = dtype_of(tf, metric)?;
        let zeros =
            if shape.is_empty() { tf.scalar(dtype, 0.0) } else { tf.full(dtype, shape, 0.0)? };
        store(tf, metric, name, new_variable(tf, metric, name, &zeros)?);
    }
    Ok(())
}

fn read<'a>(tf: &'a Tf, metric: &Value, name: &str) -> Out<Term<'a>> {
    Ok(term(tf, &tf.tensor(&tf.vm.plain_attr(metric, name)?)?))
}

fn add_to(tf: &Tf, metric: &Value, name: &str, amount: &Term) -> Out<()> {
    let variable = tf.variable_of(&tf.vm.plain_attr(metric, name)?)?;
    Ok(tf.assign_add(&variable, &amount.cast(dtype_of(tf, metric)?).get()?)?)
}

async fn add_weight(tf: &Tf, args: &Args) -> Out<Value> {
    let _eager = tf.eagerly();
    // Keras 3 takes the shape first.
    let is_shape_first = matches!(args["name"], Value::Tuple(_) | Value::List(_));
    let shape: Shape = tf.static_shape(&args[if is_shape_first { "name" } else { "shape" }])?;
    let dtype = tf.optional_dtype(&args["dtype"])?.map_or_else(|| dtype_of(tf, &args[0]), Ok)?;
    let initial = initial_value(tf, &args["initializer"], Spec::new(dtype, shape)).await?;
    new_variable(tf, &args[0], args["name"].as_str().unwrap_or("Variable"), &initial)
}

/// Zeroes the metric's variables, and those of the metrics that it holds.
fn reset_state(tf: &Tf, args: &Args) -> Out<Value> {
    let held = args.object()?.attrs.entries().into_iter().map(|(_, value)| value);
    let mut variables = Vec::new();
    for value in held.chain([args[0].clone()]) {
        if value.is_instance(&METRIC) {
            variables.extend(tf.vm.plain_attr(&value, "variables")?.to::<List>()?.candidates());
        } else if value.payload::<VariableObject>().is_some() && !tf.has_keras3() {
            variables.push(value);
        }
    }
    for variable in variables {
        tf.assign(&tf.variable_of(&variable)?, &tf.zeros_like(&tf.tensor(&variable)?)?)?;
    }
    Ok(Value::None)
}

async fn update_and_read(tf: &Tf, args: &Args) -> Out<Value> {
    tf.vm.call_method(&args[0], "update_state", args.extra.clone()).await?;
    Ok(tf.vm.call_method(&args[0], "result", Call::default()).await?)
}

pub fn note_compiled(tf: &Tf, metric: &Value) {
    if let Some(state) = metric.payload::<MetricState>() {
        state.compiled_at.set(&tf.vm, Maybe::Known(Some(tf.span())));
    }
}

/// The metric object for an entry of `compile`'s `metrics`.
pub async fn resolve(tf: &Tf, identifier: &Value) -> Out<Value> {
    let is_accuracy =
        |name: &str| ["accuracy", "acc"].iter().any(|own| own.eq_ignore_ascii_case(name));
    let found = match identifier.as_str() {
        Some(name) if is_accuracy(name) => member(tf, &METRICS, "_fitting_accuracy")?,
        _ => identified(tf, &METRICS, "metric", identifier).await?,
    };
    if found.is_unknown() || found.payload::<MetricState>().is_some() {
        if tf.has_keras3() && identifier.as_str().is_some() {
            store(tf, &found, "name", identifier.clone());
        }
        return Ok(found);
    }
    let name = match identifier.as_str() {
        Some("accuracy") if tf.version() < Version::v2(0) => "acc".into(),
        Some(name) => name.into(),
        None if !own(&found, "name").is_none() => own(&found, "name"),
        None => {
            let name = tf.vm.optional_attr(&found, "__name__").await?;
            name.unwrap_or_else(|| snake_case(found.type_name()).into())
        }
    };
    means::new_wrapper(tf, &found, &name)
}

/// Whether more is better, for the metrics of which Keras 3 knows that.
pub(crate) fn is_maximised(metric: &Value) -> Option<bool> {
    if let Some(direction) = own(metric, "_direction").as_str() {
        return Some(direction == "up");
    }
    let name = match own(metric, "fn") {
        Value::Native(function) => function.name().to_owned(),
        _ => snake_case(metric.as_object()?.class.lineage().find_map(|class| class.def)?.name),
    };
    let mentions = |words: &[&str]| words.iter().any(|word| name.contains(word));
    if mentions(&["accuracy", "auc", "precision", "recall", "score", "io_u", "cosine"]) {
        return Some(true);
    }
    mentions(&["error", "entropy", "hinge", "huber", "cosh", "poisson", "divergence"])
        .then_some(false)
}

/// Shows one batch to a metric. A check's gap in one metric must not hide the rest of the step.
pub(crate) async fn update(tf: &Tf, metric: &Value, call: Call) -> Out<()> {
    match tf.vm.call_method(metric, "update_state", call).await {
        Err(signal) if !tf.is_check() || matches!(signal, Signal::Limit(_)) => Err(signal.into()),
        _ => Ok(()),
    }
}

/// Shows one batch to each metric.
pub async fn update_all(
    tf: &Tf,
    metrics: &[Value],
    labels: &Value,
    predictions: &Value,
) -> Out<()> {
    let labels = as_targets(tf, labels, predictions)?;
    for metric in metrics {
        update(tf, metric, Call::new([labels.clone(), predictions.clone()])).await?;
    }
    Ok(())
}

/// Each metric's result under its name. A result that is a dict adds its own entries.
pub async fn results(tf: &Tf, metrics: &[Value]) -> Out<Value> {
    let results = Dict::default();
    for metric in metrics.iter().filter(|metric| !metric.is_unknown()) {
        let entries = match tf.vm.call_method(metric, "result", Call::default()).await? {
            Value::Dict(several) => several.entries()?,
            result => vec![(tf.vm.plain_attr(metric, "name")?, result)],
        };
        for (name, result) in entries.into_iter().filter(|(name, _)| name.as_str().is_some()) {
            results.insert(&tf.vm, name, result)?;
        }
    }
    Ok(Value::Dict(results))
}

pub async fn reset_all(tf: &Tf, metrics: &[Value]) -> Out<()> {
    for metric in metrics {
        let is_old_style = !tf.has_keras3()
            && metric.as_object().is_some_and(|object| object.class.overrides("reset_states"));
        let method = if is_old_style { "reset_states" } else { "reset_state" };
        tf.vm.call_method(metric, method, Call::default()).await?;
    }
    Ok(())
}
