//! Reverse-mode differentiation of recorded ops.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::op::{Backward, Effect, Op};
use crate::{Graph, Node, Result, Runtime, Tensor, Variable};

/// What a gradient is taken with respect to.
#[derive(Clone, Debug)]
pub enum Source {
    Tensor(Tensor),
    Variable(Variable),
}

impl Source {
    fn tensor(&self) -> &Tensor {
        match self {
            Source::Tensor(tensor) => tensor,
            Source::Variable(variable) => variable.handle(),
        }
    }
}

impl From<&Tensor> for Source {
    fn from(tensor: &Tensor) -> Source {
        Source::Tensor(tensor.clone())
    }
}

impl From<&Variable> for Source {
    fn from(variable: &Variable) -> Source {
        Source::Variable(variable.clone())
    }
}

struct Recording {
    watches_trainable: bool,
    /// What is watched, and what was computed from it.
    tracked: FxHashSet<u64>,
    variables: Vec<Variable>,
    nodes: Vec<Rc<Node>>,
}

impl Recording {
    fn watch_variable(&mut self, variable: &Variable) {
        if self.tracked.insert(variable.id()) {
            self.variables.push(variable.clone());
        }
    }
}

/// Records ops between [`Runtime::start_recording`] and [`Runtime::stop_recording`]. Clones share
/// the recording, and it can be differentiated any number of times.
#[derive(Clone)]
pub struct Tape(Rc<RefCell<Recording>>);

impl Default for Tape {
    fn default() -> Tape {
        Tape::new(true)
    }
}

impl Tape {
    /// With `watches_trainable`, a trainable variable is watched as soon as it is read.
    pub fn new(watches_trainable: bool) -> Tape {
        Tape(Rc::new(RefCell::new(Recording {
            watches_trainable,
            tracked: FxHashSet::default(),
            variables: Vec::new(),
            nodes: Vec::new(),
        })))
    }

    pub fn watch(&self, source: impl Into<Source>) {
        let mut recording = self.0.borrow_mut();
        match source.into() {
            Source::Tensor(tensor) => {
                recording.tracked.insert(tensor.id());
            }
            Source::Variable(variable) => recording.watch_variable(&variable),
        }
    }

    pub fn watched_variables(&self) -> Vec<Variable> {
        self.0.borrow().variables.clone()
    }

    /// Forgets everything, which frees the recorded tensors.
    pub fn reset(&self) {
        let mut recording = self.0.borrow_mut();
        recording.tracked.clear();
        recording.variables.clear();
        recording.nodes.clear();
    }

    /// The gradient of the sum of `targets` for each source; `None` where they are unconnected.
    pub fn gradient(
        &self,
        rt: &Runtime,
        targets: &[Tensor],
        sources: &[Source],
    ) -> Result<Vec<Option<Tensor>>> {
        let seeded = targets.iter().map(|target| Ok((target.clone(), rt.gradient_seed(target)?)));
        self.weighted_gradient(rt, &seeded.collect::<Result<Vec<_>>>()?, sources)
    }

    /// Like [`gradient`](Self::gradient), with each target paired with its own incoming gradient.
    pub fn weighted_gradient(
        &self,
        rt: &Runtime,
        targets: &[(Tensor, Tensor)],
        sources: &[Source],
    ) -> Result<Vec<Option<Tensor>>> {
        let source_ids: FxHashSet<u64> = {
            let tracked = &self.0.borrow().tracked;
            sources
                .iter()
                .map(Source::tensor)
                .filter(|source| source.may_be_float())
                .map(Tensor::id)
                .filter(|id| tracked.contains(id))
                .collect()
        };
        let mut reached = source_ids.clone();
        let mut nodes = self.0.borrow().nodes.clone();
        nodes.retain(|node| {
            let depends = node.inputs.iter().any(|input| reached.contains(&input.id()));
            if depends {
                reached.extend(
                    node.outputs.iter().filter(|output| output.may_be_float()).map(Tensor::id),
                );
            }
            depends
        });

        let mut totals = Totals::default();
        for (target, seed) in targets.iter().filter(|(target, _)| reached.contains(&target.id())) {
            totals.add(rt, target, seed.clone())?;
        }
        for node in nodes.iter().rev() {
            let take = |output: &Tensor| match source_ids.contains(&output.id()) {
                true => totals.0.get(&output.id()).cloned(),
                false => totals.0.remove(&output.id()),
            };
            let gradients: Vec<Option<Tensor>> = node.outputs.iter().map(take).collect();
            if gradients.iter().all(Option::is_none) {
                continue;
            }
            let wanted: Vec<bool> =
                node.inputs.iter().map(|input| reached.contains(&input.id())).collect();
            let backward = Backward {
                inputs: &node.inputs,
                outputs: &node.outputs,
                gradients: &gradients,
                wanted: &wanted,
            };
            rt.as_recorded(node.site, node.device_numerics, || {
                let results =
                    node.op.gradient(rt, &backward)?.into_iter().zip(&node.inputs).zip(&wanted);
                results
                    .filter_map(|((gradient, input), &wanted)| {
                        Some((input, gradient.filter(|_| wanted)?))
                    })
                    .try_for_each(|(input, gradient)| totals.add(rt, input, gradient))
            })?;
        }
        Ok(sources.iter().map(|source| totals.0.get(&source.tensor().id()).cloned()).collect())
    }
}

/// The gradient gathered so far for each tensor.
#[derive(Default)]
struct Totals(FxHashMap<u64, Tensor>);

impl Totals {
    fn add(&mut self, rt: &Runtime, of: &Tensor, gradient: Tensor) -> Result<()> {
        let total = match self.0.remove(&of.id()) {
            Some(earlier) => rt.add(&earlier, &gradient)?,
            None => gradient,
        };
        self.0.insert(of.id(), total);
        Ok(())
    }
}

impl Runtime {
    /// Records on `tape` the ops of the current trace, or eager ops if there is none.
    pub fn start_recording(&self, tape: &Tape) {
        self.stop_recording(tape);
        self.with_frame(|frame| frame.tapes.push(tape.clone()));
    }

    pub fn stop_recording(&self, tape: &Tape) {
        self.with_frame(|frame| frame.tapes.retain(|open| !Rc::ptr_eq(&open.0, &tape.0)));
    }

    pub(crate) fn record(&self, op: &Rc<dyn Op>, inputs: &[Tensor], outputs: &[Tensor]) {
        let tapes = self.with_frame(|frame| frame.tapes.clone());
        if tapes.is_empty() || !outputs.iter().any(Tensor::may_be_float) {
            return;
        }
        let inner_reads = op
            .subgraphs()
            .iter()
            .flat_map(Graph::live_nodes)
            .filter(|node| node.effect() != Effect::Writes)
            .filter_map(Node::variable);
        let variables: Vec<&Variable> = op.variable().into_iter().chain(inner_reads).collect();
        let node = Rc::new(Node {
            op: op.clone(),
            inputs: inputs
                .iter()
                .chain(variables.iter().map(|variable| variable.handle()))
                .cloned()
                .collect(),
            outputs: outputs.to_vec(),
            site: self.site(),
            device_numerics: self.device_numerics(),
        });
        for tape in tapes {
            let mut recording = tape.0.borrow_mut();
            if recording.watches_trainable {
                variables
                    .iter()
                    .filter(|variable| variable.trainable())
                    .for_each(|variable| recording.watch_variable(variable));
            }
            if node.inputs.iter().any(|input| recording.tracked.contains(&input.id())) {
                recording
                    .tracked
                    .extend(outputs.iter().filter(|output| output.may_be_float()).map(Tensor::id));
                recording.nodes.push(node.clone());
            }
        }
    }
}
