//! Staged `if`, conditional expressions, `and` and `or`, and what follows a staged jump.

use std::cell::Cell;

use tpulab_syntax::{
    Span,
    ast::{CompareOp, Expr, Stmt},
};

use super::{EXPRESSION, GOES_ON, Held, Jump, Stager, places::Effects};
use crate::{
    BoxFuture, Res, Value,
    eval::{Evaluator, Exits, Flow},
    not_emulated, value_error,
};

/// One arm of a staged statement.
enum Arm<'a> {
    Block(&'a [Stmt]),
    /// The paths that have jumped already.
    Jumped(Jump),
}

impl Evaluator {
    pub(in crate::eval) fn staged_if<'a>(
        &'a self,
        stager: &'static dyn Stager,
        (test, condition): (&Expr, Value),
        arms: [&'a [Stmt]; 2],
    ) -> BoxFuture<'a, Flow> {
        let span = test.span;
        Box::pin(async move { self.branch(stager, &condition, span, arms.map(Arm::Block)).await })
    }

    /// Evaluates the `rest` of a block for the paths that a staged statement has let go on.
    pub(in crate::eval) fn after_staged_jump<'a>(
        &'a self,
        rest: &'a [Stmt],
    ) -> BoxFuture<'a, Flow> {
        Box::pin(async move {
            let mut jump = self.jump_after(Ok(Flow::Next))?;
            if let (Some(last), Some(stager), true) = (rest.last(), self.stager(), jump.may_go_on) {
                let goes_on =
                    self.vm.compare(CompareOp::Equal, &jump.code, &GOES_ON.into()).await?;
                let jumped = Jump { may_go_on: false, ..jump };
                let arms =
                    [Arm::Block(rest), Arm::Jumped(jumped.certain().map_or(jumped, Jump::of))];
                jump = self.jump_after(self.branch(stager, &goes_on, last.span, arms).await)?;
            }
            // AutoGraph pairs a `return` only with the rest of its own block.
            if jump.exits.returns && jump.certain().is_none() {
                return Err(value_error("the else branch must also have a return statement."));
            }
            Ok(self.flow_of(jump))
        })
    }

    /// `span` lies in the statement after which the arms meet again.
    async fn branch(
        &self,
        stager: &dyn Stager,
        condition: &Value,
        span: Span,
        arms: [Arm<'_>; 2],
    ) -> Res<Flow> {
        let blocks =
            arms.each_ref().map(|arm| if let Arm::Block(block) = arm { *block } else { &[] });
        let (effects, mut live) = (Effects::of(None, &blocks), self.liveness(span)?);
        let has_jumped =
            |how: fn(Exits) -> bool| matches!(&arms[1], Arm::Jumped(it) if how(it.exits));
        if effects.breaks || has_jumped(|exits| exits.breaks) {
            live.after.extend(live.after_break);
        }
        if effects.continues || has_jumped(|exits| exits.continues) {
            live.after.extend(live.after_continue);
        }
        let places = self.places(&effects, &live.after).await?;
        let initial = places.read(&Jump::of(Flow::Next)).await?;
        let (exits, may_go_on, site) =
            (Cell::new(Exits::default()), Cell::new(false), self.frame.site.get());
        let take = async |holds: bool| {
            places.write(&initial).await?;
            let jump = match &arms[usize::from(!holds)] {
                Arm::Block(block) => self.jump_after(self.block(block).await)?,
                Arm::Jumped(jump) => jump.clone(),
            };
            exits.set(exits.get().or(jump.exits));
            may_go_on.set(may_go_on.get() || jump.may_go_on);
            let state = places.read(&jump).await;
            self.frame.site.set(site);
            state
        };
        self.frame.site.set(site);
        let state = stager
            .branch(&self.vm, condition, &places.names, &|holds| Box::pin(take(holds)))
            .await?;
        places.write(&state).await?;
        let jump = Jump { exits: exits.get(), may_go_on: may_go_on.get(), ..Jump::of(Flow::Next) };
        Ok(self.flow_of(jump.with_state(&state)))
    }

    /// The value of one expression or the other. `None` stands for the condition itself.
    pub(in crate::eval) fn staged_choice<'a>(
        &'a self,
        stager: &'static dyn Stager,
        condition: Value,
        arms: [Option<&'a Expr>; 2],
    ) -> BoxFuture<'a, Value> {
        Box::pin(async move {
            let take = async |holds: bool| {
                Ok(vec![Held::Value(match arms[usize::from(!holds)] {
                    Some(arm) => self.eval(arm).await?,
                    None => condition.clone(),
                })])
            };
            let names = [EXPRESSION.into()];
            let mut state =
                stager.branch(&self.vm, &condition, &names, &|holds| Box::pin(take(holds))).await?;
            match state.pop() {
                Some(Held::Value(value)) => Ok(value),
                _ => Err(not_emulated("this conditional expression")),
            }
        })
    }
}
