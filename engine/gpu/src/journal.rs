//! What it takes to repeat steps on the CPU, should the device be lost with their results.
//!
//! The host keeps the device's variables as they were when last brought back. From there, a step
//! follows from its batch, the random generator and the variables that never left the host.

use tpulab_tensor::{Array, Generator, Graph, Result, Runtime, Tensor, Variable};

/// Beyond either, the variables are brought back, which empties the journal.
const MOST_STEPS: usize = 256;
const MOST_ELEMENTS: u64 = 8 << 20;

/// The state that a step reads on the host.
pub struct Snapshot {
    generator: Generator,
    values: Vec<(Variable, Option<Array>)>,
}

impl Snapshot {
    pub fn take(rt: &Runtime, variables: &[Variable]) -> Snapshot {
        let values = variables.iter().map(|it| (it.clone(), it.value())).collect();
        Snapshot { generator: rt.with_rng(|generator| generator.clone()), values }
    }

    pub fn restore(self, rt: &Runtime) {
        rt.with_rng(|generator| *generator = self.generator);
        for (variable, value) in self.values {
            variable.replace_value(value);
        }
    }
}

/// The steps since the variables were last on the host.
#[derive(Default)]
pub struct Journal(Vec<(Snapshot, Vec<Tensor>)>);

impl Journal {
    pub fn push(&mut self, before: Snapshot, batch: &[Tensor]) {
        self.0.push((before, batch.to_vec()));
    }

    pub fn steps(&self) -> usize {
        self.0.len()
    }

    pub fn is_long(&self) -> bool {
        let parts = self.0.iter().flat_map(|(_, batch)| batch).filter_map(Tensor::data);
        self.steps() >= MOST_STEPS || parts.map(Array::element_count).sum::<u64>() >= MOST_ELEMENTS
    }

    /// The outputs of each step, up to the first that fails. Their fuel has been paid.
    pub fn repeat(self, rt: &Runtime, graph: &Graph) -> Vec<Result<Vec<Tensor>>> {
        let (now, mut results) = (Snapshot::take(rt, &[]), Vec::new());
        for (before, batch) in self.0 {
            before.restore(rt);
            results.push(rt.budget().free_of_charge(|| rt.call(graph, &batch)).0);
            if results.last().is_some_and(Result::is_err) {
                return results;
            }
        }
        now.restore(rt);
        results
    }
}
