//! Finishing drafts of steps, from the last to the first: what nothing needs is dropped, each value
//! is freed by its last reader, and a chain learns which of its results to store.

use rustc_hash::FxHashSet;

use super::chain::{Chain, Instruction, Operation, Spread, Store};
use super::program::{Action, Slot, Step};
use crate::{DType, Effect, Site, Variable};

pub(super) enum Draft {
    Step(Step, Effect),
    Chain(Links),
}

/// One op of a chain.
pub(super) struct Link {
    pub operation: Operation,
    pub operands: Vec<(Slot, Spread)>,
    pub result: Slot,
    pub dtype: DType,
}

/// A chain that has no registers yet.
pub(super) struct Links {
    pub shape: Vec<usize>,
    pub varies: bool,
    pub site: Site,
    pub links: Vec<Link>,
    /// The last result that each variable is given.
    pub writes: Vec<(Variable, Slot)>,
}

impl Step {
    pub fn new(
        action: Action,
        inputs: Vec<Slot>,
        outputs: Vec<Slot>,
        varies: bool,
        site: Site,
    ) -> Step {
        let outputs = outputs.into_iter().map(Some).collect();
        Step { action, inputs, outputs, frees: Vec::new(), varies, site, device_numerics: false }
    }
}

pub(super) fn steps(drafts: Vec<Draft>, outputs: &[Slot]) -> Vec<Step> {
    let mut needed: FxHashSet<Slot> = outputs.iter().copied().collect();
    let mut steps = Vec::new();
    for draft in drafts.into_iter().rev() {
        let (mut step, has_effect) = match draft {
            // A draw that nothing uses still moves the generator on.
            Draft::Step(step, effect) => (step, effect >= Effect::Varies),
            Draft::Chain(links) => {
                let writes = !links.writes.is_empty();
                (links.into_step(&needed), writes)
            }
        };
        for output in &mut step.outputs {
            output.take_if(|slot| !needed.contains(slot));
        }
        if has_effect || step.outputs.iter().any(Option::is_some) {
            step.frees = step.inputs.iter().copied().filter(|&slot| needed.insert(slot)).collect();
            steps.push(step);
        }
    }
    steps.reverse();
    steps
}

impl Links {
    fn into_step(self, needed: &FxHashSet<Slot>) -> Step {
        let Links { shape, varies, site, mut links, writes } = self;
        let variables = |slot: Slot| -> Vec<Variable> {
            writes.iter().filter(|write| write.1 == slot).map(|write| write.0.clone()).collect()
        };
        let is_stored = |slot: Slot| needed.contains(&slot) || !variables(slot).is_empty();
        let is_read = |slot: Slot, by: &[Link]| {
            by.iter().flat_map(|link| &link.operands).any(|operand| operand.0 == slot)
        };
        for index in (0..links.len()).rev() {
            if !is_stored(links[index].result) && !is_read(links[index].result, &links[index + 1..])
            {
                links.remove(index);
            }
        }

        let mut inputs: Vec<(Slot, Spread)> = Vec::new();
        for operand in links.iter().flat_map(|link| &link.operands) {
            if !inputs.contains(operand) && links.iter().all(|link| link.result != operand.0) {
                inputs.push(*operand);
            }
        }
        // What each register holds.
        let mut held: Vec<Slot> = inputs.iter().map(|input| input.0).collect();
        let (mut instructions, mut stores, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for (index, link) in links.iter().enumerate() {
            let mut operands = [0; 3];
            for (register, operand) in operands.iter_mut().zip(&link.operands) {
                *register = held.iter().position(|&slot| slot == operand.0).unwrap_or_default();
            }
            let is_free = |&at: &usize| !is_stored(held[at]) && !is_read(held[at], &links[index..]);
            let result = (inputs.len()..held.len()).find(is_free).unwrap_or(held.len());
            held.resize(held.len().max(result + 1), link.result);
            held[result] = link.result;
            instructions.push(Instruction { operation: link.operation, operands, result });
            if is_stored(link.result) {
                let variables = variables(link.result);
                stores.push(Store { register: result, dtype: link.dtype, variables });
                outputs.push(link.result);
            }
        }
        let (inputs, spreads) = inputs.into_iter().unzip();
        let chain = Chain { shape, spreads, instructions, stores, registers: held.len() };
        Step::new(Action::Chain(chain), inputs, outputs, varies, site)
    }
}
