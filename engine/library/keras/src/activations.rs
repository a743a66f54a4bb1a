//! `keras.activations`.

use tpulab_python::{Member, ModuleDef, Source, Value, composed, value_error};
use tpulab_tensor::Runtime;
use tpulab_tensorflow::{
    Out, Tf, lacks, op, ops,
    ops::{
        math::unary,
        nn::{self, leaky_relu, scaled, shifted},
    },
    tf,
};

use crate::losses::prediction_of;

pub(crate) static PYTHON: Source = Source(include_str!("activations.py"));

pub(crate) static ACTIVATIONS: ModuleDef = ModuleDef {
    name: "keras.activations",
    members: &[
        FUNCTIONS,
        nn::ACTIVATIONS,
        &[
            composed!(PYTHON),
            tf!("get(identifier)", |tf, args| resolve(tf, &args[0])),
            Member::run_only(&[tf!("serialize(activation)", |tf, args| name_of(tf, &args[0])
                .ok_or_else(|| lacks("this activation's config")))]),
            Member::Alias("deserialize", "get"),
        ],
    ],
};

pub(crate) static FUNCTIONS: &[Member] = &[
    tf!("linear(x)", |_, args| Ok(args[0].clone())),
    op!("relu(x)", |tf, args| unary(tf, args, Runtime::relu)),
    op!("tanh(x)", |tf, args| unary(tf, args, Runtime::tanh)),
    op!("softplus(x)", |tf, args| unary(tf, args, Runtime::softplus)),
    op!("exponential(x)", |tf, args| unary(tf, args, Runtime::exp)),
    ops!("sigmoid(x)", |tf, args| Ok(keeping_logits(tf, nn::sigmoid(tf, &args[0])?))),
    ops!("softmax(x, axis=-1)", |tf, args| {
        Ok(keeping_logits(tf, nn::softmax(tf, &args[0], args.get("axis")?)?))
    }),
    op!("leaky_relu(x, negative_slope=0.2)", |tf, args| Ok(leaky_relu(
        tf,
        &tf.tensor(&args[0])?,
        args.get("negative_slope")?
    )?)),
    op!("hard_sigmoid(x)", |tf, args| {
        let x = tf.tensor(&args[0])?;
        let line =
            shifted(tf, &scaled(tf, &x, if tf.has_keras3() { 1.0 / 6.0 } else { 0.2 })?, 0.5)?;
        Ok(tf.clip(&line, &tf.scalar_like(0.0, &x), &tf.scalar_like(1.0, &x))?)
    }),
];

const KEPT_LOGITS: &str = "_keras_logits";

/// Keras's own sigmoid and softmax leave their input on their output, where every cross-entropy
/// takes it for logits, even the one that is meant for the other activation.
pub(crate) fn keeping_logits(tf: &Tf, output: Value) -> Value {
    if !tf.is_check()
        && let Some((object, prediction)) = output.as_object().zip(prediction_of(&output))
    {
        object.attrs.set(&tf.vm, KEPT_LOGITS, tf.wrap(prediction.logits));
    }
    output
}

pub(crate) fn keeps_logits(output: &Value) -> bool {
    output.as_object().is_some_and(|object| object.attrs.get(KEPT_LOGITS).is_some())
}

/// The function that a layer's `activation` argument names.
pub(crate) fn resolve(tf: &Tf, identifier: &Value) -> Out<Value> {
    let name = if identifier.is_none() { Some("linear") } else { identifier.as_str() };
    let Some(name) = name else { return Ok(identifier.clone()) };
    let found = crate::module::member(tf, &ACTIVATIONS, name);
    if tf.is_check() {
        return Ok(tf.vm.or_unknown(tf.settle(found), [])?);
    }
    crate::config::Registry::find(tf, name).or(found.ok()).ok_or_else(|| match tf.has_keras3() {
        true if crate::layer::is_among(UNEMULATED, name) => {
            lacks(format!("the activation `{name}`"))
        }
        true => value_error(format!("Could not interpret activation function identifier: {name}"))
            .into(),
        false => value_error(format!("Unknown activation function: '{name}'.")).into(),
    })
}

const UNEMULATED: &str = "glu sparsemax sparse_plus sparse_sigmoid threshold";

/// The name by which a config knows one of Keras's own activations.
pub(crate) fn name_of(tf: &Tf, activation: &Value) -> Option<Value> {
    let name = match activation {
        Value::Native(native) if native.name() == "swish" && tf.has_keras3() => {
            return Some("silu".into());
        }
        Value::Native(native) => return Some(native.name().into()),
        Value::Function(function) => function.def.name.clone(),
        _ => return None,
    };
    crate::module::member(tf, &ACTIVATIONS, &name).ok()?.same(activation).then(|| name.into())
}
