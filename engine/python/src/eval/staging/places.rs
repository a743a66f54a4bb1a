//! The variables, attributes and items that a staged statement assigns.

use tpulab_syntax::{
    Span,
    ast::{Expr, ExprKind, Literal, Stmt, StmtKind},
};

use super::{
    Held, Jump,
    liveness::{Live, live_around},
    reads::{Names, add_reads},
};
use crate::{Res, eval::Evaluator};

/// What some statements do, as far as their text shows.
#[derive(Default)]
pub(super) struct Effects<'a> {
    /// Each target once, with its text.
    targets: Vec<(String, &'a Expr)>,
    /// Jumps that are not in a loop of their own.
    pub(super) breaks: bool,
    pub(super) continues: bool,
    pub(super) returns: bool,
}

/// The text of a target that names one place throughout.
fn path(target: &Expr) -> Option<String> {
    Some(match &target.kind {
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Attribute { value, name } => format!("{}.{name}", path(value)?),
        ExprKind::Subscript { value, index } => match &index.kind {
            ExprKind::Literal(Literal::Int(index)) => format!("{}[{index}]", path(value)?),
            ExprKind::Literal(Literal::Str(key)) => format!("{}['{key}']", path(value)?),
            _ => format!("{}[{}]", path(value)?, path(index)?),
        },
        _ => return None,
    })
}

impl<'a> Effects<'a> {
    pub(super) fn of(target: Option<&'a Expr>, blocks: &[&'a [Stmt]]) -> Effects<'a> {
        let mut effects = Effects::default();
        target.into_iter().for_each(|target| effects.add_target(target));
        blocks.iter().for_each(|block| effects.add_block(block));
        effects
    }

    fn add_target(&mut self, target: &'a Expr) {
        match (&target.kind, path(target)) {
            (ExprKind::Tuple(inner) | ExprKind::List(inner), _) => {
                inner.iter().for_each(|target| self.add_target(target));
            }
            (ExprKind::Starred(inner), _) => self.add_target(inner),
            (_, Some(path)) if self.targets.iter().all(|(known, _)| *known != path) => {
                self.targets.push((path, target));
            }
            _ => {}
        }
    }

    fn add_block(&mut self, block: &'a [Stmt]) {
        for statement in block {
            match &statement.kind {
                StmtKind::Break => self.breaks = true,
                StmtKind::Continue => self.continues = true,
                StmtKind::Return(_) => self.returns = true,
                StmtKind::Assign { targets, .. } => {
                    targets.iter().for_each(|it| self.add_target(it))
                }
                StmtKind::AugAssign { target, .. } | StmtKind::AnnAssign { target, .. } => {
                    self.add_target(target);
                }
                StmtKind::If { body, orelse, .. } => {
                    [body, orelse].into_iter().for_each(|block| self.add_block(block));
                }
                StmtKind::While { body, orelse, .. } => self.add_loop(body, orelse),
                StmtKind::For { target, body, orelse, .. } => {
                    self.add_target(target);
                    self.add_loop(body, orelse);
                }
                StmtKind::With { items, body } => {
                    items.iter().flat_map(|item| &item.target).for_each(|it| self.add_target(it));
                    self.add_block(body);
                }
                StmtKind::Match { cases, .. } => {
                    cases.iter().for_each(|it| self.add_block(&it.body))
                }
                StmtKind::Try(parts) => {
                    let handlers = parts.handlers.iter().map(|handler| &handler.body);
                    let blocks = handlers.chain([&parts.body, &parts.orelse, &parts.finally]);
                    blocks.for_each(|block| self.add_block(block));
                }
                _ => {}
            }
        }
    }

    fn add_loop(&mut self, body: &'a [Stmt], orelse: &'a [Stmt]) {
        let outer = (self.breaks, self.continues);
        self.add_block(body);
        (self.breaks, self.continues) = outer;
        self.add_block(orelse);
    }
}

/// The targets that go through a staged statement's node, and those that only its inside uses.
pub(super) struct Places<'a> {
    evaluator: &'a Evaluator,
    /// The names of the parts of a state: a [`Jump`]'s, then one for each of `carried`.
    pub(super) names: Vec<String>,
    /// With whether it outlives the function.
    carried: Vec<(&'a Expr, bool)>,
    /// With their values before the statement.
    temporaries: Vec<(&'a Expr, Held)>,
}

impl Evaluator {
    /// Around the statement of this function that holds `span`.
    pub(super) fn liveness(&self, span: Span) -> Res<Live> {
        let Some(function) = &self.frame.function else { return Ok(Live::default()) };
        let Span { start, end } = function.def.span;
        self.vm.spend(u64::from(end.saturating_sub(start)))?;
        Ok(live_around(&function.def.body, span))
    }

    pub(super) async fn places<'a>(
        &'a self,
        effects: &Effects<'a>,
        live: &Names,
    ) -> Res<Places<'a>> {
        let names = Jump::NAMES.map(String::from).to_vec();
        let mut places =
            Places { evaluator: self, names, carried: Vec::new(), temporaries: Vec::new() };
        let is_assigned = |name: &str| effects.targets.iter().any(|(path, _)| path == name);
        for (path, target) in &effects.targets {
            let (is_carried, outlives) = if let ExprKind::Name(name) = &target.kind {
                let is_own = std::ptr::eq(self.scope.owner(name), &*self.scope);
                (!is_own || live.contains(name), !is_own)
            } else {
                let mut supports = Names::default();
                add_reads(target, &mut supports);
                if supports.iter().any(|name| is_assigned(name)) {
                    continue;
                }
                (true, true)
            };
            if is_carried {
                places.names.push(path.clone());
                places.carried.push((target, outlives));
            } else {
                places.temporaries.push((target, self.held_at(target).await?));
            }
        }
        Ok(places)
    }

    async fn held_at(&self, place: &Expr) -> Res<Held> {
        match self.eval(place).await {
            Err(signal) if signal.is_exception() => Ok(Held::Unbound),
            value => value.map(Held::Value),
        }
    }

    async fn put(&self, place: &Expr, held: &Held) -> Res<()> {
        match (held, self.held_at(place).await?) {
            (Held::Value(new), Held::Value(old)) if new.same(&old) => Ok(()),
            (Held::Value(value) | Held::Mark(value), _) => self.assign(place, value.clone()).await,
            (_, Held::Value(_)) => self.delete(std::slice::from_ref(place)).await,
            _ => Ok(()),
        }
    }
}

impl Places<'_> {
    /// The state on a path that has ended with `jump`.
    pub(super) async fn read(&self, jump: &Jump) -> Res<Vec<Held>> {
        let has_returned =
            jump.exits.returns && !(jump.may_go_on || jump.exits.breaks || jump.exits.continues);
        let mut state = jump.state().to_vec();
        for (place, outlives) in &self.carried {
            state.push(match self.evaluator.held_at(place).await? {
                _ if has_returned && !outlives => Held::Unused,
                Held::Unbound if !jump.may_go_on => Held::Unused,
                held => held,
            });
        }
        Ok(state)
    }

    pub(super) async fn write(&self, state: &[Held]) -> Res<()> {
        let carried = self.carried.iter().map(|(place, _)| *place);
        let temporaries = self.temporaries.iter().map(|(place, held)| (*place, held));
        for (place, held) in carried.zip(state.iter().skip(Jump::NAMES.len())).chain(temporaries) {
            self.evaluator.put(place, held).await?;
        }
        Ok(())
    }
}
