//! The trait that declares an op in one place, and what each of its parts is given.

use crate::array::element_count;
use crate::shape::resolve_axis;
use crate::{
    Array, DType, Dim, Error, Graph, Kind, Result, Runtime, Shape, Spec, Tensor, Variable,
};

/// What an op depends on or changes, beyond its inputs and outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Pure,
    /// Reads a variable: never folded, but the same on every replica.
    Reads,
    /// Gives each call or replica its own result, as a random op does.
    Varies,
    /// Runs even if nothing uses its outputs.
    Writes,
}

/// One gradient for each input. Missing ones at the end count as `None`.
pub type Gradients = Vec<Option<Tensor>>;

pub trait Op {
    /// TensorFlow's name for the op.
    fn name(&self) -> &str;

    fn kind(&self) -> Kind<'_> {
        Kind::Other
    }

    /// The output specs. It must reject whatever the kernel cannot take, and must never fail on
    /// a fact that is not known.
    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>>;

    /// Computes the outputs, of inputs that have passed [`infer`](Self::infer).
    fn run(&self, call: &Call) -> Result<Vec<Array>>;

    /// By default an op has a gradient in TensorFlow that is not emulated: a check sees its spec,
    /// and a run stops.
    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let incoming: Vec<&Tensor> = backward.gradients.iter().flatten().collect();
        let name = format!("the gradient of {}", self.name());
        backward.each(|index| {
            Ok(rt
                .unemulated(&name, &incoming, vec![backward.inputs[index].spec().clone()])?
                .remove(0))
        })
    }

    /// The elements of a short integer result, where they follow without running the kernel.
    fn partial_value(&self, _inputs: &Inputs) -> Option<Vec<Dim>> {
        None
    }

    /// Whether the kernel takes no time or memory on these inputs, however large they are.
    fn is_free(&self, _inputs: &[Array]) -> bool {
        false
    }

    /// Whether each output element depends only on the input elements broadcast to its place.
    fn is_elementwise(&self) -> bool {
        false
    }

    fn effect(&self) -> Effect {
        Effect::Pure
    }

    /// The variable that it reads or writes.
    fn variable(&self) -> Option<&Variable> {
        None
    }

    fn subgraphs(&self) -> &[Graph] {
        &[]
    }

    /// Whether replicas running in lockstep sum its input.
    fn sums_across_replicas(&self) -> bool {
        false
    }
}

/// An op's inputs during inference, with the checks that ops share.
pub struct Inputs<'a> {
    pub op: &'a str,
    pub tensors: &'a [Tensor],
    pub tracing: bool,
}

impl Inputs<'_> {
    pub fn shape(&self, index: usize) -> &Shape {
        self.tensors[index].shape()
    }

    pub fn dtype(&self, index: usize) -> Option<DType> {
        self.tensors[index].dtype()
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::shape(self.op, message)
    }

    /// The dtype of one input, which must be `allowed`.
    pub fn dtype_where(&self, index: usize, allowed: fn(DType) -> bool) -> Result<Option<DType>> {
        self.shared_dtype(index..index + 1, allowed)
    }

    /// The dtype that these inputs must share.
    pub fn shared_dtype(
        &self,
        indices: std::ops::Range<usize>,
        allowed: fn(DType) -> bool,
    ) -> Result<Option<DType>> {
        let mut known = indices.filter_map(|index| Some((index, self.dtype(index)?)));
        let Some((_, expected)) = known.next() else { return Ok(None) };
        match known.find(|&(_, found)| found != expected) {
            Some((input, found)) => {
                Err(Error::DTypeMismatch { op: self.op.into(), input, expected, found })
            }
            None if allowed(expected) => Ok(Some(expected)),
            None => Err(Error::unsupported(self.op, expected)),
        }
    }

    pub fn expect_dtype(&self, input: usize, expected: Option<DType>) -> Result<()> {
        match (expected, self.dtype(input)) {
            (Some(expected), Some(found)) if expected != found => {
                Err(Error::DTypeMismatch { op: self.op.into(), input, expected, found })
            }
            _ => Ok(()),
        }
    }

    /// The dimensions of an input that must have rank `N`.
    pub fn dims<const N: usize>(&self, index: usize) -> Result<[Dim; N]> {
        let shape = self.shape(index);
        match shape.rank() {
            Some(rank) if rank != N => {
                Err(self.error(format!("Shape must be rank {N} but is rank {rank}")))
            }
            _ => Ok(std::array::from_fn(|axis| shape.dim(axis as i64 - N as i64))),
        }
    }

    /// The dimensions of an input that must have this rank.
    pub fn dims_of_rank(&self, index: usize, rank: usize) -> Result<Vec<Dim>> {
        let shape = self.shape(index);
        match shape.rank() {
            Some(found) if found != rank => {
                Err(self.error(format!("Shape must be rank {rank} but is rank {found}")))
            }
            _ => Ok((-(rank as i64)..0).map(|axis| shape.dim(axis)).collect()),
        }
    }

    pub fn axis(&self, axis: i64, rank: usize) -> Result<usize> {
        axis_of(self.op, axis, rank)
    }

    pub fn same_dim(&self, a: Dim, b: Dim) -> Result<Dim> {
        a.merge(b)
            .ok_or_else(|| self.error(format!("Dimensions must be equal, but are {a} and {b}")))
    }

    pub fn same_shape(&self, a: &Shape, b: &Shape) -> Result<Shape> {
        a.merge(b).ok_or_else(|| self.error(format!("Shapes {a} and {b} are incompatible")))
    }

    pub fn broadcast(&self, a: &Shape, b: &Shape) -> Result<Shape> {
        a.broadcast(b).ok_or_else(|| Error::Broadcast {
            op: self.op.into(),
            a: a.clone(),
            b: b.clone(),
        })
    }

    /// The shape that an integer vector spells out. It may hold negative numbers.
    pub fn spelled_shape(&self, index: usize) -> Result<Shape> {
        self.dtype_where(index, DType::is_integer)?;
        let tensor = &self.tensors[index];
        match tensor.partial_value() {
            Some(dims) => Ok(dims.into()),
            None if tensor.rank().is_some_and(|rank| rank > 1) => {
                Err(self
                    .error(format!("a shape must be a vector, not of shape {}", tensor.shape())))
            }
            None if tensor.shape().is_fully_known() => {
                Err(self.error("the shape has too many dimensions"))
            }
            None => Ok(tensor.shape().unranked()),
        }
    }

    /// The shape that a vector of non-negative integers spells out.
    pub fn requested_shape(&self, index: usize) -> Result<Shape> {
        let shape = self.spelled_shape(index)?;
        match shape.dims().unwrap_or_default().iter().find(|dim| dim.known().is_some_and(|n| n < 0))
        {
            Some(negative) => Err(self.error(format!("Dimension {negative} must be >= 0"))),
            None => Ok(shape),
        }
    }
}

fn axis_of(op: &str, axis: i64, rank: usize) -> Result<usize> {
    resolve_axis(axis, rank).ok_or_else(|| {
        Error::shape(op, format!("axis {axis} is out of bounds for a tensor of rank {rank}"))
    })
}

/// What a kernel is given. The runtime has already charged for reading the inputs and writing
/// the outputs.
pub struct Call<'a> {
    pub rt: &'a Runtime,
    pub op: &'a str,
    pub inputs: &'a [Array],
    /// The inferred shape of each output; empty where it depends on the data.
    pub shapes: &'a [Vec<usize>],
}

impl Call<'_> {
    /// The dtype of the first input.
    pub fn dtype(&self) -> DType {
        self.inputs[0].dtype()
    }

    /// The shape of the first output.
    pub fn shape(&self) -> &[usize] {
        &self.shapes[0]
    }

    /// The element count of the first output.
    pub fn count(&self) -> usize {
        element_count(self.shape()) as usize
    }

    pub fn axis(&self, axis: i64, rank: usize) -> Result<usize> {
        axis_of(self.op, axis, rank)
    }
}

/// What a gradient is given.
pub struct Backward<'a> {
    /// The op's inputs, then a stand-in for each variable that it reads.
    pub inputs: &'a [Tensor],
    pub outputs: &'a [Tensor],
    /// The gradient of each output; at least one is present.
    pub gradients: &'a [Option<Tensor>],
    /// Which inputs need a gradient.
    pub wanted: &'a [bool],
}

impl Backward<'_> {
    /// The gradient of an op's only output.
    pub fn incoming(&self) -> &Tensor {
        self.gradients.iter().flatten().next().unwrap_or(&self.outputs[0])
    }

    /// The gradient of one output, or zeros if nothing used it.
    pub fn incoming_or_zeros(&self, rt: &Runtime, output: usize) -> Result<Tensor> {
        self.gradients[output].clone().map_or_else(|| rt.zeros_like(&self.outputs[output]), Ok)
    }

    /// Computes the gradient of each input that needs one.
    pub fn each(&self, mut gradient: impl FnMut(usize) -> Result<Tensor>) -> Result<Gradients> {
        each_wanted(self.wanted, &mut gradient)
    }
}

fn each_wanted(
    wanted: &[bool],
    gradient: &mut dyn FnMut(usize) -> Result<Tensor>,
) -> Result<Gradients> {
    wanted
        .iter()
        .enumerate()
        .map(|(index, wanted)| wanted.then(|| gradient(index)).transpose())
        .collect()
}
