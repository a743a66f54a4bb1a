//! Ways of looking into a traced step that several rules share.

use std::collections::HashMap;

use tpulab_events::{Event, Step};
use tpulab_tensor::{Graph, Node, Tensor};

/// The step, if the event is that one runs on a TPU.
pub(crate) fn tpu_step<'a>(event: &'a Event) -> Option<&'a Step<'a>> {
    match event {
        Event::StepRuns(step) if step.scope.is_tpu() => Some(step),
        _ => None,
    }
}

/// The first wanted op that really runs.
pub(crate) fn find_op(graph: &Graph, is_wanted: impl Fn(&Node) -> bool) -> Option<&Node> {
    graph.live_nodes().into_iter().find(|node| is_wanted(node))
}

/// Which node makes each tensor.
pub(crate) struct Producers<'a>(HashMap<u64, &'a Node>);

impl<'a> Producers<'a> {
    pub(crate) fn of(graph: &'a Graph) -> Producers<'a> {
        Producers(
            graph
                .nodes()
                .into_iter()
                .flat_map(|node| node.outputs().iter().map(move |output| (output.id(), node)))
                .collect(),
        )
    }

    pub(crate) fn get(&self, tensor: &Tensor) -> Option<&'a Node> {
        self.0.get(&tensor.id()).copied()
    }

    /// The tensor whose values `tensor` has, before casts and changes of shape.
    pub(crate) fn unchanged_source(&self, tensor: &'a Tensor) -> &'a Tensor {
        let keeps_values = |node: &&Node| {
            matches!(node.op_name(), "Cast" | "Identity" | "Squeeze" | "ExpandDims" | "Reshape")
        };
        std::iter::successors(Some(tensor), |tensor| {
            self.get(tensor).filter(keeps_values)?.inputs().first()
        })
        .last()
        .unwrap_or(tensor)
    }

    /// Whether the node's input has just been multiplied or divided by a scalar.
    pub(crate) fn is_scaled(&self, node: &Node) -> bool {
        let scaling = node
            .inputs()
            .first()
            .and_then(|input| self.get(input))
            .filter(|node| matches!(node.op_name(), "Mul" | "RealDiv"));
        scaling.is_some_and(|node| {
            node.inputs().iter().any(|operand| operand.rank().unwrap_or_default() == 0)
        })
    }
}
