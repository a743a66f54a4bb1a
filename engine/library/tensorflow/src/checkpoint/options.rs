//! The options of a save or a load. Only the device that reaches the file matters here.

use tpulab_python::{ClassDef, Value};

use crate::{ops::io::store_arguments, tf};

pub(crate) static OF_CHECKPOINT: ClassDef = ClassDef::new(
    "tensorflow.train",
    "CheckpointOptions",
    &[&[tf!(
        "__init__(self, experimental_io_device=None, ~experimental_enable_async_checkpoint=False)",
        store_arguments
    )]],
);

pub(crate) static OF_SAVE: ClassDef = ClassDef::new(
    "tensorflow.saved_model",
    "SaveOptions",
    &[&[tf!(
        "__init__(self, ~namespace_whitelist=None, ~save_debug_info=False, \
         ~function_aliases=None, experimental_io_device=None, \
         ~experimental_variable_policy=None, ~experimental_custom_gradients=True)",
        store_arguments
    )]],
);

pub(crate) static OF_LOAD: ClassDef = ClassDef::new(
    "tensorflow.saved_model",
    "LoadOptions",
    &[&[tf!(
        "__init__(self, ~allow_partial_checkpoint=False, experimental_io_device=None, ~experimental_skip_checkpoint=False)",
        store_arguments
    )]],
);

/// Whether `options` certainly leave a file to the machine that holds the variables.
pub fn names_no_io_device(options: &Value) -> bool {
    let device = options.as_object().and_then(|it| it.attrs.get("experimental_io_device"));
    options.is_none() || device.is_some_and(|device| device.is_none())
}
