//! From a file's bytes to its text, and back. `app/client/decode.ts` reads by the same rules.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::InputError;

/// Python's names for the encodings that the web knows by other names.
const ALIASES: &[(&str, &str)] = &[
    ("utf-8-sig", "utf-8"),
    ("utf-8-unix", "utf-8"),
    ("utf-8-dos", "utf-8"),
    ("latin", "latin1"),
    ("cp874", "windows-874"),
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
    ("mac-roman", "macintosh"),
];

/// The text of a file, without a byte order mark. See [`Encoding::of`].
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let text = Encoding::of(bytes)?.decode(bytes)?;
    Ok(text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text))
}

/// How a file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    codec: &'static encoding_rs::Encoding,
    is_guessed: bool,
}

impl Encoding {
    /// What a byte order mark or a Python coding line says; failing that UTF-8, or Windows-1252 if
    /// the bytes are not UTF-8.
    pub fn of(bytes: &[u8]) -> Result<Encoding, InputError> {
        let certain = |codec| Ok(Encoding { codec, is_guessed: false });
        if let Some((codec, _)) = encoding_rs::Encoding::for_bom(bytes) {
            return certain(codec);
        }
        match declared(bytes).map(|name| (named(name), name)) {
            Some((Some(codec), _)) => certain(codec),
            _ if str::from_utf8(bytes).is_ok() => certain(UTF_8),
            Some((None, name)) => {
                Err(InputError::Encoding(format!("its coding line names the unknown `{name}`")))
            }
            None => Ok(Encoding { codec: WINDOWS_1252, is_guessed: true }),
        }
    }

    /// A byte order mark stays in the text, so that [`Encoding::encode`] gives the file back.
    pub fn decode(self, bytes: &[u8]) -> Result<String, InputError> {
        let (text, is_malformed) = self.codec.decode_without_bom_handling(bytes);
        if text.contains('\0') {
            let cause = "it holds NUL bytes: it is not text, or is UTF-16 with no byte order mark";
            return Err(InputError::Encoding(cause.into()));
        }
        if is_malformed {
            let before = text.split('\u{fffd}').next().unwrap_or_default();
            let (line, name) = (before.split('\n').count(), self.codec.name());
            return Err(InputError::Encoding(format!("line {line} is not valid {name}")));
        }
        Ok(text.into())
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>, InputError> {
        if self.is_utf16() {
            let to_bytes = if self.codec == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(to_bytes).collect());
        }
        match self.codec.encode(text) {
            (bytes, _, false) => Ok(bytes.into()),
            _ => Err(InputError::Encoding(format!(
                "the new text has a character that {} lacks; save the file as UTF-8",
                self.codec.name()
            ))),
        }
    }

    /// Why Python itself would not read a script that is written so.
    pub fn objection(self) -> Option<&'static str> {
        match self.is_guessed {
            true => Some(
                "the file is not UTF-8 and has no coding line, so Python would refuse it; \
                 it was read as Windows-1252",
            ),
            false => self.is_utf16().then_some("the file is UTF-16, which Python would refuse"),
        }
    }

    fn is_utf16(self) -> bool {
        [UTF_16LE, UTF_16BE].contains(&self.codec)
    }
}

/// The name in a comment such as `# -*- coding: latin-1 -*-`, as PEP 263 places it.
fn declared(bytes: &[u8]) -> Option<&str> {
    let lines = bytes.split(|byte| *byte == b'\n').take(2).map(<[u8]>::trim_ascii);
    let comments = lines.take_while(|line| line.is_empty() || line.starts_with(b"#"));
    let pieces = comments.flat_map(<[u8]>::utf8_chunks);
    pieces.flat_map(|piece| piece.valid().split("coding").skip(1)).find_map(|rest| {
        let is_in_name = |it: char| it.is_ascii_alphanumeric() || "-_.".contains(it);
        let name = rest.strip_prefix([':', '='])?.trim_start().split(|it| !is_in_name(it)).next();
        name.filter(|name| !name.is_empty())
    })
}

fn named(name: &str) -> Option<&'static encoding_rs::Encoding> {
    let name = name.to_ascii_lowercase().replace('_', "-");
    let label = ALIASES.iter().find(|(python, _)| *python == name).map_or(&*name, |alias| alias.1);
    let codec = [label, &label.replace('-', "")]
        .into_iter()
        .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()));
    // A line that could be read as ASCII is not in UTF-16, whatever it says.
    codec.map(encoding_rs::Encoding::output_encoding)
}
