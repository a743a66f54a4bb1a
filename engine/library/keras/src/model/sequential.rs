//! `keras.Sequential`.

use tpulab_python::{Args, Call, ClassDef, Member, Value, type_error, value_error};
use tpulab_tensor::{DType, Spec};
use tpulab_tensorflow::{
    Out, Tf,
    symbolic::{history_of, making_of},
    tf,
};

use super::MODEL;
use crate::{
    layer::{LAYER, Layer, input, masks},
    layers::text::takes_text,
};

pub(super) static SEQUENTIAL: ClassDef = ClassDef::new(
    "keras",
    "Sequential",
    &[&[
        tf!("__init__(self, layers=None, name=None, *, trainable=True)", async initialise),
        tf!("add(self, layer)", async add),
        tf!("call(self, inputs, training=None, mask=None)", async call),
        Member::run_only(&[
            tf!("build(self, input_shape=None)", async build),
            tf!("pop(self)", async pop),
        ]),
    ]],
)
.extends(&MODEL);

async fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    let options = Call::default()
        .with("name", args["name"].clone())
        .with("trainable", args["trainable"].clone());
    let model = Layer::initialise_model(tf, args.object()?, &options)?;
    model.set("_layers", Value::list([]));
    let layers = match &args["layers"] {
        Value::None => Vec::new(),
        layer if layer.is_instance(&LAYER) => vec![layer.clone()],
        layers => {
            tf.vm.if_known(layers.to())?.unwrap_or_else(|| vec![tf.vm.unknown_from([layers])])
        }
    };
    for layer in layers {
        append(tf, &model, &layer).await?;
    }
    note_rebuilt(&model).map(Value::from)
}

async fn add(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    append(tf, &model, &args["layer"]).await?;
    note_rebuilt(&model).map(Value::from)
}

/// Each time, Keras 3 makes a functional model of the layers, which uses up a default name.
fn note_rebuilt(model: &Layer) -> Out<()> {
    if !model.is_check() && model.has_keras3() && model.is_built() {
        crate::session::session(model).unique_name(model, "functional")?;
    }
    Ok(())
}

/// Once the input is declared, each layer is built as it is added.
async fn append(tf: &Tf, model: &Layer, layer: &Value) -> Out<()> {
    let layers = model.list("_layers")?;
    let declare = |input: Value| declare(model, input);
    if layer.is_instance(&input::INPUT_LAYER) {
        declare(tf.vm.plain_attr(layer, "output")?);
        return Ok(());
    }
    if tf.is_tensor(layer) && history_of(layer).is_some() {
        declare(layer.clone());
        return Ok(());
    }
    let is_first = layers.candidates().is_empty() && model.object.attrs.get("input").is_none();
    if layer.is_unknown() {
        tf.note_unfollowed(layer, "a layer");
        // A pretrained model brings its own input.
        if is_first && making_of(layer).is_some_and(|(_, making)| making.has_weights) {
            declare(tf.vm.unknown_from([layer]));
        }
    } else if !layer.is_instance(&LAYER)
        && layer.as_object().is_none_or(|object| object.class.unknown_base.is_none())
    {
        let found = layer.type_name();
        return Err(match tf.has_keras3() {
            true => value_error(format!(
                "Only instances of `keras.Layer` can be added to a Sequential model. Received a \
                 {found}."
            )),
            false => type_error(format!(
                "The added layer must be an instance of class Layer. Received a {found}."
            )),
        }
        .into());
    } else if is_first
        && let Ok(first) = Layer::of(tf, layer)
        && let Some(spec) = declared_input(&first)?
    {
        declare(input_before(&first, spec)?);
    }
    if !tf.is_check() {
        let name = Layer::of(tf, layer)?.name();
        let is_namesake = |other: &Value| {
            !other.same(layer) && Layer::of(tf, other).is_ok_and(|other| other.name() == name)
        };
        if layers.values()?.iter().any(is_namesake) {
            return Err(value_error(format!(
                "All layers added to a Sequential model should have unique names. Name \
                 {0}{name}{0} is already the name of a layer in this model. Update the `name` \
                 argument to pass a unique name.",
                if tf.has_keras3() { '\'' } else { '"' }
            ))
            .into());
        }
    }
    layers.push(&tf.vm, layer.clone());
    if model.object.attrs.get("output").is_some() {
        extend(model, layer).await?;
    } else if layers.candidates().first().is_some_and(|first| Layer::of(tf, first).is_err()) {
        // The first layer may have declared an input, and then Keras built this one just now.
        tf.vm.forget(layer);
    }
    Ok(())
}

fn declare(model: &Layer, input: Value) {
    model.set("_declared_input", input.clone());
    model.set("input", input.clone());
    model.set("inputs", Value::list([input.clone()]));
    model.set("output", input);
}

fn input_before(first: &Layer, spec: Spec) -> Out<Value> {
    input::implicit_input(
        first,
        (!first.has_keras3()).then(|| format!("{}_input", first.name())),
        spec,
    )
}

/// Calls `layer` on the model's symbolic output, and makes the result its output.
async fn extend(model: &Layer, layer: &Value) -> Out<()> {
    let _named = model.enter_name_scope();
    let output = model.vm.call(layer, [model.attr("output")?]).await?;
    model.set("outputs", Value::list([output.clone()]));
    model.set("output", output);
    model.mark_built().map(drop)
}

/// Declares an input after the fact, and calls all the layers on it.
async fn connect(model: &Layer, spec: Spec) -> Out<()> {
    let layers = model.list("_layers")?.values()?;
    let Some(first) = layers.first() else { return Ok(()) };
    let _eager = model.eagerly();
    declare(model, input_before(&Layer::of(model, first)?, spec)?);
    for layer in &layers {
        extend(model, layer).await?;
    }
    note_rebuilt(model)
}

async fn build(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    if model.object.attrs.get("input").is_none() && !args["input_shape"].is_none() {
        let is_text = model.list("_layers")?.values()?.first().is_some_and(takes_text);
        let dtype = if is_text { DType::String } else { DType::F32 };
        connect(&model, Spec::new(dtype, tf.static_shape(&args["input_shape"])?)).await?;
        model.set("_takes_any_shape", true.into());
    }
    model.mark_built()
}

async fn pop(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    let layers = model.list("_layers")?;
    let last = layers
        .update(&tf.vm, Vec::pop)?
        .ok_or_else(|| type_error("There are no layers in the model."))?;
    if let Some(input) = model.object.attrs.get("_declared_input") {
        declare(&model, input);
        for layer in layers.values()? {
            extend(&model, &layer).await?;
        }
    }
    Ok(if tf.has_keras3() { last } else { Value::None })
}

/// The first call of a model without an `Input` gives it one, so that its layers have outputs.
async fn connect_late(model: &Layer, inputs: &Value) -> Out<()> {
    if model.object.attrs.get("_takes_any_shape").is_some()
        || model.object.attrs.get("input").is_some()
    {
        return Ok(());
    }
    model.set("_takes_any_shape", true.into());
    if !model.is_tensor(inputs) {
        return Ok(());
    }
    let like = model.tensor(inputs)?;
    match model.settle(connect(model, like.spec().clone()).await) {
        // A layer that needs values works all the same, when it is given them.
        Err(signal) if !matches!(signal, tpulab_python::Signal::Limit(_)) => {
            for name in ["_declared_input", "input", "inputs", "output", "outputs"] {
                model.object.attrs.remove(&model.vm, name);
            }
            Ok(())
        }
        outcome => Ok(outcome?),
    }
}

/// The input that a first layer asks for, by an `input_shape` or by being a model with one.
fn declared_input(layer: &Layer) -> Out<Option<Spec>> {
    match (layer.attr("_batch_input_shape")?, layer.object.attrs.get("input")) {
        (Value::None, Some(input))
            if layer.value().is_instance(&MODEL) && layer.is_tensor(&input) =>
        {
            layer.spec_of(&input).map(Some)
        }
        (Value::None, _) => Ok(None),
        (shape, _) => {
            let text = (!layer.is_check()).then_some(DType::String);
            let dtype = if takes_text(&layer.value()) { text } else { layer.variable_dtype() };
            Ok(Some(Spec::new(dtype, layer.static_shape(&shape)?)))
        }
    }
}

async fn call(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    if !tf.is_check() {
        masks::attach(tf, &args["inputs"], &args["mask"])?;
        connect_late(&model, &args["inputs"]).await?;
    }
    let is_strict = model.object.attrs.get("_takes_any_shape").is_none();
    let mut flow = match (
        model.object.attrs.get("input").filter(|_| is_strict),
        args["inputs"].to::<Vec<Value>>().as_deref(),
    ) {
        (Some(declared), Ok([only])) => model.conform(0, only, &declared)?,
        (Some(declared), Err(_)) if !matches!(args["inputs"], Value::Dict(_)) => {
            model.conform(0, &args["inputs"], &declared)?
        }
        _ => args["inputs"].clone(),
    };
    let layers = model.list("_layers")?;
    let is_exact = layers.values().is_ok();
    for layer in layers.candidates() {
        // Between layers that are only perhaps there, nothing is known of what flows.
        flow = tf.vm.call(&layer, [if is_exact { flow } else { tf.vm.unknown() }]).await?;
    }
    Ok(if is_exact { flow } else { tf.vm.unknown() })
}
