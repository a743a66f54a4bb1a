//! Configs: layers, models and the objects that they are made of, as plain dicts and back.
//! Only a run has them.

mod layer;
mod registry;

use tpulab_python::{Args, BoxFuture, Call, Dict, Member, Signal, Value, type_error, value_error};
use tpulab_tensorflow::{Out, Tf, tf, tf_native};

pub(crate) use layer::{LAYER_MEMBERS, cloned, of_layer, shared_entries};
pub(crate) use registry::{FUNCTIONS, Registry, registered_name, with_custom_objects};

use crate::layer::{LAYER, Layer, Parameters};

/// Configs nest as deep as layers do, and a program may hand in one that holds itself.
const MAX_DEPTH: usize = 100;

pub(crate) const FROM_CONFIG: Member = Member::ClassMethod(
    tf_native!("from_config(cls, config, custom_objects=None)", async from_config),
);

/// For a class whose constructor's arguments are its attributes.
pub(crate) static OF_SETTINGS: &[Member] =
    &[tf!("get_config(self)", |tf, args| Ok(Value::record(settings(tf, &args[0])?))), FROM_CONFIG];

pub(crate) const SERIALIZE: Member = tf!("serialize(obj)", async serialize_argument);
pub(crate) const DESERIALIZE: Member =
    tf!("deserialize(config, custom_objects=None)", async deserialize_argument);

async fn serialize_argument(tf: &Tf, args: &Args) -> Out<Value> {
    serialize(tf, &args[0]).await
}

async fn deserialize_argument(tf: &Tf, args: &Args) -> Out<Value> {
    deserialize(tf, &args[0], &args["custom_objects"]).await
}

/// The attributes that are named after the parameters of the library's constructor.
fn settings(tf: &Tf, value: &Value) -> Out<Vec<(std::rc::Rc<str>, Value)>> {
    let object = value.as_object().ok_or_else(|| value.mismatch("an instance"))?;
    let Some(def) = object.class.lineage().find_map(|class| class.def) else {
        return Ok(Vec::new());
    };
    let constructor = tf.vm.plain_attr(&Value::Class(tf.vm.class(def)), "__init__")?;
    let names = Parameters::of(&constructor).names.into_iter();
    Ok(names.filter_map(|name| Some((name.clone(), object.attrs.get(&name)?))).collect())
}

pub(crate) fn entry(config: &Value, name: &str) -> Out<Value> {
    Ok(config.to::<Dict>()?.get(&name.into())?.unwrap_or_default())
}

pub(crate) fn keywords(config: &Value) -> Out<Call> {
    let entries = config.to::<Dict>()?.entries()?.into_iter();
    let keywords = entries.map(|(name, value)| Ok((name.to()?, value))).collect::<Out<_>>()?;
    Ok(Call { keywords, ..Call::default() })
}

/// `cls(**config)`. Our own classes take nested configs for the objects among their arguments.
async fn from_config(tf: &Tf, args: &Args) -> Out<Value> {
    let construct = async {
        let mut call = keywords(&args["config"])?;
        let is_ours = matches!(&args[0], Value::Class(class) if !class.overrides("__init__"));
        for (name, value) in &mut call.keywords {
            if is_ours || &**name == "dtype" {
                *value = revive(tf, value, 0).await?;
            }
        }
        Ok(tf.vm.invoke(&args[0], call).await?)
    };
    with_custom_objects(tf, &args["custom_objects"], construct).await
}

/// The object that a layer's setting names, if it is an initializer, a regularizer or a constraint.
pub(crate) async fn setting_object(tf: &Tf, setting: &str, value: &Value) -> Out<Option<Value>> {
    let kind = setting.rsplit('_').next().unwrap_or_default();
    let module = match kind {
        "initializer" => &crate::initializers::INITIALIZERS,
        "regularizer" => &crate::regularizers::REGULARIZERS,
        "constraint" => &crate::constraints::CONSTRAINTS,
        _ => return Ok(None),
    };
    let named = match value.as_str() {
        Some(name) => tf.vm.plain_attr(&tf.vm.module(module), name).map_err(|_| {
            value_error(match tf.has_keras3() {
                true => format!("Could not interpret {kind} identifier: {name}"),
                false => format!("Unknown {kind}: '{name}'."),
            })
        })?,
        None => revive(tf, value, 0).await?,
    };
    let makes_one = matches!(named, Value::Class(_)) || value.as_str().is_some();
    Ok(Some(if makes_one { tf.vm.call(&named, []).await? } else { named }))
}

/// The `get` of the module whose objects are settings of this kind.
macro_rules! get {
    ($kind:literal) => {{
        async fn get(
            tf: &tpulab_tensorflow::Tf,
            args: &tpulab_python::Args,
        ) -> tpulab_tensorflow::Out<tpulab_python::Value> {
            Ok($crate::config::setting_object(tf, $kind, &args[0]).await?.into())
        }
        tpulab_tensorflow::tf!("get(identifier)", async get)
    }};
}
pub(crate) use get;

/// `value` as numbers, strings, lists, tuples and dicts.
pub(crate) async fn serialize(tf: &Tf, value: &Value) -> Out<Value> {
    Ok(flatten(tf, value, 0).await?)
}

/// The inverse of [`serialize`]. `custom_objects` is a dict of the program's classes, or `None`.
pub(crate) async fn deserialize(tf: &Tf, config: &Value, custom_objects: &Value) -> Out<Value> {
    with_custom_objects(tf, custom_objects, async { Ok(revive(tf, config, 0).await?) }).await
}

type Conversion = for<'a> fn(&'a Tf, &'a Value, usize) -> BoxFuture<'a, Value>;

/// A list, tuple or dict with each item converted, and anything else as it is.
async fn convert_items(tf: &Tf, value: &Value, depth: usize, convert: Conversion) -> Out<Value> {
    tf.vm.spend(1)?;
    if depth > MAX_DEPTH {
        return Err(Signal::Limit(format!("a config is nested more than {MAX_DEPTH} deep")).into());
    }
    if let Value::Dict(dict) = value.plain() {
        let converted = Dict::default();
        for (key, item) in dict.entries()? {
            converted.insert(&tf.vm, key, convert(tf, &item, depth + 1).await?)?;
        }
        return Ok(Value::Dict(converted));
    }
    let Ok(mut items) = value.to::<Vec<Value>>() else { return Ok(value.clone()) };
    for item in &mut items {
        *item = convert(tf, item, depth + 1).await?;
    }
    Ok(if matches!(value, Value::List(_)) { Value::list(items) } else { Value::tuple(items) })
}

pub(crate) fn tagged(class_name: &str, config: Value) -> Value {
    Value::record([("class_name", class_name.into()), ("config", config)])
}

fn described(
    module: Value,
    class_name: &str,
    config: Value,
    registered: Value,
) -> Vec<(&'static str, Value)> {
    vec![
        ("module", module),
        ("class_name", class_name.into()),
        ("config", config),
        ("registered_name", registered),
    ]
}

fn flatten<'a>(tf: &'a Tf, value: &'a Value, depth: usize) -> BoxFuture<'a, Value> {
    Box::pin(async move { tf.settle(flatten_one(tf, value, depth).await) })
}

async fn flatten_one(tf: &Tf, value: &Value, depth: usize) -> Out<Value> {
    Ok(match value.plain() {
        Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Str(_) => {
            value.clone()
        }
        Value::List(_) | Value::Tuple(_) | Value::Dict(_) => {
            convert_items(tf, value, depth, flatten).await?
        }
        Value::Function(function) if &*function.def.name != "<lambda>" => {
            let name = registered_name(tf, value).unwrap_or(function.def.name.clone());
            Value::record(described("builtins".into(), "function", name.into(), "function".into()))
        }
        Value::Object(object) if object.class.has("get_config") => {
            let config = tf.vm.call_method(value, "get_config", Call::default()).await?;
            let config = convert_items(tf, &config, depth, flatten).await?;
            let class = &object.class;
            let is_network = class.def.is_some() && object.attrs.get("_network").is_some();
            let registered = registered_name(tf, &Value::Class(class.clone()));
            let registered = class.def.is_none().then(|| registered.unwrap_or(class.name.clone()));
            let name = if is_network { "Functional" } else { &class.name };
            let mut entries =
                described(class.def.map(|def| def.module).into(), name, config, registered.into());
            if value.is_instance(&LAYER)
                && let Some(built) = Layer::of(tf, value)?.build_config()?
            {
                entries.push(("build_config", built));
            }
            Value::record(entries)
        }
        Value::Object(_) if tf.is_tensor(value) || tpulab_numpy::is_array_like(value) => {
            let tensor = tf.eager_value(value)?;
            let items = tf
                .vm
                .call_method(
                    &tpulab_numpy::array(&tf.vm, tensor.clone()),
                    "tolist",
                    Call::default(),
                )
                .await?;
            match tensor.dtype().filter(|dtype| dtype.is_numeric() && tensor.rank() != Some(0)) {
                Some(dtype) => tagged(
                    "__numpy__",
                    Value::record([("value", items), ("dtype", dtype.name().into())]),
                ),
                None if tensor.rank() == Some(0) => items,
                None => Registry::keep(tf, value.clone()),
            }
        }
        Value::Object(object) if &*object.class.name == "DType" => tf.dtype(value)?.name().into(),
        Value::Object(object) if &*object.class.name == "TensorShape" => {
            Value::list(tf.vm.sequence(value)?)
        }
        _ => Registry::keep(tf, value.clone()),
    })
}

fn revive<'a>(tf: &'a Tf, config: &'a Value, depth: usize) -> BoxFuture<'a, Value> {
    Box::pin(async move { tf.settle(revive_one(tf, config, depth).await) })
}

async fn revive_one(tf: &Tf, whole: &Value, depth: usize) -> Out<Value> {
    let class_name = entry(whole, "class_name").unwrap_or_default();
    let Some(class_name) = class_name.as_str() else {
        return convert_items(tf, whole, depth, revive).await;
    };
    let config = entry(whole, "config")?;
    match class_name {
        "__kept__" => Registry::kept(tf, &config),
        "__tuple__" => Ok(Value::tuple(tf.vm.sequence(&entry(&config, "value")?)?)),
        "__numpy__" => {
            let tensor = tf
                .tensor_as(&entry(&config, "value")?, Some(tf.dtype(&entry(&config, "dtype")?)?))?;
            Ok(tpulab_numpy::array(&tf.vm, tensor))
        }
        "function" => locate(tf, whole, "function", config.as_str().unwrap_or_default()),
        _ => {
            let class = locate(tf, whole, "class", class_name)?;
            let config = if config.is_none() { Value::record::<&str>([]) } else { config };
            // A Python call of its own counts towards the depth of the program's calls.
            let (vm, call) = (tf.vm.clone(), Call::new([config]));
            let object = tf
                .vm
                .nested(async move { vm.call_method(&class, "from_config", call).await })
                .await?;
            let built = entry(whole, "build_config")?;
            if !built.is_none() && object.is_instance(&crate::model::MODEL) {
                Layer::of(tf, &object)?.build_from_config(&built).await?;
            }
            Ok(object)
        }
    }
}

/// Where the classes and functions that a config names are looked for.
const MODULES: &str = "keras.layers keras keras.initializers keras.regularizers \
    keras.constraints keras.activations keras.losses keras.metrics keras.optimizers \
    keras.optimizers.schedules keras.mixed_precision";

fn locate(tf: &Tf, whole: &Value, kind: &str, name: &str) -> Out<Value> {
    let (registered, module) = (entry(whole, "registered_name")?, entry(whole, "module")?);
    let custom =
        registered.as_str().into_iter().chain([name]).find_map(|name| Registry::find(tf, name));
    let own = if name == "Functional" { "Model" } else { name };
    let modules = module
        .as_str()
        .filter(|module| module.starts_with("keras"))
        .into_iter()
        .chain(MODULES.split(' '));
    let found = custom.or_else(|| {
        modules.into_iter().find_map(|module| tf.vm.import(&format!("{module}.{own}")).ok()?)
    });
    found.ok_or_else(|| {
        match tf.has_keras3() || kind == "function" {
            true => type_error(format!(
                "Could not locate {kind} '{name}'. Make sure custom classes and functions are \
                 decorated with `@keras.saving.register_keras_serializable()`."
            )),
            false => value_error(format!(
                "Unknown layer: '{name}'. Please ensure you are using a \
                 `keras.utils.custom_object_scope` and that this object is included in the \
                 scope."
            )),
        }
        .into()
    })
}
