//! The `with` statement.

use tpulab_syntax::ast::{Stmt, WithItem};

use super::{Evaluator, Flow};
use crate::{BoxFuture, Res, Signal, Value, type_error};

impl crate::Vm {
    /// What the libraries enter in place of a context manager that a check cannot follow.
    pub fn unknown_context_manager(&self, unknown: &Value) -> Option<Value> {
        self.library.unknown_context_manager(self, unknown)
    }
}

impl Evaluator {
    pub(super) fn with_statement<'a>(
        &'a self,
        items: &'a [WithItem],
        body: &'a [Stmt],
    ) -> BoxFuture<'a, Flow> {
        Box::pin(async move {
            let Some((item, inner)) = items.split_first() else { return self.block(body).await };
            let managers = self.eval(&item.context).await?;
            let Value::OneOf(managers) = &managers else {
                return self.vm.with_cleanup(self.manage(&managers, item, inner, body)).await;
            };
            let mut fork = self.vm.fork();
            for manager in managers.iter() {
                fork.begin();
                fork.end(self.vm.with_cleanup(self.manage(manager, item, inner, body)).await)?;
            }
            Ok(self.frame.join_flows(fork.finish()?))
        })
    }

    async fn manage(
        &self,
        manager: &Value,
        item: &WithItem,
        inner: &[WithItem],
        body: &[Stmt],
    ) -> Res<Flow> {
        let vm = &self.vm;
        self.frame.site.set(item.context.span);
        let stand_in = manager.is_unknown().then(|| vm.unknown_context_manager(manager)).flatten();
        let manager = stand_in.as_ref().unwrap_or(manager);
        let Some(entered) = vm.or_unknown_option(vm.special(manager, "__enter__", []).await)?
        else {
            let name = manager.type_name();
            return Err(type_error(format!(
                "'{name}' object does not support the context manager protocol"
            )));
        };
        let suppression = self.expect_suppressed(manager);
        let result = async {
            if let Some(target) = &item.target {
                self.assign(target, entered).await?;
            }
            self.with_statement(inner, body).await
        }
        .await;
        drop(suppression);
        let (flow, exception) = match result {
            Ok(flow) => (flow, None),
            Err(signal) => (Flow::Next, Some(vm.exception_of(signal)?)),
        };
        exception.iter().for_each(|raised| vm.note_caught(raised, true));
        self.frame.site.set(item.context.span);
        let verdict = vm.special(manager, "__exit__", vm.exception_info(exception.clone())).await;
        let verdict = vm.if_known(verdict)?.flatten().unwrap_or_default();
        match exception {
            Some(raised) if vm.if_known(vm.truth(&verdict).await)? != Some(true) => {
                Err(Signal::Raise(raised))
            }
            _ => Ok(flow),
        }
    }
}
