//! Unpacks a zip, and the zips in it, within limits.

use std::io::{Cursor, Read};

use zip::{ZipArchive, result::ZipError};

use super::{Entry, Form, MAX_FILE_BYTES, is_litter, too_large};

/// A student's zip, in a platform's, in the teacher's.
const MAX_DEPTH: u32 = 3;
const MAX_NAME_CHARACTERS: usize = 1000;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// What may still be unpacked. Sizes are counted as they come out, since a zip can lie about them.
#[derive(Clone, Copy)]
struct Allowance {
    bytes: u64,
    files: u32,
}

pub(super) fn open(path: &str, bytes: &[u8]) -> Vec<Entry> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return vec![Entry::unreadable(path, too_large(MAX_FILE_BYTES))];
    }
    unpack(path, bytes, 1, &mut Allowance { bytes: 600_000_000, files: 10_000 })
}

fn unpack(path: &str, bytes: &[u8], depth: u32, allowance: &mut Allowance) -> Vec<Entry> {
    let refuse = |cause: &str| Entry::unreadable(path, cause.into());
    let mut archive = match ZipArchive::new(Cursor::new(bytes)) {
        _ if bytes.is_empty() => return vec![refuse("it is empty")],
        _ if depth > MAX_DEPTH => return vec![refuse("it lies inside too many other zips")],
        Ok(archive) => archive,
        Err(_) => return vec![refuse("it is a damaged zip, or no zip at all")],
    };
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
        let name = name.replace('\\', "/");
        if name.ends_with('/') || is_litter(&name) {
            continue;
        }
        if allowance.files == 0 || allowance.bytes == 0 {
            entries.push(refuse("it unpacks to too much, and the rest of it was left out"));
            break;
        }
        allowance.files -= 1;
        let name: String = name.trim_start_matches('/').chars().take(MAX_NAME_CHARACTERS).collect();
        let (inner, form) = (format!("{path}/{name}"), Form::of(&name));
        match extract(&mut archive, index, form, allowance) {
            Ok(bytes) if form == Form::Zip => {
                entries.extend(allowance.lend_half(|half| unpack(&inner, &bytes, depth + 1, half)));
            }
            Ok(bytes) => entries.push(form.read(&inner, &bytes)),
            Err(cause) => entries.push(Entry::unreadable(&inner, cause)),
        }
    }
    if entries.is_empty() { vec![refuse("it is a zip with no files")] } else { entries }
}

fn extract(
    archive: &mut Archive,
    index: usize,
    form: Form,
    allowance: &mut Allowance,
) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    if form == Form::Foreign {
        return Ok(bytes);
    }
    let file = archive.by_index(index).map_err(|error| match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => "it needs a password".into(),
        other => format!("it cannot be unpacked ({other})"),
    })?;
    if file.size() > form.max_bytes() {
        return Err(too_large(form.max_bytes()));
    }
    let limit = form.max_bytes().min(allowance.bytes);
    let read = file.take(limit + 1).read_to_end(&mut bytes);
    allowance.bytes = allowance.bytes.saturating_sub(bytes.len() as u64);
    match read {
        Err(error) => Err(format!("it is damaged ({error})")),
        Ok(size) if size as u64 > limit => Err("its zip unpacks to too much".into()),
        Ok(_) => Ok(bytes),
    }
}

impl Allowance {
    /// So that one student's zip bomb leaves enough for the students after it.
    fn lend_half<T>(&mut self, spend: impl FnOnce(&mut Allowance) -> T) -> T {
        let lent = Allowance { bytes: self.bytes / 2, files: self.files / 2 };
        let mut left = lent;
        let result = spend(&mut left);
        self.bytes -= lent.bytes - left.bytes;
        self.files -= lent.files - left.files;
        result
    }
}
