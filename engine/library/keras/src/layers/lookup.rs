//! The ops behind vocabularies: cutting text into tokens, and looking tokens up.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use tpulab_python::{Args, ClassDef, Member, Payload, Value};
use tpulab_tensor::{Array, Bytes, Call, DType, Dim, Inputs, Op, Result, Spec, Tensor};
use tpulab_tensorflow::{Out, Tf, lost, op, tf};

use crate::layer::Layer;

pub(super) static MEMBERS: &[Member] = &[
    tf!("__table__(self, tokens)", new_table),
    op!("__find__(self, table, keys)", |tf, args| {
        let table: Rc<Table> = args.get("table")?;
        apply(tf, args, table, "keys")
    }),
    op!("__tokens__(self, text, lowers, strips, split, ngrams)", |tf, args| {
        let (split, ngrams) = (args.get("split")?, args.get("ngrams")?);
        apply(
            tf,
            args,
            Rc::new(Tokens {
                lowers: args.get("lowers")?,
                strips: args.get("strips")?,
                split,
                ngrams,
            }),
            "text",
        )
    }),
];

fn apply(tf: &Tf, args: &Args, op: Rc<dyn Op>, input: &str) -> Out<Tensor> {
    let layer = Layer::of(tf, &args[0])?;
    layer.apply(op, &[&layer.tensor(&args[input])?])?.pop().ok_or_else(lost)
}

/// Gives each key's position among the tokens, or -1. Integers are known by their bytes.
struct Table(FxHashMap<Bytes, i64>);

impl Payload for Table {}

static TABLE: ClassDef = ClassDef::new("keras", "_Table", &[]);

fn keys(array: &Array) -> Result<Vec<Bytes>> {
    Ok(match array.dtype() {
        DType::String => array.strings()?.into_owned(),
        _ => array.to_i64_vec()?.into_iter().map(|number| number.to_le_bytes().into()).collect(),
    })
}

fn new_table(tf: &Tf, args: &Args) -> Out<Value> {
    let tokens = tf.tensor(&args["tokens"])?;
    Ok(tf.vm.object(
        &TABLE,
        Table(keys(tokens.known_value().ok_or_else(lost)?)?.into_iter().zip(0..).collect()),
    ))
}

impl Op for Table {
    fn name(&self) -> &str {
        "LookupTableFindV2"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![Spec::new(DType::I64, inputs.shape(0).clone())])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let found =
            keys(&call.inputs[0])?.into_iter().map(|key| self.0.get(&key).copied().unwrap_or(-1));
        Ok(vec![Array::from_i64(DType::I64, call.shape(), found.collect())?])
    }
}

/// Cuts each of a vector of texts into a row of tokens, padded with empty ones.
struct Tokens {
    lowers: bool,
    strips: bool,
    /// "whitespace", "character", or `None` for the whole text as one token.
    split: Option<Rc<str>>,
    /// The lengths of the runs of words that are tokens.
    ngrams: Vec<usize>,
}

impl Tokens {
    fn of(&self, text: &[u8]) -> Vec<Bytes> {
        let kept = text.iter().filter(|byte| !(self.strips && byte.is_ascii_punctuation()));
        let text: Vec<u8> =
            kept.map(|&byte| if self.lowers { byte.to_ascii_lowercase() } else { byte }).collect();
        let words: Vec<&[u8]> = match self.split.as_deref() {
            None => vec![&text],
            Some("character") => text.chunk_by(|_, next| next & 0xc0 == 0x80).collect(),
            Some(_) => {
                text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect()
            }
        };
        let runs = self.ngrams.iter().flat_map(|&length| words.windows(length.max(1)));
        runs.map(|run| run.join(&b' ').into()).collect()
    }
}

impl Op for Tokens {
    fn name(&self) -> &str {
        "StringSplitV2"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let [count] = inputs.dims(0)?;
        Ok(vec![Spec::new(
            inputs.dtype_where(0, |dtype| dtype == DType::String)?,
            vec![count, Dim::Dynamic],
        )])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (texts, budget) = (call.inputs[0].strings()?, call.rt.budget());
        let copies =
            self.ngrams.iter().fold(0_u64, |sum, &length| sum.saturating_add(length as u64));
        let bytes = texts.iter().map(|text| text.len() as u64).sum::<u64>().saturating_mul(copies);
        budget.spend(bytes)?;
        budget.reserve(bytes, size_of::<u64>() as u64)?;
        let rows = Vec::from_iter(texts.iter().map(|text| self.of(text)));
        let width = rows.iter().map(Vec::len).max().unwrap_or_default();
        budget.reserve(rows.len() as u64 * width as u64, DType::String.size())?;
        let padding = std::iter::repeat(Bytes::default());
        let tokens =
            rows.iter().flat_map(|row| row.iter().cloned().chain(padding.clone()).take(width));
        Ok(vec![Array::from_strings(&[rows.len(), width], tokens.collect())?])
    }
}
