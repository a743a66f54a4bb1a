//! `tf.nn`.

use tpulab_python::{Args, Member, ModuleDef, Value, composed};
use tpulab_tensor::{DType, Result, Runtime, Tensor};

use super::{
    math::{binary, unary},
    recorded::{recorded, same_rank},
    statistics,
};
use crate::{Out, Tf, op, ops};

pub(crate) static SIGMOID: &[Member] =
    &[ops!("sigmoid(x, name=None)", |tf, args| sigmoid(tf, &args[0]))];

pub(crate) static SOFTMAX: &[Member] = &[
    ops!("softmax(logits, axis=None, name=None)", |tf, args| softmax(
        tf,
        &args[0],
        last_axis(args)?
    )),
    op!("log_softmax(logits, axis=None, name=None)", |tf, args| Ok(
        tf.log_softmax(&tf.tensor(&args[0])?, last_axis(args)?)?
    )),
];

/// Those that Keras has too.
pub static ACTIVATIONS: &[Member] = &[
    op!("elu(x, alpha=1.0)", |tf, args| Ok(elu(tf, &tf.tensor(&args[0])?, args.get("alpha")?)?)),
    op!("selu(x)", |tf, args| unary(tf, args, |rt, x| scaled(
        rt,
        &elu(rt, x, 1.673_263_242_354_377)?,
        1.050_700_987_355_48
    ))),
    op!("swish(x)", |tf, args| unary(tf, args, |rt, x| rt.mul(x, &rt.sigmoid(x)?))),
    Member::Alias("silu", "swish"),
    op!("gelu(x, ~approximate=False)", |tf, args| {
        unary(tf, args, |rt, x| {
            let twice_cumulative =
                shifted(rt, &rt.erf(&scaled(rt, x, std::f64::consts::FRAC_1_SQRT_2)?)?, 1.0)?;
            rt.mul(&scaled(rt, x, 0.5)?, &twice_cumulative)
        })
    }),
    op!("relu6(x)", |tf, args| unary(tf, args, |rt, x| rt.clip(
        x,
        &rt.scalar_like(0.0, x),
        &rt.scalar_like(6.0, x)
    ))),
];

pub(crate) static NN: ModuleDef = ModuleDef {
    name: "tensorflow.nn",
    members: &[
        SIGMOID,
        SOFTMAX,
        ACTIVATIONS,
        statistics::NORMALISE,
        statistics::TOP_K,
        recorded! {
            "conv2d(input, filters, *args, **kwargs)" => "Conv2D" same_rank;
            "depthwise_conv2d(input, filter, *args, **kwargs)" => "DepthwiseConv2dNative" same_rank;
            "max_pool(input, *args, **kwargs)" "max_pool2d(input, *args, **kwargs)"
                => "MaxPool" same_rank;
            "avg_pool(input, *args, **kwargs)" "avg_pool2d(input, *args, **kwargs)"
                => "AvgPool" same_rank;
            "depth_to_space(input, block_size, *args, **kwargs)" => "DepthToSpace" same_rank;
        },
        &[
            op!("relu(features, name=None)", |tf, args| unary(tf, args, Runtime::relu)),
            op!("tanh(x, name=None)", |tf, args| unary(tf, args, Runtime::tanh)),
            op!("softplus(features, name=None)", |tf, args| unary(tf, args, Runtime::softplus)),
            op!("leaky_relu(features, alpha=0.2, name=None)", |tf, args| Ok(leaky_relu(
                tf,
                &tf.tensor(&args[0])?,
                args.get("alpha")?
            )?)),
            op!("l2_loss(t, name=None)", |tf, args| {
                Ok(scaled(tf, &tf.sum(&tf.square(&tf.tensor(&args[0])?)?, None, false)?, 0.5)?)
            }),
            op!("bias_add(value, bias, !data_format=None, name=None)", |tf, args| binary(
                tf,
                args,
                Runtime::add
            )),
            op!("embedding_lookup(params, ids, ~max_norm=None, name=None)", |tf, args| Ok(
                tf.gather(&tf.tensor(&args[0])?, &tf.tensor(&args["ids"])?, 0)?
            )),
            op!("dropout(x, rate, ~noise_shape=None, ~seed=None, name=None)", |tf, args| {
                let x = tf.tensor(&args[0])?;
                if tf.is_check() {
                    return Ok(x);
                }
                match args["rate"] {
                    Value::Float(rate) if (0.0..1.0).contains(&rate) => dropout(tf, &x, rate),
                    Value::Float(rate) => Err(tpulab_python::value_error(format!(
                        "`rate` must be a scalar tensor or a float in the range [0, 1). \
                         Received: rate={rate}"
                    ))
                    .into()),
                    _ => Err(crate::lacks("this `rate`")),
                }
            }),
            op!("scale_regularization_loss(regularization_loss)", |tf, args| {
                let replicas = tf.replica_strategy().map_or(1, |strategy| strategy.replicas);
                Ok(scaled(tf, &tf.sum(&tf.tensor(&args[0])?, None, false)?, 1.0 / replicas as f64)?)
            }),
            ops!("moments(x, axes, shift=None, keepdims=False, name=None)", moments),
            op!(
                "sigmoid_cross_entropy_with_logits(labels=None, logits=None, name=None)",
                |tf, args| {
                    let [logits, labels] = tf.operands([&args["logits"], &args["labels"]])?;
                    Ok(sigmoid_cross_entropy(tf, &labels, &logits)?)
                }
            ),
            op!(
                "softmax_cross_entropy_with_logits(labels, logits, !axis=-1, name=None)",
                |tf, args| {
                    let [logits, labels] = tf.operands([&args["logits"], &args["labels"]])?;
                    Ok(softmax_cross_entropy(tf, &tf.cast_like(&labels, &logits)?, &logits)?)
                }
            ),
            op!(
                "sparse_softmax_cross_entropy_with_logits(labels, logits, name=None)",
                |tf, args| {
                    sparse_cross_entropy(
                        tf,
                        &tf.tensor(&args["labels"])?,
                        &tf.tensor(&args["logits"])?,
                    )
                }
            ),
            op!(
                "compute_average_loss(per_example_loss, sample_weight=None, global_batch_size=None)",
                average_loss
            ),
        ],
        &[composed!(crate::composed::NN), composed!(crate::composed::MATH, "_WithNN")],
    ],
};

fn last_axis(args: &Args) -> Out<i64> {
    Ok(args.get::<Option<i64>>("axis")?.unwrap_or(-1))
}

pub fn scaled(rt: &Runtime, x: &Tensor, factor: f64) -> Result<Tensor> {
    rt.mul(x, &rt.scalar_like(factor, x))
}

pub fn shifted(rt: &Runtime, x: &Tensor, offset: f64) -> Result<Tensor> {
    rt.add(x, &rt.scalar_like(offset, x))
}

pub fn sigmoid(tf: &Tf, x: &Value) -> Out<Value> {
    let logits = tf.tensor(x)?;
    Ok(tf.wrap_prediction(tf.sigmoid(&logits)?, "Sigmoid", logits))
}

pub fn softmax(tf: &Tf, x: &Value, axis: i64) -> Out<Value> {
    let logits = tf.tensor(x)?;
    Ok(tf.wrap_prediction(tf.softmax(&logits, axis)?, "Softmax", logits))
}

pub fn elu(rt: &Runtime, x: &Tensor, alpha: f64) -> Result<Tensor> {
    let zero = rt.scalar_like(0.0, x);
    rt.select(&rt.greater(x, &zero)?, x, &scaled(rt, &rt.expm1(&rt.minimum(x, &zero)?)?, alpha)?)
}

pub fn dropout(tf: &Tf, x: &Tensor, rate: f64) -> Out<Tensor> {
    let draws = tf.random_uniform(&tf.shape(x, DType::I32)?, DType::F32)?;
    let kept = tf.cast_like(&tf.floor(&shifted(tf, &draws, 1.0 - rate)?)?, x)?;
    Ok(tf.mul(x, &scaled(tf, &kept, 1.0 / (1.0 - rate))?)?)
}

pub fn leaky_relu(rt: &Runtime, x: &Tensor, slope: f64) -> Result<Tensor> {
    rt.select(&rt.greater(x, &rt.scalar_like(0.0, x))?, x, &scaled(rt, x, slope)?)
}

pub fn sigmoid_cross_entropy(rt: &Runtime, labels: &Tensor, logits: &Tensor) -> Result<Tensor> {
    rt.sub(&rt.softplus(logits)?, &rt.mul(logits, labels)?)
}

pub fn softmax_cross_entropy(rt: &Runtime, labels: &Tensor, logits: &Tensor) -> Result<Tensor> {
    rt.neg(&rt.sum(&rt.mul(labels, &rt.log_softmax(logits, -1)?)?, Some(&[-1]), false)?)
}

pub fn sparse_cross_entropy(tf: &Tf, labels: &Tensor, logits: &Tensor) -> Out<Tensor> {
    let classes = tf.slice(&tf.shape(logits, DType::I32)?, &[tpulab_tensor::Index::at(-1)])?;
    // Gathering, unlike `one_hot`, refuses a label that is out of range.
    let all = tf.range(&tf.scalar(DType::I32, 0.0), &classes, &tf.scalar(DType::I32, 1.0))?;
    let checked = tf.gather(&all, labels, 0)?;
    let targets = if tf.device_numerics() && !tf.is_check() {
        // A TPU makes NaN of such a label. The unused gather stays in the graph for the rules.
        let targets = tf.one_hot(labels, &classes, -1, DType::F32)?;
        tf.div(&targets, &tf.sum(&targets, Some(&[-1]), true)?)?
    } else {
        tf.one_hot(&checked, &classes, -1, DType::F32)?
    };
    Ok(softmax_cross_entropy(tf, &tf.cast_like(&targets, logits)?, logits)?)
}

fn moments(tf: &Tf, args: &Args) -> Out<Value> {
    let (x, axes, keepdims) =
        (tf.tensor(&args[0])?, tf.axes(&args["axes"])?, args.get("keepdims")?);
    let deviations =
        tf.square(&tf.sub(&x, &tf.stop_gradient(&tf.mean(&x, axes.as_deref(), true)?)?)?)?;
    let [mean, variance] =
        [&x, &deviations].map(|values| tf.mean(values, axes.as_deref(), keepdims));
    Ok(Value::tuple([tf.wrap(mean?), tf.wrap(variance?)]))
}

fn average_loss(tf: &Tf, args: &Args) -> Out<Tensor> {
    let mut losses = tf.tensor(&args[0])?;
    if losses.rank() == Some(0) {
        let message =
            "Invalid value passed for `per_example_loss`. Expected a tensor with at least rank 1.";
        return Err(tpulab_python::value_error(message).into());
    }
    if !args["sample_weight"].is_none() {
        let mut weights = tf.cast_like(&tf.tensor(&args["sample_weight"])?, &losses)?;
        match weights.rank().zip(losses.rank()) {
            Some((ours, theirs)) if ours == theirs + 1 => {
                weights = tf.squeeze(&weights, Some(&[-1]))?
            }
            Some((ours @ 1.., theirs)) if ours + 1 == theirs => {
                weights = tf.expand_dims(&weights, -1)?
            }
            _ => {}
        }
        losses = tf.mul(&losses, &weights)?;
    }
    let examples = match &args["global_batch_size"] {
        Value::None => {
            let rows = tf.slice(&tf.shape(&losses, DType::I32)?, &[tpulab_tensor::Index::at(0)])?;
            scaled(tf, &rows, tf.replica_strategy().map_or(1, |strategy| strategy.replicas) as f64)?
        }
        given => tf.tensor(given)?,
    };
    Ok(tf.div_no_nan(&tf.sum(&losses, None, false)?, &tf.cast_like(&examples, &losses)?)?)
}
