//! Iteration.

use std::rc::Rc;

use super::operators::unsupported;
use crate::{
    BoxFuture, ClassDef, Maybe, Res, Signal, Slot, Value, Vm,
    eval::Generator,
    exceptions::{INDEX_ERROR, STOP_ITERATION},
    state::release,
    type_error, types,
};

pub enum Next {
    Item(Value),
    Done,
    /// A check cannot tell how many items remain. The value stands for any of them.
    Unknown(Value),
}

impl Next {
    pub fn map(self, change: impl FnOnce(Value) -> Value) -> Next {
        match self {
            Next::Item(item) => Next::Item(change(item)),
            Next::Unknown(sample) => Next::Unknown(change(sample)),
            Next::Done => Next::Done,
        }
    }
}

/// An iterator written in Rust. Its position lives in a `Slot`, so that it rolls back.
pub trait Iterate: 'static {
    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next>;

    fn class(&self) -> &'static ClassDef {
        &types::ITERATOR
    }

    /// The iterators that it draws on. A check that loses its place in it loses theirs too.
    fn sources(&self) -> &[Value] {
        &[]
    }

    /// The program's values that whoever takes its further items can reach.
    fn remaining(&self) -> Vec<Value> {
        self.sources().to_vec()
    }
}

pub enum Iter {
    /// Over a builtin container, or an object with only `__getitem__`.
    Indexed {
        source: Value,
        position: Slot<Maybe<u64>>,
    },
    Generator(Rc<Generator>),
    Native {
        inner: Option<Rc<dyn Iterate>>,
        is_lost: Slot<bool>,
    },
}

impl Iter {
    pub(crate) fn class(&self) -> &'static ClassDef {
        match self {
            Iter::Indexed { source: Value::List(_), .. } => &types::LIST_ITERATOR,
            Iter::Indexed { source: Value::Range(_), .. } => &types::RANGE_ITERATOR,
            Iter::Native { inner: Some(inner), .. } => inner.class(),
            _ => &types::ITERATOR,
        }
    }

    /// Returns the iterators that it draws on.
    pub(crate) fn lose_place(&self, vm: &Vm) -> Vec<Value> {
        match self {
            Iter::Indexed { position, .. } => position.set(vm, Maybe::Lost),
            Iter::Generator(generator) => generator.forget(vm),
            Iter::Native { inner: Some(inner), is_lost } if !is_lost.get() => {
                is_lost.set(vm, true);
                return inner.sources().to_vec();
            }
            Iter::Native { .. } => {}
        }
        Vec::new()
    }

    pub(crate) fn remaining(&self) -> Vec<Value> {
        match self {
            Iter::Indexed { source: Value::List(list), .. } if list.read(|_| ()).is_err() => {
                list.candidates()
            }
            Iter::Indexed { source, position } => {
                let items: Vec<Value> = source.to().unwrap_or_default();
                items.into_iter().skip(position.get().known().unwrap_or(0) as usize).collect()
            }
            Iter::Native { inner: Some(inner), .. } => inner.remaining(),
            _ => Vec::new(),
        }
    }
}

impl Drop for Iter {
    fn drop(&mut self) {
        match self {
            Iter::Indexed { source, .. } => release(std::mem::take(source)),
            Iter::Native { inner, .. } => release(inner.take()),
            Iter::Generator(_) => {}
        }
    }
}

impl Value {
    pub(crate) fn generator(&self) -> Option<&Rc<Generator>> {
        match self {
            Value::Iterator(inner) if let Iter::Generator(generator) = &**inner => Some(generator),
            _ => None,
        }
    }

    pub fn iterator(iterator: impl Iterate) -> Value {
        Value::Iterator(Rc::new(Iter::Native {
            inner: Some(Rc::new(iterator)),
            is_lost: Slot::default(),
        }))
    }

    /// An iterator over `self[0]`, `self[1]`, …, or over a dict's keys.
    pub fn indexed_iterator(&self) -> Value {
        Value::Iterator(Rc::new(Iter::Indexed { source: self.clone(), position: Slot::default() }))
    }
}

impl Vm {
    /// `iter(value)`.
    pub async fn iterate(&self, value: &Value) -> Res<Value> {
        if let Value::Object(object) = value {
            if let Some(iterator) =
                self.or_unknown_option(Box::pin(self.special(value, "__iter__", [])).await)?
            {
                return Ok(iterator);
            }
            if object.class.has("__getitem__") && value.plain().as_object().is_some() {
                return Ok(value.indexed_iterator());
            }
        }
        match value.plain() {
            Value::Iterator(_) | Value::Unknown(_) => Ok(value.clone()),
            Value::OneOf(_) => {
                self.forget_data(value);
                Ok(self.unknown_from([value]))
            }
            Value::Str(text) => {
                if self.if_known(self.reserve(text.len() as u64, size_of::<Value>()))?.is_none() {
                    return Ok(self.unknown());
                }
                Ok(Value::tuple(text.chars().map(|c| c.to_string().into())).indexed_iterator())
            }
            Value::Class(_)
                if let Some(iterator) =
                    Box::pin(self.class_special(value, "__class_iter__", &[])).await? =>
            {
                Ok(iterator)
            }
            Value::Dict(dict) => Ok(dict.key_iterator()),
            Value::Set(set) => Ok(match self.if_known(self.set_members(set))? {
                Some(members) => Value::tuple(members).indexed_iterator(),
                None => self.unknown(),
            }),
            source @ (Value::Bytes(_) | Value::Tuple(_) | Value::List(_) | Value::Range(_)) => {
                Ok(source.indexed_iterator())
            }
            _ => Err(unsupported(
                value,
                format!("'{}' object is not iterable", value.type_name()),
                "__iter__",
            )),
        }
    }

    pub async fn next(&self, iterator: &Value) -> Res<Next> {
        let next = match iterator {
            Value::Iterator(inner) => match &**inner {
                Iter::Indexed { source, position } if source.as_object().is_none() => {
                    self.next_builtin(source, position)
                }
                _ => self.next_computed(iterator).await,
            },
            _ => self.next_computed(iterator).await,
        };
        Ok(self.if_known(next)?.unwrap_or_else(|| Next::Unknown(self.unknown_from([iterator]))))
    }

    fn next_builtin(&self, source: &Value, position: &Slot<Maybe<u64>>) -> Res<Next> {
        let at = position.get().known()?;
        let index = usize::try_from(at).unwrap_or(usize::MAX);
        let item = match source {
            Value::Range(range) => range.get(at).map(Value::Int),
            Value::Tuple(items) => items.get(index).cloned(),
            Value::List(list) => list.read(|items| items.get(index).cloned())?,
            Value::Dict(dict) | Value::Set(dict) => dict.entry_at(index)?.map(|(key, _)| key),
            Value::Bytes(bytes) => bytes.get(index).map(|&byte| Value::Int(byte.into())),
            _ => None,
        };
        position.set(self, Maybe::Known(at + u64::from(item.is_some())));
        Ok(item.map_or(Next::Done, Next::Item))
    }

    fn next_computed<'a>(&'a self, iterator: &'a Value) -> BoxFuture<'a, Next> {
        let (vm, iterator) = (self.clone(), iterator.clone());
        Box::pin(self.nested(async move {
            let (item, end) = match &iterator {
                Value::Iterator(inner) => match &**inner {
                    Iter::Generator(generator) => {
                        return generator.clone().resume(vm, Ok(Value::None)).await;
                    }
                    Iter::Native { inner: Some(inner), is_lost } if !is_lost.get() => {
                        let next = inner.next(&vm).await;
                        if next.as_ref().is_err_and(|signal| vm.is_ignorance(signal)) {
                            vm.forget_data(&iterator);
                        }
                        return next;
                    }
                    Iter::Native { .. } => return Err(Signal::Unknown),
                    Iter::Indexed { source, position } => {
                        let at = position.get().known()?;
                        position.set(&vm, Maybe::Known(at + 1));
                        (vm.get_item(source, &at.into()).await, &INDEX_ERROR)
                    }
                },
                _ => {
                    let not_iterator = || {
                        type_error(format!("'{}' object is not an iterator", iterator.type_name()))
                    };
                    let item = vm.special(&iterator, "__next__", []).await;
                    (item.and_then(|item| item.ok_or_else(not_iterator)), &STOP_ITERATION)
                }
            };
            match item {
                Err(signal) if signal.is(end) => Ok(Next::Done),
                // A call that could not be followed may as well have ended the iteration.
                Ok(unknown @ Value::Unknown(_)) => Ok(Next::Unknown(unknown)),
                item => item.map(Next::Item),
            }
        }))
    }

    /// Resumes a generator, whose `yield` gives `sent`.
    pub async fn resume(&self, generator: &Value, sent: Res<Value>) -> Res<Next> {
        let resumed = generator.generator().ok_or_else(|| generator.mismatch("a generator"))?;
        self.nested(resumed.clone().resume(self.clone(), sent)).await
    }
}
