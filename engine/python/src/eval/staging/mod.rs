//! Control flow on values that only a graph will know. While a library traces a function, it may
//! install a [`Stager`], which turns a branch or a loop on one of its values into a node. The
//! evaluator says which variables go through that node, and evaluates each arm or lap once.

mod branch;
mod liveness;
mod loops;
mod places;
mod reads;

use super::{Evaluator, Exits, Flow};
use crate::{BoxFuture, Call, Res, Value, Vm};

/// What a variable holds at the end of an arm or a lap.
#[derive(Clone)]
pub enum Held {
    Value(Value),
    /// The evaluator's own note. If both arms agree on it, it stays a Python value.
    Mark(Value),
    Unbound,
    /// Nothing will read it on this path, so any value will do.
    Unused,
}

/// The name of the only part of the state, where the branch is an expression.
pub const EXPRESSION: &str = "<expression>";

/// Evaluates the arm for one outcome of the condition.
pub type StagedArm<'a> = &'a dyn Fn(bool) -> BoxFuture<'a, Vec<Held>>;

pub struct StagedLoop<'a> {
    /// What a `for` goes through.
    pub items: Option<Value>,
    pub names: &'a [String],
    pub initial: Vec<Held>,
    /// What a `set_loop_options` at the top of the body gave.
    pub options: Value,
    /// The body may `break` or `return`.
    pub may_leave: bool,
    /// Whether to go on from this state.
    pub test: &'a dyn Fn(Vec<Held>) -> BoxFuture<'a, Value>,
    /// The state after a lap from this state, with this item.
    pub lap: &'a dyn Fn(Vec<Held>, Value) -> BoxFuture<'a, Vec<Held>>,
}

pub trait Stager {
    /// Whether the truth of `value` is left to the graph.
    fn stages_truth(&self, vm: &Vm, value: &Value) -> bool;

    /// Whether a loop over `value` is left to the graph.
    fn stages_items(&self, vm: &Vm, value: &Value) -> bool;

    fn negate(&self, vm: &Vm, value: &Value) -> Res<Value>;

    /// The result of the call, if it is of a builtin that takes these arguments only in a graph.
    fn builtin<'a>(
        &self,
        vm: &'a Vm,
        callee: &'a Value,
        call: &'a Call,
    ) -> BoxFuture<'a, Option<Value>>;

    /// Awaits `test`, and leaves out of the graph whatever that adds to it.
    fn rehearse<'a>(&self, vm: &'a Vm, test: BoxFuture<'a, Value>) -> BoxFuture<'a, Value>;

    /// One state for those of the two arms. `names` says what each part is, for errors.
    fn branch<'a>(
        &self,
        vm: &'a Vm,
        condition: &'a Value,
        names: &'a [String],
        arm: StagedArm<'a>,
    ) -> BoxFuture<'a, Vec<Held>>;

    /// The state after the last lap.
    fn repeat<'a>(&self, vm: &'a Vm, staged: StagedLoop<'a>) -> BoxFuture<'a, Vec<Held>>;
}

impl Vm {
    /// Gives the one that was installed before.
    pub fn set_stager(&self, stager: Option<&'static dyn Stager>) -> Option<&'static dyn Stager> {
        self.stager.replace(stager)
    }
}

impl Evaluator {
    /// A library's own Python is never staged.
    #[inline]
    pub(super) fn stager(&self) -> Option<&'static dyn Stager> {
        self.vm.stager.get().filter(|_| !self.vm.is_check() && self.frame.is_shown())
    }

    /// The stager, if the truth of `value` is for it to settle.
    pub(super) fn stager_of(&self, value: &Value) -> Option<&'static dyn Stager> {
        self.stager().filter(|it| value.as_object().is_some() && it.stages_truth(&self.vm, value))
    }
}

/// The codes of a [`Jump`]. Those from `BREAKS` on end a loop.
const GOES_ON: i64 = 0;
const CONTINUES: i64 = 1;
const BREAKS: i64 = 2;
const RETURNS: i64 = 3;

/// How some statements ended, which only the graph may know.
#[derive(Clone)]
pub(super) struct Jump {
    code: Value,
    returned: Held,
    /// The jumps that `code` may stand for.
    exits: Exits,
    may_go_on: bool,
}

impl Jump {
    /// What the first two parts of every state are called.
    const NAMES: [&str; 2] = ["<jump>", "retval_"];

    fn of(flow: Flow) -> Jump {
        let (code, returned) = match flow {
            Flow::Next => (GOES_ON, Held::Unused),
            Flow::Continue => (CONTINUES, Held::Unused),
            Flow::Break => (BREAKS, Held::Unused),
            Flow::Return(value) => (RETURNS, Held::Value(value)),
        };
        let exits = Exits {
            continues: code == CONTINUES,
            breaks: code == BREAKS,
            returns: code == RETURNS,
        };
        Jump { code: code.into(), returned, exits, may_go_on: code == GOES_ON }
    }

    /// The flow, if there is only one that it can be.
    fn certain(&self) -> Option<Flow> {
        let Exits { continues, breaks, returns } = self.exits;
        match (self.may_go_on, continues, breaks, returns, &self.returned) {
            (_, false, false, false, _) => Some(Flow::Next),
            (false, true, false, false, _) => Some(Flow::Continue),
            (false, false, true, false, _) => Some(Flow::Break),
            (false, false, false, true, Held::Value(value)) => Some(Flow::Return(value.clone())),
            _ => None,
        }
    }

    fn state(&self) -> [Held; 2] {
        [Held::Mark(self.code.clone()), self.returned.clone()]
    }

    /// This, with the code and the returned value that `state` starts with.
    fn with_state(self, state: &[Held]) -> Jump {
        match state {
            [Held::Value(code) | Held::Mark(code), returned, ..] => {
                Jump { code: code.clone(), returned: returned.clone(), ..self }
            }
            _ => self,
        }
    }
}

impl Evaluator {
    /// How a block that gave `flow` ended.
    fn jump_after(&self, flow: Res<Flow>) -> Res<Jump> {
        let pending = self.frame.pending_jump.take();
        flow.map(|flow| pending.map_or_else(|| Jump::of(flow), |jump| *jump))
    }

    /// Leaves an uncertain jump for the enclosing block to find.
    fn flow_of(&self, jump: Jump) -> Flow {
        jump.certain().unwrap_or_else(|| {
            self.frame.pending_jump.replace(Some(Box::new(jump)));
            Flow::Next
        })
    }

    pub(super) fn has_pending_jump(&self) -> bool {
        !self.vm.is_check() && self.frame.pending_jump.borrow().is_some()
    }
}
