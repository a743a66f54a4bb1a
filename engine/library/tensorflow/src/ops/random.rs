//! `tf.random`. The distributions are TensorFlow's; the numbers drawn for a seed are not.

use tpulab_python::{Args, ModuleDef, Value, composed};
use tpulab_tensor::{DType, Result, Runtime, Spec, Tensor};

use super::recorded::{recorded, same};
use crate::{Out, Tf, op, tf};

pub(crate) static RANDOM: ModuleDef = ModuleDef {
    name: "tensorflow.random",
    members: &[
        recorded! {
            "shuffle(value, seed=None, name=None)" => "RandomShuffle" same;
            "categorical(logits, num_samples, !dtype=None, seed=None, name=None)" => "Multinomial" |tf, args, x| {
                Ok(Spec::new(DType::I64, vec![x.shape().dim(0), tf.dim(&args["num_samples"])?]))
            };
            "stateless_uniform(shape, seed, minval=0, maxval=None, dtype='float32', name=None)"
                => "StatelessRandomUniformV2" drawn;
            "stateless_normal(shape, seed, mean=0.0, stddev=1.0, dtype='float32', name=None)"
                => "StatelessRandomNormalV2" drawn;
        },
        &[
            composed!(crate::composed::RANDOM),
            tf!("set_seed(seed)", |tf, args| {
                tf.set_global_seed(args.get::<Option<i64>>("seed")?.unwrap_or_default() as u64);
                Ok(Value::None)
            }),
            op!(
                "uniform(shape, minval=0, maxval=None, dtype='float32', seed=None, name=None)",
                |tf, args| seeded(tf, args, || uniform(tf, args))
            ),
            op!(
                "normal(shape, mean=0.0, stddev=1.0, dtype='float32', seed=None, name=None)",
                |tf, args| seeded(tf, args, || bell(tf, args, Runtime::random_normal))
            ),
            op!(
                "truncated_normal(shape, mean=0.0, stddev=1.0, dtype='float32', seed=None, \
                 name=None)",
                |tf, args| seeded(tf, args, || bell(tf, args, Runtime::truncated_normal))
            ),
        ],
    ],
};

/// Gives the random ops that `draw` makes the call's `seed`.
pub(super) fn seeded(tf: &Tf, args: &Args, draw: impl FnOnce() -> Out<Tensor>) -> Out<Tensor> {
    let seed: Option<i64> = if tf.is_check() { None } else { args.get("seed")? };
    tf.with_op_seed(seed.map(|seed| seed as u64), draw)
}

/// A distribution's parameter. An unknown one is taken for a scalar, which it nearly always is.
fn parameter(tf: &Tf, value: &Value, dtype: DType) -> Out<Tensor> {
    if value.is_unknown() {
        return Ok(tf.abstract_tensor(Spec::new(dtype, Vec::new())));
    }
    tf.tensor_as(value, Some(dtype))
}

fn drawn(tf: &Tf, args: &Args, _: &Tensor) -> Out<Spec> {
    Ok(Spec::new(tf.dtype_if_known(&args["dtype"])?, tf.spelled(&args["shape"])?))
}

fn uniform(tf: &Tf, args: &Args) -> Out<Tensor> {
    let (shape, dtype) = (tf.sizes(&args["shape"])?, tf.dtype(&args["dtype"])?);
    if dtype.is_integer() && args["maxval"].is_none() {
        return Err(tpulab_python::value_error(format!(
            "Must specify maxval for integer dtype tf.{dtype}"
        ))
        .into());
    }
    let low = parameter(tf, &args["minval"], dtype)?;
    let high = if args["maxval"].is_none() {
        tf.scalar(dtype, 1.0)
    } else {
        parameter(tf, &args["maxval"], dtype)?
    };
    if dtype.is_integer() {
        return Ok(tf.random_integers(&shape, &low, &high)?);
    }
    Ok(tf.add(&tf.mul(&tf.random_uniform(&shape, dtype)?, &tf.sub(&high, &low)?)?, &low)?)
}

fn bell(tf: &Tf, args: &Args, draw: fn(&Runtime, &Tensor, DType) -> Result<Tensor>) -> Out<Tensor> {
    let dtype = tf.dtype(&args["dtype"])?;
    let spread = tf.mul(
        &draw(tf, &tf.sizes(&args["shape"])?, dtype)?,
        &parameter(tf, &args["stddev"], dtype)?,
    )?;
    Ok(tf.add(&spread, &parameter(tf, &args["mean"], dtype)?)?)
}
