//! Kernels that move elements without looking at them, and so serve every dtype.

use super::elements::slice;
use super::walk::{Walk, around, broadcast_strides, strides};
use super::{Array, Elements, element_count, stored_size};
use crate::budget::check_single_allocation;
use crate::{Error, Result, Shape, buffers};

/// Evaluates `$body` with the stored values of each of `$arrays`, which share `$first`'s dtype.
macro_rules! rearrange {
    ($first:expr, $arrays:expr, |$sources:ident| $body:expr) => {
        rearrange!($first, $arrays, $sources, $body, Octets Integers F32 F64 Strings)
    };
    ($first:expr, $arrays:expr, $sources:ident, $body:expr, $($storage:ident)*) => {
        match $first.elements() {
            $(Elements::$storage(_) => {
                let $sources: Vec<&[_]> = $arrays.iter().map(|array| match array.elements() {
                    Elements::$storage(values) => slice(values),
                    _ => &[],
                }).collect();
                Elements::$storage($body.into())
            })*
        }
    };
}

/// Appends a run of `source`, which may be a single element that stands for all.
fn append<T: Clone>(out: &mut Vec<T>, source: &[T], start: usize, len: usize) {
    match source {
        [fill] => out.resize(out.len() + len, fill.clone()),
        _ => out.extend_from_slice(&source[start..start + len]),
    }
}

fn copy_view<T: Clone + 'static>(source: &[T], walk: &Walk, offset: usize, count: usize) -> Vec<T> {
    let mut out = buffers::empty(count);
    walk.each_run(offset, &mut |start, _| match walk.steps[0] {
        1 => append(&mut out, source, start, walk.run),
        step => out.extend(
            (0..walk.run as isize).map(|i| source[(start as isize + i * step) as usize].clone()),
        ),
    });
    out
}

/// A stretch of one source array: which array, where it starts and how long it is.
type Run = (usize, usize, usize);

fn copy_runs<T: Clone + 'static>(
    sources: &[&[T]],
    runs: &mut dyn Iterator<Item = Run>,
    count: usize,
) -> Vec<T> {
    let mut out = buffers::empty(count);
    for (source, start, len) in runs {
        append(&mut out, sources[source], start, len);
    }
    out
}

fn overwrite<T: Clone + 'static>(sources: &[&[T]], positions: &[usize], count: usize) -> Vec<T> {
    let mut out = buffers::empty(count);
    append(&mut out, sources[0], 0, count);
    for (&position, value) in positions.iter().zip(sources[1].iter().cycle()) {
        out[position] = value.clone();
    }
    out
}

impl Array {
    fn room_for(&self, shape: &[usize]) -> Result<usize> {
        check_single_allocation(element_count(shape), stored_size(self.dtype))
    }

    /// Copies out a strided view, which must lie within the array.
    pub(crate) fn view(&self, offset: usize, shape: &[usize], steps: &[isize]) -> Result<Array> {
        if self.is_uniform() {
            return Ok(self.with_shape(shape));
        }
        let (count, walk) = (self.room_for(shape)?, Walk::new(shape, steps, steps));
        let elements =
            rearrange!(self, [self], |sources| copy_view(sources[0], &walk, offset, count));
        Ok(Array::new(self.dtype, shape, elements))
    }

    /// `shape` must be one that this array broadcasts to.
    pub(crate) fn broadcast(&self, shape: &[usize]) -> Result<Array> {
        if element_count(shape) == self.element_count() {
            return Ok(self.with_shape(shape));
        }
        self.view(0, shape, &broadcast_strides(&self.shape, shape))
    }

    /// The positions `start..start + len` of `axis`, which must exist.
    pub(crate) fn narrow(&self, axis: usize, start: usize, len: usize) -> Result<Array> {
        let (mut shape, steps) = (self.shape.to_vec(), strides(&self.shape));
        shape[axis] = len;
        self.view(start.wrapping_mul(steps[axis] as usize), &shape, &steps)
    }

    /// Builds `shape` from runs of `sources`, which are not empty and share a dtype.
    pub(crate) fn from_runs(
        sources: &[Array],
        shape: &[usize],
        runs: &mut dyn Iterator<Item = Run>,
    ) -> Result<Array> {
        let first = &sources[0];
        if shape.contains(&0) {
            return Ok(Array::zeros(first.dtype, shape));
        }
        if sources.len() == 1 && first.is_uniform() {
            return Ok(first.with_shape(shape));
        }
        let count = first.room_for(shape)?;
        let elements = rearrange!(first, sources, |sources| copy_runs(&sources, runs, count));
        Ok(Array::new(first.dtype, shape, elements))
    }

    /// Joins `parts` along `axis` of the result, whose shape is `shape`.
    pub(crate) fn join(parts: &[Array], axis: usize, shape: &[usize]) -> Result<Array> {
        let (outer, _, _) = around(shape, axis);
        let lens: Vec<usize> = parts
            .iter()
            .map(|part| (part.element_count() / outer.max(1) as u64) as usize)
            .collect();
        let mut runs = (0..outer).flat_map(|row| {
            lens.iter().enumerate().map(move |(part, &len)| (part, row * len, len))
        });
        Array::from_runs(parts, shape, &mut runs)
    }

    /// A copy with `values` (repeated as needed) at `positions`, which must be in range.
    pub(crate) fn put(&self, positions: &[usize], values: &Array) -> Result<Array> {
        let count = self.room_for(&self.shape)?;
        let elements =
            rearrange!(self, [self, values], |sources| overwrite(&sources, positions, count));
        Ok(Array::new(self.dtype, &self.shape, elements))
    }

    /// A copy with `values` written over a strided view of their shape.
    pub(crate) fn put_view(&self, offset: usize, steps: &[isize], values: &Array) -> Result<Array> {
        self.room_for(&self.shape)?;
        let walk = Walk::new(&values.shape, steps, steps);
        let mut positions = Vec::with_capacity(check_single_allocation(values.element_count(), 8)?);
        walk.each_run(offset, &mut |start, _| {
            positions.extend(
                (0..walk.run as isize).map(|i| (start as isize + i * walk.steps[0]) as usize),
            );
        });
        self.put(&positions, values)
    }

    /// The sub-array at `index` of the first axis, for input pipelines that bypass the runtime.
    pub fn row(&self, index: usize) -> Result<Array> {
        let size = self.shape.first().copied().unwrap_or(0);
        if index >= size {
            return Err(Error::IndexOutOfRange {
                op: "StridedSlice".into(),
                index: index as i64,
                axis: 0,
                size: size as i64,
            });
        }
        Ok(self.narrow(0, index, 1)?.with_shape(&self.shape[1..]))
    }

    /// Stacks arrays of one spec along a new first axis, for input pipelines.
    pub fn from_rows(rows: &[Array]) -> Result<Array> {
        let first =
            rows.first().ok_or_else(|| Error::shape("Pack", "there is nothing to stack"))?;
        if let Some(other) =
            rows.iter().find(|row| row.dtype != first.dtype || row.shape != first.shape)
        {
            let shape = Shape::known(first.shape());
            let message = format!(
                "cannot stack {} {shape} with {} {}",
                first.dtype,
                other.dtype,
                Shape::known(&other.shape)
            );
            return Err(Error::shape("Pack", message));
        }
        Array::join(rows, 0, &[&[rows.len()], first.shape()].concat())
    }
}
