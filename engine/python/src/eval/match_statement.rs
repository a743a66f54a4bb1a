//! The `match` statement, which only a run follows.

use tpulab_syntax::ast::{Case, Expr, ExprKind, Literal, Pattern};

use super::{Evaluator, Flow};
use crate::{BoxFuture, Dict, Name, Res, Value, builtins::is_instance_of, type_error};

impl Evaluator {
    pub(super) async fn match_statement(&self, subject: &Expr, cases: &[Case]) -> Res<Flow> {
        let subject = self.eval(subject).await?;
        for case in cases {
            if !self.fits(&case.pattern, &subject).await? {
                continue;
            }
            match &case.guard {
                Some(guard) if self.test(guard).await? != Some(true) => {}
                _ => return self.block(&case.body).await,
            }
        }
        Ok(Flow::Next)
    }

    /// Binds names as it goes, which Python allows of a pattern that then fails.
    fn fits<'a>(&'a self, pattern: &'a Pattern, value: &'a Value) -> BoxFuture<'a, bool> {
        Box::pin(async move {
            self.vm.spend(1)?;
            let parts = match pattern {
                Pattern::Capture(name) | Pattern::Rest(name) => {
                    name.iter().for_each(|name| self.store(name, value.clone()));
                    return Ok(true);
                }
                Pattern::Value(wanted) => {
                    let is_singleton =
                        matches!(wanted.kind, ExprKind::Literal(Literal::None | Literal::Bool(_)));
                    let wanted = self.eval(wanted).await?;
                    return if is_singleton {
                        Ok(wanted.same(value))
                    } else {
                        self.vm.equals(value, &wanted).await
                    };
                }
                Pattern::Either(options) => {
                    for option in options {
                        if self.fits(option, value).await? {
                            return Ok(true);
                        }
                    }
                    return Ok(false);
                }
                Pattern::Both(both) => {
                    Some(both.iter().map(|each| (each, value.clone())).collect())
                }
                Pattern::Sequence(patterns) => self.items(patterns, value).await?,
                Pattern::Mapping { entries, rest } => {
                    self.entries(entries, rest.as_ref(), value).await?
                }
                Pattern::Class { class, fields } => self.fields(class, fields, value).await?,
            };
            let Some(parts) = parts else { return Ok(false) };
            for (pattern, part) in parts {
                if !self.fits(pattern, &part).await? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    async fn items<'a>(&self, patterns: &'a [Pattern], value: &Value) -> Res<Parts<'a>> {
        if !matches!(value.plain(), Value::List(_) | Value::Tuple(_) | Value::Range(_)) {
            return Ok(None);
        }
        let mut items = self.vm.collect(value).await?;
        if let Some(at) = patterns.iter().position(|pattern| matches!(pattern, Pattern::Rest(_)))
            && let Some(count) = (items.len() + 1).checked_sub(patterns.len())
        {
            let rest = Value::list(items.drain(at..at + count));
            items.insert(at, rest);
        }
        Ok((items.len() == patterns.len()).then(|| patterns.iter().zip(items).collect()))
    }

    async fn entries<'a>(
        &self,
        entries: &'a [(Expr, Pattern)],
        rest: Option<&Name>,
        value: &Value,
    ) -> Res<Parts<'a>> {
        let Ok(left) = value.to::<Dict>().map(|dict| dict.copy()) else { return Ok(None) };
        self.vm.spend(left.count()? as u64 / 8)?;
        let mut parts = Vec::new();
        for (key, pattern) in entries {
            let Some(held) = left.remove(&self.vm, &self.eval(key).await?)? else {
                return Ok(None);
            };
            parts.push((pattern, held));
        }
        if let Some(name) = rest {
            self.store(name, Value::Dict(left));
        }
        Ok(Some(parts))
    }

    async fn fields<'a>(
        &self,
        class: &Expr,
        fields: &'a [(Option<Name>, Pattern)],
        value: &Value,
    ) -> Res<Parts<'a>> {
        let (vm, class) = (&self.vm, self.eval(class).await?);
        if !is_instance_of(vm, value, &class)? {
            return Ok(None);
        }
        let class: std::rc::Rc<crate::Class> = class.to()?;
        let listed = class.lineage().find_map(|class| class.attrs.get("__match_args__"));
        let names: Vec<Name> = listed.map_or(Ok(Vec::new()), |names| names.to())?;
        let mut parts = Vec::new();
        for (index, (name, pattern)) in fields.iter().enumerate() {
            let held = match name.as_ref().or(names.get(index)) {
                Some(name) => vm.optional_attr(value, name).await?,
                // `int(n)` and the like stand for the whole value.
                None if index == 0 && value.plain().as_object().is_none() => Some(value.clone()),
                None => {
                    let given = fields.iter().filter(|(name, _)| name.is_none()).count();
                    let plural = if names.len() == 1 { "" } else { "s" };
                    return Err(type_error(format!(
                        "{}() accepts {} positional sub-pattern{plural} ({given} given)",
                        class.name,
                        names.len()
                    )));
                }
            };
            let Some(held) = held else { return Ok(None) };
            parts.push((pattern, held));
        }
        Ok(Some(parts))
    }
}

/// The pieces of a value that inner patterns must fit; `None` if it has the wrong form.
type Parts<'a> = Option<Vec<(&'a Pattern, Value)>>;
