//! The state of a file object: a position in shared bytes, and how they are read as text. Only a
//! run has one, so nothing here rolls back. Nothing is buffered.

use std::{cell::Cell, rc::Rc};

use super::UNSUPPORTED;
use crate::{
    Payload, Res, Signal, Value, Vm,
    builtins::{decode, encode},
    files::Contents,
    not_emulated, type_error, value_error,
};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub(super) reads: bool,
    pub(super) writes: bool,
    pub(super) appends: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Newlines {
    /// Any ending ends a line, and is read as `\n`.
    Translated,
    /// Any ending ends a line, and is kept.
    Kept,
    LineFeed,
}

impl Newlines {
    pub(super) fn of(newline: &Value) -> Res<Newlines> {
        match newline.to::<Option<Rc<str>>>()?.as_deref() {
            None => Ok(Newlines::Translated),
            Some("") => Ok(Newlines::Kept),
            Some("\n") => Ok(Newlines::LineFeed),
            Some("\r" | "\r\n") => Err(not_emulated("a `newline` with a carriage return")),
            Some(other) => Err(value_error(format!("illegal newline value: {other}"))),
        }
    }
}

pub(super) struct Text {
    encoding: Value,
    errors: Value,
    newlines: Newlines,
    is_utf8: bool,
    has_mark: bool,
    /// A `StringIO` counts positions in characters.
    is_in_memory: bool,
}

impl Text {
    pub(super) fn in_memory(newlines: Newlines) -> Text {
        let (encoding, errors) = ("utf-8".into(), "strict".into());
        Text { encoding, errors, newlines, is_utf8: true, has_mark: false, is_in_memory: true }
    }

    pub(super) fn on_disk(encoding: &Value, errors: &Value, newlines: Newlines) -> Res<Text> {
        let name = encoding.to::<Option<Rc<str>>>()?.unwrap_or("utf-8".into());
        let plain = name.to_lowercase().replace(['-', '_'], "");
        // A stream finds its lines among the bytes.
        if plain.starts_with("utf16") {
            return Err(crate::not_emulated(format!("a text file opened as `{name}`")));
        }
        let has_mark = plain == "utf8sig";
        Ok(Text {
            encoding: if has_mark { "utf-8".into() } else { name.into() },
            errors: if errors.is_none() { "strict".into() } else { errors.clone() },
            newlines,
            is_utf8: plain.starts_with("utf8"),
            has_mark,
            is_in_memory: false,
        })
    }

    /// The offsets in `bytes` at which characters start.
    fn starts(&self, bytes: &[u8]) -> impl Iterator<Item = usize> {
        (0..bytes.len()).filter(move |&at| {
            let joins = self.newlines == Newlines::Translated && bytes[..=at].ends_with(b"\r\n");
            !(joins || self.is_utf8 && bytes[at] & 0xc0 == 0x80)
        })
    }
}

pub struct Stream {
    contents: Contents,
    position: Cell<usize>,
    pub(super) access: Access,
    pub(super) is_closed: Cell<bool>,
    text: Option<Text>,
    /// The path of a temporary file.
    doomed: Cell<Option<String>>,
}

impl Payload for Stream {}

impl Stream {
    pub(super) fn new(contents: Contents, access: Access, text: Option<Text>) -> Stream {
        let position = Cell::new(if access.appends { contents.borrow().len() } else { 0 });
        Stream {
            contents,
            position,
            access,
            is_closed: Cell::new(false),
            text,
            doomed: Cell::new(None),
        }
    }

    pub fn is_text(&self) -> bool {
        self.text.is_some()
    }

    pub fn remove_on_close(&self, path: String) {
        self.doomed.set(Some(path));
    }

    pub(super) fn close(&self, vm: &Vm) -> Res<()> {
        self.is_closed.set(true);
        self.doomed.take().map_or(Ok(()), |path| vm.files().map(|files| files.remove(&path)))
    }

    pub(super) fn require(&self, is_allowed: bool, refusal: &str) -> Res<()> {
        if self.is_closed.get() {
            let stop = if self.counts_characters().is_some() { "" } else { "." };
            return Err(value_error(format!("I/O operation on closed file{stop}")));
        }
        if is_allowed { Ok(()) } else { Err(Signal::Error(&UNSUPPORTED, refusal.into())) }
    }

    /// At most `size` characters or bytes.
    pub fn read(&self, vm: &Vm, size: Option<usize>) -> Res<Value> {
        self.take(vm, |rest| self.length_of(rest, size))
    }

    pub fn read_line(&self, vm: &Vm, size: Option<usize>) -> Res<Value> {
        let is_universal =
            self.text.as_ref().is_some_and(|text| text.newlines != Newlines::LineFeed);
        self.take(vm, |rest| {
            let end = rest.iter().position(|byte| *byte == b'\n' || is_universal && *byte == b'\r');
            let end =
                end.map_or(rest.len(), |at| at + 1 + usize::from(rest[at..].starts_with(b"\r\n")));
            self.length_of(&rest[..end], size)
        })
    }

    /// Moves on by as many bytes as `measure` finds in the rest, which it can look at first.
    pub fn take(&self, vm: &Vm, measure: impl FnOnce(&[u8]) -> usize) -> Res<Value> {
        self.require(self.access.reads, if self.is_text() { "not readable" } else { "read" })?;
        let contents = self.contents.borrow();
        if self.position.get() == 0 && self.has_mark() && contents.starts_with(BYTE_ORDER_MARK) {
            self.position.set(BYTE_ORDER_MARK.len());
        }
        let rest = contents.get(self.position.get()..).unwrap_or_default();
        let taken = rest.get(..measure(rest)).unwrap_or(rest);
        self.position.update(|position| position + taken.len());
        self.value_of(vm, taken)
    }

    fn has_mark(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.has_mark)
    }

    fn counts_characters(&self) -> Option<&Text> {
        self.text.as_ref().filter(|text| text.is_in_memory)
    }

    fn length_of(&self, bytes: &[u8], size: Option<usize>) -> usize {
        match (size, &self.text) {
            (None, _) => bytes.len(),
            (Some(size), None) => size.min(bytes.len()),
            (Some(size), Some(text)) => text.starts(bytes).nth(size).unwrap_or(bytes.len()),
        }
    }

    fn value_of(&self, vm: &Vm, bytes: &[u8]) -> Res<Value> {
        vm.reserve(bytes.len() as u64, 1)?;
        let raw = Value::Bytes(bytes.into());
        let Some(text) = &self.text else { return Ok(raw) };
        let decoded = decode(vm, &raw, &text.encoding, &text.errors)?;
        Ok(match decoded.as_str() {
            Some(read) if text.newlines == Newlines::Translated && read.contains('\r') => {
                read.replace("\r\n", "\n").replace('\r', "\n").into()
            }
            _ => decoded,
        })
    }

    pub(super) fn whole(&self, vm: &Vm) -> Res<Value> {
        self.require(true, "")?;
        self.value_of(vm, &self.contents.borrow())
    }

    /// Gives the number of characters or bytes.
    pub fn write(&self, vm: &Vm, piece: &Value) -> Res<usize> {
        let kind = piece.type_name();
        let (bytes, count): (Rc<[u8]>, _) = match (&self.text, piece.scalar()?) {
            (Some(text), Value::Str(given)) => {
                (encode(vm, piece, &text.encoding, &text.errors)?.to()?, given.chars().count())
            }
            (Some(text), _) if text.is_in_memory => {
                return Err(type_error(format!("string argument expected, got '{kind}'")));
            }
            (Some(_), _) => {
                return Err(type_error(format!("write() argument must be str, not {kind}")));
            }
            (None, Value::Bytes(given)) => (given.clone(), given.len()),
            (None, Value::Object(_)) => return Err(piece.mismatch("bytes")),
            (None, _) => {
                return Err(type_error(format!("a bytes-like object is required, not '{kind}'")));
            }
        };
        self.require(self.access.writes, if self.is_text() { "not writable" } else { "write" })?;
        if self.access.appends {
            self.position.set(self.contents.borrow().len());
        }
        if self.position.get() == 0 && self.has_mark() {
            self.put(vm, BYTE_ORDER_MARK, BYTE_ORDER_MARK.len())?;
        }
        let replaced = match (self.counts_characters(), self.contents.borrow()) {
            (Some(_), all) => {
                self.length_of(all.get(self.position.get()..).unwrap_or_default(), Some(count))
            }
            _ => bytes.len(),
        };
        self.put(vm, &bytes, replaced).map(|()| count)
    }

    fn put(&self, vm: &Vm, bytes: &[u8], replaced: usize) -> Res<()> {
        let start = self.position.get();
        let end = start.saturating_add(bytes.len());
        vm.reserve(bytes.len() as u64, 1)?;
        self.grow_to(vm, end)?;
        let mut contents = self.contents.borrow_mut();
        let length = contents.len().max(start);
        contents.resize(length, 0);
        contents.splice(start..(start + replaced).min(length), bytes.iter().copied());
        self.position.set(end);
        Ok(())
    }

    fn grow_to(&self, vm: &Vm, end: usize) -> Res<()> {
        let contents = self.contents.borrow();
        if end > contents.capacity() {
            vm.reserve(end as u64, 1)?;
            vm.files()?.make_room(end - contents.len())?;
        }
        Ok(())
    }

    pub(super) fn tell(&self) -> usize {
        let (contents, position) = (self.contents.borrow(), self.position.get());
        let Some(text) = self.counts_characters() else { return position };
        let before = contents.get(..position).unwrap_or(&contents);
        text.starts(before).count() + position - before.len()
    }

    /// The byte at which a position that the program gives lies.
    fn offset(&self, position: usize) -> usize {
        let contents = self.contents.borrow();
        let Some(text) = self.counts_characters() else { return position };
        let beyond = || contents.len().saturating_add(position - text.starts(&contents).count());
        text.starts(&contents).nth(position).unwrap_or_else(beyond)
    }

    pub(super) fn seek(&self, offset: i64, whence: i64) -> Res<usize> {
        let (origin, name) = match whence {
            0 => (0, ""),
            1 => (self.position.get(), "cur"),
            2 => (self.contents.borrow().len(), "end"),
            _ => {
                return Err(value_error(format!("invalid whence ({whence}, should be 0, 1 or 2)")));
            }
        };
        let is_allowed = !self.is_text() || whence == 0 || offset == 0;
        self.require(is_allowed, &format!("can't do nonzero {name}-relative seeks"))?;
        let target = usize::try_from((origin as i64).saturating_add(offset))
            .map_err(|_| value_error(format!("negative seek position {offset}")))?;
        self.position.set(if whence == 0 { self.offset(target) } else { target });
        Ok(self.tell())
    }

    pub(super) fn truncate(&self, size: Option<usize>) -> Res<usize> {
        self.require(self.access.writes, "truncate")?;
        let size = size.unwrap_or_else(|| self.tell());
        let end = self.offset(size);
        self.contents.borrow_mut().truncate(end);
        Ok(size)
    }
}
