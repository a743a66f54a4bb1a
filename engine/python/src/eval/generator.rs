//! Generators: frames that their consumer resumes.

use std::{
    cell::{Cell, RefCell},
    future::{Future, poll_fn},
    rc::Rc,
    task::Poll,
};

use super::{Evaluator, Frame};
use crate::{
    BoxFuture, Next, Res, Signal, Slot, Value, Vm,
    exceptions::STOP_ITERATION,
    protocol::Iter,
    runtime_error,
    state::{Epoch, Reclaim, release},
    value_error,
};

/// What passes between a generator's frame and its consumer.
#[derive(Default)]
pub(super) struct Outbox {
    yielded: Cell<Option<Value>>,
    sent: Cell<Option<Res<Value>>>,
    /// The arm in which the frame was resumed. It cannot suspend inside a later one.
    resumed_in: Cell<Epoch>,
    /// What was yielded inside unknown branches.
    perhaps_yielded: RefCell<Vec<Value>>,
}

pub struct Generator {
    frame: Rc<Frame>,
    body: Cell<Option<BoxFuture<'static, ()>>>,
    is_running: Cell<bool>,
    /// A suspended frame cannot roll back. If these two disagree, an arm that resumed it was undone.
    resumptions: Cell<u64>,
    journalled_resumptions: Slot<crate::Maybe<u64>>,
}

impl Generator {
    pub(super) fn start(
        vm: &Vm,
        frame: Rc<Frame>,
        body: impl Future<Output = Res<()>> + 'static,
    ) -> Value {
        let generator = Rc::new(Generator {
            frame,
            body: Cell::new(Some(Box::pin(body))),
            is_running: Cell::new(false),
            resumptions: Cell::new(0),
            journalled_resumptions: Slot::default(),
        });
        let reclaim: Rc<dyn Reclaim> = generator.clone();
        vm.journal.track(Rc::downgrade(&reclaim));
        Value::Iterator(Rc::new(Iter::Generator(generator)))
    }

    /// The value of the `return` that ended it.
    pub(crate) fn returned(&self, vm: &Vm) -> Option<Value> {
        Some(self.frame.early_returns.take()).filter(|all| !all.is_empty()).map(|all| vm.join(all))
    }

    pub(crate) fn forget(&self, vm: &Vm) {
        self.journalled_resumptions.set(vm, crate::Maybe::Lost);
    }

    /// Runs to the next `yield`. The one that it is suspended at gives `sent`.
    pub(crate) async fn resume(self: Rc<Self>, vm: Vm, sent: Res<Value>) -> Res<Next> {
        if self.journalled_resumptions.get().known()? != self.resumptions.get() {
            return Err(Signal::Unknown);
        }
        if self.is_running.get() {
            return Err(value_error("generator already executing"));
        }
        if self.resumptions.get() == 0
            && sent.as_ref().is_ok_and(|sent| !sent.is_none() && !sent.is_unknown())
        {
            return Err(crate::type_error("can't send non-None value to a just-started generator"));
        }
        let Some(mut body) =
            self.body.take().filter(|_| sent.is_ok() || self.resumptions.get() > 0)
        else {
            return sent.map(|_| Next::Done);
        };
        let _active = vm.activate(self.frame.clone())?;
        self.resumptions.set(self.resumptions.get() + 1);
        self.journalled_resumptions.set(&vm, crate::Maybe::Known(self.resumptions.get()));
        let outbox = &self.frame.outbox;
        outbox.sent.set(Some(sent));
        outbox.resumed_in.set(vm.journal.arm_began());
        self.is_running.set(true);
        let yielded = poll_fn(|context| match body.as_mut().poll(context) {
            Poll::Ready(ending) => Poll::Ready(ending.map(|()| None)),
            Poll::Pending => {
                outbox.yielded.take().map_or(Poll::Pending, |value| Poll::Ready(Ok(Some(value))))
            }
        })
        .await;
        self.is_running.set(false);
        let yielded = match yielded {
            Err(signal) if signal.is(&STOP_ITERATION) => {
                return Err(runtime_error("generator raised StopIteration"));
            }
            other => other?,
        };
        let mut samples = outbox.perhaps_yielded.take();
        if samples.is_empty() {
            self.body.set(yielded.is_some().then_some(body));
            return Ok(yielded.map_or(Next::Done, Next::Item));
        }
        self.forget(&vm);
        samples.extend(yielded);
        Ok(Next::Unknown(vm.join(samples)))
    }
}

impl Reclaim for Generator {
    fn clear(&self) {
        release(self.body.take());
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Evaluator {
    pub(super) async fn yield_value(&self, value: Value) -> Res<Value> {
        let outbox = &self.frame.outbox;
        if self.vm.journal.arm_began() != outbox.resumed_in.get() {
            outbox.perhaps_yielded.borrow_mut().push(value);
            return Ok(self.vm.unknown());
        }
        outbox.sent.set(None);
        outbox.yielded.set(Some(value));
        poll_fn(|_| outbox.sent.take().map_or(Poll::Pending, Poll::Ready)).await
    }

    pub(super) async fn yield_from(&self, iterable: &tpulab_syntax::ast::Expr) -> Res<Value> {
        let iterator = self.iterator(iterable).await?;
        let mut sent = Ok(Value::None);
        loop {
            self.vm.spend(1)?;
            let next = match sent {
                Ok(Value::None | Value::Unknown(_)) => self.vm.next(&iterator).await?,
                Err(signal) if iterator.generator().is_none() => return Err(signal),
                sent => self.vm.resume(&iterator, sent).await?,
            };
            match next {
                Next::Item(item) => sent = self.yield_value(item).await,
                Next::Unknown(sample) => {
                    self.frame.outbox.perhaps_yielded.borrow_mut().push(sample);
                    return Ok(self.vm.unknown());
                }
                Next::Done => {
                    let returned = iterator.generator().and_then(|inner| inner.returned(&self.vm));
                    return Ok(returned.unwrap_or_default());
                }
            }
        }
    }
}
