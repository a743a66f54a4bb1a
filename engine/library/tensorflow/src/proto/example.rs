//! The bytes of a `tf.train.Example`.

use std::collections::BTreeMap;

use tpulab_tensor::{Array, DType};

use super::{
    tensor::{from_raw_bytes, raw_bytes},
    wire::{numbers, put_bytes, put_varint, repeated},
};
use crate::{Out, kernel::int64s};

/// Each feature's values as a vector, or `None` if it has no kind.
pub(crate) type Features = BTreeMap<String, Option<Array>>;

pub(super) fn encode_feature(values: Option<&Array>) -> Out<Vec<u8>> {
    let (mut feature, mut list) = (Vec::new(), Vec::new());
    let Some(values) = values else { return Ok(feature) };
    let (tag, packed) = match values.dtype() {
        DType::String => {
            values.strings()?.iter().for_each(|text| put_bytes(&mut list, 1, text));
            (1, Vec::new())
        }
        DType::F32 => (2, raw_bytes(values)?),
        _ => {
            let mut packed = Vec::new();
            values.i64s()?.iter().for_each(|&number| put_varint(&mut packed, number as u64));
            (3, packed)
        }
    };
    if !packed.is_empty() {
        put_bytes(&mut list, 1, &packed);
    }
    put_bytes(&mut feature, tag, &list);
    Ok(feature)
}

pub(super) fn encode(features: &Features) -> Out<Vec<u8>> {
    let (mut example, mut entries) = (Vec::new(), Vec::new());
    for (name, values) in features {
        let mut entry = Vec::new();
        put_bytes(&mut entry, 1, name.as_bytes());
        put_bytes(&mut entry, 2, &encode_feature(values.as_ref())?);
        put_bytes(&mut entries, 1, &entry);
    }
    put_bytes(&mut example, 1, &entries);
    Ok(example)
}

fn decode_feature(feature: &[u8]) -> Option<Option<Array>> {
    let values = if let Some(list) = repeated(feature, 1)?.pop() {
        let texts = repeated(list, 1)?;
        Array::from_strings(&[texts.len()], texts.into_iter().map(Into::into).collect()).ok()
    } else if let Some(list) = repeated(feature, 2)?.pop() {
        let bytes = repeated(list, 1)?.concat();
        from_raw_bytes(DType::F32, &[bytes.len() / 4], &bytes).ok()
    } else if let Some(list) = repeated(feature, 3)?.pop() {
        int64s(numbers(list, 1)?).ok()
    } else {
        return Some(None);
    };
    values.map(Some)
}

/// `None` if the bytes are no example.
pub(crate) fn decode(example: &[u8]) -> Option<Features> {
    let entries = repeated(example, 1)?.concat();
    let entry = |entry: &[u8]| {
        let name = String::from_utf8(repeated(entry, 1)?.concat()).ok()?;
        Some((name, decode_feature(&repeated(entry, 2)?.concat())?))
    };
    repeated(&entries, 1)?.into_iter().map(entry).collect()
}
