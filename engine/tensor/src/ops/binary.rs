//! Elementwise arithmetic and logic on two tensors, with broadcasting.

use super::prelude::*;

super::family! {
    /// An elementwise function of two tensors of one dtype. Integers wrap.
    Binary via binary(a: &Tensor, b: &Tensor) {
        /// Also joins strings.
        Add add "AddV2" |dtype| !dtype.is_bool();
        Sub sub "Sub" DType::is_numeric;
        Mul mul "Mul" DType::is_numeric;
        /// Truncates integers; Python's `/` casts them first.
        Div div "RealDiv" DType::is_numeric;
        DivNoNan div_no_nan "DivNoNan" DType::is_float;
        FloorDiv floordiv "FloorDiv" DType::is_numeric;
        FloorMod floormod "FloorMod" DType::is_numeric;
        Pow pow "Pow" DType::is_numeric;
        Maximum maximum "Maximum" DType::is_numeric;
        Minimum minimum "Minimum" DType::is_numeric;
        /// `a` where `b` is positive, else zero.
        ReluGradient relu_gradient "ReluGrad" DType::is_float;
        LogicalAnd logical_and "LogicalAnd" DType::is_bool;
        LogicalOr logical_or "LogicalOr" DType::is_bool;
        LogicalXor logical_xor "LogicalXor" DType::is_bool;
    }
}

fn floor_div(a: i64, b: i64) -> i64 {
    let inexact = a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
    a.wrapping_div(b).wrapping_sub(inexact.into())
}

fn floor_mod<T: Real>(a: T, b: T) -> T {
    let rest = a % b;
    if !rest.is_zero() && (rest < T::zero()) != (b < T::zero()) { rest + b } else { rest }
}

fn wrapping_power(base: i64, exponent: i64) -> i64 {
    (0..64 - exponent.leading_zeros()).rev().fold(1i64, |power, bit| {
        power.wrapping_mul(power).wrapping_mul(if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}

impl Binary {
    /// The function on floats. Maximum and minimum keep NaN.
    pub(crate) fn float_function<T: Real>(self) -> fn(&T, &T) -> T {
        match self {
            Self::Add => |&a, &b| a + b,
            Self::Sub => |&a, &b| a - b,
            Self::Mul => |&a, &b| a * b,
            Self::Div => |&a, &b| a / b,
            Self::DivNoNan => |&a, &b| if b.is_zero() { b } else { a / b },
            Self::FloorDiv => |&a, &b| (a / b).floor(),
            Self::FloorMod => |&a, &b| floor_mod(a, b),
            Self::Pow => |&a, &b| if b == T::of(2.0) { a * a } else { a.powf(b) },
            Self::Maximum | Self::LogicalOr => |&a, &b| if a >= b || a.is_nan() { a } else { b },
            Self::Minimum | Self::LogicalAnd => |&a, &b| if a <= b || a.is_nan() { a } else { b },
            Self::LogicalXor => |&a, &b| (a - b).abs(),
            Self::ReluGradient => |&a, &b| if b > T::zero() { a } else { T::zero() },
        }
    }

    /// The function on integers and bools. A divisor must not be zero.
    pub(super) fn integer_function(self, dtype: DType) -> fn(&i64, &i64) -> i64 {
        match (self, dtype.is_unsigned()) {
            (Self::Add, _) => |&a, &b| a.wrapping_add(b),
            (Self::Sub, _) => |&a, &b| a.wrapping_sub(b),
            (Self::Mul, _) => |&a, &b| a.wrapping_mul(b),
            (Self::Pow, _) => |&a, &b| wrapping_power(a, b),
            (Self::Div | Self::DivNoNan | Self::FloorDiv, true) => {
                |&a, &b| (a as u64 / b as u64) as i64
            }
            (Self::Div | Self::DivNoNan, false) => |&a, &b| a.wrapping_div(b),
            (Self::FloorDiv, false) => |&a, &b| floor_div(a, b),
            (Self::FloorMod, true) => |&a, &b| (a as u64 % b as u64) as i64,
            (Self::FloorMod, false) => |&a, &b| a.wrapping_sub(floor_div(a, b).wrapping_mul(b)),
            (Self::Maximum, true) => |&a, &b| (a as u64).max(b as u64) as i64,
            (Self::Minimum, true) => |&a, &b| (a as u64).min(b as u64) as i64,
            (Self::Maximum, false) | (Self::LogicalOr, _) => |&a, &b| a.max(b),
            (Self::Minimum, false) | (Self::LogicalAnd, _) => |&a, &b| a.min(b),
            (Self::LogicalXor, _) => |&a, &b| a ^ b,
            (Self::ReluGradient, _) => |&a, &b| if b > 0 { a } else { 0 },
        }
    }

    fn on_floats<T: Real>(&self, a: &Array, b: &Array, shape: &[usize]) -> Result<Array> {
        let (left, right) = (T::read(a)?, T::read(b)?);
        let (x, y) = ((&*left, a.shape()), (&*right, b.shape()));
        // The ops that training leans on are spelled out for `f32`, so that they vectorise.
        let values = match self {
            _ if size_of::<T>() == 8 || !crate::CAN_RUN => {
                walk::zip(x, y, shape, self.float_function())
            }
            Self::Add => walk::zip(x, y, shape, |&a, &b| a + b),
            Self::Sub => walk::zip(x, y, shape, |&a, &b| a - b),
            Self::Mul => walk::zip(x, y, shape, |&a, &b| a * b),
            Self::Div => walk::zip(x, y, shape, |&a, &b| a / b),
            Self::ReluGradient => {
                walk::zip(x, y, shape, |&a, &b| if b > T::zero() { a } else { T::zero() })
            }
            _ => walk::zip(x, y, shape, self.float_function()),
        };
        Ok(T::array(a.dtype(), shape, values))
    }

    fn on_integers(self, a: &Array, b: &Array, shape: &[usize]) -> Result<Array> {
        let (left, right) = (a.i64s()?, b.i64s()?);
        if matches!(self, Self::Div | Self::FloorDiv | Self::FloorMod) && right.contains(&0) {
            return Err(Error::invalid(self.op_name(), "Integer division by zero"));
        }
        if self == Self::Pow
            && !a.dtype().is_unsigned()
            && right.iter().any(|&exponent| exponent < 0)
        {
            return Err(Error::invalid(
                self.op_name(),
                "Integers to negative integer powers are not allowed",
            ));
        }
        Array::from_i64(
            a.dtype(),
            shape,
            walk::zip(
                (&left, a.shape()),
                (&right, b.shape()),
                shape,
                self.integer_function(a.dtype()),
            ),
        )
    }
}

fn join_strings(call: &Call, a: &Array, b: &Array) -> Result<Array> {
    let (left, right) = (a.strings()?, b.strings()?);
    let pairs = walk::zip((&left, a.shape()), (&right, b.shape()), call.shape(), |a, b| {
        [a.clone(), b.clone()]
    });
    let bytes = pairs.iter().flatten().map(|part| part.len() as u64).sum();
    call.rt.budget().reserve(bytes, 1)?;
    call.rt.budget().spend(bytes)?;
    Array::from_strings(call.shape(), pairs.iter().map(|pair| pair.concat().into()).collect())
}

impl Op for Binary {
    fn name(&self) -> &str {
        self.op_name()
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Binary(*self)
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let is_logical = matches!(self, Self::LogicalAnd | Self::LogicalOr | Self::LogicalXor);
        let dtype =
            inputs.shared_dtype(0..2, self.allowed())?.or(is_logical.then_some(DType::Bool));
        Ok(vec![Spec::new(dtype, inputs.broadcast(inputs.shape(0), inputs.shape(1))?)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (a, b) = (&call.inputs[0], &call.inputs[1]);
        Ok(vec![match a.dtype() {
            DType::String => join_strings(call, a, b),
            dtype if dtype.is_float() => on_floats!(dtype, self.on_floats(a, b, call.shape())),
            _ => self.on_integers(a, b, call.shape()),
        }?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let (a, b, y, g) =
            (&backward.inputs[0], &backward.inputs[1], &backward.outputs[0], backward.incoming());
        let number = |value| rt.scalar_like(value, y);
        if *self == Self::FloorDiv {
            return Ok(Vec::new());
        }
        backward.each(|index| {
            let share = |first_wins: Tensor| match index {
                0 => rt.select(&first_wins, g, &number(0.0)),
                _ => rt.select(&first_wins, &number(0.0), g),
            };
            let broadcast = match (self, index) {
                (Self::Add, _) | (Self::Sub | Self::FloorMod, 0) => Ok(g.clone()),
                (Self::Sub, _) => rt.neg(g),
                (Self::Mul, _) => rt.mul(g, &backward.inputs[1 - index]),
                (Self::Div | Self::DivNoNan | Self::ReluGradient, 0) => rt.binary(*self, g, b),
                (Self::Div | Self::DivNoNan, _) => rt.mul(g, &rt.binary(*self, &rt.neg(y)?, b)?),
                (Self::FloorMod, _) => rt.mul(g, &rt.neg(&rt.floordiv(a, b)?)?),
                (Self::Pow, 0) => rt.mul(&rt.mul(g, b)?, &rt.pow(a, &rt.sub(b, &number(1.0))?)?),
                (Self::Pow, _) => {
                    let positive = rt.select(&rt.greater(a, &number(0.0))?, a, &number(1.0))?;
                    rt.mul(&rt.mul(g, y)?, &rt.log(&positive)?)
                }
                (Self::Maximum, _) => share(rt.greater_equal(a, b)?),
                (Self::Minimum, _) => share(rt.less_equal(a, b)?),
                (
                    Self::ReluGradient
                    | Self::FloorDiv
                    | Self::LogicalAnd
                    | Self::LogicalOr
                    | Self::LogicalXor,
                    _,
                ) => rt.zeros_like(y),
            };
            rt.sum_like(&broadcast?, &backward.inputs[index])
        })
    }

    fn partial_value(&self, inputs: &Inputs) -> Option<Vec<Dim>> {
        let function: fn(i64, i64) -> Option<i64> = match self {
            Self::Add => i64::checked_add,
            Self::Sub => i64::checked_sub,
            Self::Mul => i64::checked_mul,
            Self::FloorDiv => |a, b| (b != 0).then(|| floor_div(a, b)),
            _ => return None,
        };
        let (a, b) = (inputs.tensors[0].partial_value()?, inputs.tensors[1].partial_value()?);
        let pairs = a.iter().cycle().zip(b.iter().cycle()).take(a.len().max(b.len()));
        Some(pairs.map(|(a, &b)| a.combine(b, function)).collect())
    }

    fn is_elementwise(&self) -> bool {
        true
    }
}

impl Runtime {
    pub fn binary(&self, op: Binary, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(op), &[a, b])
    }

    /// The sum of one or more tensors.
    pub fn add_n(&self, terms: &[Tensor]) -> Result<Tensor> {
        let (first, rest) =
            terms.split_first().ok_or_else(|| Error::shape("AddN", "there is nothing to add"))?;
        rest.iter().try_fold(first.clone(), |total, term| self.add(&total, term))
    }

    /// `tf.clip_by_value`, whose gradient passes at the bounds too.
    pub fn clip(&self, x: &Tensor, low: &Tensor, high: &Tensor) -> Result<Tensor> {
        self.maximum(&self.minimum(x, high)?, low)
    }
}
