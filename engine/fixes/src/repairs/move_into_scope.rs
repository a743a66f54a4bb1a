//! Brings the statements that made a variable, metric or optimizer into the strategy's scope.

use tpulab_syntax::{
    Span,
    ast::{Stmt, StmtKind},
    walk,
};

use super::{Finding, scope};
use crate::{
    Repair,
    program::{Place, Program, call::Edit, effects::bound_by, lines::point, root_name},
};

pub(super) fn propose(program: &Program, finding: Finding) -> Vec<Repair> {
    let scopes: Vec<&Place> =
        program.places.iter().filter(|place| scope::opened_by(place.statement).is_some()).collect();
    let is_outside =
        |span: &&Span| scopes.iter().all(|scope| !scope.statement.span.contains(**span));
    let mut causes: Vec<Place> =
        finding.related.iter().filter(is_outside).filter_map(|span| program.place(*span)).collect();
    causes.retain(|cause| !leads_to(program, cause.statement, finding.at));
    // Of a helper and the line that calls it, the call is what belongs in the scope.
    if causes.iter().any(|cause| cause.function.is_none()) {
        causes.retain(|cause| cause.function.is_none());
    }
    causes.retain(|cause| walk::blocks(cause.statement).is_empty());
    causes.sort_by_key(|cause| cause.statement.span);
    causes.dedup_by_key(|cause| cause.statement.span);
    let Some(last) = causes.last() else { return Vec::new() };

    let subject = match causes.first().map(|cause| bound_by(cause.statement)).as_deref() {
        Some([name]) => format!("`{name}`"),
        _ => "it".into(),
    };
    let holds_finding = scopes.iter().rfind(|scope| scope.statement.span.contains(finding.at));
    let comes_next =
        scopes.iter().find(|scope| scope.statement.span.start > last.statement.span.end);
    let moved = holds_finding.or(comes_next).and_then(|scope| move_down(program, &causes, scope));
    let moves = moved.or_else(|| indent_into_previous(program, &causes));
    let moves =
        moves.map(|edits| Repair { message: format!("Move {subject} into the scope"), edits });

    let neighbours = |first: &Place, next: &Place| {
        next.earlier().last().is_some_and(|previous| previous.span == first.statement.span)
    };
    // Neighbours may be in different cells of a notebook, and then each needs a scope of its own.
    let groupings = [causes.chunk_by(neighbours).collect::<Vec<_>>(), causes.chunks(1).collect()];
    let wraps = groupings.into_iter().filter_map(|groups| {
        let enclose = |group: &[Place]| {
            scope::enclose(program, group.first()?.statement, group.last()?.statement)
        };
        let edits = groups.into_iter().map(enclose).collect::<Option<_>>()?;
        Some(Repair { message: format!("Create {subject} in a scope"), edits })
    });
    moves.into_iter().chain(wraps).collect()
}

/// Whether `statement` calls the function that holds `finding`, as `main()` does.
fn leads_to(program: &Program, statement: &Stmt, finding: Span) -> bool {
    program.place(finding).and_then(|place| place.function).is_some_and(|def| {
        program.effects(statement).reads.contains(&&*def.name)
            || program.call_named(statement.span, &[&def.name]).is_some()
    })
}

/// Moves `causes` to the top of a later scope in their own block.
fn move_down(program: &Program, causes: &[Place], scope: &Place) -> Option<Vec<Edit>> {
    let is_cause =
        |statement: &Stmt| causes.iter().any(|cause| cause.statement.span == statement.span);
    if scope.earlier().iter().filter(|statement| is_cause(statement)).count() < causes.len() {
        return None;
    }
    let (strategy, body) = scope::opened_by(scope.statement)?;
    let mut moving: Vec<&Stmt> = Vec::new();
    let mut carried = Vec::new();
    for statement in scope.earlier().iter().skip_while(|statement| !is_cause(statement)) {
        let effects = program.effects(statement);
        if is_cause(statement) || moving.iter().any(|owner| configures(statement, owner)) {
            if effects.changes.contains(&root_name(strategy)?) {
                return None;
            }
            moving.push(statement);
            carried.push(effects);
        } else if !carried.iter().all(|moved| moved.commute_with(&effects)) {
            return None;
        }
    }

    let first = body.first()?;
    let (mut edits, mut text) = (Vec::<Edit>::new(), String::new());
    for statement in moving {
        let lines = program.lines_of(statement)?;
        let [from, to] = [statement, first].map(|each| program.indentation(each.span.start));
        text.extend([&program.reindented(lines, from, to), program.newline()]);
        let end = program.next_line(lines.end);
        match edits.last_mut() {
            // Neighbours go as one, since the last lines of a cell take the line ending before them.
            Some((removed, _)) if removed.end == lines.start => removed.end = end,
            _ => edits.push((Span { start: lines.start, end }, String::new())),
        }
    }
    edits.push((point(program.lines_of(first)?.start), text));
    Some(edits)
}

/// Whether `statement` sets an attribute of what `owner` made, as `base.trainable = False` does.
fn configures(statement: &Stmt, owner: &Stmt) -> bool {
    let StmtKind::Assign { targets, .. } = &statement.kind else { return false };
    bound_by(statement).is_empty()
        && targets
            .iter()
            .all(|target| root_name(target).is_some_and(|name| bound_by(owner).contains(&name)))
}

/// Extends a scope over the one statement that follows it, such as a `compile`.
fn indent_into_previous(program: &Program, causes: &[Place]) -> Option<Vec<Edit>> {
    let [cause] = causes else { return None };
    let previous = cause.earlier().last()?;
    let inside = scope::opened_by(previous)?.1.last()?;
    // One edit from the scope's last line on, so that it cannot reach into another cell.
    let lines = point(program.lines_of(inside)?.end).to(program.lines_of(cause.statement)?);
    let [from, to] = [cause.statement, inside].map(|each| program.indentation(each.span.start));
    Some(vec![(lines, program.reindented(lines, from, to))])
}
