//! Ops that only move elements. Each works out where its elements come from and gathers them,
//! which gives it a gradient.

use tpulab_tensor::{Array, DType, Shape, Spec, Tensor, resolve_axis};

use crate::{Out, Tf, invalid_argument, lacks};

/// The row-major position of `index`.
pub(crate) fn position_of(index: &[usize], shape: &[usize]) -> usize {
    index.iter().zip(shape).fold(0, |position, (at, size)| position * size + at)
}

pub(crate) fn usizes(array: &Array) -> Out<Vec<usize>> {
    let size = |&size: &i64| {
        usize::try_from(size)
            .map_err(|_| invalid_argument(format!("Expected a non-negative number, got {size}")))
    };
    array.i64s()?.iter().map(size).collect()
}

pub(crate) fn axis_of(axis: i64, rank: usize) -> Out<usize> {
    resolve_axis(axis, rank).ok_or_else(|| {
        invalid_argument(format!("axis {axis} is out of bounds for a tensor of rank {rank}"))
    })
}

pub(crate) fn rank_of(x: &Tensor) -> Out<usize> {
    x.rank().ok_or_else(|| lacks("this op on a tensor of unknown rank"))
}

impl Tf {
    /// An `int64` array whose element at each index is what `number` gives for a copy of that index.
    pub(crate) fn tabulate(
        &self,
        shape: &[usize],
        number: &mut dyn FnMut(&mut [usize]) -> Out<usize>,
    ) -> Out<Array> {
        let count = self.allot(shape)?;
        let (mut numbers, mut index) = (Vec::with_capacity(count), vec![0; shape.len()]);
        for position in 0..count {
            let mut rest = position;
            for (at, size) in index.iter_mut().zip(shape).rev() {
                (*at, rest) = (rest % size, rest / size);
            }
            numbers.push(number(&mut index)? as i64);
        }
        Ok(Array::from_i64(DType::I64, shape, numbers)?)
    }

    /// Positions in `x`, which `locate` finds from the shape of `x` and the data of `others`.
    pub(crate) fn positions(
        &self,
        name: &'static str,
        x: &Tensor,
        others: &[&Tensor],
        shape: Shape,
        locate: impl Fn(&Tf, &[usize], &[Array]) -> Out<Array> + 'static,
    ) -> Out<Tensor> {
        let sizes = self.shape(x, DType::I64)?;
        self.kernel(
            name,
            &[&[&sizes], others].concat(),
            Spec::new(DType::I64, shape),
            move |tf, arrays| locate(tf, &usizes(&arrays[0])?, &arrays[1..]),
        )
    }

    /// The elements of `x` at its [`positions`](Self::positions).
    pub(crate) fn moved(
        &self,
        name: &'static str,
        x: &Tensor,
        others: &[&Tensor],
        shape: Shape,
        locate: impl Fn(&Tf, &[usize], &[Array]) -> Out<Array> + 'static,
    ) -> Out<Tensor> {
        self.take(x, &self.positions(name, x, others, shape, locate)?)
    }

    pub(crate) fn take(&self, x: &Tensor, positions: &Tensor) -> Out<Tensor> {
        Ok(self.gather(&self.reshape_to(x, &[-1])?, positions, 0)?)
    }

    /// `np.take_along_axis`, for indices that have the other sizes of `x`.
    pub(crate) fn take_along(&self, x: &Tensor, indices: &Tensor, axis: i64) -> Out<Tensor> {
        self.moved("GatherV2", x, &[indices], indices.shape().clone(), move |tf, shape, indices| {
            if indices[0].rank() != shape.len() {
                return Err(invalid_argument("The indices must have the rank of the tensor."));
            }
            let (axis, mut picks) = (axis_of(axis, shape.len())?, usizes(&indices[0])?.into_iter());
            tf.tabulate(indices[0].shape(), &mut |index| {
                index[axis] = picks.next().unwrap_or_default();
                Ok(position_of(index, shape))
            })
        })
    }
}
