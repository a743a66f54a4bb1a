//! Reading and writing at positions that a tensor lists.

use super::prelude::*;

/// `indices` as positions along an axis of length `size`. Negative ones are out of range.
fn positions(op: &str, indices: &Array, axis: usize, size: usize) -> Result<Vec<usize>> {
    let out_of_range =
        |index| Error::IndexOutOfRange { op: op.into(), index, axis, size: size as i64 };
    indices
        .i64s()?
        .iter()
        .map(|&index| {
            usize::try_from(index).ok().filter(|&at| at < size).ok_or_else(|| out_of_range(index))
        })
        .collect()
}

fn gathered_shape(inputs: &Inputs, axis: i64) -> Result<Shape> {
    inputs.dtype_where(1, DType::is_integer)?;
    let (source, indices) = (inputs.shape(0), inputs.shape(1));
    let Some(dims) = source.dims() else { return Ok(source.unranked_with(indices)) };
    let axis = inputs.axis(axis, dims.len())?;
    Ok(match (indices.dims(), dims[axis + 1..].last()) {
        (Some(listed), _) => [&dims[..axis], listed, &dims[axis + 1..]].concat().into(),
        (None, Some(&last)) => indices.unranked().with_last(last),
        (None, None) => indices.unranked(),
    })
}

struct Gather(i64);

impl Op for Gather {
    fn name(&self) -> &str {
        "GatherV2"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Gather { axis: self.0 }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![Spec::new(inputs.dtype(0), gathered_shape(inputs, self.0)?)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (x, budget) = (&call.inputs[0], call.rt.budget());
        let axis = call.axis(self.0, x.rank())?;
        let (outer, size, inner) = walk::around(x.shape(), axis);
        budget.spend(budget.reserve(call.inputs[1].element_count(), 8)? as u64)?;
        if !x.is_uniform() {
            budget.spend(budget.reserve(
                crate::array::element_count(call.shape()),
                crate::array::stored_size(x.dtype()),
            )? as u64)?;
        }
        let picked = positions(call.op, &call.inputs[1], axis, size).map_err(|error| match call
            .rt
            .device_numerics()
        {
            true => Error::NotEmulated("what a TPU makes of an index out of range".into()),
            false => error,
        })?;
        let mut runs = (0..outer)
            .flat_map(|row| picked.iter().map(move |at| (0, (row * size + at) * inner, inner)));
        Ok(vec![Array::from_runs(&call.inputs[..1], call.shape(), &mut runs)?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (indices, rows) = (&backward.inputs[1], backward.incoming());
        let dense = rt.scatter_add(&rt.zeros_like(&backward.inputs[0])?, indices, rows, self.0)?;
        if self.0 == 0 {
            let mut latest = rt.0.sliced_gradients.borrow_mut();
            latest.truncate(SLICED_GRADIENTS_KEPT - 1);
            latest.insert(0, (dense.id(), [indices.clone(), rows.clone()]));
        }
        Ok(vec![Some(dense)])
    }

    fn partial_value(&self, inputs: &Inputs) -> Option<Vec<Dim>> {
        let values = inputs.tensors[0].partial_value()?;
        inputs.tensors[1]
            .partial_value()?
            .iter()
            .map(|index| values.get(usize::try_from(index.known()?).ok()?).copied())
            .collect()
    }

    /// The kernel charges for what it copies, which may be a small part of its input.
    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
}

struct ScatterAdd(i64);

impl ScatterAdd {
    fn accumulate<T: Copy>(
        &self,
        call: &Call,
        mut totals: Vec<T>,
        updates: &[T],
        add: impl Fn(T, T) -> T,
    ) -> Result<Vec<T>> {
        let axis = call.axis(self.0, call.shape().len())?;
        let (_, size, inner) = walk::around(call.shape(), axis);
        let picked = positions(call.op, &call.inputs[1], axis, size)?;
        for (index, update) in updates.chunks(inner.max(1)).enumerate() {
            let start = (index / picked.len() * size + picked[index % picked.len()]) * inner;
            totals[start..]
                .iter_mut()
                .zip(update)
                .for_each(|(total, &value)| *total = add(*total, value));
        }
        Ok(totals)
    }

    fn on_floats<T: Real>(&self, call: &Call) -> Result<Array> {
        let totals = self.accumulate(
            call,
            T::read(&call.inputs[0])?.into_owned(),
            &T::read(&call.inputs[2])?,
            |a, b| a + b,
        )?;
        Ok(T::array(call.dtype(), call.shape(), totals))
    }
}

impl Op for ScatterAdd {
    fn name(&self) -> &str {
        "UnsortedSegmentSum"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::ScatterAdd { axis: self.0 }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.expect_dtype(2, inputs.dtype_where(0, DType::is_numeric)?)?;
        inputs.same_shape(&gathered_shape(inputs, self.0)?, inputs.shape(2))?;
        Ok(vec![inputs.tensors[0].spec().clone()])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        if call.dtype().is_float() {
            return Ok(vec![on_floats!(call.dtype(), self.on_floats(call))?]);
        }
        let totals = self.accumulate(
            call,
            call.inputs[0].to_i64_vec()?,
            &call.inputs[2].i64s()?,
            i64::wrapping_add,
        )?;
        Ok(vec![Array::from_i64(call.dtype(), call.shape(), totals)?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let g = backward.incoming();
        Ok(vec![Some(g.clone()), None, Some(rt.gather(g, &backward.inputs[1], self.0)?)])
    }
}

struct ScatterUpdate;

impl Op for ScatterUpdate {
    fn name(&self) -> &str {
        "TensorScatterUpdate"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.dtype_where(1, DType::is_integer)?;
        inputs.expect_dtype(2, inputs.dtype(0))?;
        if !super::like::broadcasts_to(inputs.shape(2), inputs.shape(1)) {
            return Err(Error::Broadcast {
                op: inputs.op.into(),
                a: inputs.shape(2).clone(),
                b: inputs.shape(1).clone(),
            });
        }
        Ok(vec![inputs.tensors[0].spec().clone()])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (indices, values) = (&call.inputs[1], &call.inputs[2]);
        Ok(vec![call.inputs[0].put(
            &positions(call.op, indices, 0, call.count())?,
            &values.broadcast(indices.shape())?,
        )?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (g, indices) = (backward.incoming(), &backward.inputs[1]);
        backward.each(|index| match index {
            0 => rt.scatter_update(g, indices, &rt.scalar_like(0.0, g)),
            _ => {
                rt.sum_like(&rt.gather(&rt.reshape_to(g, &[-1])?, indices, 0)?, &backward.inputs[2])
            }
        })
    }
}

/// More than one model has embeddings, and few enough to hold little memory.
const SLICED_GRADIENTS_KEPT: usize = 32;

impl Runtime {
    /// The indices and rows that TensorFlow would give, as `IndexedSlices`, for a recent `gradient`.
    pub fn slices_of(&self, gradient: &Tensor) -> Option<[Tensor; 2]> {
        let latest = self.0.sliced_gradients.borrow();
        latest.iter().find(|(id, _)| *id == gradient.id()).map(|(_, slices)| slices.clone())
    }

    /// `tf.gather`. Negative indices are out of range.
    pub fn gather(&self, x: &Tensor, indices: &Tensor, axis: i64) -> Result<Tensor> {
        self.apply_one(Rc::new(Gather(axis)), &[x, indices])
    }

    /// Adds `updates`, shaped like `gather(x, indices, axis)`, to the places that it would read.
    pub fn scatter_add(
        &self,
        x: &Tensor,
        indices: &Tensor,
        updates: &Tensor,
        axis: i64,
    ) -> Result<Tensor> {
        self.apply_one(Rc::new(ScatterAdd(axis)), &[x, indices, updates])
    }

    /// A copy of `x` with `values`, broadcast to the shape of `indices`, at those row-major
    /// positions. The last of repeated positions wins.
    pub fn scatter_update(&self, x: &Tensor, indices: &Tensor, values: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(ScatterUpdate), &[x, indices, values])
    }
}
