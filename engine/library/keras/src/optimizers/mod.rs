//! `keras.optimizers`: the classes and their settings.

mod apply;
mod descent;
pub(crate) mod loss_scale;
mod rate;
mod rules;
mod schedules;
mod slots;

use std::{cell::RefCell, rc::Rc};

use tpulab_events::{OptimizerFacts, Scope};
use tpulab_python::{
    Args, ClassDef, Maybe, Member, ModuleDef, Payload, Slot, Span, Value, exceptions::IMPORT_ERROR,
    type_error, value_error,
};
use tpulab_target::Version;
use tpulab_tensor::DType;
use tpulab_tensorflow::{Out, Tf, lacks, raise, tf};

pub use apply::apply;
pub(crate) use apply::minimise;
pub(crate) use descent::finish_training;
pub(crate) use rate::current_rate;
pub(crate) use slots::{build, variables};

use self::{rules::Rule, slots::Slots};
use crate::session::{session, snake_case};
use crate::settings::{CONFIGURABLE, config, identified, own, remember, store};

struct OptimizerState {
    /// `None` in a check.
    rule: Option<&'static Rule>,
    is_legacy: bool,
    /// A check makes none, so they need not roll back.
    slots: RefCell<Slots>,
    scope: Scope,
    used_on_host_at: Slot<Maybe<Option<Span>>>,
}

impl Payload for OptimizerState {}

static OPTIMIZER: ClassDef = ClassDef::new(
    "keras.optimizers",
    "Optimizer",
    &[
        &[Member::run_only(&[
            tf!("__init__(self, *args, **kwargs)", |_, _| Err(lacks(
                "an optimizer with its own update rule"
            ))),
            tf!("get_config(self)", get_config),
        ])],
        apply::MEMBERS,
        rate::MEMBERS,
        slots::MEMBERS,
        CONFIGURABLE,
    ],
);

macro_rules! optimizers {
    ($($class:ident $legacy:ident $name:literal $parameters:literal;)*) => {
        $(
            static $class: ClassDef = optimizers!(@class $name $parameters false);
            static $legacy: ClassDef = optimizers!(@class $name $parameters true);
        )*
        static CLASSES: &[Member] = &[Member::Class(&OPTIMIZER), $(Member::Class(&$class)),*];
        static LEGACY: ModuleDef = ModuleDef {
            name: "keras.optimizers.legacy",
            members: &[&[$(Member::Class(&$legacy)),*]],
        };
    };
    (@class $name:literal $parameters:literal $is_legacy:literal) => {
        ClassDef::new("keras.optimizers", $name, &[&[tf!(
            concat!(
                "__init__(self, ", $parameters, ", clipnorm=None, clipvalue=None, \
                    global_clipnorm=None, use_ema=False, ema_momentum=0.99, \
                    ema_overwrite_frequency=None, *, loss_scale_factor=None, \
                    gradient_accumulation_steps=None, name=None, **kwargs)"
            ),
            async constructor::<$is_legacy>
        )]])
        .extends(&OPTIMIZER)
    };
}

optimizers! {
    SGD LEGACY_SGD "SGD" "learning_rate=0.01, momentum=0.0, nesterov=False, weight_decay=None";
    ADAM LEGACY_ADAM "Adam" "learning_rate=0.001, beta_1=0.9, beta_2=0.999, epsilon=1e-7, \
        amsgrad=False, weight_decay=None";
    ADAM_W LEGACY_ADAM_W "AdamW" "learning_rate=0.001, weight_decay=0.004, beta_1=0.9, \
        beta_2=0.999, epsilon=1e-7, amsgrad=False";
    RMS_PROP LEGACY_RMS_PROP "RMSprop" "learning_rate=0.001, rho=0.9, momentum=0.0, \
        epsilon=1e-7, centered=False, weight_decay=None";
    ADAGRAD LEGACY_ADAGRAD "Adagrad" "learning_rate=0.001, initial_accumulator_value=0.1, epsilon=1e-7, weight_decay=None";
    ADAMAX LEGACY_ADAMAX "Adamax" "learning_rate=0.001, beta_1=0.9, beta_2=0.999, epsilon=1e-7, weight_decay=None";
    NADAM LEGACY_NADAM "Nadam" "learning_rate=0.001, beta_1=0.9, beta_2=0.999, epsilon=1e-7, weight_decay=None";
    ADADELTA LEGACY_ADADELTA "Adadelta" "learning_rate=0.001, rho=0.95, epsilon=1e-7, weight_decay=None";
    LION LEGACY_LION "Lion" "learning_rate=..., beta_1=0.9, beta_2=0.99, weight_decay=None";
    FTRL LEGACY_FTRL "Ftrl" "learning_rate=0.001, learning_rate_power=-0.5, \
        initial_accumulator_value=0.1, l1_regularization_strength=0.0, \
        l2_regularization_strength=0.0, l2_shrinkage_regularization_strength=0.0, beta=0.0, \
        weight_decay=None";
}

pub(crate) static OPTIMIZERS: ModuleDef = ModuleDef {
    name: "keras.optimizers",
    members: &[
        CLASSES,
        &[
            Member::Module("legacy", &LEGACY),
            Member::Module("experimental", &OPTIMIZERS),
            Member::run_only(&[
                Member::Module("schedules", &schedules::SCHEDULES),
                Member::Class(&loss_scale::LOSS_SCALE),
                tf!("get(identifier)", async get),
            ]),
        ],
    ],
};

async fn get(tf: &Tf, args: &Args) -> Out<Value> {
    resolve(tf, &args[0]).await
}

/// The optimizer that `compile` is given, which may be a name.
pub(crate) async fn resolve(tf: &Tf, identifier: &Value) -> Out<Value> {
    let is_meant =
        |class: &&str| identifier.as_str().is_some_and(|name| class.eq_ignore_ascii_case(name));
    let named = CLASSES.iter().map(Member::name).find(is_meant).map(Value::from);
    let is_refused = match identifier {
        Value::Class(_) => !tf.has_keras3(),
        Value::Str(_) | Value::None => false,
        _ => !identifier.is_instance(&OPTIMIZER),
    };
    if is_refused && !tf.is_check() {
        let shown = tf.vm.str(identifier).await?;
        return Err(
            value_error(format!("Could not interpret optimizer identifier: {shown}")).into()
        );
    }
    identified(tf, &OPTIMIZERS, "optimizer", named.as_ref().unwrap_or(identifier)).await
}

async fn constructor<const IS_LEGACY: bool>(tf: &Tf, args: &Args) -> Out<Value> {
    initialise(tf, args, IS_LEGACY).await
}

async fn initialise(tf: &Tf, args: &Args, is_legacy: bool) -> Out<Value> {
    let (object, optimizer) = (args.object()?, &args[0]);
    let class = object.class.lineage().find_map(|class| class.def).map_or("", |def| def.name);
    if is_legacy && tf.has_keras3() && !tf.is_check() {
        return Err(raise(
            &IMPORT_ERROR,
            "`keras.optimizers.legacy` is not supported in Keras 3. When using `tf.keras`, to \
             continue using a `tf.keras.optimizers.legacy` optimizer, you can install the \
             `tf_keras` package (Keras 2) and set the environment variable \
             `TF_USE_LEGACY_KERAS=True` to configure TensorFlow to use `tf_keras` when accessing \
             `tf.keras`.",
        ));
    }
    let is_legacy = is_legacy || tf.version() < Version::v2(11);
    remember(tf, args)?;
    object.attrs.remove(&tf.vm, "learning_rate");
    object.attach(OptimizerState {
        rule: if tf.is_check() { None } else { rules::of(class) },
        is_legacy,
        slots: RefCell::default(),
        scope: tf.scope(),
        used_on_host_at: Slot::default(),
    });
    if !tf.is_check() {
        validate(tf, args, class, is_legacy).await?;
    }
    if args["name"].is_none() {
        let name = if tf.has_keras3() {
            session(tf).unique_name(tf, &snake_case(class))?
        } else {
            class.into()
        };
        store(tf, optimizer, "name", name);
    }
    let rate = match (&args["learning_rate"], args.extra.keyword("lr")) {
        (_, Some(rate)) if is_legacy => rate.clone(),
        (Value::Ellipsis, _) => Value::Float(if tf.has_keras3() { 1e-3 } else { 1e-4 }),
        (rate, _) => rate.clone(),
    };
    let _eager = tf.eagerly();
    let steps = tf.new_variable(&tf.scalar(DType::I64, 0.0), "iteration", false, object)?;
    store(tf, optimizer, "iterations", steps);
    rate::initialise(tf, optimizer, &rate).await.map(Value::from)
}

/// Each generation of optimizers has its own way with the arguments of the one before.
async fn validate(tf: &Tf, args: &Args, class: &str, is_legacy: bool) -> Out<()> {
    for (name, value) in &args.extra.keywords {
        match (&**name, is_legacy, tf.has_keras3()) {
            ("lr", true, _) | ("jit_compile" | "is_legacy_optimizer", _, false) => {}
            ("decay", true, _) => store(tf, &args[0], "decay", value.clone()),
            ("decay", _, true) => tf.vm.print_error(
                "UserWarning: Argument `decay` is no longer supported and will be ignored.\n",
            )?,
            (_, _, true) => {
                let shown = tf.vm.repr(&Value::record(args.extra.keywords.clone())).await?;
                return Err(value_error(format!("Argument(s) not recognized: {shown}")).into());
            }
            ("lr", ..) => tf.vm.print_error(&format!(
                "WARNING:absl:`lr` is deprecated in Keras optimizer, please use `learning_rate` \
                 or use the legacy optimizer, e.g.,tf.keras.optimizers.legacy.{class}.\n"
            ))?,
            ("decay", ..) => {
                return Err(value_error(format!(
                    "decay is deprecated in the new Keras optimizer, please check the docstring \
                     for valid arguments, or use the legacy optimizer, e.g., \
                     tf.keras.optimizers.legacy.{class}."
                ))
                .into());
            }
            _ => {
                return Err(type_error(format!(
                    "{name} is not a valid argument, kwargs should be empty  for \
                     `optimizer_experimental.Optimizer`."
                ))
                .into());
            }
        }
    }
    let is_given = |name: &&str| !args[*name].is_none();
    if let Some(name) = ["loss_scale_factor", "gradient_accumulation_steps"]
        .into_iter()
        .find(is_given)
        .filter(|_| !tf.has_keras3())
    {
        return Err(type_error(format!(
            "{name} is not a valid argument, kwargs should be empty  for \
             `optimizer_experimental.Optimizer`."
        ))
        .into());
    }
    if is_legacy
        && (matches!(class, "Nadam" | "AdamW" | "Lion")
            || is_given(&"weight_decay")
            || args.get("use_ema")?)
    {
        return Err(lacks(format!("this legacy `{class}`")));
    }
    let clips = ["clipnorm", "clipvalue", "global_clipnorm"];
    if tf.has_keras3() && clips.into_iter().filter(is_given).count() > 1 {
        let mut received = Vec::new();
        for name in clips {
            received.push(format!("{name}={}", tf.vm.str(&args[name]).await?));
        }
        let received = received.join(", ");
        return Err(value_error(format!(
            "Only one of `clipnorm`, `clipvalue` and `global_clipnorm` can be set. Received: \
             {received}"
        ))
        .into());
    }
    match args.find("nesterov").map(|_| &args["momentum"]) {
        Some(Value::Float(0.0..=1.0)) | None => Ok(()),
        Some(_) if tf.has_keras3() => {
            Err(value_error("`momentum` must be a float between [0, 1].").into())
        }
        Some(momentum) if (0.0..=1.0).contains(&momentum.to::<f64>()?) => Ok(()),
        Some(_) => Err(value_error("`momentum` must be between [0, 1].").into()),
    }
}

fn get_config(tf: &Tf, args: &Args) -> Out<Value> {
    let (optimizer, mut entries) = (&args[0], config(tf, &args[0])?);
    let mut take = |name: &str| {
        let at = entries.iter().position(|(own, _)| &**own == name)?;
        Some(entries.remove(at))
    };
    let mut shared = [
        "name",
        "weight_decay",
        "clipnorm",
        "global_clipnorm",
        "clipvalue",
        "use_ema",
        "ema_momentum",
        "ema_overwrite_frequency",
    ]
    .into_iter()
    .filter_map(&mut take)
    .collect::<Vec<_>>();
    let newer = ["loss_scale_factor", "gradient_accumulation_steps"].map(&mut take);
    take("learning_rate");
    let rate = (Rc::from("learning_rate"), rate::configured(optimizer)?);
    if tf.has_keras3() {
        shared.insert(shared.len().min(1), rate);
        shared.extend(newer.into_iter().flatten());
    } else {
        shared.extend([
            ("jit_compile".into(), false.into()),
            ("is_legacy_optimizer".into(), false.into()),
            rate,
        ]);
    }
    Ok(Value::record(shared.into_iter().chain(entries)))
}

pub(crate) fn facts(tf: &Tf, optimizer: &Value) -> Option<OptimizerFacts> {
    let optimizer = &loss_scale::inner(optimizer);
    let (object, state) = (optimizer.as_object()?, optimizer.payload::<OptimizerState>()?);
    let is_plain_sgd =
        object.attrs.get("nesterov").is_some() && own(optimizer, "momentum").to().ok() == Some(0.0);
    Some(OptimizerFacts {
        origin: tf.origin(object),
        scope: state.scope.clone(),
        is_legacy: state.is_legacy,
        has_slots: !is_plain_sgd,
        used_on_host_at: state.used_on_host_at.get().known().ok().flatten(),
    })
}
