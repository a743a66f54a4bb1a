//! Joining tensors along an axis, and cutting them apart again.

use super::layout::checked_length;
use super::prelude::*;
use crate::Index;

/// A split or unstack makes at most this many tensors.
const MOST_PARTS: i64 = 1 << 16;

fn part_count(count: i64) -> Result<usize> {
    if count > MOST_PARTS {
        return Err(Error::Limit(format!(
            "{count} parts pass tpulab's limit of {MOST_PARTS} for one split"
        )));
    }
    Ok(count.max(0) as usize)
}

enum Join {
    Concat(i64),
    Stack(i64),
}

impl Join {
    fn shape(&self, inputs: &Inputs) -> Result<Shape> {
        let mut shapes = inputs.tensors.iter().map(Tensor::shape);
        let Some(rank) = shapes.clone().find_map(Shape::rank) else {
            return Ok(shapes.fold(Shape::Dynamic, |all, shape| all.unranked_with(shape)));
        };
        let mut dims = inputs.dims_of_rank(0, rank)?;
        match *self {
            Self::Stack(axis) => {
                let shared = shapes.try_fold(Shape::from(dims), |shared, shape| {
                    inputs.same_shape(&shared, shape)
                })?;
                dims = shared.dims().unwrap_or_default().to_vec();
                dims.insert(inputs.axis(axis, rank + 1)?, inputs.tensors.len().into());
            }
            Self::Concat(_) if rank == 0 => {
                return Err(inputs.error("Can't concatenate scalars (use tf.stack instead)"));
            }
            Self::Concat(axis) => {
                let axis = inputs.axis(axis, rank)?;
                for index in 1..inputs.tensors.len() {
                    for (at, (dim, other)) in
                        dims.iter_mut().zip(inputs.dims_of_rank(index, rank)?).enumerate()
                    {
                        *dim = if at == axis {
                            checked_length([*dim, other], Dim::plus)?
                        } else {
                            inputs.same_dim(*dim, other)?
                        };
                    }
                }
            }
        }
        Ok(dims.into())
    }
}

/// The index that picks `position` along `axis`.
fn along(axis: i64, position: i64) -> Vec<Index> {
    let skipped = |count: i64| (0..count).map(|_| Index::all());
    match axis {
        0.. => skipped(axis).chain([Index::at(position)]).collect(),
        _ => [Index::Ellipsis, Index::at(position)].into_iter().chain(skipped(-1 - axis)).collect(),
    }
}

impl Op for Join {
    fn name(&self) -> &str {
        match self {
            Self::Concat(_) => "ConcatV2",
            Self::Stack(_) => "Pack",
        }
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Move { sources: usize::MAX }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        if inputs.tensors.is_empty() {
            return Err(inputs.error("there is nothing to join"));
        }
        Ok(vec![Spec::new(
            inputs.shared_dtype(0..inputs.tensors.len(), any_dtype)?,
            self.shape(inputs)?,
        )])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (Self::Concat(axis) | Self::Stack(axis)) = *self;
        Ok(vec![Array::join(call.inputs, call.axis(axis, call.shape().len())?, call.shape())?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let g = backward.incoming();
        let parts = match *self {
            Self::Stack(axis) => rt.unstack(g, axis, Some(backward.inputs.len()))?,
            Self::Concat(axis) => rt.apply(
                Rc::new(Split { axis, sizes: Sizes::LikeOtherInputs }),
                &[g].into_iter().chain(backward.inputs).collect::<Vec<_>>(),
            )?,
        };
        Ok(parts.into_iter().map(Some).collect())
    }

    fn partial_value(&self, inputs: &Inputs) -> Option<Vec<Dim>> {
        Some(inputs.tensors.iter().map(Tensor::partial_value).collect::<Option<Vec<_>>>()?.concat())
    }
}

enum Sizes {
    Equal(usize),
    /// One may be -1, for the rest.
    Given(Vec<i64>),
    LikeOtherInputs,
}

struct Split {
    axis: i64,
    sizes: Sizes,
}

impl Split {
    fn lengths(&self, inputs: &Inputs, total: Dim) -> Result<Vec<Dim>> {
        match &self.sizes {
            Sizes::LikeOtherInputs => {
                Ok(inputs.tensors[1..].iter().map(|part| part.shape().dim(self.axis)).collect())
            }
            &Sizes::Equal(count)
                if count == 0 || total.known().is_some_and(|n| n % count as i64 != 0) =>
            {
                Err(inputs.error(format!(
                    "Number of ways to split should evenly divide the split dimension, but got \
                     size {total} and num_split {count}"
                )))
            }
            &Sizes::Equal(count) => Ok(vec![total.combine(count.into(), i64::checked_div); count]),
            Sizes::Given(sizes) => {
                let given = sizes
                    .iter()
                    .filter(|&&size| size != -1)
                    .try_fold(0i64, |sum, &size| sum.checked_add(size).filter(|_| size >= 0));
                let rest = given.map(|given| total.combine(Dim::Known(given), i64::checked_sub));
                let open = sizes.iter().filter(|&&size| size == -1).count();
                match rest.filter(|rest| {
                    open <= 1
                        && rest.known().is_none_or(|rest| rest == 0 || (rest > 0 && open == 1))
                }) {
                    Some(rest) => Ok(sizes
                        .iter()
                        .map(|&size| if size == -1 { rest } else { Dim::Known(size) })
                        .collect()),
                    None => Err(inputs
                        .error(format!("the sizes {sizes:?} do not split a dimension of {total}"))),
                }
            }
        }
    }
}

impl Op for Split {
    fn name(&self) -> &str {
        if matches!(self.sizes, Sizes::Equal(_)) { "Split" } else { "SplitV" }
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Move { sources: 1 }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let shape = inputs.shape(0);
        let part = |length| {
            let Some(mut dims) = shape.dims().map(<[Dim]>::to_vec) else {
                return Ok(Spec::new(inputs.dtype(0), shape.unranked()));
            };
            let axis = inputs.axis(self.axis, dims.len())?;
            dims[axis] = length;
            Ok(Spec::new(inputs.dtype(0), dims))
        };
        self.lengths(inputs, shape.dim(self.axis))?.into_iter().map(part).collect()
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (x, mut end) = (&call.inputs[0], 0);
        let axis = call.axis(self.axis, x.rank())?;
        call.shapes
            .iter()
            .map(|shape| {
                end += shape[axis];
                x.narrow(axis, end - shape[axis], shape[axis])
            })
            .collect()
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let parts =
            (0..backward.outputs.len()).map(|output| backward.incoming_or_zeros(rt, output));
        Ok(vec![Some(rt.concat(&parts.collect::<Result<Vec<_>>>()?, self.axis)?)])
    }

    fn is_free(&self, inputs: &[Array]) -> bool {
        inputs[0].is_uniform()
    }
}

impl Runtime {
    pub fn concat(&self, parts: &[Tensor], axis: i64) -> Result<Tensor> {
        self.apply_one(Rc::new(Join::Concat(axis)), &parts.iter().collect::<Vec<_>>())
    }

    pub fn stack(&self, parts: &[Tensor], axis: i64) -> Result<Tensor> {
        self.apply_one(Rc::new(Join::Stack(axis)), &parts.iter().collect::<Vec<_>>())
    }

    /// Cuts `axis` into `count` equal parts.
    pub fn split(&self, x: &Tensor, count: usize, axis: i64) -> Result<Vec<Tensor>> {
        let sizes = Sizes::Equal(part_count(count.try_into().unwrap_or(i64::MAX))?);
        self.apply(Rc::new(Split { axis, sizes }), &[x])
    }

    /// Cuts `axis` into parts of these sizes, of which one may be -1.
    pub fn split_sizes(&self, x: &Tensor, sizes: &[i64], axis: i64) -> Result<Vec<Tensor>> {
        self.apply(Rc::new(Split { axis, sizes: Sizes::Given(sizes.to_vec()) }), &[x])
    }

    /// One tensor for each position of `axis`. `count` is needed where its length is not known.
    pub fn unstack(&self, x: &Tensor, axis: i64, count: Option<usize>) -> Result<Vec<Tensor>> {
        let inputs = Inputs { op: "Unpack", tensors: &[], tracing: self.is_tracing() };
        inputs.axis(axis, x.rank().unwrap_or(crate::tensor::LONGEST_SHAPE_VECTOR))?;
        let length = inputs.same_dim(x.shape().dim(axis), count.map_or(Dim::Dynamic, Dim::from))?;
        let count = length.known().ok_or_else(|| {
            inputs.error(format!("Cannot infer argument `num` from shape {}", x.shape()))
        })?;
        (0..part_count(count)? as i64)
            .map(|position| self.slice(x, &along(axis, position)))
            .collect()
    }
}
