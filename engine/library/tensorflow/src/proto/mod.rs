//! The protocol buffers that TensorFlow stores data in: examples, tensors and files of records.

pub(crate) mod example;
pub(crate) mod messages;
pub(crate) mod records;
pub(crate) mod tensor;
mod wire;
