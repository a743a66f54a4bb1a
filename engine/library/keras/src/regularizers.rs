//! `keras.regularizers`.

use tpulab_python::{Args, Call, ClassDef, Member, ModuleDef, Value, value_error};
use tpulab_tensor::{Runtime, Tensor};
use tpulab_tensorflow::{Out, Tf, op, ops::nn::scaled, tf};

use crate::config;

pub(crate) static REGULARIZERS: ModuleDef = ModuleDef {
    name: "keras.regularizers",
    members: &[&[
        Member::Class(&REGULARIZER),
        Member::Class(&L1),
        Member::Class(&L2),
        Member::Class(&L1_L2),
        Member::Alias("l1", "L1"),
        Member::Alias("l2", "L2"),
        tf!("l1_l2(l1=..., l2=...)", async both),
        Member::run_only(&[config::get!("regularizer"), config::SERIALIZE, config::DESERIALIZE]),
    ]],
};

static REGULARIZER: ClassDef =
    ClassDef::new("keras.regularizers", "Regularizer", &[&[Member::run_only(config::OF_SETTINGS)]]);

macro_rules! regularizers {
    ($($class:ident $name:literal $parameters:literal;)*) => {$(
        static $class: ClassDef = ClassDef::new("keras.regularizers", $name, &[&[
            tf!(concat!("__init__(self, ", $parameters, ")"), initialise),
            op!("__call__(self, x)", penalty),
        ]]).extends(&REGULARIZER);
    )*};
}

regularizers! {
    L1 "L1" "l1=0.01, *, l=None";
    L2 "L2" "l2=0.01, *, l=None";
    L1_L2 "L1L2" "l1=0.0, l2=0.0";
}

fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    // Keras 2 has `l` as an older name for the one factor.
    let older = args.find("l").filter(|factor| !factor.is_none());
    for (name, factor) in args.named().filter(|(name, _)| matches!(*name, "l1" | "l2")) {
        let factor = older.unwrap_or(factor);
        if factor.as_str().is_some()
            || tf.has_keras3() && factor.to::<f64>().is_ok_and(|factor| factor < 0.0)
        {
            return Err(value_error(format!(
                "Invalid value for argument {name}: expected a non-negative float."
            ))
            .into());
        }
        args.object()?.attrs.set(&tf.vm, name, factor.clone());
    }
    Ok(Value::None)
}

/// Keras 2's `l1_l2` has other defaults than the class.
async fn both(tf: &Tf, args: &Args) -> Out<Value> {
    let default = Value::Float(if tf.has_keras3() { 0.0 } else { 0.01 });
    let factors = args
        .values()
        .map(|factor| if matches!(factor, Value::Ellipsis) { &default } else { factor });
    Ok(tf
        .vm
        .invoke(&Value::Class(tf.vm.class(&L1_L2)), Call::new(Vec::from_iter(factors.cloned())))
        .await?)
}

fn penalty(tf: &Tf, args: &Args) -> Out<Tensor> {
    let x = tf.tensor(&args["x"])?;
    let mut total = tf.scalar_like(0.0, &x);
    type Size = fn(&Runtime, &Tensor) -> tpulab_tensor::Result<Tensor>;
    let sizes: [(&str, Size); 2] = [("l1", Runtime::abs), ("l2", Runtime::square)];
    for (name, size) in sizes {
        let factor = args.object()?.attrs.get(name).unwrap_or_default().to::<Option<f64>>()?;
        if let Some(factor) = factor.filter(|&factor| factor != 0.0) {
            total = tf.add(&total, &scaled(tf, &tf.sum(&size(tf, &x)?, None, false)?, factor)?)?;
        }
    }
    Ok(total)
}
