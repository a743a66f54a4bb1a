//! Counts the training that a run really did, for a grader.

use rustc_hash::FxHashSet;
use tpulab_report::Device;
use tpulab_tensor::{Effect, Node, Variable};

use super::Recorder;
use crate::Tf;

/// All the steps that trained one number of weights in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Training {
    pub device: Device,
    pub weights: u64,
    /// Over all steps and replicas.
    pub examples: u64,
}

pub(super) fn trained(node: &Node) -> Option<&Variable> {
    node.variable().filter(|variable| node.effect() == Effect::Writes && variable.trainable())
}

/// The weights that a step changes after it has taken a gradient.
pub(super) fn trained_weights(nodes: &[&Node]) -> u64 {
    let backward = nodes.iter().skip_while(|node| node.op_name() != "Gradient");
    weights_of(backward.filter_map(|node| trained(node)))
}

fn weights_of<'a>(variables: impl IntoIterator<Item = &'a Variable>) -> u64 {
    let mut seen = FxHashSet::default();
    let distinct = variables.into_iter().filter(|variable| seen.insert(variable.id()));
    let sizes = distinct.filter_map(|variable| variable.spec().shape.to_usizes());
    sizes.map(|sizes| sizes.iter().map(|&size| size as u64).product::<u64>()).sum()
}

impl Recorder {
    pub fn take_trainings(&self) -> Vec<Training> {
        self.trainings.take()
    }

    pub(super) fn note_trained(&self, device: Device, weights: u64, examples: u64) {
        if weights == 0 {
            return;
        }
        let mut trainings = self.trainings.borrow_mut();
        match trainings.iter_mut().find(|it| (it.device, it.weights) == (device, weights)) {
            Some(same) => same.examples += examples,
            None => trainings.push(Training { device, weights, examples }),
        }
    }
}

impl Tf {
    /// For training that goes through no step of the record.
    pub fn note_host_training(&self, variables: &[Variable], examples: u64) {
        self.machine.ledger.recorder.note_trained(Device::Host, weights_of(variables), examples);
    }
}
