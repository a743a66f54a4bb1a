//! `json`, which is written here because Python's dialect has `NaN`, integers of
//! any size, and error messages that programs print.

mod read;
mod write;

use tpulab_python::{
    ClassDef, Member, ModuleDef, Source, composed, exceptions::VALUE_ERROR, function,
};

const MAX_DEPTH: usize = 200;

static SOURCE: Source = Source(include_str!("../composed/json.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "json",
    members: &[&[
        Member::Class(&DECODE_ERROR),
        function!("loads(s)", read::loads),
        function!(
            "dumps(obj, *, indent=None, separators=None, sort_keys=False, ensure_ascii=True, \
             default=None)",
            async write::dumps ),
        composed!(SOURCE),
        Member::run_only(&[Member::Module("decoder", &MODULE)]),
    ]],
};

pub static DECODE_ERROR: ClassDef =
    ClassDef::new("json.decoder", "JSONDecodeError", &[]).extends(&VALUE_ERROR);

/// Each escape's letter, and the character that it stands for.
const ESCAPES: [(char, char); 7] =
    [('"', '"'), ('\\', '\\'), ('b', '\x08'), ('f', '\x0c'), ('n', '\n'), ('r', '\r'), ('t', '\t')];

fn too_deep() -> tpulab_python::Signal {
    tpulab_python::not_emulated(format!("JSON nested more than {MAX_DEPTH} deep"))
}
