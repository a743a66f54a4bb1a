//! Reductions over any set of axes.

use super::prelude::*;
use crate::Binary;
use crate::array::element_count;

super::family! {
    /// A reduction over the given axes, or over all if they are `None`.
    Reduction via reduce(x: &Tensor, axes: Option<&[i64]>, keepdims: bool) {
        Sum sum "Sum" DType::is_numeric;
        /// Truncates for integers.
        Mean mean "Mean" DType::is_numeric;
        Prod prod "Prod" DType::is_numeric;
        Max max "Max" DType::is_numeric;
        Min min "Min" DType::is_numeric;
        Any any "Any" DType::is_bool;
        All all "All" DType::is_bool;
    }
}

fn widened_sum<T: Real>(x: &Array, kept: &[usize]) -> Result<Vec<f64>> {
    Ok(walk::fold(&T::read(x)?, x.shape(), kept, 0.0, |total, value: T| total + value.widen()))
}

impl Reduction {
    /// Reduces `x` to the shape `kept`, which broadcasts to its own.
    pub(super) fn to_shape(self, x: &Array, kept: &[usize]) -> Result<Array> {
        let (dtype, count) = (x.dtype(), x.element_count() / element_count(kept).max(1));
        let (least, greatest) = dtype.integer_range().unwrap_or((0, 1));
        let (step, float_start, integer_start) = match self {
            Self::Sum | Self::Mean => (Binary::Add, 0.0, 0),
            Self::Prod => (Binary::Mul, 1.0, 1),
            Self::Max | Self::Any => (Binary::Maximum, f64::NEG_INFINITY, least as i64),
            Self::Min | Self::All => (Binary::Minimum, f64::INFINITY, greatest as i64),
        };
        if !dtype.is_float() {
            let function = step.integer_function(dtype);
            let mut totals =
                walk::fold(&x.i64s()?, x.shape(), kept, integer_start, |a, b| function(&a, &b));
            if self == Self::Mean {
                totals.iter_mut().for_each(|total| *total /= count.max(1) as i64);
            }
            return Array::from_i64(dtype, kept, totals);
        }
        let function = step.float_function::<f64>();
        let mut totals = match (step, dtype) {
            (Binary::Add, DType::F32) => widened_sum::<f32>(x, kept)?,
            _ => walk::fold(&x.f64s()?, x.shape(), kept, float_start, |a, b| function(&a, &b)),
        };
        if self == Self::Mean {
            totals.iter_mut().for_each(|total| *total /= count as f64);
        }
        Array::from_f64(dtype, kept, totals)
    }
}

/// Which of `rank` axes are among `axes`.
pub(super) fn reduced_axes(op: &str, axes: Option<&[i64]>, rank: usize) -> Result<Vec<bool>> {
    let mut reduced = vec![axes.is_none(); rank];
    for &axis in axes.unwrap_or_default() {
        let invalid = || {
            Error::shape(
                op,
                format!("Invalid reduction dimension {axis} for input with {rank} dimensions"),
            )
        };
        if std::mem::replace(
            &mut reduced[crate::resolve_axis(axis, rank).ok_or_else(invalid)?],
            true,
        ) {
            return Err(Error::shape(op, format!("Axes contains duplicate dimension: {axis}")));
        }
    }
    Ok(reduced)
}

/// `shape` with 1 in place of each of `axes`.
pub(super) fn kept_shape(op: &str, axes: Option<&[i64]>, shape: &[usize]) -> Result<Vec<usize>> {
    Ok(reduced_axes(op, axes, shape.len())?
        .into_iter()
        .zip(shape)
        .map(|(reduced, &n)| if reduced { 1 } else { n })
        .collect())
}

pub(super) fn reduced_shape(
    op: &str,
    shape: &Shape,
    axes: Option<&[i64]>,
    keepdims: bool,
) -> Result<Shape> {
    let Some(dims) = shape.dims() else {
        return Ok(if axes.is_none() && !keepdims { Shape::scalar() } else { shape.unranked() });
    };
    let marked = reduced_axes(op, axes, dims.len())?.into_iter().zip(dims);
    Ok(marked
        .filter_map(
            |(reduced, &dim)| if reduced { keepdims.then_some(Dim::Known(1)) } else { Some(dim) },
        )
        .collect())
}

struct Reduce {
    kind: Reduction,
    axes: Option<Vec<i64>>,
    keepdims: bool,
}

impl Op for Reduce {
    fn name(&self) -> &str {
        self.kind.op_name()
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Reduce { reduction: self.kind, axes: self.axes.as_deref() }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let is_logical = matches!(self.kind, Reduction::Any | Reduction::All);
        let dtype =
            inputs.dtype_where(0, self.kind.allowed())?.or(is_logical.then_some(DType::Bool));
        Ok(vec![Spec::new(
            dtype,
            reduced_shape(inputs.op, inputs.shape(0), self.axes.as_deref(), self.keepdims)?,
        )])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let kept = kept_shape(call.op, self.axes.as_deref(), call.inputs[0].shape())?;
        Ok(vec![self.kind.to_shape(&call.inputs[0], &kept)?.with_shape(call.shape())])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (x, y, axes) = (&backward.inputs[0], &backward.outputs[0], self.axes.as_deref());
        let g = &rt.restore_axes(backward.incoming(), x, axes)?;
        let number = |value| rt.scalar_like(value, x);
        backward.each(|_| match self.kind {
            Reduction::Sum | Reduction::Any | Reduction::All => rt.broadcast_like(g, x),
            Reduction::Mean => {
                let count = rt.floordiv(
                    &rt.size(x, DType::I32)?,
                    &rt.maximum(&rt.size(y, DType::I32)?, &rt.scalar(DType::I32, 1.0))?,
                )?;
                rt.broadcast_like(&rt.div(g, &rt.cast_like(&count, x)?)?, x)
            }
            // Ties share the gradient equally.
            Reduction::Max | Reduction::Min => {
                let winners = rt.cast_like(&rt.equal(x, &rt.restore_axes(y, x, axes)?)?, x)?;
                rt.mul(&winners, &rt.div(g, &rt.sum(&winners, axes, true)?)?)
            }
            // The product of the other elements, without ever dividing by zero.
            Reduction::Prod => {
                let zeros = rt.cast_like(&rt.equal(x, &number(0.0))?, x)?;
                let nonzero = rt.add(x, &zeros)?;
                let no_other_zero = rt.equal(&rt.sum(&zeros, axes, true)?, &zeros)?;
                let others = rt.div(&rt.prod(&nonzero, axes, true)?, &nonzero)?;
                rt.mul(g, &rt.select(&no_other_zero, &others, &number(0.0))?)
            }
        })
    }

    fn partial_value(&self, inputs: &Inputs) -> Option<Vec<Dim>> {
        let values = inputs.tensors[0].partial_value().filter(|_| self.kind == Reduction::Prod)?;
        Some(vec![Dim::product(&values)])
    }
}

impl Runtime {
    pub fn reduce(
        &self,
        kind: Reduction,
        x: &Tensor,
        axes: Option<&[i64]>,
        keepdims: bool,
    ) -> Result<Tensor> {
        self.apply_one(Rc::new(Reduce { kind, axes: axes.map(<[i64]>::to_vec), keepdims }), &[x])
    }
}
