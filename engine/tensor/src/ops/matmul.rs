//! Matrix products, and the pricing and rounding that convolution and the LSTM share with them.

use super::prelude::*;
use crate::buffers;
use crate::kernels::product::{Matrix, Multiplier, Target};

/// One unit of fuel buys this many multiply-adds.
const PRODUCTS_PER_FUEL: u64 = 64;

/// Charges for as many multiply-adds as the product of `sizes`.
pub(super) fn charge_products(call: &Call, sizes: [usize; 3]) -> Result<()> {
    call.rt.budget().spend(crate::array::element_count(&sizes) / PRODUCTS_PER_FUEL)
}

/// Whether the multiplier reads its operands as bfloat16.
pub(super) fn rounds(call: &Call) -> bool {
    call.rt.device_numerics() && call.dtype() == DType::F32
}

struct MatMul {
    transpose_a: bool,
    transpose_b: bool,
    batched: bool,
}

/// The batch axes of a shape of rank two or more, and its rows and columns.
fn split_matrix<D: Copy>(shape: &[D]) -> (&[D], D, D) {
    let (batch, matrix) = shape.split_at(shape.len() - 2);
    (batch, matrix[0], matrix[1])
}

fn matrix_at<T: Copy>(values: &[T], index: usize, size: [usize; 2], flip: bool) -> Matrix<'_, T> {
    let matrix = Matrix::new(&values[index * size[0] * size[1]..], size[0], size[1]);
    if flip { matrix.transposed() } else { matrix }
}

impl MatMul {
    /// Calls `multiply` with each pair of matrices and the place for their product, which it fills.
    fn each_pair<T: Copy + Default + 'static>(
        &self,
        call: &Call,
        a: &[T],
        b: &[T],
        multiply: impl Fn(Matrix<T>, Matrix<T>, &mut [T]) -> Result<()>,
    ) -> Result<Vec<T>> {
        let (a_batch, a_rows, a_columns) = split_matrix(call.inputs[0].shape());
        let (b_batch, b_rows, b_columns) = split_matrix(call.inputs[1].shape());
        let (batch, rows, columns) = split_matrix(call.shape());
        if call.count() == 0 || a.is_empty() {
            return Ok(vec![T::default(); call.count()]);
        }
        let mut out = buffers::stale(call.count());
        let right = |index: usize| matrix_at(b, index, [b_rows, b_columns], self.transpose_b);
        if b_batch.is_empty() && !self.transpose_a {
            multiply(Matrix::new(a, a.len() / a_columns, a_columns), right(0), &mut out)?;
            return Ok(out);
        }
        let numbered = |batch: &[usize]| (0..batch.iter().product()).collect::<Vec<usize>>();
        let pairs = walk::zip(
            (&numbered(a_batch), a_batch),
            (&numbered(b_batch), b_batch),
            batch,
            |&i, &j| (i, j),
        );
        for ((i, j), out) in pairs.into_iter().zip(out.chunks_mut(rows * columns)) {
            multiply(matrix_at(a, i, [a_rows, a_columns], self.transpose_a), right(j), out)?;
        }
        Ok(out)
    }

    fn on_floats<T: Real>(&self, call: &Call) -> Result<Array> {
        let (a, b) = (T::read(&call.inputs[0])?, T::read(&call.inputs[1])?);
        let products = self.each_pair(call, &a, &b, |a, b, out| {
            charge_products(call, [a.rows, a.columns, b.columns])?;
            Multiplier::new(b, a.rows, rounds(call)).multiply(a, Target::replace(out, b.columns));
            Ok(())
        })?;
        Ok(T::array(call.dtype(), call.shape(), products))
    }

    fn on_integers(&self, call: &Call) -> Result<Array> {
        let (a, b) = (call.inputs[0].i64s()?, call.inputs[1].i64s()?);
        let products = self.each_pair(call, &a, &b, |a, b, out| {
            call.rt.budget().spend(out.len() as u64 * a.columns as u64)?;
            for (index, out) in out.iter_mut().enumerate() {
                let (row, column) = (index / b.columns, index % b.columns);
                *out = (0..a.columns).fold(0i64, |total, k| {
                    total.wrapping_add(a.at(row, k).wrapping_mul(b.at(k, column)))
                });
            }
            Ok(())
        })?;
        Array::from_i64(call.dtype(), call.shape(), products)
    }
}

impl Op for MatMul {
    fn name(&self) -> &str {
        if self.batched { "BatchMatMulV2" } else { "MatMul" }
    }

    fn kind(&self) -> Kind<'_> {
        Kind::MatMul { transpose_a: self.transpose_a, transpose_b: self.transpose_b }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let dtype = inputs.shared_dtype(0..2, DType::is_numeric)?;
        let (a, b) = (inputs.shape(0), inputs.shape(1));
        if let Some(rank) = [a, b].into_iter().filter_map(Shape::rank).find(|&rank| rank < 2) {
            return Err(inputs.error(format!("Shape must be at least rank 2 but is rank {rank}")));
        }
        let sides = |shape: &Shape, flip| {
            if flip { (shape.dim(-1), shape.dim(-2)) } else { (shape.dim(-2), shape.dim(-1)) }
        };
        let ((rows, a_inner), (b_inner, columns)) =
            (sides(a, self.transpose_a), sides(b, self.transpose_b));
        inputs.same_dim(a_inner, b_inner)?;
        let shape = match a.dims().zip(b.dims()) {
            Some((a, b)) => {
                let batch = inputs.broadcast(
                    &split_matrix(a).0.to_vec().into(),
                    &split_matrix(b).0.to_vec().into(),
                )?;
                [batch.dims().unwrap_or_default(), &[rows, columns]].concat().into()
            }
            None => a.unranked_with(b).with_last(columns),
        };
        Ok(vec![Spec::new(dtype, shape)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        Ok(vec![if call.dtype().is_float() {
            on_floats!(call.dtype(), self.on_floats(call))?
        } else {
            self.on_integers(call)?
        }])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (a, b, g) = (&backward.inputs[0], &backward.inputs[1], backward.incoming());
        let (flip_a, flip_b) = (self.transpose_a, self.transpose_b);
        backward.each(|index| {
            let product = match (index, b.shape().dims()) {
                (0, _) if flip_a => rt.matmul_transposed(b, g, flip_b, true),
                (0, _) => rt.matmul_transposed(g, b, false, !flip_b),
                _ if flip_b => rt.matmul_transposed(g, a, true, flip_a),
                // A kernel shared by a batch: one long product instead of a sum of many.
                (_, Some(&[Dim::Known(inner @ 1..), Dim::Known(columns @ 1..)]))
                    if self.batched && !flip_a =>
                {
                    rt.matmul_transposed(
                        &rt.reshape_to(a, &[-1, inner])?,
                        &rt.reshape_to(g, &[-1, columns])?,
                        true,
                        false,
                    )
                }
                _ => rt.matmul_transposed(a, g, !flip_a, false),
            };
            rt.sum_like(&product?, &backward.inputs[index])
        })
    }
}

impl Runtime {
    /// Both operands have rank two or more; leading axes broadcast, so `[..., k] x [k, n]` works.
    pub fn matmul(&self, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        self.matmul_transposed(a, b, false, false)
    }

    pub fn matmul_transposed(
        &self,
        a: &Tensor,
        b: &Tensor,
        transpose_a: bool,
        transpose_b: bool,
    ) -> Result<Tensor> {
        let batched = [a, b].iter().any(|x| x.rank().is_none_or(|rank| rank > 2));
        self.apply_one(Rc::new(MatMul { transpose_a, transpose_b, batched }), &[a, b])
    }
}
