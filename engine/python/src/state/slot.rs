//! The one mutable cell type.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    rc::Rc,
};

use super::{Epoch, Join, Reclaim, State, journal::Entry, release};
use crate::Vm;

/// A shared, journalled cell. Clones refer to the same cell.
#[derive(Clone)]
pub struct Slot<T: State>(Rc<Contents<T>>);

struct Contents<T: State> {
    value: RefCell<T>,
    /// When the slot was born, or the start of the last arm that saved its value.
    saved: Cell<Epoch>,
    tracked: Cell<bool>,
}

impl<T: State> Slot<T> {
    pub fn new(value: T) -> Slot<T> {
        Slot::born(Epoch::now(), value)
    }

    pub(crate) fn born(epoch: Epoch, value: T) -> Slot<T> {
        let (saved, tracked) = (Cell::new(epoch), Cell::new(false));
        Slot(Rc::new(Contents { value: RefCell::new(value), saved, tracked }))
    }

    pub fn get(&self) -> T {
        self.read(T::clone)
    }

    /// `look` must not write to this slot.
    pub fn read<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        look(&self.0.value.borrow())
    }

    pub fn set(&self, vm: &Vm, value: T) {
        self.prepare_write(vm);
        drop(self.0.value.replace(value));
    }

    /// `change` must not read or write this slot.
    pub fn update<R>(&self, vm: &Vm, change: impl FnOnce(&mut T) -> R) -> R {
        self.prepare_write(vm);
        change(&mut self.0.value.borrow_mut())
    }

    pub fn id(&self) -> *const () {
        Rc::as_ptr(&self.0).cast()
    }

    fn prepare_write(&self, vm: &Vm) {
        let began = vm.journal.arm_began();
        if self.0.saved.get() < began {
            let saved = self.0.saved.replace(began);
            // If this passes the limit, the next step says so.
            let _ = vm.spend(self.read(T::length) as u64 / 32);
            vm.journal.record(Box::new(Saved { slot: self.clone(), value: self.get(), saved }));
        }
        if !self.0.tracked.replace(true) {
            let contents: Rc<dyn Reclaim> = self.0.clone();
            vm.journal.track(Rc::downgrade(&contents));
        }
    }
}

impl<T: State> Default for Slot<T> {
    fn default() -> Slot<T> {
        Slot::new(T::default())
    }
}

impl<T: State> Reclaim for Contents<T> {
    fn clear(&self) {
        drop(self.value.take());
    }
}

impl<T: State> Drop for Contents<T> {
    fn drop(&mut self) {
        release(self.value.take());
    }
}

struct Saved<T: State> {
    slot: Slot<T>,
    value: T,
    saved: Epoch,
}

impl<T: State> Entry for Saved<T> {
    fn slot_id(&self) -> *const () {
        self.slot.id()
    }

    fn present(&self) -> Box<dyn Entry> {
        Box::new(Saved { slot: self.slot.clone(), value: self.slot.get(), saved: self.saved })
    }

    fn exchange(&mut self) {
        std::mem::swap(&mut self.value, &mut self.slot.0.value.borrow_mut());
        self.slot.0.saved.set(self.saved);
    }

    fn commit(self: Box<Self>, others: Vec<Box<dyn Entry>>, with_present: bool, join: &Join) {
        let Saved { slot, value, .. } = *self;
        let others = others.into_iter().filter_map(|other| {
            let other: Box<dyn Any> = other;
            other.downcast::<Saved<T>>().ok().map(|saved| saved.value)
        });
        let present = with_present.then(|| slot.get());
        let joined = others.chain(present).fold(value, |joined, next| joined.join(next, join));
        slot.set(join.vm, joined);
    }
}
