//! What may stand on the left of an assignment.

use super::Converter;
use crate::{
    ast::{Expr, ExprKind, Name, SyntaxError},
    error::Parsed,
    tree::Node,
};

impl Converter<'_> {
    /// Converts a target, and binds its names.
    pub(super) fn target(&mut self, node: Node) -> Parsed<Expr> {
        let target = self.expression(node)?;
        names(&target, "assign to", &mut self.scope.bound)?;
        Ok(target)
    }

    /// The target of an augmented or annotated assignment.
    pub(super) fn single_target(&mut self, node: Node) -> Parsed<Expr> {
        let target = self.target(node)?;
        if matches!(target.kind, ExprKind::Tuple(_) | ExprKind::List(_)) {
            return Err(self.error(node, "this kind of assignment takes a single target"));
        }
        Ok(target)
    }
}

/// Adds the names that `target` binds to `bound`, or says why it is no target for `verb`.
pub(super) fn names(target: &Expr, verb: &str, bound: &mut Vec<Name>) -> Parsed<()> {
    let what = match &target.kind {
        ExprKind::Name(name) => {
            bound.push(name.clone());
            return Ok(());
        }
        ExprKind::Attribute { .. } | ExprKind::Subscript { .. } => return Ok(()),
        ExprKind::Tuple(items) | ExprKind::List(items) => {
            let mut starred = items.iter().filter(|item| matches!(item.kind, ExprKind::Starred(_)));
            if let Some(second) = starred.nth(1) {
                return Err(SyntaxError::at(
                    second.span,
                    "multiple starred expressions in assignment",
                ));
            }
            return items.iter().try_for_each(|item| match &item.kind {
                ExprKind::Starred(inner) if verb != "delete" => names(inner, verb, bound),
                _ => names(item, verb, bound),
            });
        }
        ExprKind::Call { .. } => "function call",
        ExprKind::Literal(_) | ExprKind::FString(_) => "literal",
        _ => "expression",
    };
    Err(SyntaxError::at(target.span, &format!("cannot {verb} {what}")))
}
