//! `MultiHeadAttention`, `Attention` and `AdditiveAttention`.

use tpulab_python::{Args, Member, Source, Value, composed};
use tpulab_tensor::{Dim, Shape, Spec, Tensor};
use tpulab_tensorflow::{Out, Tf, lost, tf};

use super::layers;
use crate::layer::{Layer, masks::KEEPS_MASK};

static PYTHON: Source = Source(include_str!("attention.py"));

const BUILD_SCALE: Member = tf!("build(self, input_shape)", async build_scale);
const OUTLINE: Member = tf!(
    "call(self, inputs, mask=None, training=None, !return_attention_scores=False, \
     use_causal_mask=False)",
    |tf, args| {
        let layer = Layer::of(tf, &args[0])?;
        let inputs = layer.tensor_list(&args["inputs"])?;
        let [query, value, ..] = &inputs[..] else { return Err(lost()) };
        let spec = Spec::new(layer.compute_dtype(), query.shape().with_last(value.shape().dim(-1)));
        Ok(layer.wrap(layer.opaque_op("BatchMatMulV2", &Vec::from_iter(&inputs), spec)?))
    }
);

layers! {
    MULTI_HEAD "MultiHeadAttention" (
        "num_heads, key_dim, value_dim=None, dropout=0.0, use_bias=True, output_shape=None, \
         attention_axes=None, *, kernel_initializer='glorot_uniform', bias_initializer='zeros', \
         kernel_regularizer=None, bias_regularizer=None, kernel_constraint=None, \
         bias_constraint=None, flash_attention=None, seed=None"
    ) [
        KEEPS_MASK,
        composed!(PYTHON, "MultiHeadAttention"),
        tf!("build(self, query_shape, value_shape, key_shape=None)", async build),
        tf!(
            "call(self, query, value, key=None, attention_mask=None, \
             return_attention_scores=False, training=None, use_causal_mask=False, **masks)",
            attend_with_heads
        ),
    ]
    ATTENTION "Attention" ("use_scale=False, score_mode='dot', dropout=0.0, seed=None, *, causal=False") [
        KEEPS_MASK, composed!(PYTHON, "Attention"), BUILD_SCALE, OUTLINE,
    ]
    ADDITIVE "AdditiveAttention" ("use_scale=True, dropout=0.0, *, causal=False") [
        KEEPS_MASK, composed!(PYTHON, "Attention"), BUILD_SCALE, OUTLINE,
    ]
}

/// The size of the output's last axis.
fn output_size(layer: &Layer, query: Dim) -> Out<Dim> {
    match layer.axes(&layer.attr("output_shape")?)?.as_deref() {
        None => Ok(query),
        Some(&[size]) => Ok(Dim::Known(size)),
        Some(_) => Err(tpulab_tensorflow::lacks("an `output_shape` of several axes")),
    }
}

async fn build(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let features = |name: &str| Out::Ok(tf.static_shape(&args[name])?.dim(-1));
    let (query, heads, key_size) =
        (features("query_shape")?, layer.size("num_heads")?, layer.size("key_dim")?);
    let value_size =
        if layer.attr("value_dim")?.is_none() { key_size } else { layer.size("value_dim")? };
    let key = features(if args["key_shape"].is_none() { "value_shape" } else { "key_shape" })?;
    let projections = [
        ("query", [query, heads, key_size], 1),
        ("key", [key, heads, key_size], 1),
        ("value", [features("value_shape")?, heads, value_size], 1),
        ("attention_output", [heads, value_size, output_size(&layer, query)?], 2),
    ];
    for (name, dims, summed) in projections {
        let kernel = layer.add_weight_as("kernel", &format!("{name}/kernel"), &dims).await?;
        layer.add_bias(&format!("{name}/bias"), &dims[summed..]).await?;
        layer.set(&format!("_{name}"), Value::tuple([kernel, layer.attr("bias")?]));
    }
    layer.mark_built()
}

async fn build_scale(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    layer.set("scale", Value::None);
    if args[0].is_instance(&ADDITIVE) {
        let query = layer
            .shapes_in(&args["input_shape"])?
            .leaves()
            .first()
            .map_or(Dim::Opaque, |shape| shape.dim(-1));
        if layer.get("use_scale")? {
            layer.add_weight("scale", &[query], &"glorot_uniform".into()).await?;
        }
        return layer.mark_built();
    }
    if layer.get("use_scale")? {
        layer.add_weight("scale", &[], &"ones".into()).await?;
    }
    if layer.attr("score_mode")?.as_str() == Some("concat") {
        layer.add_weight("concat_score_weight", &[], &"ones".into()).await?;
    }
    layer.mark_built()
}

fn attend_with_heads(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let [output, scores] = infer(&layer, args)?.map(|result| layer.wrap(result));
    Ok(if args.get("return_attention_scores")? { Value::tuple([output, scores]) } else { output })
}

/// A check takes inputs of any rank, and needs none of the steps between.
fn infer(layer: &Layer, args: &Args) -> Out<[Tensor; 2]> {
    let mut inputs = vec![layer.tensor(&args["query"])?, layer.tensor(&args["value"])?];
    for weight in layer.list("_own_weights")?.candidates() {
        inputs.push(layer.tensor(&weight)?);
    }
    let result = |shape| {
        layer.opaque_op("Einsum", &Vec::from_iter(&inputs), Spec::new(layer.compute_dtype(), shape))
    };
    let query = inputs[0].shape();
    Ok([result(query.with_last(output_size(layer, query.dim(-1))?))?, result(Shape::Opaque)?])
}
