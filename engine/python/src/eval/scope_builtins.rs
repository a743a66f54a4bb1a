//! The builtins that see the scope of their call: `globals`, `locals` and `eval`. Only a run has
//! them, and only by their own names.

use std::rc::Rc;

use tpulab_syntax::ast::{Argument, Expr, ExprKind, Stmt, StmtKind};

use super::Evaluator;
use crate::{BoxFuture, Dict, Module, Res, Value, not_emulated};

impl Evaluator {
    pub(super) fn scope_builtin<'a>(
        &'a self,
        callee: &Expr,
        arguments: &'a [Argument],
    ) -> Option<BoxFuture<'a, Value>> {
        let ExprKind::Name(name) = &callee.kind else { return None };
        let is_builtin = || !self.vm.is_check() && self.scope.holder(name).is_none();
        let variables = match (&**name, arguments) {
            ("eval", [Argument::Positional(source)]) if is_builtin() => {
                return Some(Box::pin(self.eval_text(source)));
            }
            ("locals", []) if is_builtin() && self.scope.parent.is_some() => {
                Value::record(self.scope.variables().entries())
            }
            ("locals" | "globals", []) if is_builtin() => {
                let scope = std::iter::successors(Some(&self.scope), |scope| scope.parent.as_ref())
                    .last()?;
                Value::Dict(Dict::of_attributes(
                    Value::Module(Rc::new(Module::over(scope.clone()))),
                    true,
                ))
            }
            _ => return None,
        };
        Some(Box::pin(std::future::ready(Ok(variables))))
    }

    async fn eval_text(&self, source: &Expr) -> Res<Value> {
        let text: Rc<str> = self.eval(source).await?.to()?;
        self.vm.spend(64 + text.len() as u64)?;
        let code = tpulab_syntax::parse(text.trim());
        // Its frame is on no stack, so errors point at the call and not into the text.
        let inner = Evaluator { frame: Rc::default(), ..self.clone() };
        let evaluation = async move {
            match &code.body[..] {
                [Stmt { kind: StmtKind::Expr(expression), .. }] if code.errors.is_empty() => {
                    inner.eval(expression).await
                }
                _ => Err(not_emulated("`eval` of text that is not one expression")),
            }
        };
        self.vm.nested(evaluation).await
    }
}
