//! `repr`, `str` and `format`.

use std::fmt::{LowerExp, Write};

use crate::{
    BoxFuture, Res, Signal, Value, Vm, limits::MAX_NESTING, trampoline::recursion_error,
    type_error, value_error,
};

/// Python's own limit on printing integers is 4,300 digits.
const MAX_PRINTED_BITS: u64 = 14_285;

/// The shortest digits that read back as `number`, laid out as Python does.
pub fn float_repr(number: impl LowerExp) -> String {
    let scientific = format!("{number:e}").to_lowercase();
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return scientific };
    let exponent: i32 = exponent.parse().unwrap_or_default();
    if !(-4..16).contains(&exponent) {
        return format!("{mantissa}e{exponent:+03}");
    }
    let (sign, mantissa) = mantissa.split_at(usize::from(mantissa.starts_with('-')));
    let digits = mantissa.replace('.', "");
    let Ok(whole) = usize::try_from(exponent).map(|exponent| exponent + 1) else {
        return format!("{sign}0.{}{digits}", "0".repeat(exponent.unsigned_abs() as usize - 1));
    };
    let padded = format!("{digits:0<width$}", width = whole + 1);
    format!("{sign}{}.{}", &padded[..whole], &padded[whole..])
}

pub fn str_repr(text: &str) -> String {
    quote(text, |character| {
        !character.is_control() && (character == ' ' || !character.is_whitespace())
    })
}

pub fn bytes_repr(bytes: &[u8]) -> String {
    let text: String = bytes.iter().copied().map(char::from).collect();
    format!("b{}", quote(&text, |character| matches!(character, ' '..='~')))
}

pub(crate) fn escape(character: char) -> String {
    match u32::from(character) {
        code @ ..0x100 => format!("\\x{code:02x}"),
        code @ ..0x1_0000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

pub(crate) fn decimal(number: &num_bigint::BigInt) -> Res<String> {
    if number.bits() > MAX_PRINTED_BITS {
        return Err(value_error("Exceeds the limit (4300 digits) for integer string conversion"));
    }
    Ok(number.to_string())
}

fn quote(text: &str, is_printable: fn(char) -> bool) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut quoted = String::from(quote);
    for character in text.chars() {
        let _ = match character {
            '\n' | '\r' | '\t' | '\\' => write!(quoted, "{}", character.escape_default()),
            _ if character == quote => write!(quoted, "\\{quote}"),
            _ if is_printable(character) => quoted.write_char(character),
            _ => quoted.write_str(&escape(character)),
        };
    }
    quoted.push(quote);
    quoted
}

impl Vm {
    pub async fn repr(&self, value: &Value) -> Res<String> {
        self.repr_within(value, &mut Vec::new()).await
    }

    pub async fn str(&self, value: &Value) -> Res<String> {
        match value {
            Value::Object(_) if let Some(text) = self.special(value, "__str__", []).await? => {
                text_of(&text, "__str__")
            }
            _ if let Some(text) = value.as_str() => Ok(text.into()),
            _ => self.repr(value).await,
        }
    }

    pub async fn format(&self, value: &Value, spec: &str) -> Res<String> {
        let text = match self.special(value, "__format__", [spec.into()]).await? {
            Some(text) => text_of(&text, "__format__")?,
            None if spec.is_empty() => self.str(value).await?,
            None => crate::format_scalar(value, spec)?,
        };
        self.spend_on(value)?;
        self.reserve(text.len() as u64, 1).map(|()| text)
    }

    /// What `!s`, `!r` or `!a` makes of a value.
    pub(crate) async fn convert(&self, value: &Value, conversion: char) -> Res<String> {
        match conversion {
            's' => self.str(value).await,
            'r' => self.repr(value).await,
            'a' => {
                let in_ascii = |one: char| if one.is_ascii() { one.into() } else { escape(one) };
                Ok(self.repr(value).await?.chars().map(in_ascii).collect())
            }
            _ => Err(value_error(format!("Unknown conversion specifier {conversion}"))),
        }
    }

    /// `enclosing` holds the containers being printed, so that a cycle shows as `...`.
    fn repr_within<'a>(
        &'a self,
        value: &'a Value,
        enclosing: &'a mut Vec<Value>,
    ) -> BoxFuture<'a, String> {
        Box::pin(async move {
            self.spend(1 + value.as_str().map_or(0, |text| text.len() as u64 / 16))?;
            if value.as_object().is_some()
                && let Some(text) = self.special(value, "__repr__", []).await?
            {
                return text_of(&text, "__repr__");
            }
            if let (Value::Object(object), members @ Value::Set(set)) = (value, value.plain()) {
                let listed = if set.count()? == 0 {
                    String::new()
                } else {
                    self.repr_within(members, enclosing).await?
                };
                return Ok(format!("{}({listed})", object.class.name));
            }
            let value = value.plain();
            let single =
                |items: Vec<Value>| items.into_iter().map(|item| (item, None)).collect::<Vec<_>>();
            let (open, close, entries) = match value {
                Value::Tuple(items) => {
                    ("(", if items.len() == 1 { ",)" } else { ")" }, single(items.to_vec()))
                }
                Value::List(list) => ("[", "]", single(list.values()?)),
                Value::Dict(dict) => (
                    "{",
                    "}",
                    dict.entries()?.into_iter().map(|(key, item)| (key, Some(item))).collect(),
                ),
                Value::Set(set) if set.count()? == 0 => return Ok("set()".into()),
                Value::Set(set) => ("{", "}", single(self.set_members(set)?)),
                Value::Slice(slice) => (
                    "slice(",
                    ")",
                    single(vec![slice.start.clone(), slice.stop.clone(), slice.step.clone()]),
                ),
                _ => return atom_repr(value),
            };
            if enclosing.iter().any(|outer| outer.same(value)) {
                return Ok(format!("{open}...{close}"));
            }
            if enclosing.len() > MAX_NESTING {
                return Err(recursion_error());
            }
            enclosing.push(value.clone());
            let mut text = String::from(open);
            for (index, (key, item)) in entries.iter().enumerate() {
                text += if index > 0 { ", " } else { "" };
                self.append(&mut text, &self.repr_within(key, enclosing).await?)?;
                if let Some(item) = item {
                    text += ": ";
                    self.append(&mut text, &self.repr_within(item, enclosing).await?)?;
                }
            }
            enclosing.pop();
            Ok(text + close)
        })
    }
}

fn text_of(result: &Value, method: &str) -> Res<String> {
    match result.as_str() {
        Some(text) => Ok(text.into()),
        None if result.is_unknown() => Err(Signal::Unknown),
        None => {
            Err(type_error(format!("{method} returned non-string (type {})", result.type_name())))
        }
    }
}

/// Addresses are left out, so that a program prints the same everywhere.
pub(crate) fn atom_repr(value: &Value) -> Res<String> {
    let qualified = |class: &crate::Class| match class.def.map(|def| def.module) {
        Some("builtins") => class.name.to_string(),
        module => format!("{}.{}", module.unwrap_or("__main__"), class.qualified_name()),
    };
    Ok(match value {
        Value::None => "None".into(),
        Value::Ellipsis => "Ellipsis".into(),
        Value::NotImplemented => "NotImplemented".into(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Value::Int(number) => number.to_string(),
        Value::BigInt(number) => decimal(number)?,
        Value::Float(number) => float_repr(number),
        Value::Str(text) => str_repr(text),
        Value::Bytes(bytes) => bytes_repr(bytes),
        Value::Range(range) if range.step == 1 => format!("range({}, {})", range.start, range.stop),
        Value::Range(range) => format!("range({}, {}, {})", range.start, range.stop, range.step),
        Value::Function(function) => format!("<function {}>", function.def.name),
        Value::Native(native) => format!("<built-in function {}>", native.name()),
        Value::Class(class)
            if class.lineage().any(|class| class.def.is_some_and(|def| def.module == "enum")) =>
        {
            format!("<enum '{}'>", class.name)
        }
        Value::Class(class) => format!("<class '{}'>", qualified(class)),
        Value::Module(module) => format!("<module '{}'>", module.name),
        Value::Object(object) => format!("<{} object>", qualified(&object.class)),
        Value::Unknown(_) | Value::OneOf(_) => return Err(Signal::Unknown),
        _ => format!("<{} object>", value.type_name()),
    })
}
