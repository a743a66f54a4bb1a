//! The `keras` module, which is also `tensorflow.keras`.

use tpulab_python::{Args, ClassDef, Member, ModuleDef, Value, function};
use tpulab_tensor::DType;
pub(crate) use tpulab_tensorflow::ops::io::store_arguments;
use tpulab_tensorflow::{Out, Tf, tf};

use crate::{
    activations, applications, backend, callbacks, datasets, initializers,
    layer::{LAYER, input},
    layers, losses, metrics, model, optimizers, regularizers, session,
};

pub static KERAS: ModuleDef = ModuleDef {
    name: "keras",
    members: &[
        model::CLASSES,
        input::INPUT,
        crate::ops::MODULES,
        &[
            Member::Class(&LAYER),
            Member::run_only(crate::layer::OF_KERAS),
            Member::Module("activations", &activations::ACTIVATIONS),
            Member::Module("applications", &applications::APPLICATIONS),
            Member::Module("backend", &backend::BACKEND),
            Member::Module("callbacks", &callbacks::CALLBACKS),
            Member::Module("constraints", &crate::constraints::CONSTRAINTS),
            Member::Module("datasets", &datasets::DATASETS),
            Member::Module("regularizers", &regularizers::REGULARIZERS),
            Member::Module("initializers", &initializers::INITIALIZERS),
            Member::Module("layers", &layers::LAYERS),
            Member::Module("losses", &losses::LOSSES),
            Member::Module("metrics", &metrics::METRICS),
            Member::Module("mixed_precision", &session::MIXED_PRECISION),
            Member::Module("models", &MODELS),
            Member::Module("optimizers", &optimizers::OPTIMIZERS),
            Member::Module("utils", &UTILS),
            Member::run_only(&[Member::Module("saving", &SAVING)]),
            Member::run_only(&[Member::Module(
                "preprocessing",
                &crate::preprocessing::PREPROCESSING,
            )]),
        ],
    ],
};

static MODELS: ModuleDef = ModuleDef {
    name: "keras.models",
    members: &[
        model::CLASSES,
        model::saving::FUNCTIONS,
        applications::LOAD_MODEL,
        &[Member::run_only(model::config::FUNCTIONS)],
    ],
};

static SAVING: ModuleDef = ModuleDef {
    name: "keras.saving",
    members: &[model::saving::FUNCTIONS, crate::config::FUNCTIONS],
};

static UTILS: ModuleDef = ModuleDef {
    name: "keras.utils",
    members: &[
        crate::preprocessing::FOR_SEQUENCES,
        crate::config::FUNCTIONS,
        &[
            tf!("to_categorical(y, num_classes=None, dtype=None)", to_categorical),
            tf!("plot_model(model, *args, **kwargs)", |tf, _| tf
                .announce_stand_in("`plot_model` is a stand-in, and draws nothing.")
                .map(Value::from)),
            Member::Class(&SEQUENCE),
            Member::Alias("PyDataset", "Sequence"),
            tf!("set_random_seed(seed)", async set_random_seed),
        ],
    ],
};

pub(crate) static SEQUENCE: ClassDef = ClassDef::new(
    "keras.utils",
    "Sequence",
    &[&[
        function!("__init__(self, *args, **kwargs)", |_, _| Ok(Value::None)),
        function!("on_epoch_begin(self)", |_, _| Ok(Value::None)),
        function!("on_epoch_end(self)", |_, _| Ok(Value::None)),
        tf!("__iter__(self)", async batches),
    ]],
);

/// `map(self.__getitem__, range(len(self)))`.
async fn batches(tf: &Tf, args: &Args) -> Out<Value> {
    let builtin = |name| member(tf, &tpulab_python::BUILTINS, name);
    let count = tf.vm.call(&builtin("len")?, [args[0].clone()]).await?;
    let positions = tf.vm.call(&builtin("range")?, [count]).await?;
    Ok(tf
        .vm
        .call(&builtin("map")?, [tf.vm.attr(&args[0], "__getitem__").await?, positions])
        .await?)
}

/// A member of one of Keras's modules, by a name that the program gave as a string.
pub(crate) fn member(tf: &Tf, module: &'static ModuleDef, name: &str) -> Out<Value> {
    Ok(tf.vm.plain_attr(&tf.vm.module(module), name)?)
}

fn to_categorical(tf: &Tf, args: &Args) -> Out<Value> {
    let _eager = tf.eagerly();
    let labels = tf.cast(&tf.tensor(&args["y"])?, DType::I32)?;
    let has_spare_axis = labels.rank() > Some(1) && labels.shape().dim(-1).known() == Some(1);
    let labels = if has_spare_axis { tf.squeeze(&labels, Some(&[-1]))? } else { labels };
    let classes = match &args["num_classes"] {
        Value::None => {
            tpulab_tensorflow::ops::nn::shifted(tf, &tf.max(&labels, None, false)?, 1.0)?
        }
        given => tf.integers(given)?,
    };
    let dtype = tf.optional_dtype(&args["dtype"])?.unwrap_or(if tf.has_keras3() {
        DType::F64
    } else {
        DType::F32
    });
    Ok(tpulab_numpy::array(&tf.vm, tf.one_hot(&labels, &classes, -1, dtype)?))
}

async fn set_random_seed(tf: &Tf, args: &Args) -> Out<Value> {
    for path in ["random.seed", "numpy.random.seed", "tensorflow.random.set_seed"] {
        tf.vm.call(&tf.vm.import(path)?.unwrap_or_default(), [args["seed"].clone()]).await?;
    }
    Ok(Value::None)
}
