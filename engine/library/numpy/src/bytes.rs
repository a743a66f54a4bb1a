//! Arrays as little-endian bytes, and the ZIP archives that `.npz` files are.

use std::io::{Cursor, Read, Write};

use half::{bf16, f16};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{context::data, prelude::*};

pub(crate) static METHODS: &[Member] = &[function!("tobytes(self)", to_bytes)];

pub(crate) static FUNCTIONS: &[Member] =
    &[function!("frombuffer(buffer, dtype='float64', count=-1, offset=0)", from_buffer)];

pub(crate) static PRIMITIVES: &[Member] = &[
    function!("read_bytes(source)", |vm, args| vm.read_from(&args[0]).map(Value::Bytes)),
    function!("write_bytes(target, data)", |vm, args| vm
        .write_to(&args[0], bytes(&args[1])?)
        .map(Value::from)),
    function!("zipped(members, compresses)", zipped),
    function!("unzipped(data)", unzipped),
];

fn bytes(value: &Value) -> Res<&[u8]> {
    if let Value::Bytes(bytes) = value.plain() { Ok(bytes) } else { Err(value.mismatch("bytes")) }
}

fn to_bytes(vm: &Vm, args: &Args) -> Res<Value> {
    let array = data(&Numpy::new(vm).tensor(&args[0])?)?.clone();
    let dtype = array.dtype();
    vm.reserve(array.element_count(), 8)?;
    let bits = |&x: &f64| match dtype {
        DType::F16 => f16::from_f64(x).to_bits().into(),
        DType::BF16 => bf16::from_f64(x).to_bits().into(),
        DType::F32 => (x as f32).to_bits().into(),
        _ => x.to_bits(),
    };
    let words: Vec<u64> = match dtype {
        DType::String => return Err(not_emulated("the bytes of an array of strings")),
        DType::Bool => array.to_bool_vec().or_raise()?.into_iter().map(u64::from).collect(),
        _ if dtype.is_float() => array.f64s().or_raise()?.iter().map(bits).collect(),
        _ => array.i64s().or_raise()?.iter().map(|&n| n as u64).collect(),
    };
    let size = dtype.size() as usize;
    Ok(Value::Bytes(
        words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(size)).collect(),
    ))
}

fn from_buffer(vm: &Vm, args: &Args) -> Res<Value> {
    let np = Numpy::new(vm);
    let dtype = np.dtype_or(&args["dtype"], Some(DType::F64))?.ok_or(Signal::Unknown)?;
    let (size, count) = (dtype.size() as usize, usize::try_from(args.get::<i64>("count")?).ok());
    let rest = bytes(&args["buffer"])?.get(args.get::<usize>("offset")?..).unwrap_or_default();
    match count {
        None if rest.len() % size != 0 => {
            return Err(value_error("buffer size must be a multiple of element size"));
        }
        Some(count) if count > rest.len() / size => {
            return Err(value_error("buffer is smaller than requested size"));
        }
        _ => {}
    }
    let shape = [np.allocate(count.unwrap_or(rest.len() / size) as u64)?];
    let word = |chunk: &[u8]| chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    let words = rest.chunks_exact(size).take(shape[0]).map(word);
    let float = |word: u64| match dtype {
        DType::F16 => f16::from_bits(word as u16).to_f64(),
        DType::BF16 => bf16::from_bits(word as u16).to_f64(),
        DType::F32 => f32::from_bits(word as u32).into(),
        _ => f64::from_bits(word),
    };
    let spare = if dtype.is_signed_integer() { 64 - 8 * size } else { 0 };
    let array = match dtype.is_float() {
        true => Array::from_f64(dtype, &shape, words.map(float).collect()),
        false => Array::from_i64(
            dtype,
            &shape,
            words.map(|word| (word as i64) << spare >> spare).collect(),
        ),
    };
    Ok(np.array(np.constant(array.or_raise()?)))
}

fn damaged(error: impl std::fmt::Display) -> Signal {
    value_error(format!("File is not a zip file: {error}"))
}

fn zipped(_: &Vm, args: &Args) -> Res<Value> {
    let method = if args.get("compresses")? {
        CompressionMethod::Deflated
    } else {
        CompressionMethod::Stored
    };
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for member in args.get::<Vec<Vec<Value>>>("members")? {
        let [name, contents] = &member[..] else { continue };
        let options = SimpleFileOptions::default().compression_method(method);
        archive.start_file(name.to::<Rc<str>>()?, options).map_err(damaged)?;
        archive.write_all(bytes(contents)?).map_err(damaged)?;
    }
    Ok(Value::Bytes(archive.finish().map_err(damaged)?.into_inner().into()))
}

fn unzipped(vm: &Vm, args: &Args) -> Res<Value> {
    let mut archive = ZipArchive::new(Cursor::new(bytes(&args[0])?)).map_err(damaged)?;
    let (mut members, mut total) = (Vec::new(), 0_u64);
    for at in 0..archive.len() {
        let file = archive.by_index(at).map_err(damaged)?;
        let (name, size, mut contents) =
            (Value::from(&*file.name().map_err(damaged)?), file.size(), Vec::new());
        total = total.saturating_add(size);
        vm.reserve(total, 1)?;
        file.take(size).read_to_end(&mut contents).map_err(damaged)?;
        members.push(Value::tuple([name, Value::Bytes(contents.into())]));
    }
    Ok(Value::list(members))
}
