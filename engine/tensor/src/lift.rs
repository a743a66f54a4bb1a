//! Looking back at graphs: those that are finished, and the traces that are still open.

use std::rc::{Rc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::Plan;
use crate::{Error, Graph, Node, Result, Runtime, Tensor};

/// Tells a graph from all others, without keeping it alive.
pub struct GraphKey(Weak<Plan>);

impl GraphKey {
    pub fn is_of(&self, graph: &Graph) -> bool {
        std::ptr::eq(self.0.as_ptr(), Rc::as_ptr(&graph.0))
    }

    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl Graph {
    pub fn key(&self) -> GraphKey {
        GraphKey(Rc::downgrade(&self.0))
    }
}

impl Runtime {
    /// Shows `look` the node that made `tensor`, and the nodes of its trace before that.
    pub fn with_producer<T>(
        &self,
        tensor: &Tensor,
        look: impl FnOnce(&Node, &[Node]) -> T,
    ) -> Option<T> {
        let frames = self.0.frames.borrow();
        let makes = |node: &Node| node.outputs.iter().any(|output| output.id() == tensor.id());
        let mut traces = frames.iter().rev().filter_map(|frame| frame.trace.as_ref());
        let (nodes, position) =
            traces.find_map(|trace| Some((&trace.nodes, trace.nodes.iter().rposition(makes)?)))?;
        Some(look(&nodes[position], &nodes[..position]))
    }

    /// Computes a tensor of an open trace now, as a variable's initial value must be. `given` pairs
    /// placeholders with what they stand for, outermost trace first.
    pub fn lift(&self, tensor: &Tensor, given: &[(Tensor, Tensor)]) -> Result<Tensor> {
        let stands_for: FxHashMap<u64, &Tensor> =
            given.iter().map(|(placeholder, value)| (placeholder.id(), value)).collect();
        let source = |tensor: &Tensor| {
            let chain = std::iter::successors(Some(tensor), |at| stands_for.get(&at.id()).copied());
            chain.last().unwrap_or(tensor).clone()
        };
        let (mut needed, mut steps) = (FxHashSet::from_iter([source(tensor).id()]), Vec::new());
        for frame in self.0.frames.borrow().iter().rev() {
            for node in frame.trace.iter().flat_map(|trace| trace.nodes.iter().rev()) {
                let is_needed =
                    |it: &Tensor| needed.contains(&it.id()) && it.known_value().is_none();
                if node.outputs.iter().any(is_needed) {
                    needed.extend(node.inputs.iter().map(|input| source(input).id()));
                    steps.push((node.op.clone(), node.inputs.clone(), node.outputs.clone()));
                }
            }
        }
        let _eager = self.eagerly();
        let mut lifted = FxHashMap::<u64, Tensor>::default();
        let value_of = |lifted: &FxHashMap<u64, Tensor>, tensor: &Tensor| {
            let tensor = source(tensor);
            let known = tensor.known_value().map(|array| self.constant(array.clone()));
            known.or_else(|| lifted.get(&tensor.id()).cloned()).ok_or_else(|| {
                Error::NotEmulated("an initial value that depends on a graph's inputs".into())
            })
        };
        for (op, inputs, outputs) in steps.into_iter().rev() {
            let inputs = inputs.iter().map(|input| value_of(&lifted, input));
            let results = self.apply_owned(&op, inputs.collect::<Result<_>>()?)?;
            lifted.extend(outputs.iter().map(Tensor::id).zip(results));
        }
        value_of(&lifted, tensor)
    }
}
