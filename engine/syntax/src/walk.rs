//! The direct parts of statements and expressions.

use crate::ast::{Argument, Expr, ExprKind, FStringPart, FunctionDef, Stmt, StmtKind};

/// The blocks that stand directly in a statement.
pub fn blocks(statement: &Stmt) -> Vec<&[Stmt]> {
    match &statement.kind {
        StmtKind::If { body, orelse, .. }
        | StmtKind::While { body, orelse, .. }
        | StmtKind::For { body, orelse, .. } => vec![body, orelse],
        StmtKind::Try(attempt) => {
            let mut blocks: Vec<&[Stmt]> = vec![&attempt.body];
            blocks.extend(attempt.handlers.iter().map(|handler| &handler.body[..]));
            blocks.extend([&attempt.orelse[..], &attempt.finally]);
            blocks
        }
        StmtKind::With { body, .. } => vec![body],
        StmtKind::Function { def, .. } => vec![&def.body],
        StmtKind::Class(class) => vec![&class.body],
        _ => Vec::new(),
    }
}

/// What a statement assigns to or deletes.
pub fn targets(statement: &Stmt) -> Vec<&Expr> {
    match &statement.kind {
        StmtKind::Assign { targets, .. } | StmtKind::Delete(targets) => targets.iter().collect(),
        StmtKind::AugAssign { target, .. }
        | StmtKind::AnnAssign { target, .. }
        | StmtKind::For { target, .. } => vec![target],
        StmtKind::With { items, .. } => items.iter().flat_map(|item| &item.target).collect(),
        _ => Vec::new(),
    }
}

/// The expressions that a statement evaluates itself, apart from its targets and its blocks.
pub fn operands(statement: &Stmt) -> Vec<&Expr> {
    match &statement.kind {
        StmtKind::Expr(value)
        | StmtKind::Assign { value, .. }
        | StmtKind::AugAssign { value, .. }
        | StmtKind::If { test: value, .. }
        | StmtKind::While { test: value, .. }
        | StmtKind::For { iterable: value, .. } => vec![value],
        StmtKind::AnnAssign { value, .. } | StmtKind::Return(value) => value.iter().collect(),
        StmtKind::Raise { exception, cause } => exception.iter().chain(cause).collect(),
        StmtKind::Assert { test, message } => [test].into_iter().chain(message).collect(),
        StmtKind::Try(attempt) => attempt.handlers.iter().flat_map(|arm| &arm.class).collect(),
        StmtKind::With { items, .. } => items.iter().map(|item| &item.context).collect(),
        StmtKind::Function { decorators, def } => decorators.iter().chain(defaults(def)).collect(),
        StmtKind::Class(class) => {
            class.decorators.iter().chain(class.bases.iter().map(value_of)).collect()
        }
        _ => Vec::new(),
    }
}

/// What an argument passes, whatever its form.
pub fn value_of(argument: &Argument) -> &Expr {
    let (Argument::Positional(value)
    | Argument::Keyword(_, value)
    | Argument::Unpack(value)
    | Argument::UnpackKeywords(value)) = argument;
    value
}

/// Adds `expression` and everything in it to `all`, outermost first.
pub fn flatten<'a>(expression: &'a Expr, all: &mut Vec<&'a Expr>) {
    all.push(expression);
    for part in parts(expression) {
        flatten(part, all);
    }
}

fn defaults(def: &FunctionDef) -> impl Iterator<Item = &Expr> {
    def.params.iter().flat_map(|param| &param.default)
}

/// The expressions that stand directly in `expression`, apart from the names that it binds.
pub fn parts(expression: &Expr) -> Vec<&Expr> {
    match &expression.kind {
        ExprKind::FString(pieces) => fields(pieces),
        ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
            items.iter().collect()
        }
        ExprKind::Dict(entries) => {
            entries.iter().flat_map(|(key, value)| key.iter().chain([value])).collect()
        }
        ExprKind::Comprehension(comprehension) => {
            let mut parts = vec![&comprehension.element];
            for clause in &comprehension.clauses {
                parts.push(&clause.iterable);
                parts.extend(&clause.conditions);
            }
            parts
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
            [&**callee].into_iter().chain(arguments.iter().map(value_of)).collect()
        }
        ExprKind::Compare { first, rest } => {
            [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
        }
        ExprKind::Conditional { test, then, otherwise } => vec![then, test, otherwise],
        ExprKind::Lambda(def) => defaults(def).chain(def.body.iter().flat_map(operands)).collect(),
        _ => Vec::new(),
    }
}

fn fields(pieces: &[FStringPart]) -> Vec<&Expr> {
    let mut values = Vec::new();
    for piece in pieces {
        if let FStringPart::Field { value, spec, .. } = piece {
            values.push(value);
            values.extend(fields(spec));
        }
    }
    values
}
