//! Matrix products, and the multiplier that convolution and the LSTM share with them.

use std::borrow::Cow;

use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2};

use super::prelude::*;

/// One unit of fuel buys this many multiply-adds.
const PRODUCTS_PER_FUEL: u64 = 16;

/// Row-major values, read as `rows` by `columns` after an optional transposition.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a, T> {
    values: &'a [T],
    rows: usize,
    columns: usize,
    transposed: bool,
}

impl<'a, T> Matrix<'a, T> {
    /// The matrix at the start of `values`.
    pub fn new(values: &'a [T], rows: usize, columns: usize) -> Self {
        Matrix { values, rows, columns, transposed: false }
    }

    pub fn transposed(self) -> Self {
        Matrix { transposed: !self.transposed, ..self }
    }

    fn transposed_if(self, flip: bool) -> Self {
        if flip { self.transposed() } else { self }
    }

    fn view(self) -> Result<ArrayView2<'a, T>> {
        let view =
            ArrayView2::from_shape((self.rows, self.columns), self.values).map_err(misshapen)?;
        Ok(if self.transposed { view.reversed_axes() } else { view })
    }
}

fn misshapen(error: ndarray::ShapeError) -> Error {
    Error::shape("MatMul", error.to_string())
}

/// Adds `a` times `b` to the matrix at the start of `out`, and charges for the work.
pub(super) fn add_product<T: Real>(
    call: &Call,
    a: Matrix<T>,
    b: Matrix<T>,
    out: &mut [T],
) -> Result<()> {
    let (a, b) = (a.view()?, b.view()?);
    call.rt.budget().spend(a.len() as u64 * b.ncols() as u64 / PRODUCTS_PER_FUEL)?;
    let mut out = ArrayViewMut2::from_shape((a.nrows(), b.ncols()), out).map_err(misshapen)?;
    general_mat_mul(T::one(), &a, &b, T::one(), &mut out);
    Ok(())
}

/// `values` as the multiplier sees them: rounded to bfloat16 under device numerics.
pub(super) fn multiplicand<'a, T: Real>(call: &Call, mut values: Cow<'a, [T]>) -> Cow<'a, [T]> {
    if call.rt.device_numerics() && call.dtype() == DType::F32 {
        values.to_mut().iter_mut().for_each(|value| *value = value.to_bfloat16());
    }
    values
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

impl MatMul {
    /// Calls `multiply` with each pair of matrices and the place for their product.
    fn each_pair<T: Copy>(
        &self,
        call: &Call,
        a: &[T],
        b: &[T],
        zero: T,
        multiply: impl Fn(Matrix<T>, Matrix<T>, &mut [T]) -> Result<()>,
    ) -> Result<Vec<T>> {
        let (a_batch, a_rows, a_columns) = split_matrix(call.inputs[0].shape());
        let (b_batch, b_rows, b_columns) = split_matrix(call.inputs[1].shape());
        let (batch, rows, columns) = split_matrix(call.shape());
        let mut out = vec![zero; call.count()];
        if out.is_empty() || a.is_empty() {
            return Ok(out);
        }
        let right = |index: usize| {
            Matrix::new(&b[index * b_rows * b_columns..], b_rows, b_columns)
                .transposed_if(self.transpose_b)
        };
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
            multiply(
                Matrix::new(&a[i * a_rows * a_columns..], a_rows, a_columns)
                    .transposed_if(self.transpose_a),
                right(j),
                out,
            )?;
        }
        Ok(out)
    }

    fn on_floats<T: Real>(&self, call: &Call) -> Result<Array> {
        let (a, b) = (
            multiplicand(call, T::read(&call.inputs[0])?),
            multiplicand(call, T::read(&call.inputs[1])?),
        );
        Ok(T::array(
            call.dtype(),
            call.shape(),
            self.each_pair(call, &a, &b, T::zero(), |a, b, out| add_product(call, a, b, out))?,
        ))
    }

    fn on_integers(&self, call: &Call) -> Result<Array> {
        let products = self.each_pair(
            call,
            &call.inputs[0].i64s()?,
            &call.inputs[1].i64s()?,
            0,
            |a, b, out| {
                let (a, b) = (a.view()?, b.view()?);
                call.rt.budget().spend(a.len() as u64 * b.ncols() as u64)?;
                for (index, out) in out.iter_mut().enumerate() {
                    let (row, column) = (index / b.ncols(), index % b.ncols());
                    *out = (0..a.ncols()).fold(0i64, |total, k| {
                        total.wrapping_add(a[[row, k]].wrapping_mul(b[[k, column]]))
                    });
                }
                Ok(())
            },
        )?;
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
