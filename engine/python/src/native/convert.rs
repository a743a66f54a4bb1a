//! From Python values to Rust ones.

use std::rc::Rc;

use num_traits::ToPrimitive;

use crate::{
    Dict, List, Object, Payload, Res, Signal, Value, exceptions::OVERFLOW_ERROR, type_error,
    value_error,
};

pub trait FromValue: Sized {
    fn from_value(value: &Value) -> Res<Self>;
}

impl Value {
    /// Fails with [`Signal::Unknown`] if a check cannot tell, and else with a `TypeError`.
    pub fn to<T: FromValue>(&self) -> Res<T> {
        T::from_value(self)
    }

    /// The failure to report when this value is not what `expected` names.
    pub fn mismatch(&self, expected: &str) -> Signal {
        let is_opaque =
            |object: &Rc<Object>| object.attrs.is_open() || object.class.unknown_base.is_some();
        if self.is_unknown() || self.as_object().is_some_and(is_opaque) {
            return Signal::Unknown;
        }
        if self.as_object().is_some_and(|object| object.class.is_partial()) {
            // The real library may well accept it.
            return crate::not_emulated(format!("a `{}` in place of {expected}", self.type_name()));
        }
        type_error(format!("expected {expected}, not '{}'", self.type_name()))
    }

    /// The builtin value that a library's scalar stands for, or else this value.
    pub fn scalar(&self) -> Res<Value> {
        let stand_in = self.as_object().and_then(|object| object.any_payload()?.scalar());
        stand_in.unwrap_or_else(|| Ok(self.plain().clone()))
    }
}

impl FromValue for Value {
    fn from_value(value: &Value) -> Res<Value> {
        Ok(value.clone())
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Res<Self> {
        if value.is_none() { Ok(None) } else { value.to().map(Some) }
    }
}

/// A flag. Use `Vm::truth` for the truth of any value.
impl FromValue for bool {
    fn from_value(value: &Value) -> Res<bool> {
        if value.is_none() { Ok(false) } else { Ok(value.to::<f64>()? != 0.0) }
    }
}

impl FromValue for i64 {
    fn from_value(value: &Value) -> Res<i64> {
        match value.scalar()? {
            Value::Int(number) => Ok(number),
            Value::Bool(flag) => Ok(flag.into()),
            Value::BigInt(_) => Err(Signal::Error(
                &OVERFLOW_ERROR,
                "Python int too large to convert to C long".into(),
            )),
            Value::Object(_) | Value::Unknown(_) | Value::OneOf(_) => {
                Err(value.mismatch("an integer"))
            }
            _ => Err(type_error(format!(
                "'{}' object cannot be interpreted as an integer",
                value.type_name()
            ))),
        }
    }
}

impl FromValue for u64 {
    fn from_value(value: &Value) -> Res<u64> {
        let number: i64 = value.to()?;
        number
            .try_into()
            .map_err(|_| value_error(format!("expected a non-negative integer, got {number}")))
    }
}

impl FromValue for usize {
    fn from_value(value: &Value) -> Res<usize> {
        let number: u64 = value.to()?;
        number.try_into().map_err(|_| Signal::Limit(format!("{number} items do not fit in memory")))
    }
}

impl FromValue for f64 {
    fn from_value(value: &Value) -> Res<f64> {
        match value.scalar()? {
            Value::Float(number) => Ok(number),
            Value::Int(number) => Ok(number as f64),
            Value::Bool(flag) => Ok(f64::from(u8::from(flag))),
            Value::BigInt(number) => {
                number.to_f64().filter(|float| float.is_finite()).ok_or_else(|| {
                    Signal::Error(&OVERFLOW_ERROR, "int too large to convert to float".into())
                })
            }
            _ => Err(value.mismatch("a real number")),
        }
    }
}

impl FromValue for Rc<str> {
    fn from_value(value: &Value) -> Res<Rc<str>> {
        if let Value::Str(text) = value.scalar()? { Ok(text) } else { Err(value.mismatch("str")) }
    }
}

impl FromValue for List {
    fn from_value(value: &Value) -> Res<List> {
        if let Value::List(list) = value.plain() {
            Ok(list.clone())
        } else {
            Err(value.mismatch("list"))
        }
    }
}

impl FromValue for Dict {
    fn from_value(value: &Value) -> Res<Dict> {
        if let Value::Dict(dict) = value.plain() {
            Ok(dict.clone())
        } else {
            Err(value.mismatch("dict"))
        }
    }
}

/// The items of a list or a tuple. Use `Vm::sequence` or `Vm::collect` to accept more.
impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: &Value) -> Res<Vec<T>> {
        match value.plain() {
            Value::Tuple(items) => items.iter().map(T::from_value).collect(),
            Value::List(list) => list.values()?.iter().map(T::from_value).collect(),
            _ => Err(value.mismatch("a list or a tuple")),
        }
    }
}

impl<T: Payload> FromValue for Rc<T> {
    fn from_value(value: &Value) -> Res<Rc<T>> {
        value.payload().ok_or_else(|| uninitialised(value, std::any::type_name::<T>()))
    }
}

fn uninitialised(value: &Value, payload: &str) -> Signal {
    value.mismatch(&format!("an initialised {}", payload.rsplit("::").next().unwrap_or_default()))
}
