//! Ops that treat each lane along one axis by itself: softmax, running sums and orderings.

use std::cmp::Ordering;

use super::compare::ordered_integers;
use super::prelude::*;
use crate::buffers;

/// Replaces each lane along `axis` by what `transform` makes of it in place.
fn each_lane<T: Copy>(
    values: &mut [T],
    shape: &[usize],
    axis: usize,
    transform: &mut dyn FnMut(&mut [T]),
) {
    let (_, size, inner) = walk::around(shape, axis);
    if values.is_empty() {
        return;
    }
    if inner == 1 {
        return values.chunks_mut(size).for_each(transform);
    }
    let mut lane = Vec::with_capacity(size);
    for block in values.chunks_mut(size * inner) {
        for offset in 0..inner {
            lane.clear();
            lane.extend(block[offset..].iter().step_by(inner));
            transform(&mut lane);
            block[offset..]
                .iter_mut()
                .step_by(inner)
                .zip(&lane)
                .for_each(|(place, &value)| *place = value);
        }
    }
}

/// The spec of the only input, which must have `axis`.
fn same_spec(inputs: &Inputs, axis: i64, allowed: fn(DType) -> bool) -> Result<Spec> {
    inputs.shape(0).rank().map(|rank| inputs.axis(axis, rank)).transpose()?;
    Ok(Spec::new(inputs.dtype_where(0, allowed)?, inputs.shape(0).clone()))
}

struct Softmax {
    axis: i64,
    log: bool,
}

impl Softmax {
    fn on_floats<T: Real>(&self, call: &Call) -> Result<Array> {
        let axis = call.axis(self.axis, call.shape().len())?;
        let mut values = buffers::collect(T::read(&call.inputs[0])?.iter().copied());
        let mut weights =
            buffers::Scratch::<T>::new(walk::around(call.shape(), axis).1.min(values.len()));
        each_lane(&mut values, call.shape(), axis, &mut |lane| {
            let greater = |best, &value| if value > best { value } else { best };
            let greatest = lane.iter().fold(T::neg_infinity(), greater);
            for (weight, value) in weights.iter_mut().zip(lane.iter_mut()) {
                *value = *value - greatest;
                *weight = value.exponential();
            }
            let total: f64 = weights.iter().map(|weight| weight.widen()).sum();
            if self.log {
                let log_total = T::of(total.ln());
                lane.iter_mut().for_each(|value| *value = *value - log_total);
            } else {
                lane.iter_mut()
                    .zip(&*weights)
                    .for_each(|(value, &weight)| *value = weight / T::of(total));
            }
        });
        Ok(T::array(call.dtype(), call.shape(), values))
    }
}

impl Op for Softmax {
    fn name(&self) -> &str {
        if self.log { "LogSoftmax" } else { "Softmax" }
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Softmax { axis: self.axis, log: self.log }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![same_spec(inputs, self.axis, DType::is_float)?])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        Ok(vec![on_floats!(call.dtype(), self.on_floats(call))?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (y, g) = (&backward.outputs[0], backward.incoming());
        let lane_sum = |x: &Tensor| rt.sum(x, Some(&[self.axis]), true);
        backward.each(|_| match self.log {
            true => rt.sub(g, &rt.mul(&rt.exp(y)?, &lane_sum(g)?)?),
            false => rt.mul(y, &rt.sub(g, &lane_sum(&rt.mul(g, y)?)?)?),
        })
    }
}

#[derive(Clone, Copy)]
struct Cumsum {
    axis: i64,
    exclusive: bool,
    reverse: bool,
}

impl Cumsum {
    fn scan<T: Copy + Default>(
        &self,
        call: &Call,
        mut values: Vec<T>,
        add: fn(T, T) -> T,
    ) -> Result<Vec<T>> {
        each_lane(
            &mut values,
            call.shape(),
            call.axis(self.axis, call.shape().len())?,
            &mut |lane| {
                let mut total = T::default();
                for step in 0..lane.len() {
                    let at = if self.reverse { lane.len() - 1 - step } else { step };
                    let next = add(total, lane[at]);
                    lane[at] = if self.exclusive { total } else { next };
                    total = next;
                }
            },
        );
        Ok(values)
    }

    fn on_floats<T: Real>(&self, call: &Call) -> Result<Array> {
        Ok(T::array(
            call.dtype(),
            call.shape(),
            self.scan(call, T::read(&call.inputs[0])?.into_owned(), |a, b| a + b)?,
        ))
    }
}

impl Op for Cumsum {
    fn name(&self) -> &str {
        "Cumsum"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![same_spec(inputs, self.axis, DType::is_numeric)?])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        if call.dtype().is_float() {
            return Ok(vec![on_floats!(call.dtype(), self.on_floats(call))?]);
        }
        Ok(vec![Array::from_i64(
            call.dtype(),
            call.shape(),
            self.scan(call, call.inputs[0].to_i64_vec()?, i64::wrapping_add)?,
        )?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        backward.each(|_| rt.cumsum(backward.incoming(), self.axis, self.exclusive, !self.reverse))
    }
}

/// Orders two row-major positions of an array by their elements.
type Comparator<'a> = Box<dyn Fn(usize, usize) -> Ordering + 'a>;

/// NaN sorts after every number, or before if not `nan_last`.
fn comparator(x: &Array, nan_last: bool) -> Result<Comparator<'_>> {
    Ok(if x.dtype() == DType::String {
        let values = x.strings()?;
        Box::new(move |a, b| values[a].cmp(&values[b]))
    } else if x.dtype().is_float() {
        let values = x.f64s()?;
        Box::new(move |a, b| {
            values[a].partial_cmp(&values[b]).unwrap_or_else(|| {
                (values[a].is_nan() == nan_last).cmp(&(values[b].is_nan() == nan_last))
            })
        })
    } else {
        let values = ordered_integers(x)?;
        Box::new(move |a, b| values[a].cmp(&values[b]))
    })
}

/// Finds positions along an axis: of the extreme element, or of all in sorted order.
struct Rank {
    axis: i64,
    descending: bool,
    first_only: bool,
    dtype: DType,
}

impl Rank {
    /// The position of the extreme of each row, as an accuracy needs at every step.
    fn extreme_of_rows(&self, values: &[f32], size: usize) -> Vec<i64> {
        let sign = if self.descending { 1.0 } else { -1.0 };
        buffers::collect(values.chunks(size).map(|row| {
            let beats = |a: f32, b: f32| sign * a > sign * b || a.is_nan() && !b.is_nan();
            (1..size).fold(0, |best, at| if beats(row[at], row[best]) { at } else { best }) as i64
        }))
    }
}

impl Op for Rank {
    fn name(&self) -> &str {
        match (self.first_only, self.descending) {
            (false, _) => "TopKV2",
            (true, true) => "ArgMax",
            (true, false) => "ArgMin",
        }
    }

    fn kind(&self) -> Kind<'_> {
        match self.first_only {
            true => Kind::ArgExtreme { axis: self.axis, greatest: self.descending },
            false => Kind::Other,
        }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        if !self.dtype.is_integer() {
            return Err(Error::unsupported(inputs.op, self.dtype));
        }
        let mut shape = same_spec(inputs, self.axis, any_dtype)?.shape;
        if self.first_only {
            if shape.dim(self.axis) == Dim::Known(0) {
                return Err(
                    inputs.error(format!("Reduction axis {} is empty in shape {shape}", self.axis))
                );
            }
            shape = super::reduce::reduced_shape(inputs.op, &shape, Some(&[self.axis]), false)?;
        }
        Ok(vec![Spec::new(self.dtype, shape)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let x = &call.inputs[0];
        let axis = call.axis(self.axis, x.rank())?;
        let (_, size, inner) = walk::around(x.shape(), axis);
        if crate::CAN_RUN && self.first_only && inner == 1 && x.dtype() == DType::F32 {
            let found = self.extreme_of_rows(&x.f32s()?, size);
            return Ok(vec![Array::from_i64(self.dtype, call.shape(), found)?]);
        }
        let ascending = comparator(x, self.descending || !self.first_only)?;
        let order = |a: &usize, b: &usize| {
            if self.descending { ascending(*b, *a) } else { ascending(*a, *b) }
        };
        let mut positions: Vec<usize> =
            (0..call.rt.budget().reserve(x.element_count(), 8)?).collect();
        let mut firsts = Vec::new();
        each_lane(&mut positions, x.shape(), axis, &mut |lane| match self.first_only {
            true => firsts.extend(lane.iter().copied().min_by(order)),
            false => lane.sort_by(order),
        });
        let found = if self.first_only { firsts } else { positions };
        Ok(vec![Array::from_i64(
            self.dtype,
            call.shape(),
            found.iter().map(|at| (at / inner % size) as i64).collect(),
        )?])
    }
}

impl Runtime {
    pub fn softmax(&self, x: &Tensor, axis: i64) -> Result<Tensor> {
        self.apply_one(Rc::new(Softmax { axis, log: false }), &[x])
    }

    pub fn log_softmax(&self, x: &Tensor, axis: i64) -> Result<Tensor> {
        self.apply_one(Rc::new(Softmax { axis, log: true }), &[x])
    }

    pub fn cumsum(&self, x: &Tensor, axis: i64, exclusive: bool, reverse: bool) -> Result<Tensor> {
        self.apply_one(Rc::new(Cumsum { axis, exclusive, reverse }), &[x])
    }

    /// The first position of the greatest element, as the integer `dtype`. NaN wins, as in NumPy.
    pub fn argmax(&self, x: &Tensor, axis: i64, dtype: DType) -> Result<Tensor> {
        self.apply_one(Rc::new(Rank { axis, descending: true, first_only: true, dtype }), &[x])
    }

    /// The first position of the least element, as the integer `dtype`. NaN wins, as in NumPy.
    pub fn argmin(&self, x: &Tensor, axis: i64, dtype: DType) -> Result<Tensor> {
        self.apply_one(Rc::new(Rank { axis, descending: false, first_only: true, dtype }), &[x])
    }

    /// The positions that sort each lane stably, as the integer `dtype`. NaN is the greatest.
    pub fn argsort(&self, x: &Tensor, axis: i64, descending: bool, dtype: DType) -> Result<Tensor> {
        self.apply_one(Rc::new(Rank { axis, descending, first_only: false, dtype }), &[x])
    }
}
