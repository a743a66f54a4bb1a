//! Layers that turn text, categories and ranges into indices.

use tpulab_python::{Member, Source, Value, composed};
use tpulab_tensor::{DType, Dim, Shape, Spec, Tensor};
use tpulab_tensorflow::{Out, lost, ops::recorded::extended, tf};

use super::{forward, layers, lookup};
use crate::layer::{Layer, TAKES_DATA};

static PYTHON: Source = Source(include_str!("text.py"));
static ENCODING: Source = Source(include_str!("encoding.py"));

static VOCABULARY: &[Member] = &[
    Member::run_only(lookup::MEMBERS),
    composed!(ENCODING, "Encoding"),
    composed!(PYTHON, "Vocabulary"),
];
/// A check has no use for a vocabulary.
const ADAPT: Member = tf!("adapt(self, data, *args, **kwargs)", |_, _| Ok(Value::None));

layers! {
    TEXT_VECTORIZATION "TextVectorization" (
        "max_tokens=None, standardize='lower_and_strip_punctuation', split='whitespace', \
         ngrams=None, output_mode='int', output_sequence_length=None, pad_to_max_tokens=False, \
         vocabulary=None, idf_weights=None, *, ~encoding='utf-8'"
    ) [TAKES_DATA, composed!(PYTHON, "TextVectorization"), Member::run_only(VOCABULARY), ADAPT, forward!(vectorise)]
    STRING_LOOKUP "StringLookup" (
        "max_tokens=None, num_oov_indices=1, mask_token=None, oov_token='[UNK]', \
         vocabulary=None, idf_weights=None, *, invert=False, output_mode='int', \
         pad_to_max_tokens=False, ~encoding='utf-8'"
    ) [TAKES_DATA, Member::run_only(VOCABULARY), ADAPT, forward!(|layer, x| {
        if layer.attr("output_mode")?.as_str() != Some("int") {
            return Err(lost());
        }
        let dtype = if layer.get("invert")? { DType::String } else { DType::I64 };
        layer.opaque_op("LookupTableFindV2", &[x], Spec::new(dtype, x.shape().clone()))
    })]

    ; run_only
    INTEGER_LOOKUP "IntegerLookup" (
        "max_tokens=None, num_oov_indices=1, mask_token=None, oov_token=-1, vocabulary=None, *, \
         idf_weights=None, invert=False, output_mode='int', pad_to_max_tokens=False"
    ) [TAKES_DATA, Member::run_only(VOCABULARY)]
    CATEGORY_ENCODING "CategoryEncoding" ("num_tokens=None, output_mode='multi_hot'") [
        TAKES_DATA, composed!(ENCODING, "Encoding"), composed!(ENCODING, "CategoryEncoding"),
    ]
    DISCRETIZATION "Discretization" ("bin_boundaries=None, num_bins=None, epsilon=0.01, output_mode='int'") [
        TAKES_DATA, composed!(ENCODING, "Encoding"), composed!(ENCODING, "Discretization"),
    ]
    HASHING "Hashing" ("num_bins, ~mask_value=None, ~salt=None, output_mode='int'") [
        TAKES_DATA, composed!(ENCODING, "Encoding"), composed!(ENCODING, "Hashing"),
    ]
}

/// Whether the layer takes strings, whatever its own dtype.
pub(crate) fn takes_text(layer: &Value) -> bool {
    layer.is_instance(&TEXT_VECTORIZATION) || layer.is_instance(&STRING_LOOKUP)
}

fn vectorise(layer: &Layer, text: &Tensor) -> Out<Tensor> {
    let is_indices = layer.attr("output_mode")?.as_str().ok_or_else(lost)? == "int";
    let is_padded = is_indices && !layer.attr("output_sequence_length")?.is_none();
    let length = if is_padded { layer.size("output_sequence_length")? } else { Dim::Opaque };
    let batch =
        text.shape().dims().map_or(Shape::Opaque, |dims| dims.iter().copied().take(1).collect());
    let words =
        layer.opaque_op("StringSplitV2", &[text], Spec::new(DType::String, vec![Dim::Opaque]))?;
    layer.opaque_op(
        "LookupTableFindV2",
        &[&words],
        Spec::new(is_indices.then_some(DType::I64), extended(&batch, &[length])),
    )
}
