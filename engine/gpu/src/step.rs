//! A compiled step, and the tensors that go into it and come out of it.

use std::cell::Cell;

use tpulab_tensor::{Array, DType, Graph, Runtime, Spec, Tensor};

use crate::{
    cause::{Cause, Result},
    compile::compile,
    device::Device,
    executable::Executable,
    journal::Snapshot,
    lower::{Lowered, Output, device_floats},
};

/// A step that is ready to run on batches of one shape.
pub struct Step {
    pub graph: Graph,
    shapes: Vec<Spec>,
    pub lowered: Lowered,
    pub executable: Executable,
    /// What the CPU charges for the next step, the one after, and each later one.
    fuel: Cell<[u64; 3]>,
}

fn array(dtype: DType, shape: &[usize], elements: &[f32]) -> Result<Array> {
    Ok(Array::from_f32(shape, elements.to_vec())?.cast(dtype)?)
}

/// Runs the step on the CPU and undoes that, so that the CPU alone defines what it costs. The CPU
/// compiles a step in its second run, so the cost is steady from the third.
fn fuel_of(rt: &Runtime, graph: &Graph, batch: &[Tensor]) -> Result<[u64; 3]> {
    let before = Snapshot::take(rt, &graph.variables());
    let [(result, first), (_, second), (_, steady)] =
        [(); 3].map(|()| rt.budget().free_of_charge(|| rt.call(graph, batch)));
    before.restore(rt);
    Ok(result.map(|_| [first, second, steady])?)
}

impl Step {
    pub async fn new(
        device: &mut Device,
        rt: &Runtime,
        (graph, batch): (&Graph, &[Tensor]),
        lowered: Lowered,
    ) -> Result<Step> {
        let executable = Executable::new(device, &lowered.flow, compile(&lowered.flow)?).await?;
        let fuel = fuel_of(rt, graph, batch)?.into();
        let shapes = batch.iter().map(|part| part.spec().clone()).collect();
        Ok(Step { graph: graph.clone(), shapes, lowered, executable, fuel })
    }

    pub fn takes(&self, graph: &Graph, batch: &[Tensor]) -> bool {
        self.graph.is(graph) && self.shapes.iter().eq(batch.iter().map(Tensor::spec))
    }

    /// Runs the host's part. Gives what the device is fed, and the outputs that the host computes.
    pub fn prepare(&self, rt: &Runtime, batch: &[Tensor]) -> Result<(Vec<f32>, Vec<Tensor>)> {
        let table = rt.budget().free_of_charge(|| self.lowered.host.run(rt, batch)).0?;
        let mut fed = Vec::with_capacity(self.executable.layout.fed);
        for array in self.lowered.feeds.iter().filter_map(|value| value.in_table(&table).data()) {
            fed.extend_from_slice(&device_floats(array)?);
        }
        if fed.len() != self.executable.layout.fed {
            return Err(Cause::StepRaises);
        }
        let outputs = self.lowered.outputs.iter().filter_map(|output| match output {
            Output::Host(value) => Some(value.in_table(&table).clone()),
            Output::Device(..) => None,
        });
        let [next, after, steady] = self.fuel.get();
        self.fuel.set([after, steady, steady]);
        rt.budget().spend(next)?;
        Ok((fed, outputs.collect()))
    }

    pub fn outputs(
        &self,
        rt: &Runtime,
        on_host: &[Tensor],
        mut read: &[f32],
    ) -> Result<Vec<Tensor>> {
        let (mut outputs, mut on_host) = (Vec::new(), on_host.iter());
        for output in &self.lowered.outputs {
            match output {
                Output::Host(_) => outputs.extend(on_host.next().cloned()),
                Output::Device(dtype, shape) => {
                    let elements;
                    (elements, read) = read.split_at(shape.iter().product());
                    outputs.push(rt.constant(array(*dtype, shape, elements)?));
                }
            }
        }
        if read.iter().any(|&alarm| alarm != 0.0) { Err(Cause::StepRaises) } else { Ok(outputs) }
    }

    pub fn set_variables(&self, mut read: &[f32]) -> Result<()> {
        let (Lowered { flow, device_variables, .. }, mut values) = (&self.lowered, Vec::new());
        for &(number, _) in &flow.updates {
            let (variable, elements) = (&device_variables[number], &read[..flow.variables[number]]);
            let shape = variable.shape().to_usizes().unwrap_or_default();
            values
                .push((variable, array(variable.dtype().unwrap_or(DType::F32), &shape, elements)?));
            read = &read[elements.len()..];
        }
        values.into_iter().for_each(|(variable, value)| variable.replace_value(Some(value)));
        Ok(())
    }
}
