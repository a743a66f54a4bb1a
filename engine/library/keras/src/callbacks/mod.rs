//! `keras.callbacks`: the base class, and the list of a loop's callbacks. Those that merely use a
//! model are composed in Python.

use tpulab_python::{
    Args, Call, ClassDef, Dict, List, Member, ModuleDef, Property, Source, Value, attribute_error,
    composed, function,
};
use tpulab_tensor::DType;
use tpulab_tensorflow::{Nest, Out, Tf, getter, tf};

use crate::{
    metrics,
    model::flattened_metrics,
    module::store_arguments,
    optimizers,
    settings::{own, store},
};

static MONITORS: Source = Source(include_str!("monitors.py"));
static OTHERS: Source = Source(include_str!("others.py"));

macro_rules! silent_hooks {
    ($($name:literal)*) => {
        &[$(function!(concat!($name, "(self, *args, **kwargs)"), |_, _| Ok(Value::None))),*]
    };
}

const BATCH_HOOKS: [&str; 8] = [
    "on_batch_begin",
    "on_batch_end",
    "on_train_batch_begin",
    "on_train_batch_end",
    "on_test_batch_begin",
    "on_test_batch_end",
    "on_predict_batch_begin",
    "on_predict_batch_end",
];

static CALLBACK: ClassDef = ClassDef::new(
    "keras.callbacks",
    "Callback",
    &[
        silent_hooks![
            "__init__" "on_train_begin" "on_train_end" "on_epoch_begin" "on_epoch_end" "on_batch_begin" "on_batch_end"
            "on_test_begin" "on_test_end" "on_test_batch_begin" "on_test_batch_end"
            "on_predict_begin" "on_predict_end" "on_predict_batch_begin" "on_predict_batch_end"
        ],
        &[Member::run_only(&[
            tf!("on_train_batch_begin(self, batch, logs=None)", async older_hook),
            tf!("on_train_batch_end(self, batch, logs=None)", async older_hook),
            tf!("set_model(self, model)", |tf, args| {
                store(tf, &args[0], "_model", args["model"].clone());
                Ok(Value::None)
            }),
            tf!("set_params(self, params)", |tf, args| {
                store(tf, &args[0], "params", args["params"].clone());
                Ok(Value::None)
            }),
            Member::Property(Property {
                name: "model",
                get: |_, this| Ok(own(this, "_model")),
                set: Some(|vm, this, model| match Tf::new(vm) {
                    tf if tf.has_keras3() => Err(attribute_error(format!(
                        "property 'model' of '{}' object has no setter",
                        this.type_name()
                    ))),
                    tf => {
                        store(&tf, this, "_model", model);
                        Ok(())
                    }
                }),
            }),
            getter!("_in_keras3", |tf, _| Ok(tf.has_keras3().into())),
            getter!("_learning_rate", |tf, this| {
                Ok(optimizers::current_rate(&tf.vm.plain_attr(&own(this, "_model"), "optimizer")?)?
                    .into())
            }),
            tf!("_log_learning_rate(self, logs)", |tf, args| {
                let rate = tf.vm.plain_attr(&args[0], "_learning_rate")?;
                let (name, rate) = match tf.has_keras3() {
                    true => ("learning_rate", rate),
                    false => (
                        "lr",
                        tpulab_numpy::array_or_scalar(&tf.vm, tf.scalar(DType::F32, rate.to()?)),
                    ),
                };
                Ok(args
                    .get::<Option<Dict>>("logs")?
                    .unwrap_or_default()
                    .insert(&tf.vm, name.into(), rate)?
                    .into())
            }),
            tf!("_is_maximised(self, name)", async is_maximised),
        ])],
    ],
);

pub(crate) static HISTORY: ClassDef = ClassDef::new(
    "keras.callbacks",
    "History",
    &[&[Member::run_only(&[
        tf!("__init__(self)", |tf, args| {
            store(tf, &args[0], "history", Value::Dict(Dict::default()));
            Ok(Value::None)
        }),
        tf!("on_train_begin(self, logs=None)", |tf, args| {
            store(tf, &args[0], "epoch", Value::list([]));
            Ok(Value::None)
        }),
        tf!("on_epoch_end(self, epoch, logs=None)", |tf, args| {
            let (vm, history) = (&tf.vm, own(&args[0], "history").to::<Dict>()?);
            own(&args[0], "epoch").to::<List>()?.push(vm, args["epoch"].clone());
            for (name, value) in args.get::<Dict>("logs")?.entries()? {
                let values = history.get(&name)?.unwrap_or_else(|| Value::list([]));
                values.to::<List>()?.push(vm, value);
                history.insert(vm, name, values)?;
            }
            Ok(Value::None)
        }),
    ])]],
)
.extends(&CALLBACK);

/// A check needs only its path and its options.
pub(crate) static CHECKPOINT: ClassDef = ClassDef::new(
    "keras.callbacks",
    "ModelCheckpoint",
    &[&[
        composed!(MONITORS, "_Checkpointing"),
        tf!("__init__(self, filepath, *args, options=None, **kwargs)", store_arguments),
    ]],
)
.extends(&CALLBACK);

pub(crate) static CALLBACKS: ModuleDef = ModuleDef {
    name: "keras.callbacks",
    members: &[&[
        Member::Class(&CALLBACK),
        Member::Class(&HISTORY),
        Member::Class(&CHECKPOINT),
        composed!(MONITORS),
        composed!(OTHERS),
    ]],
};

/// `on_train_batch_end` falls back on `on_batch_end`, and likewise at the beginning.
async fn older_hook(tf: &Tf, args: &Args) -> Out<Value> {
    let call = Call::new([args["batch"].clone(), args["logs"].clone()]);
    Ok(tf.vm.call_method(&args[0], &args.callee().replace("train_", ""), call).await?)
}

/// Whether more is better for the model's metric of this name; `None` if Keras 3 cannot tell.
async fn is_maximised(tf: &Tf, args: &Args) -> Out<Value> {
    let all = flattened_metrics(tf, &own(&args[0], "_model")).await?;
    let metric = all.iter().find(|metric| own(metric, "name").same(&args["name"]));
    Ok(metric.and_then(metrics::is_maximised).into())
}

/// The callbacks of one loop.
pub(crate) struct Callbacks(Vec<Value>);

impl Callbacks {
    pub(crate) fn of(tf: &Tf, given: &Value) -> Out<Callbacks> {
        Ok(Callbacks(Nest::of(&tf.vm, given)?.values().into_iter().cloned().collect()))
    }

    /// The `History` among them, which is added if there is none.
    pub(crate) async fn history(&mut self, tf: &Tf) -> Out<Value> {
        if let Some(history) = self.0.iter().rfind(|callback| callback.is_instance(&HISTORY)) {
            return Ok(history.clone());
        }
        let history = tf.vm.call(&Value::Class(tf.vm.class(&HISTORY)), []).await?;
        self.0.push(history.clone());
        Ok(history)
    }

    pub(crate) async fn attach(
        &self,
        tf: &Tf,
        model: &Value,
        [verbose, epochs, steps]: [&Value; 3],
    ) -> Out<()> {
        let verbose =
            if verbose.as_str().is_some() && !tf.has_keras3() { &Value::Int(1) } else { verbose };
        let params = Value::record([
            ("verbose", verbose.clone()),
            ("epochs", epochs.clone()),
            ("steps", steps.clone()),
        ]);
        for (method, argument) in [("set_model", model), ("set_params", &params)] {
            for callback in &self.0 {
                tf.vm.call_method(callback, method, Call::new([argument.clone()])).await?;
            }
        }
        Ok(())
    }

    /// Whether any of them does anything before or after a batch.
    pub(crate) fn watch_batches(&self) -> bool {
        self.0.iter().filter_map(Value::as_object).any(|callback| {
            BATCH_HOOKS
                .iter()
                .any(|hook| callback.attrs.get(hook).is_some() || callback.class.overrides(hook))
                || matches!(callback.attrs.get("save_freq"), Some(Value::Int(_)))
        })
    }

    /// Calls a hook with its epoch or batch, if it takes one, and the logs.
    pub(crate) async fn notify(
        &self,
        tf: &Tf,
        hook: &str,
        index: Option<u64>,
        logs: &Value,
    ) -> Out<()> {
        let arguments = Vec::from_iter(index.map(Value::from).into_iter().chain([logs.clone()]));
        for callback in &self.0 {
            tf.vm.call_method(callback, hook, Call::new(arguments.clone())).await?;
        }
        Ok(())
    }
}
