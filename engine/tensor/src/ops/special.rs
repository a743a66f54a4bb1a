//! Elementwise functions that models seldom use, computed in double precision.

use super::prelude::*;

super::family! {
    /// A function of one float.
    Special via special(x: &Tensor) {
        Asin asin "Asin" DType::is_float;
        Acos acos "Acos" DType::is_float;
        Sinh sinh "Sinh" DType::is_float;
        Cosh cosh "Cosh" DType::is_float;
        Asinh asinh "Asinh" DType::is_float;
        Acosh acosh "Acosh" DType::is_float;
        Atanh atanh "Atanh" DType::is_float;
        Erfc erfc "Erfc" DType::is_float;
        Lgamma lgamma "Lgamma" DType::is_float;
    }
}

impl Op for Special {
    fn name(&self) -> &str {
        self.op_name()
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![Spec::new(inputs.dtype_where(0, self.allowed())?, inputs.shape(0).clone())])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let function: fn(f64) -> f64 = match self {
            Self::Asin => libm::asin,
            Self::Acos => libm::acos,
            Self::Sinh => libm::sinh,
            Self::Cosh => libm::cosh,
            Self::Asinh => libm::asinh,
            Self::Acosh => libm::acosh,
            Self::Atanh => libm::atanh,
            Self::Erfc => libm::erfc,
            Self::Lgamma => libm::lgamma,
        };
        let values = call.inputs[0].f64s()?.iter().copied().map(function).collect();
        Ok(vec![Array::from_f64(call.dtype(), call.shape(), values)?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (x, y) = (&backward.inputs[0], &backward.outputs[0]);
        let complement = || rt.sub(&rt.scalar_like(1.0, x), &rt.square(x)?);
        let slope = match self {
            Self::Asin => rt.rsqrt(&complement()?),
            Self::Acos => rt.neg(&rt.rsqrt(&complement()?)?),
            Self::Sinh => rt.cosh(x),
            Self::Cosh => rt.sinh(x),
            Self::Asinh => rt.reciprocal(&rt.cosh(y)?),
            Self::Acosh => rt.reciprocal(&rt.sinh(y)?),
            Self::Atanh => rt.reciprocal(&complement()?),
            Self::Erfc => rt.mul(
                &rt.exp(&rt.neg(&rt.square(x)?)?)?,
                &rt.scalar_like(-std::f64::consts::FRAC_2_SQRT_PI, x),
            ),
            Self::Lgamma => Ok(rt.unemulated("Digamma", &[x], vec![x.spec().clone()])?.remove(0)),
        };
        Ok(vec![Some(rt.mul(backward.incoming(), &slope?)?)])
    }

    fn is_elementwise(&self) -> bool {
        true
    }
}

super::family! {
    /// A function of two floats, or of the bits of two integers.
    Pairwise via pairwise(a: &Tensor, b: &Tensor) {
        Atan2 atan2 "Atan2" DType::is_float;
        BitwiseAnd bitwise_and "BitwiseAnd" DType::is_integer;
        BitwiseOr bitwise_or "BitwiseOr" DType::is_integer;
        BitwiseXor bitwise_xor "BitwiseXor" DType::is_integer;
        LeftShift left_shift "LeftShift" DType::is_integer;
        RightShift right_shift "RightShift" DType::is_integer;
    }
}

impl Op for Pairwise {
    fn name(&self) -> &str {
        self.op_name()
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![Spec::new(
            inputs.shared_dtype(0..2, self.allowed())?,
            inputs.broadcast(inputs.shape(0), inputs.shape(1))?,
        )])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (a, b) =
            (call.inputs[0].broadcast(call.shape())?, call.inputs[1].broadcast(call.shape())?);
        let (dtype, widest) = (call.dtype(), call.dtype().size() as i64 * 8 - 1);
        if *self == Self::Atan2 {
            let angles =
                a.f64s()?.iter().zip(&*b.f64s()?).map(|(&y, &x)| libm::atan2(y, x)).collect();
            return Ok(vec![Array::from_f64(dtype, call.shape(), angles)?]);
        }
        let combine = |(&a, &b): (&i64, &i64)| match self {
            Self::BitwiseAnd => a & b,
            Self::BitwiseOr => a | b,
            Self::LeftShift => a << b.clamp(0, widest),
            Self::RightShift if dtype.is_unsigned() => (a as u64 >> b.clamp(0, widest)) as i64,
            Self::RightShift => a >> b.clamp(0, widest),
            Self::BitwiseXor | Self::Atan2 => a ^ b,
        };
        Ok(vec![Array::from_i64(
            dtype,
            call.shape(),
            a.i64s()?.iter().zip(&*b.i64s()?).map(combine).collect(),
        )?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (y, x) = (&backward.inputs[0], &backward.inputs[1]);
        let scale = rt.div(backward.incoming(), &rt.add(&rt.square(x)?, &rt.square(y)?)?)?;
        backward.each(|index| {
            let other = if index == 0 { x.clone() } else { rt.neg(y)? };
            rt.sum_like(&rt.mul(&scale, &other)?, &backward.inputs[index])
        })
    }

    fn is_elementwise(&self) -> bool {
        true
    }
}

impl Runtime {
    pub fn special(&self, op: Special, x: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(op), &[x])
    }

    pub fn pairwise(&self, op: Pairwise, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(op), &[a, b])
    }
}
