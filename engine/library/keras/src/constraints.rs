//! `keras.constraints`. An optimizer applies a weight's `constraint` after each update.

use tpulab_python::{Args, ClassDef, Member, ModuleDef};
use tpulab_tensor::Tensor;
use tpulab_tensorflow::{
    Out, Tf, op,
    ops::nn::{scaled, shifted},
    tf,
};

use crate::{backend::EPSILON, config, module::store_arguments};

static CONSTRAINT: ClassDef =
    ClassDef::new("keras.constraints", "Constraint", &[&[Member::run_only(config::OF_SETTINGS)]]);

macro_rules! constraints {
    ($($class:ident $name:literal $alias:literal $parameters:literal => $project:expr;)*) => {
        $(static $class: ClassDef = ClassDef::new("keras.constraints", $name, &[&[
            tf!(concat!("__init__(self, ", $parameters, ")"), store_arguments),
            Member::run_only(&[op!("__call__(self, w)", $project)]),
        ]]).extends(&CONSTRAINT);)*

        pub(crate) static CONSTRAINTS: ModuleDef = ModuleDef {
            name: "keras.constraints",
            members: &[&[
                Member::Class(&CONSTRAINT),
                Member::run_only(&[config::get!("constraint"), config::SERIALIZE, config::DESERIALIZE]),
                $(Member::Class(&$class), Member::Alias($alias, $name)),*
            ]],
        };
    };
}

constraints! {
    NON_NEGATIVE "NonNeg" "non_neg" "" => |tf, args| Ok(tf.relu(&tf.tensor(&args["w"])?)?);
    UNIT_NORM "UnitNorm" "unit_norm" "axis=0" => |tf, args| rescale(tf, args, [1.0, 1.0], 1.0);
    MAX_NORM "MaxNorm" "max_norm" "max_value=2, axis=0" => |tf, args| {
        rescale(tf, args, [0.0, number(tf, args, "max_value")?], 1.0)
    };
    MIN_MAX_NORM "MinMaxNorm" "min_max_norm" "min_value=0.0, max_value=1.0, rate=1.0, axis=0" => |tf, args| {
        let bounds = [number(tf, args, "min_value")?, number(tf, args, "max_value")?];
        rescale(tf, args, bounds, number(tf, args, "rate")?)
    };
}

fn number(tf: &Tf, args: &Args, name: &str) -> Out<f64> {
    Ok(tf.vm.plain_attr(&args[0], name)?.to()?)
}

/// Moves the norms a share `rate` of the way into their `bounds`.
fn rescale(tf: &Tf, args: &Args, bounds: [f64; 2], rate: f64) -> Out<Tensor> {
    let (weights, axes) = (tf.tensor(&args["w"])?, tf.axes(&tf.vm.plain_attr(&args[0], "axis")?)?);
    let norms = tf.sqrt(&tf.sum(&tf.square(&weights)?, axes.as_deref(), true)?)?;
    let [low, high] = bounds.map(|bound| tf.scalar_like(bound, &norms));
    let wanted = tf.add(
        &scaled(tf, &tf.clip(&norms, &low, &high)?, rate)?,
        &scaled(tf, &norms, 1.0 - rate)?,
    )?;
    Ok(tf.mul(&weights, &tf.div(&wanted, &shifted(tf, &norms, EPSILON)?)?)?)
}
