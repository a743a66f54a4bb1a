//! The names that a statement reads and changes, which decide whether two may swap places.

use tpulab_syntax::{
    ast::{Expr, ExprKind, Stmt, StmtKind},
    walk,
};

use super::{Program, call::Call, name_of, root_name};

/// Calls that change how every later layer or variable is made.
const GLOBAL_SETTINGS: [&str; 6] = [
    "clear_session",
    "set_floatx",
    "set_global_policy",
    "set_policy",
    "set_random_seed",
    "set_seed",
];

#[derive(Default)]
pub(crate) struct Effects<'a> {
    pub reads: Vec<&'a str>,
    /// Names that it binds, or whose object it may mutate.
    pub changes: Vec<&'a str>,
    /// It may jump, or do things that its names do not show.
    is_barrier: bool,
}

impl Effects<'_> {
    pub fn commute_with(&self, other: &Effects) -> bool {
        let disturbs = |first: &Effects, second: &Effects| {
            let is_used = |name| second.reads.contains(name) || second.changes.contains(name);
            first.is_barrier || first.changes.iter().any(is_used)
        };
        !disturbs(self, other) && !disturbs(other, self)
    }
}

/// The names that a statement binds itself, apart from its blocks.
pub(crate) fn bound_by(statement: &Stmt) -> Vec<&str> {
    match &statement.kind {
        StmtKind::Import(names) | StmtKind::ImportFrom { names, .. } => names
            .iter()
            .filter_map(|import| import.alias.as_deref().or(import.name.split('.').next()))
            .collect(),
        StmtKind::Function { def, .. } => vec![&def.name],
        StmtKind::Class(class) => vec![&class.name],
        StmtKind::Try(attempt) => {
            attempt.handlers.iter().filter_map(|handler| handler.name.as_deref()).collect()
        }
        StmtKind::Magic { target, .. } => target.as_deref().into_iter().collect(),
        _ => assigned(statement).into_iter().filter_map(name_of).collect(),
    }
}

/// A statement's targets, with tuples taken apart.
fn assigned(statement: &Stmt) -> Vec<&Expr> {
    let (mut pending, mut single) = (walk::targets(statement), Vec::new());
    while let Some(target) = pending.pop() {
        match &target.kind {
            ExprKind::Tuple(items) | ExprKind::List(items) => pending.extend(items),
            ExprKind::Starred(inner) => pending.push(inner),
            _ => single.push(target),
        }
    }
    single
}

impl<'a> Program<'a> {
    /// What running `statement` may do, with the functions and classes that it names.
    pub fn effects(&self, statement: &'a Stmt) -> Effects<'a> {
        let mut effects = Effects::default();
        self.gather(statement, false, &mut effects);
        let mut followed = 0;
        while let Some(&name) = effects.reads.get(followed) {
            followed += 1;
            for place in &self.places {
                let body = match &place.statement.kind {
                    StmtKind::Function { def, .. } if &*def.name == name => &def.body,
                    StmtKind::Class(class) if &*class.name == name => &class.body,
                    // A lambda reads its names when it is called.
                    StmtKind::Assign {
                        value: Expr { kind: ExprKind::Lambda(def), .. }, ..
                    } if bound_by(place.statement).contains(&name) => &def.body,
                    _ => continue,
                };
                body.iter().for_each(|inner| self.gather(inner, true, &mut effects));
            }
        }
        effects
    }

    fn gather(&self, statement: &'a Stmt, is_called: bool, effects: &mut Effects<'a>) {
        let function = self.place(statement.span).and_then(|place| place.function);
        let locals = function.filter(|_| is_called).map(|def| &def.bindings.locals[..]);
        let is_shared = |name: &&str| !locals.unwrap_or_default().iter().any(|own| &**own == *name);

        let mut changes = bound_by(statement);
        changes.extend(assigned(statement).into_iter().filter_map(root_name));
        changes.extend(self.mutated_by(statement));
        let mut parts = Vec::new();
        for expression in walk::targets(statement).into_iter().chain(walk::operands(statement)) {
            walk::flatten(expression, &mut parts);
        }
        for part in parts {
            match &part.kind {
                ExprKind::Name(name)
                    if is_shared(&&**name) && !effects.reads.contains(&&**name) =>
                {
                    effects.reads.push(name);
                }
                ExprKind::Named { name, .. } => changes.push(name),
                ExprKind::Attribute { name, .. } if GLOBAL_SETTINGS.contains(&&**name) => {
                    effects.is_barrier = true;
                }
                ExprKind::Invalid | ExprKind::Unsupported(_) => effects.is_barrier = true,
                _ => {}
            }
        }
        effects.changes.extend(changes.into_iter().filter(is_shared));
        effects.is_barrier |= match &statement.kind {
            StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue => !is_called,
            StmtKind::ImportFrom { names, .. } => names.is_empty(),
            StmtKind::Magic { .. }
            | StmtKind::Match { .. }
            | StmtKind::Unsupported { .. }
            | StmtKind::Invalid { .. } => true,
            _ => false,
        };
        if is_called || !matches!(statement.kind, StmtKind::Function { .. }) {
            for inner in walk::blocks(statement).into_iter().flatten() {
                self.gather(inner, is_called, effects);
            }
        }
    }

    /// A call whose result is dropped is there for its effect: on its object, or else, as with
    /// `np.random.shuffle(x)`, on its arguments.
    fn mutated_by(&self, statement: &'a Stmt) -> Vec<&'a str> {
        let StmtKind::Expr(expression) = &statement.kind else { return Vec::new() };
        let Some(call) = Call::of(expression).filter(|call| call.name() != "print") else {
            return Vec::new();
        };
        let is_object = |name: &&str| {
            *name == "self"
                || self.binding(name, call.span).is_some_and(|place| {
                    !matches!(
                        place.statement.kind,
                        StmtKind::Import(_) | StmtKind::ImportFrom { .. }
                    )
                })
        };
        match call.receiver().and_then(root_name).filter(is_object) {
            Some(object) if call.name() != "shuffle" => vec![object],
            _ => call.arguments.iter().map(walk::value_of).filter_map(name_of).collect(),
        }
    }
}
