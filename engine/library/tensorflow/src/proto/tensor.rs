//! Arrays as bytes: raw, and as a `TensorProto`.

use half::{bf16, f16};
use tpulab_tensor::{Array, DType};

use super::wire::{numbers, put_bytes, put_number, repeated};
use crate::{Out, invalid_argument};

/// TensorFlow's number for each of [`DType::ALL`].
const CODES: [i64; 14] = [10, 6, 5, 3, 9, 4, 17, 22, 23, 19, 14, 1, 2, 7];

pub(crate) fn code_of(dtype: DType) -> i64 {
    DType::ALL.iter().zip(CODES).find(|(known, _)| **known == dtype).map_or(0, |(_, code)| code)
}

/// The elements of an array of numbers, little-endian.
pub(crate) fn raw_bytes(array: &Array) -> Out<Vec<u8>> {
    let floats = |bits: fn(f64) -> u64| Out::Ok(array.f64s()?.iter().map(|&x| bits(x)).collect());
    let words: Vec<u64> = match array.dtype() {
        DType::F16 => floats(|x| f16::from_f64(x).to_bits().into())?,
        DType::BF16 => floats(|x| bf16::from_f64(x).to_bits().into())?,
        DType::F32 => floats(|x| (x as f32).to_bits().into())?,
        DType::F64 => floats(f64::to_bits)?,
        _ => array.i64s()?.iter().map(|&x| x as u64).collect(),
    };
    let size = array.dtype().size() as usize;
    Ok(words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(size)).collect())
}

pub(crate) fn from_raw_bytes(dtype: DType, shape: &[usize], bytes: &[u8]) -> Out<Array> {
    let words = bytes
        .chunks_exact(dtype.size() as usize)
        .map(|digits| digits.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    let float: fn(u64) -> f64 = match dtype {
        DType::F16 => |word| f16::from_bits(word as u16).into(),
        DType::BF16 => |word| bf16::from_bits(word as u16).into(),
        DType::F32 => |word| f32::from_bits(word as u32).into(),
        DType::F64 => f64::from_bits,
        _ => return Ok(Array::from_i64(dtype, shape, words.map(|word| word as i64).collect())?),
    };
    Ok(Array::from_f64(dtype, shape, words.map(float).collect())?)
}

pub(crate) fn encode(array: &Array) -> Out<Vec<u8>> {
    let (mut message, mut shape) = (Vec::new(), Vec::new());
    put_number(&mut message, 1, code_of(array.dtype()) as u64);
    for &size in array.shape() {
        let mut dim = Vec::new();
        if size > 0 {
            put_number(&mut dim, 1, size as u64);
        }
        put_bytes(&mut shape, 2, &dim);
    }
    put_bytes(&mut message, 2, &shape);
    if array.dtype() == DType::String {
        array.strings()?.iter().for_each(|text| put_bytes(&mut message, 8, text));
    } else if array.element_count() > 0 {
        put_bytes(&mut message, 4, &raw_bytes(array)?);
    }
    Ok(message)
}

pub(crate) fn decode(message: &[u8]) -> Out<Array> {
    let parse = || {
        let code = *numbers(message, 1)?.first()?;
        let dtype = DType::ALL.into_iter().find(|&dtype| code_of(dtype) == code)?;
        let size = |dim| usize::try_from(numbers(dim, 1)?.first().copied().unwrap_or(0)).ok();
        let dims = repeated(repeated(message, 2)?.first()?, 2)?;
        let shape = dims.into_iter().map(size).collect::<Option<Vec<_>>>()?;
        match dtype {
            DType::String => Array::from_strings(
                &shape,
                repeated(message, 8)?.into_iter().map(Into::into).collect(),
            )
            .ok(),
            _ => from_raw_bytes(dtype, &shape, &repeated(message, 4)?.concat()).ok(),
        }
    };
    parse().ok_or_else(|| invalid_argument("Could not parse `serialized` as TensorProto"))
}

/// Several arrays in one string.
pub(crate) fn encode_all(arrays: &[Array]) -> Out<Vec<u8>> {
    let mut message = Vec::new();
    for array in arrays {
        put_bytes(&mut message, 1, &encode(array)?);
    }
    Ok(message)
}

pub(crate) fn decode_all(message: &[u8]) -> Out<Vec<Array>> {
    let parts =
        repeated(message, 1).ok_or_else(|| invalid_argument("Could not parse the tensors"))?;
    parts.into_iter().map(decode).collect()
}
