//! Elementwise functions of one tensor.

use super::prelude::*;
use crate::kernels::elementwise;
use crate::kernels::math::{relu, sigmoid};

super::family! {
    /// An elementwise function of one tensor.
    Unary via unary(x: &Tensor) {
        Neg neg "Neg" DType::is_numeric;
        Abs abs "Abs" DType::is_numeric;
        Sign sign "Sign" DType::is_numeric;
        Square square "Square" DType::is_numeric;
        Relu relu "Relu" DType::is_numeric;
        /// Halves go to the even neighbour.
        Round round "Round" DType::is_numeric;
        Floor floor "Floor" DType::is_float;
        Ceil ceil "Ceil" DType::is_float;
        Exp exp "Exp" DType::is_float;
        Expm1 expm1 "Expm1" DType::is_float;
        Log log "Log" DType::is_float;
        Log1p log1p "Log1p" DType::is_float;
        Sqrt sqrt "Sqrt" DType::is_float;
        Rsqrt rsqrt "Rsqrt" DType::is_float;
        Reciprocal reciprocal "Reciprocal" DType::is_float;
        Sin sin "Sin" DType::is_float;
        Cos cos "Cos" DType::is_float;
        Tan tan "Tan" DType::is_float;
        Atan atan "Atan" DType::is_float;
        Tanh tanh "Tanh" DType::is_float;
        Sigmoid sigmoid "Sigmoid" DType::is_float;
        Softplus softplus "Softplus" DType::is_float;
        Erf erf "Erf" DType::is_float;
        IsNan is_nan "IsNan" DType::is_float;
        IsInf is_inf "IsInf" DType::is_float;
        IsFinite is_finite "IsFinite" DType::is_float;
        LogicalNot logical_not "LogicalNot" DType::is_bool;
    }
}

impl Unary {
    fn gives_bool(self) -> bool {
        matches!(self, Self::IsNan | Self::IsInf | Self::IsFinite | Self::LogicalNot)
    }

    pub(crate) fn function<T: Real>(self) -> fn(T) -> T {
        fn flag<T: Real>(holds: bool) -> T {
            if holds { T::one() } else { T::zero() }
        }
        match self {
            Self::Neg => |x| -x,
            Self::Abs => T::abs,
            Self::Sign => |x| if x.is_zero() { T::zero() } else { x.signum() },
            Self::Square => |x| x * x,
            Self::Relu => relu,
            Self::Round => |x| T::of(x.widen().round_ties_even()),
            Self::Floor => T::floor,
            Self::Ceil => T::ceil,
            Self::Exp => T::exponential,
            Self::Expm1 => T::exp_m1,
            Self::Log => T::ln,
            Self::Log1p => T::ln_1p,
            Self::Sqrt => T::sqrt,
            Self::Rsqrt => |x| x.sqrt().recip(),
            Self::Reciprocal => T::recip,
            Self::Sin => T::sin,
            Self::Cos => T::cos,
            Self::Tan => T::tan,
            Self::Atan => T::atan,
            Self::Tanh => T::hyperbolic_tangent,
            Self::Sigmoid => sigmoid,
            Self::Softplus => |x| relu(x) + (-x.abs()).exp().ln_1p(),
            Self::Erf => |x| T::of(libm::erf(x.widen())),
            Self::IsNan => |x| flag(x.is_nan()),
            Self::IsInf => |x| flag(x.is_infinite()),
            Self::IsFinite => |x| flag(x.is_finite()),
            Self::LogicalNot => |x| flag(x.is_zero()),
        }
    }

    fn on_floats<T: Real>(&self, x: &Array) -> Result<Array> {
        let results: Vec<T> = T::read(x)?.iter().copied().map(self.function()).collect();
        if self.gives_bool() {
            return Array::from_bools(
                x.shape(),
                results.iter().map(|flag| !flag.is_zero()).collect(),
            );
        }
        Ok(T::array(x.dtype(), x.shape(), results))
    }

    fn on_integers(self, x: &Array) -> Result<Array> {
        let function: fn(i64) -> i64 = match (self, x.dtype().is_unsigned()) {
            (Self::Neg, _) => i64::wrapping_neg,
            (Self::Square, _) => |x| x.wrapping_mul(x),
            (Self::Abs, false) => i64::wrapping_abs,
            (Self::Sign, false) => i64::signum,
            (Self::Sign, true) => |x| (x != 0).into(),
            (Self::Relu, false) => |x| x.max(0),
            _ => return Ok(x.clone()),
        };
        Array::from_i64(x.dtype(), x.shape(), x.i64s()?.iter().copied().map(function).collect())
    }
}

impl Op for Unary {
    fn name(&self) -> &str {
        self.op_name()
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Unary(*self)
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let dtype = inputs.dtype_where(0, self.allowed())?;
        Ok(vec![Spec::new(
            if self.gives_bool() { Some(DType::Bool) } else { dtype },
            inputs.shape(0).clone(),
        )])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let x = &call.inputs[0];
        Ok(vec![if x.dtype().is_integer() {
            self.on_integers(x)?
        } else if crate::CAN_RUN && x.dtype() == DType::F32 && !self.gives_bool() {
            let mut results = crate::buffers::stale(call.count());
            elementwise::unary(*self, &x.f32s()?, &mut results);
            f32::array(DType::F32, x.shape(), results)
        } else {
            on_floats!(x.dtype(), self.on_floats(x))?
        }])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (x, y, g) = (&backward.inputs[0], &backward.outputs[0], backward.incoming());
        let number = |value| rt.scalar_like(value, x);
        let times = |slope: Result<Tensor>| rt.mul(g, &slope?);
        let over = |divisor: Result<Tensor>| rt.div(g, &divisor?);
        Ok(vec![Some(match self {
            Self::Neg => rt.neg(g),
            Self::Abs => times(rt.sign(x)),
            Self::Sign => rt.zeros_like(x),
            Self::Square => times(rt.add(x, x)),
            Self::Relu => rt.relu_gradient(g, y),
            Self::Exp => rt.mul(g, y),
            Self::Expm1 => times(rt.exp(x)),
            Self::Log => rt.div(g, x),
            Self::Log1p => over(rt.add(x, &number(1.0))),
            // As in TensorFlow, no gradient stays none even where the slope is infinite.
            Self::Sqrt => {
                let is_idle =
                    rt.logical_and(&rt.equal(g, &number(0.0))?, &rt.equal(y, &number(0.0))?)?;
                over(rt.select(&is_idle, &number(1.0), &rt.add(y, y)?))
            }
            Self::Rsqrt => times(rt.mul(&rt.square(y)?, &rt.mul(y, &number(-0.5))?)),
            Self::Reciprocal => times(rt.neg(&rt.square(y)?)),
            Self::Sin => times(rt.cos(x)),
            Self::Cos => times(rt.neg(&rt.sin(x)?)),
            Self::Tan => over(rt.square(&rt.cos(x)?)),
            Self::Atan => over(rt.add(&rt.square(x)?, &number(1.0))),
            Self::Tanh => times(rt.sub(&number(1.0), &rt.square(y)?)),
            Self::Sigmoid => times(rt.mul(y, &rt.sub(&number(1.0), y)?)),
            Self::Softplus => times(rt.sigmoid(x)),
            Self::Erf => times(rt.mul(
                &rt.exp(&rt.neg(&rt.square(x)?)?)?,
                &number(std::f64::consts::FRAC_2_SQRT_PI),
            )),
            Self::Round
            | Self::Floor
            | Self::Ceil
            | Self::IsNan
            | Self::IsInf
            | Self::IsFinite
            | Self::LogicalNot => return Ok(Vec::new()),
        }?)])
    }

    fn is_elementwise(&self) -> bool {
        true
    }
}

impl Runtime {
    pub fn unary(&self, op: Unary, x: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(op), &[x])
    }
}
