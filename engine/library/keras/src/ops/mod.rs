//! Keras 3's `keras.ops`, `keras.random` and `keras.config`.

use tpulab_python::{Member, ModuleDef, Res, Source, Value, Vm, composed, not_emulated};
use tpulab_tensorflow::{Tf, borrowed, ops::nn};

use crate::{activations, backend};

static ARRAYS: Source = Source(include_str!("arrays.py"));
static NUMBERS: Source = Source(include_str!("numbers.py"));
static DRAWS: Source = Source(include_str!("random.py"));

pub(crate) static MODULES: &[Member] = &[
    Member::Constant("ops", |vm| in_keras3(vm, &OPS)),
    Member::run_only(&[
        Member::Constant("random", |vm| in_keras3(vm, &RANDOM)),
        Member::Constant("config", |vm| in_keras3(vm, &CONFIG)),
    ]),
];

fn in_keras3(vm: &Vm, module: &'static ModuleDef) -> Res<Value> {
    let module = Tf::new(vm).has_keras3().then(|| vm.module(module)).ok_or(module.name);
    module.map_err(|name| not_emulated(format!("`{name}` in Keras 2")))
}

/// A check follows only those that TensorFlow's ops stand in for.
static OPS: ModuleDef = ModuleDef {
    name: "keras.ops",
    members: &[
        &[
            composed!(ARRAYS),
            composed!(NUMBERS),
            Member::Module("nn", &OPS),
            Member::Module("numpy", &OPS),
        ],
        backend::UNCHANGED,
        activations::FUNCTIONS,
        nn::ACTIVATIONS,
        &[composed!(activations::PYTHON)],
        borrowed!("cast" = "tensorflow.cast", "expand_dims" = "tensorflow.expand_dims"),
    ],
};

static RANDOM: ModuleDef = ModuleDef { name: "keras.random", members: &[&[composed!(DRAWS)]] };

static CONFIG: ModuleDef = ModuleDef {
    name: "keras.config",
    members: &[borrowed!(
        "backend" = "keras.backend.backend",
        "epsilon" = "keras.backend.epsilon",
        "floatx" = "keras.backend.floatx",
        "set_floatx" = "keras.backend.set_floatx",
        "image_data_format" = "keras.backend.image_data_format",
        "dtype_policy" = "keras.mixed_precision.global_policy",
        "set_dtype_policy" = "keras.mixed_precision.set_global_policy",
    )],
};
