//! Ops of which a check knows only the name, the dtype and the shape.

use tpulab_python::{Args, Value};
use tpulab_tensor::{DType, Dim, Shape, Spec, Tensor};

use crate::{Out, Tf};

/// Gives an op's result from its arguments, of which the first is also given as a tensor.
pub(crate) type Inference = fn(&Tf, &Args, &Tensor) -> Out<Spec>;

/// A table of such ops: signatures, then TensorFlow's name for the op, and its [`Inference`].
macro_rules! recorded {
    ($($($signature:literal)+ => $name:literal $infer:expr;)*) => {
        &[tpulab_python::Member::CheckOnly(&[$($($crate::op!($signature, |tf, args| $crate::ops::recorded::record(tf, args, $name, $infer)),)+)*])]
    };
}
pub(crate) use recorded;

/// Like [`recorded!`], with the function by which a run computes each op after its inference.
macro_rules! computed {
    ($($($signature:literal)+ => $name:literal $infer:expr, $compute:expr;)*) => {
        &[$($($crate::op!($signature, |tf, args| {
            if tf.is_check() {
                return $crate::ops::recorded::record(tf, args, $name, $infer);
            }
            let compute: fn(&$crate::Tf, &tpulab_python::Args, &tpulab_tensor::Tensor) -> $crate::Out<tpulab_tensor::Tensor> = $compute;
            compute(tf, args, &tf.tensor(&args[0])?)
        }),)+)*]
    };
}
pub(crate) use computed;

pub(crate) fn record(tf: &Tf, args: &Args, name: &str, infer: Inference) -> Out<Tensor> {
    let first = tf.tensor(&args[0])?;
    let spec = tf.if_known(infer(tf, args, &first))?.unwrap_or_else(Spec::opaque);
    let others = tf.tensors_among(args.values().skip(1))?;
    tf.opaque_op(name, &Vec::from_iter([&first].into_iter().chain(&others)), spec)
}

pub(crate) fn same(_: &Tf, _: &Args, x: &Tensor) -> Out<Spec> {
    Ok(x.spec().clone())
}

pub(crate) fn same_dtype(_: &Tf, _: &Args, x: &Tensor) -> Out<Spec> {
    Ok(Spec::new(x.dtype(), Shape::Opaque))
}

pub(crate) fn same_rank(_: &Tf, _: &Args, x: &Tensor) -> Out<Spec> {
    Ok(Spec::new(x.dtype(), of_rank(x.rank())))
}

pub(crate) fn each_as(dtype: impl Into<Option<DType>>, x: &Tensor) -> Out<Spec> {
    Ok(Spec::new(dtype, x.shape().clone()))
}

/// A shape of which at most the rank is known.
pub(crate) fn of_rank(rank: Option<usize>) -> Shape {
    rank.map_or(Shape::Opaque, |rank| vec![Dim::Opaque; rank].into())
}

/// `shape` with `dims` in the place of the `count` axes from `axis` on, which may be negative.
pub fn spliced(shape: &Shape, axis: i64, count: usize, dims: &[Dim]) -> Shape {
    let splice = |all: &[Dim]| {
        let at = usize::try_from(if axis < 0 { axis + all.len() as i64 } else { axis }).ok()?;
        Some([all.get(..at)?, dims, all.get(at.checked_add(count)?..)?].concat().into())
    };
    shape.dims().and_then(splice).unwrap_or(Shape::Opaque)
}

/// `shape` with more axes at its end.
pub fn extended(shape: &Shape, dims: &[Dim]) -> Shape {
    shape.dims().map_or(Shape::Opaque, |leading| [leading, dims].concat().into())
}

impl Tf {
    /// Like [`Tf::opaque_op`], for a case that a run leaves to the op's form in Python.
    pub(crate) fn uncomputed(&self, name: &str, inputs: &[&Tensor], output: Spec) -> Out<Tensor> {
        if self.is_check() { self.opaque_op(name, inputs, output) } else { Err(crate::lacks(name)) }
    }

    /// The tensors in these arguments, on which a recorded op depends.
    pub(crate) fn tensors_among<'a>(
        &self,
        values: impl Iterator<Item = &'a Value>,
    ) -> Out<Vec<Tensor>> {
        let mut tensors = Vec::new();
        for value in values {
            for leaf in crate::Nest::of(&self.vm, value)?.values() {
                if self.is_tensor(leaf) || leaf.is_unknown() {
                    tensors.push(self.tensor(leaf)?);
                }
            }
        }
        Ok(tensors)
    }

    /// An argument that gives the length of an axis.
    pub fn dim(&self, size: &Value) -> Out<Dim> {
        Ok(self.integers(size)?.as_dim())
    }

    /// The shape that an argument spells out. What is negative in it is left open.
    pub(crate) fn spelled(&self, sizes: &Value) -> Out<Shape> {
        let open =
            |dim: Dim| if dim.known().is_some_and(|size| size < 0) { Dim::Opaque } else { dim };
        Ok(self
            .sizes(sizes)?
            .partial_value()
            .map_or(Shape::Opaque, |dims| dims.into_iter().map(open).collect()))
    }

    /// A length that depends on data: TensorFlow lacks it in a graph, and has it eagerly.
    pub(crate) fn data_dependent(&self) -> Dim {
        if self.is_tracing() { Dim::Dynamic } else { Dim::Opaque }
    }

    /// A dtype argument, unless a check cannot tell it.
    pub(crate) fn dtype_if_known(&self, dtype: &Value) -> Out<Option<DType>> {
        self.if_known(self.dtype(dtype))
    }
}
