//! Comprehensions and generator expressions.

use std::rc::Rc;

use tpulab_syntax::ast::{Comprehension, ComprehensionKind, Expr};

use super::{
    Evaluator, Frame, Generator, ScopeKind,
    loops::{Laps, LoopBody},
};
use crate::{BoxFuture, Dict, Res, Value};

/// The part of a comprehension that is left to do for one item.
#[derive(Clone, Copy)]
pub(super) struct Clauses<'a> {
    comprehension: &'a Comprehension,
    /// The `for` clause that has just bound its target.
    index: usize,
    /// How many of that clause's conditions have been passed.
    passed: usize,
    /// The collection being built; `None` for a generator.
    result: &'a Value,
}

impl Evaluator {
    pub(super) async fn comprehension(&self, comprehension: &Rc<Comprehension>) -> Res<Value> {
        let Some(first) = comprehension.clauses.first() else { return Ok(Value::None) };
        let iterator = self.iterator(&first.iterable).await?;
        let inner = self.within(ScopeKind::Comprehension);
        let result = match comprehension.kind {
            ComprehensionKind::List => Value::list([]),
            ComprehensionKind::Set => Value::Set(Dict::default()),
            ComprehensionKind::Dict => Value::Dict(Dict::default()),
            ComprehensionKind::Generator => {
                let function = self.frame.function.clone();
                let frame = Rc::new(Frame {
                    function,
                    receiver: self.frame.receiver.clone(),
                    ..Frame::default()
                });
                let (inner, comprehension) =
                    (Evaluator { frame: frame.clone(), ..inner }, comprehension.clone());
                return Ok(Generator::start(&self.vm, frame, async move {
                    let clauses = Clauses {
                        comprehension: &comprehension,
                        index: 0,
                        passed: 0,
                        result: &Value::None,
                    };
                    inner.clause_loop(clauses, iterator).await
                }));
            }
        };
        inner
            .clause_loop(Clauses { comprehension, index: 0, passed: 0, result: &result }, iterator)
            .await?;
        Ok(result)
    }

    async fn clause_loop(&self, clauses: Clauses<'_>, iterator: Value) -> Res<()> {
        let clause = &clauses.comprehension.clauses[clauses.index];
        let laps = Laps::For { target: &clause.target, iterator, site: &clause.iterable };
        self.run_loop(laps, LoopBody::Clauses(clauses)).await.map(drop)
    }

    pub(super) fn clause_body<'a>(&'a self, clauses: Clauses<'a>) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            let Clauses { comprehension, index, passed, result } = clauses;
            if let Some(condition) = comprehension.clauses[index].conditions.get(passed) {
                return self.filter(condition, Clauses { passed: passed + 1, ..clauses }).await;
            }
            if let Some(next) = comprehension.clauses.get(index + 1) {
                let iterator = self.iterator(&next.iterable).await?;
                return self
                    .clause_loop(Clauses { index: index + 1, passed: 0, ..clauses }, iterator)
                    .await;
            }
            match (result, self.eval(&comprehension.element).await?) {
                (Value::List(list), element) => list.push(&self.vm, element),
                (Value::Set(set), element) => {
                    self.vm.prepare_key(&element).await?;
                    set.insert(&self.vm, element, Value::None)?;
                }
                (Value::Dict(dict), Value::Tuple(pair)) => {
                    self.vm.prepare_key(&pair[0]).await?;
                    dict.insert(&self.vm, pair[0].clone(), pair[1].clone())?
                }
                (_, element) => drop(self.yield_value(element).await?),
            }
            Ok(())
        })
    }

    async fn filter(&self, condition: &Expr, rest: Clauses<'_>) -> Res<()> {
        match self.test(condition).await? {
            Some(true) => self.clause_body(rest).await,
            Some(false) => Ok(()),
            None => {
                let mut fork = self.vm.fork();
                fork.begin();
                fork.end(self.clause_body(rest).await)?;
                fork.skip();
                fork.finish().map(drop)
            }
        }
    }
}
