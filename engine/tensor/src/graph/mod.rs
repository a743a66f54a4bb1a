//! A traced graph: its nodes, and the plan by which it is replayed.

mod tracing;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::Programs;
use crate::op::{Effect, Op};
use crate::{Kind, Site, Tensor, Variable};

/// One traced op.
pub struct Node {
    pub(crate) op: Rc<dyn Op>,
    pub(crate) inputs: Vec<Tensor>,
    pub(crate) outputs: Vec<Tensor>,
    pub(crate) site: Site,
    pub(crate) device_numerics: bool,
}

impl Node {
    /// TensorFlow's name for the op.
    pub fn op_name(&self) -> &str {
        self.op.name()
    }

    pub fn op(&self) -> &Rc<dyn Op> {
        &self.op
    }

    pub fn kind(&self) -> Kind<'_> {
        self.op.kind()
    }

    pub fn inputs(&self) -> &[Tensor] {
        &self.inputs
    }

    pub fn outputs(&self) -> &[Tensor] {
        &self.outputs
    }

    pub fn site(&self) -> Site {
        self.site
    }

    pub fn effect(&self) -> Effect {
        self.op.effect()
    }

    /// The variable that it reads or writes.
    pub fn variable(&self) -> Option<&Variable> {
        self.op.variable()
    }

    pub fn subgraphs(&self) -> &[Graph] {
        self.op.subgraphs()
    }

    pub fn device_numerics(&self) -> bool {
        self.device_numerics
    }
}

/// A graph under construction.
pub(crate) struct Trace {
    id: u64,
    placeholders: Vec<Tensor>,
    pub(crate) nodes: Vec<Node>,
}

/// A node that replay must run, with its values' places in the replay's table.
pub(crate) struct Step {
    pub node: usize,
    pub inputs: Vec<usize>,
    pub first_output: usize,
    /// Values that no later step needs.
    pub frees: Vec<usize>,
}

/// The table of values holds the placeholders, the captures, then each step's outputs.
pub(crate) struct Plan {
    pub placeholders: Vec<Tensor>,
    pub captures: Vec<Tensor>,
    pub nodes: Vec<Node>,
    pub outputs: Vec<Tensor>,
    pub steps: Vec<Step>,
    pub output_slots: Vec<usize>,
    pub slot_count: usize,
    pub effect: Effect,
    pub programs: Programs,
    depth: usize,
}

/// A finished trace, cheap to clone.
#[derive(Clone)]
pub struct Graph(pub(crate) Rc<Plan>);

impl Graph {
    /// The placeholders, in the order they were made.
    pub fn inputs(&self) -> &[Tensor] {
        &self.0.placeholders
    }

    pub fn outputs(&self) -> &[Tensor] {
        &self.0.outputs
    }

    /// The eager tensors and the tensors of enclosing traces that it needs.
    pub fn captures(&self) -> &[Tensor] {
        &self.0.captures
    }

    /// Every traced node in order, each followed by those of its subgraphs.
    pub fn nodes(&self) -> Vec<&Node> {
        self.collect_nodes(false)
    }

    /// Like [`nodes`](Self::nodes), without those that no output or side effect needs.
    pub fn live_nodes(&self) -> Vec<&Node> {
        self.collect_nodes(true)
    }

    /// Like [`live_nodes`](Self::live_nodes), without those of its subgraphs.
    pub fn own_live_nodes(&self) -> Vec<&Node> {
        self.0.steps.iter().map(|step| &self.0.nodes[step.node]).collect()
    }

    /// Whether the two are clones of one trace.
    pub fn is(&self, other: &Graph) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    fn collect_nodes(&self, live_only: bool) -> Vec<&Node> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        self.visit(live_only, &mut found, &mut seen);
        found
    }

    fn visit<'a>(
        &'a self,
        live_only: bool,
        found: &mut Vec<&'a Node>,
        seen: &mut FxHashSet<*const Plan>,
    ) {
        let plan = &self.0;
        if !seen.insert(Rc::as_ptr(plan)) {
            return;
        }
        let nodes: Vec<&Node> =
            if live_only { self.own_live_nodes() } else { plan.nodes.iter().collect() };
        for node in nodes {
            found.push(node);
            node.subgraphs().iter().for_each(|graph| graph.visit(live_only, found, seen));
        }
    }

    /// Each variable that it reads or writes, once, in order of first use.
    pub fn variables(&self) -> Vec<Variable> {
        let mut seen = FxHashSet::default();
        self.nodes()
            .into_iter()
            .filter_map(Node::variable)
            .filter(|variable| seen.insert(variable.id()))
            .cloned()
            .collect()
    }
}

impl Plan {
    fn new(Trace { id, placeholders, nodes }: Trace, outputs: &[Tensor]) -> Plan {
        let mut needed: FxHashSet<u64> = outputs.iter().map(Tensor::id).collect();
        let mut live = Vec::new();
        for (index, node) in nodes.iter().enumerate().rev() {
            if node.effect() == Effect::Writes
                || node.outputs.iter().any(|output| needed.contains(&output.id()))
            {
                needed.extend(node.inputs.iter().map(Tensor::id));
                live.push(index);
            }
        }
        live.reverse();
        let live_nodes = || live.iter().map(|&index| &nodes[index]);
        let used = live_nodes().flat_map(|node| &node.inputs).chain(outputs);
        let captures: Vec<Tensor> = used
            .filter(|tensor| tensor.trace() != Some(id) && needed.remove(&tensor.id()))
            .cloned()
            .collect();

        let values =
            placeholders.iter().chain(&captures).chain(live_nodes().flat_map(|node| &node.outputs));
        let slots: FxHashMap<u64, usize> = values.map(Tensor::id).zip(0..).collect();
        let slots_of = |tensors: &[Tensor]| -> Vec<usize> {
            tensors.iter().filter_map(|tensor| slots.get(&tensor.id()).copied()).collect()
        };
        let output_slots = slots_of(outputs);
        let mut read_later = vec![false; slots.len()];
        output_slots.iter().for_each(|&slot| read_later[slot] = true);
        let (mut steps, mut end) = (Vec::new(), slots.len());
        for &node in live.iter().rev() {
            let (inputs, first_output) =
                (slots_of(&nodes[node].inputs), end - nodes[node].outputs.len());
            let touched = inputs.iter().copied().chain(first_output..end);
            let frees =
                touched.filter(|&slot| !std::mem::replace(&mut read_later[slot], true)).collect();
            steps.push(Step { node, inputs, first_output, frees });
            end = first_output;
        }
        steps.reverse();
        let effect = live_nodes().map(Node::effect).max().unwrap_or(Effect::Pure);
        let depth = nodes
            .iter()
            .flat_map(Node::subgraphs)
            .map(|graph| graph.0.depth + 1)
            .max()
            .unwrap_or(0);
        Plan {
            placeholders,
            captures,
            nodes,
            outputs: outputs.to_vec(),
            steps,
            output_slots,
            slot_count: slots.len(),
            effect,
            programs: Programs::default(),
            depth,
        }
    }
}
