//! Sums a dataset's stages up for the rules.

use tpulab_events::{Batching, Event, Length, Pipeline, Scope, span_of};
use tpulab_python::{Span, Value};
use tpulab_tensor::{DType, Effect, Graph, Node, Shape, Tensor};

use super::{Dataset, Stage};
use crate::{Nest, Out, TensorObject, Tf, Traced};

impl Dataset {
    /// This stage and all that it reads from, nearest first.
    pub(super) fn stages(&self) -> Vec<&Dataset> {
        std::iter::once(self).chain(self.inputs.iter().flat_map(|input| input.stages())).collect()
    }

    /// The place of an op with one of these names, if this stage applies one.
    fn applies(&self, ops: &[&str]) -> Option<Span> {
        self.functions()
            .flat_map(|function| function.graph.live_nodes())
            .find(|node| ops.contains(&node.op_name()))
            .map(|node| span_of(node.site()))
    }

    /// The functions that this stage applies.
    pub(super) fn functions(&self) -> impl Iterator<Item = &Traced> {
        let own = match &self.stage {
            Stage::Map(function) | Stage::Filter(function) => Some(function),
            _ => None,
        };
        own.into_iter().chain(self.functions.iter().map(|function| &**function))
    }

    /// Whether making an element could read or write the variables of `step`.
    pub fn may_see(&self, step: &Graph) -> bool {
        let variables = step.variables();
        let sees = |node: &Node| match node.variable() {
            Some(own) => variables.iter().any(|other| other.id() == own.id()),
            None => node.effect() == Effect::Writes,
        };
        self.stages().into_iter().any(|stage| {
            matches!(stage.stage, Stage::Python)
                || stage.functions().flat_map(|function| function.graph.live_nodes()).any(sees)
        })
    }

    pub fn pipeline(&self) -> Pipeline {
        let stages = self.stages();
        let find =
            |look: &dyn Fn(&Dataset) -> Option<Span>| stages.iter().find_map(|stage| look(stage));
        let opens_files = find(&|stage| {
            stage
                .applies(&["ReadFile"])
                .or(matches!(stage.stage, Stage::Records).then_some(stage.made_at?))
        });
        let local_file =
            stages.iter().find_map(|stage| Some((stage.made_at?, stage.local_path.clone()?)));
        let is_mapped =
            stages.iter().any(|stage| matches!(stage.stage, Stage::Map(_) | Stage::Other(_)));
        Pipeline {
            length: self.length,
            batching: self.batching(),
            repeated_at: find(&|stage| {
                stage.made_at.filter(|_| matches!(stage.stage, Stage::Repeat(None)))
            }),
            python_at: find(&|stage| {
                stage
                    .applies(&["EagerPyFunc", "PyFunc"])
                    .or(stage.made_at.filter(|_| matches!(stage.stage, Stage::Python)))
            }),
            local_file: local_file.filter(|_| opens_files.is_some()),
            ragged_at: find(&|stage| stage.ragged_at).filter(|_| !is_mapped),
        }
    }

    /// The last `batch`, if nothing after it can have changed the batches.
    fn batching(&self) -> Option<Batching> {
        let input = self.inputs.first()?;
        match &self.stage {
            Stage::Batch { size, drop_remainder } => {
                let samples =
                    if let (Length::Known(samples), false) = (input.length, drop_remainder) {
                        Some(samples)
                    } else {
                        None
                    };
                Some(Batching { size: *size, samples, at: self.made_at })
            }
            Stage::Unbatch | Stage::Other(_) => None,
            _ => input.batching().filter(|batching| {
                let rows =
                    self.element.leaves().first().and_then(|leaf| leaf.shape().dim(0).known());
                rows.is_none_or(|rows| rows as u64 == batching.size)
            }),
        }
    }

    /// Tensors like those that each element certainly holds.
    pub fn tensors(&self, tf: &Tf) -> Vec<Tensor> {
        let held = match &self.element {
            Nest::Unknown(Value::Unknown(element)) => &element.holds[..],
            _ => &[],
        };
        let held = held
            .iter()
            .filter_map(Value::payload::<TensorObject>)
            .map(|held| tf.abstract_like(&held.tensor, Shape::Opaque));
        self.element.leaves().into_iter().cloned().chain(held).collect()
    }

    /// The least and greatest number in each leaf, where all of its data is at hand and unchanged.
    pub fn ranges(&self) -> Vec<Option<(f64, f64)>> {
        let range = |whole: &Tensor| {
            // Labels and ids have at most one axis beside the samples'.
            let data = whole.known_value().filter(|data| {
                data.rank() <= 2 && data.dtype() != DType::String && !data.is_uniform()
            })?;
            data.f64s()
                .ok()?
                .iter()
                .map(|&value| (value, value))
                .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        };
        match (&self.stage, self.inputs.first()) {
            (Stage::Slices(whole), _) => whole.iter().map(range).collect(),
            (
                Stage::Batch { .. }
                | Stage::Shuffle { .. }
                | Stage::Repeat(_)
                | Stage::Cache(_)
                | Stage::Unchanged,
                Some(input),
            ) => input.ranges(),
            _ => Vec::new(),
        }
    }

    /// Tells the rules that the pipeline is about to be read, and its functions to run.
    pub fn announce(&self, tf: &Tf) -> Out<()> {
        let _eager = tf.eagerly();
        tf.emit(&Event::DatasetRead { data: &self.pipeline(), is_on_cluster: tf.is_on_cluster() })?;
        self.stages()
            .into_iter()
            .rev()
            .flat_map(Dataset::functions)
            .try_for_each(|function| function.announce(tf))
    }

    /// Tells the rules that its batches go to the replicas of `scope`.
    pub fn announce_distribution(&self, tf: &Tf, scope: &Scope) -> Out<()> {
        tf.emit(&Event::DatasetDistributed { data: &self.pipeline(), scope })?;
        if !tf.is_check() && super::packing::is_packed(tf, &self.element) {
            return Err(crate::lacks(
                "a model or a strategy that is fed ragged tensors or windows",
            ));
        }
        Ok(())
    }
}
