//! Prints a tree on one line, fully bracketed, so that a test can state it.

use tpulab_syntax::ast::{Argument, Expr, ExprKind, FStringPart, Literal, Stmt, StmtKind};

/// The outline of a program that has no syntax error.
#[track_caller]
pub fn outline(source: &str) -> String {
    let module = tpulab_syntax::parse(source);
    assert_eq!(module.errors, [], "in {source:?}");
    block(&module.body)
}

pub fn block(statements: &[Stmt]) -> String {
    statements.iter().map(statement).collect::<Vec<_>>().join("; ")
}

fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(" ")
}

fn optional(value: Option<&Expr>) -> String {
    value.map_or("_".into(), expression)
}

fn statement(statement: &Stmt) -> String {
    let show = expression;
    match &statement.kind {
        StmtKind::Expr(value) => show(value),
        StmtKind::Assign { targets, value } => format!("{} = {}", list(targets, show), show(value)),
        StmtKind::AugAssign { target, op, value } => {
            format!("{} {op:?}= {}", show(target), show(value))
        }
        StmtKind::AnnAssign { target, annotation, value } => {
            format!("{}: {} = {}", show(target), show(annotation), optional(value.as_ref()))
        }
        StmtKind::Delete(targets) => format!("del {}", list(targets, show)),
        StmtKind::Return(value) => format!("return {}", optional(value.as_ref())),
        StmtKind::Raise { exception, cause } => {
            format!("raise {} {}", optional(exception.as_ref()), optional(cause.as_ref()))
        }
        StmtKind::Assert { test, message } => {
            format!("assert {} {}", show(test), optional(message.as_ref()))
        }
        StmtKind::Import(names) => format!("import {}", list(names, |item| item.name.to_string())),
        StmtKind::ImportFrom { module, names } => {
            format!("from {module} [{}]", list(names, |item| item.name.to_string()))
        }
        StmtKind::If { test, body, orelse } | StmtKind::While { test, body, orelse } => {
            let keyword =
                if matches!(statement.kind, StmtKind::If { .. }) { "if" } else { "while" };
            format!("{keyword} {} {{{}}} {{{}}}", show(test), block(body), block(orelse))
        }
        StmtKind::For { target, iterable, body, orelse } => {
            format!(
                "for {} {} {{{}}} {{{}}}",
                show(target),
                show(iterable),
                block(body),
                block(orelse)
            )
        }
        StmtKind::Try(parts) => {
            let handlers = list(&parts.handlers, |handler| {
                let name = handler.name.as_deref().unwrap_or("_");
                format!(
                    "except {} {name} {{{}}}",
                    optional(handler.class.as_ref()),
                    block(&handler.body)
                )
            });
            let (orelse, finally) = (block(&parts.orelse), block(&parts.finally));
            format!("try {{{}}} {handlers} {{{orelse}}} {{{finally}}}", block(&parts.body))
        }
        StmtKind::With { items, body } => {
            let items = list(items, |item| {
                format!("{} as {}", show(&item.context), optional(item.target.as_ref()))
            });
            format!("with {items} {{{}}}", block(body))
        }
        StmtKind::Function { decorators, def } => {
            format!("def {} [{}] {{{}}}", def.name, list(decorators, show), block(&def.body))
        }
        StmtKind::Class(class) => {
            format!(
                "class {} [{}] {{{}}}",
                class.name,
                list(&class.bases, argument),
                block(&class.body)
            )
        }
        StmtKind::Magic { text, target } => {
            format!("{} <- {text}", target.as_deref().unwrap_or("_"))
        }
        StmtKind::Match { binds, .. } => format!("match[{}]", binds.join(" ")),
        StmtKind::Unsupported { what, binds } => format!("{what}?[{}]", binds.join(" ")),
        StmtKind::Invalid { binds } => format!("invalid[{}]", binds.join(" ")),
        other => format!("{other:?}"),
    }
}

fn argument(argument: &Argument) -> String {
    match argument {
        Argument::Positional(value) => expression(value),
        Argument::Keyword(name, value) => format!("{name}={}", expression(value)),
        Argument::Unpack(value) => format!("*{}", expression(value)),
        Argument::UnpackKeywords(value) => format!("**{}", expression(value)),
    }
}

fn formatted(part: &FStringPart) -> String {
    match part {
        FStringPart::Text(text) => format!("{text:?}"),
        FStringPart::Field { value, conversion, spec } => {
            format!(
                "{{{}!{}:{}}}",
                expression(value),
                conversion.unwrap_or('_'),
                list(spec, formatted)
            )
        }
    }
}

fn expression(value: &Expr) -> String {
    let show = expression;
    match &value.kind {
        ExprKind::Literal(Literal::Int(number)) => number.to_string(),
        ExprKind::Literal(Literal::Str(text)) => format!("{text:?}"),
        ExprKind::Literal(other) => format!("{other:?}"),
        ExprKind::Name(name) => name.to_string(),
        ExprKind::FString(parts) => format!("f({})", list(parts, formatted)),
        ExprKind::Tuple(items) => format!("(tuple {})", list(items, show)),
        ExprKind::List(items) => format!("[{}]", list(items, show)),
        ExprKind::Set(items) => format!("(set {})", list(items, show)),
        ExprKind::Dict(entries) => {
            format!(
                "{{{}}}",
                list(entries, |(key, value)| format!("{}:{}", optional(key.as_ref()), show(value)))
            )
        }
        ExprKind::Comprehension(parts) => {
            let clauses = list(&parts.clauses, |clause| {
                let conditions = list(&clause.conditions, show);
                format!("for {} {} [{conditions}]", show(&clause.target), show(&clause.iterable))
            });
            format!("({:?} {} {clauses})", parts.kind, show(&parts.element))
        }
        ExprKind::Starred(value) => format!("(* {})", show(value)),
        ExprKind::Attribute { value, name } => format!("{}.{name}", show(value)),
        ExprKind::Subscript { value, index } => format!("{}[{}]", show(value), show(index)),
        ExprKind::Slice { start, stop, step } => {
            [start, stop, step].map(|bound| optional(bound.as_deref())).join(":")
        }
        ExprKind::Call { callee, arguments } => {
            format!("{}({})", show(callee), list(arguments, argument))
        }
        ExprKind::Unary { op, operand } => format!("({op:?} {})", show(operand)),
        ExprKind::Binary { op, left, right } => format!("({op:?} {} {})", show(left), show(right)),
        ExprKind::Logical { op, left, right } => format!("({op:?} {} {})", show(left), show(right)),
        ExprKind::Compare { first, rest } => {
            format!(
                "({} {})",
                show(first),
                list(rest, |(op, value)| format!("{op:?} {}", show(value)))
            )
        }
        ExprKind::Conditional { test, then, otherwise } => {
            format!("(if {} {} {})", show(test), show(then), show(otherwise))
        }
        ExprKind::Lambda(def) => format!("(lambda {})", block(&def.body)),
        ExprKind::Named { name, value } => format!("({name} := {})", show(value)),
        ExprKind::Yield(value) => format!("(yield {})", optional(value.as_deref())),
        ExprKind::YieldFrom(value) => format!("(yield from {})", show(value)),
        ExprKind::Imaginary(number) => format!("{number}j"),
        ExprKind::Unsupported(what) => format!("{what}?"),
        ExprKind::Invalid => "invalid".into(),
    }
}

#[track_caller]
pub fn assert_outlines(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(outline(source), *expected, "in {source:?}");
    }
}
