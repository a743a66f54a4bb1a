//! Tuples and lists.

use std::ops::Deref;

use crate::{Join, Res, Signal, Slot, State, Value, Vm, state::release};

pub struct Tuple(pub(super) Vec<Value>);

impl Deref for Tuple {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl Drop for Tuple {
    fn drop(&mut self) {
        release(std::mem::take(&mut self.0));
    }
}

#[derive(Clone, Default)]
pub struct Items {
    pub values: Vec<Value>,
    /// A check has lost count: `values` are only things that the list may hold.
    pub inexact: bool,
}

impl State for Items {
    fn length(&self) -> usize {
        self.values.len()
    }

    fn join(self, other: Items, join: &Join) -> Items {
        let inexact = self.inexact || other.inexact || self.values.len() != other.values.len();
        join.note_loss(inexact && !other.inexact);
        if inexact {
            let longer = if self.values.len() < other.values.len() { other } else { self };
            return Items { values: longer.values, inexact };
        }
        let pairs = self.values.into_iter().zip(other.values);
        Items { values: pairs.map(|(first, second)| first.join(second, join)).collect(), inexact }
    }
}

/// Every accessor but [`List::candidates`] fails with [`Signal::Unknown`] on an inexact list.
#[derive(Clone)]
pub struct List(Slot<Items>);

impl List {
    pub fn new(values: Vec<Value>) -> List {
        List(Slot::new(Items { values, inexact: false }))
    }

    /// A list of unknown length that may hold `candidates`.
    pub fn inexact(candidates: Vec<Value>) -> List {
        List(Slot::new(Items { values: candidates, inexact: true }))
    }

    pub fn read<R>(&self, look: impl FnOnce(&[Value]) -> R) -> Res<R> {
        self.0.read(
            |items| if items.inexact { Err(Signal::Unknown) } else { Ok(look(&items.values)) },
        )
    }

    pub fn update<R>(&self, vm: &Vm, change: impl FnOnce(&mut Vec<Value>) -> R) -> Res<R> {
        self.read(|_| ())?;
        Ok(self.0.update(vm, |items| change(&mut items.values)))
    }

    pub fn values(&self) -> Res<Vec<Value>> {
        self.read(<[Value]>::to_vec)
    }

    pub fn candidates(&self) -> Vec<Value> {
        self.0.read(|items| items.values.clone())
    }

    pub fn push(&self, vm: &Vm, value: Value) {
        self.0.update(vm, |items| items.values.push(value));
    }

    pub fn replace(&self, vm: &Vm, values: Vec<Value>) {
        self.0.set(vm, Items { values, inexact: false });
    }

    /// Works on inexact lists too.
    pub fn extend(&self, vm: &Vm, more: &List) -> Res<()> {
        let Items { values, inexact } = more.0.get();
        let (length, capacity) = self.0.read(|items| (items.values.len(), items.values.capacity()));
        vm.spend(values.len() as u64 / 8)?;
        if length + values.len() > capacity {
            vm.reserve(length as u64 + values.len() as u64, size_of::<Value>())?;
        }
        self.0.update(vm, |items| {
            items.values.extend(values);
            items.inexact |= inexact;
        });
        Ok(())
    }

    pub fn forget(&self, vm: &Vm) {
        self.0.update(vm, |items| items.inexact = true);
    }

    pub fn id(&self) -> *const () {
        self.0.id()
    }
}
