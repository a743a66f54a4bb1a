//! Models made with the functional API: the calls between their inputs and outputs, made again.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use tpulab_python::{
    Args, ClassDef, Dict, List, Payload, Signal, Value, exceptions::NOT_IMPLEMENTED_ERROR,
    value_error,
};
use tpulab_tensorflow::{
    Nest, Out, Tf, lost,
    symbolic::{History, Node, Operation, history_of, record_op},
};

use super::order::{arrange, flattened, layer_of};
use crate::layer::{Layer, masks};

pub(super) struct Network {
    /// Each comes after those that it takes its arguments from. The inputs' come first.
    pub(super) nodes: Vec<Rc<Node>>,
    pub(super) input_count: usize,
    pub(super) layers: Vec<Value>,
    pub(super) inputs: Nest<Value>,
    pub(super) outputs: Nest<Value>,
    /// The symbolic tensors that Keras 2's `add_loss` was given.
    losses: Vec<Value>,
}

impl Payload for Network {}

static NETWORK: ClassDef = ClassDef::new("keras", "_Network", &[]);

type Results = FxHashMap<(*const Node, usize), Value>;

fn key(history: &History) -> (*const Node, usize) {
    (Rc::as_ptr(&history.node), history.output)
}

impl Layer {
    pub(super) fn network(&self) -> Option<Rc<Network>> {
        self.object.attrs.get("_network")?.payload()
    }
}

/// The name of the layer that made a symbolic tensor.
pub(super) fn maker_name(tensor: &Value) -> Option<Value> {
    layer_of(&history_of(tensor)?.node)?.as_object()?.attrs.get("name")
}

/// Makes `model` the network that leads from `inputs` to `outputs`, and to these `losses`.
pub(super) fn connect(
    model: &Layer,
    inputs: &Value,
    outputs: &Value,
    losses: Vec<Value>,
) -> Out<()> {
    let (input_nest, output_nest) = (Nest::of(&model.vm, inputs)?, Nest::of(&model.vm, outputs)?);
    let sources = Vec::from_iter(model.histories([inputs])?.into_iter().map(|source| source.node));
    let input_count = sources.len();
    let mut ends = [flattened(&output_nest), losses.clone()].concat();
    ends.extend(output_nest.unknown_part().map(|_| outputs.clone()));
    if !model.is_check() {
        expect_symbolic(model, "inputs", &input_nest)?;
        expect_symbolic(model, "outputs", &output_nest)?;
    }
    let (nodes, layers) = arrange(model, sources, &ends)?;
    if !model.is_check() {
        expect_unique_names(model, &layers)?;
    }
    let is_lost = |value: &&Value| value.is_unknown() && history_of(value).is_none();
    let gap = output_nest
        .values()
        .into_iter()
        .chain(nodes.iter().flat_map(|node| node.arguments().into_iter().take(1)))
        .find(is_lost);
    gap.iter().for_each(|gap| model.note_unfollowed(gap, "a layer"));
    let is_exact =
        gap.is_none() && !nodes.iter().any(|node| crate::applications::is_absorbed(model, node));
    let listed = layers.clone();
    model.set(
        "_layers",
        Value::List(if is_exact { List::new(listed) } else { List::inexact(listed) }),
    );
    for (name, value, nest) in [("input", inputs, &input_nest), ("output", outputs, &output_nest)] {
        model.set(name, value.clone());
        model.set(&format!("{name}s"), Value::list(flattened(nest)));
    }
    let network =
        Network { nodes, input_count, layers, inputs: input_nest, outputs: output_nest, losses };
    model.set("_network", model.vm.object(&NETWORK, network));
    model.mark_built().map(drop)
}

fn expect_symbolic(tf: &Tf, role: &str, tensors: &Nest<Value>) -> Out<()> {
    if tensors.leaves().into_iter().all(|tensor| history_of(tensor).is_some()) {
        return Ok(());
    }
    Err(value_error(match (tf.has_keras3(), role) {
        (true, _) => format!("All `{role}` values must be KerasTensors."),
        (false, "inputs") => {
            "Found unexpected instance while processing input tensors for keras functional \
             model. Expecting KerasTensor which is from tf.keras.Input() or output from keras \
             layer call()."
                .into()
        }
        _ => "Output tensors of a Functional model must be the output of a TensorFlow `Layer` \
            (thus holding past layer metadata)."
            .into(),
    })
    .into())
}

fn expect_unique_names(tf: &Tf, layers: &[Value]) -> Out<()> {
    let names =
        layers.iter().map(|layer| Ok(Layer::of(tf, layer)?.name())).collect::<Out<Vec<_>>>()?;
    let mut seen = FxHashSet::default();
    let Some(name) = names.iter().find(|&name| !seen.insert(name)) else { return Ok(()) };
    let uses = names.iter().filter(|&other| other == name).count();
    let kind = if tf.has_keras3() { "operation" } else { "layer" };
    Err(value_error(format!(
        "The name \"{name}\" is used {uses} times in the model. All {kind} names should be unique."
    ))
    .into())
}

/// Keras 2's `model.add_loss` of a tensor that is computed from the model's inputs.
pub(crate) fn add_symbolic_loss(model: &Layer, loss: &Value) -> Out<()> {
    if model.has_keras3() {
        return Err(Signal::Error(&NOT_IMPLEMENTED_ERROR, String::new()).into());
    }
    let network = model.network().ok_or_else(|| {
        tpulab_tensorflow::lacks("a symbolic loss of anything but a functional model")
    })?;
    let losses = [&network.losses[..], std::slice::from_ref(loss)].concat();
    connect(model, &model.attr("input")?, &model.attr("output")?, losses)
}

pub(super) async fn call(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    let Some(network) = model.object.attrs.get("_network") else {
        let message = match tf.has_keras3() {
            true => format!(
                "Model {} does not have a `call()` method implemented.",
                model.object.class.name
            ),
            false => "Unimplemented `tf.keras.Model.call()`: if you intend to create a `Model` \
                with the Functional API, please provide `inputs` and `outputs` arguments. \
                Otherwise, subclass `Model` with an overridden `call()` method."
                .into(),
        };
        return Err(Signal::Error(&NOT_IMPLEMENTED_ERROR, message).into());
    };
    let network: Rc<Network> = network.to()?;
    if !tf.is_check() {
        masks::attach(tf, &args["inputs"], &args["mask"])?;
    }
    let mut inputs = Vec::new();
    for (index, (declared, given)) in network
        .inputs
        .values()
        .into_iter()
        .zip(pair_up(&model, &network, &args["inputs"])?)
        .enumerate()
    {
        inputs.push(if history_of(declared).is_some() {
            model.conform(index, &given, declared)?
        } else {
            given
        });
    }
    let outputs = replay(&model, &network, inputs, &Value::clone).await?;
    match outputs.to::<List>().and_then(|list| list.values()).as_deref() {
        // A list of one output is unwrapped.
        Ok([only]) if matches!(network.outputs, Nest::List(_)) => Ok(only.clone()),
        _ => Ok(outputs),
    }
}

/// Makes the network's calls on `inputs`, with each layer replaced by its `stand_in`.
pub(super) async fn replay(
    model: &Layer,
    network: &Network,
    inputs: Vec<Value>,
    stand_in: &dyn Fn(&Value) -> Value,
) -> Out<Value> {
    let tf: &Tf = model;
    let declared = network.inputs.values().into_iter().map(history_of);
    let mut results: Results =
        declared.zip(inputs).filter_map(|(history, input)| Some((key(&history?), input))).collect();
    for node in &network.nodes[network.input_count..] {
        let real = |value: &mut Value| substitute(tf, value, &results).map(|real| *value = real);
        let output = match &node.operation {
            Operation::Input(_) => tf.vm.unknown(),
            Operation::Call(layer, call) => {
                let mut call = call.clone();
                call.values_mut().try_for_each(real)?;
                tf.vm.invoke(&stand_in(layer), call).await?
            }
            Operation::Op(body, args) => {
                let mut args = args.clone();
                args.values_mut().try_for_each(real)?;
                let (here, is_symbolic) = (
                    tf.at(node.span),
                    !tf.is_tracing() && !tf.histories(args.values())?.is_empty(),
                );
                let output =
                    if is_symbolic { record_op(&here, &args, *body) } else { body(&here, &args) };
                tf.vm.or_unknown(tf.settle(output), [])?
            }
        };
        let outputs = Nest::of(&tf.vm, &output)?;
        let numbered = outputs.values().into_iter().enumerate();
        results.extend(numbered.map(|(index, value)| ((Rc::as_ptr(node), index), value.clone())));
    }
    for loss in &network.losses {
        model.add_loss(tf.tensor(&substitute(tf, loss, &results)?)?);
    }
    substitute(tf, &network.outputs.clone().into_value(&tf.vm)?, &results)
}

/// The given inputs in the order of the declared ones: by name from a dict, else by position.
fn pair_up(model: &Layer, network: &Network, given: &Value) -> Out<Vec<Value>> {
    let (declared, structure) = (network.inputs.values(), Nest::of(&model.vm, given)?);
    let names: Option<Vec<Value>> = match &network.inputs {
        Nest::Dict(entries) if entries.len() == declared.len() => {
            Some(entries.iter().map(|(name, _)| name.clone()).collect())
        }
        _ => declared.iter().map(|input| maker_name(input)).collect(),
    };
    let by_name = |name: &Value| given.to::<Dict>().ok()?.get(name).ok()?;
    if let Some(named) = names.as_ref().and_then(|names| names.iter().map(by_name).collect()) {
        return Ok(named);
    }
    let (values, is_dict) = (flattened(&structure), matches!(structure, Nest::Dict(_)));
    if values.len() == declared.len() && (!is_dict || model.is_check() && values.len() == 1) {
        let listed = flattened(&network.inputs);
        let position =
            |input: &Value| listed.iter().position(|own| own.same(input)).unwrap_or_default();
        return Ok(declared.into_iter().map(|input| values[position(input)].clone()).collect());
    }
    if model.is_check() {
        return Ok(vec![model.vm.unknown(); declared.len()]);
    }
    let (name, expected, found) = (model.name(), declared.len(), values.len());
    let missing = names.iter().flatten().find(|name| is_dict && by_name(name).is_none());
    Err(value_error(match missing.and_then(Value::as_str) {
        Some(missing) => format!(
            "Missing data for input \"{missing}\". You passed a data dictionary with other keys."
        ),
        None if model.has_keras3() => format!(
            "Layer \"{name}\" expects {expected} named input(s), but it received {found} input \
             tensors."
        ),
        None => format!(
            "Layer \"{name}\" expects {expected} input(s), but it received {found} input tensors."
        ),
    })
    .into())
}

/// `value` with each symbolic tensor replaced by the real one.
fn substitute(tf: &Tf, value: &Value, results: &Results) -> Out<Value> {
    if tf.histories([value])?.is_empty() {
        return Ok(value.clone());
    }
    let real = |leaf: &Value| match history_of(leaf) {
        // Unknown code may have taken the result apart, so it stays unknown.
        _ if leaf.is_unknown() => Ok(tf.vm.unknown_from([leaf])),
        Some(history) => results
            .get(&key(&history))
            .cloned()
            .or_else(|| tf.is_check().then(|| tf.vm.unknown()))
            .ok_or_else(lost),
        None => Ok(leaf.clone()),
    };
    Nest::of(&tf.vm, value)?
        .graft(&mut |leaf| real(leaf).map(Nest::Leaf), &|leaf| real(leaf).map(Nest::Leaf))?
        .into_value(&tf.vm)
}
