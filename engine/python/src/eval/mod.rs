//! Walks the syntax tree. Each construct behaves as in Python while its values are known, and
//! falls back on [`Fork`] when they are not.

mod assign;
mod bind;
mod block;
mod branch;
mod call;
mod class_rules;
mod composed;
mod comprehension;
mod context_manager;
mod define;
mod exception;
mod expression;
mod fork;
mod frame;
mod function_call;
mod generator;
mod import;
mod loops;
mod match_statement;
mod own_module;
mod program;
mod scope;
mod scope_builtins;
mod staging;
mod statement;
mod traceback;
mod try_statement;

use std::rc::Rc;

pub use bind::missing_arguments;
pub use composed::{Composed, Source};
pub use exception::Traceback;
pub use fork::Fork;
pub(crate) use frame::{Exits, Flow, Frame};
pub(crate) use generator::Generator;
pub use program::Ending;
pub(crate) use program::Unvisited;
pub(crate) use scope::{Scope, ScopeKind};
pub use staging::{EXPRESSION, Held, StagedArm, StagedLoop, Stager};
pub use try_statement::Catch;

use crate::Vm;

/// Where code is being evaluated. A comprehension shares its frame and has a scope of its own.
#[derive(Clone)]
pub(crate) struct Evaluator {
    vm: Vm,
    frame: Rc<Frame>,
    scope: Rc<Scope>,
}

impl Evaluator {
    fn within(&self, kind: ScopeKind) -> Evaluator {
        Evaluator { scope: Scope::new(kind, Some(self.scope.clone())), ..self.clone() }
    }
}
