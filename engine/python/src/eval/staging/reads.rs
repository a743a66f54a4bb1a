//! The names that code reads.

use rustc_hash::FxHashSet;
use tpulab_syntax::ast::{Argument, Expr, ExprKind, FStringPart, FunctionDef, Name};

use super::liveness::live_at_entry;

pub(super) type Names = FxHashSet<Name>;

/// The names of enclosing scopes that a function or its defaults read.
pub(super) fn add_free_names(def: &FunctionDef, names: &mut Names) {
    let is_free = |name: &Name| !def.bindings.locals.contains(name);
    names.extend(live_at_entry(&def.body).into_iter().filter(is_free));
    def.params.iter().flat_map(|param| &param.default).for_each(|value| add_reads(value, names));
}

fn add_field_reads(parts: &[FStringPart], names: &mut Names) {
    for part in parts {
        if let FStringPart::Field { value, spec, .. } = part {
            add_reads(value, names);
            add_field_reads(spec, names);
        }
    }
}

pub(super) fn add_reads(expression: &Expr, names: &mut Names) {
    let inner: Vec<&Expr> = match &expression.kind {
        ExprKind::Name(name) => return names.extend([name.clone()]),
        ExprKind::FString(parts) => return add_field_reads(parts, names),
        ExprKind::Lambda(def) => return add_free_names(def, names),
        ExprKind::Comprehension(comprehension) => {
            let mut own = Names::default();
            add_reads(&comprehension.element, &mut own);
            for clause in comprehension.clauses.iter().rev() {
                clause.conditions.iter().for_each(|condition| add_reads(condition, &mut own));
                assign_to(&clause.target, &mut own);
                add_reads(&clause.iterable, &mut own);
            }
            return names.extend(own);
        }
        ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
            items.iter().collect()
        }
        ExprKind::Dict(entries) => {
            entries.iter().flat_map(|(key, value)| key.iter().chain([value])).collect()
        }
        ExprKind::Starred(value)
        | ExprKind::Attribute { value, .. }
        | ExprKind::Unary { operand: value, .. }
        | ExprKind::Named { value, .. }
        | ExprKind::Yield(Some(value))
        | ExprKind::YieldFrom(value) => vec![value],
        ExprKind::Subscript { value: left, index: right }
        | ExprKind::Binary { left, right, .. }
        | ExprKind::Logical { left, right, .. } => vec![left, right],
        ExprKind::Slice { start, stop, step } => {
            [start, stop, step].into_iter().filter_map(Option::as_deref).collect()
        }
        ExprKind::Call { callee, arguments } => {
            let values = arguments.iter().map(|argument| match argument {
                Argument::Positional(value)
                | Argument::Keyword(_, value)
                | Argument::Unpack(value)
                | Argument::UnpackKeywords(value) => value,
            });
            values.chain([&**callee]).collect()
        }
        ExprKind::Compare { first, rest } => {
            rest.iter().map(|(_, operand)| operand).chain([&**first]).collect()
        }
        ExprKind::Conditional { test, then, otherwise } => vec![test, then, otherwise],
        _ => Vec::new(),
    };
    inner.into_iter().for_each(|inner| add_reads(inner, names));
}

/// Turns the names that are live after an assignment to `target` into those live before it.
pub(super) fn assign_to(target: &Expr, live: &mut Names) {
    match &target.kind {
        ExprKind::Name(name) => _ = live.remove(name),
        ExprKind::Tuple(targets) | ExprKind::List(targets) => {
            targets.iter().rev().for_each(|target| assign_to(target, live));
        }
        ExprKind::Starred(inner) => assign_to(inner, live),
        _ => add_reads(target, live),
    }
}
