//! `itertools`.

mod combinations;
mod lazy;

use tpulab_python::{ModuleDef, Source, composed};

static SOURCE: Source = Source(include_str!("../composed/itertools.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "itertools",
    members: &[lazy::FUNCTIONS, combinations::FUNCTIONS, &[composed!(SOURCE)]],
};
