//! Spare storage. A dropped array's buffer serves the next request of its length, so a step that
//! repeats allocates none.

use std::any::Any;
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;

use crate::CAN_RUN;

/// The allocator is as quick for fewer bytes than this.
const SMALLEST_KEPT: usize = 1024;

/// Past either of these, every spare buffer is freed.
const MOST_SPARE_BYTES: usize = 128 << 20;
const MOST_LENGTHS: usize = 1024;

/// The buffers of one length.
struct Shelf<T> {
    spare: Vec<Vec<T>>,
    /// Only as many come back as were asked for, or those made elsewhere would pile up.
    lent: usize,
}

type Shelves<T> = FxHashMap<usize, Shelf<T>>;

#[derive(Default)]
struct Store {
    shelves: (Shelves<f32>, Shelves<f64>, Shelves<i64>, Shelves<u8>),
    spare_bytes: usize,
}

thread_local! {
    static STORE: RefCell<Store> = RefCell::default();
}

/// Lends the shelves for `T` and the count of spare bytes, if buffers of this length are kept.
fn with_shelves<T: 'static, R>(
    len: usize,
    visit: impl FnOnce(&mut Shelves<T>, &mut usize) -> Option<R>,
) -> Option<R> {
    if !CAN_RUN || len.saturating_mul(size_of::<T>()) < SMALLEST_KEPT {
        return None;
    }
    let lend = |store: &RefCell<Store>| {
        let store = &mut *store.borrow_mut();
        let (a, b, c, d) = &mut store.shelves;
        let shelves =
            [a as &mut dyn Any, b, c, d].into_iter().find_map(|any| any.downcast_mut())?;
        let result = visit(shelves, &mut store.spare_bytes);
        if shelves.len() > MOST_LENGTHS || store.spare_bytes > MOST_SPARE_BYTES {
            *store = Store::default();
        }
        result
    };
    STORE.try_with(lend).ok().flatten()
}

fn spare<T: 'static>(len: usize) -> Option<Vec<T>> {
    with_shelves(len, |shelves, spare_bytes| {
        let shelf = shelves.entry(len).or_insert_with(|| Shelf { spare: Vec::new(), lent: 0 });
        shelf.lent = shelf.lent.saturating_add(1);
        shelf.spare.pop().inspect(|_| *spare_bytes -= len * size_of::<T>())
    })
}

pub(crate) fn recycle<T: 'static>(buffer: Vec<T>) {
    let len = buffer.len();
    with_shelves(len, |shelves, spare_bytes| {
        let shelf = shelves.get_mut(&len).filter(|_| buffer.capacity() == len)?;
        shelf.lent = shelf.lent.checked_sub(1)?;
        shelf.spare.push(buffer);
        *spare_bytes += len * size_of::<T>();
        Some(())
    });
}

/// `len` values that mean nothing, for a kernel that writes every one.
pub(crate) fn stale<T: Clone + Default + 'static>(len: usize) -> Vec<T> {
    spare(len).unwrap_or_else(|| vec![T::default(); len])
}

/// No values, and room for `len`.
pub(crate) fn empty<T: 'static>(len: usize) -> Vec<T> {
    let mut buffer = spare(len).unwrap_or_else(|| Vec::with_capacity(len));
    buffer.clear();
    buffer
}

pub(crate) fn filled<T: Clone + 'static>(value: T, len: usize) -> Vec<T> {
    let mut buffer = empty(len);
    buffer.resize(len, value);
    buffer
}

pub(crate) fn collect<T: 'static>(values: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut buffer = empty(values.len());
    buffer.extend(values);
    buffer
}

/// A kernel's working memory, which is recycled when it is dropped.
pub(crate) struct Scratch<T: 'static>(pub Vec<T>);

impl<T: Clone + Default> Scratch<T> {
    pub fn new(len: usize) -> Self {
        Scratch(stale(len))
    }
}

impl<T> Deref for Scratch<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        recycle(std::mem::take(&mut self.0));
    }
}
