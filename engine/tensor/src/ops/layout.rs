//! Ops that lay a tensor's elements out anew: transposing, broadcasting, tiling and padding.

use super::like::broadcasts_to;
use super::prelude::*;
use crate::{Index, Reduction};

/// `None` reverses the axes.
struct Transpose(Option<Vec<i64>>);

impl Transpose {
    fn order(&self, op: &str, rank: usize) -> Result<Vec<usize>> {
        let Some(axes) = &self.0 else { return Ok((0..rank).rev().collect()) };
        let order: Vec<usize> =
            axes.iter().filter_map(|&axis| crate::resolve_axis(axis, rank)).collect();
        if axes.len() != rank || !(0..rank).all(|axis| order.contains(&axis)) {
            return Err(Error::shape(op, format!("{axes:?} is not a permutation of {rank} axes")));
        }
        Ok(order)
    }
}

impl Op for Transpose {
    fn name(&self) -> &str {
        "Transpose"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Move { sources: 1 }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let shape = match inputs.shape(0).rank().or(self.0.as_ref().map(Vec::len)) {
            Some(rank) => {
                let dims = inputs.dims_of_rank(0, rank)?;
                self.order(inputs.op, rank)?.into_iter().map(|axis| dims[axis]).collect()
            }
            None => inputs.shape(0).unranked(),
        };
        Ok(vec![Spec::new(inputs.dtype(0), shape)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (x, strides) = (&call.inputs[0], walk::strides(call.inputs[0].shape()));
        let steps: Vec<isize> =
            self.order(call.op, x.rank())?.into_iter().map(|axis| strides[axis]).collect();
        Ok(vec![x.view(0, call.shape(), &steps)?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let mut inverse = self.0.clone();
        if let Some(inverse) = &mut inverse {
            self.order(self.name(), inverse.len())?
                .into_iter()
                .zip(0..)
                .for_each(|(from, to)| inverse[from] = to);
        }
        backward.each(|_| rt.transpose(backward.incoming(), inverse.as_deref()))
    }

    fn is_free(&self, inputs: &[Array]) -> bool {
        inputs[0].is_uniform()
    }
}

/// `Fill` is the broadcast of a scalar, under its own name.
enum Spread {
    BroadcastTo,
    Fill,
}

impl Op for Spread {
    fn name(&self) -> &str {
        match self {
            Self::BroadcastTo => "BroadcastTo",
            Self::Fill => "Fill",
        }
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Broadcast
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let (from, to) = (inputs.shape(0), inputs.requested_shape(1)?);
        if matches!(self, Self::Fill) {
            inputs.dims::<0>(0)?;
        }
        if !broadcasts_to(from, &to) {
            return Err(Error::Broadcast { op: inputs.op.into(), a: from.clone(), b: to });
        }
        Ok(vec![Spec::new(inputs.dtype(0), to)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        Ok(vec![call.inputs[0].broadcast(call.shape())?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        Ok(vec![Some(rt.sum_like(backward.incoming(), &backward.inputs[0])?)])
    }

    fn is_free(&self, inputs: &[Array]) -> bool {
        inputs[0].is_uniform()
    }
}

/// Splits each axis of a tiled shape into (tile, position within the tile), and gives the same
/// for a single tile.
fn tile_axes(tile: &[usize], tiled: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let whole = tile.iter().zip(tiled).flat_map(|(&n, total)| [total / n.max(1), n]);
    (whole.collect(), tile.iter().flat_map(|&n| [1, n]).collect())
}

/// Refuses a length that overflowed, which would otherwise pass for one that a check cannot tell.
pub(super) fn checked_length(operands: [Dim; 2], combine: fn(Dim, Dim) -> Dim) -> Result<Dim> {
    match combine(operands[0], operands[1]) {
        Dim::Opaque if !operands.contains(&Dim::Opaque) => {
            Err(Error::Limit("the result passes tpulab's limit on the length of an axis".into()))
        }
        length => Ok(length),
    }
}

struct Tile;

impl Op for Tile {
    fn name(&self) -> &str {
        "Tile"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Move { sources: 1 }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let shape = match inputs.requested_shape(1)? {
            Shape::Ranked(multiples) => {
                let pairs = inputs.dims_of_rank(0, multiples.len())?.into_iter().zip(multiples);
                pairs
                    .map(|(dim, times)| checked_length([dim, times], Dim::times))
                    .collect::<Result<_>>()?
            }
            unranked => unranked.unranked_with(inputs.shape(0)),
        };
        Ok(vec![Spec::new(inputs.dtype(0), shape)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (whole, single) = tile_axes(call.inputs[0].shape(), call.shape());
        Ok(vec![call.inputs[0].with_shape(&single).broadcast(&whole)?.with_shape(call.shape())])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        Ok(vec![Some(
            rt.apply_one(Rc::new(SumTiles), &[backward.incoming(), &backward.inputs[0]])?,
        )])
    }

    fn is_free(&self, inputs: &[Array]) -> bool {
        inputs[0].is_uniform()
    }
}

/// Sums the tiles of the first input, each shaped like the second.
struct SumTiles;

impl Op for SumTiles {
    fn name(&self) -> &str {
        "TileGrad"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![inputs.tensors[1].spec().clone()])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (whole, single) = tile_axes(call.shape(), call.inputs[0].shape());
        Ok(vec![
            Reduction::Sum
                .to_shape(&call.inputs[0].reshaped(&whole)?, &single)?
                .with_shape(call.shape()),
        ])
    }
}

struct Pad(Vec<(i64, i64)>);

impl Op for Pad {
    fn name(&self) -> &str {
        "PadV2"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Move { sources: 2 }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.dims::<0>(1)?;
        if self.0.iter().any(|&(before, after)| before < 0 || after < 0) {
            return Err(inputs.error("Paddings must be non-negative"));
        }
        let dims = inputs.dims_of_rank(0, self.0.len())?.into_iter().zip(&self.0).map(
            |(dim, &(before, after))| {
                [before, after]
                    .into_iter()
                    .try_fold(dim, |dim, extra| checked_length([dim, Dim::Known(extra)], Dim::plus))
            },
        );
        Ok(vec![Spec::new(inputs.shared_dtype(0..2, any_dtype)?, dims.collect::<Result<Shape>>()?)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let strides = walk::strides(call.shape());
        let corner = self.0.iter().zip(&strides).fold(0usize, |at, (&(before, _), &stride)| {
            at.wrapping_add((before as usize).wrapping_mul(stride as usize))
        });
        Ok(vec![call.inputs[1].with_shape(call.shape()).put_view(
            corner,
            &strides,
            &call.inputs[0],
        )?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let inside: Vec<Index> = self
            .0
            .iter()
            .map(|&(before, after)| Index::range(Some(before), (after > 0).then_some(-after), None))
            .collect();
        let inner = rt.slice(backward.incoming(), &inside)?;
        backward.each(|index| match index {
            0 => Ok(inner.clone()),
            _ => rt.sub(&rt.sum(backward.incoming(), None, false)?, &rt.sum(&inner, None, false)?),
        })
    }
}

impl Runtime {
    /// Without `order`, reverses the axes.
    pub fn transpose(&self, x: &Tensor, order: Option<&[i64]>) -> Result<Tensor> {
        self.apply_one(Rc::new(Transpose(order.map(<[i64]>::to_vec))), &[x])
    }

    pub fn broadcast_to(&self, x: &Tensor, shape: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Spread::BroadcastTo), &[x, shape])
    }

    /// A lazy tensor that repeats the scalar `value`.
    pub fn fill(&self, shape: &Tensor, value: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Spread::Fill), &[value, shape])
    }

    pub fn full(&self, dtype: DType, shape: &[i64], value: f64) -> Result<Tensor> {
        self.fill(&self.index_vector(shape)?, &self.scalar(dtype, value))
    }

    pub fn tile(&self, x: &Tensor, multiples: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Tile), &[x, multiples])
    }

    /// Pads each axis by `(before, after)` with the scalar `value`, or with zeros.
    pub fn pad(
        &self,
        x: &Tensor,
        paddings: &[(i64, i64)],
        value: Option<&Tensor>,
    ) -> Result<Tensor> {
        self.apply_one(
            Rc::new(Pad(paddings.to_vec())),
            &[x, value.unwrap_or(&self.scalar_like(0.0, x))],
        )
    }
}
