//! Arithmetic on tensors that reads as a formula. A failure travels along to [`Term::get`].

use std::ops::{Add, Div, Mul, Neg, Sub};

use tpulab_tensor::{DType, Result, Runtime, Tensor};
use tpulab_tensorflow::{Out, Tf};

#[derive(Clone)]
pub(crate) struct Term<'a> {
    tf: &'a Tf,
    value: Result<Tensor>,
}

pub(crate) fn term<'a>(tf: &'a Tf, tensor: &Tensor) -> Term<'a> {
    Term { tf, value: Ok(tensor.clone()) }
}

/// The other side of an operator. A number takes the dtype of the term `beside` it.
pub(crate) trait Operand {
    fn tensor(&self, beside: &Term) -> Result<Tensor>;
}

impl Operand for f64 {
    fn tensor(&self, beside: &Term) -> Result<Tensor> {
        Ok(beside.tf.scalar_like(*self, &beside.value.clone()?))
    }
}

impl Operand for Term<'_> {
    fn tensor(&self, _: &Term) -> Result<Tensor> {
        self.value.clone()
    }
}

impl Operand for &Term<'_> {
    fn tensor(&self, _: &Term) -> Result<Tensor> {
        self.value.clone()
    }
}

type Pairwise = fn(&Runtime, &Tensor, &Tensor) -> Result<Tensor>;

macro_rules! methods {
    ($($unary:ident)*; $($binary:ident)*) => {
        $(pub(crate) fn $unary(&self) -> Self {
            self.then(&|rt, x| rt.$unary(x))
        })*
        $(pub(crate) fn $binary(&self, other: impl Operand) -> Self {
            self.with(&other, Runtime::$binary)
        })*
    };
}

impl Term<'_> {
    pub(crate) fn get(&self) -> Out<Tensor> {
        Ok(self.value.clone()?)
    }

    pub(crate) fn then(&self, op: &dyn Fn(&Runtime, &Tensor) -> Result<Tensor>) -> Self {
        Term { tf: self.tf, value: self.value.clone().and_then(|x| op(self.tf, &x)) }
    }

    pub(crate) fn with(&self, other: &dyn Operand, op: Pairwise) -> Self {
        self.then(&|rt, x| op(rt, x, &other.tensor(self)?))
    }

    /// A number in this term's dtype.
    pub(crate) fn number(&self, value: f64) -> Self {
        Term { tf: self.tf, value: value.tensor(self) }
    }

    methods!(abs sign square sqrt log floor ceil cos sigmoid softplus; pow maximum minimum div_no_nan cast_like greater equal);

    pub(crate) fn cast(&self, dtype: DType) -> Self {
        self.then(&|rt, x| rt.cast(x, dtype))
    }

    pub(crate) fn clip(&self, low: f64, high: f64) -> Self {
        self.then(&|rt, x| rt.clip(x, &rt.scalar_like(low, x), &rt.scalar_like(high, x)))
    }

    /// `chosen` where this term is true, and `otherwise` elsewhere.
    pub(crate) fn select(&self, chosen: &Term, otherwise: impl Operand) -> Self {
        self.then(&|rt, mask| rt.select(mask, &chosen.value.clone()?, &otherwise.tensor(chosen)?))
    }

    pub(crate) fn total(&self) -> Self {
        self.then(&|rt, x| rt.sum(x, None, false))
    }

    pub(crate) fn sum(&self, axis: i64, keeps_axis: bool) -> Self {
        self.then(&|rt, x| rt.sum(x, Some(&[axis]), keeps_axis))
    }

    /// A scalar is its own mean.
    pub(crate) fn mean(&self, axis: i64) -> Self {
        self.then(&|rt, x| match x.rank() {
            Some(0) => Ok(x.clone()),
            _ => rt.mean(x, Some(&[axis]), false),
        })
    }

    /// The number of elements, in this term's dtype.
    pub(crate) fn size(&self) -> Self {
        self.then(&|rt, x| rt.cast_like(&rt.size(x, DType::I32)?, x))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident)*) => {$(
        operators!(@for Term<'a>, $operator $method);
        operators!(@for &Term<'a>, $operator $method);
    )*};
    (@for $term:ty, $operator:ident $method:ident) => {
        impl<'a, Other: Operand> $operator<Other> for $term {
            type Output = Term<'a>;

            fn $method(self, other: Other) -> Term<'a> {
                self.with(&other, Runtime::$method)
            }
        }

        impl<'a> $operator<$term> for f64 {
            type Output = Term<'a>;

            fn $method(self, other: $term) -> Term<'a> {
                other.number(self).with(&other, Runtime::$method)
            }
        }
    };
}

operators!(Add add Sub sub Mul mul Div div);

impl<'a> Neg for Term<'a> {
    type Output = Term<'a>;

    fn neg(self) -> Term<'a> {
        self.then(&Runtime::neg)
    }
}
