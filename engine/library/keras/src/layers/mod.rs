//! `keras.layers`. Each layer is a class with `build` and `call`, composed of primitive ops.
//!
//! What only a run needs is often in a Python file beside the class. Listed before a native of
//! the same name, it leaves that one to the check.

mod attention;
mod convolution;
mod dense;
mod elementwise;
mod filtering;
mod images;
mod lookup;
mod merge;
mod noise;
mod normalization;
mod pooling;
mod recurrent;
mod reshaping;
mod standardization;
pub(crate) mod text;
mod warp;
mod window;
mod wrappers;

use tpulab_python::{Member, ModuleDef};

use crate::layer::{LAYER, input};

pub static LAYERS: ModuleDef = ModuleDef {
    name: "keras.layers",
    members: &[
        &[
            Member::Class(&LAYER),
            Member::Class(&input::INPUT_LAYER),
            Member::Module("experimental", &EXPERIMENTAL),
            Member::run_only(&[crate::config::SERIALIZE, crate::config::DESERIALIZE]),
        ],
        input::INPUT,
        attention::CLASSES,
        wrappers::CLASSES,
        convolution::CLASSES,
        dense::CLASSES,
        elementwise::CLASSES,
        merge::CLASSES,
        merge::FUNCTIONS,
        normalization::CLASSES,
        pooling::CLASSES,
        images::CLASSES,
        noise::CLASSES,
        standardization::CLASSES,
        text::CLASSES,
        recurrent::CLASSES,
        reshaping::CLASSES,
    ],
};

/// Before TensorFlow 2.6 the preprocessing layers lived here.
static EXPERIMENTAL: ModuleDef = ModuleDef {
    name: "keras.layers.experimental",
    members: &[&[Member::Module("preprocessing", &LAYERS)]],
};

/// Declares layer classes: each one's name, its constructor's own parameters, and its methods.
/// `CLASSES` lists them for the module. A check does not see those after `run_only`.
macro_rules! layers {
    (
        $($class:ident $(: $base:ident)? $name:literal $(| $alias:literal)* ($parameters:expr) [$($member:expr),* $(,)?])*
        $(; run_only $($extra:ident $extra_name:literal $(| $extra_alias:literal)* ($extra_parameters:expr) [$($extra_member:expr),* $(,)?])*)?
    ) => {
        $($crate::layers::layers!(@class $class $(: $base)? $name ($parameters) [$($member),*]);)*
        $($($crate::layers::layers!(@class $extra $extra_name ($extra_parameters) [$($extra_member),*]);)*)?

        pub(super) static CLASSES: &[tpulab_python::Member] = &[
            $(tpulab_python::Member::Class(&$class), $(tpulab_python::Member::Alias($alias, $name),)*)*
            $(tpulab_python::Member::run_only(&[
                $(tpulab_python::Member::Class(&$extra), $(tpulab_python::Member::Alias($extra_alias, $extra_name),)*)*
            ]))?
        ];
    };
    (@class $class:ident $(: $base:ident)? $name:literal ($parameters:expr) [$($member:expr),*]) => {
        static $class: tpulab_python::ClassDef = tpulab_python::ClassDef::new("keras.layers", $name, &[&[
            $($member,)*
            tpulab_python::Member::Function(tpulab_python::Native {
                signature: concat!("__init__(self, ", $parameters, ", **kwargs)"),
                ..$crate::layers::CONSTRUCT
            }),
        ]]).extends(&$crate::layer::LAYER)$(.extends(&$base))?;
    };
}
use layers;

/// One body for all constructors.
const CONSTRUCT: tpulab_python::Native =
    tpulab_tensorflow::tf_native!("", async crate::layer::construct);

/// A `call` from one tensor to one tensor.
macro_rules! forward {
    ($body:expr) => {
        tpulab_tensorflow::tf!("call(self, inputs)", |tf, args| {
            $crate::layers::apply(tf, args, $body)
        })
    };
}
use forward;

fn apply(
    tf: &tpulab_tensorflow::Tf,
    args: &tpulab_python::Args,
    body: fn(
        &crate::layer::Layer,
        &tpulab_tensor::Tensor,
    ) -> tpulab_tensorflow::Out<tpulab_tensor::Tensor>,
) -> tpulab_tensorflow::Out<tpulab_python::Value> {
    let layer = crate::layer::Layer::of(tf, &args[0])?;
    Ok(layer.wrap(body(&layer, &layer.tensor(&args["inputs"])?)?))
}
