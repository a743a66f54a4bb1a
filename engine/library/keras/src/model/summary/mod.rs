//! `Model.summary`: what it says of each layer.

mod boxed;
mod ruled;

use std::rc::Rc;

use tpulab_python::{Args, Value, value_error};
use tpulab_tensor::Shape;
use tpulab_tensorflow::{
    Nest, Out, Tf, lacks,
    symbolic::{Node, Operation},
};

use super::{functional::Network, layers, order::layer_of, sequential::SEQUENTIAL};
use crate::{
    layer::{Layer, Weights, input::INPUT_LAYER},
    optimizers,
    settings::own,
};

const MAX_NESTING: usize = 16;

/// Parts of the names of the layers that Keras 3 builds as it makes them, so that only a symbolic
/// call tells it their shapes.
const BUILT_AT_ONCE: &str = "Pooling Dropout GaussianNoise Activation ReLU ELU Softmax \
    UnitNormalization ActivityRegularization Identity Masking";

struct Row {
    cells: Vec<String>,
    /// Those of the layers in it, if they are shown.
    inner: Vec<Row>,
}

/// The layout and the options of one summary.
struct Table<'a> {
    tf: &'a Tf,
    is_chain: bool,
    expands: bool,
    shows_trainable: bool,
}

pub(super) async fn print(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    if tf.is_check() {
        return Ok(Value::None);
    }
    if !model.is_built() && !tf.has_keras3() {
        return Err(value_error(
            "This model has not yet been built. Build the model first by calling `build()` or by \
             calling the model on a batch of data.",
        )
        .into());
    }
    let network = model.network().filter(|_| !args[0].is_instance(&SEQUENTIAL));
    let table = Table {
        tf,
        is_chain: network.map_or(Ok(true), |network| is_chain(tf, &network))?,
        expands: args.get("expand_nested")?,
        shows_trainable: args.get("show_trainable")?,
    };
    let (rows, totals) = (table.rows(&model, 0)?, totals(&model)?);
    let mut lines = vec![format!("Model: \"{}\"", model.name())];
    if !tf.has_keras3() {
        lines.extend(ruled::lines(
            &table,
            &rows,
            totals,
            args.get("line_length")?,
            args.get("positions")?,
        ));
    } else if let Some(name) =
        ["line_length", "positions"].into_iter().find(|name| !args[*name].is_none())
    {
        return Err(lacks(format!("the argument `{name}` of Keras 3's `summary`")));
    } else {
        lines.extend(boxed::lines(&table, &rows, totals));
    }
    let text = lines.join("\n") + "\n";
    if args["print_fn"].is_none() {
        return Ok(tf.vm.print(&text)?.into());
    }
    // Keras 3 hands over the whole table at once.
    for part in if tf.has_keras3() { vec![text] } else { lines } {
        tf.vm.call(&args["print_fn"], [part.into()]).await?;
    }
    Ok(Value::None)
}

/// Whether each layer is called once, on the output of the one before.
fn is_chain(tf: &Tf, network: &Network) -> Out<bool> {
    for pair in network.nodes.windows(2) {
        let sources = tf.histories(pair[1].arguments())?;
        if !matches!(&sources[..], [only] if Rc::ptr_eq(&only.node, &pair[0])) {
            return Ok(false);
        }
    }
    Ok(network.nodes.iter().filter_map(|node| layer_of(node)).count() <= network.layers.len())
}

impl Table<'_> {
    fn headings(&self) -> Vec<String> {
        let optional = [("Connected to", !self.is_chain), ("Trainable", self.shows_trainable)];
        let shown =
            optional.into_iter().filter(|(_, is_shown)| *is_shown).map(|(heading, _)| heading);
        ["Layer (type)", "Output Shape", "Param #"]
            .into_iter()
            .chain(shown)
            .map(String::from)
            .collect()
    }

    fn rows(&self, model: &Layer, depth: usize) -> Out<Vec<Row>> {
        let (tf, mut rows) = (self.tf, Vec::new());
        for value in layers(model)?.values()? {
            let layer = Layer::of(tf, &value)?;
            let mut cells = describe(model, &layer)?;
            if !self.is_chain {
                let sources = model
                    .network()
                    .filter(|_| depth == 0)
                    .map(|network| sources(tf, &network, &value));
                cells.push(connections(tf, &sources.transpose()?.unwrap_or_default()));
            }
            if self.shows_trainable {
                let is_empty =
                    tf.has_keras3() && Weights::of(tf, &value)?.count(tf, |_| true)?.0 == 0;
                cells.push(
                    if is_empty {
                        "-"
                    } else if layer.get("_trainable")? {
                        "Y"
                    } else {
                        "N"
                    }
                    .into(),
                );
            }
            let expands = self.expands && depth < MAX_NESTING && value.is_instance(&super::MODEL);
            rows.push(Row {
                cells,
                inner: if expands { self.rows(&layer, depth + 1)? } else { Vec::new() },
            });
        }
        Ok(rows)
    }
}

fn describe(model: &Layer, layer: &Layer) -> Out<Vec<String>> {
    let (value, tf) = (layer.value(), &**layer);
    let is_network = layer.network().is_some()
        && layer.object.class.def.is_some()
        && !value.is_instance(&SEQUENTIAL);
    let class = if is_network { "Functional" } else { &layer.object.class.name };
    let listed = |shapes: Vec<&Shape>| {
        Out::Ok(format!(
            "[{}]",
            shapes
                .into_iter()
                .map(|shape| tf.shape_text(shape))
                .collect::<Out<Vec<_>>>()?
                .join(", ")
        ))
    };
    // Keras 2 knows a shape only from a symbolic call.
    let is_symbolic = !own(&value, "output").is_none() || model.value().is_instance(&SEQUENTIAL);
    let is_built_at_once = tf.has_keras3()
        && layer.object.class.def.is_some_and(|def| {
            def.name != "PReLU" && BUILT_AT_ONCE.split(' ').any(|part| def.name.contains(part))
        });
    let shape = match layer.state.output_shapes.get() {
        _ if is_built_at_once && !is_symbolic => "?".into(),
        _ if !tf.has_keras3() && !is_symbolic => "multiple".into(),
        Some(input) if value.is_instance(&INPUT_LAYER) && !tf.has_keras3() => {
            listed(input.leaves())?
        }
        Some(Nest::Leaf(shape)) if tf.has_keras3() => tf.shape_text(shape)?.replace(",)", ")"),
        Some(Nest::Leaf(shape)) => tf.shape_text(shape)?,
        Some(several) => listed(several.leaves())?,
        None => "?".into(),
    };
    let parameters = match (
        layer.is_built() || is_built_at_once || value.is_instance(&INPUT_LAYER),
        tf.has_keras3(),
    ) {
        (true, _) => count(tf, Weights::of(tf, &value)?.count(tf, |_| true)?.0),
        (false, true) => "0 (unbuilt)".into(),
        (false, false) => "0 (unused)".into(),
    };
    Ok(vec![format!("{} ({class})", layer.name()), shape, parameters])
}

/// The outputs that a layer takes, each as `layer[call][output]`.
fn sources(tf: &Tf, network: &Network, layer: &Value) -> Out<Vec<String>> {
    let calls_of = |layer: &Value| -> Vec<&Rc<Node>> {
        network
            .nodes
            .iter()
            .filter(|node| layer_of(node).is_some_and(|own| own.same(layer)))
            .collect()
    };
    let mut names = Vec::new();
    for source in tf.histories(calls_of(layer).into_iter().flat_map(|node| node.arguments()))? {
        let (name, call) = match &source.node.operation {
            Operation::Input(layer) | Operation::Call(layer, _) => (
                Layer::of(tf, layer)?.name(),
                calls_of(layer).iter().position(|node| Rc::ptr_eq(node, &source.node)),
            ),
            Operation::Op(_, args) => (format!("tf.{}", args.callee()).into(), None),
        };
        names.push(format!("{name}[{}][{}]", call.unwrap_or_default(), source.output));
    }
    Ok(names)
}

fn connections(tf: &Tf, sources: &[String]) -> String {
    match (tf.has_keras3(), sources) {
        (true, []) => "-".into(),
        (true, _) => sources.join(", "),
        (false, _) => format!(
            "[{}]",
            Vec::from_iter(sources.iter().map(|name| format!("'{name}'"))).join(", ")
        ),
    }
}

/// Keras 3 also counts the variables of an optimizer that has been used.
fn totals(model: &Layer) -> Out<Vec<String>> {
    let (tf, optimizer) = (&**model, own(&model.value(), "optimizer"));
    let weights = Weights::of(tf, &model.value())?;
    let mut kinds = vec![
        ("Trainable", weights.count(tf, |is_trained| is_trained)?),
        ("Non-trainable", weights.count(tf, |is_trained| !is_trained)?),
    ];
    if tf.has_keras3() && !optimizer.is_none() && tf.vm.plain_attr(&optimizer, "built")?.to()? {
        let mut sizes = (0, 0);
        for variable in optimizers::variables(tf, &optimizer)? {
            let spec = tf.spec_of(&variable)?;
            let elements = spec.shape.element_count().unwrap_or_default();
            sizes = (
                sizes.0 + elements,
                sizes.1 + elements * spec.dtype.map_or(0, |dtype| dtype.size()),
            );
        }
        kinds.push(("Optimizer", sizes));
    }
    kinds.insert(
        0,
        ("Total", kinds.iter().fold((0, 0), |all, (_, one)| (all.0 + one.0, all.1 + one.1))),
    );
    Ok(kinds
        .iter()
        .map(|(kind, (elements, bytes))| {
            format!("{kind} params: {} ({})", count(tf, *elements), size(tf, *bytes))
        })
        .collect())
}

fn count(tf: &Tf, number: u64) -> String {
    tpulab_python::format_scalar(&number.into(), if tf.has_keras3() { "," } else { "" })
        .unwrap_or_default()
}

fn size(tf: &Tf, bytes: u64) -> String {
    let units = [if tf.has_keras3() { "B" } else { "Byte" }, "KB", "MB", "GB"];
    let power = (bytes.max(1).ilog2() / 10).min(3);
    format!("{:.2} {}", bytes as f64 / f64::from(1_u32 << (10 * power)), units[power as usize])
}
