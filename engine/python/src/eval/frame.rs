//! One activation of a function, and how control leaves a statement.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use tpulab_syntax::Span;

use super::{generator::Outbox, try_statement::Guard};
use crate::{
    Function, Object, Res, Value, Vm, limits::MAX_CALL_DEPTH, trampoline::recursion_error,
};

pub(crate) enum Flow {
    Next,
    Continue,
    Break,
    Return(Value),
}

/// The ways in which some paths through an unknown branch have jumped, while others go on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Exits {
    pub(super) continues: bool,
    pub(super) breaks: bool,
    pub(super) returns: bool,
}

impl Exits {
    pub(super) fn any(self) -> bool {
        self != Exits::default()
    }

    pub(super) fn or(self, other: Exits) -> Exits {
        Exits {
            continues: self.continues || other.continues,
            breaks: self.breaks || other.breaks,
            returns: self.returns || other.returns,
        }
    }
}

#[derive(Default)]
pub(crate) struct Frame {
    /// `None` for the module.
    pub(crate) function: Option<Rc<Function>>,
    /// The first argument, for `super()`.
    pub(crate) receiver: Option<Value>,
    pub(crate) site: Cell<Span>,
    pub(crate) forks_at_entry: u64,
    /// The `try` statements whose bodies are running.
    pub(super) guards: RefCell<Vec<Rc<Guard>>>,
    /// The exceptions whose handlers are running.
    pub(super) handling: RefCell<Vec<Rc<Object>>>,
    pub(super) partial_exits: Cell<Exits>,
    /// Left by an `if` for its block.
    pub(super) parted: Cell<Option<super::fork::Parted>>,
    /// What paths that have left already returned.
    pub(super) early_returns: RefCell<Vec<Value>>,
    pub(super) outbox: Outbox,
    /// Left by a staged statement for its block.
    pub(super) pending_jump: RefCell<Option<Box<super::staging::Jump>>>,
}

impl Frame {
    /// Whether it runs the program's own code, and not a library's.
    pub(crate) fn is_shown(&self) -> bool {
        self.function.as_ref().is_none_or(|function| !function.closure.is_composed)
    }

    /// Notes that one path leaves with `flow` while another goes on.
    pub(super) fn leave_partly(&self, flow: Flow) {
        self.add_exits(Exits {
            continues: matches!(flow, Flow::Continue),
            breaks: matches!(flow, Flow::Break),
            returns: matches!(flow, Flow::Return(_)),
        });
        if let Flow::Return(value) = flow {
            self.early_returns.borrow_mut().push(value);
        }
    }

    pub(super) fn add_exits(&self, more: Exits) {
        self.partial_exits.update(|exits| exits.or(more));
    }

    /// The flow of the paths that jumped least, for when no other path is left.
    pub(super) fn least_exit(&self) -> Option<Flow> {
        match self.partial_exits.get() {
            Exits { continues: true, .. } => Some(Flow::Continue),
            Exits { breaks: true, .. } => Some(Flow::Break),
            Exits { returns: true, .. } => {
                self.early_returns.borrow().last().cloned().map(Flow::Return)
            }
            _ => None,
        }
    }

    /// The flow of a statement whose arms ended with `flows`: the one that jumps least.
    pub(super) fn join_flows(&self, mut flows: Vec<Flow>) -> Flow {
        flows.sort_by_key(|flow| match flow {
            Flow::Return(_) => 0,
            Flow::Break => 1,
            Flow::Continue => 2,
            Flow::Next => 3,
        });
        let least = flows.pop().unwrap_or(Flow::Next);
        flows.into_iter().for_each(|flow| self.leave_partly(flow));
        least
    }
}

/// Keeps a frame on the call stack until it is dropped.
pub(super) struct Activation<'a>(&'a Vm);

impl Vm {
    pub(super) fn activate(&self, frame: Rc<Frame>) -> Res<Activation<'_>> {
        let mut frames = self.frames.borrow_mut();
        if frames.len() >= MAX_CALL_DEPTH {
            return Err(recursion_error());
        }
        frames.push(frame);
        Ok(Activation(self))
    }

    /// The calls that lead to [`Vm::site`], outermost first, and then the site itself.
    pub fn call_sites(&self) -> Vec<Span> {
        let frames = self.frames.borrow();
        frames.iter().filter(|frame| frame.is_shown()).map(|frame| frame.site.get()).collect()
    }
}

impl Drop for Activation<'_> {
    fn drop(&mut self) {
        let left = self.0.frames.borrow_mut().pop();
        drop(left);
    }
}
