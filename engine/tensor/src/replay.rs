//! Replaying a graph, once or as replicas in lockstep. Every node goes through `apply` again, so
//! replay inside a trace inlines, tapes record, and kernels see only inputs that were checked.
//! A replay that repeats an earlier one, and that nothing watches, runs compiled instead.

use crate::op::{Effect, Inputs};
use crate::runtime::Replica;
use crate::{Array, Error, Graph, Mode, Node, Result, Runtime, Spec, Tensor};

impl Graph {
    /// Checks that `arguments` fit the placeholders.
    pub(crate) fn check_arguments(&self, op: &str, arguments: &[Tensor]) -> Result<()> {
        let inputs = Inputs { op, tensors: arguments, tracing: false };
        if arguments.len() != self.inputs().len() {
            return Err(inputs.error(format!(
                "the graph takes {} inputs, not {}",
                self.inputs().len(),
                arguments.len()
            )));
        }
        self.inputs().iter().enumerate().try_for_each(|(index, placeholder)| {
            inputs.expect_dtype(index, placeholder.dtype())?;
            inputs.same_shape(placeholder.shape(), inputs.shape(index)).map(drop)
        })
    }

    pub(crate) fn output_specs(&self) -> impl Iterator<Item = Spec> {
        self.outputs().iter().map(|output| output.spec().clone())
    }
}

impl Runtime {
    /// Replays a graph, or inlines it if a trace is open. A check skips the replay where it would
    /// learn nothing from it.
    pub fn call(&self, graph: &Graph, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        self.0.failed_site.set(None);
        graph.check_arguments("StatefulPartitionedCall", inputs)?;
        let arguments = [inputs, graph.captures()].concat();
        self.check_scope(&arguments)?;
        let is_observed = self.with_frame(|frame| frame.trace.is_some() || !frame.tapes.is_empty());
        if self.mode() == Mode::Shapes
            && !is_observed
            && !graph.outputs().iter().any(|output| output.shape().has_dynamic())
        {
            let eager = |output: &Tensor| {
                self.as_recorded(output.dtype_origin(), false, || match output.known_value() {
                    Some(array) => self.constant(array.clone()),
                    None => self.abstract_tensor(output.spec().clone()),
                })
            };
            return Ok(graph.outputs().iter().map(eager).collect());
        }
        Ok(self.replay(graph, vec![arguments], false)?.concat())
    }

    /// Replays a subgraph from inside a kernel. `arguments` ends with the captures.
    pub(crate) fn replay_arrays(&self, graph: &Graph, arguments: &[Array]) -> Result<Vec<Array>> {
        let _eager = self.eagerly();
        data_of(&self.replay(graph, vec![self.constants(arguments)], false)?.concat())
    }

    pub(crate) fn constants(&self, arrays: &[Array]) -> Vec<Tensor> {
        arrays.iter().map(|array| self.constant(array.clone())).collect()
    }

    /// Runs one copy for each list of arguments, each of which ends with the captures.
    pub(crate) fn replay(
        &self,
        graph: &Graph,
        copies: Vec<Vec<Tensor>>,
        as_replicas: bool,
    ) -> Result<Vec<Vec<Tensor>>> {
        if crate::CAN_RUN
            && let Some(outputs) = self.replay_compiled(graph, &copies, as_replicas)
        {
            return outputs;
        }
        let plan = &graph.0;
        let mut tables: Vec<Vec<Option<Tensor>>> = copies
            .into_iter()
            .map(|arguments| {
                arguments
                    .into_iter()
                    .map(Some)
                    .chain(std::iter::repeat(None))
                    .take(plan.slot_count)
                    .collect()
            })
            .collect();
        let read = |tables: &[Vec<Option<Tensor>>], slots: &[usize]| -> Vec<Vec<Tensor>> {
            tables
                .iter()
                .map(|table| slots.iter().filter_map(|&slot| table[slot].clone()).collect())
                .collect()
        };
        for step in &plan.steps {
            let (node, inputs) = (&plan.nodes[step.node], read(&tables, &step.inputs));
            let outputs = self
                .as_recorded(node.site, node.device_numerics, || match as_replicas {
                    true => self.step_replicas(node, inputs),
                    false => inputs
                        .into_iter()
                        .map(|inputs| self.apply_owned(&node.op, inputs))
                        .collect(),
                })
                .inspect_err(|_| self.0.failed_site.set(self.failed_site().or(Some(node.site))))?;
            for (table, outputs) in tables.iter_mut().zip(outputs) {
                table[step.first_output..]
                    .iter_mut()
                    .zip(outputs)
                    .for_each(|(slot, output)| *slot = Some(output));
                step.frees.iter().for_each(|&slot| table[slot] = None);
            }
        }
        Ok(read(&tables, &plan.output_slots))
    }

    fn step_replicas(&self, node: &Node, mut inputs: Vec<Vec<Tensor>>) -> Result<Vec<Vec<Tensor>>> {
        let count = inputs.len();
        if node.op.sums_across_replicas() {
            return Ok(vec![vec![self.add_n(&inputs.concat())?]; count]);
        }
        let same_inputs = inputs
            .iter()
            .all(|own| own.iter().map(Tensor::id).eq(inputs[0].iter().map(Tensor::id)));
        let mut run = |id: usize| {
            let outer = self.0.replica.replace(Some(Replica { id, count }));
            let outputs = self.apply_owned(&node.op, std::mem::take(&mut inputs[id]));
            self.0.replica.set(outer);
            outputs
        };
        if same_inputs && node.effect() <= Effect::Reads {
            return Ok(vec![run(0)?; count]);
        }
        if node.subgraphs().is_empty() {
            return (0..count).map(run).collect();
        }
        // A subgraph runs whole, so replica 0 goes last, or the others would read what it wrote.
        let mut outputs = (0..count).rev().map(run).collect::<Result<Vec<_>>>()?;
        outputs.reverse();
        Ok(outputs)
    }
}

pub(crate) fn data_of(tensors: &[Tensor]) -> Result<Vec<Array>> {
    let missing = || Error::NotEmulated("computing with a tensor that has no data".into());
    tensors.iter().map(|tensor| tensor.data().cloned().ok_or_else(missing)).collect()
}
