//! Simple statements, and the way to the compound ones.

use tpulab_syntax::ast::{Expr, Stmt, StmtKind};

use super::{Evaluator, Flow};
use crate::{Res, Signal, Value, exceptions::ASSERTION_ERROR, not_emulated};

impl Evaluator {
    pub(super) async fn statement(&self, statement: &Stmt) -> Res<Flow> {
        let vm = &self.vm;
        vm.spend(1)?;
        let nested = match &statement.kind {
            StmtKind::Pass => return Ok(Flow::Next),
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Return(value) => {
                return self.eval_or_none(value.as_ref()).await.map(Flow::Return);
            }
            StmtKind::Expr(expression) => return self.eval(expression).await.map(|_| Flow::Next),
            StmtKind::If { test, body, orelse } => self.if_statement(test, body, orelse),
            StmtKind::While { test, body, orelse } => self.while_statement(test, body, orelse),
            StmtKind::For { target, iterable, body, orelse } => {
                self.for_statement(target, iterable, body, orelse)
            }
            StmtKind::Match { subject, cases, .. } if !vm.is_check() => {
                Box::pin(self.match_statement(subject, cases))
            }
            StmtKind::Try(statement) => self.try_statement(statement),
            StmtKind::With { items, body } => self.with_statement(items, body),
            _ => return Box::pin(self.effect(statement)).await.map(|()| Flow::Next),
        };
        nested.await
    }

    async fn effect(&self, statement: &Stmt) -> Res<()> {
        let vm = &self.vm;
        match &statement.kind {
            StmtKind::Assign { targets, value } => {
                let value = self.eval(value).await?;
                for target in targets {
                    self.assign(target, value.clone()).await?;
                }
            }
            StmtKind::AugAssign { target, op, value } => {
                Box::pin(self.augment(target, *op, value, statement.span)).await?;
            }
            StmtKind::AnnAssign { target, annotation, value } => {
                self.annotate(target, annotation)?;
                if let Some(value) = value {
                    self.assign(target, self.eval(value).await?).await?;
                }
            }
            StmtKind::Delete(targets) => self.delete(targets).await?,
            StmtKind::Raise { exception, cause } => {
                return Err(Box::pin(self.raise(
                    exception.as_ref(),
                    cause.as_ref(),
                    statement.span,
                ))
                .await?);
            }
            StmtKind::Assert { test, message } if self.test(test).await? == Some(false) => {
                let message = self.eval_all(message.as_slice()).await?;
                self.frame.site.set(statement.span);
                // Not deliberate, so a check goes on: assertions mostly concern data.
                return Err(Signal::Raise(vm.exception(&ASSERTION_ERROR, message)));
            }
            StmtKind::Import(aliases) => Box::pin(self.import(aliases)).await?,
            StmtKind::ImportFrom { module, names } => {
                Box::pin(self.import_from(module, names)).await?
            }
            StmtKind::Function { decorators, def } => {
                Box::pin(self.define_function(decorators, def)).await?;
            }
            StmtKind::Class(class) => Box::pin(self.define_class(class)).await?,
            StmtKind::Magic { text, target } => {
                vm.if_known(vm.library.magic(vm, text))?;
                self.skip(target.as_slice(), "the output of a notebook line", target.is_some())?;
            }
            StmtKind::Match { binds, .. } => self.skip(binds, "match", true)?,
            StmtKind::Unsupported { what, binds } => self.skip(binds, what, true)?,
            StmtKind::Invalid { binds } => {
                self.skip(binds, "a statement that does not parse", true)?
            }
            _ => {}
        }
        Ok(())
    }

    /// Passes over something that tpulab lacks: a check forgets the names that it `binds`.
    fn skip(&self, binds: &[crate::Name], what: &str, is_needed: bool) -> Res<()> {
        if is_needed {
            let unknown = self.vm.or_unknown(Err(not_emulated(what)), [])?;
            binds.iter().for_each(|name| self.store(name, unknown.clone()));
        }
        Ok(())
    }

    pub(super) async fn eval_or_none(&self, expression: Option<&Expr>) -> Res<Value> {
        match expression {
            Some(expression) => self.eval(expression).await,
            None => Ok(Value::None),
        }
    }
}
