//! Loops. A check follows a loop while that is cheap, and then summarises the remaining laps.

use tpulab_syntax::ast::{Expr, ExprKind, Literal, Stmt};

use super::{Evaluator, Exits, Flow, comprehension::Clauses};
use crate::{BoxFuture, Join, Next, Res, Value};

/// A check stops following a loop that has run this many laps and spent this many steps.
const PATIENCE: [(u64, u64); 4] = [(512, 0), (10, 1_500), (4, 6_000), (2, 20_000)];
/// Each summary lap sees what the one before made unknown, until nothing more is lost.
pub(super) const SUMMARY_LAPS: usize = 6;

pub(super) enum Laps<'a> {
    While(&'a Expr),
    For { target: &'a Expr, iterator: Value, site: &'a Expr },
}

pub(super) enum LoopBody<'a> {
    Block(&'a [Stmt]),
    Clauses(Clauses<'a>),
}

pub(super) enum LoopEnd {
    Exhausted,
    /// Exhausted on some paths, broken out of on others.
    Either,
    Left(Flow),
}

impl Evaluator {
    pub(super) fn while_statement<'a>(
        &'a self,
        test: &'a Expr,
        body: &'a [Stmt],
        orelse: &'a [Stmt],
    ) -> BoxFuture<'a, Flow> {
        if let Some(stager) = self.stager() {
            return self.traced_while(stager, test, [body, orelse]);
        }
        Box::pin(async move {
            let end = self.run_loop(Laps::While(test), LoopBody::Block(body)).await?;
            let is_endless =
                matches!(test.kind, ExprKind::Literal(Literal::Bool(true) | Literal::Int(1)));
            match end {
                LoopEnd::Exhausted if is_endless => {
                    Ok(self.frame.least_exit().unwrap_or(Flow::Next))
                }
                end => self.after_loop(end, orelse).await,
            }
        })
    }

    pub(super) fn for_statement<'a>(
        &'a self,
        target: &'a Expr,
        iterable: &'a Expr,
        body: &'a [Stmt],
        orelse: &'a [Stmt],
    ) -> BoxFuture<'a, Flow> {
        if let Some(stager) = self.stager() {
            return self.traced_for(stager, [target, iterable], [body, orelse]);
        }
        Box::pin(async move {
            let laps =
                Laps::For { target, iterator: self.iterator(iterable).await?, site: iterable };
            let end = self.run_loop(laps, LoopBody::Block(body)).await?;
            self.after_loop(end, orelse).await
        })
    }

    pub(super) async fn iterator(&self, iterable: &Expr) -> Res<Value> {
        let value = self.eval(iterable).await?;
        self.frame.site.set(iterable.span);
        self.vm.iterate(&value).await
    }

    async fn after_loop(&self, end: LoopEnd, orelse: &[Stmt]) -> Res<Flow> {
        match end {
            LoopEnd::Left(flow) => Ok(flow),
            LoopEnd::Exhausted => self.block(orelse).await,
            LoopEnd::Either => {
                let mut fork = self.vm.fork();
                fork.begin();
                fork.end(self.block(orelse).await)?;
                fork.skip();
                fork.finish()?.into_iter().for_each(|flow| self.frame.leave_partly(flow));
                Ok(Flow::Next)
            }
        }
    }

    pub(super) fn run_loop<'a>(
        &'a self,
        laps: Laps<'a>,
        body: LoopBody<'a>,
    ) -> BoxFuture<'a, LoopEnd> {
        Box::pin(async move {
            let exited_before = self.frame.partial_exits.take();
            let end = self.follow(&laps, &body).await;
            let returns = self.frame.partial_exits.replace(exited_before).returns;
            self.frame.add_exits(Exits { returns, ..Exits::default() });
            end
        })
    }

    async fn follow(&self, laps: &Laps<'_>, body: &LoopBody<'_>) -> Res<LoopEnd> {
        let vm = &self.vm;
        let spent_before = vm.spent.get();
        for lap in 0.. {
            vm.spend(1)?;
            let item = match self.advance(laps).await? {
                Next::Done if self.frame.partial_exits.get().breaks => {
                    return Ok(LoopEnd::Either);
                }
                Next::Done => break,
                Next::Unknown(sample) => return Box::pin(self.summarise(laps, body, sample)).await,
                Next::Item(item) => item,
            };
            let spent = vm.spent.get() - spent_before;
            let is_tired = vm.is_check()
                && PATIENCE.iter().any(|&(laps, steps)| lap >= laps && spent >= steps);
            if is_tired || self.frame.partial_exits.get().any() {
                return Box::pin(self.summarise(laps, body, vm.blur(&item))).await;
            }
            let flow = self.lap(laps, body, item).await?;
            let exits = self.frame.partial_exits.get();
            self.frame.partial_exits.set(Exits { continues: false, ..exits });
            match flow {
                Flow::Next | Flow::Continue => {}
                flow if exits.continues => self.frame.leave_partly(flow),
                Flow::Break => return Ok(LoopEnd::Left(Flow::Next)),
                flow if exits.breaks => {
                    self.frame.leave_partly(flow);
                    return Ok(LoopEnd::Left(Flow::Next));
                }
                flow => return Ok(LoopEnd::Left(flow)),
            }
        }
        Ok(LoopEnd::Exhausted)
    }

    /// Stands for any number of further laps, by forgetting whatever a lap changes.
    async fn summarise(&self, laps: &Laps<'_>, body: &LoopBody<'_>, sample: Value) -> Res<LoopEnd> {
        if let Laps::For { iterator, .. } = laps {
            self.vm.forget_data(iterator);
        }
        let mut may_break = self.frame.partial_exits.get().breaks;
        for _ in 0..SUMMARY_LAPS {
            let mut fork = self.vm.optional();
            fork.begin();
            fork.end(self.summary_lap(laps, body, &sample).await)?;
            fork.skip();
            let join = Join::new(&self.vm, true);
            for flow in fork.commit(&join)? {
                may_break |= matches!(flow, Flow::Break) || self.frame.partial_exits.get().breaks;
                self.frame.leave_partly(flow);
            }
            if !join.widened.get() {
                break;
            }
        }
        Ok(if may_break { LoopEnd::Either } else { LoopEnd::Exhausted })
    }

    async fn summary_lap(&self, laps: &Laps<'_>, body: &LoopBody<'_>, sample: &Value) -> Res<Flow> {
        let flow = self.lap(laps, body, sample.clone()).await?;
        if let (Laps::While(test), Flow::Next | Flow::Continue) = (laps, &flow) {
            // For its effects, such as those of `:=`.
            self.test(test).await?;
        }
        Ok(flow)
    }

    async fn advance(&self, laps: &Laps<'_>) -> Res<Next> {
        match laps {
            Laps::While(test) => Ok(match self.test(test).await? {
                Some(true) => Next::Item(Value::None),
                Some(false) => Next::Done,
                None => Next::Unknown(Value::None),
            }),
            Laps::For { iterator, site, .. } => {
                self.frame.site.set(site.span);
                self.vm.next(iterator).await
            }
        }
    }

    async fn lap(&self, laps: &Laps<'_>, body: &LoopBody<'_>, item: Value) -> Res<Flow> {
        if let Laps::For { target, .. } = laps {
            self.assign(target, item).await?;
        }
        match body {
            LoopBody::Block(block) => self.block(block).await,
            LoopBody::Clauses(clauses) => self.clause_body(*clauses).await.map(|()| Flow::Next),
        }
    }
}
