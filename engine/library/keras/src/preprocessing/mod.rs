//! `keras.preprocessing`, whose helpers for sequences are also in `keras.utils`. Only a run has them.

use tpulab_python::{Member, ModuleDef, Source, composed};

static SEQUENCES: Source = Source(include_str!("sequences.py"));
static WORDS: Source = Source(include_str!("text.py"));

pub(crate) static FOR_SEQUENCES: &[Member] = &[composed!(SEQUENCES)];

static SEQUENCE: ModuleDef =
    ModuleDef { name: "keras.preprocessing.sequence", members: &[FOR_SEQUENCES] };
static TEXT: ModuleDef =
    ModuleDef { name: "keras.preprocessing.text", members: &[&[composed!(WORDS)]] };

pub(crate) static PREPROCESSING: ModuleDef = ModuleDef {
    name: "keras.preprocessing",
    members: &[
        FOR_SEQUENCES,
        &[Member::Module("sequence", &SEQUENCE), Member::Module("text", &TEXT)],
    ],
};
