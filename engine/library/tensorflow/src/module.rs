//! The `tensorflow` module. `tensorflow.keras` is supplied by the Keras library.

use tpulab_python::{Member, ModuleDef, Value, composed};

use crate::{
    config, control, data, distribute, dtype, errors, function, inert,
    ops::{
        array, create, debugging, image, io, linear, math, nn, python, random, rearrange,
        statistics, strings, structure,
    },
    shape, tape, tensor, variable,
};

macro_rules! names {
    ($module:ident = $name:literal: $($member:literal = $value:literal),*) => {
        static $module: ModuleDef = ModuleDef {
            name: $name,
            members: &[&[$(Member::Constant($member, |_| Ok($value.into()))),*]],
        };
    };
}
pub(crate) use names;

/// A table of members that are those of other modules, given by their dotted names.
#[macro_export]
macro_rules! borrowed {
    ($($name:literal = $path:literal),* $(,)?) => {
        &[$($crate::support::Member::Constant($name, |vm| vm.import($path)?.ok_or_else(|| tpulab_python::not_emulated($path)))),*]
    };
}

names!(UNCONNECTED = "tensorflow.UnconnectedGradients": "NONE" = "none", "ZERO" = "zero");
names!(SYNCHRONIZATION = "tensorflow.VariableSynchronization": "AUTO" = "AUTO", "NONE" = "NONE", "ON_WRITE" = "ON_WRITE", "ON_READ" = "ON_READ");
names!(AGGREGATION = "tensorflow.VariableAggregation": "NONE" = "NONE", "SUM" = "SUM", "MEAN" = "MEAN", "ONLY_FIRST_REPLICA" = "ONLY_FIRST_REPLICA");

pub static TENSORFLOW: ModuleDef = ModuleDef {
    name: "tensorflow",
    members: &[
        &[
            Member::Constant("__version__", inert::version),
            Member::Constant("newaxis", |_| Ok(Value::None)),
            Member::Class(&tensor::TENSOR),
            Member::Class(&tape::GRADIENT_TAPE),
            Member::Module("UnconnectedGradients", &UNCONNECTED),
            Member::Module("VariableAggregation", &AGGREGATION),
            Member::Module("VariableSynchronization", &SYNCHRONIZATION),
            Member::Module("compat", &COMPAT),
            Member::Module("config", &config::CONFIG),
            Member::Module("data", &data::DATA),
            Member::Module("distribute", &distribute::DISTRIBUTE),
            Member::Module("dtypes", &DTYPES),
            Member::Module("errors", &errors::ERRORS),
            Member::Module("image", &image::IMAGE),
            Member::Module("io", &io::IO),
            Member::Module("linalg", &linear::LINALG),
            Member::Module("nest", &structure::NEST),
            Member::Module("math", &MATH),
            Member::Module("nn", &nn::NN),
            Member::Module("random", &random::RANDOM),
            Member::Module("strings", &strings::STRINGS),
            Member::Module("tpu", &distribute::TPU),
            Member::Module("train", &crate::checkpoint::TRAIN),
            Member::Module("saved_model", &crate::files::SAVED_MODEL),
            Member::Module("ragged", &crate::ragged::RAGGED),
            Member::Class(&crate::trackable::TRACKABLE),
            Member::Constant("contrib", |vm| {
                let tf = crate::Tf::new(vm);
                tf.settle(tf.emit(&tpulab_events::Event::DatedApi("contrib")))
                    .map(|()| vm.module(&distribute::CONTRIB))
            }),
            Member::run_only(&[
                Member::Class(&crate::ragged::RAGGED_TENSOR),
                Member::Class(&crate::sparse::SPARSE_TENSOR),
                Member::Module("sparse", &crate::sparse::SPARSE),
                Member::Module("_support", &crate::composed::SUPPORT),
                Member::Module("bitwise", &math::BITWISE),
                Member::Module("lookup", &LOOKUP),
            ]),
        ],
        array::MEMBERS,
        inert::OF_TENSORFLOW,
        control::MEMBERS,
        control::OF_TENSORFLOW,
        crate::ops::print::MEMBERS,
        linear::SHARED,
        rearrange::COMPUTED,
        crate::ops::scatter::OF_TENSORFLOW,
        rearrange::RECORDED,
        statistics::SHARED,
        statistics::OF_TENSORFLOW,
        math::RECORDED,
        crate::borrowed!(
            "constant_initializer" = "keras.initializers.Constant",
            "ones_initializer" = "keras.initializers.Ones",
            "zeros_initializer" = "keras.initializers.Zeros",
            "random_normal_initializer" = "keras.initializers.RandomNormal",
            "random_uniform_initializer" = "keras.initializers.RandomUniform",
            "initializers" = "keras.initializers",
            "losses" = "keras.losses",
            "metrics" = "keras.metrics",
            "optimizers" = "keras.optimizers"
        ),
        create::CAST,
        create::MEMBERS,
        debugging::COMPARISONS,
        debugging::OF_TENSORFLOW,
        python::MEMBERS,
        strings::AS_STRING,
        dtype::CONSTANTS,
        dtype::FUNCTIONS,
        function::MEMBERS,
        tape::GRADIENTS,
        distribute::DEVICE,
        math::UNARY,
        math::BINARY,
        math::REDUCTIONS,
        math::POSITIONS,
        math::OTHERS,
        nn::SIGMOID,
        shape::CLASSES,
        variable::CLASSES,
        math::SPECIAL,
        &[
            composed!(crate::composed::ARRAYS),
            composed!(crate::composed::ORDER),
            composed!(crate::composed::PRODUCTS),
            composed!(crate::composed::GRADIENTS),
            composed!(crate::composed::MATH, "_Shared"),
            composed!(crate::composed::MATH, "_OfTensorFlow"),
            composed!(crate::composed::STRINGS, "_Shared"),
        ],
    ],
};

static LOOKUP: ModuleDef =
    ModuleDef { name: "tensorflow.lookup", members: &[&[composed!(crate::composed::LOOKUP)]] };

static COMPAT: ModuleDef = ModuleDef {
    name: "tensorflow.compat",
    members: &[&[
        Member::Module("v1", &V1),
        Member::Module("v2", &TENSORFLOW),
        composed!(crate::composed::STRUCTURES, "_Compat"),
    ]],
};
/// Only what means the same in both versions.
static V1: ModuleDef = ModuleDef {
    name: "tensorflow.compat.v1",
    members: &[
        dtype::CONSTANTS,
        create::CAST,
        &[Member::Module("logging", &inert::LOGGING)],
        crate::borrowed!("set_random_seed" = "tensorflow.random.set_seed"),
    ],
};
static DTYPES: ModuleDef = ModuleDef {
    name: "tensorflow.dtypes",
    members: &[create::CAST, dtype::CONSTANTS, dtype::FUNCTIONS],
};
static MATH: ModuleDef = ModuleDef {
    name: "tensorflow.math",
    members: &[
        math::UNARY,
        math::UNARY_OF_MATH,
        math::SPECIAL,
        math::SPECIAL_OF_MATH,
        &[
            composed!(crate::composed::MATH, "_Shared"),
            composed!(crate::composed::MATH, "_WithNN"),
            composed!(crate::composed::MATH, "_OfMath"),
        ],
        math::RECORDED,
        nn::SOFTMAX,
        statistics::SHARED,
        statistics::NORMALISE,
        statistics::OF_MATH,
        crate::ops::scatter::OF_MATH,
        crate::ops::scatter::SEGMENTS,
        statistics::RECORDED_OF_MATH,
        statistics::TOP_K,
        math::BINARY,
        math::BINARY_OF_MATH,
        math::REDUCTIONS,
        math::POSITIONS,
        math::OTHERS,
        nn::SIGMOID,
    ],
};
