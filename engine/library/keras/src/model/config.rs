//! The configs of Sequential and functional models, and `clone_model`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use tpulab_python::{Args, Call, ClassDef, Member, Payload, Value, value_error};
use tpulab_tensorflow::{
    Nest, Out, Tf, lacks,
    symbolic::{History, Node, OpBody, Operation, history_of, record_op},
    tf, tf_native,
};

use super::{
    MODEL,
    functional::{Network, replay},
    sequential::SEQUENTIAL,
};
use crate::{
    config::{self, Registry, cloned, deserialize, entry, serialize, tagged, with_custom_objects},
    layer::{Layer, input::INPUT_LAYER},
};

pub(super) static MEMBERS: &[Member] = &[
    tf!("get_config(self)", async get_config),
    Member::ClassMethod(
        tf_native!("from_config(cls, config, custom_objects=None)", async from_config),
    ),
    tf!("to_json(self, **kwargs)", async to_json),
];

pub(crate) static FUNCTIONS: &[Member] = &[
    tf!("clone_model(model, input_tensors=None, clone_function=None)", async clone_model),
    tf!("model_from_json(json_string, custom_objects=None)", async model_from_json),
];

/// An op between layers, with its arguments left out.
struct Op(OpBody, Args);

impl Payload for Op {}

static OP: ClassDef = ClassDef::new("keras", "_Op", &[]);

fn json(tf: &Tf, function: &str) -> Out<Value> {
    tf.vm.import(&format!("json.{function}"))?.ok_or_else(|| lacks("JSON"))
}

async fn to_json(tf: &Tf, args: &Args) -> Out<Value> {
    let call = Call { positional: vec![serialize(tf, &args[0]).await?], ..args.extra.clone() };
    Ok(tf.vm.invoke(&json(tf, "dumps")?, call).await?)
}

async fn model_from_json(tf: &Tf, args: &Args) -> Out<Value> {
    let config = tf.vm.call(&json(tf, "loads")?, [args[0].clone()]).await?;
    deserialize(tf, &config, &args["custom_objects"]).await
}

/// The `InputLayer` of a Sequential model, if it has one.
fn input_layer(model: &Layer) -> Option<Value> {
    match &history_of(&model.object.attrs.get("_declared_input")?)?.node.operation {
        Operation::Input(layer) => Some(layer.clone()),
        _ => None,
    }
}

async fn get_config(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    let mut entries = config::shared_entries(&model).await?;
    if args[0].is_instance(&SEQUENTIAL) {
        entries.truncate(if tf.has_keras3() { 3 } else { 1 });
        let layers = input_layer(&model).into_iter().chain(model.list("_layers")?.values()?);
        entries.push(("layers".into(), serialize(tf, &Value::list(layers)).await?));
    } else if let Some(network) = model.network() {
        entries.truncate(2);
        entries.extend(describe(tf, &network).await?.map(|(name, value)| (name.into(), value)));
    } else if model.object.class.def.is_some()
        && model.object.class.has("call")
        && model.object.attrs.get("_layers").is_some()
    {
        return Err(lacks("the config of a stand-in model"));
    } else {
        return config::of_layer(tf, &args[0]).await;
    }
    Ok(Value::record(entries))
}

/// Each node's layer or op by name, and which of its calls the node is.
type Names = FxHashMap<*const Node, (Rc<str>, usize)>;

fn reference(names: &Names, history: &History) -> Value {
    let (name, call) = names.get(&Rc::as_ptr(&history.node)).cloned().unwrap_or_default();
    Value::list([name.into(), call.into(), history.output.into()])
}

async fn describe(tf: &Tf, network: &Network) -> Out<[(&'static str, Value); 3]> {
    let (mut names, mut calls) = (Names::default(), FxHashMap::<Rc<str>, Vec<Value>>::default());
    let mut ops = Vec::new();
    for (index, node) in network.nodes.iter().enumerate() {
        let (name, call): (Rc<str>, _) = match &node.operation {
            Operation::Input(layer) => (Layer::of(tf, layer)?.name(), None),
            _ if index < network.input_count => {
                return Err(lacks("the config of a model whose input is another's layer"));
            }
            Operation::Call(layer, call) => (Layer::of(tf, layer)?.name(), Some(call.clone())),
            Operation::Op(body, args) => {
                let name: Rc<str> = format!("tf.{}_{index}", args.callee()).into();
                let op = Registry::keep(tf, tf.vm.object(&OP, Op(*body, args.clone())));
                ops.push((name.clone(), tagged("Operation", op)));
                (name, Some(Call::new(Vec::from_iter(args.values().cloned()))))
            }
        };
        let made = calls.entry(name.clone()).or_default();
        names.insert(Rc::as_ptr(node), (name, made.len()));
        let Some(call) = call else { continue };
        let arguments = Value::record([
            ("args", Value::list(call.positional)),
            ("kwargs", Value::record(call.keywords)),
        ]);
        let arguments = Nest::of(&tf.vm, &arguments)?.to_value(&tf.vm, |argument| {
            Ok(history_of(argument).map_or(argument.clone(), |history| {
                tagged(
                    "__keras_tensor__",
                    Value::record([("keras_history", reference(&names, &history))]),
                )
            }))
        })?;
        made.push(serialize(tf, &keep_tuples(tf, &arguments, &node.operation)?).await?);
    }
    let mut layers = Vec::new();
    for layer in &network.layers {
        layers.push((Layer::of(tf, layer)?.name(), serialize(tf, layer).await?));
    }
    let layers = layers.into_iter().chain(ops).map(|(name, described)| {
        let inbound = Value::list(calls.remove(&name).unwrap_or_default());
        Ok(Value::record(
            config::keywords(&described)?
                .with("name", name)
                .with("inbound_nodes", inbound)
                .keywords,
        ))
    });
    let ends = |tensors: &Nest<Value>| {
        let listed = tensors.to_value(&tf.vm, |tensor| {
            Ok(history_of(tensor).map(|history| reference(&names, &history)).into())
        })?;
        Out::Ok(listed)
    };
    Ok([
        ("layers", Value::list(layers.collect::<Out<Vec<_>>>()?)),
        ("input_layers", ends(&network.inputs)?),
        ("output_layers", ends(&network.outputs)?),
    ])
}

/// An op keeps all but its symbolic arguments itself, since JSON would turn an index into a list.
fn keep_tuples(tf: &Tf, arguments: &Value, operation: &Operation) -> Out<Value> {
    let Operation::Op(_, original) = operation else { return Ok(arguments.clone()) };
    let mut symbolic = Vec::new();
    for (given, described) in original.values().zip(entry(arguments, "args")?.to::<Vec<Value>>()?) {
        symbolic.push((!tf.histories([given])?.is_empty()).then_some(described).into());
    }
    Ok(Value::record([("args", Value::list(symbolic)), ("kwargs", Value::record::<&str>([]))]))
}

async fn from_config(tf: &Tf, args: &Args) -> Out<Value> {
    let (class, config) = (&args[0], &args["config"]);
    let is_sequential = matches!(class, Value::Class(class) if class.inherits(&SEQUENTIAL));
    let make = async {
        let options = Call::default().with("name", entry(config, "name")?);
        if is_sequential {
            let layers = deserialize(tf, &entry(config, "layers")?, &Value::None).await?;
            return Ok(tf.vm.invoke(class, options.with("layers", layers)).await?);
        }
        if entry(config, "input_layers")?.is_none() {
            let mut call = config::keywords(config)?;
            for (_, dtype) in call.keywords.iter_mut().filter(|(name, _)| &**name == "dtype") {
                *dtype = deserialize(tf, dtype, &Value::None).await?;
            }
            return Ok(tf.vm.invoke(class, call).await?);
        }
        let [inputs, outputs] = reconnect(tf, config).await?;
        let is_trained = entry(config, "trainable")?.to::<Option<bool>>()?.unwrap_or(true);
        let options =
            options.with("inputs", inputs).with("outputs", outputs).with("trainable", is_trained);
        Ok(tf.vm.invoke(class, options).await?)
    };
    with_custom_objects(tf, &args["custom_objects"], make).await
}

/// The outputs of each call of each layer or op.
type Made = FxHashMap<Rc<str>, Vec<Vec<Value>>>;

/// The tensor that `[name, call, output]` refers to, if it has been made.
fn referent(made: &Made, reference: &Value) -> Option<Value> {
    let [name, call, output] = &reference.to::<Vec<Value>>().ok()?[..] else { return None };
    made.get(name.as_str()?)?
        .get(call.to::<usize>().ok()?)?
        .get(output.to::<usize>().ok()?)
        .cloned()
}

/// `arguments` with their tensors in place, unless one is yet to be made.
async fn resolved(tf: &Tf, made: &Made, arguments: &Value) -> Out<Option<Value>> {
    let is_tagged = |value: &Value| entry(value, "class_name").is_ok_and(|name| !name.is_none());
    let nest = Nest::until(&tf.vm, arguments, &is_tagged)?;
    let mut leaves = Vec::new();
    for leaf in nest.leaves() {
        if !is_tagged(leaf) || entry(leaf, "class_name")?.as_str() != Some("__keras_tensor__") {
            leaves.push(deserialize(tf, leaf, &Value::None).await?);
        } else if let Some(tensor) =
            referent(made, &entry(&entry(leaf, "config")?, "keras_history")?)
        {
            leaves.push(tensor);
        } else {
            return Ok(None);
        }
    }
    nest.pack(leaves)?.into_value(&tf.vm).map(Some)
}

/// Makes the layers of a config and calls them. Gives the inputs and the outputs.
async fn reconnect(tf: &Tf, config: &Value) -> Out<[Value; 2]> {
    let (mut made, mut pending) = (Made::default(), Vec::new());
    for described in entry(config, "layers")?.to::<Vec<Value>>()? {
        let is_op = entry(&described, "class_name")?.as_str() == Some("Operation");
        let source = if is_op { entry(&described, "config")? } else { described.clone() };
        let (name, layer) = (
            entry(&described, "name")?.to::<Rc<str>>()?,
            deserialize(tf, &source, &Value::None).await?,
        );
        if layer.is_instance(&INPUT_LAYER) {
            made.insert(name, vec![vec![tf.vm.plain_attr(&layer, "output")?]]);
        } else {
            pending.push((name, layer, entry(&described, "inbound_nodes")?.to::<Vec<Value>>()?));
        }
    }
    let mut has_advanced = true;
    while std::mem::take(&mut has_advanced) {
        for (name, layer, calls) in &pending {
            let Some(next) = calls.get(made.get(name).map_or(0, Vec::len)) else { continue };
            let Some(arguments) = resolved(tf, &made, next).await? else { continue };
            let positional: Vec<Value> = entry(&arguments, "args")?.to()?;
            let outputs = match layer.payload::<Op>() {
                Some(op) => {
                    let mut args = op.1.clone();
                    args.values_mut()
                        .zip(positional)
                        .filter(|(_, new)| !new.is_none())
                        .for_each(|(old, new)| *old = new);
                    record_op(tf, &args, op.0)?
                }
                None => {
                    tf.vm
                        .invoke(
                            layer,
                            Call { positional, ..config::keywords(&entry(&arguments, "kwargs")?)? },
                        )
                        .await?
                }
            };
            let outputs = Nest::of(&tf.vm, &outputs)?.leaves().into_iter().cloned().collect();
            made.entry(name.clone()).or_default().push(outputs);
            has_advanced = true;
        }
    }
    let ends = |name: &str| {
        let is_reference = |value: &Value| {
            value.to::<Vec<Value>>().is_ok_and(|items| items.first().is_some_and(Value::is_text))
        };
        Nest::until(&tf.vm, &entry(config, name)?, &is_reference)?.to_value(&tf.vm, |reference| {
            Ok(referent(&made, reference).ok_or_else(|| {
                value_error("Invalid Functional model configuration: its graph is disconnected.")
            })?)
        })
    };
    Ok([ends("input_layers")?, ends("output_layers")?])
}

async fn clone_model(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args["model"])?;
    let clone = async |layer: &Value| match &args["clone_function"] {
        Value::None => cloned(tf, layer).await,
        function => Ok(tf.vm.call(function, [layer.clone()]).await?),
    };
    let options = Call::default().with("name", model.name());
    if args["model"].is_instance(&SEQUENTIAL) {
        let mut layers = match (&args["input_tensors"], input_layer(&model)) {
            (Value::None, Some(input)) => vec![cloned(tf, &input).await?],
            (given, _) => Nest::of(&tf.vm, given)?.leaves().into_iter().cloned().collect(),
        };
        for layer in model.list("_layers")?.values()? {
            layers.push(clone(&layer).await?);
        }
        let class = Value::Class(tf.vm.class(&SEQUENTIAL));
        return Ok(tf.vm.invoke(&class, options.with("layers", Value::list(layers))).await?);
    }
    let Some(network) = model.network() else { return cloned(tf, &args["model"]).await };
    let (mut copies, mut inputs) = (FxHashMap::default(), Vec::new());
    for layer in network.layers.iter().filter(|layer| !layer.is_instance(&INPUT_LAYER)) {
        copies.insert(layer.address(), clone(layer).await?);
    }
    inputs.extend(Nest::of(&tf.vm, &args["input_tensors"])?.leaves().into_iter().cloned());
    for node in
        network.nodes[..network.input_count].iter().filter(|_| args["input_tensors"].is_none())
    {
        let Operation::Input(layer) = &node.operation else {
            return Err(lacks("cloning a model whose input is another's layer"));
        };
        inputs.push(tf.vm.plain_attr(&cloned(tf, layer).await?, "output")?);
    }
    let copy = |layer: &Value| copies.get(&layer.address()).unwrap_or(layer).clone();
    let outputs = replay(&model, &network, inputs.clone(), &copy).await?;
    let options = options
        .with("inputs", network.inputs.pack(inputs)?.into_value(&tf.vm)?)
        .with("outputs", outputs);
    Ok(tf.vm.invoke(&Value::Class(tf.vm.class(&MODEL)), options).await?)
}
