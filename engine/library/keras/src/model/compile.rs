//! `Model.compile`, and what it leaves for the loops.

use std::rc::Rc;

use tpulab_events::{Event, ModelFacts, Scope};
use tpulab_python::{
    Args, Call, ClassDef, List, Member, Payload, Property, Span, Value, runtime_error, value_error,
};
use tpulab_target::Version;
use tpulab_tensor::DType;
use tpulab_tensorflow::{Nest, Out, Tf, getter, tf};

use super::{objective::Objective, replay, scoring};
use crate::{
    layer::{Layer, Weights},
    metrics,
    optimizers::{self, loss_scale::LOSS_SCALE},
    settings::own,
};

pub(super) struct Compiled {
    pub(super) objective: Objective,
    /// The one object that holds the compiled metrics. A check has them in `checked_metrics`.
    pub(super) scoring: Value,
    pub(super) checked_metrics: Vec<Value>,
    /// `compile`'s arguments, for saving.
    pub(super) arguments: Vec<(&'static str, Value)>,
    /// Keras 2 trains the layers that were trainable when the model was compiled.
    pub(super) trainable_state: Vec<(Value, Value)>,
    at: Span,
    /// `None` if a check cannot tell.
    pub(super) steps_per_execution: Option<u64>,
    is_jit_compiled: bool,
}

impl Payload for Compiled {}

static COMPILED: ClassDef = ClassDef::new("keras", "_Compiled", &[]);

pub(super) static MEMBERS: &[Member] = &[
    tf!(
        "compile(self, optimizer='rmsprop', loss=None, metrics=None, loss_weights=None, \
         weighted_metrics=None, run_eagerly=False, steps_per_execution=None, jit_compile=None, \
         *, auto_scale_loss=True, experimental_steps_per_execution=None)",
        async compile
    ),
    Member::Property(Property {
        name: "run_eagerly",
        get: |_, this| {
            Ok(Some(own(this, "_run_eagerly"))
                .filter(|flag| !flag.is_none())
                .unwrap_or(false.into()))
        },
        set: Some(|vm, this, flag| {
            this.attributes()
                .into_iter()
                .for_each(|attrs| attrs.set(vm, "_run_eagerly", flag.clone()));
            Ok(())
        }),
    }),
    Member::run_only(&[
        getter!("compiled", |_, this| Ok((!own(this, "_compiled").is_none()).into())),
        getter!("steps_per_execution", |tf, this| Ok(Layer::of(tf, this)?
            .steps_per_execution()
            .into())),
    ]),
];

async fn compile(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    if tf.version() < Version::v2(2) && tf.scope() != Scope::Host {
        model.settle_in(tf.scope());
    }
    let scope = model.training_scope()?;
    // Keras 2 compiles in the model's own scope, and Keras 3 in the caller's.
    if !tf.has_keras3() {
        tf.emit(&Event::ScopeEntered { outer: &tf.scope(), inner: &scope })?;
    }
    let _scope = (!tf.has_keras3()).then(|| tf.enter(&scope));
    let mut optimizer =
        tf.vm.or_unknown(tf.settle(optimizers::resolve(tf, &args["optimizer"]).await), [])?;
    let given = Value::tuple([args["metrics"].clone(), args["weighted_metrics"].clone()]);
    let identifiers = Nest::of(&tf.vm, &given)?;
    let first_variable = |metric: &Value| {
        let variables: List = metric.as_object()?.attrs.get("variables")?.to().ok()?;
        tf.facts_of(&tf.variable_of(variables.candidates().first()?).ok()?)
    };
    tf.emit(&Event::ModelCompiled {
        scope: &scope,
        variables: &if model.is_built_in_keras2() {
            Weights::of(tf, &args[0])?.facts(tf)
        } else {
            Vec::new()
        },
        metric_variables: &Vec::from_iter(
            identifiers.leaves().into_iter().filter_map(first_variable),
        ),
        optimizer: optimizers::facts(tf, &optimizer).as_ref(),
        print: &|facts| tf.print_facts(facts),
    })?;
    identifiers.values().into_iter().for_each(|metric| metrics::note_compiled(tf, metric));
    let inherited = inherited(&model, args);
    let setting = |name: &str| {
        inherited.iter().find(|(kept, _)| *kept == name).map_or(&args[name], |(_, value)| value)
    };
    let (mut checked_metrics, mut trainable_state, mut scoring) =
        (Vec::new(), Vec::new(), Value::None);
    if tf.is_check() {
        for identifier in identifiers.values() {
            checked_metrics
                .push(tf.vm.or_unknown(tf.settle(metrics::resolve(tf, identifier).await), [])?);
        }
        model.preview_accuracy(&checked_metrics).await?;
    } else {
        scoring = scoring::new(&model, [setting("metrics"), setting("weighted_metrics")]).await?;
        if !tf.has_keras3() {
            trainable_state.extend(
                model
                    .family()?
                    .iter()
                    .map(Layer::value)
                    .map(|layer| (layer.clone(), own(&layer, "_trainable"))),
            );
        }
        let is_mixed =
            model.compute_dtype() == Some(DType::F16) && model.variable_dtype() == Some(DType::F32);
        if is_mixed
            && args.get("auto_scale_loss")?
            && !optimizer.is_none()
            && !optimizer.is_instance(&LOSS_SCALE)
        {
            optimizer = tf
                .vm
                .invoke(&Value::Class(tf.vm.class(&LOSS_SCALE)), Call::new([optimizer]))
                .await?;
        }
    }
    let steps = ["steps_per_execution", "experimental_steps_per_execution"]
        .map(|name| args.get::<Option<u64>>(name).ok());
    let is_saved = |name: &str| {
        !matches!(
            name,
            "self" | "optimizer" | "auto_scale_loss" | "experimental_steps_per_execution"
        )
    };
    let compiled = Compiled {
        objective: Objective::new(tf, setting("loss"), setting("loss_weights"))?,
        scoring,
        checked_metrics,
        arguments: args
            .named()
            .filter(|(name, _)| is_saved(name))
            .map(|(name, _)| (name, setting(name).clone()))
            .collect(),
        trainable_state,
        at: tf.span(),
        steps_per_execution: steps[0]
            .zip(steps[1])
            .map(|(new, old)| new.or(old).unwrap_or(1).max(1)),
        is_jit_compiled: matches!(args["jit_compile"], Value::Bool(true)),
    };
    model.set("optimizer", optimizer);
    model.set("loss", setting("loss").clone());
    model.set(
        "_run_eagerly",
        tf.vm
            .if_known(args.get::<bool>("run_eagerly"))?
            .map_or_else(|| "maybe".into(), Value::from),
    );
    model.set("_compiled", tf.vm.object(&COMPILED, compiled));
    model.set("_steps", replay::new_cache(tf));
    Ok(Value::None)
}

/// Keras 3 keeps the last `compile`'s loss, or its metrics, if this one gives none.
fn inherited(model: &Layer, args: &Args) -> Vec<(&'static str, Value)> {
    if model.is_check() || !model.has_keras3() {
        return Vec::new();
    }
    let is_kept = |name: &str| match name {
        "loss" | "loss_weights" => args["loss"].is_none(),
        "metrics" | "weighted_metrics" => {
            args["metrics"].is_none() && args["weighted_metrics"].is_none()
        }
        _ => false,
    };
    let earlier = model.compiled().map(|compiled| compiled.arguments.clone()).unwrap_or_default();
    earlier.into_iter().filter(|(name, _)| is_kept(name)).collect()
}

impl Layer {
    pub(super) fn compiled(&self) -> Out<Rc<Compiled>> {
        match self.attr("_compiled")? {
            // A fragment often leaves its `compile` out.
            Value::None if self.is_check() => Err(tpulab_tensorflow::lost()),
            Value::None if self.has_keras3() => {
                Err(value_error("You must call `compile()` before using the model.").into())
            }
            Value::None => Err(runtime_error(
                "You must compile your model before training/testing. Use \
                 `model.compile(optimizer, loss)`.",
            )
            .into()),
            compiled => Ok(compiled.to()?),
        }
    }

    /// `None` if a check cannot tell.
    pub(super) fn runs_eagerly(&self) -> Option<bool> {
        own(&self.value(), "_run_eagerly").to().ok()
    }

    pub(super) fn steps_per_execution(&self) -> u64 {
        self.compiled().ok().and_then(|compiled| compiled.steps_per_execution).unwrap_or(1)
    }

    /// Keras 2 also builds a Sequential model at once if it begins with an adapted layer.
    fn is_built_in_keras2(&self) -> bool {
        let first =
            self.list("_layers").ok().and_then(|layers| layers.candidates().into_iter().next());
        self.is_built()
            || first.is_some_and(|layer| {
                layer.as_object().is_some_and(|layer| layer.attrs.get("adapt_mean").is_some())
            })
    }

    /// Shows a `metrics.Accuracy` the model's output, since a fragment may never reach `fit`.
    async fn preview_accuracy(&self, all: &[Value]) -> Out<()> {
        let exact: Vec<Value> =
            all.iter().filter(|metric| metric.type_name() == "Accuracy").cloned().collect();
        let Some(input) = self.object.attrs.get("input").filter(|_| !exact.is_empty()) else {
            return Ok(());
        };
        let preview = async {
            let output = self.vm.call(&self.value(), [input]).await?;
            metrics::update_all(self, &exact, &self.vm.unknown(), &output).await
        };
        self.infer(preview).await
    }

    /// What the rules may know of this model.
    pub fn model_facts(&self) -> ModelFacts {
        let compiled = self.get::<Rc<Compiled>>("_compiled").ok();
        ModelFacts {
            origin: self.origin(&self.object),
            scope: self.home(),
            compiled_at: compiled.as_ref().map(|compiled| compiled.at),
            has_one_step_per_execution: compiled
                .as_ref()
                .is_some_and(|compiled| compiled.steps_per_execution == Some(1)),
            is_jit_compiled: compiled.is_some_and(|compiled| compiled.is_jit_compiled),
        }
    }
}
