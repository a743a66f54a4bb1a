//! The encodings of `str.encode`, `bytes.decode` and text files.

use std::rc::Rc;

use super::exceptions::{UNICODE_DECODE_ERROR, UNICODE_ENCODE_ERROR};
use crate::{CAN_RUN, Res, Signal, Value, Vm, not_emulated};

const MARK: char = '\u{feff}';
/// What Windows-1252 has from 0x80 on, where it differs from Latin-1. It has nothing at a `?`.
const WINDOWS_LETTERS: &str = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";

#[derive(Clone, Copy, PartialEq)]
enum Codec {
    Utf8 { has_mark: bool },
    Utf16 { has_mark: bool, is_big_endian: bool },
    Ascii,
    Latin1,
    Windows1252,
}

impl Codec {
    fn named(encoding: &Value) -> Res<Codec> {
        let name: Rc<str> = encoding.to()?;
        Ok(match &*name.to_lowercase().replace(['-', '_'], "") {
            "utf8" => Codec::Utf8 { has_mark: false },
            "utf8sig" => Codec::Utf8 { has_mark: true },
            "utf16" if CAN_RUN => Codec::Utf16 { has_mark: true, is_big_endian: false },
            "utf16le" if CAN_RUN => Codec::Utf16 { has_mark: false, is_big_endian: false },
            "utf16be" if CAN_RUN => Codec::Utf16 { has_mark: false, is_big_endian: true },
            "ascii" => Codec::Ascii,
            "latin" | "latin1" | "iso88591" => Codec::Latin1,
            "cp1252" | "windows1252" => Codec::Windows1252,
            _ => return Err(not_emulated(format!("the encoding `{name}`"))),
        })
    }

    /// For a codec that takes one byte for each character.
    fn character(self, byte: u8) -> Option<char> {
        match (self, byte) {
            (Codec::Ascii, 0x80..) => None,
            (Codec::Windows1252, 0x80..0xa0) => {
                WINDOWS_LETTERS.chars().nth(usize::from(byte - 0x80)).filter(|it| *it != '?')
            }
            _ => Some(byte.into()),
        }
    }

    fn byte(self, character: char) -> Option<u8> {
        let mut candidates = u8::try_from(character).into_iter().chain(0x80..0xa0);
        candidates.find(|byte| self.character(*byte) == Some(character))
    }

    /// How such a codec's errors name it and their reason.
    fn complaint(self) -> (&'static str, &'static str) {
        match self {
            Codec::Ascii => ("ascii", "ordinal not in range(128)"),
            Codec::Latin1 => ("latin-1", "ordinal not in range(256)"),
            _ => ("charmap", "character maps to <undefined>"),
        }
    }
}

/// What stands for something that a codec cannot translate.
fn substitute(vm: &Vm, errors: &Value, mark: char, failure: Signal) -> Res<Option<char>> {
    vm.spend(1)?;
    match &*errors.to::<Rc<str>>()? {
        "strict" => Err(failure),
        "ignore" => Ok(None),
        "replace" => Ok(Some(mark)),
        other => Err(not_emulated(format!("the error handler `{other}`"))),
    }
}

pub(crate) fn encode(vm: &Vm, text: &Value, encoding: &Value, errors: &Value) -> Res<Value> {
    let (text, codec): (Rc<str>, _) = (text.to()?, Codec::named(encoding)?);
    vm.reserve(text.len() as u64, if matches!(codec, Codec::Utf16 { .. }) { 2 } else { 1 })?;
    let marked = |has_mark: bool| String::from_iter(has_mark.then_some(MARK)) + &text;
    let mut bytes = Vec::new();
    match codec {
        Codec::Utf8 { has_mark } => bytes = marked(has_mark).into(),
        Codec::Utf16 { has_mark, is_big_endian } => {
            let to_bytes = if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
            bytes.extend(marked(has_mark).encode_utf16().flat_map(to_bytes));
        }
        _ => {
            for (position, character) in text.chars().enumerate() {
                if let Some(byte) = codec.byte(character) {
                    bytes.push(byte);
                    continue;
                }
                let ((name, reason), shown) =
                    (codec.complaint(), crate::protocol::escape(character));
                let message = format!(
                    "'{name}' codec can't encode character '{shown}' in position {position}: {reason}"
                );
                let failure = Signal::Error(&UNICODE_ENCODE_ERROR, message);
                bytes.extend(substitute(vm, errors, '?', failure)?.map(|mark| mark as u8));
            }
        }
    }
    Ok(Value::Bytes(bytes.into()))
}

pub(crate) fn decode(vm: &Vm, bytes: &Value, encoding: &Value, errors: &Value) -> Res<Value> {
    let (bytes, codec): (Rc<[u8]>, _) = (bytes.to()?, Codec::named(encoding)?);
    vm.reserve(bytes.len() as u64, 3)?;
    let undecodable = |byte: u8, position: usize, (name, reason)| {
        let message = format!(
            "'{name}' codec can't decode byte {byte:#04x} in position {position}: {reason}"
        );
        substitute(vm, errors, '\u{fffd}', Signal::Error(&UNICODE_DECODE_ERROR, message))
    };
    let mut text = String::new();
    match codec {
        Codec::Utf8 { has_mark } => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").filter(|_| has_mark).unwrap_or(&bytes);
            let mut position = 0;
            for chunk in bytes.utf8_chunks() {
                text += chunk.valid();
                position += chunk.valid().len();
                let Some(&byte) = chunk.invalid().first() else { continue };
                let end = position + chunk.invalid().len();
                let reason = match byte {
                    0xc2..=0xf4 if end == bytes.len() => "unexpected end of data",
                    0xc2..=0xf4 => "invalid continuation byte",
                    _ => "invalid start byte",
                };
                text.extend(undecodable(byte, position, ("utf-8", reason))?);
                position = end;
            }
        }
        Codec::Utf16 { has_mark, is_big_endian } => {
            text = from_utf16(&bytes, has_mark, is_big_endian)
                .ok_or_else(|| not_emulated("decoding bytes that are not valid UTF-16"))?;
        }
        _ => {
            for (position, &byte) in bytes.iter().enumerate() {
                match codec.character(byte) {
                    Some(character) => text.push(character),
                    None => text.extend(undecodable(byte, position, codec.complaint())?),
                }
            }
        }
    }
    Ok(text.into())
}

fn from_utf16(bytes: &[u8], has_mark: bool, is_big_endian: bool) -> Option<String> {
    let (bytes, is_big_endian) = match bytes {
        [0xff, 0xfe, rest @ ..] if has_mark => (rest, false),
        [0xfe, 0xff, rest @ ..] if has_mark => (rest, true),
        _ => (bytes, is_big_endian),
    };
    let (pairs, []) = bytes.as_chunks() else { return None };
    let to_unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    char::decode_utf16(pairs.iter().copied().map(to_unit)).collect::<Result<_, _>>().ok()
}
