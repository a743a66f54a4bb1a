//! Where a random op takes its numbers from. An op with a seed of its own has its own stream, so
//! two of them with equal seeds draw alike, as when an image and its mask are flipped.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rand::SeedableRng;
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;

use crate::Runtime;

/// `None` for the runtime's shared generator.
#[derive(Clone)]
pub(crate) struct Stream(Option<Rc<RefCell<Pcg32>>>);

#[derive(Default)]
pub(crate) struct Streams {
    global_seed: Cell<u64>,
    op_seed: Cell<Option<u64>>,
    /// Eager calls with one seed carry on one stream, as TensorFlow's cached kernel does.
    eager: RefCell<FxHashMap<u64, Stream>>,
}

/// While this lives, the shared generator follows a seed of its own. It then goes on where it was.
#[must_use]
pub struct SeedGuard {
    rt: Runtime,
    outer: Pcg32,
}

impl Drop for SeedGuard {
    fn drop(&mut self) {
        self.rt.with_rng(|rng| std::mem::swap(rng, &mut self.outer));
    }
}

impl Stream {
    pub(crate) fn draw<T>(&self, rt: &Runtime, draw: impl FnOnce(&mut Pcg32) -> T) -> T {
        match &self.0 {
            Some(own) => draw(&mut own.borrow_mut()),
            None => rt.with_rng(draw),
        }
    }
}

impl Runtime {
    /// Starts the shared generator and the ops' own streams afresh.
    pub fn set_global_seed(&self, seed: u64) {
        self.set_seed(seed);
        self.0.streams.global_seed.set(seed);
        self.0.streams.eager.take();
    }

    /// Makes what the shared generator gives depend on `seed` alone, until the guard is dropped.
    pub fn reseeded(&self, seed: u64) -> SeedGuard {
        let outer = self.with_rng(|rng| std::mem::replace(rng, Pcg32::seed_from_u64(seed)));
        SeedGuard { rt: self.clone(), outer }
    }

    /// The random ops that `make` applies have `seed` as their own.
    pub fn with_op_seed<T>(&self, seed: Option<u64>, make: impl FnOnce() -> T) -> T {
        let outer = self.0.streams.op_seed.replace(seed);
        let made = make();
        self.0.streams.op_seed.set(outer);
        made
    }

    pub(crate) fn stream(&self) -> Stream {
        let streams = &self.0.streams;
        let Some(seed) = streams.op_seed.get() else { return Stream(None) };
        let rng = Pcg32::seed_from_u64(streams.global_seed.get().rotate_left(32) ^ !seed);
        let fresh = Stream(Some(Rc::new(RefCell::new(rng))));
        if self.with_frame(|frame| frame.trace.is_some()) {
            return fresh;
        }
        streams.eager.borrow_mut().entry(seed).or_insert(fresh).clone()
    }
}
