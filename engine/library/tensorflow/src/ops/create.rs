//! Ops that make tensors, and casts.

use tpulab_python::{Args, Member, Value, exceptions::VALUE_ERROR};
use tpulab_tensor::{DType, Spec, Tensor};

use crate::{Out, Tf, op, raise, tf};

pub(crate) static CAST: &[Member] = &[op!("cast(x, dtype, name=None)", |tf, args| {
    let x = tf.tensor(&args["x"])?;
    match tf.if_known(tf.dtype(&args["dtype"]))? {
        Some(dtype) => tf.cast_to(&x, dtype),
        None => tf.opaque_op("Cast", &[&x], Spec::new(None, x.shape().clone())),
    }
})];

pub(crate) static MEMBERS: &[Member] = &[
    op!("constant(value, dtype=None, shape=None, name=None)", |tf, args| {
        let value = convert(tf, args)?;
        match &args["shape"] {
            Value::None => Ok(value),
            shape if value.rank() == Some(0) => Ok(tf.fill(&tf.sizes(shape)?, &value)?),
            shape => Ok(tf.reshape(&value, &tf.sizes(shape)?)?),
        }
    }),
    op!("convert_to_tensor(value, dtype=None, !dtype_hint=None, name=None)", convert),
    tf!("is_tensor(x)", |tf, args| if args[0].is_unknown() {
        Err(crate::lost())
    } else {
        Ok(tf.is_tensor(&args[0]).into())
    }),
    op!("zeros(shape, dtype='float32', name=None)", |tf, args| filled(tf, args, 0.0)),
    op!("ones(shape, dtype='float32', name=None)", |tf, args| filled(tf, args, 1.0)),
    op!("zeros_like(input, dtype=None, name=None)", |tf, args| filled_like(tf, args, 0.0)),
    op!("ones_like(input, dtype=None, name=None)", |tf, args| filled_like(tf, args, 1.0)),
    op!("fill(dims, value, name=None)", |tf, args| Ok(
        tf.fill(&tf.sizes(&args["dims"])?, &tf.tensor(&args["value"])?)?
    )),
    op!("range(start, limit=None, delta=1, dtype=None, name=None)", range),
    op!(
        "one_hot(indices, depth, on_value=None, off_value=None, axis=None, dtype=None, name=None)",
        one_hot
    ),
    op!("linspace(start, stop, num, name=None, !axis=0)", linspace),
    op!("identity(input, name=None)", |tf, args| Ok(tf.identity(&tf.tensor(&args[0])?)?)),
    op!("stop_gradient(input, name=None)", |tf, args| Ok(tf.stop_gradient(&tf.tensor(&args[0])?)?)),
];

impl Tf {
    /// Like [`Tf::tensor_as`], but a tensor of another dtype is an error.
    pub(crate) fn tensor_of_dtype(&self, value: &Value, dtype: Option<DType>) -> Out<Tensor> {
        let tensor = self.tensor_as(value, dtype)?;
        let Some(dtype) = dtype else { return Ok(tensor) };
        match tensor.dtype() {
            Some(found) if found != dtype => Err(raise(
                &VALUE_ERROR,
                format!("Tensor conversion requested dtype {dtype} for Tensor with dtype {found}"),
            )),
            _ => Ok(self.cast(&tensor, dtype)?),
        }
    }

    /// A shape as a vector, where one number stands for a vector's.
    pub(crate) fn sizes(&self, shape: &Value) -> Out<Tensor> {
        let sizes = self.integers(shape)?;
        Ok(if sizes.rank() == Some(0) { self.reshape_to(&sizes, &[1])? } else { sizes })
    }
}

fn convert(tf: &Tf, args: &Args) -> Out<Tensor> {
    tf.tensor_of_dtype(&args[0], tf.optional_dtype(&args["dtype"])?)
}

fn filled(tf: &Tf, args: &Args, value: f64) -> Out<Tensor> {
    Ok(tf.fill(&tf.sizes(&args["shape"])?, &tf.scalar(tf.dtype(&args["dtype"])?, value))?)
}

fn filled_like(tf: &Tf, args: &Args, value: f64) -> Out<Tensor> {
    let like = tf.tensor(&args[0])?;
    match tf.optional_dtype(&args["dtype"])? {
        Some(dtype) => Ok(tf.broadcast_like(&tf.scalar(dtype, value), &like)?),
        None => Ok(tf.full_like(value, &like)?),
    }
}

fn range(tf: &Tf, args: &Args) -> Out<Tensor> {
    let zero = Value::Int(0);
    let (start, limit) = if args["limit"].is_none() {
        (&zero, &args["start"])
    } else {
        (&args["start"], &args["limit"])
    };
    let bound = |value: &Value| {
        let tensor = tf.tensor(value)?;
        Out::Ok(if tensor.rank().is_none() {
            tf.abstract_like(&tensor, Vec::new().into())
        } else {
            tensor
        })
    };
    let bounds = [bound(start)?, bound(limit)?, bound(&args["delta"])?];
    let widest = [DType::F64, DType::F32, DType::I64]
        .into_iter()
        .find(|&dtype| bounds.iter().any(|one| one.dtype() == Some(dtype)));
    let dtype = match tf.optional_dtype(&args["dtype"])? {
        None if bounds.iter().any(|one| one.dtype().is_none()) => {
            return tf.opaque_op(
                "Range",
                &bounds.each_ref(),
                Spec::new(None, vec![tpulab_tensor::Dim::Opaque]),
            );
        }
        given => given.or(widest).unwrap_or(DType::I32),
    };
    let [start, limit, delta] = bounds.map(|bound| tf.cast(&bound, dtype));
    Ok(tf.range(&start?, &limit?, &delta?)?)
}

fn linspace(tf: &Tf, args: &Args) -> Out<Tensor> {
    let [start, stop] = tf.operands([&args["start"], &args["stop"]])?;
    if start.rank() != Some(0) || stop.rank() != Some(0) {
        return Err(crate::lacks("`linspace` between anything but scalars"));
    }
    let (count, one) =
        (tf.cast(&tf.integers(&args["num"])?, DType::I32)?, tf.scalar(DType::I32, 1.0));
    let gaps = tf.cast_like(&tf.maximum(&tf.sub(&count, &one)?, &one)?, &start)?;
    let step = super::math::true_divide(tf, &tf.sub(&stop, &start)?, &gaps)?;
    let steps = tf.cast_like(&tf.range(&tf.scalar(DType::I32, 0.0), &count, &one)?, &step)?;
    Ok(tf.add(&tf.cast_like(&start, &step)?, &tf.mul(&steps, &step)?)?)
}

fn one_hot(tf: &Tf, args: &Args) -> Out<Tensor> {
    let axis = args.get::<Option<i64>>("axis")?.unwrap_or(-1);
    let (indices, depth, dtype) = (
        tf.tensor(&args["indices"])?,
        tf.integers(&args["depth"])?,
        tf.optional_dtype(&args["dtype"])?,
    );
    let given =
        |name: &str| (!args[name].is_none()).then(|| tf.tensor_as(&args[name], dtype)).transpose();
    let (on, off) = (given("on_value")?, given("off_value")?);
    let Some(like) = on.clone().or(off.clone()) else {
        return Ok(tf.one_hot(&indices, &depth, axis, dtype.unwrap_or(DType::F32))?);
    };
    let is_hot = tf.cast(&tf.one_hot(&indices, &depth, axis, DType::I32)?, DType::Bool)?;
    Ok(tf.select(
        &is_hot,
        &on.unwrap_or_else(|| tf.scalar_like(1.0, &like)),
        &off.unwrap_or_else(|| tf.scalar_like(0.0, &like)),
    )?)
}
