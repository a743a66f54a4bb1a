//! Hashable values as dict keys.

use std::rc::Rc;

use num_bigint::BigInt;

use crate::{Res, Signal, Value, not_emulated, type_error};

const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Singleton(u8),
    Int(i64),
    BigInt(Rc<BigInt>),
    FloatBits(u64),
    Str(Rc<str>),
    Bytes(Rc<[u8]>),
    Tuple(Rc<[Key]>),
    /// Sorted.
    FrozenSet(Rc<[Key]>),
    Identity(*const ()),
}

impl Key {
    pub fn of(value: &Value) -> Res<Key> {
        Key::nested(value, 0)
    }

    fn nested(value: &Value, depth: usize) -> Res<Key> {
        if depth > MAX_DEPTH {
            return Err(not_emulated(format!("dict keys nested more than {MAX_DEPTH} deep")));
        }
        Ok(match value.plain() {
            Value::None => Key::Singleton(0),
            Value::Ellipsis => Key::Singleton(1),
            Value::NotImplemented => Key::Singleton(2),
            Value::Bool(flag) => Key::Int(i64::from(*flag)),
            Value::Int(number) => Key::Int(*number),
            Value::BigInt(number) => Key::BigInt(number.clone()),
            Value::Float(number) if (*number as i64) as f64 == *number => Key::Int(*number as i64),
            Value::Float(number) => Key::FloatBits(number.to_bits()),
            Value::Str(text) => Key::Str(text.clone()),
            Value::Bytes(bytes) => Key::Bytes(bytes.clone()),
            Value::Tuple(items) => Key::Tuple(
                items.iter().map(|item| Key::nested(item, depth + 1)).collect::<Res<_>>()?,
            ),
            Value::Set(set) if value.is_instance(&crate::types::FROZEN_SET) => {
                let members =
                    set.entries()?.into_iter().map(|(member, _)| Key::nested(&member, depth + 1));
                let sorted = members.collect::<Res<std::collections::BTreeSet<_>>>()?;
                Key::FrozenSet(sorted.into_iter().collect())
            }
            Value::List(_) | Value::Dict(_) | Value::Set(_) | Value::Slice(_) => {
                return Err(type_error(format!("unhashable type: '{}'", value.type_name())));
            }
            Value::Unknown(_) | Value::OneOf(_) => return Err(Signal::Unknown),
            Value::Object(object) => match object.any_payload().and_then(|payload| payload.key()) {
                Some(stand_in) => Key::nested(&stand_in?, depth + 1)?,
                None if object.has_own_hash() => {
                    let lacking =
                        || not_emulated("this use of a key with its own `__hash__` or `__eq__`");
                    Key::Identity(object.key_identity.get().ok_or_else(lacking)?)
                }
                None => Key::Identity(Rc::as_ptr(object).cast()),
            },
            other => Key::Identity(other.address().unwrap_or(std::ptr::null())),
        })
    }
}
