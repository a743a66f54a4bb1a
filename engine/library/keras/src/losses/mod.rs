//! `keras.losses`: the classes, which weigh and reduce what a loss function gives.

mod crossentropy;
mod functions;
pub(crate) mod weighting;

use std::rc::Rc;

use tpulab_events::Event;
use tpulab_python::{Args, Call, ClassDef, Member, ModuleDef, Value, value_error};
use tpulab_tensor::{DType, Tensor};
use tpulab_tensorflow::{Out, Tf, ops::nn::scaled, tf, tf_native};

pub(crate) use crossentropy::{CROSSENTROPIES, class_indices, prediction_of};
pub(crate) use functions::{FUNCTIONS, as_floats, as_terms, cosine};

use self::weighting::{aligned, combined, like_predictions, mask_of, set_mask, spread_over};
use crate::{
    formula::term,
    module::member,
    session::{session, snake_case},
    settings::{CONFIGURABLE, config, identified, own, remember, store, with_keywords},
};

pub static LOSS: ClassDef = ClassDef::new(
    "keras.losses",
    "Loss",
    &[
        &[
            tf!("__init__(self, reduction=..., name=None, ~dtype=None)", initialise),
            tf!("__call__(self, y_true, y_pred, sample_weight=None)", async call_loss),
        ],
        CONFIGURABLE,
    ],
);

static WRAPPER: ClassDef = ClassDef::new(
    "keras.losses",
    "LossFunctionWrapper",
    &[&[
        tf!("call(self, y_true, y_pred)", async call_function),
        Member::run_only(&[
            tf!("get_config(self)", get_config),
            Member::ClassMethod(tf_native!("from_config(cls, config)", async from_config)),
        ]),
    ]],
)
.extends(&LOSS);

macro_rules! loss_classes {
    ($table:ident: $($class:ident $name:literal $default:literal $parameters:literal;)*) => {
        $(static $class: ClassDef = ClassDef::new("keras.losses", $name, &[&[tf!(
            concat!("__init__(self, ", $parameters, "reduction=..., name='", $default, "', ~dtype=None)"),
            |tf, args| initialise(tf, args).and_then(|_| wrap_function(tf, args, &LOSSES, $default))
        )]]).extends(&WRAPPER);)*
        const $table: &[Member] = &[$(Member::Class(&$class)),*];
    };
}

loss_classes! { USUAL:
    MEAN_SQUARED "MeanSquaredError" "mean_squared_error" "";
    MEAN_ABSOLUTE "MeanAbsoluteError" "mean_absolute_error" "";
    MEAN_PERCENTAGE "MeanAbsolutePercentageError" "mean_absolute_percentage_error" "";
    HUBER "Huber" "huber_loss" "delta=1.0, ";
    BINARY "BinaryCrossentropy" "binary_crossentropy" "from_logits=False, label_smoothing=0.0, axis=-1, ";
    CATEGORICAL "CategoricalCrossentropy" "categorical_crossentropy" "from_logits=False, label_smoothing=0.0, !axis=-1, ";
    SPARSE "SparseCategoricalCrossentropy" "sparse_categorical_crossentropy" "from_logits=False, ignore_class=None, ";
}

loss_classes! { RARER:
    MEAN_LOGARITHMIC "MeanSquaredLogarithmicError" "mean_squared_logarithmic_error" "";
    LOG_COSH "LogCosh" "log_cosh" "";
    POISSON "Poisson" "poisson" "";
    HINGE "Hinge" "hinge" "";
    SQUARED_HINGE "SquaredHinge" "squared_hinge" "";
    CATEGORICAL_HINGE "CategoricalHinge" "categorical_hinge" "";
    DIVERGENCE "KLDivergence" "kl_divergence" "";
    COSINE "CosineSimilarity" "cosine_similarity" "axis=-1, ";
    DICE "Dice" "dice" "*, axis=None, ";
    BINARY_FOCAL "BinaryFocalCrossentropy" "binary_focal_crossentropy"
        "apply_class_balancing=False, alpha=0.25, gamma=2.0, from_logits=False, label_smoothing=0.0, axis=-1, ";
    CATEGORICAL_FOCAL "CategoricalFocalCrossentropy" "categorical_focal_crossentropy"
        "alpha=0.25, gamma=2.0, from_logits=False, label_smoothing=0.0, !axis=-1, ";
}

pub(crate) static LOSSES: ModuleDef = ModuleDef {
    name: "keras.losses",
    members: &[
        FUNCTIONS,
        CROSSENTROPIES,
        USUAL,
        &[
            Member::Class(&LOSS),
            Member::Module("Reduction", &REDUCTION),
            Member::run_only(RARER),
            Member::run_only(&[tf!("get(identifier)", async get)]),
        ],
    ],
};

static REDUCTION: ModuleDef = ModuleDef {
    name: "keras.losses.Reduction",
    members: &[&[
        Member::Constant("AUTO", |_| Ok("auto".into())),
        Member::Constant("NONE", |_| Ok("none".into())),
        Member::Constant("SUM", |_| Ok("sum".into())),
        Member::Constant("SUM_OVER_BATCH_SIZE", |_| Ok("sum_over_batch_size".into())),
    ]],
};

/// The base class's settings come first, and Keras 2 also names the function.
fn get_config(tf: &Tf, args: &Args) -> Out<Value> {
    let mut entries = config(tf, &args[0])?;
    let first = if tf.has_keras3() { ["name", "reduction"] } else { ["reduction", "name"] };
    entries.sort_by_key(|(name, _)| {
        first.iter().position(|own| *own == &**name).unwrap_or(first.len())
    });
    if let (false, Value::Native(function)) = (tf.has_keras3(), own(&args[0], "fn")) {
        entries.push(("fn".into(), function.name().into()));
    }
    Ok(Value::record(entries))
}

async fn from_config(tf: &Tf, args: &Args) -> Out<Value> {
    let mut call = with_keywords(Call::default(), &args["config"])?;
    call.keywords.retain(|(name, _)| &**name != "fn");
    Ok(tf.vm.invoke(&args[0], call).await?)
}

async fn get(tf: &Tf, args: &Args) -> Out<Value> {
    identified(tf, &LOSSES, "loss", &args[0]).await
}

#[derive(Clone, Copy, PartialEq)]
enum Reduction {
    None,
    Sum,
    Mean,
    WeightedMean,
}

impl Reduction {
    fn parse(tf: &Tf, name: &Value) -> Out<Reduction> {
        let is_lenient = tf.is_check();
        let [in_keras2, in_keras3] = [false, true].map(|is| is_lenient || tf.has_keras3() == is);
        match name.to::<Option<Rc<str>>>()?.as_deref() {
            Some("none") => Ok(Reduction::None),
            Some("sum") => Ok(Reduction::Sum),
            Some("sum_over_batch_size") => Ok(Reduction::Mean),
            Some("auto") if in_keras2 => Ok(Reduction::Mean),
            None if in_keras3 => Ok(Reduction::None),
            Some("mean") if in_keras3 => Ok(Reduction::Mean),
            Some("mean_with_sample_weight") if in_keras3 => Ok(Reduction::WeightedMean),
            Some(other) if in_keras3 => Err(value_error(format!(
                "Invalid value for argument `reduction`. Expected one of {{None, 'none', 'sum', 'mean', \
                 'sum_over_batch_size', 'mean_with_sample_weight'}}. Received: reduction={other}"
            ))
            .into()),
            other => Err(value_error(format!(
                "Invalid Reduction Key: {}. Expected keys are \"('auto', 'none', 'sum', 'sum_over_batch_size')\"",
                other.unwrap_or("None")
            ))
            .into()),
        }
    }
}

fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    remember(tf, args)?;
    let loss = &args[0];
    if matches!(args["reduction"], Value::Ellipsis) {
        store(tf, loss, "reduction", if tf.has_keras3() { "sum_over_batch_size" } else { "auto" });
    }
    if !tf.is_check() {
        Reduction::parse(tf, &own(loss, "reduction"))?;
        if tf.has_keras3() && args["name"].is_none() {
            store(tf, loss, "name", session(tf).unique_name(tf, &snake_case(loss.type_name()))?);
        }
    }
    Ok(Value::None)
}

/// Makes a loss or a metric apply the function `name`, with the constructor's other arguments.
pub(crate) fn wrap_function(
    tf: &Tf,
    args: &Args,
    module: &'static ModuleDef,
    name: &str,
) -> Out<Value> {
    let is_option = |name: &str| !matches!(name, "self" | "reduction" | "name" | "dtype");
    let options =
        args.named().filter(|(name, _)| is_option(name)).map(|(name, value)| (name, value.clone()));
    store(tf, &args[0], "fn", member(tf, module, name)?);
    store(tf, &args[0], "_fn_kwargs", Value::record(options));
    Ok(Value::None)
}

pub(crate) async fn call_function(tf: &Tf, args: &Args) -> Out<Value> {
    let call = Call::new(aligned(tf, &args["y_true"], &args["y_pred"])?);
    let call = with_keywords(call, &tf.vm.plain_attr(&args[0], "_fn_kwargs")?)?;
    Ok(tf.vm.invoke(&tf.vm.plain_attr(&args[0], "fn")?, call).await?)
}

async fn call_loss(tf: &Tf, args: &Args) -> Out<Value> {
    let (loss, reduction) = (&args[0], tf.vm.plain_attr(&args[0], "reduction")?);
    let is_compiled = !own(loss, "_allow_sum_over_batch_size").is_none();
    if matches!(reduction.as_str(), Some("auto" | "sum_over_batch_size")) && !is_compiled {
        let loss = &tf.origin(args.object()?);
        tf.emit(&Event::AveragingLossCalled { loss, scope: &tf.scope() })?;
    }
    let losses =
        Losses::of(tf, loss, &args["y_true"], &args["y_pred"], &args["sample_weight"]).await?;
    // Keras 3 takes the replica's share itself.
    let replicas = tf.replica_strategy().filter(|_| tf.has_keras3() || !is_compiled);
    Ok(tf.wrap(losses.share(tf, replicas.map_or(1, |strategy| strategy.replicas))?))
}

/// Whether `loss` is Keras's own, and scores each sample alone.
pub(crate) fn is_by_sample(loss: &Value) -> bool {
    let function = match loss.as_object() {
        Some(object) if object.class.def.is_some() => own(loss, "fn"),
        _ => loss.clone(),
    };
    matches!(function, Value::Native(native) if native.name() != "dice")
        && own(loss, "ignore_class").is_none()
        && matches!(own(loss, "reduction").as_str(), None | Some("auto" | "sum_over_batch_size"))
}

/// The weighted losses of a batch's samples, before they are reduced.
pub(crate) struct Losses {
    pub(crate) each: Tensor,
    weights: Option<Tensor>,
    reduction: Reduction,
}

impl Losses {
    /// `loss` is a `Loss` object, a function or a name.
    pub(crate) async fn of(
        tf: &Tf,
        loss: &Value,
        labels: &Value,
        predictions: &Value,
        weights: &Value,
    ) -> Out<Losses> {
        let (loss, mask) =
            (&identified(tf, &LOSSES, "loss", loss).await?, mask_of(tf, predictions)?);
        let predictions =
            &if tf.has_keras3() { as_floatx(tf, predictions)? } else { predictions.clone() };
        // Keras 2 casts only float labels to the predictions' dtype, and Keras 3 all numbers.
        let labels = &match tf.has_keras3() {
            true => like_predictions(tf, &as_floatx(tf, labels)?, predictions, DType::is_numeric)?,
            false => like_predictions(tf, labels, predictions, DType::is_float)?,
        };
        let (each, reduction) = if loss.is_instance(&LOSS) {
            let call = Call::new([labels.clone(), predictions.clone()]);
            let each = tf.vm.call_method(loss, "call", call).await?;
            (each, Reduction::parse(tf, &tf.vm.plain_attr(loss, "reduction")?)?)
        } else {
            (tf.vm.call(loss, aligned(tf, labels, predictions)?).await?, Reduction::Mean)
        };
        let mask = match (mask, mask_of(tf, &each)?) {
            (Some(first), Some(second)) => Some(tf.logical_and(&first, &second)?),
            (first, second) => first.or(second),
        };
        // The mean is taken over what the mask leaves.
        let mask = match mask.map(|mask| term(tf, &mask).cast(DType::F32)) {
            Some(mask) if reduction == Reduction::Mean => {
                Some(&mask * mask.size().div_no_nan(mask.total()))
            }
            mask => mask,
        };
        let each = tf.tensor(&each)?;
        let weights = combined(tf, weights, mask.map(|mask| mask.get()).transpose()?)?;
        let Some(weights) = weights else { return Ok(Losses { each, weights, reduction }) };
        let each = tf.mul(&each, &spread_over(tf, &weights, &each)?)?;
        Ok(Losses { each, weights: Some(weights), reduction })
    }

    pub(crate) fn reduced(&self, tf: &Tf) -> Out<Tensor> {
        let each = term(tf, &self.each);
        match (self.reduction, &self.weights) {
            (Reduction::None, _) => each,
            (Reduction::Sum, _) => each.total(),
            (Reduction::WeightedMean, Some(weights)) => {
                each.total().div_no_nan(term(tf, weights).cast_like(&each).total())
            }
            // A replica whose share of the last batch is empty adds nothing.
            _ => each.total().div_no_nan(each.size()),
        }
        .get()
    }

    /// What one of so many replicas adds to their sum. Keras 3 leaves a scalar as it is.
    pub(crate) fn share(&self, tf: &Tf, replicas: usize) -> Out<Tensor> {
        let is_whole = replicas == 1
            || matches!(self.reduction, Reduction::None | Reduction::Sum)
            || tf.has_keras3() && !tf.is_check() && self.each.rank() == Some(0);
        let loss = self.reduced(tf)?;
        Ok(if is_whole { loss } else { scaled(tf, &loss, 1.0 / replicas as f64)? })
    }
}

/// Keras 3's losses compute in float32, whatever they are given.
fn as_floatx(tf: &Tf, value: &Value) -> Out<Value> {
    let is_data = tf.is_tensor(value)
        || tpulab_numpy::is_array_like(value)
        || matches!(value, Value::List(_));
    if tf.is_check() || !is_data {
        return Ok(value.clone());
    }
    let (tensor, floatx) = (tf.tensor(value)?, session(tf).floatx.get().known()?.variable);
    if tensor.dtype() == Some(DType::String)
        || tensor.dtype() == Some(floatx) && tf.is_tensor(value)
    {
        return Ok(value.clone());
    }
    let cast = tf.wrap(tf.cast(&tensor, floatx)?);
    mask_of(tf, value)?.into_iter().for_each(|mask| set_mask(tf, &cast, mask));
    Ok(cast)
}

/// The value of a `Loss` object, or the mean of a loss function, on one batch.
pub async fn reduced(
    tf: &Tf,
    loss: &Value,
    labels: &Value,
    predictions: &Value,
    weights: &Value,
) -> Out<Tensor> {
    let labels = weighting::as_targets(tf, labels, predictions)?;
    Losses::of(tf, loss, &labels, predictions, weights).await?.reduced(tf)
}
