//! The metrics that are a sum or a mean of values, or of a function's.

use tpulab_events::Event;
use tpulab_python::{Args, Call, ClassDef, Member, Object, Value};
use tpulab_tensor::{DType, Tensor};
use tpulab_tensorflow::{Out, Tf, tf};

use super::{METRIC, METRICS, MetricState, add_to, add_totals, dtype_of, initialise, read, set_up};
use crate::{
    formula::{Term, term},
    losses::{
        self, as_floats, prediction_of,
        weighting::{aligned, combined, like_predictions, mask_of, same_rank, spread_over},
    },
    settings::{store, with_keywords},
};

pub(crate) static MEAN: ClassDef = ClassDef::new(
    "keras.metrics",
    "Mean",
    &[&[
        tf!("__init__(self, name='mean', dtype=None)", initialise_mean),
        tf!("update_state(self, values, sample_weight=None)", update_with_values),
        tf!("result(self)", |tf, args| Ok(tf.wrap(mean(tf, &args[0])?.get()?))),
    ]],
)
.extends(&METRIC);

static SUM: ClassDef = ClassDef::new(
    "keras.metrics",
    "Sum",
    &[&[
        tf!("__init__(self, name='sum', dtype=None)", initialise_mean),
        tf!("update_state(self, values, sample_weight=None)", update_with_values),
        tf!("result(self)", |tf, args| Ok(tf.wrap(read(tf, &args[0], "total")?.get()?))),
    ]],
)
.extends(&METRIC);

static ROOT_MEAN_SQUARED: ClassDef = ClassDef::new(
    "keras.metrics",
    "RootMeanSquaredError",
    &[&[
        tf!("__init__(self, name='root_mean_squared_error', dtype=None)", initialise_mean),
        tf!("update_state(self, y_true, y_pred, sample_weight=None)", |tf, args| {
            let (truth, guess) = as_floats(tf, args)?;
            let [truth, guess] = same_rank(tf, truth, guess)?;
            let squares = tf.square(&tf.sub(&guess, &truth)?)?;
            accumulate(tf, &args[0], &squares, &args["sample_weight"]).map(Value::from)
        }),
        tf!("result(self)", |tf, args| Ok(tf.wrap(mean(tf, &args[0])?.sqrt().get()?))),
    ]],
)
.extends(&MEAN);

static WRAPPER: ClassDef = ClassDef::new(
    "keras.metrics",
    "MeanMetricWrapper",
    &[&[
        tf!("__init__(self, fn, name=None, dtype=None, **kwargs)", |tf, args| {
            store(tf, &args[0], "_fn_kwargs", Value::record(args.extra.keywords.clone()));
            initialise_mean(tf, args)
        }),
        tf!("update_state(self, y_true, y_pred, sample_weight=None)", async update_with_function),
    ]],
)
.extends(&MEAN);

macro_rules! wrappers {
    ($table:ident: $($class:ident $name:literal $default:literal $function:literal $before:literal $after:literal;)*) => {
        $(static $class: ClassDef = ClassDef::new("keras.metrics", $name, &[&[tf!(
            concat!("__init__(self, ", $before, "name='", $default, "', dtype=None", $after, ")"),
            |tf, args| {
                initialise_mean(tf, args)?;
                losses::wrap_function(tf, args, &METRICS, if $function.is_empty() { $default } else { $function })
            }
        )]]).extends(&WRAPPER);)*
        pub(super) const $table: &[Member] = &[$(Member::Class(&$class)),*];
    };
}

// The class, its default name, its function if that has another name, and its own parameters.
wrappers! { WRAPPERS:
    ACCURACY "Accuracy" "accuracy" "" "" "";
    BINARY_ACCURACY "BinaryAccuracy" "binary_accuracy" "" "" ", threshold=0.5";
    CATEGORICAL_ACCURACY "CategoricalAccuracy" "categorical_accuracy" "" "" "";
    SPARSE_ACCURACY "SparseCategoricalAccuracy" "sparse_categorical_accuracy" "" "" "";
    MEAN_SQUARED "MeanSquaredError" "mean_squared_error" "" "" "";
    MEAN_ABSOLUTE "MeanAbsoluteError" "mean_absolute_error" "" "" "";
    MEAN_PERCENTAGE "MeanAbsolutePercentageError" "mean_absolute_percentage_error" "" "" "";
    BINARY_CROSSENTROPY "BinaryCrossentropy" "binary_crossentropy" "" "" ", from_logits=False, label_smoothing=0.0";
    CATEGORICAL_CROSSENTROPY "CategoricalCrossentropy" "categorical_crossentropy" "" "" ", from_logits=False, label_smoothing=0.0";
    SPARSE_CROSSENTROPY "SparseCategoricalCrossentropy" "sparse_categorical_crossentropy" "" "" ", from_logits=False";
}

wrappers! { RARER:
    MEAN_LOGARITHMIC "MeanSquaredLogarithmicError" "mean_squared_logarithmic_error" "" "" "";
    LOG_COSH "LogCoshError" "logcosh" "" "" "";
    POISSON "Poisson" "poisson" "" "" "";
    HINGE "Hinge" "hinge" "" "" "";
    SQUARED_HINGE "SquaredHinge" "squared_hinge" "" "" "";
    CATEGORICAL_HINGE "CategoricalHinge" "categorical_hinge" "" "" "";
    DIVERGENCE "KLDivergence" "kl_divergence" "" "" "";
}

wrappers! { RANKING:
    COSINE "CosineSimilarity" "cosine_similarity" "_cosine_similarity" "" ", axis=-1";
    TOP_K "TopKCategoricalAccuracy" "top_k_categorical_accuracy" "" "k=5, " "";
    SPARSE_TOP_K "SparseTopKCategoricalAccuracy" "sparse_top_k_categorical_accuracy" "" "k=5, " "";
}

pub(super) static CLASSES: &[Member] = &[
    Member::Class(&MEAN),
    Member::Class(&SUM),
    Member::Class(&WRAPPER),
    Member::Class(&ROOT_MEAN_SQUARED),
    Member::run_only(RARER),
    Member::run_only(RANKING),
];

fn initialise_mean(tf: &Tf, args: &Args) -> Out<Value> {
    initialise(tf, args)?;
    add_totals(tf, &args[0], &["total", "count"], &[]).map(Value::from)
}

fn instance(tf: &Tf, class: &'static ClassDef, name: &Value) -> Out<Value> {
    let object = Object::new(&tf.vm, tf.vm.class(class));
    set_up(tf, &object, name)?;
    let metric = Value::from(object);
    add_totals(tf, &metric, &["total", "count"], &[]).map(|()| metric)
}

/// A mean for a loop to keep its loss in.
pub fn new_mean(tf: &Tf, name: &str) -> Out<Value> {
    instance(tf, &MEAN, &name.into())
}

pub(super) fn new_wrapper(tf: &Tf, function: &Value, name: &Value) -> Out<Value> {
    let wrapper = instance(tf, &WRAPPER, name)?;
    store(tf, &wrapper, "fn", function.clone());
    store(tf, &wrapper, "_fn_kwargs", Value::record::<&str>([]));
    Ok(wrapper)
}

fn mean<'a>(tf: &'a Tf, metric: &Value) -> Out<Term<'a>> {
    Ok(read(tf, metric, "total")?.div_no_nan(read(tf, metric, "count")?))
}

fn update_with_values(tf: &Tf, args: &Args) -> Out<Value> {
    accumulate(tf, &args[0], &tf.tensor(&args["values"])?, &args["sample_weight"]).map(Value::from)
}

/// Adds `values` to a mean. Keras 2 counts elements, and Keras 3 samples.
pub fn accumulate(tf: &Tf, mean: &Value, values: &Tensor, weights: &Value) -> Out<()> {
    let values = tf.cast_to(values, dtype_of(tf, mean)?)?;
    let (mut total, mut count) = (term(tf, &values), term(tf, &tf.ones_like(&values)?));
    if !weights.is_none() {
        let weights = term(tf, &spread_over(tf, &tf.tensor(weights)?, &values)?);
        (total, count) = (total * &weights, count * weights);
    }
    let inner =
        values.rank().filter(|_| tf.has_keras3() && !mean.is_instance(&SUM)).unwrap_or_default();
    for _ in 1..inner {
        (total, count) = (total.mean(-1), count.mean(-1));
    }
    add_to(tf, mean, "total", &total.total())?;
    add_to(tf, mean, "count", &count.total())
}

async fn update_with_function(tf: &Tf, args: &Args) -> Out<Value> {
    let (metric, predictions) = (&args[0], &args["y_pred"]);
    if metric.is_instance(&ACCURACY) {
        tf.emit(&Event::AccuracyUpdated {
            metric: &tf.origin(args.object()?),
            predicted_by: prediction_of(predictions)
                .map(|prediction| (prediction.op, prediction.made_at)),
            compiled_at: args.this::<MetricState>()?.compiled_at.get().known().ok().flatten(),
        })?;
    }
    let function = tf.vm.plain_attr(metric, "fn")?;
    // Keras 3 hands a program's own function the labels as they are.
    let pair = if tf.has_keras3() && !tf.is_check() && !matches!(function, Value::Native(_)) {
        [args["y_true"].clone(), predictions.clone()]
    } else {
        let labels = like_predictions(tf, &args["y_true"], predictions, DType::is_numeric)?;
        let [labels, squeezed] = aligned(tf, &labels, predictions)?;
        // What "accuracy" means depends on the last axis of the predictions.
        match &function {
            Value::Native(native)
                if native.name() == "_fitting_accuracy" && !squeezed.same(predictions) =>
            {
                [tf.wrap(tf.expand_dims(&tf.tensor(&labels)?, -1)?), predictions.clone()]
            }
            _ => [labels, squeezed],
        }
    };
    let call = with_keywords(Call::new(pair), &tf.vm.plain_attr(metric, "_fn_kwargs")?)?;
    let values = tf.tensor(&tf.vm.invoke(&function, call).await?)?;
    let weights = combined(tf, &args["sample_weight"], mask_of(tf, predictions)?)?;
    accumulate(tf, metric, &values, &weights.map(|weights| tf.wrap(weights)).into())
        .map(Value::from)
}

/// Keras 2's `Layer.add_metric`, which keeps a mean of each name among the layer's attributes.
pub(crate) fn add_metric(tf: &Tf, args: &Args) -> Out<Value> {
    if tf.is_check() {
        return Ok(Value::None);
    }
    if tf.has_keras3() {
        let message = "Layer `add_metric()` method is deprecated. Add your metric in \
            `Model.compile(metrics=[...])`, or create metric trackers in init() or build() when \
            subclassing the layer or model, then call `metric.update_state()` whenever \
            necessary.";
        return Err(tpulab_tensorflow::raise(
            &tpulab_python::exceptions::NOT_IMPLEMENTED_ERROR,
            message,
        ));
    }
    if args["name"].is_none() || !tf.histories([&args["value"]])?.is_empty() {
        return Err(tpulab_tensorflow::lacks(
            "`add_metric` of a symbolic tensor or of a metric's result",
        ));
    }
    let name: std::rc::Rc<str> = args.get("name")?;
    let attribute = format!("_mean_of_{name}");
    if crate::settings::own(&args[0], &attribute).is_none() {
        store(tf, &args[0], &attribute, new_mean(tf, &name)?);
    }
    let mean = crate::settings::own(&args[0], &attribute);
    accumulate(tf, &mean, &tf.tensor(&args["value"])?, &Value::None).map(Value::from)
}
