//! Tuples, lists and dicts of things, as `tf.nest` sees them.

use std::rc::Rc;

use tpulab_python::{Class, Dict, Key, Object, Signal, Value, Vm, Wrapped};

use crate::Out;

const MAX_DEPTH: usize = 32;

#[derive(Clone)]
pub enum Nest<T> {
    Leaf(T),
    None,
    /// With its class, if it is a named tuple.
    Tuple(Vec<Nest<T>>, Option<Rc<Class>>),
    List(Vec<Nest<T>>),
    Dict(Vec<(Value, Nest<T>)>),
    /// A check cannot tell what is here: a leaf, or a whole structure.
    Unknown(Value),
}

impl Nest<Value> {
    pub fn of(vm: &Vm, value: &Value) -> Out<Nest<Value>> {
        Nest::parse(vm, value, &|_| false, 0)
    }

    /// Like [`Nest::of`], but lists are leaves, as in `tf.data`, where they become tensors.
    pub(crate) fn of_data(vm: &Vm, value: &Value) -> Out<Nest<Value>> {
        Nest::parse(vm, value, &|value| matches!(value, Value::List(_)), 0)
    }

    pub fn until(vm: &Vm, value: &Value, is_leaf: &dyn Fn(&Value) -> bool) -> Out<Nest<Value>> {
        Nest::parse(vm, value, is_leaf, 0)
    }

    fn parse(
        vm: &Vm,
        value: &Value,
        is_leaf: &dyn Fn(&Value) -> bool,
        depth: usize,
    ) -> Out<Nest<Value>> {
        vm.spend(1)?;
        if depth > MAX_DEPTH {
            return Err(Signal::Limit(format!(
                "a structure of tensors is nested more than {MAX_DEPTH} deep"
            ))
            .into());
        }
        let parse = |item: &Value| Nest::parse(vm, item, is_leaf, depth + 1);
        let parse_all = |items: &[Value]| items.iter().map(parse).collect::<Out<Vec<_>>>();
        Ok(match value.plain() {
            _ if is_leaf(value) => Nest::Leaf(value.clone()),
            Value::None => Nest::None,
            Value::Tuple(items) => {
                Nest::Tuple(parse_all(items)?, value.as_object().map(|object| object.class.clone()))
            }
            Value::List(list) if let Ok(items) = list.values() => Nest::List(parse_all(&items)?),
            Value::Dict(dict) if let Ok(entries) = dict.entries() => Nest::Dict(
                entries
                    .into_iter()
                    .map(|(key, item)| Ok((key, parse(&item)?)))
                    .collect::<Out<_>>()?,
            ),
            Value::List(_) | Value::Dict(_) => Nest::Unknown(vm.unknown()),
            Value::Unknown(_) | Value::OneOf(_) => Nest::Unknown(value.clone()),
            _ => Nest::Leaf(value.clone()),
        })
    }

    pub fn into_value(self, vm: &Vm) -> Out<Value> {
        let build = |items: Vec<Nest<Value>>| {
            items.into_iter().map(|item| item.into_value(vm)).collect::<Out<Vec<_>>>()
        };
        Ok(match self {
            Nest::Leaf(value) | Nest::Unknown(value) => value,
            Nest::None => Value::None,
            Nest::List(items) => Value::list(build(items)?),
            Nest::Tuple(items, None) => Value::tuple(build(items)?),
            Nest::Tuple(items, Some(class)) => {
                let named = Object::new(vm, class);
                named.attach(Wrapped(Value::tuple(build(items)?)));
                named.into()
            }
            Nest::Dict(entries) => {
                let dict = Dict::default();
                for (key, item) in entries {
                    dict.insert(vm, key, item.into_value(vm)?)?;
                }
                Value::Dict(dict)
            }
        })
    }

    /// The leaves and the unknown parts, in order.
    pub fn values(&self) -> Vec<&Value> {
        match self {
            Nest::Leaf(value) | Nest::Unknown(value) => vec![value],
            _ => self.children().into_iter().flat_map(Nest::values).collect(),
        }
    }
}

impl<T> Nest<T> {
    pub fn tuple(items: Vec<Nest<T>>) -> Nest<T> {
        Nest::Tuple(items, None)
    }

    pub fn children(&self) -> Vec<&Nest<T>> {
        match self {
            Nest::Tuple(items, _) | Nest::List(items) => items.iter().collect(),
            Nest::Dict(entries) => entries.iter().map(|(_, item)| item).collect(),
            _ => Vec::new(),
        }
    }

    /// In order of insertion, also for dicts.
    pub fn leaves(&self) -> Vec<&T> {
        match self {
            Nest::Leaf(leaf) => vec![leaf],
            _ => self.children().into_iter().flat_map(Nest::leaves).collect(),
        }
    }

    /// A part that a check cannot see into.
    pub fn unknown_part(&self) -> Option<&Value> {
        match self {
            Nest::Unknown(value) => Some(value),
            _ => self.children().into_iter().find_map(Nest::unknown_part),
        }
    }

    /// Replaces each leaf by a structure, and each unknown part by what `unknown` gives for it.
    pub fn graft<U>(
        &self,
        leaf: &mut dyn FnMut(&T) -> Out<Nest<U>>,
        unknown: &dyn Fn(&Value) -> Out<Nest<U>>,
    ) -> Out<Nest<U>> {
        let mut all = |items: &[Nest<T>]| {
            items.iter().map(|item| item.graft(leaf, unknown)).collect::<Out<Vec<_>>>()
        };
        Ok(match self {
            Nest::Leaf(value) => leaf(value)?,
            Nest::None => Nest::None,
            Nest::Unknown(value) => unknown(value)?,
            Nest::Tuple(items, class) => Nest::Tuple(all(items)?, class.clone()),
            Nest::List(items) => Nest::List(all(items)?),
            Nest::Dict(entries) => Nest::Dict(
                entries
                    .iter()
                    .map(|(key, item)| Ok((key.clone(), item.graft(leaf, unknown)?)))
                    .collect::<Out<_>>()?,
            ),
        })
    }

    pub fn map<U>(&self, mut change: impl FnMut(&T) -> Out<U>) -> Out<Nest<U>> {
        self.graft(&mut |leaf| change(leaf).map(Nest::Leaf), &|unknown| {
            Ok(Nest::Unknown(unknown.clone()))
        })
    }

    /// This structure around other leaves, of which there must be as many.
    pub fn pack<U>(&self, leaves: impl IntoIterator<Item = U>) -> Out<Nest<U>> {
        let mut leaves = leaves.into_iter();
        self.map(|_| leaves.next().ok_or_else(|| crate::lacks("structures that do not match")))
    }

    /// The Python value with each leaf converted.
    pub fn to_value(&self, vm: &Vm, convert: impl FnMut(&T) -> Out<Value>) -> Out<Value> {
        self.map(convert)?.into_value(vm)
    }

    /// Whether both have one structure, and leaves that are pairwise `alike`.
    pub fn matches<U>(&self, other: &Nest<U>, alike: &dyn Fn(&T, &U) -> bool) -> bool {
        let is_same_kind = match (self, other) {
            (Nest::Leaf(ours), Nest::Leaf(theirs)) => return alike(ours, theirs),
            (Nest::Dict(ours), Nest::Dict(theirs)) => {
                ours.iter().zip(theirs).all(|((a, _), (b, _))| Key::of(a).ok() == Key::of(b).ok())
            }
            (Nest::None, Nest::None)
            | (Nest::Unknown(_), Nest::Unknown(_))
            | (Nest::Tuple(..), Nest::Tuple(..))
            | (Nest::List(_), Nest::List(_)) => true,
            _ => false,
        };
        let (ours, theirs) = (self.children(), other.children());
        is_same_kind
            && ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(a, b)| a.matches(b, alike))
    }
}
