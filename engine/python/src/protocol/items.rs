//! Subscripts.

use std::rc::Rc;

use super::operators::unsupported;
use crate::{
    BoxFuture, Call, Range, Res, Signal, Value, Vm, exceptions::KEY_ERROR, index_error, type_error,
    value_error,
};

/// The position that a possibly negative `index` names in a sequence.
fn position(sequence: &Value, index: &Value, length: u64, action: &str) -> Res<u64> {
    let kind = if matches!(sequence, Value::Str(_)) { "string" } else { sequence.type_name() };
    let index: i64 = index.to().map_err(|signal: Signal| match signal {
        Signal::Error(..) if kind == "string" => {
            type_error(format!("string indices must be integers, not '{}'", index.type_name()))
        }
        Signal::Error(..) => type_error(format!(
            "{kind} indices must be integers or slices, not {}",
            index.type_name()
        )),
        other => other,
    })?;
    let from_start =
        if index < 0 { length.checked_sub(index.unsigned_abs()) } else { Some(index as u64) };
    from_start
        .filter(|&at| at < length)
        .ok_or_else(|| index_error(format!("{kind} {action} out of range")))
}

/// The items that an index or a slice picks.
fn pick<T: Clone>(sequence: &Value, items: &[T], index: &Value) -> Res<Vec<T>> {
    let length = items.len() as u64;
    match index {
        Value::Slice(slice) => {
            Ok(slice.positions(length)?.values().map(|at| items[at as usize].clone()).collect())
        }
        _ => Ok(vec![items[position(sequence, index, length, "index")? as usize].clone()]),
    }
}

impl Vm {
    pub fn key_error(&self, key: &Value) -> Signal {
        Signal::Raise(self.exception(&KEY_ERROR, vec![key.clone()]))
    }

    pub fn get_item<'a>(&'a self, container: &'a Value, index: &'a Value) -> BoxFuture<'a, Value> {
        Box::pin(async move {
            match container {
                // An item of what unknown code returned was made where the whole was.
                Value::Unknown(whole) => {
                    return Ok(Value::Unknown(Rc::new(crate::Unknown {
                        holds: Vec::new(),
                        ..(**whole).clone()
                    })));
                }
                Value::OneOf(alternatives) => {
                    let mut fork = self.fork();
                    for alternative in alternatives.iter() {
                        fork.begin();
                        fork.end(self.or_unknown(self.get_item(alternative, index).await, []))?;
                    }
                    return fork.into_value();
                }
                Value::Object(_)
                    if let Some(item) =
                        self.special(container, "__getitem__", [index.clone()]).await? =>
                {
                    return Ok(item);
                }
                Value::Class(_)
                    if let Some(item) = self
                        .class_special(container, "__class_getitem__", std::slice::from_ref(index))
                        .await? =>
                {
                    return Ok(item);
                }
                _ => {}
            }
            self.item_or_missing(container, index).await
        })
    }

    /// `dict.__getitem__` and the like.
    pub(crate) async fn item_or_missing(&self, container: &Value, index: &Value) -> Res<Value> {
        if let Value::Dict(_) = container.plain() {
            self.prepare_key(index).await?;
        }
        match self.builtin_item(container.plain(), index) {
            Err(missing) if missing.is(&KEY_ERROR) => {
                self.special(container, "__missing__", [index.clone()]).await?.ok_or(missing)
            }
            // The program may go on to change any item through the unknown one.
            Err(Signal::Unknown) => {
                let items = match container.plain() {
                    Value::Dict(dict) if crate::Key::of(index).is_err() => {
                        dict.known_entries().into_iter().map(|entry| entry.1).collect()
                    }
                    Value::List(list) => list.candidates(),
                    Value::Tuple(items) => items.to_vec(),
                    _ => Vec::new(),
                };
                items
                    .iter()
                    .filter(|item| matches!(item, Value::List(_) | Value::Dict(_) | Value::Set(_)))
                    .for_each(|item| self.forget_data(item));
                if container.as_object().is_some_and(|object| object.class.has("__missing__")) {
                    self.forget_data(container);
                }
                Err(Signal::Unknown)
            }
            found => found,
        }
    }

    pub(crate) fn builtin_item(&self, container: &Value, index: &Value) -> Res<Value> {
        let is_slice = matches!(index, Value::Slice(_));
        let from = |items: Vec<Value>, whole: fn(Vec<Value>) -> Value| {
            self.spend(items.len() as u64 / 8)?;
            Ok(if is_slice { whole(items) } else { items.into_iter().next().unwrap_or_default() })
        };
        match container {
            Value::Dict(dict) => dict.get(index)?.ok_or_else(|| self.key_error(index)),
            Value::Tuple(items) => from(pick(container, items, index)?, Value::tuple),
            Value::List(list) => {
                from(list.read(|items| pick(container, items, index))??, Value::list)
            }
            Value::Str(text) if text.is_ascii() => {
                self.spend_on(container)?;
                let picked = pick(container, text.as_bytes(), index)?;
                self.spend(picked.len() as u64 / 16)?;
                Ok(String::from_utf8(picked).unwrap_or_default().into())
            }
            Value::Str(text) => {
                self.reserve(text.len() as u64, size_of::<char>())?;
                Ok(String::from_iter(pick(container, &Vec::from_iter(text.chars()), index)?).into())
            }
            Value::Bytes(bytes) => {
                let picked = pick(container, bytes, index)?;
                self.spend(picked.len() as u64 / 16)?;
                Ok(if is_slice {
                    Value::Bytes(picked.into())
                } else {
                    Value::Int(picked[0].into())
                })
            }
            Value::Range(range) => match index {
                Value::Slice(slice) => {
                    let picked = slice.positions(range.count())?;
                    let at = |position: i64| {
                        range.start.saturating_add(position.saturating_mul(range.step))
                    };
                    let step = range.step.saturating_mul(picked.step);
                    Ok(Value::Range(Rc::new(Range {
                        start: at(picked.start),
                        stop: at(picked.stop),
                        step,
                    })))
                }
                _ => {
                    Ok(range.get(position(container, index, range.count(), "object index")?).into())
                }
            },
            // A type hint such as `list[int]`.
            Value::Class(_) => Ok(container.clone()),
            _ => Err(unsupported(
                container,
                format!("'{}' object is not subscriptable", container.type_name()),
                "__getitem__",
            )),
        }
    }

    /// Assigns an item, or deletes it if there is no `value`.
    pub async fn set_item(
        &self,
        container: &Value,
        index: &Value,
        value: Option<Value>,
    ) -> Res<()> {
        let result = async {
            let method = if value.is_some() { "__setitem__" } else { "__delitem__" };
            if (container.as_object().is_some() || container.is_unknown())
                && self
                    .special(
                        container,
                        method,
                        Vec::from_iter([index.clone()].into_iter().chain(value.clone())),
                    )
                    .await?
                    .is_some()
            {
                return Ok(());
            }
            self.set_builtin_item(container.plain(), index, value).await
        };
        if self.if_known(result.await)?.is_none() {
            self.forget(container);
        }
        Ok(())
    }

    pub(crate) async fn set_builtin_item(
        &self,
        container: &Value,
        index: &Value,
        value: Option<Value>,
    ) -> Res<()> {
        match (container, index, value) {
            (Value::Dict(dict), _, Some(value)) => {
                self.prepare_key(index).await?;
                dict.insert(self, index.clone(), value)
            }
            (Value::Dict(dict), _, None) => {
                self.prepare_key(index).await?;
                dict.remove(self, index)?.map(drop).ok_or_else(|| self.key_error(index))
            }
            (Value::List(list), Value::Slice(slice), value) => {
                let replacement = match &value {
                    Some(value) => Some(self.collect(value).await?),
                    None => None,
                };
                let length = list.read(<[Value]>::len)? as u64;
                let positions = slice.positions(length)?;
                self.spend(length / 64)?;
                list.update(self, |items| splice(items, positions, replacement))?
            }
            (Value::List(list), _, value) => {
                let length = list.read(<[Value]>::len)? as u64;
                let at = position(container, index, length, "assignment index")?;
                self.spend(if value.is_some() { 0 } else { (length - at) / 64 })?;
                let at = at as usize;
                list.update(self, |items| drop(items.splice(at..=at, value)))
            }
            (_, _, value) => {
                let action = if value.is_some() { "assignment" } else { "deletion" };
                let message =
                    format!("'{}' object does not support item {action}", container.type_name());
                Err(unsupported(container, message, "__setitem__"))
            }
        }
    }

    /// The entries of a dict, or of anything else with `keys()` and items.
    pub async fn mapping_entries(&self, mapping: &Value) -> Res<Vec<(Value, Value)>> {
        if let Value::Dict(dict) = mapping.plain() {
            return dict.entries();
        }
        let mut entries = Vec::new();
        for key in self.collect(&self.call_method(mapping, "keys", Call::default()).await?).await? {
            entries.push((key.clone(), self.get_item(mapping, &key).await?));
        }
        Ok(entries)
    }
}

fn splice(items: &mut Vec<Value>, positions: Range, replacement: Option<Vec<Value>>) -> Res<()> {
    let count = positions.count() as usize;
    match replacement {
        _ if positions.step == 1 => {
            let start = positions.start as usize;
            items.splice(start..start + count, replacement.unwrap_or_default());
        }
        Some(values) if values.len() != count => {
            return Err(value_error(format!(
                "attempt to assign sequence of size {} to extended slice of size {count}",
                values.len()
            )));
        }
        Some(values) => {
            positions.values().zip(values).for_each(|(at, value)| items[at as usize] = value)
        }
        None => {
            let doomed: rustc_hash::FxHashSet<i64> = positions.values().collect();
            let mut at = 0..;
            items.retain(|_| at.next().is_some_and(|at| !doomed.contains(&at)));
        }
    }
    Ok(())
}
