//! The part of a step that needs nothing from the device: preparing labels, drawing random
//! numbers, counting steps. The CPU's own kernels run it, so its numbers and errors are theirs.

use std::rc::Rc;

use tpulab_tensor::{Effect, Kind, Node, Op, Result, Runtime, Tensor};

#[derive(Clone)]
pub enum HostValue {
    Constant(Tensor),
    /// A position in the table, which holds the batch and then each op's outputs.
    Computed(usize),
}

impl HostValue {
    pub fn in_table<'a>(&'a self, table: &'a [Tensor]) -> &'a Tensor {
        match self {
            HostValue::Constant(tensor) => tensor,
            HostValue::Computed(at) => &table[*at],
        }
    }
}

struct HostOp {
    op: Rc<dyn Op>,
    inputs: Vec<HostValue>,
    device_numerics: bool,
}

pub struct HostPart {
    ops: Vec<HostOp>,
    table_length: usize,
}

/// Whether all that the node changes is variables, so that a step can be undone and repeated.
pub fn is_repeatable(node: &Node) -> bool {
    let inner = node.subgraphs().iter().flat_map(|graph| graph.live_nodes());
    inner.chain([node]).filter(|node| node.subgraphs().is_empty()).all(|node| {
        match node.variable() {
            Some(_) => matches!(node.kind(), Kind::Read | Kind::Assign(_)),
            None => node.effect() != Effect::Writes || node.op_name() == "Assert",
        }
    })
}

/// Applies an op under the numerics that it was traced with.
pub fn apply(
    rt: &Runtime,
    op: &Rc<dyn Op>,
    rounds: bool,
    inputs: &[&Tensor],
) -> Result<Vec<Tensor>> {
    let outer = rt.set_device_numerics(rounds || rt.device_numerics());
    let outputs = rt.apply(op.clone(), inputs);
    rt.set_device_numerics(outer);
    outputs
}

impl HostPart {
    pub fn new(batch_parts: usize) -> HostPart {
        HostPart { ops: Vec::new(), table_length: batch_parts }
    }

    /// Gives the node's outputs.
    pub fn push(&mut self, node: &Node, inputs: Vec<HostValue>) -> Vec<HostValue> {
        let (op, device_numerics) = (node.op().clone(), node.device_numerics());
        self.ops.push(HostOp { op, inputs, device_numerics });
        let first = self.table_length;
        self.table_length += node.outputs().len();
        (first..self.table_length).map(HostValue::Computed).collect()
    }

    /// Gives the table.
    pub fn run(&self, rt: &Runtime, batch: &[Tensor]) -> Result<Vec<Tensor>> {
        let (_eager, mut table) = (rt.eagerly(), batch.to_vec());
        for HostOp { op, inputs, device_numerics } in &self.ops {
            let inputs: Vec<&Tensor> = inputs.iter().map(|it| it.in_table(&table)).collect();
            let outputs = apply(rt, op, *device_numerics, &inputs)?;
            table.extend(outputs);
        }
        Ok(table)
    }
}
