//! Assignment and deletion.

use tpulab_syntax::{
    Span,
    ast::{BinaryOp, Expr, ExprKind},
};

use super::{Evaluator, ScopeKind};
use crate::{BoxFuture, Dict, Next, Res, Value, not_emulated, value_error};

impl Evaluator {
    pub(super) async fn assign(&self, target: &Expr, value: Value) -> Res<()> {
        self.observe(target, &value);
        if let ExprKind::Name(name) = &target.kind {
            self.store(name, value);
            return Ok(());
        }
        self.assign_compound(target, value).await
    }

    fn assign_compound<'a>(&'a self, target: &'a Expr, value: Value) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            match &target.kind {
                ExprKind::Attribute { value: receiver, name } => {
                    let receiver = self.eval(receiver).await?;
                    self.frame.site.set(target.span);
                    self.vm.set_attr(&receiver, name, value).await
                }
                ExprKind::Subscript { value: container, index } => {
                    let (container, index) = (self.eval(container).await?, self.eval(index).await?);
                    self.frame.site.set(target.span);
                    self.vm.set_item(&container, &index, Some(value)).await
                }
                ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                    self.unpack(targets, &value).await
                }
                ExprKind::Starred(inner) => self.assign(inner, value).await,
                _ => Err(not_emulated("this assignment target")),
            }
        })
    }

    async fn unpack(&self, targets: &[Expr], value: &Value) -> Res<()> {
        if let Value::OneOf(alternatives) = value {
            let mut fork = self.vm.fork();
            for alternative in alternatives.iter() {
                fork.begin();
                fork.end(Box::pin(self.unpack(targets, alternative)).await)?;
            }
            return fork.finish().map(drop);
        }
        let star = targets.iter().position(|target| matches!(target.kind, ExprKind::Starred(_)));
        let Some(mut items) =
            self.take_items(value, star.is_none().then_some(targets.len())).await?
        else {
            // Parts of what unknown code returned were made where the whole was.
            let part = if value.is_unknown() {
                self.vm.get_item(value, &Value::Int(0)).await?
            } else {
                self.vm.unknown()
            };
            for target in targets {
                self.assign(target, part.clone()).await?;
            }
            return Ok(());
        };
        let (needed, found) = (targets.len() - usize::from(star.is_some()), items.len());
        if found < needed {
            let expected =
                if star.is_some() { format!("at least {needed}") } else { needed.to_string() };
            return Err(value_error(format!(
                "not enough values to unpack (expected {expected}, got {found})"
            )));
        }
        if let Some(star) = star {
            let starred = Value::list(items.drain(star..star + found - needed));
            items.insert(star, starred);
        } else if found > needed {
            return Err(value_error(format!("too many values to unpack (expected {needed})")));
        }
        for (target, item) in targets.iter().zip(items) {
            self.assign(target, item).await?;
        }
        Ok(())
    }

    /// At most one item more than `expected`; `None` if a check cannot count them.
    async fn take_items(&self, value: &Value, expected: Option<usize>) -> Res<Option<Vec<Value>>> {
        let iterator = self.vm.iterate(value).await.map_err(|signal| match value {
            Value::Object(object) if object.class.has("__iter__") => signal,
            _ if signal.is_exception() => crate::type_error(format!(
                "cannot unpack non-iterable {} object",
                value.type_name()
            )),
            _ => signal,
        })?;
        let mut items = Vec::new();
        while expected.is_none_or(|expected| items.len() <= expected) {
            self.vm.spend(1)?;
            self.vm.grow(items.len())?;
            match self.vm.next(&iterator).await? {
                Next::Item(item) => items.push(item),
                Next::Done => break,
                Next::Unknown(_) => {
                    self.vm.forget_data(&iterator);
                    return Ok(None);
                }
            }
        }
        Ok(Some(items))
    }

    pub(super) async fn augment(
        &self,
        target: &Expr,
        op: BinaryOp,
        operand: &Expr,
        whole: Span,
    ) -> Res<()> {
        let vm = &self.vm;
        let combine = async |current: Res<Value>| {
            let operands = [vm.or_unknown(current, [])?, self.eval(operand).await?];
            self.frame.site.set(whole);
            vm.or_unknown(vm.in_place(op, &operands[0], &operands[1]).await, &operands)
        };
        match &target.kind {
            ExprKind::Attribute { value, name } => {
                let receiver = self.eval(value).await?;
                vm.set_attr(&receiver, name, combine(vm.attr(&receiver, name).await).await?).await
            }
            ExprKind::Subscript { value, index } => {
                let (container, index) = (self.eval(value).await?, self.eval(index).await?);
                let combined = combine(vm.get_item(&container, &index).await).await?;
                vm.set_item(&container, &index, Some(combined)).await
            }
            _ => self.assign(target, combine(self.eval(target).await).await?).await,
        }
    }

    pub(super) fn delete<'a>(&'a self, targets: &'a [Expr]) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            for target in targets {
                match &target.kind {
                    ExprKind::Name(name) => self.unbind(name)?,
                    ExprKind::Attribute { value, name } => {
                        self.vm.delete_attr(&self.eval(value).await?, name).await?
                    }
                    ExprKind::Subscript { value, index } => {
                        self.vm
                            .set_item(&self.eval(value).await?, &self.eval(index).await?, None)
                            .await?;
                    }
                    ExprKind::Tuple(inner) | ExprKind::List(inner) => self.delete(inner).await?,
                    _ => return Err(not_emulated("this `del` target")),
                }
            }
            Ok(())
        })
    }

    /// Lists a class's annotated names, for `dataclass`. Annotations are never evaluated: each
    /// is kept as the class that it names, or else as the name that it starts with.
    pub(super) fn annotate(&self, target: &Expr, annotation: &Expr) -> Res<()> {
        let (ScopeKind::Class(class), ExprKind::Name(name)) = (&self.scope.kind, &target.kind)
        else {
            return Ok(());
        };
        let annotations =
            class.attrs.get("__annotations__").map_or(Ok(Dict::default()), |dict| dict.to())?;
        let named = match &annotation.kind {
            ExprKind::Name(name) if !self.vm.is_check() => self.load(name).ok(),
            _ => None,
        };
        let hint = named
            .filter(|named| matches!(named, Value::Class(_)))
            .unwrap_or_else(|| head_name(annotation).into());
        annotations.insert(&self.vm, name.clone().into(), hint)?;
        class.attrs.set(&self.vm, "__annotations__", Value::Dict(annotations));
        Ok(())
    }

    /// Stands for an assignment to `target` that a check could not follow.
    pub(super) fn forget_target(&self, target: &Expr, unknown: &Value) {
        match &target.kind {
            ExprKind::Name(name) => self.store(name, unknown.clone()),
            ExprKind::Starred(inner) => self.forget_target(inner, unknown),
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                targets.iter().for_each(|target| self.forget_target(target, unknown));
            }
            ExprKind::Attribute { value, name } => match self.peek(value) {
                Some(Value::Object(object)) => object.attrs.set(&self.vm, name, unknown.clone()),
                Some(Value::Class(class)) => class.attrs.set(&self.vm, name, unknown.clone()),
                _ => {}
            },
            ExprKind::Subscript { value, .. } => {
                self.peek(value).iter().for_each(|held| self.vm.forget(held))
            }
            _ => {}
        }
    }
}

/// `List` for `typing.List[int]`.
fn head_name(annotation: &Expr) -> Option<crate::Name> {
    match &annotation.kind {
        ExprKind::Name(name) | ExprKind::Attribute { name, .. } => Some(name.clone()),
        ExprKind::Subscript { value, .. } => head_name(value),
        _ => None,
    }
}
