//! The order of a functional model's calls, and that of its layers and so of its weights.

use std::{cmp::Reverse, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};
use tpulab_python::{Value, value_error};
use tpulab_tensorflow::{
    Nest, Out, Tf,
    symbolic::{Node, Operation},
};

/// The leaves of a structure as Keras lists them: those of a dict in the order of its keys.
pub(crate) fn flattened(nest: &Nest<Value>) -> Vec<Value> {
    match nest {
        Nest::Dict(entries) => {
            let mut entries = Vec::from_iter(entries);
            entries.sort_by(|(a, _), (b, _)| a.as_str().cmp(&b.as_str()));
            entries.into_iter().flat_map(|(_, item)| flattened(item)).collect()
        }
        Nest::Leaf(value) | Nest::Unknown(value) => vec![value.clone()],
        _ => nest.children().into_iter().flat_map(flattened).collect(),
    }
}

pub(super) fn layer_of(node: &Node) -> Option<&Value> {
    match &node.operation {
        Operation::Input(layer) | Operation::Call(layer, _) => Some(layer),
        Operation::Op(..) => None,
    }
}

/// The same for all calls of one layer.
fn identity(node: &Rc<Node>) -> *const () {
    layer_of(node).and_then(Value::address).unwrap_or(Rc::as_ptr(node).cast())
}

/// Gives the nodes that lead from `sources` to `outputs`, each after those that it takes its
/// arguments from, and their layers: those furthest from an output first.
pub(super) fn arrange(
    tf: &Tf,
    sources: Vec<Rc<Node>>,
    outputs: &[Value],
) -> Out<(Vec<Rc<Node>>, Vec<Value>)> {
    let mut seen: FxHashSet<_> = sources.iter().map(Rc::as_ptr).collect();
    let (input_count, mut nodes) = (sources.len(), sources);
    let mut first_met = FxHashMap::default();
    let unvisited = |history: tpulab_tensorflow::symbolic::History| (history.node, false);
    let mut pending = Vec::from_iter(tf.histories(outputs)?.into_iter().rev().map(unvisited));
    while let Some((node, is_ready)) = pending.pop() {
        let met = first_met.len();
        first_met.entry(identity(&node)).or_insert(met);
        if is_ready {
            nodes.push(node);
        } else if seen.insert(Rc::as_ptr(&node)) {
            if matches!(node.operation, Operation::Input(_)) && !tf.is_check() {
                return Err(value_error(
                    "Graph disconnected: an output depends on an `Input` that is not among the \
                     model's inputs.",
                )
                .into());
            }
            let arguments = tf.histories(node.arguments())?;
            pending.push((node, true));
            pending.extend(arguments.into_iter().rev().map(unvisited));
        }
    }

    let (mut node_depths, mut depths) =
        (FxHashMap::<_, usize>::default(), FxHashMap::<_, usize>::default());
    for node in nodes.iter().rev() {
        let depth = depths.entry(identity(node)).or_default();
        *depth = node_depths.get(&Rc::as_ptr(node)).map_or(*depth, |own| *own.max(depth));
        for source in tf.histories(node.arguments())? {
            let earlier = node_depths.entry(Rc::as_ptr(&source.node)).or_default();
            *earlier = (*depth + 1).max(*earlier);
        }
    }
    let is_own = |(index, node): &(usize, &Rc<Node>)| {
        *index >= input_count || matches!(node.operation, Operation::Input(_))
    };
    let mut listed = FxHashSet::default();
    let mut firsts: Vec<&Rc<Node>> = nodes
        .iter()
        .enumerate()
        .filter(is_own)
        .map(|(_, node)| node)
        .filter(|node| listed.insert(identity(node)))
        .collect();
    firsts.sort_by_key(|node| {
        (Reverse(depths.get(&identity(node)).copied()), first_met.get(&identity(node)).copied())
    });
    let layers = firsts.into_iter().filter_map(|node| layer_of(node).cloned()).collect();
    Ok((nodes, layers))
}
