//! `if`, conditional expressions, `and` and `or`.

use tpulab_syntax::ast::{CompareOp, Expr, ExprKind, Literal, LogicalOp, Stmt, UnaryOp};

use super::{Evaluator, Flow};
use crate::{BoxFuture, Res, Value};

impl Evaluator {
    /// `None` if a check cannot tell.
    pub(super) async fn test(&self, test: &Expr) -> Res<Option<bool>> {
        let value = self.eval(test).await?;
        self.truth_at(test, &value).await
    }

    async fn truth_at(&self, test: &Expr, value: &Value) -> Res<Option<bool>> {
        self.frame.site.set(test.span);
        self.vm.if_known(self.vm.truth(value).await)
    }

    pub(super) fn if_statement<'a>(
        &'a self,
        test: &'a Expr,
        body: &'a [Stmt],
        orelse: &'a [Stmt],
    ) -> BoxFuture<'a, Flow> {
        Box::pin(async move {
            let condition = self.eval(test).await?;
            if let Some(stager) = self.stager_of(&condition) {
                return self.staged_if(stager, (test, condition), [body, orelse]).await;
            }
            if let Some(holds) = self.truth_at(test, &condition).await? {
                return self.block(if holds { body } else { orelse }).await;
            }
            let mut fork = self.vm.fork();
            for (holds, arm) in [(true, body), (false, orelse)] {
                fork.begin();
                self.assume(test, holds);
                fork.end(self.block(arm).await)?;
            }
            let (flows, parted) = fork.part(|flow| matches!(flow, Flow::Next))?;
            self.frame.parted.set(parted);
            Ok(self.frame.join_flows(flows))
        })
    }

    pub(super) async fn conditional(
        &self,
        test: &Expr,
        then: &Expr,
        otherwise: &Expr,
    ) -> Res<Value> {
        let condition = self.eval(test).await?;
        if let Some(stager) = self.stager_of(&condition) {
            return self.staged_choice(stager, condition, [Some(then), Some(otherwise)]).await;
        }
        if let Some(holds) = self.truth_at(test, &condition).await? {
            return self.eval(if holds { then } else { otherwise }).await;
        }
        let mut fork = self.vm.fork();
        for (holds, arm) in [(true, then), (false, otherwise)] {
            fork.begin();
            self.assume(test, holds);
            fork.end(self.eval(arm).await)?;
        }
        fork.into_value()
    }

    pub(super) async fn logical(&self, op: LogicalOp, left: &Expr, right: &Expr) -> Res<Value> {
        let goes_on = op == LogicalOp::And;
        let first = self.eval(left).await?;
        if let Some(stager) = self.stager_of(&first) {
            let arms = if goes_on { [Some(right), None] } else { [None, Some(right)] };
            return self.staged_choice(stager, first, arms).await;
        }
        match self.truth_at(left, &first).await? {
            Some(holds) if holds == goes_on => self.eval(right).await,
            Some(_) => Ok(first),
            None => {
                let mut fork = self.vm.fork();
                fork.begin();
                self.assume(left, goes_on);
                fork.end(self.eval(right).await)?;
                fork.begin();
                fork.end(Ok(keep(&first, |value| may_be_truthy(value, !goes_on))))?;
                fork.into_value()
            }
        }
    }

    /// Drops the alternatives of a variable that `test` having this outcome rules out.
    fn assume(&self, test: &Expr, holds: bool) {
        match &test.kind {
            ExprKind::Unary { op: UnaryOp::Not, operand } => self.assume(operand, !holds),
            ExprKind::Logical { op, left, right } if (*op == LogicalOp::And) == holds => {
                self.assume(left, holds);
                self.assume(right, holds);
            }
            ExprKind::Compare { first, rest } => {
                let [(op, Expr { kind: ExprKind::Literal(Literal::None), .. })] = &rest[..] else {
                    return;
                };
                let is_none = holds == matches!(op, CompareOp::Is | CompareOp::Equal);
                self.narrow(first, &|value| value.is_unknown() || value.is_none() == is_none);
            }
            _ => self.narrow(test, &|value| may_be_truthy(value, holds)),
        }
    }

    fn narrow(&self, place: &Expr, is_possible: &dyn Fn(&Value) -> bool) {
        let narrow_in = |names: &crate::Namespace, name: &str| {
            if let Some(value @ Value::OneOf(_)) = names.get(name) {
                names.set(&self.vm, name, keep(&value, is_possible));
            }
        };
        match &place.kind {
            ExprKind::Name(name) => {
                self.scope
                    .holder(name)
                    .into_iter()
                    .for_each(|scope| narrow_in(scope.variables(), name));
            }
            ExprKind::Attribute { value, name } => match self.peek(value) {
                Some(Value::Object(object)) => narrow_in(&object.attrs, name),
                Some(Value::Class(class)) => narrow_in(&class.attrs, name),
                _ => {}
            },
            _ => {}
        }
    }

    /// The value of a plain variable, without any effect.
    pub(super) fn peek(&self, expression: &Expr) -> Option<Value> {
        let ExprKind::Name(name) = &expression.kind else { return None };
        self.scope.holder(name)?.variables().get(name)
    }
}

fn may_be_truthy(value: &Value, wanted: bool) -> bool {
    value.evident_truth().is_none_or(|truth| truth == wanted)
}

fn keep(value: &Value, is_possible: impl Fn(&Value) -> bool) -> Value {
    let kept: Vec<Value> =
        value.alternatives().iter().filter(|v| is_possible(v)).cloned().collect();
    if kept.is_empty() { value.clone() } else { Value::one_of(kept) }
}
