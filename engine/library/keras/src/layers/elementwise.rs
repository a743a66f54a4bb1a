//! Layers without weights that keep their input's shape, and `Lambda`.

use tpulab_python::{Args, Call, Dict, Source, Value, composed};
use tpulab_tensor::{Dim, Tensor};
use tpulab_tensorflow::{
    Out, Tf,
    ops::nn::{self, elu, leaky_relu},
    tf,
};

use super::{forward, layers};
use crate::layer::{
    Layer, Parameters,
    masks::{KEEPS_MASK, KEEPS_MASK_IN_KERAS3},
};

static PYTHON: Source = Source(include_str!("elementwise.py"));

layers! {
    ACTIVATION "Activation" ("activation") [KEEPS_MASK, tf!("call(self, inputs)", async activation)]
    RELU "ReLU" ("max_value=None, negative_slope=0.0, threshold=0.0") [
        KEEPS_MASK,
        composed!(PYTHON, "ReLU"),
        forward!(|layer, x| Ok(layer.relu(x)?)),
    ]
    LEAKY_RELU "LeakyReLU" ("alpha=0.3, *, negative_slope=None") [KEEPS_MASK, composed!(PYTHON, "LeakyReLU"), forward!(|layer, x| {
        let slope = layer.if_known(layer.get::<Option<f64>>("negative_slope"))?.flatten();
        Ok(leaky_relu(layer, x, slope.or(layer.if_known(layer.get("alpha"))?).unwrap_or_default())?)
    })]
    SOFTMAX "Softmax" ("axis=-1") [KEEPS_MASK, composed!(PYTHON, "Softmax"), tf!("call(self, inputs, mask=None)", |tf, args| {
        let layer = Layer::of(tf, &args[0])?;
        nn::softmax(&layer, &args["inputs"], layer.get("axis")?)
    })]
    RESCALING "Rescaling" ("scale, offset=0.0") [KEEPS_MASK_IN_KERAS3, crate::layer::TAKES_DATA, forward!(|layer, x| {
        let [scale, offset] = ["scale", "offset"].map(|name| layer.computable(&layer.attr(name)?));
        Ok(layer.add(&layer.mul(&layer.computable(&layer.wrap(x.clone()))?, &scale?)?, &offset?)?)
    })]
    MASKING "Masking" ("mask_value=0.0") [
        KEEPS_MASK,
        composed!(PYTHON, "Masking"),
        forward!(|layer, x| layer.opaque_op("Mul", &[x], x.spec().clone())),
    ]
    IDENTITY "Identity" ("") [KEEPS_MASK_IN_KERAS3]
    ACTIVITY_REGULARIZATION "ActivityRegularization" ("l1=0.0, l2=0.0") [
        KEEPS_MASK, composed!(PYTHON, "ActivityRegularization"),
    ]
    ELU "ELU" ("alpha=1.0") [
        KEEPS_MASK, forward!(|layer, x| Ok(elu(layer, x, layer.get("alpha")?)?)),
    ]
    PRELU "PReLU" ("alpha_initializer='zeros', alpha_regularizer=None, alpha_constraint=None, shared_axes=None") [
        KEEPS_MASK,
        tf!("build(self, input_shape)", async build_slopes),
        forward!(parametric_relu),
    ]
    LAMBDA "Lambda" ("function, output_shape=None, mask=None, arguments=None") [
        composed!(PYTHON, "Lambda"),
        tf!("call(self, inputs, mask=None, training=None)", async lambda),
    ]
}

async fn activation(tf: &Tf, args: &Args) -> Out<Value> {
    Layer::of(tf, &args[0])?.activate(args["inputs"].clone()).await
}

async fn build_slopes(tf: &Tf, args: &Args) -> Out<Value> {
    let (layer, shape) = (Layer::of(tf, &args[0])?, tf.static_shape(&args["input_shape"])?);
    let shared = tf.axes(&layer.attr("shared_axes")?)?.unwrap_or_default();
    let size = |axis| if shared.contains(&axis) { Dim::Known(1) } else { shape.dim(axis) };
    let dims: Vec<Dim> = (1..shape.rank().unwrap_or(1) as i64).map(size).collect();
    layer.add_weight_as("alpha", "alpha", &dims).await?;
    layer.mark_built()
}

fn parametric_relu(layer: &Layer, x: &Tensor) -> Out<Tensor> {
    Ok(layer
        .sub(&layer.relu(x)?, &layer.mul(&layer.weight("alpha")?, &layer.relu(&layer.neg(x)?)?)?)?)
}

async fn lambda(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let mut call = Call::new([args["inputs"].clone()]);
    for (name, value) in layer.get::<Option<Dict>>("arguments")?.unwrap_or_default().entries()? {
        call.keywords.push((name.to()?, value));
    }
    let function = layer.attr("function")?;
    let parameters = Parameters::of(&function);
    for name in ["mask", "training"].into_iter().filter(|name| parameters.position(name) > Some(0))
    {
        parameters.give(&mut call, name, args[name].clone());
    }
    Ok(tf.vm.invoke(&function, call).await?)
}
