//! A compiled graph, and how it runs.

use std::rc::Rc;

use super::Place;
use super::chain::Chain;
use crate::replay::data_of;
use crate::runtime::Replica;
use crate::{Array, Error, Kind, Op, Result, Runtime, Shape, Site, Spec, Tensor, Variable};

/// A value's place in a run's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub index: usize,
    /// Each replica has a value of its own, in the places from `index` on.
    pub varies: bool,
}

impl Slot {
    fn on(self, replica: usize) -> usize {
        self.index + if self.varies { replica } else { 0 }
    }
}

pub(super) enum Action {
    /// An op that need not be inferred again, with the shapes of its outputs.
    Kernel(Rc<dyn Op>, Vec<Spec>, Vec<Vec<usize>>),
    /// An op whose inference depends on data. Later steps rely on what these specs promise.
    Inferred(Rc<dyn Op>, Vec<Spec>),
    Read(Variable),
    Chain(Chain),
    SumOfReplicas,
}

pub(super) struct Step {
    pub action: Action,
    pub inputs: Vec<Slot>,
    /// An output that nothing needs has no slot.
    pub outputs: Vec<Option<Slot>>,
    /// Inputs that no later step needs.
    pub frees: Vec<Slot>,
    /// Whether each replica runs it. Otherwise the first does, for all.
    pub varies: bool,
    pub site: Site,
    pub device_numerics: bool,
}

pub(super) struct Program {
    pub place: Place,
    /// A run's table before the arguments are put in: it holds the constants.
    pub table: Vec<Option<Array>>,
    /// The position of each argument that is used, and where it goes.
    pub arguments: Vec<(usize, Slot)>,
    pub steps: Vec<Step>,
    pub outputs: Vec<Slot>,
    /// The reads and assignments that it takes to be of plain variables.
    pub accesses: Vec<Rc<dyn Op>>,
}

impl Place {
    pub(super) fn copies(self) -> usize {
        if let Place::Replicas(count) = self { count } else { 1 }
    }
}

impl Program {
    /// Whether a variable has since been given a copy on each replica.
    pub fn is_stale(&self) -> bool {
        self.accesses.iter().any(|op| op.kind() == Kind::Other)
    }

    /// Each copy's outputs. The arguments have the specs that it was compiled for.
    pub fn run(&self, rt: &Runtime, copies: &[Vec<Tensor>]) -> Result<Vec<Vec<Array>>> {
        let mut table = self.table.clone();
        for &(position, slot) in &self.arguments {
            for (replica, arguments) in copies.iter().enumerate() {
                table[slot.on(replica)] = arguments[position].data().cloned();
            }
        }
        let (outer, mut inputs) = (rt.0.replica.get(), Vec::new());
        for step in &self.steps {
            let done = rt.as_recorded(step.site, step.device_numerics, || {
                self.perform(rt, step, &mut table, &mut inputs)
            });
            rt.0.replica.set(outer);
            done.inspect_err(|_| rt.0.failed_site.set(rt.failed_site().or(Some(step.site))))?;
        }
        let outputs = |replica| {
            self.outputs.iter().filter_map(|slot| table[slot.on(replica)].clone()).collect()
        };
        Ok((0..copies.len()).map(outputs).collect())
    }

    fn perform(
        &self,
        rt: &Runtime,
        step: &Step,
        table: &mut [Option<Array>],
        inputs: &mut Vec<Array>,
    ) -> Result<()> {
        let count = self.place.copies();
        let turns = if step.varies { count } else { 1 };
        // A subgraph runs whole, so replica 0 goes last, or the others would read what it wrote.
        let is_reversed =
            matches!(&step.action, Action::Inferred(op, _) if !op.subgraphs().is_empty());
        for turn in 0..turns {
            let id = if is_reversed { turns - 1 - turn } else { turn };
            if let Place::Replicas(count) = self.place {
                rt.0.replica.set(Some(Replica { id, count }));
            }
            let readers =
                if matches!(step.action, Action::SumOfReplicas) { 0..count } else { id..id + 1 };
            for reader in readers {
                inputs.extend(step.inputs.iter().filter_map(|slot| table[slot.on(reader)].clone()));
            }
            // A chain works in place on what the table no longer holds.
            for slot in &step.frees {
                match (slot.varies, step.varies) {
                    (true, true) => table[slot.on(id)] = None,
                    (true, false) => table[slot.index..][..count].fill(None),
                    (false, _) if turn + 1 == turns => table[slot.index] = None,
                    (false, _) => {}
                }
            }
            let outputs = step.action.perform(rt, inputs)?;
            inputs.clear();
            for (slot, output) in step.outputs.iter().zip(outputs) {
                if let Some(slot) = slot {
                    table[slot.on(id)] = Some(output);
                }
            }
        }
        Ok(())
    }
}

impl Action {
    fn perform(&self, rt: &Runtime, inputs: &mut [Array]) -> Result<Vec<Array>> {
        match self {
            Self::Kernel(op, specs, shapes) => rt.run_sized(op.as_ref(), inputs, specs, shapes),
            Self::Inferred(op, specs) => {
                let outputs = data_of(&rt.apply_owned(op, rt.constants(inputs))?)?;
                let keeps = |(spec, array): (&Spec, &Array)| {
                    spec.dtype.is_none_or(|dtype| dtype == array.dtype())
                        && spec.shape.merge(&Shape::known(array.shape())).is_some()
                };
                if outputs.len() == specs.len() && specs.iter().zip(&outputs).all(keeps) {
                    return Ok(outputs);
                }
                Err(Error::shape(op.name(), "the result does not have the shape that was traced"))
            }
            Self::Read(variable) => Ok(vec![variable.required_value()?]),
            Self::Chain(chain) => chain.run(rt, inputs),
            Self::SumOfReplicas => data_of(&[rt.add_n(&rt.constants(inputs))?]),
        }
    }
}
