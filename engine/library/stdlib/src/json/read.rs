//! `json.loads`.

use std::rc::Rc;

use num_bigint::BigInt;
use tpulab_python::{Args, Dict, Res, Signal, Value, Vm, not_emulated};

use super::{DECODE_ERROR, ESCAPES, MAX_DEPTH, too_deep};

struct Reader<'a> {
    vm: &'a Vm,
    text: &'a str,
    rest: &'a str,
}

pub(super) fn loads(vm: &Vm, args: &Args) -> Res<Value> {
    let text: Rc<str> = match &args[0] {
        Value::Bytes(bytes) => String::from_utf8_lossy(bytes).into(),
        other => other.to()?,
    };
    vm.spend(text.len() as u64 / 16)?;
    let mut reader = Reader { vm, text: &text, rest: &text };
    let value = reader.value(0)?;
    reader.skip_space();
    if reader.rest.is_empty() { Ok(value) } else { Err(reader.error("Extra data")) }
}

impl Reader<'_> {
    fn error(&self, message: &str) -> Signal {
        let before = &self.text[..self.text.len() - self.rest.len()];
        let (line, offset) = (before.split('\n').count(), before.chars().count());
        let column = before.chars().rev().take_while(|character| *character != '\n').count() + 1;
        let text = format!("{message}: line {line} column {column} (char {offset})");
        let error = self.vm.exception(&DECODE_ERROR, vec![text.into()]);
        let details = [
            ("msg", Value::from(message)),
            ("lineno", line.into()),
            ("colno", column.into()),
            ("pos", offset.into()),
        ];
        details.into_iter().for_each(|(name, value)| error.attrs.set(self.vm, name, value));
        Signal::Raise(error)
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\n', '\r']);
    }

    fn take(&mut self, token: &str) -> bool {
        self.skip_space();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str, described: &str) -> Res<()> {
        if self.take(token) { Ok(()) } else { Err(self.error(&format!("Expecting {described}"))) }
    }

    fn value(&mut self, depth: usize) -> Res<Value> {
        self.vm.spend(1)?;
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let words = [
            ("null", Value::None),
            ("true", true.into()),
            ("false", false.into()),
            ("NaN", f64::NAN.into()),
            ("Infinity", f64::INFINITY.into()),
            ("-Infinity", f64::NEG_INFINITY.into()),
        ];
        if let Some((_, value)) = words.into_iter().find(|(word, _)| self.take(word)) {
            Ok(value)
        } else if self.take("[") {
            self.list(depth + 1)
        } else if self.take("{") {
            self.dict(depth + 1)
        } else if self.rest.starts_with('"') {
            self.string()
        } else {
            self.number()
        }
    }

    fn list(&mut self, depth: usize) -> Res<Value> {
        let mut items = Vec::new();
        while !self.take("]") {
            if !items.is_empty() {
                self.expect(",", "',' delimiter")?;
            }
            self.vm.grow(items.len())?;
            items.push(self.value(depth)?);
        }
        Ok(Value::list(items))
    }

    fn dict(&mut self, depth: usize) -> Res<Value> {
        let dict = Dict::default();
        while !self.take("}") {
            if dict.count()? > 0 {
                self.expect(",", "',' delimiter")?;
                self.skip_space();
            }
            if !self.rest.starts_with('"') {
                return Err(self.error("Expecting property name enclosed in double quotes"));
            }
            let key = self.string()?;
            self.expect(":", "':' delimiter")?;
            dict.insert(self.vm, key, self.value(depth)?)?;
        }
        Ok(Value::Dict(dict))
    }

    fn number(&mut self) -> Res<Value> {
        let bytes = self.rest.as_bytes();
        let is_at =
            |at: usize, marks: &[u8]| bytes.get(at).is_some_and(|byte| marks.contains(byte));
        let digits = |from: usize| {
            let count = bytes.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
            (count > 0).then_some(from + count)
        };
        let start = usize::from(is_at(0, b"-"));
        let whole = if is_at(start, b"0") { Some(start + 1) } else { digits(start) };
        let whole = whole.ok_or_else(|| self.error("Expecting value"))?;
        let fraction = digits(whole + 1).filter(|_| is_at(whole, b".")).unwrap_or(whole);
        let exponent = digits(fraction + 1 + usize::from(is_at(fraction + 1, b"+-")));
        let (numeral, rest) =
            self.rest.split_at(exponent.filter(|_| is_at(fraction, b"eE")).unwrap_or(fraction));
        self.rest = rest;
        self.vm.spend((whole as u64 / 64).pow(2))?;
        Ok(match numeral.len() == whole {
            true => numeral.parse::<BigInt>().ok().into(),
            false => numeral.parse::<f64>().ok().into(),
        })
    }

    fn string(&mut self) -> Res<Value> {
        let (mut characters, mut units) = (self.rest.chars(), Vec::new());
        characters.next();
        loop {
            let here = Reader { rest: characters.as_str(), ..*self };
            let character = match characters.next() {
                None => return Err(self.error("Unterminated string starting at")),
                Some('"') => break,
                Some('\0'..' ') => return Err(here.error("Invalid control character at")),
                Some('\\') => match characters.next() {
                    Some('u') => {
                        let unit = u16::from_str_radix(
                            &String::from_iter(characters.by_ref().take(4)),
                            16,
                        );
                        units.push(unit.map_err(|_| here.error("Invalid \\uXXXX escape"))?);
                        continue;
                    }
                    Some('/') => '/',
                    letter => {
                        let escape = ESCAPES.iter().find(|(known, _)| Some(*known) == letter);
                        escape.ok_or_else(|| here.error("Invalid \\escape"))?.1
                    }
                },
                Some(character) => character,
            };
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
        }
        self.rest = characters.as_str();
        String::from_utf16(&units)
            .map(Value::from)
            .map_err(|_| not_emulated("lone surrogates in strings"))
    }
}
