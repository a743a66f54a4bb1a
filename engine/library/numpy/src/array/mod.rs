//! The `ndarray` class, and what NumPy's scalars share with it.

mod assign;
mod fancy;
mod index;
mod protocol;
mod storage;

pub use index::parse_index;
pub(crate) use storage::{NdArray, Step};

use crate::{
    convert::python_items,
    functions::{order, reshape, search},
    math::{operators, reduce},
    prelude::*,
    scalar_types,
};

pub static NDARRAY: ClassDef = ClassDef::new(
    "numpy",
    "ndarray",
    &[
        protocol::SHARED,
        protocol::CONTAINER,
        operators::OPERATORS,
        operators::IN_PLACE,
        reduce::METHODS,
        reshape::OWN_METHODS,
        reshape::METHODS,
        order::OWN_METHODS,
        order::METHODS,
        search::METHODS,
        &[Member::run_only(crate::bytes::METHODS)],
        crate::sources::OWN_METHODS,
        crate::sources::METHODS,
    ],
);

pub(crate) static SCALAR_MEMBERS: &[&[Member]] = &[
    protocol::SHARED,
    protocol::SCALAR,
    operators::OPERATORS,
    reduce::METHODS,
    reshape::OWN_METHODS,
    reshape::METHODS,
    search::METHODS,
];

/// An ndarray. Strings are `bytes` objects.
pub fn array(vm: &Vm, tensor: Tensor) -> Value {
    vm.object(&NDARRAY, NdArray::new(tensor, Objects::Bytes))
}

/// A NumPy scalar or `bytes` for rank 0, and else an ndarray.
pub fn array_or_scalar(vm: &Vm, tensor: Tensor) -> Value {
    Numpy::new(vm).result(tensor)
}

/// Whether `value` has a dtype of its own, unlike a Python literal.
pub fn is_array_like(value: &Value) -> bool {
    let Some(object) = value.as_object() else { return false };
    object.payload_ref::<NdArray>().is_some() || object.class.has("__array__")
}

impl Numpy<'_> {
    /// An ndarray.
    pub fn array(&self, tensor: Tensor) -> Value {
        self.array_of(tensor, self.strings.get())
    }

    /// An ndarray whose elements are `objects` in Python.
    pub fn array_of(&self, tensor: Tensor, objects: Objects) -> Value {
        self.vm.object(&NDARRAY, NdArray::new(tensor, objects))
    }

    /// A scalar for rank 0, and else an ndarray.
    pub fn result(&self, tensor: Tensor) -> Value {
        self.result_of(tensor, self.strings.get())
    }

    pub fn result_of(&self, tensor: Tensor, objects: Objects) -> Value {
        match (tensor.rank(), tensor.dtype()) {
            (Some(0), Some(DType::String)) => {
                let text = tensor.data().and_then(|data| python_items(data, objects).ok()?.pop());
                match (text, objects) {
                    (Some(text), Objects::Unicode(_)) if !self.vm.is_check() => {
                        self.vm.object(&scalar_types::STR, tpulab_python::Wrapped(text))
                    }
                    (text, _) => text.unwrap_or_else(|| self.vm.unknown()),
                }
            }
            (Some(0), Some(dtype)) => {
                self.vm.object(scalar_types::class_of(dtype), NdArray::scalar(tensor))
            }
            (Some(0), None) => self.vm.unknown(),
            _ => self.array_of(tensor, objects),
        }
    }
}
