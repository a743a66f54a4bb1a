//! The names that code reads.

use rustc_hash::FxHashSet;
use tpulab_syntax::{
    ast::{Expr, ExprKind, FunctionDef, Name},
    walk,
};

use super::liveness::live_at_entry;

pub(super) type Names = FxHashSet<Name>;

/// The names of enclosing scopes that a function or its defaults read.
pub(super) fn add_free_names(def: &FunctionDef, names: &mut Names) {
    let is_free = |name: &Name| !def.bindings.locals.contains(name);
    names.extend(live_at_entry(&def.body).into_iter().filter(is_free));
    def.params.iter().flat_map(|param| &param.default).for_each(|value| add_reads(value, names));
}

pub(super) fn add_reads(expression: &Expr, names: &mut Names) {
    match &expression.kind {
        ExprKind::Name(name) => names.extend([name.clone()]),
        ExprKind::Lambda(def) => add_free_names(def, names),
        ExprKind::Comprehension(comprehension) => {
            let mut own = Names::default();
            add_reads(&comprehension.element, &mut own);
            for clause in comprehension.clauses.iter().rev() {
                clause.conditions.iter().for_each(|condition| add_reads(condition, &mut own));
                assign_to(&clause.target, &mut own);
                add_reads(&clause.iterable, &mut own);
            }
            names.extend(own);
        }
        _ => walk::parts(expression).into_iter().for_each(|part| add_reads(part, names)),
    }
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
