//! `keras.backend`.

use tpulab_python::{Args, Maybe, Member, ModuleDef, Source, Value, composed};
use tpulab_tensor::{Reduction, Result, Runtime, Tensor};
use tpulab_tensorflow::{Out, Tf, borrowed, lacks, lost, op, tf};

use crate::{
    activations,
    session::{Policy, session},
};

pub(crate) const EPSILON: f64 = 1e-7;

pub(crate) static BACKEND: ModuleDef = ModuleDef {
    name: "keras.backend",
    members: &[
        &[
            tf!("epsilon()", |_, _| Ok(EPSILON.into())),
            tf!("backend()", |_, _| Ok("tensorflow".into())),
            tf!("image_data_format()", |_, _| Ok("channels_last".into())),
            tf!("floatx()", |tf, _| Ok(session(tf).floatx.get().known()?.variable.name().into())),
            tf!("set_floatx(value)", |tf, args| {
                let floatx = tf
                    .if_known(tf.dtype(&args[0]))?
                    .map_or(Maybe::Lost, |dtype| Maybe::Known(Policy::uniform(dtype)));
                session(tf).floatx.set(&tf.vm, floatx.clone());
                session(tf).policy.set(&tf.vm, floatx);
                Ok(Value::None)
            }),
            tf!("clear_session(free_memory=True)", |tf, _| {
                session(tf).clear(tf);
                Ok(Value::None)
            }),
            tf!("get_value(x)", |tf, args| Ok(tpulab_numpy::array_or_scalar(
                &tf.vm,
                tf.tensor(&args[0])?
            ))),
            tf!("set_value(x, value)", |tf, args| {
                let variable = tf.variable_of(&args["x"])?;
                Ok(tf.assign(&variable, &tf.tensor_as(&args["value"], variable.dtype())?)?.into())
            }),
            tf!("int_shape(x)", |tf, args| Ok(tf.shape_tuple(&tf.spec_of(&args[0])?.shape))),
            op!("cast(x, dtype)", |tf, args| tf
                .cast_to(&tf.tensor(&args["x"])?, tf.dtype(&args["dtype"])?)),
            op!("abs(x)", |tf, args| Ok(tf.abs(&tf.tensor(&args[0])?)?)),
            op!("exp(x)", |tf, args| Ok(tf.exp(&tf.tensor(&args[0])?)?)),
            op!("log(x)", |tf, args| Ok(tf.log(&tf.tensor(&args[0])?)?)),
            op!("round(x)", |tf, args| Ok(tf.round(&tf.tensor(&args[0])?)?)),
            op!("square(x)", |tf, args| Ok(tf.square(&tf.tensor(&args[0])?)?)),
            op!("sqrt(x)", |tf, args| {
                let x = tf.tensor(&args[0])?;
                Ok(tf.sqrt(&tf.maximum(&x, &tf.scalar_like(0.0, &x))?)?)
            }),
            op!("flatten(x)", |tf, args| Ok(tf.reshape_to(&tf.tensor(&args[0])?, &[-1])?)),
            op!("maximum(x, y)", |tf, args| binary(tf, args, Runtime::maximum)),
            op!("minimum(x, y)", |tf, args| binary(tf, args, Runtime::minimum)),
            op!("pow(x, a)", |tf, args| binary(tf, args, Runtime::pow)),
            op!("clip(x, min_value, max_value)", |tf, args| {
                let [x, low, high] = tf.operands([&args[0], &args[1], &args[2]])?;
                Ok(tf.clip(&x, &low, &high)?)
            }),
            op!("sum(x, axis=None, keepdims=False)", |tf, args| reduce(tf, args, Reduction::Sum)),
            op!("mean(x, axis=None, keepdims=False)", |tf, args| reduce(tf, args, Reduction::Mean)),
            op!("max(x, axis=None, keepdims=False)", |tf, args| reduce(tf, args, Reduction::Max)),
            op!("min(x, axis=None, keepdims=False)", |tf, args| reduce(tf, args, Reduction::Min)),
        ],
        &[
            op!("expand_dims(x, axis=-1)", |tf, args| Ok(
                tf.expand_dims(&tf.tensor(&args[0])?, args.get("axis")?)?
            )),
            op!("concatenate(tensors, axis=-1)", |tf, args| Ok(
                tf.concat(&tf.tensor_list(&args[0])?, args.get("axis")?)?
            )),
            op!("argmax(x, axis=-1)", |tf, args| Ok(tf.argmax(
                &tf.tensor(&args[0])?,
                args.get("axis")?,
                tpulab_tensor::DType::I64
            )?)),
            op!("prod(x, axis=None, keepdims=False)", |tf, args| reduce(tf, args, Reduction::Prod)),
            op!("constant(value, dtype=None, !shape=None, name=None)", |tf, args| {
                let floatx = session(tf).floatx.get().known()?.variable;
                tf.tensor_as(&args[0], Some(tf.optional_dtype(&args["dtype"])?.unwrap_or(floatx)))
            }),
            op!("dot(x, y)", |tf, args| match tf.operands([&args[0], &args[1]])? {
                [x, y] if y.rank() == Some(2) => Ok(tf.matmul(&x, &y)?),
                _ => Err(lacks("`dot` with anything but a matrix")),
            }),
            tf!("ndim(x)", |tf, args| Ok(tf
                .spec_of(&args[0])?
                .shape
                .rank()
                .ok_or_else(lost)?
                .into())),
            Member::Alias("eval", "get_value"),
        ],
        activations::FUNCTIONS,
        tpulab_tensorflow::ops::nn::ACTIVATIONS,
        UNCHANGED,
        &[
            composed!(LEGACY),
            composed!(activations::PYTHON),
            Member::run_only(&[tf!(
                "set_image_data_format(~data_format='channels_last')",
                |_, _| Ok(Value::None)
            )]),
        ],
        borrowed!(
            "equal" = "tensorflow.equal",
            "not_equal" = "tensorflow.not_equal",
            "greater" = "tensorflow.greater",
            "greater_equal" = "tensorflow.greater_equal",
            "less" = "tensorflow.less",
            "less_equal" = "tensorflow.less_equal",
            "gather" = "tensorflow.gather",
            "one_hot" = "tensorflow.one_hot",
            "shape" = "tensorflow.shape",
            "permute_dimensions" = "tensorflow.transpose",
            "l2_normalize" = "tensorflow.nn.l2_normalize",
            "std" = "tensorflow.math.reduce_std",
            "var" = "tensorflow.math.reduce_variance",
        ),
    ],
};

/// TensorFlow's ops that `keras.backend` and `keras.ops` pass on as they are.
pub(crate) static UNCHANGED: &[Member] = borrowed!(
    "reshape" = "tensorflow.reshape",
    "squeeze" = "tensorflow.squeeze",
    "transpose" = "tensorflow.transpose",
    "ones_like" = "tensorflow.ones_like",
    "zeros_like" = "tensorflow.zeros_like",
    "sign" = "tensorflow.sign",
    "stop_gradient" = "tensorflow.stop_gradient",
    "stack" = "tensorflow.stack",
    "sin" = "tensorflow.sin",
    "cos" = "tensorflow.cos",
);

static LEGACY: Source = Source(include_str!("ops/backend.py"));

fn binary(
    tf: &Tf,
    args: &Args,
    apply: fn(&Runtime, &Tensor, &Tensor) -> Result<Tensor>,
) -> Out<Tensor> {
    let [x, y] = tf.operands([&args[0], &args[1]])?;
    Ok(apply(tf, &x, &y)?)
}

fn reduce(tf: &Tf, args: &Args, kind: Reduction) -> Out<Tensor> {
    let x = tf.tensor(&args[0])?;
    let x = if x.dtype() == Some(tpulab_tensor::DType::Bool) {
        tf.cast(&x, tpulab_tensor::DType::F32)?
    } else {
        x
    };
    Ok(tf.reduce(kind, &x, tf.axes(&args["axis"])?.as_deref(), args.get("keepdims")?)?)
}
