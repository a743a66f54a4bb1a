//! What an op computes, in terms that a compiler of graphs can act on.

use crate::{Binary, Comparison, LstmOptions, Reduction, Unary, Update};

/// An op's description of itself. Shapes and dtypes are those of its node's tensors. An input that
/// is not mentioned only decides the output's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind<'a> {
    Unary(Unary),
    Binary(Binary),
    Compare(Comparison),
    /// The second input where the first holds, else the third.
    Select,
    Cast,
    /// The first input's elements in their order, under the output's shape. Identities are too.
    Reshape,
    /// The first input, broadcast to the output's shape.
    Broadcast,
    /// The first input, summed over the axes along which the output broadcasts to it.
    SumToShape,
    /// Over every axis if `axes` is `None`. An axis may be negative, here and below.
    Reduce {
        reduction: Reduction,
        axes: Option<&'a [i64]>,
    },
    /// Follows from its input's shape, whatever the elements are.
    Measure,
    MatMul {
        transpose_a: bool,
        transpose_b: bool,
    },
    Softmax {
        axis: i64,
        log: bool,
    },
    /// The first position of the greatest element along the axis, or of the least. NaN wins.
    ArgExtreme {
        axis: i64,
        greatest: bool,
    },
    /// The first input holds the classes.
    OneHot {
        axis: i64,
    },
    /// The slices of the first input along the axis, at the positions that the second holds.
    Gather {
        axis: i64,
    },
    /// The first input, with the third added where a gather at the second would read.
    ScatterAdd {
        axis: i64,
    },
    /// Each element becomes the mean over `axes`, which include 0, of its replica's share of rows.
    ReplicaMean {
        replicas: usize,
        axes: &'a [i64],
    },
    /// Rearranges elements without looking at them, as a transpose, slice or join does. The first
    /// `sources` inputs, or all if there are fewer, hold the elements. The rest say where they go.
    Move {
        sources: usize,
    },
    /// From x, the kernel, the recurrent kernel, the bias, h and c, it gives the sequence, h, c and
    /// a tensor that only its gradient reads.
    Lstm(LstmOptions),
    /// From the LSTM's six inputs, its first and last outputs, and the gradients of the sequence,
    /// h and c, it gives the gradients of the six.
    LstmGradient(LstmOptions),
    /// Gives the value of its node's variable.
    Read,
    /// Updates its node's variable with its input.
    Assign(Update),
    /// Only its own kernel can compute it.
    Other,
}
