//! Ops that move elements: by a fixed pattern, or to and from positions that a tensor lists.

use tpulab_tensor::{Array, Kind, Node, Tensor, resolve_axis};

use super::{
    Lowering, device_shape, no_kernel,
    ops::{Shaped, around},
};
use crate::{
    cause::{Cause, Result},
    flow::{Axis, Id, LARGEST_EXACT, Source, axes_of},
};

/// Positions are floats on the device.
fn check_addressable(count: usize) -> Result<()> {
    if count > LARGEST_EXACT {
        return Err(Cause::Limit(format!("an op indexes a tensor of {count} elements")));
    }
    Ok(())
}

/// The view that reads these positions, if one does.
fn as_view(positions: &[f32], shape: &[usize]) -> Option<(usize, Vec<Axis>)> {
    let (first, own) = (positions[0] as isize, axes_of(shape));
    let stride = |step: isize| positions.get(step as usize).map_or(0, |&at| at as isize - first);
    let axes: Vec<Axis> = own.iter().map(|&(length, step)| (length, stride(step))).collect();
    let predicted = |at: usize| -> isize {
        let along = own.iter().map(|&(length, step)| (at / step as usize % length) as isize);
        along.zip(&axes).map(|(index, axis)| index * axis.1).sum()
    };
    let fits =
        positions.iter().enumerate().all(|(at, &read)| read as isize == first + predicted(at));
    fits.then_some((first as usize, axes))
}

impl Lowering<'_> {
    /// Learns the pattern by giving the op's own kernel positions in place of elements.
    pub(super) fn moved(
        &mut self,
        node: &Node,
        inputs: &[Tensor],
        sources: usize,
    ) -> Result<Vec<Id>> {
        let (mut numbered, mut parts, mut end) = (inputs.to_vec(), Vec::new(), 0);
        for (index, tensor) in numbered.iter_mut().enumerate().take(sources) {
            let (Shaped { id, shape }, start) = (self.input(node, index)?, end);
            end += self.flow().count(id);
            check_addressable(end)?;
            let positions = Array::from_f32(&shape, (start..end).map(|at| at as f32).collect())?;
            *tensor = self.rt.constant(positions);
            parts.push(id);
        }
        // A float that is not a source only lends its shape.
        for tensor in numbered.iter_mut().skip(sources) {
            if let Some(dtype) = tensor.dtype().filter(|dtype| dtype.is_float()) {
                *tensor = self.rt.constant(Array::zeros(dtype, &device_shape(tensor)?));
            }
        }
        let all = self.flow().join(&parts);
        let results = self.rt.apply(node.op().clone(), &Vec::from_iter(&numbered))?;
        let read = |result: &Tensor| {
            let positions = result.data().ok_or_else(|| no_kernel(node))?.f32s()?;
            let (shape, flow) = (device_shape(result)?, self.flow());
            Ok(match as_view(&positions, &shape) {
                Some((offset, axes)) => flow.view(all, offset, &axes),
                None => {
                    let table = flow.add(positions.len(), Source::Constant(positions.to_vec()));
                    flow.add(positions.len(), Source::Lookup(all, table))
                }
            })
        };
        results.iter().map(read).collect()
    }

    /// `x` is the first input, and `shape` the result's.
    pub(super) fn indexing_op(&mut self, node: &Node, x: &Shaped, shape: &[usize]) -> Result<Id> {
        match node.kind() {
            Kind::OneHot { axis } => {
                let axis = resolve_axis(axis, shape.len()).ok_or(Cause::StepRaises)?;
                let (lanes @ [outer, depth, inner], flow) = (around(shape, axis), self.flow());
                let classes = flow.broadcast(x.id, &[outer, 1, inner], &lanes);
                let positions = flow.positions(&[(outer, 0), (depth, 1), (inner, 0)]);
                Ok(flow.map("f32($0 == $1)", &[classes, positions]))
            }
            Kind::Gather { axis } => {
                let [outer, size, inner] = around(&x.shape, x.axis(axis)?);
                check_addressable(outer * size * inner)?;
                let (indices, flow) = (self.indices(node, size)?, self.flow());
                let listed = flow.count(indices);
                let starts =
                    flow.positions(&[(outer, (size * inner) as isize), (listed, 0), (inner, 1)]);
                let rows = flow.broadcast(indices, &[listed, 1], &[outer, listed, inner]);
                let width = flow.literal(inner as f32);
                let positions = flow.map("$0 + $1 * $2", &[starts, rows, width]);
                Ok(flow.add(outer * listed * inner, Source::Lookup(x.id, positions)))
            }
            Kind::ScatterAdd { axis } => {
                let lanes = around(&x.shape, x.axis(axis)?);
                let (indices, updates) = (self.indices(node, lanes[1])?, self.input(node, 2)?);
                let sums = self.flow().scatter(indices, updates.id, lanes);
                Ok(self.flow().map("$0 + $1", &[x.id, sums]))
            }
            _ => Err(no_kernel(node)),
        }
    }

    /// The second input, which lists positions along an axis of this size.
    fn indices(&mut self, node: &Node, size: usize) -> Result<Id> {
        let (indices, size) = (self.input(node, 1)?.id, self.flow().literal(size as f32));
        let is_outside = self.flow().map("f32($0 < 0.0 || $0 >= $1)", &[indices, size]);
        self.raise_if_any(is_outside);
        Ok(indices)
    }
}
