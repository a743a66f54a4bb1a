//! The record of steps: their ops, their runs, their compilations and their memory.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use tpulab_events::{Scope, Step, memory, span_of};
use tpulab_python::{Span, Value};
use tpulab_report::{Compilation, Device, MemoryEstimate, MemoryPart, OpRecord, StepRecord};
use tpulab_tensor::{Array, DType, Dim, Graph, GraphKey, Node, Observer, Shape, Spec, Tensor};

use super::{
    Notes, Recorder, add, device_of, tensor_record,
    training::{trained, trained_weights},
    unlocated,
};
use crate::{Tf, Traced, distribute::shares};

const SUM: &str = "CrossReplicaSum";
const MOST_STEPS: usize = 24;
const MOST_OPS: usize = 400;
/// Of a step's inputs, of an op's outputs, or of the parts of an estimate.
const MOST_TENSORS: usize = 32;
const MOST_COMPILATIONS: usize = 64;

/// A graph that has been noted as a step.
pub(super) struct Known {
    graph: GraphKey,
    /// Its position in the record, if that had room.
    position: Option<usize>,
    is_compiled: bool,
    device: Device,
    trained_weights: u64,
    span: Span,
    compiled_for: FxHashSet<Vec<Vec<usize>>>,
}

fn rows_of(spec: &Spec) -> Option<u64> {
    spec.shape.dims()?.first()?.known().map(|rows| rows as u64)
}

fn op_record(node: &Node) -> OpRecord {
    let mut op = OpRecord::default();
    // A branch or a loop ends with an output of the emulator's own.
    let has_history = matches!(node.op_name(), "If" | "While") && !node.subgraphs().is_empty();
    let count = node.outputs().len().saturating_sub(usize::from(has_history));
    op.outputs = node
        .outputs()
        .iter()
        .take(count.min(MOST_TENSORS))
        .map(|it| tensor_record(it.spec()))
        .collect();
    op.rounds_inputs = node.device_numerics()
        && memory::LAYER_OPS.contains(&node.op_name())
        && node.inputs().first().is_some_and(|input| input.dtype() == Some(DType::F32));
    (op.op, op.place) = (node.op_name().into(), unlocated(span_of(node.site())));
    op
}

/// A step on the global batch has no such ops. It stands for one for each variable that it trains.
fn gradient_sums(nodes: &[&Node], has_global_shapes: bool) -> Vec<OpRecord> {
    let backward = nodes.iter().skip_while(|node| node.op_name() != "Gradient");
    if !has_global_shapes {
        let sums = backward.filter(|node| node.op_name() == SUM);
        return sums.take(MOST_OPS).map(|node| op_record(node)).collect();
    }
    let mut seen = FxHashSet::default();
    let sums = backward.filter_map(|node| {
        let variable = trained(node).filter(|variable| seen.insert(variable.id()))?;
        let mut sum = op_record(node);
        (sum.op, sum.outputs) = (SUM.into(), vec![tensor_record(variable.spec())]);
        Some(sum)
    });
    sums.take(MOST_OPS).collect()
}

/// `None` for a step that does not train.
fn estimate(graph: &Graph, rows: Option<Option<u64>>, capacity: u64) -> Option<MemoryEstimate> {
    graph.live_nodes().into_iter().find_map(trained)?;
    let mut held = memory::held_by(graph, rows);
    held.sort_by_cached_key(|held| std::cmp::Reverse(held.padded_bytes()));
    let part = |held: &memory::Held| {
        let mut part = MemoryPart::default();
        part.tensor = tensor_record(&Spec::new(
            held.dtype,
            Shape::from_iter(held.dims.iter().map(|&size| Dim::Known(size as i64))),
        ));
        (part.role, part.place) = (held.role, unlocated(held.made_at));
        (part.unpadded_bytes, part.padded_bytes) = (held.unpadded_bytes(), held.padded_bytes());
        part
    };
    let total =
        |bytes: fn(&memory::Held) -> u64| held.iter().map(bytes).fold(0, u64::saturating_add);
    let mut estimate = MemoryEstimate::default();
    (estimate.unpadded_bytes, estimate.padded_bytes) =
        (total(memory::Held::unpadded_bytes), total(memory::Held::padded_bytes));
    (estimate.capacity_bytes, estimate.parts) =
        (capacity, held.iter().take(MOST_TENSORS).map(part).collect());
    Some(estimate)
}

impl Recorder {
    fn knows(&self, graph: &Graph) -> bool {
        self.notes.borrow().steps.iter().rev().any(|known| known.graph.is_of(graph))
    }

    fn add_step(&self, graph: &Graph, mut step: StepRecord, is_compiled: bool, span: Span) {
        let Notes { record, steps, .. } = &mut *self.notes.borrow_mut();
        let (nodes, device) = (graph.live_nodes(), step.device);
        step.inputs =
            graph.inputs().iter().take(MOST_TENSORS).map(|it| tensor_record(it.spec())).collect();
        step.ops = nodes.iter().take(MOST_OPS).map(|node| op_record(node)).collect();
        if step.replicas > 1 {
            step.gradient_sums = gradient_sums(&nodes, step.has_global_shapes);
        }
        (step.op_count, step.place) = (nodes.len() as u64, unlocated(span));
        record.is_partial |= nodes.len() > MOST_OPS;
        let position = add(&mut record.steps, MOST_STEPS, &mut record.is_partial, step);
        steps.retain(|known| known.graph.is_alive());
        steps.push(Known {
            graph: graph.key(),
            position,
            is_compiled,
            device,
            trained_weights: trained_weights(&nodes),
            span,
            compiled_for: FxHashSet::default(),
        });
    }

    /// A step runs on inputs of which these are one replica's, or the largest of any. All replicas
    /// together have this many `rows`.
    fn note_run(&self, graph: &Graph, inputs: &[Spec], rows: u64, capacity: u64) {
        let Notes { record, steps, .. } = &mut *self.notes.borrow_mut();
        let Some(known) = steps.iter_mut().rfind(|known| known.graph.is_of(graph)) else { return };
        self.note_trained(known.device, known.trained_weights, rows);
        let mut step = known.position.and_then(|position| record.steps.get_mut(position));
        step.iter_mut().for_each(|step| step.runs += 1);
        let shapes =
            || inputs.iter().map(|input| input.shape.to_usizes().unwrap_or_default()).collect();
        if !known.is_compiled || !known.compiled_for.insert(shapes()) {
            return;
        }
        let mut pairs = graph.inputs().iter().zip(inputs);
        let varying = pairs.find(|(declared, _)| {
            declared.shape().dims().and_then(<[_]>::first) == Some(&Dim::Dynamic)
        });
        if let (Some(step), Some((_, batch))) =
            (step.filter(|step| step.device == Device::Tpu), varying)
        {
            let now =
                estimate(graph, Some(batch.shape.dim(0).known().map(|rows| rows as u64)), capacity);
            let both = step.memory.take().into_iter().chain(now);
            step.memory = both.max_by_key(|memory| (memory.padded_bytes, memory.unpadded_bytes));
        }
        let mut compilation = Compilation::default();
        (compilation.step, compilation.device) = (known.position.map(|it| it as u32), known.device);
        compilation.inputs = inputs.iter().take(MOST_TENSORS).map(tensor_record).collect();
        compilation.place = unlocated(known.span);
        record.compilation_count += 1;
        add(&mut record.compilations, MOST_COMPILATIONS, &mut record.is_partial, compilation);
    }
}

impl Tf {
    /// `name` is that of the program's function, if it is not one of Keras's own steps.
    pub(crate) fn note_step(&self, step: &Step, name: &str) {
        let recorder = &self.machine.ledger.recorder;
        if self.is_check() || recorder.knows(step.graph) {
            return;
        }
        let mut record = StepRecord::default();
        (record.name, record.device) = (name.into(), device_of(step.scope));
        record.replicas = step.scope.strategy().map_or(1, |strategy| strategy.replicas as u32);
        record.has_global_shapes = step.keras.is_some();
        let capacity = self.machine.target.tpu.core_bytes();
        record.memory = step
            .scope
            .is_tpu()
            .then(|| estimate(step.graph, step.rows_per_replica(), capacity))
            .flatten();
        let is_compiled =
            step.scope.is_tpu() || step.keras.is_some_and(|keras| keras.model.is_jit_compiled);
        recorder.add_step(step.graph, record, is_compiled, self.span());
    }

    /// One of Keras's steps is about to run on this global batch.
    pub fn note_batch(&self, graph: &Graph, scope: &Scope, batch: &[Tensor]) {
        let recorder = &self.machine.ledger.recorder;
        let replicas = scope.strategy().map_or(1, |strategy| strategy.replicas as u64);
        let rows = |tensor: &Tensor| rows_of(tensor.spec());
        if let (Some(_), Some(rows)) = (scope.strategy(), batch.first().and_then(rows)) {
            recorder.note_split(self.span(), shares(rows, replicas));
        }
        let share = |tensor: &Tensor| match rows(tensor) {
            Some(rows) => {
                self.with_batch(tensor, Dim::Known(rows.div_ceil(replicas) as i64)).spec().clone()
            }
            None => tensor.spec().clone(),
        };
        recorder.note_run(
            graph,
            &Vec::from_iter(batch.iter().map(share)),
            batch.iter().find_map(rows).unwrap_or(0),
            self.machine.target.tpu.core_bytes(),
        );
    }

    /// Notes each run of `graph` on replicas.
    pub(crate) fn step_observer(&self, graph: &Graph) -> Observer {
        let (ledger, graph, capacity) =
            (self.machine.ledger.clone(), graph.clone(), self.machine.target.tpu.core_bytes());
        Rc::new(move |replicas: &[&[Array]]| {
            let largest = |index: usize| {
                let each = replicas.iter().filter_map(|inputs| inputs.get(index));
                each.max_by_key(|input| input.element_count()).map(Array::spec)
            };
            let rows = |inputs: &&[Array]| inputs.iter().find_map(|input| rows_of(&input.spec()));
            let (inputs, rows) =
                (Vec::from_iter((0..).map_while(largest)), replicas.iter().filter_map(rows).sum());
            ledger.recorder.note_run(&graph, &inputs, rows, capacity);
        })
    }

    /// A `tf.function` is called from eager code. One that only hands work to replicas is no step.
    pub(crate) fn note_function_call(
        &self,
        function: &Value,
        traced: &Traced,
        inputs: &[Tensor],
        is_compiled: bool,
    ) {
        let (recorder, graph) = (&self.machine.ledger.recorder, &traced.graph);
        if !traced.has_run()
            && !recorder.knows(graph)
            && graph.nodes().iter().all(|node| node.op_name() != "TPUReplicate")
        {
            let mut record = StepRecord::default();
            (record.name, record.replicas) = (crate::function::name_of(function).to_string(), 1);
            recorder.add_step(graph, record, is_compiled, self.span());
        }
        let specs =
            Vec::from_iter(inputs.iter().filter(|_| is_compiled).map(|input| input.spec().clone()));
        let rows = inputs.iter().find_map(|input| rows_of(input.spec())).unwrap_or(0);
        recorder.note_run(graph, &specs, rows, 0);
    }
}
