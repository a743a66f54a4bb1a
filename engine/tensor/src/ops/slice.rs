//! Python's basic indexing: integers, slices, an ellipsis and new axes.

use super::prelude::*;

/// A number in an index.
#[derive(Clone, Debug)]
pub enum Bound {
    Fixed(i64),
    /// An integer scalar.
    Tensor(Tensor),
}

impl From<i64> for Bound {
    fn from(value: i64) -> Bound {
        Bound::Fixed(value)
    }
}

impl From<Tensor> for Bound {
    fn from(tensor: Tensor) -> Bound {
        Bound::Tensor(tensor)
    }
}

/// One item between the brackets of `x[...]`.
#[derive(Clone, Debug)]
pub enum Index<B = Bound> {
    At(B),
    Range { start: Option<B>, stop: Option<B>, step: Option<B> },
    Ellipsis,
    NewAxis,
}

impl Index {
    pub fn at(position: i64) -> Index {
        Index::At(position.into())
    }

    pub fn range(start: Option<i64>, stop: Option<i64>, step: Option<i64>) -> Index {
        Index::Range {
            start: start.map(Bound::Fixed),
            stop: stop.map(Bound::Fixed),
            step: step.map(Bound::Fixed),
        }
    }

    /// A bare `:`.
    pub fn all() -> Index {
        Index::range(None, None, None)
    }
}

impl<B> Index<B> {
    fn map<'a, C>(&'a self, f: &mut dyn FnMut(&'a B) -> C) -> Index<C> {
        match self {
            Index::At(position) => Index::At(f(position)),
            Index::Range { start, stop, step } => Index::Range {
                start: start.as_ref().map(&mut *f),
                stop: stop.as_ref().map(&mut *f),
                step: step.as_ref().map(f),
            },
            Index::Ellipsis => Index::Ellipsis,
            Index::NewAxis => Index::NewAxis,
        }
    }
}

/// What an index selects. The offset and steps mean something only if everything was known.
#[derive(Default)]
struct Selection {
    dims: Vec<Dim>,
    offset: i64,
    steps: Vec<isize>,
}

/// Python's `slice.indices`: the first position and the number of positions.
fn clamp_range(start: Option<i64>, stop: Option<i64>, step: i64, size: i64) -> (i64, i64) {
    let (low, high) = if step > 0 { (0, size) } else { (-1, size - 1) };
    let clamp = |bound: i64| if bound < 0 { bound + size } else { bound }.clamp(low, high);
    let (first, end) = if step > 0 { (low, high) } else { (high, low) };
    let (first, end) = (start.map_or(first, clamp), stop.map_or(end, clamp));
    let span = if step > 0 { end - first } else { first - end };
    (first, (span.max(0) as u64).div_ceil(step.unsigned_abs()) as i64)
}

impl Selection {
    fn push(&mut self, dim: Dim, step: i64) {
        self.dims.push(dim);
        self.steps.push(step as isize);
    }

    fn push_range(&mut self, bounds: [Option<Dim>; 3], size: Dim, stride: i64) -> Result<()> {
        let [start, stop, step] = bounds.map(|bound| bound.and_then(Dim::known));
        if step == Some(0) {
            return Err(Error::invalid(NAME, "slice step cannot be zero"));
        }
        match bounds
            .into_iter()
            .flatten()
            .fold(size, |size, bound| size.combine(bound, |size, _| Some(size)))
        {
            Dim::Known(size) => {
                let (first, count) = clamp_range(start, stop, step.unwrap_or(1), size);
                self.offset = self.offset.wrapping_add(first.wrapping_mul(stride));
                self.push(Dim::Known(count), stride.wrapping_mul(step.unwrap_or(1)));
            }
            unknown => self.push(unknown, 0),
        }
        Ok(())
    }
}

const NAME: &str = "StridedSlice";

/// The items of an index, where `None` stands for the next of the op's tensor bounds.
#[derive(Clone)]
struct Pattern(Vec<Index<Option<i64>>>);

impl Pattern {
    fn select(&self, dims: &[Dim], bounds: &mut dyn Iterator<Item = Dim>) -> Result<Selection> {
        let indexed =
            self.0.iter().filter(|item| matches!(item, Index::At(_) | Index::Range { .. })).count();
        let too_many = || {
            Error::shape(
                NAME,
                format!(
                    "too many indices: the tensor has {} dimensions, but {indexed} were indexed",
                    dims.len()
                ),
            )
        };
        let skipped = dims.len().checked_sub(indexed).ok_or_else(too_many)?;
        let lengths: Vec<usize> =
            dims.iter().map(|dim| dim.known().unwrap_or(1) as usize).collect();
        let mut axes = dims
            .iter()
            .copied()
            .zip(walk::strides(&lengths).into_iter().map(|stride| stride as i64))
            .enumerate();
        let mut selection = Selection::default();
        for item in &self.0 {
            match item.map(&mut |fixed| {
                fixed.map(Dim::Known).or_else(|| bounds.next()).unwrap_or(Dim::Opaque)
            }) {
                Index::NewAxis => selection.push(Dim::Known(1), 0),
                Index::Ellipsis => axes
                    .by_ref()
                    .take(skipped)
                    .for_each(|(_, (dim, stride))| selection.push(dim, stride)),
                Index::Range { start, stop, step } => {
                    let (_, (size, stride)) = axes.next().ok_or_else(too_many)?;
                    selection.push_range([start, stop, step], size, stride)?;
                }
                Index::At(position) => {
                    let (axis, (size, stride)) = axes.next().ok_or_else(too_many)?;
                    let (Dim::Known(index), Dim::Known(size)) = (position, size) else { continue };
                    if !(-size..size).contains(&index) {
                        return Err(Error::IndexOutOfRange { op: NAME.into(), index, axis, size });
                    }
                    selection.offset =
                        selection.offset.wrapping_add(index.rem_euclid(size).wrapping_mul(stride));
                }
            }
        }
        axes.for_each(|(_, (dim, stride))| selection.push(dim, stride));
        Ok(selection)
    }

    /// `inputs` are the indexed array, then the bounds.
    fn select_in(&self, inputs: &[Array]) -> Result<Selection> {
        let dims: Vec<Dim> = inputs[0].shape().iter().map(|&n| n.into()).collect();
        self.select(&dims, &mut inputs[1..].iter().filter_map(Array::item_i64).map(Dim::Known))
    }
}

struct Slice(Pattern);

impl Op for Slice {
    fn name(&self) -> &str {
        NAME
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Move { sources: 1 }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        if self.0.0.iter().filter(|item| matches!(item, Index::Ellipsis)).count() > 1 {
            return Err(inputs.error("an index can only have a single ellipsis ('...')"));
        }
        for bound in 1..inputs.tensors.len() {
            inputs.dtype_where(bound, DType::is_integer)?;
            inputs.dims::<0>(bound)?;
        }
        let shape = match inputs.shape(0).dims() {
            Some(dims) => self
                .0
                .select(dims, &mut inputs.tensors[1..].iter().map(Tensor::as_dim))?
                .dims
                .into(),
            None => inputs.shape(0).unranked(),
        };
        Ok(vec![Spec::new(inputs.dtype(0), shape)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let selection = self.0.select_in(call.inputs)?;
        if !call.inputs[0].is_uniform() {
            call.rt
                .budget()
                .reserve(call.count() as u64, crate::array::stored_size(call.dtype()))?;
            call.rt.budget().spend(call.count() as u64)?;
        }
        Ok(vec![call.inputs[0].view(selection.offset as usize, call.shape(), &selection.steps)?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let zeros = rt.zeros_like(&backward.inputs[0])?;
        let inputs: Vec<&Tensor> =
            [backward.incoming(), &zeros].into_iter().chain(&backward.inputs[1..]).collect();
        Ok(vec![Some(rt.apply_one(Rc::new(SliceUpdate(self.0.clone())), &inputs)?)])
    }

    fn partial_value(&self, inputs: &Inputs) -> Option<Vec<Dim>> {
        let values = inputs.tensors[0].partial_value()?;
        let bounds: Vec<i64> = inputs.tensors[1..]
            .iter()
            .map(|bound| bound.as_dim().known())
            .collect::<Option<_>>()?;
        let selection =
            self.0.select(inputs.shape(0).dims()?, &mut bounds.into_iter().map(Dim::Known)).ok()?;
        let step = selection.steps.first().map_or(0, |&step| step as i64);
        (0..Dim::product(&selection.dims).known()?)
            .map(|i| values.get((selection.offset + i * step) as usize).copied())
            .collect()
    }

    /// The kernel charges for what it copies, which may be a small part of its input.
    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
}

/// Writes the first input, broadcast, over a slice of the second. The bounds follow.
struct SliceUpdate(Pattern);

impl Op for SliceUpdate {
    fn name(&self) -> &str {
        "TensorStridedSliceUpdate"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Move { sources: 2 }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let slice = Slice(self.0.clone())
            .infer(&Inputs { tensors: &inputs.tensors[1..], ..*inputs })?
            .remove(0)
            .shape;
        if !super::like::broadcasts_to(inputs.shape(0), &slice) {
            return Err(Error::Broadcast {
                op: inputs.op.into(),
                a: inputs.shape(0).clone(),
                b: slice,
            });
        }
        Ok(vec![Spec::new(inputs.shared_dtype(0..2, any_dtype)?, inputs.shape(1).clone())])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let Selection { dims, offset, steps } = self.0.select_in(&call.inputs[1..])?;
        let values =
            call.inputs[0].broadcast(&Shape::from(dims).to_usizes().unwrap_or_default())?;
        Ok(vec![call.inputs[1].put_view(offset as usize, &steps, &values)?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (g, zero) = (backward.incoming(), rt.scalar_like(0.0, backward.incoming()));
        let inputs: Vec<&Tensor> = [&zero, g].into_iter().chain(&backward.inputs[2..]).collect();
        backward.each(|index| match index {
            0 => rt.sum_like(
                &rt.apply_one(Rc::new(Slice(self.0.clone())), &inputs[1..])?,
                &backward.inputs[0],
            ),
            1 => rt.apply_one(Rc::new(SliceUpdate(self.0.clone())), &inputs),
            _ => rt.zeros_like(&backward.inputs[index]),
        })
    }
}

/// The pattern of `index`, with its tensor bounds appended to `inputs`.
fn pattern<'a>(index: &'a [Index], inputs: &mut Vec<&'a Tensor>) -> Pattern {
    let mut extract = |bound: &'a Bound| match bound {
        Bound::Fixed(value) => Some(*value),
        Bound::Tensor(tensor) => {
            inputs.push(tensor);
            None
        }
    };
    Pattern(index.iter().map(|item| item.map(&mut extract)).collect())
}

impl Runtime {
    /// `x[index]`.
    pub fn slice(&self, x: &Tensor, index: &[Index]) -> Result<Tensor> {
        let mut inputs = vec![x];
        self.apply_one(Rc::new(Slice(pattern(index, &mut inputs))), &inputs)
    }

    /// A copy of `x` after `x[index] = values`, with `values` broadcast.
    pub fn slice_update(&self, x: &Tensor, index: &[Index], values: &Tensor) -> Result<Tensor> {
        let mut inputs = vec![values, x];
        self.apply_one(Rc::new(SliceUpdate(pattern(index, &mut inputs))), &inputs)
    }
}
