//! Running a graph on several replicas, and the ops that know about replicas.

use super::control::effect_of;
use super::prelude::*;
use super::reduce::{kept_shape, reduced_axes};
use crate::replay::data_of;
use crate::{Graph, Reduction};

/// Sees each replica's arguments, whenever they are about to run.
pub type Observer = Rc<dyn Fn(&[&[Array]])>;

/// Its inputs are each replica's arguments in turn, then the captures.
struct Replicate {
    graph: Graph,
    count: usize,
    observer: Option<Observer>,
}

impl Replicate {
    fn arguments<'a, T>(&self, inputs: &'a [T], replica: usize) -> &'a [T] {
        let each = self.graph.inputs().len();
        &inputs[replica * each..][..each]
    }
}

impl Op for Replicate {
    fn name(&self) -> &str {
        "TPUReplicate"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        (0..self.count).try_for_each(|replica| {
            self.graph.check_arguments(inputs.op, self.arguments(inputs.tensors, replica))
        })?;
        Ok((0..self.count).flat_map(|_| self.graph.output_specs()).collect())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        if let Some(observe) = &self.observer {
            observe(&Vec::from_iter((0..self.count).map(|id| self.arguments(call.inputs, id))));
        }
        let _eager = call.rt.eagerly();
        let inputs = call.rt.constants(call.inputs);
        let captures = &inputs[self.count * self.graph.inputs().len()..];
        let copies =
            (0..self.count).map(|replica| [self.arguments(&inputs, replica), captures].concat());
        data_of(&call.rt.replay(&self.graph, copies.collect(), true)?.concat())
    }

    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
    fn effect(&self) -> Effect {
        effect_of(self.subgraphs())
    }
    fn subgraphs(&self) -> &[Graph] {
        std::slice::from_ref(&self.graph)
    }
}

struct ReplicaId;

impl Op for ReplicaId {
    fn name(&self) -> &str {
        "XlaReplicaId"
    }
    fn infer(&self, _: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![Spec::new(DType::I32, Shape::scalar())])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        Ok(vec![Array::scalar_i64(
            DType::I32,
            call.rt.0.replica.get().map_or(0, |replica| replica.id as i64),
        )])
    }

    fn effect(&self) -> Effect {
        Effect::Varies
    }
}

/// It goes by the name that it holds.
struct AllReduceSum(&'static str);

impl Op for AllReduceSum {
    fn name(&self) -> &str {
        self.0
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![Spec::new(inputs.dtype_where(0, DType::is_numeric)?, inputs.shape(0).clone())])
    }

    /// Replicas in lockstep never get here, so there is one replica or this is in a subgraph.
    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        match call.rt.0.replica.get() {
            Some(replica) if replica.count > 1 => {
                Err(Error::NotEmulated("an all-reduce inside a branch or loop of a replica".into()))
            }
            _ => Ok(call.inputs.to_vec()),
        }
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        backward.each(|_| rt.exchange_sum(backward.incoming()))
    }
    fn effect(&self) -> Effect {
        Effect::Varies
    }
    fn sums_across_replicas(&self) -> bool {
        true
    }
}

/// `axes` includes 0.
#[derive(Clone)]
struct ReplicaMean {
    replicas: usize,
    axes: Vec<i64>,
}

impl Op for ReplicaMean {
    fn name(&self) -> &str {
        "Mean"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::ReplicaMean { replicas: self.replicas, axes: &self.axes }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs
            .shape(0)
            .rank()
            .map(|rank| reduced_axes(inputs.op, Some(&self.axes), rank))
            .transpose()?;
        Ok(vec![Spec::new(inputs.dtype_where(0, DType::is_float)?, inputs.shape(0).clone())])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (x, rows) = (&call.inputs[0], call.shape()[0]);
        if call.count() == 0 {
            return Ok(vec![x.clone()]);
        }
        let (share_rows, kept) = (
            rows.div_ceil(self.replicas.max(1)),
            kept_shape(call.op, Some(&self.axes), x.shape())?,
        );
        let means = (0..rows).step_by(share_rows).map(|start| {
            let share = x.narrow(0, start, share_rows.min(rows - start))?;
            Reduction::Mean.to_shape(&share, &kept)?.broadcast(share.shape())
        });
        Ok(vec![Array::join(&means.collect::<Result<Vec<_>>>()?, 0, call.shape())?])
    }

    /// Averaging is an orthogonal projection, so it is its own transpose.
    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        backward.each(|_| rt.apply_one(Rc::new(self.clone()), &[backward.incoming()]))
    }
}

impl Runtime {
    /// Runs one copy of `graph` for each list of inputs, in lockstep, and gives each one's outputs.
    /// A mirrored variable takes only replica 0's writes.
    pub fn replicate(
        &self,
        graph: &Graph,
        per_replica_inputs: Vec<Vec<Tensor>>,
    ) -> Result<Vec<Vec<Tensor>>> {
        self.replicate_observed(graph, per_replica_inputs, None)
    }

    /// As [`replicate`](Self::replicate), with an observer of every run.
    pub fn replicate_observed(
        &self,
        graph: &Graph,
        per_replica_inputs: Vec<Vec<Tensor>>,
        observer: Option<Observer>,
    ) -> Result<Vec<Vec<Tensor>>> {
        let count = per_replica_inputs.len();
        let op: Rc<dyn Op> = Rc::new(Replicate { graph: graph.clone(), count, observer });
        if count == 0 {
            return Err(Error::invalid(op.name(), "there must be at least one replica"));
        }
        per_replica_inputs
            .iter()
            .try_for_each(|inputs| graph.check_arguments(op.name(), inputs))?;
        let inputs =
            per_replica_inputs.into_iter().flatten().chain(graph.captures().iter().cloned());
        let mut outputs = self.apply_owned(&op, inputs.collect())?.into_iter();
        Ok((0..count).map(|_| outputs.by_ref().take(graph.outputs().len()).collect()).collect())
    }

    /// An `int32` scalar; 0 outside [`replicate`](Self::replicate).
    pub fn replica_id(&self) -> Result<Tensor> {
        self.apply_one(Rc::new(ReplicaId), &[])
    }

    /// The sum of `x` over all replicas; `x` itself outside [`replicate`](Self::replicate).
    pub fn all_reduce_sum(&self, x: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(AllReduceSum("CrossReplicaSum")), &[x])
    }

    /// As [`all_reduce_sum`](Self::all_reduce_sum), under a name that tells it from an optimizer's
    /// sum of gradients.
    pub fn exchange_sum(&self, x: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(AllReduceSum("XlaAllReduce")), &[x])
    }

    /// Per-replica batch statistics of a global batch. Each replica in turn takes up to
    /// `ceil(rows / replicas)` rows; each element becomes the mean of its replica's share over
    /// axis 0 and `axes`. The result has the shape of `x`.
    pub fn replica_mean(&self, x: &Tensor, replicas: usize, axes: &[i64]) -> Result<Tensor> {
        let is_batch = |axis: i64| axis == 0 || x.rank().is_some_and(|rank| axis == -(rank as i64));
        let axes = axes.iter().copied().filter(|&axis| !is_batch(axis)).chain([0]).collect();
        self.apply_one(Rc::new(ReplicaMean { replicas, axes }), &[x])
    }
}
