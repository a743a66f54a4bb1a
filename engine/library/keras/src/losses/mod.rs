//! `keras.losses`: the classes, which weigh and reduce what a loss function gives.

mod crossentropy;
mod functions;
mod reduction;
pub(crate) mod weighting;

use tpulab_events::Event;
use tpulab_python::{Args, Call, ClassDef, Member, ModuleDef, Value};
use tpulab_tensorflow::{Out, Tf, tf, tf_native};

pub(crate) use crossentropy::{CROSSENTROPIES, class_indices, prediction_of};
pub(crate) use functions::{FUNCTIONS, as_floats, as_terms, cosine};
pub(crate) use reduction::Losses;
pub use reduction::reduced;

use self::{reduction::Reduction, weighting::aligned};
use crate::{
    module::member,
    session::{session, snake_case},
    settings::{CONFIGURABLE, config, identified, own, remember, store, with_keywords},
};

pub(crate) static LOSS: ClassDef = ClassDef::new(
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
        "apply_class_balancing=False, alpha=0.25, gamma=2.0, from_logits=False, \
         label_smoothing=0.0, axis=-1, ";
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
    let pair = [args["y_true"].clone(), args["y_pred"].clone()];
    // Keras 2 evens out the ranks of tensors only, and lets arrays broadcast.
    let is_aligned = tf.is_check() || tf.has_keras3() || pair.iter().all(|it| tf.is_tensor(it));
    let call = Call::new(if is_aligned { aligned(tf, &pair[0], &pair[1])? } else { pair });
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
