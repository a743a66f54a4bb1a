//! NumPy's elementwise functions.

use tpulab_tensor::Unary;

use super::{Operation, promote::float_for};
use crate::{context::data, prelude::*};

macro_rules! ufuncs {
    ([$($one:literal)*] [$($two:literal)*] $($other:expr),*) => {&[
        $(function!(concat!($one, "(x)"), async of_one),)*
        $(function!(concat!($two, "(x1, x2)"), async of_two),)*
        $($other),*
    ]};
}

pub(crate) static FUNCTIONS: &[Member] = ufuncs! {
    [
        "negative" "positive" "absolute" "sign" "square" "invert" "logical_not" "isnan" "isinf"
        "isfinite" "floor" "ceil" "rint" "trunc" "fabs" "exp" "exp2" "expm1" "log" "log2" "log10"
        "log1p" "sqrt" "cbrt" "sin" "cos" "tan" "arcsin" "arccos" "arctan" "sinh" "cosh" "tanh"
        "radians" "degrees"
    ]
    [
        "add" "subtract" "multiply" "divide" "floor_divide" "remainder" "power" "maximum"
        "minimum" "arctan2" "bitwise_and" "bitwise_or" "bitwise_xor" "equal" "not_equal" "less"
        "less_equal" "greater" "greater_equal" "logical_and" "logical_or" "logical_xor"
    ]
    Member::Alias("abs", "absolute"),
    Member::Alias("true_divide", "divide"),
    Member::Alias("mod", "remainder"),
    Member::Alias("deg2rad", "radians"),
    Member::Alias("rad2deg", "degrees")
};

/// Hands a result to the first argument that wants to dress it as its own, as a pandas series does.
pub(crate) async fn wrapped(vm: &Vm, args: &Args, result: Tensor) -> Res<Value> {
    if args.named().any(|(_, value)| value.is_unknown()) && result.dtype().is_none() {
        return Err(Signal::Unknown);
    }
    let result = crate::array_or_scalar(vm, result);
    let wraps = |value: &&Value| value.as_object().is_some_and(|o| o.class.has("__array_wrap__"));
    match args.named().map(|(_, value)| value).find(wraps) {
        Some(owner) => {
            let context =
                Value::tuple([args.callee().into(), Value::tuple(args.values().cloned())]);
            Ok(vm.special(owner, "__array_wrap__", [result, context]).await?.unwrap_or_default())
        }
        None => Ok(result),
    }
}

async fn of_one(vm: &Vm, args: &Args) -> Res<Value> {
    let result = {
        let np = Numpy::new(vm);
        np.ufunc(args.callee(), &np.tensor(&args[0])?)?
    };
    wrapped(vm, args, result).await
}

async fn of_two(vm: &Vm, args: &Args) -> Res<Value> {
    let result = {
        let np = Numpy::new(vm);
        let (a, b) = (np.operand(&args[0])?, np.operand(&args[1])?);
        match args.callee().strip_prefix("logical_") {
            Some(stem) => {
                let (a, b) =
                    (np.astype(&a.tensor, DType::Bool)?, np.astype(&b.tensor, DType::Bool)?);
                np.apply(Operation::named(stem)?, &a.into(), &b.into())?
            }
            None => np.apply(Operation::named(args.callee())?, &a, &b)?,
        }
    };
    wrapped(vm, args, result).await
}

fn float_function(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        "rint" => f64::round_ties_even,
        "trunc" => f64::trunc,
        "fabs" => f64::abs,
        "exp" => libm::exp,
        "exp2" => libm::exp2,
        "expm1" => libm::expm1,
        "log" => libm::log,
        "log2" => libm::log2,
        "log10" => libm::log10,
        "log1p" => libm::log1p,
        "sqrt" => f64::sqrt,
        "cbrt" => libm::cbrt,
        "sin" => libm::sin,
        "cos" => libm::cos,
        "tan" => libm::tan,
        "arcsin" => libm::asin,
        "arccos" => libm::acos,
        "arctan" => libm::atan,
        "sinh" => libm::sinh,
        "cosh" => libm::cosh,
        "tanh" => libm::tanh,
        "radians" => f64::to_radians,
        "degrees" => f64::to_degrees,
        _ => return None,
    })
}

impl Numpy<'_> {
    /// The ufunc of one argument with this name.
    pub fn ufunc(&self, name: &str, x: &Tensor) -> Res<Tensor> {
        let test = |op| self.unary(op, &self.astype(x, DType::F64)?).or_raise();
        let kernel = match (name, x.dtype()) {
            (_, Some(DType::String)) => {
                return Err(type_error(format!(
                    "ufunc '{name}' not supported for the input types"
                )));
            }
            ("isnan", _) => return test(Unary::IsNan),
            ("isinf", _) => return test(Unary::IsInf),
            ("isfinite", _) => return test(Unary::IsFinite),
            ("logical_not", _) | ("invert", Some(DType::Bool)) => {
                return self.logical_not(&self.astype(x, DType::Bool)?).or_raise();
            }
            (_, None) => return Ok(self.opaque(None, x.shape().clone())),
            ("positive", _) | ("absolute", Some(DType::Bool)) => return Ok(x.clone()),
            ("invert", Some(dtype)) => {
                let ones = self.constant(Array::scalar_i64(dtype, -1));
                return self.apply(Operation::Xor, &x.clone().into(), &ones.into());
            }
            ("negative", _) => Unary::Neg,
            ("absolute", _) => Unary::Abs,
            ("sign", _) => Unary::Sign,
            ("square", _) => Unary::Square,
            (_, Some(dtype)) => {
                let function = float_function(name).ok_or_else(|| not_emulated(name))?;
                return self.map_floats(&self.astype(x, float_for(dtype))?, &function);
            }
        };
        self.unary(kernel, x).or_raise()
    }

    /// Applies `function` to each element of a float array.
    pub(crate) fn map_floats(&self, x: &Tensor, function: &dyn Fn(f64) -> f64) -> Res<Tensor> {
        let Some(dtype) = x.dtype() else { return Ok(self.opaque(None, x.shape().clone())) };
        self.inheriting(x, || {
            self.compute(dtype, x.shape().clone(), &mut |shape, _| {
                let values = data(x)?.f64s().or_raise()?.iter().map(|&x| function(x)).collect();
                Array::from_f64(dtype, shape, values).or_raise()
            })
        })
    }

    /// `np.round`.
    pub fn round_to(&self, x: &Tensor, decimals: i64) -> Res<Tensor> {
        let scale = libm::pow(10.0, decimals.unsigned_abs() as f64);
        let rounded = |x: f64| match decimals {
            0.. => (x * scale).round_ties_even() / scale,
            _ => (x / scale).round_ties_even() * scale,
        };
        match x.dtype() {
            Some(dtype) if !dtype.is_float() && decimals >= 0 => Ok(x.clone()),
            Some(dtype) if !dtype.is_float() => {
                self.astype(&self.map_floats(&self.astype(x, DType::F64)?, &rounded)?, dtype)
            }
            _ => self.map_floats(x, &rounded),
        }
    }
}
