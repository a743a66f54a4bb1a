//! Attributes that programs ask layers for, and that the real ones lack unless they set them.

use tpulab_python::{Args, Member, Value, attribute_error};
use tpulab_tensorflow::{Out, Tf, tf_native};

use super::Layer;

macro_rules! absent {
    ($($name:literal)*) => {
        &[$(Member::Computed(tf_native!(concat!($name, "(self)"), missing))),*]
    };
}

pub(super) static MEMBERS: &[Member] = absent!(
    "input" "output" "inputs" "outputs" "layers" "kernel" "bias" "recurrent_kernel" "embeddings" "activation" "units" "filters"
    "kernel_size" "strides" "padding" "pool_size" "rate" "use_bias" "kernel_initializer" "bias_initializer"
    "kernel_regularizer" "bias_regularizer" "kernel_constraint" "gamma" "beta" "moving_mean" "return_sequences"
    "reset_states"
);

fn missing(tf: &Tf, args: &Args) -> Out<Value> {
    let (layer, name) = (Layer::of(tf, &args[0])?, args.callee());
    Err(attribute_error(match name {
        "input" | "output" if tf.has_keras3() => format!(
            "The layer {} has never been called and thus has no defined {name}.",
            layer.name()
        ),
        "input" => format!("Layer {} is not connected, no input to return.", layer.name()),
        "output" => format!("Layer {} has no inbound nodes.", layer.name()),
        "inputs" | "outputs" if !tf.has_keras3() && args[0].is_instance(&crate::model::MODEL) => {
            return Ok(Value::None);
        }
        _ => format!("'{}' object has no attribute '{name}'", args[0].type_name()),
    })
    .into())
}

/// In Keras 3 only a model with an `Input` has `input_shape` and `output_shape`.
pub(super) fn expect_shapes(tf: &Tf, layer: &Value, name: &str) -> Out<()> {
    if tf.is_check() || !tf.has_keras3() || layer.is_instance(&crate::model::MODEL) {
        return Ok(());
    }
    Err(attribute_error(format!("'{}' object has no attribute '{name}'", layer.type_name())).into())
}
