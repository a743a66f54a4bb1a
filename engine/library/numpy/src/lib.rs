//! NumPy, as it is used to prepare data. Arrays are tensors, so the same code serves a run and a
//! check, where an array has a dtype and a shape but no data beyond small constants.
//!
//! Another library's object acts as an array if its class has a native property `__array__`.
//! With `__array_priority__` it takes over the binary operators, and with a method
//! `__array_wrap__` it is handed the results of ufuncs.
//!
//! What a check follows is written in Rust. What only a run needs composes that in Python, in
//! `composed/`, and also takes the calls that the Rust members do not emulate.

mod array;
mod bytes;
mod context;
mod convert;
mod dtype;
mod functions;
mod math;
mod objects;
mod primitives;
mod print;
mod random;
mod retired;
mod scalar_types;
mod shape;
mod sources;
mod typed_unknown;

use tpulab_python::{Member, ModuleDef, Value};

pub use array::{NDARRAY, array, array_or_scalar, is_array_like, parse_index};
pub use context::{Numpy, OrRaise, runtime, set_major_version, signal, span};
pub use convert::{as_tensor, python_items, to_python};
pub use dtype::{Objects, dtype_of, dtype_value};
pub use math::{Operand, Operation, Statistic};
pub use objects::{as_subclass, object_cells};
pub use print::{array_repr, array_str};
pub use scalar_types::scalar_type;
pub use shape::{dim_value, shape_value};
pub use typed_unknown::unknown_call;

pub static NUMPY: ModuleDef = ModuleDef {
    name: "numpy",
    members: &[
        BASICS,
        scalar_types::MEMBERS,
        math::ufuncs::FUNCTIONS,
        math::reduce::METHODS,
        math::reduce::FUNCTIONS,
        math::linear::FUNCTIONS,
        functions::create::FUNCTIONS,
        functions::join::FUNCTIONS,
        functions::order::METHODS,
        functions::order::FUNCTIONS,
        functions::reshape::METHODS,
        functions::reshape::FUNCTIONS,
        functions::search::METHODS,
        functions::search::FUNCTIONS,
        print::FUNCTIONS,
        &[Member::run_only(bytes::FUNCTIONS), Member::run_only(retired::NAMES)],
        sources::METHODS,
        sources::FUNCTIONS,
    ],
};

static BASICS: &[Member] = &[
    Member::Class(&NDARRAY),
    Member::Class(&dtype::DTYPE),
    Member::Module("random", &random::RANDOM),
    Member::Module("linalg", &math::linear::LINALG),
    Member::Constant("newaxis", |_| Ok(Value::None)),
    Member::Constant("pi", |_| Ok(std::f64::consts::PI.into())),
    Member::Constant("e", |_| Ok(std::f64::consts::E.into())),
    Member::Constant("inf", |_| Ok(f64::INFINITY.into())),
    Member::Constant("nan", |_| Ok(f64::NAN.into())),
    Member::Constant("__version__", |vm| {
        Ok(if context::settings(vm).is_legacy.get() { "1.26.4" } else { "2.0.2" }.into())
    }),
];

/// What nearly every module needs.
mod prelude {
    pub(crate) use std::rc::Rc;

    pub(crate) use tpulab_python::{
        Args, ClassDef, Member, Payload, Res, Signal, Value, Vm, function, index_error, native,
        not_emulated, type_error, value_error,
    };
    pub(crate) use tpulab_tensor::{Array, DType, Dim, Index, Shape, Spec, Tensor};

    pub(crate) use crate::{Numpy, Objects, OrRaise};
}
