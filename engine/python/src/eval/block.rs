//! Blocks, which a check carries through early exits and through failures.

use tpulab_syntax::ast::{Stmt, StmtKind};

use super::{Evaluator, Exits, Flow, Fork};
use crate::{BoxFuture, Res, Signal, exceptions::STOP_ITERATION, state::Changes};

impl Evaluator {
    pub(super) fn block<'a>(&'a self, block: &'a [Stmt]) -> BoxFuture<'a, Flow> {
        Box::pin(async move {
            let exited_before = self.frame.partial_exits.take();
            let result = self.statements(block).await;
            self.frame.add_exits(exited_before);
            result
        })
    }

    /// Once some path has jumped away, the rest of the block is something that may not happen.
    async fn statements(&self, block: &[Stmt]) -> Res<Flow> {
        let mut remainders = Remainders(Vec::new());
        let mut result = Ok(Flow::Next);
        for (index, statement) in block.iter().enumerate() {
            self.frame.site.set(statement.span);
            result = match self.statement(statement).await {
                Err(signal) => self.recover(statement, signal),
                flow => flow,
            };
            if !matches!(result, Ok(Flow::Next)) {
                break;
            }
            if self.has_pending_jump() {
                return self.after_staged_jump(&block[index + 1..]).await;
            }
            if self.frame.partial_exits.get().any() {
                let unchanged = || [Vec::new(), vec![Changes::default()]];
                let [going_on, jumped] = self.frame.parted.take().unwrap_or_else(unchanged);
                remainders
                    .0
                    .push((self.vm.remainder(going_on, jumped), self.frame.partial_exits.take()));
            }
        }
        if remainders.0.is_empty() {
            return result;
        }
        while let Some((mut remainder, exits)) = remainders.0.pop() {
            self.frame.add_exits(exits);
            remainder.end(result)?;
            let flow = remainder.finish()?.pop();
            result = Ok(match flow {
                Some(Flow::Next) => Flow::Next,
                // Every path has jumped, and the one that jumped least says where to go on.
                flow => {
                    self.frame.join_flows(flow.into_iter().chain(self.frame.least_exit()).collect())
                }
            });
        }
        result
    }

    /// A check carries on past a statement that it cannot follow, and past a failure that the
    /// program neither asks for nor catches: that may be a gap in our model, not in the program.
    fn recover(&self, statement: &Stmt, signal: Signal) -> Res<Flow> {
        let vm = &self.vm;
        let signal = vm.locate(signal);
        let unknown = match &signal {
            _ if !vm.is_check() => return Err(signal),
            Signal::Raise(exception) => {
                let is_meant = vm.is_deliberate(exception) || signal.is(&STOP_ITERATION);
                if is_meant || vm.would_catch(&exception.class).is_some() {
                    return Err(signal);
                }
                vm.unknown_because(format!("this fails with {}", vm.describe_exception(exception)))
            }
            _ => vm.or_unknown(Err(signal), [])?,
        };
        match &statement.kind {
            StmtKind::Return(_) => return Ok(Flow::Return(unknown)),
            StmtKind::Assign { targets, .. } => {
                targets.iter().for_each(|target| self.forget_target(target, &unknown));
            }
            StmtKind::AugAssign { target, .. } | StmtKind::AnnAssign { target, .. } => {
                self.forget_target(target, &unknown);
            }
            StmtKind::Function { def, .. } => self.store(&def.name, unknown),
            StmtKind::Class(class) => self.store(&class.name, unknown),
            _ => {}
        }
        Ok(Flow::Next)
    }
}

/// Arms that enclose one another, and so must close from the last.
struct Remainders<'a>(Vec<(Fork<'a, Flow>, Exits)>);

impl Drop for Remainders<'_> {
    fn drop(&mut self) {
        while self.0.pop().is_some() {}
    }
}
