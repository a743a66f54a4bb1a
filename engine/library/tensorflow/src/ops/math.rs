//! Elementwise arithmetic, reductions and matrix products.

use tpulab_python::{Args, Member};
use tpulab_tensor::{DType, Reduction, Result, Runtime, Tensor};

use super::recorded::{recorded, same};
use crate::{Out, Tf, op};

pub(crate) type BinaryOp = fn(&Runtime, &Tensor, &Tensor) -> Result<Tensor>;

pub fn unary(tf: &Tf, args: &Args, apply: fn(&Runtime, &Tensor) -> Result<Tensor>) -> Out<Tensor> {
    Ok(apply(tf, &tf.tensor(&args[0])?)?)
}

pub(crate) fn binary(tf: &Tf, args: &Args, apply: BinaryOp) -> Out<Tensor> {
    let [left, right] = match tf.operands([&args[0], &args[1]]) {
        // An eager `+` keeps the dtype of a number that does not fit, and fails in the op instead.
        Err(_) if !tf.is_check() && args.callee() == "__add__" && !tf.is_tracing() => {
            [tf.tensor(&args[0])?, tf.tensor(&args[1])?]
        }
        operands => operands?,
    };
    Ok(apply(tf, &left, &right)?)
}

/// Also joins strings.
pub(crate) fn add(rt: &Runtime, left: &Tensor, right: &Tensor) -> Result<Tensor> {
    let is_text =
        [left, right].iter().all(|side| side.dtype().is_none_or(|dtype| dtype == DType::String));
    match left.shape().broadcast(right.shape()) {
        Some(shape)
            if is_text
                && rt.mode() == tpulab_tensor::Mode::Shapes
                && left.dtype().or(right.dtype()).is_some() =>
        {
            Ok(rt
                .unemulated(
                    "StringJoin",
                    &[left, right],
                    vec![tpulab_tensor::Spec::new(DType::String, shape)],
                )?
                .remove(0))
        }
        _ => rt.add(left, right),
    }
}

/// Integers are divided as floats that are wide enough to hold them.
pub(crate) fn true_divide(rt: &Runtime, left: &Tensor, right: &Tensor) -> Result<Tensor> {
    match left
        .dtype()
        .filter(|dtype| dtype.is_integer() && right.dtype().is_none_or(|other| other == *dtype))
    {
        Some(dtype) => {
            let float = if dtype.size() <= 2 { DType::F32 } else { DType::F64 };
            rt.div(&rt.cast(left, float)?, &rt.cast(right, float)?)
        }
        None => rt.div(left, right),
    }
}

macro_rules! table {
    ($shape:ident $parameters:literal: $($name:literal => $apply:expr),* $(,)?) => {
        &[$(op!(concat!($name, $parameters), |tf, args| $shape(tf, args, $apply))),*]
    };
}

pub(crate) static UNARY: &[Member] = table!(unary "(x, name=None)":
    "abs" => Runtime::abs, "negative" => Runtime::neg, "sign" => Runtime::sign,
    "square" => Runtime::square,
    "round" => Runtime::round, "floor" => Runtime::floor, "exp" => Runtime::exp,
    "sqrt" => Runtime::sqrt,
    "sin" => Runtime::sin, "cos" => Runtime::cos, "tan" => Runtime::tan, "atan" => Runtime::atan,
    "tanh" => Runtime::tanh, "logical_not" => Runtime::logical_not,
);

/// Those that `tf.math` has and `tf` does not.
pub(crate) static UNARY_OF_MATH: &[Member] = table!(unary "(x, name=None)":
    "ceil" => Runtime::ceil, "expm1" => Runtime::expm1, "log" => Runtime::log,
    "log1p" => Runtime::log1p,
    "rsqrt" => Runtime::rsqrt, "reciprocal" => Runtime::reciprocal, "softplus" => Runtime::softplus,
    "erf" => Runtime::erf, "rint" => Runtime::round,
    "log_sigmoid" => |rt, x| rt.neg(&rt.softplus(&rt.neg(x)?)?), "is_nan" => Runtime::is_nan,
    "is_inf" => Runtime::is_inf, "is_finite" => Runtime::is_finite,
);

pub(crate) static RECORDED: &[Member] = recorded! {
    "acos(x, name=None)" => "Acos" same;
    "asin(x, name=None)" => "Asin" same;
    "atanh(x, name=None)" => "Atanh" same;
    "cosh(x, name=None)" => "Cosh" same;
    "sinh(x, name=None)" => "Sinh" same;
};

pub(crate) static SPECIAL: &[Member] = &[
    Member::run_only(table!(unary "(x, name=None)":
        "asin" => Runtime::asin, "acos" => Runtime::acos, "sinh" => Runtime::sinh,
        "cosh" => Runtime::cosh,
        "asinh" => Runtime::asinh, "acosh" => Runtime::acosh, "atanh" => Runtime::atanh,
    )),
    Member::run_only(table!(binary "(y, x, name=None)": "atan2" => Runtime::atan2)),
];

pub(crate) static SPECIAL_OF_MATH: &[Member] = &[Member::run_only(
    table!(unary "(x, name=None)": "erfc" => Runtime::erfc, "lgamma" => Runtime::lgamma),
)];

pub(crate) static BITWISE: tpulab_python::ModuleDef = tpulab_python::ModuleDef {
    name: "tensorflow.bitwise",
    members: &[
        table!(binary "(x, y, name=None)":
            "bitwise_and" => Runtime::bitwise_and, "bitwise_or" => Runtime::bitwise_or,
            "bitwise_xor" => Runtime::bitwise_xor,
            "left_shift" => Runtime::left_shift, "right_shift" => Runtime::right_shift,
        ),
        table!(unary "(x, name=None)": "invert" => invert),
    ],
};

/// `&`, `|` and `^` work on the bits of integers.
pub(crate) fn logic(
    rt: &Runtime,
    left: &Tensor,
    right: &Tensor,
    [on_bools, on_bits]: [BinaryOp; 2],
) -> Result<Tensor> {
    let has_integer = [left, right].iter().any(|side| side.dtype().is_some_and(DType::is_integer));
    if has_integer { on_bits(rt, left, right) } else { on_bools(rt, left, right) }
}

pub(crate) fn invert(rt: &Runtime, x: &Tensor) -> Result<Tensor> {
    match x.dtype().filter(|dtype| dtype.is_integer()) {
        Some(dtype) => rt.bitwise_xor(x, &rt.constant(tpulab_tensor::Array::scalar_i64(dtype, -1))),
        None => rt.logical_not(x),
    }
}

pub(crate) static BINARY: &[Member] = table!(binary "(x, y, name=None)":
    "add" => add, "subtract" => Runtime::sub, "multiply" => Runtime::mul, "divide" => true_divide,
    "truediv" => true_divide, "pow" => Runtime::pow, "maximum" => Runtime::maximum,
    "minimum" => Runtime::minimum,
    "equal" => Runtime::equal, "not_equal" => Runtime::not_equal, "less" => Runtime::less,
    "less_equal" => Runtime::less_equal, "greater" => Runtime::greater,
    "greater_equal" => Runtime::greater_equal,
    "logical_and" => Runtime::logical_and, "logical_or" => Runtime::logical_or,
);

pub(crate) static BINARY_OF_MATH: &[Member] = table!(binary "(x, y, name=None)":
    "divide_no_nan" => Runtime::div_no_nan, "floordiv" => Runtime::floordiv,
    "floormod" => Runtime::floormod,
    "mod" => Runtime::floormod, "logical_xor" => Runtime::logical_xor,
    "squared_difference" => |rt, x, y| rt.square(&rt.sub(x, y)?),
);

pub(crate) static REDUCTIONS: &[Member] = table!(reduce "(input_tensor, axis=None, keepdims=False, name=None)":
    "reduce_sum" => Reduction::Sum, "reduce_mean" => Reduction::Mean,
    "reduce_prod" => Reduction::Prod,
    "reduce_max" => Reduction::Max, "reduce_min" => Reduction::Min, "reduce_any" => Reduction::Any,
    "reduce_all" => Reduction::All,
);

pub(crate) static POSITIONS: &[Member] = table!(position "(input, axis=None, output_type='int64', name=None)":
    "argmax" => Runtime::argmax, "argmin" => Runtime::argmin,
);

pub(crate) static OTHERS: &[Member] = &[
    op!("matmul(a, b, transpose_a=False, transpose_b=False, *, name=None)", |tf, args| {
        let [a, b] = tf.operands([&args["a"], &args["b"]])?;
        // Unlike other ops, it widens bfloat16 to meet float32.
        let is_mixed = [DType::BF16, DType::F32]
            .iter()
            .all(|&dtype| [a.dtype(), b.dtype()].contains(&Some(dtype)));
        let [a, b] =
            if is_mixed { [tf.cast(&a, DType::F32)?, tf.cast(&b, DType::F32)?] } else { [a, b] };
        Ok(tf.matmul_transposed(&a, &b, args.get("transpose_a")?, args.get("transpose_b")?)?)
    }),
    op!("add_n(inputs, name=None)", |tf, args| Ok(tf.add_n(&tf.tensor_list(&args[0])?)?)),
    op!("clip_by_value(t, clip_value_min, clip_value_max, name=None)", |tf, args| {
        let [x, low, high] = tf.operands([&args[0], &args[1], &args[2]])?;
        Ok(tf.clip(&x, &low, &high)?)
    }),
    op!("cumsum(x, axis=0, exclusive=False, reverse=False, name=None)", |tf, args| {
        Ok(tf.cumsum(
            &tf.tensor(&args[0])?,
            args.get("axis")?,
            args.get("exclusive")?,
            args.get("reverse")?,
        )?)
    }),
    op!("norm(tensor, !ord='euclidean', axis=None, keepdims=None, name=None)", |tf, args| {
        let squares = tf.square(&tf.tensor(&args[0])?)?;
        Ok(tf.sqrt(&tf.sum(
            &squares,
            tf.axes(&args["axis"])?.as_deref(),
            args.get("keepdims")?,
        )?)?)
    }),
];

fn reduce(tf: &Tf, args: &Args, kind: Reduction) -> Out<Tensor> {
    Ok(tf.reduce(
        kind,
        &tf.tensor(&args[0])?,
        tf.axes(&args["axis"])?.as_deref(),
        args.get("keepdims")?,
    )?)
}

fn position(
    tf: &Tf,
    args: &Args,
    find: fn(&Runtime, &Tensor, i64, DType) -> Result<Tensor>,
) -> Out<Tensor> {
    let axis = args.get::<Option<i64>>("axis")?.unwrap_or_default();
    Ok(find(tf, &tf.tensor(&args[0])?, axis, tf.dtype(&args["output_type"])?)?)
}
