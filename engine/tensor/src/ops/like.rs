//! Ops that take their result's shape from a reference tensor at run time. Gradients use them to
//! undo broadcasts and reshapes whatever is known while tracing.

use super::prelude::*;
use super::reduce::{kept_shape, reduced_shape};
use crate::Reduction;

enum Like {
    Reshape,
    Broadcast,
    /// A broadcast that marks where a graph's backward pass begins.
    Seed,
    Sum,
    /// Reshapes to the reference's shape with 1 in place of these axes.
    RestoreAxes(Option<Vec<i64>>),
}

impl Op for Like {
    fn name(&self) -> &str {
        match self {
            Self::Reshape | Self::RestoreAxes(_) => "Reshape",
            Self::Broadcast => "BroadcastTo",
            Self::Seed => "Gradient",
            Self::Sum => "Sum",
        }
    }

    fn kind(&self) -> Kind<'_> {
        match self {
            Self::Reshape | Self::RestoreAxes(_) => Kind::Reshape,
            Self::Broadcast | Self::Seed => Kind::Broadcast,
            Self::Sum => Kind::SumToShape,
        }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let from = inputs.shape(0);
        let to = match self {
            Self::RestoreAxes(axes) => {
                reduced_shape(inputs.op, inputs.shape(1), axes.as_deref(), true)?
            }
            _ => inputs.shape(1).clone(),
        };
        let fits = match self {
            Self::Broadcast | Self::Seed => broadcasts_to(from, &to),
            Self::Sum => broadcasts_to(&to, from),
            _ => from.element_count().zip(to.element_count()).is_none_or(|(from, to)| from == to),
        };
        if !fits {
            return Err(inputs.error(format!("shape {from} cannot become {to}")));
        }
        let allowed = if matches!(self, Self::Sum) { DType::is_numeric } else { any_dtype };
        Ok(vec![Spec::new(inputs.dtype_where(0, allowed)?, to)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let x = &call.inputs[0];
        Ok(vec![match self {
            Self::RestoreAxes(axes) => {
                x.with_shape(&kept_shape(call.op, axes.as_deref(), call.inputs[1].shape())?)
            }
            _ if self.is_free(call.inputs) => x.with_shape(call.shape()),
            Self::Sum => Reduction::Sum.to_shape(x, call.shape())?,
            _ => x.broadcast(call.shape())?,
        }])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let inverse = match self {
            Self::Broadcast | Self::Seed => Self::Sum,
            Self::Sum => Self::Broadcast,
            _ => Self::Reshape,
        };
        Ok(vec![Some(rt.like(inverse, backward.incoming(), &backward.inputs[0])?)])
    }

    fn is_free(&self, inputs: &[Array]) -> bool {
        let same_count = inputs[0].element_count() == inputs[1].element_count();
        match self {
            Self::Sum => same_count,
            Self::Broadcast | Self::Seed => same_count || inputs[0].is_uniform(),
            _ => true,
        }
    }
}

/// False only if `from` certainly does not broadcast to exactly `to`.
pub(super) fn broadcasts_to(from: &Shape, to: &Shape) -> bool {
    let (Some(from), Some(to)) = (from.dims(), to.dims()) else { return true };
    from.len() <= to.len()
        && from
            .iter()
            .rev()
            .zip(to.iter().rev())
            .all(|(&from, &to)| from == Dim::Known(1) || from.merge(to).is_some())
}

impl Runtime {
    fn like(&self, op: Like, x: &Tensor, reference: &Tensor) -> Result<Tensor> {
        if x.shape() == reference.shape() && x.shape().is_fully_known() {
            return Ok(x.clone());
        }
        self.apply_one(Rc::new(op), &[x, reference])
    }

    pub fn reshape_like(&self, x: &Tensor, reference: &Tensor) -> Result<Tensor> {
        self.like(Like::Reshape, x, reference)
    }

    pub fn broadcast_like(&self, x: &Tensor, reference: &Tensor) -> Result<Tensor> {
        self.like(Like::Broadcast, x, reference)
    }

    /// Sums `x` over the axes along which `reference` broadcasts to it.
    pub fn sum_like(&self, x: &Tensor, reference: &Tensor) -> Result<Tensor> {
        self.like(Like::Sum, x, reference)
    }

    /// Gives `x`, a reduction of `reference` over `axes`, those axes back with length 1.
    pub(super) fn restore_axes(
        &self,
        x: &Tensor,
        reference: &Tensor,
        axes: Option<&[i64]>,
    ) -> Result<Tensor> {
        self.apply_one(Rc::new(Like::RestoreAxes(axes.map(<[i64]>::to_vec))), &[x, reference])
    }

    pub fn zeros_like(&self, x: &Tensor) -> Result<Tensor> {
        self.full_like(0.0, x)
    }

    pub fn ones_like(&self, x: &Tensor) -> Result<Tensor> {
        self.full_like(1.0, x)
    }

    /// The gradient of `target` with respect to itself.
    pub fn gradient_seed(&self, target: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Like::Seed), &[&self.scalar_like(1.0, target), target])
    }

    pub fn full_like(&self, value: f64, x: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Like::Broadcast), &[&self.scalar_like(value, x), x])
    }
}
