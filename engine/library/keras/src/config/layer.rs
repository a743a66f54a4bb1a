//! A layer's own config.

use std::rc::Rc;

use tpulab_python::{
    Args, Call, ClassDef, Member, Object, Payload, Signal, Value, exceptions::NOT_IMPLEMENTED_ERROR,
};
use tpulab_tensor::Spec;
use tpulab_tensorflow::{Nest, Out, Tf, tf, tf_native};

use super::{FROM_CONFIG, entry, registered_name, serialize, settings, with_custom_objects};
use crate::{
    layer::{Layer, Parameters, defaults, is_among},
    model::MODEL,
};

pub(crate) static LAYER_MEMBERS: &[Member] = &[
    Member::Static(tf_native!("__new__(cls, *args, **kwargs)", remember_arguments)),
    tf!("get_config(self)", async get_config),
    FROM_CONFIG,
];

/// Settings that a version's configs lack, though our constructors take them in both.
const NOT_IN_KERAS2: &str =
    "fused use_cudnn flash_attention synchronized zero_output_for_mask quantization_config";
const NOT_IN_KERAS3: &str =
    "fused use_cudnn flash_attention input_length time_major implementation causal";

/// What a layer of the program's own class was made with.
struct Arguments(Call);

impl Payload for Arguments {}

static ARGUMENTS: ClassDef = ClassDef::new("keras", "_Arguments", &[]);

fn remember_arguments(tf: &Tf, args: &Args) -> Out<Value> {
    let Value::Class(class) = &args[0] else { return Err(args[0].mismatch("a class").into()) };
    let object = Object::new(&tf.vm, class.clone());
    if class.overrides("__init__") {
        object.attrs.set(
            &tf.vm,
            "_arguments",
            tf.vm.object(&ARGUMENTS, Arguments(args.extra.clone())),
        );
    }
    Ok(object.into())
}

/// The entries that begin the config of every layer.
pub(crate) async fn shared_entries(layer: &Layer) -> Out<Vec<(Rc<str>, Value)>> {
    let policy = layer.attr("dtype_policy")?;
    let is_plain = !layer.has_keras3() && layer.compute_dtype() == layer.variable_dtype();
    let dtype = if is_plain { layer.attr("dtype")? } else { serialize(layer, &policy).await? };
    let mut entries = vec![
        ("name".into(), layer.attr("name")?),
        ("trainable".into(), layer.attr("trainable")?),
        ("dtype".into(), dtype),
    ];
    let declared = layer.attr("_batch_input_shape")?;
    if !declared.is_none() && !layer.has_keras3() {
        entries
            .push(("batch_input_shape".into(), layer.shape_tuple(&layer.static_shape(&declared)?)));
    }
    Ok(entries)
}

async fn get_config(tf: &Tf, args: &Args) -> Out<Value> {
    of_layer(tf, &args[0]).await
}

/// What `Layer.get_config` gives.
pub(crate) async fn of_layer(tf: &Tf, this: &Value) -> Out<Value> {
    let layer = Layer::of(tf, this)?;
    let library =
        layer.object.class.lineage().find_map(|class| class.def).map_or("", |def| def.name);
    let is_base = matches!(library, "Layer" | "Model");
    let mut entries = if library == "Model" && !tf.has_keras3() {
        Vec::new()
    } else {
        shared_entries(&layer).await?
    };
    let absent = if tf.has_keras3() { NOT_IN_KERAS3 } else { NOT_IN_KERAS2 };
    for (name, value) in settings(tf, this)?.into_iter().filter(|_| !is_base) {
        let is_unused = tf.has_keras3() && &*name == "activity_regularizer" && value.is_none();
        match value {
            _ if is_unused || is_among(absent, &name) => {}
            Value::Ellipsis => {}
            _ if name.ends_with("activation")
                && let Some(known) = crate::activations::name_of(tf, &value) =>
            {
                entries.push((name, known))
            }
            value => entries.push((name, serialize(tf, &value).await?)),
        }
    }
    match layer
        .object
        .attrs
        .get("_arguments")
        .filter(|_| !layer.object.class.overrides("get_config"))
    {
        Some(arguments) => automatic_config(&layer, entries, &arguments.to::<Rc<Arguments>>()?.0),
        None => Ok(Value::record(entries)),
    }
}

/// The config of a class that defines none: its constructor's arguments, if they are plain.
fn automatic_config(layer: &Layer, mut entries: Vec<(Rc<str>, Value)>, call: &Call) -> Out<Value> {
    let constructor = layer.attr("__init__")?;
    let parameters = Parameters::of(&constructor);
    let mut own = Vec::new();
    for name in &parameters.names {
        let default = defaults(&constructor).into_iter().find(|(own, _)| own == name);
        own.extend(
            parameters
                .given(call, name)
                .cloned()
                .or(default.map(|(_, value)| value))
                .map(|value| (name.clone(), value)),
        );
    }
    own.extend(call.keywords.iter().filter(|(name, _)| !parameters.has(name)).cloned());
    own.retain(|(name, _)| &**name != "name");
    let is_plain = |value: &&Value| {
        matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Str(_))
    };
    let values = Nest::of(&layer.vm, &Value::record(own.clone()))?;
    if !values.leaves().iter().all(is_plain) || call.positional.len() > parameters.names.len() {
        let message = format!(
            "Object {} was created by passing non-serializable argument values in `__init__()`, \
             and therefore the object must override `get_config()` in order to be serializable. \
             Please implement `get_config()`.",
            layer.object.class.name
        );
        return Err(Signal::Error(&NOT_IMPLEMENTED_ERROR, message).into());
    }
    // Keras 3 hands such a constructor `trainable` and `dtype` too, which then fails.
    let is_kept = |name: &str| {
        parameters.takes_keywords || parameters.has(name) || layer.has_keras3() && name != "name"
    };
    entries.retain(|(name, _)| is_kept(name) && own.iter().all(|(given, _)| given != name));
    Ok(Value::record(entries.into_iter().chain(own)))
}

/// A new layer with the settings of `layer`.
pub(crate) async fn cloned(tf: &Tf, layer: &Value) -> Out<Value> {
    let mut classes = Vec::new();
    for inner in Layer::of(tf, layer)?.family()? {
        let own = inner.object.attrs.entries().into_iter().map(|(_, value)| value);
        for value in own.chain([inner.value()]) {
            let (name, definition) = match &value {
                Value::Function(function) => (function.def.name.clone(), value.clone()),
                Value::Object(object) if object.class.def.is_none() => {
                    (object.class.name.clone(), Value::Class(object.class.clone()))
                }
                _ => continue,
            };
            classes.push((registered_name(tf, &definition).unwrap_or(name), definition));
        }
    }
    let remake = async {
        let config = tf.vm.call_method(layer, "get_config", Call::default()).await?;
        Ok(tf
            .vm
            .call_method(&Value::Class(tf.vm.class_of(layer)), "from_config", Call::new([config]))
            .await?)
    };
    with_custom_objects(tf, &Value::record(classes), remake).await
}

impl Layer {
    /// The inputs that the layer was built for.
    pub(super) fn build_config(&self) -> Out<Option<Value>> {
        let Some(specs) = self.state.input_specs.get() else { return Ok(None) };
        let describe = |part: &dyn Fn(&Spec) -> Value| {
            specs.to_value(&self.vm, |spec| Ok(spec.as_ref().map(part).into()))
        };
        let mut entries = vec![("input_shape", describe(&|spec| self.shape_tuple(&spec.shape))?)];
        if self.value().is_instance(&MODEL) && self.object.class.overrides("call") {
            entries.push((
                "input_dtype",
                describe(&|spec| spec.dtype.map(|dtype| dtype.name()).into())?,
            ));
        }
        Ok(Some(Value::record(entries)))
    }

    /// Builds a subclassed model, which has no `Input` to do it.
    pub(super) async fn build_from_config(&self, config: &Value) -> Out<()> {
        let dtypes = entry(config, "input_dtype")?;
        if dtypes.is_none() || self.is_built() {
            return Ok(());
        }
        let dtypes = Nest::of(&self.vm, &dtypes)?;
        let mut dtypes = dtypes.leaves().into_iter();
        let specs = self.shapes_in(&entry(config, "input_shape")?)?.map(|shape| {
            Ok(Spec::new(dtypes.next().map(|dtype| self.dtype(dtype)).transpose()?, shape.clone()))
        })?;
        self.outputs_for(&specs).await.map(drop)
    }
}
