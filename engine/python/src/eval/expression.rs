//! Expressions.

use std::rc::Rc;

use tpulab_syntax::ast::{BinaryOp, CompareOp, Expr, ExprKind, FStringPart, Literal, UnaryOp};

use super::{Evaluator, ScopeKind};
use crate::{BoxFuture, Dict, List, Res, Signal, Slice, Value, not_emulated};

impl Evaluator {
    /// In a check, whatever cannot be computed is an unknown value.
    pub(super) async fn eval(&self, expression: &Expr) -> Res<Value> {
        self.vm.spend(1)?;
        let result = match &expression.kind {
            ExprKind::Literal(literal) => Ok(literal_value(literal)),
            ExprKind::Name(name) => {
                self.frame.site.set(expression.span);
                self.load(name)
            }
            _ => self.compound(expression).await,
        };
        self.vm.or_unknown(result, []).inspect(|value| self.observe(expression, value))
    }

    pub(super) fn observe(&self, expression: &Expr, value: &Value) {
        if self.vm.is_check() {
            self.vm.library.observe(&self.vm, expression.span, value);
        }
    }

    /// Each kind has a future of its own, so that a simple one does not pay for the largest.
    fn compound<'a>(&'a self, expression: &'a Expr) -> BoxFuture<'a, Value> {
        let vm = &self.vm;
        let mark = move || self.frame.site.set(expression.span);
        match &expression.kind {
            ExprKind::Call { callee, arguments } => {
                Box::pin(self.call(callee, arguments, expression.span))
            }
            ExprKind::Attribute { value, name } => Box::pin(async move {
                let receiver = self.eval(value).await?;
                mark();
                self.attribute(&receiver, name).await
            }),
            ExprKind::Subscript { value, index } => Box::pin(async move {
                let operands = [self.eval(value).await?, self.eval(index).await?];
                mark();
                vm.or_unknown(vm.get_item(&operands[0], &operands[1]).await, &operands)
            }),
            ExprKind::Binary { op, left, right } => Box::pin(async move {
                let operands = [self.eval(left).await?, self.eval(right).await?];
                mark();
                vm.or_unknown(vm.binary(*op, &operands[0], &operands[1]).await, &operands)
            }),
            ExprKind::Unary { op, operand } => Box::pin(async move {
                let operand = self.eval(operand).await?;
                mark();
                if let (UnaryOp::Not, Some(stager)) = (op, self.stager_of(&operand)) {
                    return stager.negate(vm, &operand);
                }
                vm.or_unknown(vm.unary(*op, &operand).await, [&operand])
            }),
            ExprKind::Compare { first, rest } => Box::pin(self.comparison(first, rest, expression)),
            ExprKind::Logical { op, left, right } => Box::pin(self.logical(*op, left, right)),
            ExprKind::Conditional { test, then, otherwise } => {
                Box::pin(self.conditional(test, then, otherwise))
            }
            ExprKind::Comprehension(comprehension) => Box::pin(self.comprehension(comprehension)),
            ExprKind::Lambda(def) => Box::pin(self.function(def)),
            ExprKind::YieldFrom(iterable) => Box::pin(self.yield_from(iterable)),
            ExprKind::FString(parts) => Box::pin(async move {
                Ok(vm
                    .if_known(self.interpolate(parts).await)?
                    .map_or_else(|| vm.unknown_text(None), Value::from))
            }),
            ExprKind::Dict(entries) => Box::pin(self.dict(entries)),
            _ => Box::pin(self.simple(expression)),
        }
    }

    async fn simple(&self, expression: &Expr) -> Res<Value> {
        Ok(match &expression.kind {
            ExprKind::Tuple(items) => {
                let items = self.display(items).await?;
                items.values().map_or_else(
                    |_| {
                        let holds = items
                            .candidates()
                            .into_iter()
                            .filter(|item| item.as_object().is_some())
                            .collect();
                        Value::Unknown(Rc::new(crate::Unknown { holds, ..Default::default() }))
                    },
                    Value::tuple,
                )
            }
            ExprKind::List(items) => Value::List(self.display(items).await?),
            ExprKind::Set(items) => {
                let set = Dict::default();
                for item in self.display(items).await?.values()? {
                    self.vm.prepare_key(&item).await?;
                    set.insert(&self.vm, item, Value::None)?;
                }
                Value::Set(set)
            }
            ExprKind::Slice { start, stop, step } => Value::Slice(Rc::new(Slice {
                start: self.eval_or_none(start.as_deref()).await?,
                stop: self.eval_or_none(stop.as_deref()).await?,
                step: self.eval_or_none(step.as_deref()).await?,
            })),
            ExprKind::Named { name, value } => {
                let value = self.eval(value).await?;
                let mut scopes = self.scope.chain();
                let outer = scopes.find(|scope| !matches!(scope.kind, ScopeKind::Comprehension));
                outer.unwrap_or(&self.scope).owner(name).variables().set(
                    &self.vm,
                    name,
                    value.clone(),
                );
                value
            }
            ExprKind::Yield(value) => {
                self.yield_value(self.eval_or_none(value.as_deref()).await?).await?
            }
            ExprKind::Imaginary(_) if self.vm.is_check() => {
                return Err(not_emulated("complex numbers"));
            }
            ExprKind::Imaginary(number) => {
                self.vm.object(&crate::types::COMPLEX, crate::builtins::Complex(0.0, *number))
            }
            ExprKind::Unsupported(what) => return Err(not_emulated(*what)),
            _ => return Err(not_emulated("an expression that does not parse")),
        })
    }

    pub(super) async fn attribute(&self, receiver: &Value, name: &str) -> Res<Value> {
        let vm = &self.vm;
        if receiver.alternatives().iter().any(Value::is_none) {
            let mut doubt = receiver.is_unknown().then(|| vm.fork::<()>());
            doubt.iter_mut().for_each(|fork| fork.begin());
            let verdict = vm.library.none_attribute(vm, name);
            if doubt.is_none() {
                verdict?;
            }
        }
        if !self.scope.is_composed {
            vm.expect_visible(receiver, name)?;
        }
        vm.or_unknown(vm.attr(receiver, name).await, [receiver])
    }

    pub(super) async fn eval_all(&self, expressions: &[Expr]) -> Res<Vec<Value>> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.eval(expression).await?);
        }
        Ok(values)
    }

    /// The items between brackets, with `*` unpacked.
    async fn display(&self, items: &[Expr]) -> Res<List> {
        let (mut values, mut is_exact) = (Vec::with_capacity(items.len()), true);
        for item in items {
            if let ExprKind::Starred(iterable) = &item.kind {
                let iterable = self.eval(iterable).await?;
                let unpacked = self.vm.if_known(self.vm.collect(&iterable).await)?;
                is_exact &= unpacked.is_some();
                values.extend(unpacked.unwrap_or_default());
            } else {
                values.push(self.eval(item).await?);
            }
        }
        Ok(if is_exact { List::new(values) } else { List::inexact(values) })
    }

    async fn dict(&self, entries: &[(Option<Expr>, Expr)]) -> Res<Value> {
        let (vm, dict) = (&self.vm, Dict::default());
        for (key, value) in entries {
            if let Some(key) = key {
                let key = self.eval(key).await?;
                vm.prepare_key(&key).await?;
                dict.insert(vm, key, self.eval(value).await?)?;
                continue;
            }
            let mapping = self.eval(value).await?;
            match vm.if_known(vm.mapping_entries(&mapping).await)? {
                Some(entries) => {
                    entries.into_iter().try_for_each(|(key, value)| dict.insert(vm, key, value))?
                }
                None => dict.forget(vm),
            }
        }
        Ok(Value::Dict(dict))
    }

    async fn comparison(
        &self,
        first: &Expr,
        rest: &[(CompareOp, Expr)],
        whole: &Expr,
    ) -> Res<Value> {
        let mut left = self.eval(first).await?;
        let mut result = Value::Bool(true);
        for (op, operand) in rest {
            let is_staged = self.stager_of(&result).is_some();
            if !is_staged && !self.vm.truth(&result).await? {
                break;
            }
            let right = self.eval(operand).await?;
            self.frame.site.set(whole.span);
            let earlier =
                std::mem::replace(&mut result, self.vm.compare(*op, &left, &right).await?);
            if is_staged {
                result = Box::pin(self.vm.binary(BinaryOp::BitAnd, &earlier, &result)).await?;
            }
            left = right;
        }
        Ok(result)
    }

    fn interpolate<'a>(&'a self, parts: &'a [FStringPart]) -> BoxFuture<'a, String> {
        Box::pin(async move {
            let (vm, mut text, mut is_known) = (&self.vm, String::new(), true);
            for part in parts {
                match part {
                    FStringPart::Text(literal) => text.push_str(literal),
                    FStringPart::Field { value, conversion, spec } => {
                        let value = self.eval(value).await?;
                        // The later fields are still evaluated, for their findings.
                        let field = vm.if_known(self.field(value, *conversion, spec).await)?;
                        is_known &= field.is_some();
                        text.push_str(&field.unwrap_or_default());
                        vm.reserve(text.len() as u64, 1)?;
                    }
                }
            }
            if is_known { Ok(text) } else { Err(Signal::Unknown) }
        })
    }

    async fn field(
        &self,
        value: Value,
        conversion: Option<char>,
        spec: &[FStringPart],
    ) -> Res<String> {
        let value = match conversion {
            None => value,
            Some(conversion) => self.vm.convert(&value, conversion).await?.into(),
        };
        self.vm.format(&value, &self.interpolate(spec).await?).await
    }
}

fn literal_value(literal: &Literal) -> Value {
    match literal {
        Literal::None => Value::None,
        Literal::Ellipsis => Value::Ellipsis,
        Literal::Bool(flag) => Value::Bool(*flag),
        Literal::Int(number) => Value::Int(*number),
        Literal::BigInt(number) => Value::BigInt(number.clone()),
        Literal::Float(number) => Value::Float(*number),
        Literal::Str(text) => Value::Str(text.clone()),
        Literal::Bytes(bytes) => Value::Bytes(bytes.clone()),
    }
}
