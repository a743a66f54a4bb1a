//! pandas 3, as it is used to get a table into a model. A column of numbers is a tensor, so a check
//! follows the dtype of each. Selections are copies.
//!
//! What a check follows is written in Rust. What only a run needs composes that in Python, in
//! `composed/`, and also takes the calls that the Rust members do not emulate.

mod arithmetic;
mod build;
mod column;
mod columns;
mod csv;
mod export;
mod index;
mod labels;
mod primitives;
mod rows;
mod select;
mod sources;
mod statistics;
mod table;
mod transform;

use tpulab_python::{ClassDef, Member, ModuleDef, Value, composed, function, not_emulated};

pub static PANDAS: ModuleDef = ModuleDef {
    name: "pandas",
    members: &[
        &[
            Member::Class(&DATA_FRAME),
            Member::Class(&SERIES),
            Member::CheckOnly(&[function!("read_csv(*args, **kwargs)", |_, _| Err(not_emulated(
                "`pandas.read_csv`"
            )))]),
            Member::run_only(&[
                Member::Class(&index::INDEX),
                Member::Class(&index::RANGE_INDEX),
                Member::Class(&index::MULTI_INDEX),
                Member::Module("_core", &CORE),
            ]),
        ],
        sources::FUNCTIONS,
    ],
};

static CORE: ModuleDef = ModuleDef {
    name: "pandas._core",
    members: &[primitives::FUNCTIONS, &[composed!(sources::CORE), Member::Module("inner", &INNER)]],
};

/// What few files need, and so is not loaded with the core.
static INNER: ModuleDef =
    ModuleDef { name: "pandas._core.inner", members: &[csv::FUNCTIONS, sources::INNER] };

static DATA_FRAME: ClassDef = ClassDef::new(
    "pandas",
    "DataFrame",
    &[
        build::FRAME,
        columns::FRAME,
        export::SHARED,
        select::SHARED,
        rows::SHARED,
        arithmetic::SHARED,
        statistics::SHARED,
        transform::SHARED,
        transform::FRAME,
        sources::FRAME,
        sources::SHARED,
    ],
);

static SERIES: ClassDef = ClassDef::new(
    "pandas",
    "Series",
    &[
        build::SERIES,
        export::SERIES,
        export::SHARED,
        select::SHARED,
        rows::SHARED,
        arithmetic::SHARED,
        statistics::SHARED,
        statistics::SERIES,
        transform::SHARED,
        transform::SERIES,
        sources::SERIES,
        sources::SHARED,
    ],
);

/// Whether `value` is a `DataFrame` or a `Series`.
fn is_pandas(value: &Value) -> bool {
    value.is_instance(&DATA_FRAME) || value.is_instance(&SERIES)
}

/// What nearly every module needs.
mod prelude {
    pub(crate) use std::rc::Rc;

    pub(crate) use tpulab_numpy::{Numpy, Objects, OrRaise};
    pub(crate) use tpulab_python::{
        Args, ClassDef, Member, Payload, Res, Signal, Value, Vm, function, not_emulated,
        value_error,
    };
    pub(crate) use tpulab_tensor::{Array, DType, Dim, Shape, Tensor};

    pub(crate) use crate::{column::Column, labels::Labels, table::Table};
}
