//! What the constructors of all layers do with their arguments.

use std::rc::Rc;

use tpulab_python::{Args, Call, Object, Value, type_error, value_error};
use tpulab_tensorflow::{Fault, Out, Tf, lacks, lost};

use super::{Layer, LayerState, build::BUILD_AND_MARK, input};
use crate::{
    activations, config,
    session::{Policy, session, snake_case},
};

/// What every layer's constructor takes besides its own arguments.
const COMMON_ARGUMENTS: &str =
    "name dtype trainable input_shape input_dim activity_regularizer autocast";
/// Those that only Keras 2 takes. A check lets them pass in both.
const KERAS2_ARGUMENTS: &str = "batch_input_shape batch_size batch_shape input_length weights";
/// Arguments that some of Keras's layers have, and ours lack.
const UNEMULATED_ARGUMENTS: &str = "lora_rank lora_alpha quantization_config sparse ragged dynamic \
    renorm renorm_clipping renorm_momentum virtual_batch_size adjustment rms_scaling sliding_window \
    use_gate salt oov_method idf_weights data_format pad_to_aspect_ratio fill_mode fill_value antialias \
    groups enable_caching_device bounding_box_format kernel_regularizer kernel_constraint implementation \
    vocabulary_size has_input_vocabulary seed inputs outputs";

pub(crate) fn is_among(names: &str, name: &str) -> bool {
    names.as_bytes().split(|byte| *byte == b' ').any(|listed| listed == name.as_bytes())
}

/// The `__init__` of a layer whose arguments simply become its attributes.
pub fn configure(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::initialise(tf, args.object()?, &args.extra)?;
    for (name, value) in args.named().skip(1) {
        match name {
            // It must not hide the property.
            "weights" if tf.is_check() => {}
            "weights" => layer.set("_initial_weights", value.clone()),
            _ if name.ends_with("activation") => layer.set(name, activations::resolve(tf, value)?),
            _ => layer.set(name, value.clone()),
        }
    }
    Ok(Value::None)
}

/// Like [`configure`]. A run then makes objects of the settings that name one, and lets the
/// class's `__settle__` check the settings and bring them into their usual form.
pub(crate) async fn construct(tf: &Tf, args: &Args) -> Out<Value> {
    if tf.is_check() {
        return configure(tf, args);
    }
    refuse_unrecognised(tf, args.object()?, &args.extra).await?;
    configure(tf, args)?;
    let layer = Layer::of(tf, &args[0])?;
    let given =
        args.extra.keyword("activity_regularizer").map(|value| ("activity_regularizer", value));
    for (name, value) in args.named().chain(given) {
        if let Some(object) = config::setting_object(tf, name, value).await? {
            layer.set(name, object);
        }
    }
    if layer.object.class.has("__settle__") {
        tf.vm.call_method(&args[0], "__settle__", Call::default()).await?;
    }
    Ok(Value::None)
}

async fn unrecognised(tf: &Tf, class: &str, arguments: Vec<(Rc<str>, Value)>) -> Out<Fault> {
    let first = arguments.first().map(|(name, _)| name.clone()).unwrap_or_default();
    let listed = tf.vm.repr(&Value::record(arguments)).await?;
    Ok(match tf.has_keras3() {
        true => value_error(format!("Unrecognized keyword arguments passed to {class}: {listed}")),
        false => type_error(format!("('Keyword argument not understood:', '{first}')")),
    }
    .into())
}

/// Fails as Keras does if `options` has keywords that no layer takes.
pub(crate) async fn refuse_unrecognised(tf: &Tf, object: &Object, options: &Call) -> Out<()> {
    let library = object.class.lineage().find_map(|class| class.def).map_or("", |def| def.name);
    let is_known = |name: &str| {
        is_among(COMMON_ARGUMENTS, name)
            || is_among(KERAS2_ARGUMENTS, name) && !tf.has_keras3()
            || is_among(UNEMULATED_ARGUMENTS, name) && (library != "Layer" || name == "dynamic")
    };
    let unknown =
        Vec::from_iter(options.keywords.iter().filter(|(name, _)| !is_known(name)).cloned());
    if unknown.is_empty() {
        Ok(())
    } else {
        Err(unrecognised(tf, &object.class.name, unknown).await?)
    }
}

impl Layer {
    pub(crate) fn initialise(tf: &Tf, object: &Rc<Object>, options: &Call) -> Out<Layer> {
        let is_taken =
            |name: &str| is_among(COMMON_ARGUMENTS, name) || is_among(KERAS2_ARGUMENTS, name);
        if let Some((name, _)) = options.keywords.iter().find(|(name, _)| !is_taken(name)) {
            return Err(lacks(format!("the argument `{name}` of `{}`", object.class.name)));
        }
        let given = |name: &str| options.keyword(name).filter(|value| !value.is_none());
        let policy = tf.if_known(match given("dtype") {
            Some(dtype) => Policy::parse(tf, dtype),
            None if options.has_unknown_extras => Err(lost()),
            None => session(tf).policy.get().known().map_err(Into::into),
        })?;
        object.attach(LayerState { policy, ..LayerState::default() });
        let layer = Layer::of(tf, &object.clone().into())?;
        let name = match given("name") {
            Some(name) => name.clone(),
            None => session(tf).unique_name(tf, &snake_case(&object.class.name))?.into(),
        };
        layer.set("name", name);
        layer.set("built", false.into());
        layer.set("_trainable", given("trainable").cloned().unwrap_or(true.into()));
        layer.set("_own_weights", Value::list([]));
        given("autocast").inspect(|&casts| layer.set("autocast", casts.clone()));
        if !tf.is_check() {
            layer.set("activity_regularizer", given("activity_regularizer").cloned().into());
            given("weights").inspect(|&weights| layer.set("_initial_weights", weights.clone()));
            if object.class.overrides("build") {
                layer.set("build", Value::method(layer.value(), Value::Native(&BUILD_AND_MARK)));
            }
        }
        let sample = given("input_shape").cloned().or_else(|| {
            let size = given("input_dim")?.clone();
            Some(Value::tuple(given("input_length").cloned().into_iter().chain([size])))
        });
        let batch_shape = match (given("batch_input_shape").or(given("batch_shape")), sample) {
            (Some(whole), _) => Some(tf.static_shape(whole)?),
            (None, Some(sample)) => {
                Some(input::batched(tf, given("batch_size").unwrap_or(&Value::None), &sample)?)
            }
            (None, None) => None,
        };
        layer.set("_batch_input_shape", batch_shape.map(|shape| tf.shape_value(shape)).into());
        Ok(layer)
    }
}
