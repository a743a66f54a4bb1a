//! The `try` statement, and a check's view of what the enclosing handlers would catch.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use tpulab_syntax::ast::{Expr, ExprKind, Handler, StmtKind, Try};

use super::{Evaluator, Flow};
use crate::{
    BoxFuture, Class, Join, Object, Res, Signal, Value, Vm,
    state::{Arm, Changes},
};

/// A `try` whose body is being evaluated.
pub(super) struct Guard {
    /// For each handler, its classes (`None` if it is bare) and whether it ends by raising.
    handlers: Vec<(Option<Value>, bool)>,
    /// Records what the body writes. A generator's body has none, since it could not suspend in one.
    arm: RefCell<Option<Arm>>,
    /// By handler, the paths through the body that raised while another went on.
    perhaps_raised: RefCell<BTreeMap<usize, RaisingPaths>>,
}

/// The first one's exception, and what each had written by then.
type RaisingPaths = (Rc<Object>, Vec<Changes>);

/// What the program does about an exception.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Catch {
    Recovers,
    /// The handler ends with a `raise`.
    RaisesAgain,
}

fn matches(class: &Class, caught: Option<&Value>) -> bool {
    let is_match =
        |candidate: &Value| matches!(candidate, Value::Class(base) if class.is_subclass(base));
    match caught {
        None => true,
        Some(Value::Tuple(candidates)) => candidates.iter().any(is_match),
        Some(candidate) => is_match(candidate),
    }
}

fn is_plain_name(expression: &Expr) -> bool {
    match &expression.kind {
        ExprKind::Attribute { value, .. } => is_plain_name(value),
        ExprKind::Tuple(items) => items.iter().all(is_plain_name),
        kind => matches!(kind, ExprKind::Name(_)),
    }
}

impl Vm {
    /// Whether an exception of `class` raised here would reach a handler.
    pub fn would_catch(&self, class: &Class) -> Option<Catch> {
        self.guard_for(class).map(|(guard, index)| {
            if guard.handlers[index].1 { Catch::RaisesAgain } else { Catch::Recovers }
        })
    }

    /// Some path raises `exception` while the check follows another, so its handler may run.
    pub fn may_raise(&self, exception: Rc<Object>) {
        let guard = self.is_check().then(|| self.guard_for(&exception.class)).flatten();
        let Some((guard, index)) = guard else { return };
        let written =
            guard.arm.borrow().as_ref().map(|arm| self.journal.snapshot(arm)).unwrap_or_default();
        if self.spend(written.count() as u64).is_ok() {
            guard
                .perhaps_raised
                .borrow_mut()
                .entry(index)
                .or_insert((exception, Vec::new()))
                .1
                .push(written);
        }
    }

    /// Runs a body and then its clean-up, which the paths that raised on the way also go through.
    pub(super) async fn with_cleanup<T>(&self, both: impl Future<Output = T>) -> T {
        let raising = || {
            let frames = self.frames.borrow();
            let guards = frames
                .iter()
                .take_while(|_| self.is_check())
                .flat_map(|frame| frame.guards.borrow().clone());
            let paths = |guard: Rc<Guard>| {
                Vec::from_iter(
                    guard
                        .perhaps_raised
                        .borrow()
                        .values()
                        .map(|(exception, paths)| (exception.clone(), paths.len())),
                )
            };
            Vec::from_iter(guards.flat_map(paths))
        };
        let before = raising();
        let result = both.await;
        for (exception, paths) in raising() {
            if !before
                .iter()
                .any(|(earlier, count)| Rc::ptr_eq(earlier, &exception) && *count == paths)
            {
                self.may_raise(exception);
            }
        }
        result
    }

    /// The innermost `try` that catches `class`, and the index of the handler.
    fn guard_for(&self, class: &Class) -> Option<(Rc<Guard>, usize)> {
        self.frames.borrow().iter().rev().find_map(|frame| {
            frame.guards.borrow().iter().rev().find_map(|guard| {
                let index = guard
                    .handlers
                    .iter()
                    .position(|(caught, _)| matches(class, caught.as_ref()))?;
                Some((guard.clone(), index))
            })
        })
    }
}

/// Keeps a guard on a frame until it is dropped.
pub(super) struct Suppression<'a>(&'a super::Frame);

impl Drop for Suppression<'_> {
    fn drop(&mut self) {
        self.0.guards.borrow_mut().pop();
    }
}

impl Evaluator {
    /// In a run, `contextlib.suppress` counts as a handler.
    pub(super) fn expect_suppressed(&self, manager: &Value) -> Option<Suppression<'_>> {
        let object = manager
            .as_object()
            .filter(|object| !self.vm.is_check() && object.class.def.is_some())?;
        let handlers = vec![(Some(object.attrs.get("_exceptions")?), false)];
        let guard = Guard { handlers, arm: RefCell::default(), perhaps_raised: RefCell::default() };
        self.frame.guards.borrow_mut().push(Rc::new(guard));
        Some(Suppression(&self.frame))
    }

    pub(super) fn try_statement<'a>(&'a self, statement: &'a Try) -> BoxFuture<'a, Flow> {
        if statement.finally.is_empty() {
            return Box::pin(self.try_and_except(statement));
        }
        Box::pin(self.vm.with_cleanup(async move {
            let result = self.try_and_except(statement).await;
            if result.as_ref().is_err_and(|signal| !signal.is_exception()) {
                return result;
            }
            match self.block(&statement.finally).await? {
                Flow::Next => result,
                overriding => Ok(overriding),
            }
        }))
    }

    async fn try_and_except(&self, statement: &Try) -> Res<Flow> {
        let vm = &self.vm;
        let guard = Rc::new(self.guard(&statement.handlers).await?);
        let is_generator =
            self.frame.function.as_ref().is_some_and(|function| function.def.is_generator);
        guard.arm.replace(
            (vm.is_check() && !guard.handlers.is_empty() && !is_generator)
                .then(|| vm.journal.begin_arm()),
        );
        self.frame.guards.borrow_mut().push(guard.clone());
        let result = self.block(&statement.body).await.map_err(|signal| vm.locate(signal));
        self.frame.guards.borrow_mut().pop();
        let written = guard.arm.take().map(|arm| vm.journal.roll_back(arm)).unwrap_or_default();
        let restore = |changes| vm.journal.commit(changes, &Join::new(vm, false));
        let go_on = async || {
            restore(vec![written]);
            match result {
                Ok(Flow::Next) => self.block(&statement.orelse).await,
                Err(signal) => self.handle(&statement.handlers, vm.exception_of(signal)?).await,
                flow => flow,
            }
        };
        let perhaps_raised = guard.perhaps_raised.take();
        if perhaps_raised.is_empty() {
            return go_on().await;
        }
        let mut fork = vm.fork();
        fork.begin();
        fork.end(go_on().await)?;
        for (exception, written) in perhaps_raised.into_values() {
            fork.begin();
            restore(written);
            fork.end(self.handle(&statement.handlers, exception).await)?;
        }
        Ok(self.frame.join_flows(fork.finish()?))
    }

    /// Python evaluates a handler's classes only when it needs them, so a run looks ahead only
    /// where that has no effect.
    async fn guard(&self, all: &[Handler]) -> Res<Guard> {
        let mut handlers = Vec::new();
        for handler in all {
            let raises =
                handler.body.last().is_some_and(|last| matches!(last.kind, StmtKind::Raise { .. }));
            if self.vm.is_check() {
                handlers.push((self.caught_by(handler).await?, raises));
            } else if handler.class.as_ref().is_none_or(is_plain_name) {
                handlers.extend(self.caught_by(handler).await.map(|caught| (caught, raises)));
            }
        }
        Ok(Guard { handlers, arm: RefCell::default(), perhaps_raised: RefCell::default() })
    }

    async fn caught_by(&self, handler: &Handler) -> Res<Option<Value>> {
        Ok(self.eval_all(handler.class.as_slice()).await?.pop())
    }

    async fn handle(&self, handlers: &[Handler], exception: Rc<Object>) -> Res<Flow> {
        for handler in handlers {
            if !matches(&exception.class, self.caught_by(handler).await?.as_ref()) {
                continue;
            }
            self.vm.note_caught(&exception, true);
            if let Some(earlier) = self.vm.exception_in_hand()
                && !Rc::ptr_eq(&earlier, &exception)
                && exception.attrs.get("__context__").is_none()
            {
                exception.attrs.set(&self.vm, "__context__", earlier.into());
            }
            self.vm.library.exception_caught(&self.vm, &exception, handler);
            if let Some(name) = &handler.name {
                self.store(name, exception.clone().into());
            }
            self.frame.handling.borrow_mut().push(exception.clone());
            let result = self.block(&handler.body).await;
            if let Err(Signal::Raise(later)) = &result
                && !Rc::ptr_eq(later, &exception)
                && later.attrs.get("__context__").is_none()
            {
                later.attrs.set(&self.vm, "__context__", exception.into());
            }
            self.frame.handling.borrow_mut().pop();
            if let Some(name) = &handler.name {
                self.scope.owner(name).variables().remove(&self.vm, name);
            }
            return result;
        }
        Err(Signal::Raise(exception))
    }
}
