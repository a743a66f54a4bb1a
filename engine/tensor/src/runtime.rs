//! The state that ops run under: mode, site, numerics, random numbers, and open traces and tapes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rand::SeedableRng;
use rand_pcg::Pcg32;

use crate::graph::Trace;
use crate::tensor::Contents;
use crate::{Array, Budget, DType, Result, Site, Spec, Tape, Tensor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A check: only small constants have data.
    Shapes,
    Cpu,
}

/// The source of every random number.
pub type Generator = Pcg32;

/// A trace or a stretch of eager execution, with the tapes that were started in it.
#[derive(Default)]
pub(crate) struct Frame {
    pub trace: Option<Trace>,
    pub tapes: Vec<Tape>,
}

/// Which copy of a replicated graph is running.
#[derive(Clone, Copy)]
pub(crate) struct Replica {
    pub id: usize,
    pub count: usize,
}

pub(crate) struct State {
    mode: Mode,
    budget: Budget,
    site: Cell<Site>,
    device_numerics: Cell<bool>,
    pub failed_site: Cell<Option<Site>>,
    pub replica: Cell<Option<Replica>>,
    pub accelerator: RefCell<Option<Rc<dyn crate::Accelerator>>>,
    /// The latest gradients of gathered rows: each one's id, and its indices and rows.
    pub sliced_gradients: RefCell<Vec<(u64, [Tensor; 2])>>,
    pub rng: RefCell<Pcg32>,
    pub streams: crate::streams::Streams,
    /// Innermost last. The first is eager and is never removed.
    pub frames: RefCell<Vec<Frame>>,
}

/// Applies ops. Clones share all state.
#[derive(Clone)]
pub struct Runtime(pub(crate) Rc<State>);

/// While this lives, ops run eagerly and no earlier tape records them.
#[must_use]
pub struct EagerGuard {
    rt: Runtime,
    depth: usize,
}

impl Drop for EagerGuard {
    fn drop(&mut self) {
        self.rt.0.frames.borrow_mut().truncate(self.depth);
    }
}

impl Runtime {
    pub fn new(mode: Mode) -> Runtime {
        Runtime(Rc::new(State {
            mode,
            budget: Budget::new(),
            site: Cell::default(),
            device_numerics: Cell::new(false),
            failed_site: Cell::new(None),
            replica: Cell::new(None),
            sliced_gradients: RefCell::default(),
            accelerator: RefCell::default(),
            rng: RefCell::new(Pcg32::seed_from_u64(0)),
            streams: Default::default(),
            frames: RefCell::new(vec![Frame::default()]),
        }))
    }

    pub fn mode(&self) -> Mode {
        if crate::CAN_RUN { self.0.mode } else { Mode::Shapes }
    }

    pub fn budget(&self) -> &Budget {
        &self.0.budget
    }

    pub fn site(&self) -> Site {
        self.0.site.get()
    }

    /// Sets the site of the tensors, nodes and variables made from now on.
    pub fn set_site(&self, site: Site) {
        self.0.site.set(site);
    }

    /// The site of the node that made the last [`call`](Self::call) fail.
    pub fn failed_site(&self) -> Option<Site> {
        self.0.failed_site.get()
    }

    pub fn device_numerics(&self) -> bool {
        self.0.device_numerics.get()
    }

    /// Makes float32 matrix products round their inputs to bfloat16. Returns the old setting.
    pub fn set_device_numerics(&self, on: bool) -> bool {
        self.0.device_numerics.replace(on)
    }

    pub fn set_seed(&self, seed: u64) {
        *self.0.rng.borrow_mut() = Pcg32::seed_from_u64(seed);
    }

    /// Lends the random number generator, for shuffling and the like. `draw` must not apply ops.
    pub fn with_rng<T>(&self, draw: impl FnOnce(&mut Pcg32) -> T) -> T {
        draw(&mut self.0.rng.borrow_mut())
    }

    /// Suspends open traces and tapes until the guard is dropped.
    pub fn eagerly(&self) -> EagerGuard {
        let mut frames = self.0.frames.borrow_mut();
        frames.push(Frame::default());
        EagerGuard { rt: self.clone(), depth: frames.len() - 1 }
    }

    pub(crate) fn with_frame<T>(&self, visit: impl FnOnce(&mut Frame) -> T) -> T {
        visit(self.0.frames.borrow_mut().last_mut().unwrap_or(&mut Frame::default()))
    }

    /// Runs `body` under the site and numerics that an op was recorded with.
    pub(crate) fn as_recorded<T>(
        &self,
        site: Site,
        device_numerics: bool,
        body: impl FnOnce() -> T,
    ) -> T {
        let outer_site = self.0.site.replace(site);
        let outer_numerics = self.set_device_numerics(device_numerics || self.device_numerics());
        let result = body();
        self.set_site(outer_site);
        self.set_device_numerics(outer_numerics);
        result
    }

    /// An eager tensor with this data, in either mode and inside a trace too.
    pub fn constant(&self, array: Array) -> Tensor {
        Tensor::new(array.spec(), Contents::Data(array), None, self.site())
    }

    /// An eager tensor without data.
    pub fn abstract_tensor(&self, spec: Spec) -> Tensor {
        Tensor::new(spec, Contents::Opaque, None, self.site())
    }

    pub fn scalar(&self, dtype: DType, value: f64) -> Tensor {
        self.constant(Array::scalar_f64(dtype, value))
    }

    /// A scalar of `like`'s dtype; abstract if that is not known.
    pub fn scalar_like(&self, value: f64, like: &Tensor) -> Tensor {
        let contents = like
            .dtype()
            .map_or(Contents::Opaque, |dtype| Contents::Data(Array::scalar_f64(dtype, value)));
        Tensor::new(Spec::new(like.dtype(), Vec::new()), contents, None, like.dtype_origin())
    }

    /// An integer vector, such as a shape: `int32` if every value fits, else `int64`.
    pub fn index_vector(&self, values: &[i64]) -> Result<Tensor> {
        let dtype =
            if values.iter().all(|&n| i32::try_from(n).is_ok()) { DType::I32 } else { DType::I64 };
        Ok(self.constant(Array::from_i64(dtype, &[values.len()], values.to_vec())?))
    }
}
