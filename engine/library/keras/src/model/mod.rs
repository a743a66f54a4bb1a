//! `keras.Model`: what all three kinds of model share.

mod ahead;
mod batches;
mod compile;
pub(crate) mod config;
mod feed;
mod fit;
pub(crate) mod functional;
mod inference;
mod logs;
mod objective;
pub(crate) mod order;
mod outputs;
mod pass;
mod progress_bar;
mod replay;
pub(crate) mod saving;
mod scoring;
mod sequential;
mod step;
mod summary;

use std::rc::Rc;

use tpulab_events::Scope;
use tpulab_python::{
    Args, Call, ClassDef, List, Member, Object, Payload, Value, attribute_error, value_error,
};
use tpulab_tensor::{DType, Spec};
use tpulab_tensorflow::{Out, Tf, getter, tf};

pub use feed::unpack;
pub(crate) use scoring::flattened as flattened_metrics;

use crate::layer::{LAYER, Layer};

pub static MODEL: ClassDef = ClassDef::new("keras", "Model", &[
    &[
        tf!("__init__(self, inputs=None, outputs=None, name=None, trainable=True, **kwargs)", initialise),
        tf!("call(self, inputs, training=None, mask=None)", async functional::call),
        Member::run_only(config::MEMBERS),
        Member::run_only(OF_A_RUN),
        tf!("build(self, input_shape)", async build),
        tf!("summary(self, line_length=None, positions=None, print_fn=None, expand_nested=False, show_trainable=False)", async summary::print),
        getter!("layers", |tf, this| Ok(Value::List(layers(&Layer::of(tf, this)?)?))),
        getter!("distribute_strategy", |tf, this| Ok(tf.strategy_value(&Layer::of(tf, this)?.training_scope()?))),
        tf!("get_layer(self, name=None, index=None)", async get_layer),
    ],
    compile::MEMBERS,
    objective::MEMBERS,
    scoring::MEMBERS,
    step::MEMBERS,
    fit::MEMBERS,
    inference::MEMBERS, saving::MEMBERS,
])
.extends(&LAYER);

pub(crate) static CLASSES: &[Member] =
    &[Member::Class(&MODEL), Member::Class(&sequential::SEQUENTIAL)];

static OF_A_RUN: &[Member] = &[
    getter!("input_names", |tf, this| names_of(tf, this, "inputs")),
    getter!("output_names", |tf, this| names_of(tf, this, "outputs")),
    tf!("reset_states(self)", async reset_states),
];

/// The names of the layers that make a model's inputs or outputs. A subclassed model has none.
fn names_of(tf: &Tf, model: &Value, role: &str) -> Out<Value> {
    let Some(tensors) = Layer::of(tf, model)?.object.attrs.get(role) else {
        return Ok(Value::None);
    };
    let mut names: Vec<Rc<str>> = Vec::new();
    for tensor in tensors.to::<Vec<Value>>()? {
        let stem: Rc<str> = functional::maker_name(&tensor).unwrap_or("tf_op".into()).to()?;
        let repeats = (0..)
            .map(|count| if count == 0 { stem.clone() } else { format!("{stem}_{count}").into() });
        let name = repeats.into_iter().find(|name| tf.has_keras3() || !names.contains(name));
        names.extend(name);
    }
    Ok(Value::list(names.into_iter().map(Value::from)))
}

async fn reset_states(tf: &Tf, args: &Args) -> Out<Value> {
    if tf.has_keras3() {
        return Err(attribute_error(format!(
            "'{}' object has no attribute 'reset_states'",
            args[0].type_name()
        ))
        .into());
    }
    for layer in Layer::of(tf, &args[0])?.family()? {
        if layer.object.attrs.get("_states").is_some() {
            tf.vm.call_method(&layer.value(), "reset_states", Call::default()).await?;
        }
    }
    Ok(Value::None)
}

/// Layers may hold each other, so a walk through them needs an end.
const MAX_LAYERS_LOOKED_AT: usize = 200;

/// The scope that a model was made in.
struct Home(Scope);

impl Payload for Home {}

static HOME: ClassDef = ClassDef::new("keras", "_Home", &[]);

impl Layer {
    /// What the constructors of all models do.
    pub(crate) fn initialise_model(tf: &Tf, object: &Rc<Object>, options: &Call) -> Out<Layer> {
        let model = Layer::initialise(tf, object, options)?;
        model.settle_in(tf.scope());
        model.set("stop_training", false.into());
        model.set("optimizer", Value::None);
        model.set("_compiled", Value::None);
        model.set("_steps", replay::new_cache(tf));
        Ok(model)
    }

    fn settle_in(&self, scope: Scope) {
        self.set("_home", self.vm.object(&HOME, Home(scope)));
    }

    /// Whether all of its layers, and theirs, are known.
    fn is_whole(&self) -> bool {
        let mut pending = vec![self.value()];
        for _ in 0..MAX_LAYERS_LOOKED_AT {
            let Some(layer) = pending.pop() else { return true };
            let Ok(inner) = Layer::of(self, &layer).and_then(|layer| Ok(layers(&layer)?.values()?))
            else {
                return false;
            };
            pending.extend(inner);
        }
        false
    }

    fn home(&self) -> Scope {
        self.get::<Rc<Home>>("_home").map_or(Scope::Unknown, |home| home.0.clone())
    }

    /// The strategy that its loops use: the one that it was made under, or else the current one.
    fn training_scope(&self) -> Out<Scope> {
        Ok(Some(self.home()).filter(|home| *home != Scope::Host).unwrap_or_else(|| self.scope()))
    }
}

fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    let is_functional = !args["outputs"].is_none()
        && (!args["outputs"].is_unknown() || !args.object()?.class.overrides("call"));
    let name = match &args["name"] {
        Value::None if is_functional && tf.has_keras3() => {
            let stem = crate::session::snake_case(&args.object()?.class.name);
            crate::session::session(tf)
                .unique_name(tf, if stem == "model" { "functional" } else { &stem })?
                .into()
        }
        name => name.clone(),
    };
    let model = Layer::initialise_model(
        tf,
        args.object()?,
        &args.extra.clone().with("name", name).with("trainable", args["trainable"].clone()),
    )?;
    if is_functional {
        functional::connect(&model, &args["inputs"], &args["outputs"], Vec::new())?;
    }
    Ok(Value::None)
}

/// Builds the layers by tracing a call on a batch of this shape.
async fn build(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    // A subclass's own `build` may end by calling this one.
    // Keras 3 only marks a subclassed model as built.
    let is_wanted = !model.is_built()
        && !model.object.class.overrides("build")
        && (tf.is_check() || !tf.has_keras3());
    model.mark_built()?;
    if is_wanted {
        let shapes = model.shapes_in(&args["input_shape"])?;
        model.outputs_for(&shapes.map(|shape| Ok(Spec::new(DType::F32, shape.clone())))?).await?;
    }
    Ok(Value::None)
}

fn layers(model: &Layer) -> Out<List> {
    match model.object.attrs.get("_layers") {
        Some(listed) => {
            let listed: List = listed.to()?;
            Ok(listed.values().map_or_else(|_| List::inexact(listed.candidates()), List::new))
        }
        None => model.sublayer_list(),
    }
}

async fn get_layer(tf: &Tf, args: &Args) -> Out<Value> {
    let layers = layers(&Layer::of(tf, &args[0])?)?;
    if let Some(index) = args.get::<Option<i64>>("index")? {
        let count = layers.values()?.len();
        if index >= count as i64 {
            return Err(value_error(format!(
                "Was asked to retrieve layer at index {index} but model only has {count} layers."
            ))
            .into());
        }
        return Ok(tf.vm.get_item(&Value::List(layers), &args["index"]).await?);
    }
    let name: Rc<str> = args.get("name")?;
    let mut names = Vec::new();
    for layer in layers.values()? {
        let own = Layer::of(tf, &layer)?.name();
        if own == name {
            return Ok(layer);
        }
        names.push(format!("'{own}'"));
    }
    Err(value_error(format!("No such layer: {name}. Existing layers are: [{}].", names.join(", ")))
        .into())
}
