//! Python's operators on tensors and variables.

use tpulab_python::{Args, Member, Value};
use tpulab_tensor::{Runtime, Tensor};

use super::math::{self, binary, unary};
use crate::{Out, Tf, op, ops};

macro_rules! operators {
    ([$($name:literal => $apply:expr),* $(,)?], [$($other:expr),* $(,)?]) => {
        &[$(
            op!(concat!("__", $name, "__(self, other)"), |tf, args| binary(tf, args, $apply)),
            op!(concat!("__r", $name, "__(self, other)"), |tf, args| reflected(tf, args, $apply)),
        )* $($other),*]
    };
}

pub(crate) static OPERATORS: &[Member] = operators!(
    [
        "add" => math::add, "sub" => Runtime::sub, "mul" => Runtime::mul,
        "truediv" => math::true_divide,
        "floordiv" => Runtime::floordiv, "mod" => Runtime::floormod, "pow" => Runtime::pow,
        "matmul" => Runtime::matmul,
        "and" => |rt, a, b| math::logic(rt, a, b, [Runtime::logical_and, Runtime::bitwise_and]),
        "or" => |rt, a, b| math::logic(rt, a, b, [Runtime::logical_or, Runtime::bitwise_or]),
        "xor" => |rt, a, b| math::logic(rt, a, b, [Runtime::logical_xor, Runtime::bitwise_xor]),
    ],
    [
        op!("__lt__(self, other)", |tf, args| binary(tf, args, Runtime::less)),
        op!("__le__(self, other)", |tf, args| binary(tf, args, Runtime::less_equal)),
        op!("__gt__(self, other)", |tf, args| binary(tf, args, Runtime::greater)),
        op!("__ge__(self, other)", |tf, args| binary(tf, args, Runtime::greater_equal)),
        ops!("__eq__(self, other)", |tf, args| equality(tf, args, Runtime::equal)),
        ops!("__ne__(self, other)", |tf, args| equality(tf, args, Runtime::not_equal)),
        op!("__neg__(self)", |tf, args| unary(tf, args, Runtime::neg)),
        op!("__abs__(self)", |tf, args| unary(tf, args, Runtime::abs)),
        op!("__invert__(self)", |tf, args| unary(tf, args, math::invert)),
    ]
);

fn reflected(tf: &Tf, args: &Args, apply: math::BinaryOp) -> Out<Tensor> {
    let [left, right] = tf.operands([&args[1], &args[0]])?;
    Ok(apply(tf, &left, &right)?)
}

fn equality(tf: &Tf, args: &Args, apply: math::BinaryOp) -> Out<Value> {
    if args[1].is_none() {
        return Ok(Value::NotImplemented);
    }
    Ok(tf.wrap(match binary(tf, args, apply) {
        Err(crate::Fault::Tensor(tpulab_tensor::Error::Broadcast { .. })) => {
            tf.constant(tpulab_tensor::Array::scalar_bool(args.callee() == "__ne__"))
        }
        result => result?,
    }))
}
