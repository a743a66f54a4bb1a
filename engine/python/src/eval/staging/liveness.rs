//! Which variables may yet be read, wherever a statement can lead.

use tpulab_syntax::{
    Span,
    ast::{Expr, Stmt, StmtKind},
};

use super::reads::{Names, add_free_names, add_reads, assign_to};

#[derive(Default)]
pub(super) struct Live {
    pub(super) after: Names,
    /// Where a `break` or a `continue` in the statement would lead.
    pub(super) after_break: Names,
    pub(super) after_continue: Names,
    /// Before each lap, if the statement is a loop.
    pub(super) at_head: Names,
}

/// What is live where a `break` and a `continue` lead.
#[derive(Clone, Copy)]
struct Jumps<'a> {
    breaks: &'a Names,
    continues: &'a Names,
}

/// One backward pass.
#[derive(Default)]
struct Pass {
    /// Inside the statement of interest, and outside those within it.
    wanted: Option<Span>,
    found: Option<Live>,
    /// Read by the functions that were defined before that statement.
    captured: Names,
    last_head: Names,
}

pub(super) fn live_at_entry(body: &[Stmt]) -> Names {
    Pass::default().function(body)
}

/// Around the innermost statement of a function's `body` that holds `span`.
pub(super) fn live_around(body: &[Stmt], span: Span) -> Live {
    let mut pass = Pass { wanted: Some(span), ..Pass::default() };
    pass.function(body);
    let mut live = pass.found.unwrap_or_default();
    live.after.extend(pass.captured);
    live
}

impl Pass {
    fn function(&mut self, body: &[Stmt]) -> Names {
        let none = Names::default();
        self.block(body, Names::default(), Jumps { breaks: &none, continues: &none })
    }

    fn is_within(&self, statement: &Stmt) -> bool {
        self.wanted
            .is_some_and(|at| statement.span.start <= at.start && at.end <= statement.span.end)
    }

    fn block(&mut self, block: &[Stmt], mut live: Names, jumps: Jumps) -> Names {
        for statement in block.iter().rev() {
            let after = self.is_within(statement).then(|| live.clone());
            live = self.statement(statement, live, jumps);
            if let (Some(after), None) = (after, &self.found) {
                self.found = Some(Live {
                    after,
                    after_break: jumps.breaks.clone(),
                    after_continue: jumps.continues.clone(),
                    at_head: std::mem::take(&mut self.last_head),
                });
            }
        }
        live
    }

    fn statement(&mut self, statement: &Stmt, mut live: Names, jumps: Jumps) -> Names {
        let read: Vec<&Expr> = match &statement.kind {
            StmtKind::Break => return jumps.breaks.clone(),
            StmtKind::Continue => return jumps.continues.clone(),
            StmtKind::Return(value) => {
                live.clear();
                value.iter().collect()
            }
            StmtKind::Expr(value) => vec![value],
            StmtKind::Assign { targets, value } => {
                targets.iter().rev().for_each(|target| assign_to(target, &mut live));
                vec![value]
            }
            StmtKind::AnnAssign { target, value: Some(value), .. } => {
                assign_to(target, &mut live);
                vec![value]
            }
            StmtKind::AugAssign { target, value, .. } => vec![target, value],
            StmtKind::Raise { exception, cause } => exception.iter().chain(cause).collect(),
            StmtKind::Assert { test, message } => message.iter().chain([test]).collect(),
            StmtKind::If { test, body, orelse } => {
                let otherwise = self.block(orelse, live.clone(), jumps);
                live = self.block(body, live, jumps);
                live.extend(otherwise);
                vec![test]
            }
            StmtKind::While { test, body, orelse } => {
                let mut head = self.block(orelse, live.clone(), jumps);
                add_reads(test, &mut head);
                return self.laps(statement, None, body, head, &live);
            }
            StmtKind::For { target, iterable, body, orelse } => {
                let head = self.block(orelse, live.clone(), jumps);
                live = self.laps(statement, Some(target), body, head, &live);
                vec![iterable]
            }
            StmtKind::With { items, body } => {
                live = self.block(body, live, jumps);
                items.iter().flat_map(|item| &item.target).for_each(|it| assign_to(it, &mut live));
                items.iter().map(|item| &item.context).collect()
            }
            StmtKind::Try(parts) => {
                let end = self.block(&parts.finally, live, jumps);
                let handlers = parts.handlers.iter();
                let handled = Names::from_iter(
                    handlers.flat_map(|it| self.block(&it.body, end.clone(), jumps)),
                );
                let unraised = self.block(&parts.orelse, end, jumps);
                live = self.block(&parts.body, unraised, jumps);
                live.extend(handled);
                Vec::new()
            }
            StmtKind::Match { subject, cases, .. } => {
                let after = live.clone();
                for case in cases {
                    live.extend(self.block(&case.body, after.clone(), jumps));
                }
                cases.iter().flat_map(|case| &case.guard).chain([subject]).collect()
            }
            StmtKind::Function { decorators, def } => {
                let mut free = Names::default();
                add_free_names(def, &mut free);
                if self.wanted.is_some_and(|at| statement.span.end <= at.start) {
                    self.captured.extend(free.iter().cloned());
                }
                live.remove(&def.name);
                live.extend(free);
                decorators.iter().collect()
            }
            _ => Vec::new(),
        };
        read.into_iter().for_each(|value| add_reads(value, &mut live));
        live
    }

    /// What is live at a loop's head, given what is so without its body. One pass settles that,
    /// and a second is needed only to see the statements inside.
    fn laps(
        &mut self,
        whole: &Stmt,
        target: Option<&Expr>,
        body: &[Stmt],
        mut head: Names,
        after: &Names,
    ) -> Names {
        let passes = [None].into_iter().chain(self.is_within(whole).then_some(self.wanted));
        let wanted = self.wanted;
        for looking_for in passes {
            self.wanted = looking_for;
            let mut live =
                self.block(body, head.clone(), Jumps { breaks: after, continues: &head });
            target.into_iter().for_each(|target| assign_to(target, &mut live));
            head.extend(live);
        }
        self.wanted = wanted;
        self.last_head.clone_from(&head);
        head
    }
}
