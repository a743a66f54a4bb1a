//! The methods that only `bytes` has, and the encodings.

use std::rc::Rc;

use super::{
    construct,
    exceptions::{UNICODE_DECODE_ERROR, UNICODE_ENCODE_ERROR},
    text::latin1,
};
use crate::{
    Args, FromValue, Member, Res, Signal, Value, Vm, function, native, not_emulated, type_error,
    value_error,
};

pub(super) static METHODS: &[Member] = &[
    Member::Static(native!("__new__(cls, source=0, encoding=None, errors='strict')", async new)),
    function!("decode(self, encoding='utf-8', errors='strict')", |vm, args| {
        decode(vm, &args[0], &args[1], &args[2])
    }),
    function!("hex(self)", |vm, args| {
        let bytes: Rc<[u8]> = args[0].to()?;
        vm.reserve(bytes.len() as u64, 2)?;
        Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into())
    }),
];

pub(super) static LACKING: &[Member] = lacking!(
    "__mod__" "capitalize" "expandtabs" "fromhex" "isalnum" "isalpha" "isascii" "isdigit" "islower"
    "isspace" "istitle" "isupper" "maketrans" "swapcase" "title" "translate"
);

impl FromValue for Rc<[u8]> {
    fn from_value(value: &Value) -> Res<Rc<[u8]>> {
        if let Value::Bytes(bytes) = value.scalar()? {
            Ok(bytes)
        } else {
            Err(value.mismatch("bytes"))
        }
    }
}

async fn new(vm: &Vm, args: &Args) -> Res<Value> {
    let bytes = match (args[1].plain(), &args[2]) {
        (Value::Str(_), Value::None) => {
            return Err(type_error("string argument without an encoding"));
        }
        (Value::Int(count), _) => {
            let count = u64::try_from(*count).map_err(|_| value_error("negative count"))?;
            vm.reserve(count, 1)?;
            Value::Bytes(vec![0; count as usize].into())
        }
        (source, Value::None) => {
            let byte = |item: &Value| {
                u8::try_from(item.to::<i64>()?)
                    .map_err(|_| value_error("bytes must be in range(0, 256)"))
            };
            Value::Bytes(vm.collect(source).await?.iter().map(byte).collect::<Res<_>>()?)
        }
        (source, encoding) => encode(vm, source, encoding, &args[3])?,
    };
    construct(vm, &args[0], bytes)
}

/// The codec's name, and how many characters it has if it takes one byte for each.
fn codec(encoding: &Value) -> Res<(&'static str, Option<u32>)> {
    let name: Rc<str> = encoding.to()?;
    match &*name.to_lowercase().replace(['-', '_'], "") {
        "utf8" => Ok(("utf-8", None)),
        "ascii" => Ok(("ascii", Some(128))),
        "latin1" | "iso88591" => Ok(("latin-1", Some(256))),
        _ => Err(not_emulated(format!("the encoding `{name}`"))),
    }
}

/// What stands for something that a codec cannot translate.
fn substitute(errors: &Value, mark: char, failure: Signal) -> Res<Option<char>> {
    match &*errors.to::<Rc<str>>()? {
        "strict" => Err(failure),
        "ignore" => Ok(None),
        "replace" => Ok(Some(mark)),
        other => Err(not_emulated(format!("the error handler `{other}`"))),
    }
}

pub(crate) fn encode(vm: &Vm, text: &Value, encoding: &Value, errors: &Value) -> Res<Value> {
    let text: Rc<str> = text.to()?;
    vm.reserve(text.len() as u64, 1)?;
    let (name, Some(size)) = codec(encoding)? else {
        return Ok(Value::Bytes(text.as_bytes().into()));
    };
    let mut bytes = Vec::new();
    for (position, character) in text.chars().enumerate() {
        if u32::from(character) < size {
            bytes.push(character as u8);
            continue;
        }
        vm.spend(1)?;
        let message = format!(
            "'{name}' codec can't encode character '{}' in position {position}: ordinal not in range({size})",
            crate::protocol::escape(character)
        );
        let failure = Signal::Error(&UNICODE_ENCODE_ERROR, message);
        bytes.extend(substitute(errors, '?', failure)?.map(|mark| mark as u8));
    }
    Ok(Value::Bytes(bytes.into()))
}

pub(crate) fn decode(vm: &Vm, bytes: &Value, encoding: &Value, errors: &Value) -> Res<Value> {
    let bytes: Rc<[u8]> = bytes.to()?;
    vm.reserve(bytes.len() as u64, 3)?;
    let (name, size) = codec(encoding)?;
    if size == Some(256) {
        return Ok(latin1(&bytes).into());
    }
    let (mut text, mut position) = (String::new(), 0);
    let pieces = bytes.chunks(if size.is_some() { 1 } else { usize::MAX });
    for chunk in pieces.flat_map(<[u8]>::utf8_chunks) {
        text += chunk.valid();
        position += chunk.valid().len();
        let Some(byte) = chunk.invalid().first() else { continue };
        vm.spend(1)?;
        let reason = match byte {
            _ if size.is_some() => "ordinal not in range(128)",
            0xc2..=0xf4 if position + chunk.invalid().len() == bytes.len() => {
                "unexpected end of data"
            }
            0xc2..=0xf4 => "invalid continuation byte",
            _ => "invalid start byte",
        };
        let message = format!(
            "'{name}' codec can't decode byte {byte:#04x} in position {position}: {reason}"
        );
        text.extend(substitute(errors, '\u{fffd}', Signal::Error(&UNICODE_DECODE_ERROR, message))?);
        position += chunk.invalid().len();
    }
    Ok(text.into())
}
