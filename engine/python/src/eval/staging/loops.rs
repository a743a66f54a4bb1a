//! The loops of a function that is being traced: staged, or else unrolled.

use std::cell::Cell;

use tpulab_syntax::ast::{CompareOp, Expr, ExprKind, Stmt, StmtKind};

use super::{BREAKS, GOES_ON, Held, Jump, RETURNS, StagedLoop, Stager, places::Effects};
use crate::{
    BoxFuture, Next, Res, Signal, Value,
    eval::{Evaluator, Exits, Flow},
    exceptions::NOT_IMPLEMENTED_ERROR,
    not_emulated,
};

const LEAVES_PYTHON_LOOP: &str = "break and return statements which depend on a TF condition are not \
    supported in Python for loops. Did you intend to make it a TF loop?";
const BECOMES_STAGED: &str = "The condition of while loop started as non-Tensor, then changed to \
    Tensor. This may happen either because variables changed type, or when a break or return \
    statement inside the loop depends on a Tensor condition. In both cases, changing to a TF loop \
    should remove the error.";

/// What decides whether a loop goes on.
enum Head<'a> {
    While(&'a Expr),
    For { target: &'a Expr, iterable: &'a Expr, items: Value },
}

fn unsupported(message: &str) -> Signal {
    Signal::Error(&NOT_IMPLEMENTED_ERROR, message.into())
}

impl Evaluator {
    pub(in crate::eval) fn traced_while<'a>(
        &'a self,
        stager: &'static dyn Stager,
        test: &'a Expr,
        [body, orelse]: [&'a [Stmt]; 2],
    ) -> BoxFuture<'a, Flow> {
        Box::pin(async move {
            let mut condition = stager.rehearse(&self.vm, Box::pin(self.eval(test))).await?;
            if self.stager_of(&condition).is_some() {
                return self.staged_loop(stager, Head::While(test), body, orelse).await;
            }
            while self.vm.truth(&condition).await? {
                if let Some(flow) = self.unrolled_lap(body, BECOMES_STAGED).await? {
                    return Ok(flow);
                }
                condition = self.eval(test).await?;
                if self.stager_of(&condition).is_some() {
                    return Err(unsupported(BECOMES_STAGED));
                }
            }
            self.block(orelse).await
        })
    }

    pub(in crate::eval) fn traced_for<'a>(
        &'a self,
        stager: &'static dyn Stager,
        [target, iterable]: [&'a Expr; 2],
        [body, orelse]: [&'a [Stmt]; 2],
    ) -> BoxFuture<'a, Flow> {
        Box::pin(async move {
            let items = self.eval(iterable).await?;
            self.frame.site.set(iterable.span);
            if stager.stages_items(&self.vm, &items) {
                let head = Head::For { target, iterable, items };
                return self.staged_loop(stager, head, body, orelse).await;
            }
            let iterator = self.vm.iterate(&items).await?;
            while let Next::Item(item) = self.vm.next(&iterator).await? {
                self.assign(target, item).await?;
                if let Some(flow) = self.unrolled_lap(body, LEAVES_PYTHON_LOOP).await? {
                    return Ok(flow);
                }
                self.frame.site.set(iterable.span);
            }
            self.block(orelse).await
        })
    }

    /// The loop's own flow, if the lap ends it. A graph cannot end a loop that Python runs.
    async fn unrolled_lap(&self, body: &[Stmt], refusal: &str) -> Res<Option<Flow>> {
        self.vm.spend(1)?;
        let jump = self.jump_after(self.block(body).await)?;
        match jump.certain() {
            Some(Flow::Break) => Ok(Some(Flow::Next)),
            flow @ Some(Flow::Return(_)) => Ok(flow),
            _ if jump.exits.breaks || jump.exits.returns => Err(unsupported(refusal)),
            _ => Ok(None),
        }
    }

    async fn staged_loop(
        &self,
        stager: &'static dyn Stager,
        head: Head<'_>,
        body: &[Stmt],
        orelse: &[Stmt],
    ) -> Res<Flow> {
        if !orelse.is_empty() {
            return Err(not_emulated("the `else` of a loop on a tensor"));
        }
        let (span, target, items) = match &head {
            Head::While(test) => (test.span, None, None),
            Head::For { target, iterable, items } => {
                (iterable.span, Some(*target), Some(items.clone()))
            }
        };
        let (effects, mut live) = (Effects::of(target, &[body]), self.liveness(span)?);
        live.after.extend(live.at_head);
        let places = self.places(&effects, &live.after).await?;
        let (may_leave, may_return) = (effects.breaks || effects.returns, Cell::new(false));
        let test = async |state: Vec<Held>| {
            places.write(&state).await?;
            let code = Jump::of(Flow::Next).with_state(&state).code;
            let goes_on = match may_leave {
                true => self.vm.compare(CompareOp::Less, &code, &BREAKS.into()).await?,
                false => true.into(),
            };
            match head {
                Head::While(test) if may_leave => {
                    self.staged_choice(stager, goes_on, [Some(test), None]).await
                }
                Head::While(test) => self.eval(test).await,
                Head::For { .. } => Ok(goes_on),
            }
        };
        let lap = async |state: Vec<Held>, item: Value| {
            places.write(&state).await?;
            if let Some(target) = target {
                self.assign(target, item).await?;
            }
            let jump = self.jump_after(self.block(body).await)?;
            may_return.set(jump.exits.returns);
            let state = places.read(&jump).await;
            self.frame.site.set(span);
            state
        };
        let mut initial = places.read(&Jump::of(Flow::Next)).await?;
        if !effects.returns {
            initial[1] = Held::Mark(Value::None);
        }
        let options = self.eval_or_none(loop_options(body)).await?;
        self.frame.site.set(span);
        let staged = StagedLoop {
            items,
            names: &places.names,
            initial,
            options,
            may_leave,
            test: &|state| Box::pin(test(state)),
            lap: &|state, item| Box::pin(lap(state, item)),
        };
        let state = stager.repeat(&self.vm, staged).await?;
        places.write(&state).await?;
        if !may_return.get() {
            return Ok(Flow::Next);
        }
        // Of the jumps that ended the last lap, only a return goes beyond the loop.
        let exits = Exits { returns: true, ..Exits::default() };
        let jump = Jump { exits, ..Jump::of(Flow::Next) }.with_state(&state);
        let has_returned = self.vm.compare(CompareOp::Equal, &jump.code, &RETURNS.into()).await?;
        let code = |holds| vec![Held::Mark(Value::Int(if holds { RETURNS } else { GOES_ON }))];
        let choose =
            |holds| -> BoxFuture<Vec<Held>> { Box::pin(std::future::ready(Ok(code(holds)))) };
        let mut chosen = stager.branch(&self.vm, &has_returned, &places.names, &choose).await?;
        chosen.push(jump.returned.clone());
        Ok(self.flow_of(jump.with_state(&chosen)))
    }
}

/// The directive that a loop's body may start with. It is known by its name, as in TensorFlow.
fn loop_options(body: &[Stmt]) -> Option<&Expr> {
    let StmtKind::Expr(call) = &body.first()?.kind else { return None };
    let ExprKind::Call { callee, .. } = &call.kind else { return None };
    let (ExprKind::Attribute { name, .. } | ExprKind::Name(name)) = &callee.kind else {
        return None;
    };
    (&**name == "set_loop_options").then_some(call)
}
