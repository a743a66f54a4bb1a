//! Making masks by comparison, and choosing or locating elements by a mask.

use std::cmp::Ordering;

use super::prelude::*;

super::family! {
    /// An elementwise comparison of two tensors of one dtype.
    Comparison via compare(a: &Tensor, b: &Tensor) {
        Equal equal "Equal" any_dtype;
        NotEqual not_equal "NotEqual" any_dtype;
        Less less "Less" DType::is_numeric;
        LessEqual less_equal "LessEqual" DType::is_numeric;
        Greater greater "Greater" DType::is_numeric;
        GreaterEqual greater_equal "GreaterEqual" DType::is_numeric;
    }
}

impl Comparison {
    fn holds(self, order: Option<Ordering>) -> bool {
        match self {
            Self::Equal => order == Some(Ordering::Equal),
            Self::NotEqual => order != Some(Ordering::Equal),
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::LessEqual => order.is_some_and(Ordering::is_le),
            Self::Greater => order.is_some_and(Ordering::is_gt),
            Self::GreaterEqual => order.is_some_and(Ordering::is_ge),
        }
    }

    fn test<T: PartialOrd>(self, call: &Call, a: &[T], b: &[T]) -> Vec<bool> {
        walk::zip((a, call.inputs[0].shape()), (b, call.inputs[1].shape()), call.shape(), |a, b| {
            self.holds(a.partial_cmp(b))
        })
    }
}

/// Integers that sort as the array's own do, which for `U64` its bits do not.
pub(super) fn ordered_integers(array: &Array) -> Result<Vec<i64>> {
    let flip = if array.dtype() == DType::U64 { i64::MIN } else { 0 };
    Ok(array.i64s()?.iter().map(|value| value ^ flip).collect())
}

impl Op for Comparison {
    fn name(&self) -> &str {
        self.op_name()
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Compare(*self)
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.shared_dtype(0..2, self.allowed())?;
        Ok(vec![Spec::new(DType::Bool, inputs.broadcast(inputs.shape(0), inputs.shape(1))?)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (a, b) = (&call.inputs[0], &call.inputs[1]);
        let mask = match a.dtype() {
            DType::String => self.test(call, &a.strings()?, &b.strings()?),
            DType::F64 => self.test(call, &a.f64s()?, &b.f64s()?),
            dtype if dtype.is_float() => self.test(call, &a.f32s()?, &b.f32s()?),
            _ => self.test(call, &ordered_integers(a)?, &ordered_integers(b)?),
        };
        Ok(vec![Array::from_bools(call.shape(), mask)?])
    }

    fn is_elementwise(&self) -> bool {
        true
    }
}

struct Select;

impl Op for Select {
    fn name(&self) -> &str {
        "SelectV2"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Select
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.expect_dtype(0, Some(DType::Bool))?;
        let dtype = inputs.shared_dtype(1..3, any_dtype)?;
        let branches = inputs.broadcast(inputs.shape(1), inputs.shape(2))?;
        Ok(vec![Spec::new(dtype, inputs.broadcast(inputs.shape(0), &branches)?)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let full = |index: usize| call.inputs[index].broadcast(call.shape());
        let mask = full(0)?.to_bool_vec()?;
        let mut runs = mask.chunk_by(|a, b| a == b).scan(0, |end, run| {
            *end += run.len();
            Some((usize::from(!run[0]), *end - run.len(), run.len()))
        });
        Ok(vec![Array::from_runs(&[full(1)?, full(2)?], call.shape(), &mut runs)?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (mask, g) = (&backward.inputs[0], backward.incoming());
        let zero = &rt.scalar_like(0.0, g);
        backward.each(|index| {
            let (taken, other) = if index == 1 { (g, zero) } else { (zero, g) };
            rt.sum_like(&rt.select(mask, taken, other)?, &backward.inputs[index])
        })
    }

    fn is_elementwise(&self) -> bool {
        true
    }
}

struct Nonzero;

impl Op for Nonzero {
    fn name(&self) -> &str {
        "Where"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.dtype_where(0, |dtype| dtype != DType::String)?;
        let count = if inputs.tracing { Dim::Dynamic } else { Dim::Opaque };
        let rank = inputs.shape(0).rank().map_or(inputs.shape(0).unknown_dim(), Dim::from);
        Ok(vec![Spec::new(DType::I64, vec![count, rank])])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (shape, mask) = (call.inputs[0].shape(), call.inputs[0].to_bool_vec()?);
        let (count, strides) = (mask.iter().filter(|&&set| set).count(), walk::strides(shape));
        let mut coordinates =
            Vec::with_capacity(call.rt.budget().reserve(count as u64 * shape.len() as u64, 8)?);
        for position in (0..mask.len()).filter(|&position| mask[position]) {
            coordinates.extend(
                shape
                    .iter()
                    .zip(&strides)
                    .map(|(n, &stride)| (position / stride as usize % n) as i64),
            );
        }
        Ok(vec![Array::from_i64(DType::I64, &[count, shape.len()], coordinates)?])
    }
}

impl Runtime {
    pub fn compare(&self, op: Comparison, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(op), &[a, b])
    }

    /// `tf.where` with three arguments.
    pub fn select(&self, mask: &Tensor, if_true: &Tensor, if_false: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Select), &[mask, if_true, if_false])
    }

    /// `tf.where` with one argument: a row of `int64` coordinates for each non-zero element.
    pub fn nonzero(&self, x: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(Nonzero), &[x])
    }
}
