//! The program's functions, and what binds them to objects.

use std::rc::Rc;

use tpulab_syntax::ast::{Expr, ExprKind, FunctionDef, Literal, Stmt, StmtKind};

use crate::{Namespace, Payload, Value, eval::Scope, state::release};

pub struct Function {
    pub def: Rc<FunctionDef>,
    pub attrs: Namespace,
    /// One for each parameter.
    pub defaults: Vec<Option<Value>>,
    pub(crate) closure: Rc<Scope>,
}

impl Function {
    /// That of the parameter at this position.
    pub fn default_at(&self, position: usize) -> Option<&Value> {
        self.defaults.get(position)?.as_ref()
    }

    pub(crate) fn qualified_name(&self) -> String {
        self.closure.qualifier() + &self.def.name
    }
}

impl Value {
    /// The `__doc__` of a function or a class with this body.
    pub(crate) fn docstring(body: &[Stmt]) -> Value {
        match body.first().map(|first| &first.kind) {
            Some(StmtKind::Expr(Expr { kind: ExprKind::Literal(Literal::Str(text)), .. })) => {
                text.clone().into()
            }
            _ => Value::None,
        }
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        release(std::mem::take(&mut self.defaults));
    }
}

pub struct Method {
    pub receiver: Value,
    pub function: Value,
}

impl Drop for Method {
    fn drop(&mut self) {
        release([&mut self.receiver, &mut self.function].map(std::mem::take));
    }
}

/// The payload of `property`, `classmethod` and `staticmethod` objects.
pub(crate) enum Descriptor {
    Property { get: Value, set: Value, delete: Value },
    Class(Value),
    Static(Value),
}

impl Payload for Descriptor {}
