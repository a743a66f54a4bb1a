//! Evaluates a whole program.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use rustc_hash::FxHashSet;
use tpulab_syntax::ast::{FunctionDef, Module, Stmt};

use super::{Evaluator, Frame, Scope, ScopeKind, Traceback};
use crate::{Call, Function, Object, Res, Signal, Value, Vm, exceptions::SYSTEM_EXIT};

pub enum Ending {
    Finished,
    /// `sys.exit()` with no complaint.
    Exited(Traceback),
    /// `summary` is the last line of Python's traceback.
    Raised {
        exception: Rc<Object>,
        summary: String,
        traceback: Traceback,
        /// All that Python prints; empty in a check.
        text: String,
    },
    NotEmulated {
        what: String,
        traceback: Traceback,
    },
    Limit {
        what: String,
        traceback: Traceback,
    },
}

/// The functions that a check has seen defined and not yet called.
#[derive(Default)]
pub(crate) struct Unvisited {
    defined: RefCell<VecDeque<Rc<Function>>>,
    visited: RefCell<FxHashSet<*const FunctionDef>>,
}

impl Unvisited {
    pub(super) fn define(&self, function: &Rc<Function>) {
        self.defined.borrow_mut().push_back(function.clone());
    }

    pub(super) fn visit(&self, function: &Function) {
        self.visited.borrow_mut().insert(Rc::as_ptr(&function.def));
    }

    /// Awaits `future`, and leaves the functions that it defines unchecked until they are called.
    pub(super) async fn excluding<T>(&self, future: impl Future<Output = T>) -> T {
        let earlier = self.defined.take();
        let result = future.await;
        drop(self.defined.replace(earlier));
        result
    }

    /// The latest first: it is the likeliest to call the others, with real arguments.
    fn next(&self) -> Option<Rc<Function>> {
        std::iter::from_fn(|| self.defined.borrow_mut().pop_back())
            .find(|function| !self.visited.borrow().contains(&Rc::as_ptr(&function.def)))
    }

    pub(crate) fn clear(&self) {
        drop(self.defined.take());
    }
}

/// Frees the evaluation's objects, also when its future is dropped midway.
struct Disposal(Vm);

impl Drop for Disposal {
    fn drop(&mut self) {
        self.0.dispose();
    }
}

impl Vm {
    /// Evaluates `module` as `__main__`, and then frees all that it made.
    pub async fn execute(self, module: &Module) -> Ending {
        self.execute_cells(&[&module.body]).await.pop().unwrap_or(Ending::Finished)
    }

    /// As [`Vm::execute`], for a notebook's cells. It gives the endings of those that ended
    /// early. A run stops at the first; a check goes on to the next cell, as its author would.
    pub async fn execute_cells(self, cells: &[&[Stmt]]) -> Vec<Ending> {
        let _disposal = Disposal(self.clone());
        let frame = Rc::new(Frame::default());
        self.frames.borrow_mut().push(frame.clone());
        let evaluator =
            Evaluator { vm: self.clone(), frame, scope: Scope::new(ScopeKind::Module, None) };
        evaluator.store(&"__name__".into(), "__main__".into());
        let whole = async {
            let mut endings = Vec::new();
            for cell in cells {
                let Err(signal) = evaluator.block(cell).await else { continue };
                let is_last = !self.is_check() || matches!(signal, Signal::Limit(_));
                endings.push(self.ending(signal).await);
                if is_last {
                    return endings;
                }
            }
            if self.is_check()
                && let Err(limit) = self.visit_the_rest().await
            {
                endings.push(self.ending(limit).await);
            }
            endings
        };
        self.trampoline.drive(whole).await
    }

    /// Checks each function that nothing called, with unknown arguments, and undoes its effects.
    async fn visit_the_rest(&self) -> Res<()> {
        while let Some(function) = self.unvisited.next() {
            let mut undone = self.fork::<()>();
            undone.begin();
            self.library.forget_context(self);
            let call = Call { has_unknown_extras: true, ..Call::default() };
            let result = match self.call_function(&function, call).await {
                Ok(generator @ Value::Iterator(_)) => self.next(&generator).await.map(drop),
                other => other.map(drop),
            };
            if let Err(limit @ Signal::Limit(_)) = result {
                return Err(limit);
            }
        }
        Ok(())
    }

    async fn ending(&self, signal: Signal) -> Ending {
        let halted_at = || self.halted_at.take().unwrap_or_default();
        let exception = match self.exception_of(signal) {
            Ok(exception) => exception,
            Err(Signal::Limit(what)) => return Ending::Limit { what, traceback: halted_at() },
            Err(Signal::NotEmulated(what)) => {
                return Ending::NotEmulated { what, traceback: halted_at() };
            }
            Err(_) => {
                return Ending::NotEmulated {
                    what: "a value that this line needs".into(),
                    traceback: halted_at(),
                };
            }
        };
        let traceback = self.traceback_of(&exception);
        let message = self.str(&exception.clone().into()).await.unwrap_or_default();
        if exception.class.inherits(&SYSTEM_EXIT) && matches!(&*message, "" | "0" | "None") {
            return Ending::Exited(traceback);
        }
        let summary = self.summary(&exception).await;
        self.note_caught(&exception, false);
        let text = if self.is_check() {
            String::new()
        } else {
            self.format_exception(&exception).await.concat()
        };
        // Disposal empties whatever was assigned, but the caller still reads the exception's texts.
        for (name, value) in exception.attrs.entries() {
            if value.as_str().is_some() {
                exception.attrs.define(name, value);
            }
        }
        Ending::Raised { exception, summary, traceback, text }
    }
}
