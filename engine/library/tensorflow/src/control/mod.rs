//! Control flow in graphs: what AutoGraph converts, and the ops that a program can call itself.

mod autograph;
mod branch;
mod directives;
mod functional;
mod list;
mod repeat;
mod rows;

use std::cell::Cell;

use tpulab_python::{Held, Signal, exceptions::RECURSION_ERROR};
use tpulab_tensor::{Array, DType, Dim, Graph, Tensor};

pub(crate) use directives::{OF_TENSORFLOW, unconverted};
pub(crate) use functional::MEMBERS;
pub(crate) use list::list_part;

use crate::{
    Nest, Out, Tf, errors,
    parts::{Part, aligned},
    raise,
};

/// Below the tensor runtime's own limit, which it can only apply on the way out.
const DEEPEST_NESTING: usize = 40;

/// How many branches and loops enclose what is being traced.
#[derive(Default)]
struct Nesting {
    depth: Cell<usize>,
    /// One has been traced since the last eager code.
    has_closed: Cell<bool>,
}

impl Tf {
    /// As [`Tf::graph_of`], for an arm or a lap.
    async fn subgraph_of<T>(
        &self,
        body: impl Future<Output = Out<(Vec<Tensor>, T)>>,
    ) -> Out<(Graph, T)> {
        let nesting = self.vm.extension(Nesting::default);
        let depth = nesting.depth.get();
        if depth >= DEEPEST_NESTING {
            let sites = self.vm.call_sites();
            let repeats = |site| sites.iter().filter(|&other| other == site).count() > 2;
            let is_recursive = sites.iter().rev().take(4).any(repeats);
            return Err(match is_recursive {
                true => raise(&RECURSION_ERROR, "maximum recursion depth exceeded"),
                false => {
                    Signal::Limit(format!("control flow is nested over {DEEPEST_NESTING} deep"))
                        .into()
                }
            });
        }
        nesting.depth.set(depth + 1);
        let traced = self.graph_of(Box::pin(body)).await;
        nesting.depth.set(depth);
        nesting.has_closed.set(true);
        traced
    }

    /// A graph of what `body` gives.
    fn plain_graph(&self, body: impl FnOnce() -> Out<Vec<Tensor>>) -> Out<Graph> {
        self.begin_trace();
        let outputs = self.settle(body()).inspect_err(|_| self.abandon_trace())?;
        Ok(self.end_trace(&outputs)?)
    }

    /// TensorFlow has an error of its own for a tensor that has left a branch or a loop.
    pub(crate) fn leak_from_subgraph(&self) -> Option<Signal> {
        let message = "A tensor is out of scope and cannot be used here. Use return values, \
            explicit Python locals or TensorFlow collections to access it.";
        let has_closed = self.vm.extension(Nesting::default).has_closed.get();
        has_closed.then(|| Signal::Error(&errors::INACCESSIBLE_TENSOR, message.into()))
    }

    /// A stand-in for a tensor that nothing will read.
    fn zeros_for(&self, like: &Tensor) -> Tensor {
        let size = |dim: &Dim| dim.known().unwrap_or_default() as usize;
        let shape: Vec<usize> =
            like.shape().dims().map_or(vec![0], |it| it.iter().map(size).collect());
        self.constant(Array::zeros(like.dtype().unwrap_or(DType::F32), &shape))
    }

    /// `None` if there is no value.
    fn parts_held(&self, held: &Held) -> Out<Option<Nest<Part>>> {
        match held {
            Held::Value(value) | Held::Mark(value) => self.disassemble(value, true).map(Some),
            Held::Unbound | Held::Unused => Ok(None),
        }
    }
}

/// The first pair of tensors whose dtypes differ.
fn other_dtypes(first: &Nest<Part>, second: &Nest<Part>) -> Option<(DType, DType)> {
    let mut pairs = first.tensors().into_iter().zip(second.tensors());
    pairs.find_map(|(a, b)| a.dtype().zip(b.dtype()).filter(|(a, b)| a != b))
}

/// A tensor that has left a branch or a loop is no longer a likely cause of an error.
pub(crate) fn note_eager_code(tf: &Tf) {
    tf.vm.extension(Nesting::default).has_closed.set(false);
}
