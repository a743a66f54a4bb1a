//! Names and their values: a scope's variables, or an object's attributes.

use std::cell::{OnceCell, RefCell};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::{Join, Name, Slot, State, Value, Vm, state::Epoch};

#[derive(Clone, Default)]
struct Binding {
    value: Option<Value>,
    /// Only some arms of an unknown branch bound the name.
    is_doubtful: bool,
}

impl State for Binding {
    fn join(self, other: Binding, join: &Join) -> Binding {
        let is_doubtful =
            self.is_doubtful || other.is_doubtful || self.value.is_some() != other.value.is_some();
        Binding { value: self.value.join(other.value, join), is_doubtful }
    }
}

/// Each name has a slot of its own, so that a branch saves only the names that it writes.
pub struct Namespace {
    born: Epoch,
    slots: RefCell<IndexMap<Name, Slot<Binding>, FxBuildHasher>>,
    open: OnceCell<Slot<bool>>,
}

impl Default for Namespace {
    fn default() -> Namespace {
        Namespace { born: Epoch::now(), slots: RefCell::default(), open: OnceCell::new() }
    }
}

impl Namespace {
    pub fn get(&self, name: &str) -> Option<Value> {
        self.slots.borrow().get(name)?.read(|binding| binding.value.clone())
    }

    pub fn set(&self, vm: &Vm, name: &str, value: Value) {
        let existing = self.slots.borrow().get(name).cloned();
        let slot = existing.unwrap_or_else(|| self.add(name.into(), None));
        slot.set(vm, Binding { value: Some(value), is_doubtful: false });
    }

    /// Binds a name as if it had been bound when the namespace was made.
    pub(crate) fn define(&self, name: Name, value: Value) {
        self.add(name, Some(value));
    }

    fn add(&self, name: Name, value: Option<Value>) -> Slot<Binding> {
        let slot = Slot::born(self.born, Binding { value, is_doubtful: false });
        self.slots.borrow_mut().insert(name, slot.clone());
        slot
    }

    /// Whether the name was bound.
    pub fn remove(&self, vm: &Vm, name: &str) -> bool {
        let slot = self.slots.borrow().get(name).cloned();
        slot.is_some_and(|slot| slot.update(vm, std::mem::take).value.is_some())
    }

    /// In the order in which they were first bound.
    pub fn entries(&self) -> Vec<(Name, Value)> {
        let slots = self.slots.borrow();
        slots.iter().filter_map(|(name, slot)| Some((name.clone(), slot.get().value?))).collect()
    }

    /// As [`Namespace::entries`], without copies. `look` must not write to the namespace.
    pub fn visit(&self, mut look: impl FnMut(&str, &Value)) {
        for (name, slot) in self.slots.borrow().iter() {
            slot.read(|binding| binding.value.iter().for_each(|value| look(name, value)));
        }
    }

    /// Whether a check has a value for the name, but cannot tell that it is bound.
    pub fn is_doubtful(&self, name: &str) -> bool {
        self.slots.borrow().get(name).is_some_and(|slot| slot.read(|binding| binding.is_doubtful))
    }

    /// Whether a check knows which names are bound.
    pub fn is_exact(&self) -> bool {
        !self.is_open() && !self.slots.borrow().keys().any(|name| self.is_doubtful(name))
    }

    /// Whether unknown code may have bound further names.
    pub fn is_open(&self) -> bool {
        self.open.get().is_some_and(Slot::get)
    }

    pub fn open(&self, vm: &Vm) {
        self.open.get_or_init(|| Slot::born(self.born, false)).set(vm, true);
    }

    /// Unknown code may have bound any name.
    pub(crate) fn forget(&self, vm: &Vm) {
        self.open(vm);
        for (name, _) in self.entries() {
            let is_doubtful = self.is_doubtful(&name);
            let slot = self.slots.borrow().get(&name).cloned();
            slot.inspect(|slot| slot.set(vm, Binding { value: Some(vm.unknown()), is_doubtful }));
        }
    }
}

impl Value {
    /// The attributes that the program can set on this value.
    pub fn attributes(&self) -> Option<&Namespace> {
        match self {
            Value::Object(object) => Some(&object.attrs),
            Value::Class(class) => Some(&class.attrs),
            Value::Module(module) => Some(module.attrs()),
            Value::Function(function) => Some(&function.attrs),
            _ => None,
        }
    }
}
