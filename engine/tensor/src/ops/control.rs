//! Branches and loops whose bodies are graphs.

use super::prelude::*;
use super::unwind::{Histories, history_spec};
use crate::Graph;
use crate::replay::data_of;

/// What a lap costs beside its ops, so that an endless loop soon runs out of fuel.
const FUEL_PER_LAP: u64 = 2048;
/// A tape keeps every lap, and the byte budget does not see its nodes.
const MOST_TAPED_LAPS: u64 = 100_000;

/// Ops with subgraphs are never folded, since a loop's cost does not show in its shapes.
pub(super) fn effect_of(graphs: &[Graph]) -> Effect {
    graphs.iter().map(|graph| graph.0.effect).fold(Effect::Reads, Effect::max)
}

/// Two subgraphs with the same arguments. An op's inputs end with the captures of each in turn, and
/// its outputs with the key to its history.
struct Pair([Graph; 2], Rc<Histories>);

impl Pair {
    fn new(first: &Graph, second: &Graph) -> Pair {
        Pair([first.clone(), second.clone()], Rc::default())
    }

    fn inputs<'a>(&'a self, leading: impl Iterator<Item = &'a Tensor>) -> Vec<Tensor> {
        leading.chain(self.0.iter().flat_map(Graph::captures)).cloned().collect()
    }

    fn arguments<'a, T>(&self, inputs: &'a [T]) -> &'a [T] {
        &inputs[..inputs.len() - self.0[0].captures().len() - self.0[1].captures().len()]
    }

    /// Replays one of the graphs on `arguments`, with its captures from the op's `inputs`.
    fn replay(
        &self,
        rt: &Runtime,
        which: usize,
        inputs: &[Tensor],
        arguments: &[Tensor],
    ) -> Result<Vec<Tensor>> {
        let captures = &inputs[self.arguments(inputs).len()..];
        let (first, second) = captures.split_at(self.0[0].captures().len());
        let arguments = [arguments, [first, second][which]].concat();
        Ok(rt.replay(&self.0[which], vec![arguments], false)?.concat())
    }
}

fn truth(op: &str, predicate: &[Tensor]) -> Result<bool> {
    let value = data_of(&predicate[..predicate.len().min(1)])?.first().and_then(Array::item_f64);
    value
        .map(|value| value != 0.0)
        .ok_or_else(|| Error::shape(op, "the condition must have exactly one element"))
}

/// The specs of values that come from one list or the other, then that of a history's key.
fn either(op: &str, first: &[Tensor], second: &[Tensor]) -> Result<Vec<Spec>> {
    let inputs = Inputs { op, tensors: second, tracing: false };
    if first.len() != second.len() {
        return Err(inputs.error(format!(
            "expected {} values, but got {}",
            first.len(),
            second.len()
        )));
    }
    first
        .iter()
        .enumerate()
        .map(|(index, tensor)| {
            inputs.expect_dtype(index, tensor.dtype())?;
            Ok(Spec::new(
                tensor.dtype().or(inputs.dtype(index)),
                tensor.shape().join(inputs.shape(index)),
            ))
        })
        .chain([Ok(history_spec())])
        .collect()
}

struct Cond(Pair);

impl Op for Cond {
    fn name(&self) -> &str {
        "If"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let [if_true, if_false] = &self.0.0;
        self.0.0.iter().try_for_each(|branch| {
            branch.check_arguments(inputs.op, &self.0.arguments(inputs.tensors)[1..])
        })?;
        either(inputs.op, if_true.outputs(), if_false.outputs())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        self.0.1.run(call, self.subgraphs(), &|inputs, _| {
            let which = usize::from(!truth(call.op, inputs)?);
            self.0.replay(call.rt, which, inputs, &self.0.arguments(inputs)[1..])
        })
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        self.0.1.gradient(rt, "If", backward)
    }

    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
    fn effect(&self) -> Effect {
        effect_of(self.subgraphs())
    }
    fn subgraphs(&self) -> &[Graph] {
        &self.0.0
    }
}

struct While(Pair);

impl Op for While {
    fn name(&self) -> &str {
        "While"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let ([condition, body], initial) = (&self.0.0, self.0.arguments(inputs.tensors));
        for graph in [condition, body] {
            graph.check_arguments(inputs.op, initial)?;
            graph.check_arguments(inputs.op, body.outputs())?;
        }
        either(inputs.op, body.inputs(), body.outputs())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        self.0.1.run(call, self.subgraphs(), &|inputs, is_taped| {
            let (mut state, mut laps) = (self.0.arguments(inputs).to_vec(), 0);
            while truth(call.op, &self.0.replay(call.rt, 0, inputs, &state)?)? {
                call.rt.budget().spend(FUEL_PER_LAP)?;
                laps += 1;
                if is_taped && laps > MOST_TAPED_LAPS {
                    return Err(Error::Limit(format!(
                        "a loop under a tape passes tpulab's limit of {MOST_TAPED_LAPS} laps"
                    )));
                }
                state = self.0.replay(call.rt, 1, inputs, &state)?;
            }
            Ok(state)
        })
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        self.0.1.gradient(rt, "While", backward)
    }

    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
    fn effect(&self) -> Effect {
        effect_of(self.subgraphs())
    }
    fn subgraphs(&self) -> &[Graph] {
        &self.0.0
    }
}

impl Runtime {
    /// Calls one of two graphs on `arguments`. Branches usually take none and capture what they
    /// need. The result has a gradient, but no second one.
    pub fn cond(
        &self,
        predicate: &Tensor,
        if_true: &Graph,
        if_false: &Graph,
        arguments: &[Tensor],
    ) -> Result<Vec<Tensor>> {
        let branches = Pair::new(if_true, if_false);
        let inputs = branches.inputs([predicate].into_iter().chain(arguments));
        self.apply_without_history(Rc::new(Cond(branches)), inputs)
    }

    /// Replaces the state by `body(state)` while `condition(state)` holds. The result has a
    /// gradient, but no second one.
    pub fn while_loop(
        &self,
        condition: &Graph,
        body: &Graph,
        initial: &[Tensor],
    ) -> Result<Vec<Tensor>> {
        let graphs = Pair::new(condition, body);
        let inputs = graphs.inputs(initial.iter());
        self.apply_without_history(Rc::new(While(graphs)), inputs)
    }

    fn apply_without_history(&self, op: Rc<dyn Op>, inputs: Vec<Tensor>) -> Result<Vec<Tensor>> {
        let mut outputs = self.apply_owned(&op, inputs)?;
        outputs.pop();
        Ok(outputs)
    }
}
