//! Exception objects, `raise`, and tracebacks.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use tpulab_syntax::{Span, ast::Expr};

use super::Evaluator;
use crate::{
    ClassDef, Name, Object, Payload, Res, Signal, Value, Vm, exceptions::BASE_EXCEPTION,
    runtime_error, type_error,
};

/// The program's frames, outermost first: each function's name and where it stood.
pub type Traceback = Vec<(Name, Span)>;

#[derive(Default)]
struct Raised {
    traceback: RefCell<Traceback>,
    /// It comes from a `raise` statement or an exit, not from a failed operation.
    is_deliberate: Cell<bool>,
    /// How many frames lie outside the one that last caught it.
    outer_frames: Cell<usize>,
}

impl Payload for Raised {}

fn raised(exception: &Object) -> Rc<Raised> {
    exception.attach(Raised::default());
    exception.payload().unwrap_or_default()
}

impl Vm {
    /// An exception raised at the current site.
    pub fn exception(&self, class: &'static ClassDef, args: Vec<Value>) -> Rc<Object> {
        let exception = Object::new(self, self.class(class));
        exception.attrs.define("args".into(), Value::tuple(args));
        raised(&exception).traceback.replace(self.traceback());
        exception
    }

    /// Raises `exception` as a `raise` statement does, so that a check does not go on past it.
    pub fn raise(&self, exception: Rc<Object>) -> Signal {
        let state = raised(&exception);
        state.is_deliberate.set(true);
        if state.traceback.borrow().is_empty() {
            state.traceback.replace(self.traceback());
        }
        Signal::Raise(exception)
    }

    /// The exception that `signal` carries; any other signal goes on its way.
    pub fn exception_of(&self, signal: Signal) -> Res<Rc<Object>> {
        match signal {
            Signal::Raise(exception) => Ok(exception),
            Signal::Error(class, message) => Ok(self.exception(class, vec![message.into()])),
            other => Err(other),
        }
    }

    /// Ties a signal to the current call stack, before that unwinds.
    pub(super) fn locate(&self, signal: Signal) -> Signal {
        let stops = |signal: &Signal| !self.is_ignorance(signal);
        self.exception_of(signal).map(Signal::Raise).unwrap_or_else(|signal| {
            if stops(&signal) {
                self.halted_at.borrow_mut().get_or_insert_with(|| self.traceback());
            }
            signal
        })
    }

    pub(super) fn is_deliberate(&self, exception: &Object) -> bool {
        raised(exception).is_deliberate.get()
    }

    pub(super) fn traceback_of(&self, exception: &Object) -> Traceback {
        raised(exception).traceback.borrow().clone()
    }

    /// Its traceback now starts in the current frame, or at the top if there is no handler.
    pub(super) fn note_caught(&self, exception: &Object, has_handler: bool) {
        let shown = self.frames.borrow().iter().filter(|frame| frame.is_shown()).count();
        raised(exception).outer_frames.set(if has_handler { shown.saturating_sub(1) } else { 0 });
    }

    pub(super) fn traceback_from_handler(&self, exception: &Object) -> Traceback {
        self.traceback_of(exception)
            .into_iter()
            .skip(raised(exception).outer_frames.get())
            .collect()
    }

    /// The class and the message, without running any of the program's code.
    pub(super) fn describe_exception(&self, exception: &Object) -> String {
        let args = exception.attrs.get("args").and_then(|args| args.to::<Vec<Value>>().ok());
        match args.as_deref().and_then(<[Value]>::first).and_then(Value::as_str) {
            Some(message) => {
                format!("{}: {}", exception.class.name, message.lines().next().unwrap_or_default())
            }
            None => exception.class.name.to_string(),
        }
    }

    fn traceback(&self) -> Traceback {
        let module: Name = "<module>".into();
        let frames = self.frames.borrow();
        let entry = |frame: &Rc<super::Frame>| {
            (
                frame.function.as_ref().map_or(&module, |function| &function.def.name).clone(),
                frame.site.get(),
            )
        };
        frames.iter().filter(|frame| frame.is_shown()).map(entry).collect()
    }

    /// The exception whose handler is running.
    pub fn exception_in_hand(&self) -> Option<Rc<Object>> {
        self.frames.borrow().iter().rev().find_map(|frame| frame.handling.borrow().last().cloned())
    }
}

impl Evaluator {
    pub(super) async fn raise(
        &self,
        exception: Option<&Expr>,
        cause: Option<&Expr>,
        whole: Span,
    ) -> Res<Signal> {
        let vm = &self.vm;
        let Some(exception) = exception else {
            let in_hand = vm
                .exception_in_hand()
                .ok_or_else(|| runtime_error("No active exception to reraise"))?;
            return Ok(vm.raise(in_hand));
        };
        let exception = self.instance_of_exception(exception).await?;
        if let Some(cause) = cause {
            exception.attrs.set(vm, "__cause__", self.eval(cause).await?);
        }
        self.frame.site.set(whole);
        Ok(vm.raise(exception))
    }

    async fn instance_of_exception(&self, expression: &Expr) -> Res<Rc<Object>> {
        let value = match self.eval(expression).await? {
            class @ Value::Class(_) => self.vm.call(&class, []).await?,
            value => value,
        };
        match value {
            Value::Object(object) if object.class.inherits(&BASE_EXCEPTION) => Ok(object),
            // Whatever it is, this path ends here.
            _ if self.vm.is_check() => {
                Ok(self.vm.exception(&crate::exceptions::EXCEPTION, Vec::new()))
            }
            _ => Err(type_error("exceptions must derive from BaseException")),
        }
    }
}
