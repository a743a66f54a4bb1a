//! The state of one evaluation.

use std::{
    any::{Any, TypeId},
    cell::{Cell, RefCell},
    future::Future,
    ops::Deref,
    rc::Rc,
};

use rustc_hash::FxHashMap;
use tpulab_syntax::Span;

use crate::{
    Class, ClassDef, Console, Library, Module, ModuleDef, Res, Terminal,
    eval::{Frame, Traceback, Unvisited},
    state::Journal,
    trampoline::Trampoline,
};

/// False in the small build that only checks, from which the linker drops what only a run needs.
pub const CAN_RUN: bool = !cfg!(feature = "check-only");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Check,
    Run,
}

/// A cheap handle on one evaluation.
#[derive(Clone)]
pub struct Vm(Rc<Evaluation>);

pub struct Evaluation {
    pub(crate) mode: Mode,
    pub(crate) library: Box<dyn Library>,
    pub(crate) journal: Journal,
    pub(crate) trampoline: Trampoline,
    pub(crate) frames: RefCell<Vec<Rc<Frame>>>,
    pub(crate) spent: Cell<u64>,
    pub(crate) step_limit: Cell<u64>,
    pub(crate) printed: Cell<u64>,
    pub(crate) writes: Cell<u64>,
    /// How many arms of unknown branches enclose the current statement.
    pub(crate) doubt: Cell<u32>,
    /// How many unknown branches have been met.
    pub(crate) forks: Cell<u64>,
    /// Where a signal that Python cannot catch arose.
    pub(crate) halted_at: RefCell<Option<Traceback>>,
    pub(crate) unvisited: Unvisited,
    pub(crate) classes: RefCell<FxHashMap<*const ClassDef, Rc<Class>>>,
    pub(crate) modules: RefCell<FxHashMap<*const ModuleDef, Rc<Module>>>,
    pub(crate) console: Rc<dyn Console>,
    pub(crate) stager: Cell<Option<&'static dyn crate::Stager>>,
    extensions: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
}

impl Deref for Vm {
    type Target = Evaluation;

    fn deref(&self) -> &Evaluation {
        &self.0
    }
}

impl Vm {
    pub fn new(mode: Mode, library: Box<dyn Library>, console: Rc<dyn Console>) -> Vm {
        Vm(Rc::new(Evaluation {
            mode,
            library,
            console,
            journal: Journal::default(),
            trampoline: Trampoline::default(),
            frames: RefCell::default(),
            spent: Cell::default(),
            step_limit: Cell::new(crate::limits::steps_for(mode)),
            printed: Cell::default(),
            writes: Cell::default(),
            doubt: Cell::default(),
            forks: Cell::default(),
            halted_at: RefCell::default(),
            unvisited: Unvisited::default(),
            classes: RefCell::default(),
            modules: RefCell::default(),
            stager: Cell::default(),
            extensions: RefCell::default(),
        }))
    }

    #[inline(always)]
    pub fn is_check(&self) -> bool {
        !CAN_RUN || self.mode == Mode::Check
    }

    /// Whether the current statement may not be reached with the values that it now sees.
    pub fn in_doubt(&self) -> bool {
        self.doubt.get() > 0
    }

    /// How many arms of unknown branches enclose the current statement.
    pub fn doubt(&self) -> u32 {
        self.doubt.get()
    }

    /// The expression of the program that is being evaluated.
    pub fn site(&self) -> Span {
        self.shown_frame().map(|frame| frame.site.get()).unwrap_or_default()
    }

    /// Whether the innermost frame runs a library's Python, and not the program's.
    pub fn is_in_library(&self) -> bool {
        self.frames.borrow().last().is_some_and(|frame| !frame.is_shown())
    }

    fn shown_frame(&self) -> Option<Rc<Frame>> {
        self.frames.borrow().iter().rfind(|frame| frame.is_shown()).cloned()
    }

    /// The expression at the program's top level that has led here.
    pub fn top_level_site(&self) -> Span {
        self.frames.borrow().first().map(|frame| frame.site.get()).unwrap_or_default()
    }

    /// Awaits `future` as if the program stood at `span`.
    pub async fn at<T>(&self, span: Span, future: impl Future<Output = T>) -> T {
        let Some(frame) = self.shown_frame() else { return future.await };
        let site = frame.site.replace(span);
        let result = future.await;
        frame.site.set(site);
        result
    }

    /// A library's state, made on first use. Whatever a program can change in it is a `Slot`.
    pub fn extension<T: Any>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        let existing = self.extensions.borrow().get(&TypeId::of::<T>()).cloned();
        existing.and_then(|any| any.downcast().ok()).unwrap_or_else(|| {
            let made = Rc::new(self.journal.before_all_branches(make));
            self.extensions.borrow_mut().insert(TypeId::of::<T>(), made.clone());
            made
        })
    }

    pub fn print(&self, text: &str) -> Res<()> {
        Terminal::Output.write(self, text)
    }

    pub fn print_error(&self, text: &str) -> Res<()> {
        Terminal::Error.write(self, text)
    }

    pub fn now(&self) -> f64 {
        self.console.now()
    }

    /// Runs `future` on the heap. Whatever can nest without a Python call in between uses this.
    pub async fn nested<T: 'static>(
        &self,
        future: impl Future<Output = Res<T>> + 'static,
    ) -> Res<T> {
        self.trampoline.call(Box::pin(future)).await
    }

    /// Calls back into Python from code that cannot `await`, such as a graph's kernel.
    pub fn run_now<'a, T>(&self, future: impl Future<Output = Res<T>> + 'a) -> Res<T> {
        self.trampoline.finish::<T>(Box::pin(future) as crate::BoxFuture<'a, T>)
    }

    /// Frees every object of the evaluation, cycles included.
    pub(crate) fn dispose(&self) {
        self.journal.clear_all();
        drop((self.extensions.take(), self.modules.take(), self.classes.take()));
        drop(self.frames.take());
        self.unvisited.clear();
    }
}
