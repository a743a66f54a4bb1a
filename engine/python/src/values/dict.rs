//! Dicts, and the storage of sets.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::{Join, Key, Name, Namespace, Res, Signal, Slot, State, Value, Vm, not_emulated};

#[derive(Clone, Default)]
pub struct Entries {
    map: IndexMap<Key, (Value, Value), FxBuildHasher>,
    /// A check cannot list the keys: there may be more than these.
    open: bool,
}

impl State for Entries {
    fn length(&self) -> usize {
        self.map.len()
    }

    fn join(mut self, mut other: Entries, join: &Join) -> Entries {
        let sizes = (self.map.len(), other.map.len());
        self.map.retain(|key, (_, value)| {
            let Some((_, theirs)) = other.map.swap_remove(key) else { return false };
            *value = std::mem::take(value).join(theirs, join);
            true
        });
        self.open |= other.open || sizes != (self.map.len(), self.map.len());
        join.note_loss(self.open != other.open || sizes.1 != self.map.len());
        self
    }
}

fn named(entries: impl Iterator<Item = (Name, Value)>, open: bool) -> Entries {
    let keyed = entries.map(|(name, value)| (Key::Str(name.clone()), (Value::Str(name), value)));
    Entries { map: keyed.collect(), open }
}

/// Accessors fail with [`Signal::Unknown`] where the answer turns on keys that a check lacks.
#[derive(Clone)]
pub struct Dict(Storage);

#[derive(Clone)]
enum Storage {
    Own(Slot<Entries>),
    /// A value's `__dict__`. It is not listed if the real one holds names that tpulab lacks.
    Attributes {
        owner: Rc<Value>,
        is_listed: bool,
    },
}

impl Default for Dict {
    fn default() -> Dict {
        Dict(Storage::Own(Slot::default()))
    }
}

impl Dict {
    pub fn from_names(entries: impl Iterator<Item = (Name, Value)>) -> Dict {
        Dict(Storage::Own(Slot::new(named(entries, false))))
    }

    pub(crate) fn of_attributes(owner: Value, is_listed: bool) -> Dict {
        Dict(Storage::Attributes { owner: Rc::new(owner), is_listed })
    }

    fn namespace(&self) -> Option<&Namespace> {
        if let Storage::Attributes { owner, .. } = &self.0 { owner.attributes() } else { None }
    }

    fn read<R>(&self, look: impl FnOnce(&Entries) -> R) -> R {
        let is_listed = match &self.0 {
            Storage::Own(slot) => return slot.read(look),
            Storage::Attributes { is_listed, .. } => *is_listed,
        };
        look(&self.attribute_entries(is_listed))
    }

    fn attribute_entries(&self, is_listed: bool) -> Entries {
        let Some(names) = self.namespace() else { return named(std::iter::empty(), true) };
        let certain = names.entries().into_iter().filter(|(name, _)| !names.is_doubtful(name));
        named(certain, !is_listed || !names.is_exact())
    }

    pub fn copy(&self) -> Dict {
        Dict(Storage::Own(Slot::new(self.read(Entries::clone))))
    }

    pub fn get(&self, key: &Value) -> Res<Option<Value>> {
        let key = Key::of(key)?;
        self.read(|entries| match entries.map.get(&key) {
            None if entries.open => Err(Signal::Unknown),
            found => Ok(found.map(|(_, value)| value.clone())),
        })
    }

    pub fn insert(&self, vm: &Vm, key: Value, value: Value) -> Res<()> {
        match (Key::of(&key), &self.0, self.namespace()) {
            (Err(signal), ..) if vm.is_ignorance(&signal) => self.forget(vm),
            (Err(signal), ..) => return Err(signal),
            (Ok(hashed), Storage::Own(slot), _) => {
                // An entry takes the room of several values.
                vm.grow(slot.read(|entries| entries.map.len()).saturating_mul(2))?;
                slot.update(vm, |entries| {
                    entries.map.entry(hashed).or_insert((key, Value::None)).1 = value;
                });
            }
            (Ok(Key::Str(name)), _, Some(names)) => names.set(vm, &name, value),
            _ => return Err(not_emulated("this change to a `__dict__`")),
        }
        Ok(())
    }

    pub fn remove(&self, vm: &Vm, key: &Value) -> Res<Option<Value>> {
        let removed = self.get(key)?;
        match (Key::of(key)?, &self.0, self.namespace()) {
            (key, Storage::Own(slot), _) => {
                let shifted = slot.update(vm, |entries| {
                    let at = entries.map.shift_remove_full(&key).map(|(at, ..)| at);
                    at.map_or(0, |at| entries.map.len() - at)
                });
                vm.spend(shifted as u64 / 32)?;
            }
            (Key::Str(name), _, Some(names)) => _ = names.remove(vm, &name),
            _ => {}
        }
        Ok(removed)
    }

    pub fn clear(&self, vm: &Vm) {
        match (&self.0, self.namespace()) {
            (Storage::Own(slot), _) => slot.set(vm, Entries::default()),
            (_, Some(names)) => {
                names.entries().iter().for_each(|(name, _)| _ = names.remove(vm, name))
            }
            _ => {}
        }
    }

    pub fn count(&self) -> Res<usize> {
        self.read(|entries| if entries.open { Err(Signal::Unknown) } else { Ok(entries.map.len()) })
    }

    pub fn entry_at(&self, index: usize) -> Res<Option<(Value, Value)>> {
        self.count()?;
        Ok(self.read(|entries| entries.map.get_index(index).map(|(_, entry)| entry.clone())))
    }

    pub fn entries(&self) -> Res<Vec<(Value, Value)>> {
        self.count().map(|_| self.known_entries())
    }

    /// The entries that are certainly there.
    pub fn known_entries(&self) -> Vec<(Value, Value)> {
        self.read(|entries| entries.map.values().cloned().collect())
    }

    /// Keeps the known entries, and allows that there are others.
    pub fn open(&self, vm: &Vm) {
        match &self.0 {
            Storage::Own(slot) => slot.update(vm, |entries| entries.open = true),
            _ => self.namespace().into_iter().for_each(|names| names.open(vm)),
        }
    }

    pub fn forget(&self, vm: &Vm) {
        match &self.0 {
            Storage::Own(slot) => slot.set(vm, Entries { open: true, ..Entries::default() }),
            _ => self.namespace().into_iter().for_each(|names| names.forget(vm)),
        }
    }

    pub fn id(&self) -> *const () {
        match &self.0 {
            Storage::Own(slot) => slot.id(),
            // One past the owner's address, which no other value can have.
            Storage::Attributes { owner, .. } => {
                owner.address().unwrap_or_default().wrapping_byte_add(1)
            }
        }
    }
}
