//! Compiling a graph for the arguments that it keeps being given.
//!
//! The graph is traced again with their shapes, which settles the shapes of its nodes and folds the
//! arithmetic on them. [`build`] turns that into a [`Program`]: steps that call kernels directly,
//! with each run of elementwise ops, and the assignments that end it, fused into a [`chain`].
//!
//! A program gives the bits that a plain replay gives, except that a chain stores a subnormal
//! number in a variable as zero.

mod build;
mod chain;
mod program;
mod prune;

use std::cell::RefCell;
use std::rc::Rc;

use program::Program;

use crate::{Array, Graph, Mode, Result, Runtime, Spec, Tensor};

/// A graph whose arguments keep changing shape is compiled for only the first of them.
const MOST_SIGNATURES: usize = 32;

/// Who runs a program.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Alone,
    /// This many replicas, in lockstep.
    Replicas(usize),
    /// One replica, in a branch or loop of its own.
    WithinReplica,
}

enum Stage {
    /// A graph that runs once is not worth compiling.
    Seen,
    Compiled(Rc<Program>),
    Refused,
}

struct Entry {
    place: Place,
    device_numerics: bool,
    /// An array of each argument's spec, which holds none of its data.
    arguments: Vec<Array>,
    stage: Stage,
}

/// What a graph has been compiled to.
#[derive(Default)]
pub(crate) struct Programs(RefCell<Vec<Entry>>);

fn fits(arguments: &[Tensor], like: &[Array]) -> bool {
    let same = |(tensor, like): (&Tensor, &Array)| {
        tensor
            .data()
            .is_some_and(|data| data.dtype() == like.dtype() && data.shape() == like.shape())
    };
    arguments.len() == like.len() && arguments.iter().zip(like).all(same)
}

/// Whether each eager capture is given as itself, and replicas are given the same captures.
fn keeps_captures(graph: &Graph, copies: &[Vec<Tensor>]) -> bool {
    graph.captures().iter().zip(graph.inputs().len()..).all(|(capture, index)| {
        let given = |copy: usize| copies[copy].get(index);
        let is_itself = |own: &Array| {
            given(0).and_then(Tensor::data).is_some_and(|data| data.shares_storage(own))
        };
        capture.data().is_none_or(is_itself)
            && (1..copies.len()).all(|copy| given(copy).map(Tensor::id) == given(0).map(Tensor::id))
    })
}

impl Runtime {
    /// What [`replay`](Self::replay) gives, if a compiled program can give it.
    pub(crate) fn replay_compiled(
        &self,
        graph: &Graph,
        copies: &[Vec<Tensor>],
        as_replicas: bool,
    ) -> Option<Result<Vec<Vec<Tensor>>>> {
        let place = match copies.len() {
            count @ 1.. if as_replicas => Place::Replicas(count),
            1 if self.0.replica.get().is_some() => Place::WithinReplica,
            1 => Place::Alone,
            _ => return None,
        };
        let is_watched = self.with_frame(|frame| frame.trace.is_some() || !frame.tapes.is_empty());
        if self.mode() != Mode::Cpu || is_watched || !keeps_captures(graph, copies) {
            return None;
        }
        let program = self.program_for(graph, copies, place)?;
        let tensor = |(array, like): (Array, &Tensor)| {
            self.as_recorded(like.dtype_origin(), false, || self.constant(array))
        };
        let tensors =
            |arrays: Vec<Array>| arrays.into_iter().zip(graph.outputs()).map(tensor).collect();
        Some(program.run(self, copies).map(|outputs| outputs.into_iter().map(tensors).collect()))
    }

    fn program_for(
        &self,
        graph: &Graph,
        copies: &[Vec<Tensor>],
        place: Place,
    ) -> Option<Rc<Program>> {
        let (mut entries, device_numerics) =
            (graph.0.programs.0.borrow_mut(), self.device_numerics());
        let known = entries.iter().position(|entry| {
            (entry.place, entry.device_numerics) == (place, device_numerics)
                && fits(&copies[0], &entry.arguments)
        });
        let Some(known) = known else {
            if entries.len() < MOST_SIGNATURES {
                let like = |tensor: &Tensor| {
                    tensor.data().map(|data| Array::zeros(data.dtype(), data.shape()))
                };
                let arguments = copies[0].iter().map(like).collect::<Option<_>>()?;
                entries.push(Entry { place, device_numerics, arguments, stage: Stage::Seen });
            }
            return None;
        };
        let entry = &mut entries[known];
        if !copies[1..].iter().all(|arguments| fits(arguments, &entry.arguments)) {
            return None;
        }
        if matches!(&entry.stage, Stage::Compiled(program) if program.is_stale()) {
            entry.stage = Stage::Seen;
        }
        if let Stage::Seen = entry.stage {
            entry.stage = match self.specialize(graph, entry.arguments.iter().map(Array::spec)) {
                Ok((special, arguments)) => {
                    build::program(&special, &arguments, graph.inputs().len(), place)
                        .map_or(Stage::Refused, |program| Stage::Compiled(program.into()))
                }
                Err(_) => Stage::Refused,
            };
        }
        match &entry.stage {
            Stage::Compiled(program) => Some(program.clone()),
            _ => None,
        }
    }

    /// The graph traced for arguments of these specs, and the tensors that stand for them in it.
    fn specialize(
        &self,
        graph: &Graph,
        specs: impl Iterator<Item = Spec>,
    ) -> Result<(Graph, Vec<Tensor>)> {
        let (_eager, failed_site) = (self.eagerly(), self.failed_site());
        self.begin_trace();
        let stand_in = |(own, spec): (&Tensor, Spec)| match own.data() {
            Some(_) => Ok(own.clone()),
            None => self.placeholder(spec),
        };
        let own = graph.inputs().iter().chain(graph.captures());
        let arguments = own.zip(specs).map(stand_in).collect::<Result<Vec<_>>>()?;
        let outputs = self.replay(graph, vec![arguments.clone()], false);
        self.0.failed_site.set(failed_site);
        Ok((self.end_trace(&outputs?.concat())?, arguments))
    }
}
