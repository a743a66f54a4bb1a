//! Turning the nodes of a specialised graph into drafts of steps, in one pass that keeps a chain
//! open for as long as elementwise ops of one shape follow each other.

use rustc_hash::FxHashMap;

use super::Place;
use super::chain::{Operation, Spread};
use super::program::{Action, Program, Slot, Step};
use super::prune::{self, Draft, Link, Links};
use crate::array::element_count;
use crate::{Array, Binary, DType, Effect, Graph, Kind, Node, Site, Tensor, Update, Variable};

/// Scalars gain nothing from a chain, and anything larger may be a lazy fill that must stay lazy.
const FUSED_ELEMENTS: std::ops::RangeInclusive<u64> = 2..=1 << 24;

/// A longer chain's inputs would crowd the cache.
const MOST_LINKS: usize = 48;

struct Builder {
    place: Place,
    table: Vec<Option<Array>>,
    slots: FxHashMap<u64, Slot>,
    /// The slot that holds a variable's present value, by the variable's id.
    values: FxHashMap<u64, Slot>,
    drafts: Vec<Draft>,
    open: Option<Links>,
}

/// The first `varying` of the `arguments` differ between replicas. Fails if a value is missing.
pub(super) fn program(
    graph: &Graph,
    arguments: &[Tensor],
    varying: usize,
    place: Place,
) -> Option<Program> {
    let (slots, values) = Default::default();
    let mut builder =
        Builder { place, table: Vec::new(), slots, values, drafts: Vec::new(), open: None };
    let arguments = (arguments.iter().enumerate())
        .filter(|(_, argument)| argument.is_symbolic())
        .map(|(position, argument)| (position, builder.define(argument, position < varying)))
        .collect();
    for step in &graph.0.steps {
        builder.add(&graph.0.nodes[step.node])?;
    }
    builder.close();
    let outputs: Vec<Slot> =
        graph.outputs().iter().map(|output| builder.slot(output)).collect::<Option<_>>()?;
    let steps = prune::steps(builder.drafts, &outputs);
    let accesses = (graph.0.nodes.iter())
        .filter(|node| matches!(node.kind(), Kind::Read | Kind::Assign(_)))
        .map(|node| node.op.clone())
        .collect();
    Some(Program { place, table: builder.table, arguments, steps, outputs, accesses })
}

fn static_shape(tensor: &Tensor) -> Option<Vec<usize>> {
    tensor.dtype().and(tensor.shape().to_usizes())
}

/// Whether the node's kernel can rely on the inference that was made for the specialised graph.
fn is_settled(node: &Node) -> bool {
    let is_static = node.inputs.iter().chain(&node.outputs).all(|t| static_shape(t).is_some());
    is_static
        && match node.kind() {
            Kind::Other => false,
            Kind::Move { sources } => {
                node.inputs.iter().skip(sources).all(|t| t.known_value().is_some())
            }
            _ => true,
        }
}

fn operation(node: &Node) -> Option<Operation> {
    let fuses = |t: &Tensor| matches!(t.dtype(), Some(DType::F32 | DType::BF16 | DType::Bool));
    let operation = match node.kind() {
        Kind::Unary(op) => Operation::Unary(op),
        Kind::Binary(op) => Operation::Binary(op),
        Kind::Compare(op) => Operation::Compare(op),
        Kind::Select => Operation::Select,
        Kind::Cast if node.outputs[0].dtype() != Some(DType::Bool) => Operation::Copy,
        // The broadcast of a scalar is lazy, and so free.
        Kind::Broadcast if node.inputs[0].shape().element_count() != Some(1) => Operation::Copy,
        _ => return None,
    };
    (fuses(&node.outputs[0]) && node.inputs.iter().all(fuses)).then_some(operation)
}

impl Builder {
    fn new_slot(&mut self, varies: bool) -> Slot {
        let slot = Slot { index: self.table.len(), varies: varies && self.place.copies() > 1 };
        self.table.resize(slot.index + if slot.varies { self.place.copies() } else { 1 }, None);
        slot
    }

    fn define(&mut self, tensor: &Tensor, varies: bool) -> Slot {
        let slot = self.new_slot(varies);
        self.slots.insert(tensor.id(), slot);
        slot
    }

    fn constant(&mut self, array: Array) -> Slot {
        let slot = self.new_slot(false);
        self.table[slot.index] = Some(array);
        slot
    }

    fn slot(&mut self, tensor: &Tensor) -> Option<Slot> {
        if !self.slots.contains_key(&tensor.id()) {
            let slot = self.constant(tensor.known_value()?.clone());
            self.slots.insert(tensor.id(), slot);
        }
        self.slots.get(&tensor.id()).copied()
    }

    fn add(&mut self, node: &Node) -> Option<()> {
        if node.effect() == Effect::Pure && node.outputs.iter().all(|t| t.known_value().is_some()) {
            return Some(());
        }
        let (kind, is_settled) = (node.kind(), is_settled(node));
        let only_reshapes =
            is_settled && matches!(kind, Kind::Reshape | Kind::Broadcast | Kind::SumToShape);
        let is_identity = only_reshapes && node.inputs[0].shape() == node.outputs[0].shape()
            || node.op.sums_across_replicas()
                && matches!(self.place, Place::Alone | Place::Replicas(1));
        let same_as = match kind {
            _ if is_identity => Some(self.slot(&node.inputs[0])?),
            Kind::Read => Some(self.read(node.variable()?, node.site)),
            _ => None,
        };
        if let Some(slot) = same_as {
            self.slots.insert(node.outputs[0].id(), slot);
            return Some(());
        }
        let mut inputs = Vec::new();
        for (position, input) in node.inputs.iter().enumerate() {
            // A tensor that only lends its shape need not be kept for it.
            inputs.push(match position {
                1.. if only_reshapes && input.known_value().is_none() => {
                    self.constant(Array::zeros(input.dtype()?, &static_shape(input)?))
                }
                _ => self.slot(input)?,
            });
        }
        let is_fused = is_settled
            && match kind {
                Kind::Assign(update) => self.fuse_assignment(node, update, inputs[0]).is_some(),
                _ => self.fuse(node, &inputs).is_some(),
            };
        if !is_fused {
            self.add_step(node, inputs, is_settled);
        }
        Some(())
    }

    fn read(&mut self, variable: &Variable, site: Site) -> Slot {
        if let Some(&slot) = self.values.get(&variable.id()) {
            return slot;
        }
        // The open chain has not written to it, so this can go before the chain.
        let slot = self.new_slot(false);
        self.values.insert(variable.id(), slot);
        let step = Step::new(Action::Read(variable.clone()), Vec::new(), vec![slot], false, site);
        self.drafts.push(Draft::Step(step, Effect::Reads));
        slot
    }

    fn add_step(&mut self, node: &Node, inputs: Vec<Slot>, is_settled: bool) {
        let is_scalar = |t: &Tensor| t.shape().element_count() == Some(1);
        // An optimizer works out its rate in the middle of an update.
        let goes_before_chain = node.effect() == Effect::Pure
            && node.outputs.iter().all(is_scalar)
            && !inputs.iter().any(|&slot| self.is_in_chain(slot));
        if !goes_before_chain {
            self.close();
        }
        if node.effect() >= Effect::Varies {
            match node.variable() {
                Some(variable) => drop(self.values.remove(&variable.id())),
                None => self.values.clear(),
            }
        }
        let specs = node.outputs.iter().map(|output| output.spec().clone()).collect();
        let sums = node.op.sums_across_replicas() && self.place != Place::WithinReplica;
        let action = match node.outputs.iter().map(static_shape).collect() {
            _ if sums => Action::SumOfReplicas,
            Some(shapes) if is_settled => Action::Kernel(node.op.clone(), specs, shapes),
            _ => Action::Inferred(node.op.clone(), specs),
        };
        let varies =
            !sums && (node.effect() > Effect::Reads || inputs.iter().any(|slot| slot.varies));
        let outputs = node.outputs.iter().map(|output| self.define(output, varies)).collect();
        let step = Step::new(action, inputs, outputs, varies, node.site);
        self.drafts.push(Draft::Step(
            Step { device_numerics: node.device_numerics, ..step },
            node.effect(),
        ));
    }

    fn is_in_chain(&self, slot: Slot) -> bool {
        self.open.as_ref().is_some_and(|open| open.links.iter().any(|link| link.result == slot))
    }

    fn close(&mut self) {
        self.drafts.extend(self.open.take().map(Draft::Chain));
    }

    fn fuse(&mut self, node: &Node, inputs: &[Slot]) -> Option<()> {
        let (operation, output) = (operation(node)?, &node.outputs[0]);
        let shape =
            static_shape(output).filter(|shape| FUSED_ELEMENTS.contains(&element_count(shape)))?;
        let used = if operation == Operation::Copy { 1 } else { inputs.len() };
        let operands: Vec<(Slot, Spread)> = (inputs.iter().zip(&node.inputs).take(used))
            .map(|(&slot, input)| Some((slot, Spread::new(&static_shape(input)?, &shape)?)))
            .collect::<Option<_>>()?;
        let varies = operands.iter().any(|(slot, _)| slot.varies);
        let continues = |open: &Links| {
            open.shape == shape && open.varies == varies && open.links.len() < MOST_LINKS
        };
        if !self.open.as_ref().is_some_and(continues) {
            self.close();
            self.open = Some(Links {
                shape,
                varies,
                site: node.site,
                links: Vec::new(),
                writes: Vec::new(),
            });
        }
        let result = self.link(operation, operands, output.dtype()?)?;
        self.slots.insert(output.id(), result);
        Some(())
    }

    /// Adds to the open chain, and gives the slot of the result.
    fn link(
        &mut self,
        operation: Operation,
        operands: Vec<(Slot, Spread)>,
        dtype: DType,
    ) -> Option<Slot> {
        let result = self.new_slot(self.open.as_ref()?.varies);
        let open = self.open.as_mut()?;
        open.links.push(Link { operation, operands, result, dtype });
        if dtype == DType::BF16 && operation != Operation::ToBfloat16 {
            let whole = Spread::new(&open.shape, &open.shape)?;
            return self.link(Operation::ToBfloat16, vec![(result, whole)], dtype);
        }
        Some(result)
    }

    /// Only where the open chain computes the value, and the variable takes it just once.
    fn fuse_assignment(&mut self, node: &Node, update: Update, value: Slot) -> Option<()> {
        let variable = node.variable()?;
        let shape = &self.open.as_ref().filter(|open| !open.varies)?.shape;
        let whole = Spread::new(shape, shape)?;
        let is_once = match self.place {
            Place::Alone => true,
            Place::Replicas(_) => !variable.is_summed_across_replicas(),
            Place::WithinReplica => false,
        };
        if !is_once || !self.is_in_chain(value) || variable.spec() != node.inputs[0].spec() {
            return None;
        }
        let result = match update {
            Update::Replace => value,
            Update::Add | Update::Subtract => {
                let op = if update == Update::Add { Binary::Add } else { Binary::Sub };
                let operands = vec![(self.read(variable, node.site), whole), (value, whole)];
                self.link(Operation::Binary(op), operands, variable.dtype()?)?
            }
        };
        let writes = &mut self.open.as_mut()?.writes;
        writes.retain(|(written, _)| written.id() != variable.id());
        writes.push((variable.clone(), result));
        self.values.insert(variable.id(), result);
        Some(())
    }
}
