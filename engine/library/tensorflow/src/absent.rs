//! Names that a real module lacks, so that a run raises as Python does. Most are declared here
//! because another version has them, or because modules share a table; the rest are TensorFlow 1's.
//! `tests/conformance/ops-absent-names.py` holds each to the real thing.

use tpulab_python::Vm;
use tpulab_target::Version;

use crate::Tf;

/// A module's name, and the names that it lacks.
type Lacking = &'static [(&'static str, &'static str)];

const IN_BOTH: Lacking = &[
    (
        "tensorflow",
        "ConfigProto InteractiveSession Session assign enable_eager_execution get_default_graph \
         get_variable global_variables_initializer layers log placeholder random_normal \
         random_uniform reset_default_graph set_random_seed to_float truncated_normal \
         variable_scope",
    ),
    ("tensorflow.linalg", "add_n clip_by_value cumsum"),
    ("tensorflow.math", "clip_by_value matmul norm"),
    (
        "keras.backend",
        "celu exponential gelu hard_shrink hard_silu hard_swish hard_tanh leaky_relu linear \
         log_sigmoid log_softmax mish relu6 selu silu soft_shrink squareplus swish tanh_shrink",
    ),
    ("keras.initializers", "normal one uniform zero"),
    ("keras.losses", "BCE bce huber_loss"),
    ("keras.metrics", "BCE accuracy bce cosine_similarity dice huber_loss"),
    ("keras.mixed_precision", "experimental set_policy"),
    ("keras.optimizers.legacy", "AdamW Lion"),
    (
        "keras.preprocessing",
        "TimeseriesGenerator normalize pack_x_y_sample_weight pad_sequences \
         unpack_x_y_sample_weight",
    ),
    (
        "keras.preprocessing.sequence",
        "normalize pack_x_y_sample_weight timeseries_dataset_from_array unpack_x_y_sample_weight",
    ),
    ("keras.utils", "TimeseriesGenerator"),
];

const IN_KERAS2: Lacking = &[
    ("keras", "DTypePolicy Layer Variable config ops random"),
    (
        "keras.activations",
        "celu hard_shrink hard_silu hard_swish hard_tanh leaky_relu log_sigmoid log_softmax relu6 \
         silu soft_shrink squareplus tanh_shrink",
    ),
    ("keras.datasets", "california_housing"),
    ("keras.layers", "RMSNormalization"),
    ("keras.losses", "Dice dice"),
    ("keras.metrics", "categorical_hinge huber"),
    ("keras.mixed_precision", "DTypePolicy dtype_policy set_dtype_policy"),
    ("keras.optimizers", "LossScaleOptimizer"),
    ("keras.saving", "CustomObjectScope"),
    ("keras.utils", "PyDataset"),
];

const IN_KERAS3: Lacking = &[
    ("keras.layers", "experimental"),
    ("keras.optimizers", "experimental"),
    ("keras.optimizers.legacy", "Adadelta Adamax Nadam"),
];

/// Versions before the first recorded one may have had any of them.
pub fn is_absent(vm: &Vm, module: &str, name: &str) -> bool {
    let tf = Tf::new(vm);
    let in_this_keras = if tf.has_keras3() { IN_KERAS3 } else { IN_KERAS2 };
    tf.version() >= Version::v2(15)
        && IN_BOTH
            .iter()
            .chain(in_this_keras)
            .any(|(owner, names)| *owner == module && names.split(' ').any(|absent| absent == name))
}
