//! `Dense`, `EinsumDense` and `Embedding`.

use tpulab_python::{Args, Member, Source, Value, composed, value_error};
use tpulab_tensor::{DType, Dim, Shape};
use tpulab_tensorflow::{Out, Tf, op, tf};

use super::{forward, layers};
use crate::layer::{Layer, construct, masks::KEEPS_MASK};

static PYTHON: Source = Source(include_str!("dense.py"));

layers! {
    DENSE "Dense" (
        "units, activation=None, use_bias=True, kernel_initializer='glorot_uniform', \
         bias_initializer='zeros', kernel_regularizer=None, bias_regularizer=None, \
         activity_regularizer=None, kernel_constraint=None, bias_constraint=None, *, \
         ~quantization_config=None"
    ) [
        composed!(PYTHON, "Dense"), KEEPS_MASK,
        tf!("build(self, input_shape)", async build),
        tf!("call(self, inputs)", async call),
    ]

    EMBEDDING "Embedding" ("") [
        tf!(
            "__init__(self, input_dim, output_dim, embeddings_initializer='uniform', \
             embeddings_regularizer=None, *, activity_regularizer=None, \
             embeddings_constraint=None, mask_zero=False, input_length=None, weights=None, \
             **kwargs)",
            async construct_embedding
        ),
        tf!("build(self, input_shape=None)", async build_embedding),
        forward!(|layer, ids| {
            let is_index = matches!(ids.dtype(), Some(DType::I32 | DType::I64));
            let ids = if is_index { ids.clone() } else { layer.cast_to(ids, DType::I32)? };
            Ok(layer.gather(&layer.weight("embeddings")?, &ids, 0)?)
        }),
        Member::run_only(&[op!("__nonzero__(self, inputs)", |tf, args| {
            let ids = tf.tensor(&args["inputs"])?;
            Ok(tf.not_equal(&ids, &tf.scalar_like(0.0, &ids))?)
        })]),
        composed!(PYTHON, "Embedding"),
    ]

    ; run_only
    EINSUM_DENSE "EinsumDense" (
        "equation, output_shape, activation=None, bias_axes=None, \
         kernel_initializer='glorot_uniform', bias_initializer='zeros', kernel_regularizer=None, \
         bias_regularizer=None, *, kernel_constraint=None, bias_constraint=None"
    ) [composed!(PYTHON, "EinsumDense")]
}

/// The size of the input's last axis, which a layer's weights are made for.
pub(super) fn features(layer: &Layer, shape: &Shape) -> Out<Dim> {
    if shape.dim(-1) == Dim::Dynamic {
        let class = &layer.object.class.name;
        return Err(value_error(format!(
            "The last dimension of the inputs to a {class} layer should be defined. Found None."
        ))
        .into());
    }
    Ok(shape.dim(-1))
}

async fn build(tf: &Tf, args: &Args) -> Out<Value> {
    let (layer, shape) = (Layer::of(tf, &args[0])?, tf.static_shape(&args["input_shape"])?);
    layer.expect_rank(&shape, 2..=usize::MAX)?;
    let units = layer.size("units")?;
    layer.add_weight_as("kernel", "kernel", &[features(&layer, &shape)?, units]).await?;
    layer.add_bias("bias", &[units]).await?;
    layer.mark_built()
}

async fn call(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let (x, kernel) = (layer.computable(&args["inputs"])?, layer.weight("kernel")?);
    layer.expect_rank(x.shape(), 2..=usize::MAX)?;
    layer.expect_last(x.shape(), kernel.shape().dim(0))?;
    layer.finish(layer.matmul(&x, &kernel)?).await
}

/// In Keras 2 it declares its input, so a Sequential model that begins with it is built at once.
async fn construct_embedding(tf: &Tf, args: &Args) -> Out<Value> {
    construct(tf, args).await?;
    let (layer, length) = (Layer::of(tf, &args[0])?, &args["input_length"]);
    // A check would take the declared rank for a fact, which Keras does not enforce.
    let is_declared = !tf.is_check() || matches!(length, Value::Int(_));
    if !tf.has_keras3() && is_declared && layer.attr("_batch_input_shape")?.is_none() {
        let shape = tf.static_shape(&Value::tuple([Value::None, length.clone()]))?;
        layer.set("_batch_input_shape", tf.shape_value(shape));
    }
    Ok(Value::None)
}

async fn build_embedding(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    if layer.object.attrs.get("embeddings").is_none() {
        let dims = [layer.size("input_dim")?, layer.size("output_dim")?];
        layer.add_weight_as("embeddings", "embeddings", &dims).await?;
    }
    layer.mark_built()
}
