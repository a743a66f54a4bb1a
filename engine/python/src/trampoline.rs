//! Keeps Python's call stack on the heap, since overflowing the native one kills a wasm engine.
//!
//! Each call is a future. Its caller hands it to the driver and waits, instead of polling it, so
//! the native stack holds one frame's expressions however deep Python recurses. A future that is
//! pending for any other reason suspends the whole evaluation.

use std::{
    cell::Cell,
    future::{Future, poll_fn},
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use crate::{Res, Signal, exceptions::RECURSION_ERROR};

/// Natives and iterators nest too, so this lies well above Python's recursion limit.
const MAX_TASKS: usize = 8000;

/// Each of them takes native stack.
const MAX_INNER_DRIVERS: usize = 6;

type Task = Pin<Box<dyn Future<Output = ()>>>;

#[derive(Default)]
pub(crate) struct Trampoline {
    callee: Cell<Option<Task>>,
    depth: Cell<usize>,
    /// How many drivers run inside the first one.
    inner_drivers: Cell<usize>,
}

pub(crate) fn recursion_error() -> Signal {
    Signal::Error(&RECURSION_ERROR, "maximum recursion depth exceeded".into())
}

impl Trampoline {
    /// Runs `future` as a task of its own, above its caller's.
    pub(crate) async fn call<T: 'static>(
        &self,
        future: Pin<Box<dyn Future<Output = Res<T>>>>,
    ) -> Res<T> {
        if self.depth.get() >= MAX_TASKS {
            return Err(recursion_error());
        }
        let result = Rc::new(Cell::new(None));
        let sender = result.clone();
        self.callee.set(Some(Box::pin(async move { sender.set(Some(future.await)) })));
        poll_fn(|_| result.take().map_or(Poll::Pending, Poll::Ready)).await
    }

    /// Drives `future` to its end on the native stack, where it cannot suspend.
    pub(crate) fn finish<T>(&self, future: impl Future<Output = Res<T>>) -> Res<T> {
        let (drivers, depth) = (self.inner_drivers.get(), self.depth.get());
        if drivers >= MAX_INNER_DRIVERS {
            return Err(Signal::Limit(format!(
                "graphs and datasets call Python more than {MAX_INNER_DRIVERS} deep"
            )));
        }
        self.inner_drivers.set(drivers + 1);
        let outcome =
            Box::pin(self.drive(future)).as_mut().poll(&mut Context::from_waker(Waker::noop()));
        self.inner_drivers.set(drivers);
        self.depth.set(depth);
        match outcome {
            Poll::Ready(result) => result,
            Poll::Pending => Err(crate::not_emulated("waiting inside Python that a graph calls")),
        }
    }

    pub(crate) async fn drive<T>(&self, root: impl Future<Output = T>) -> T {
        let mut root = Box::pin(root);
        let mut tasks: Vec<Task> = Vec::new();
        poll_fn(|context| {
            loop {
                self.depth.set(tasks.len());
                match tasks.last_mut() {
                    Some(task) => {
                        if task.as_mut().poll(context).is_ready() {
                            tasks.pop();
                            continue;
                        }
                    }
                    None => {
                        if let Poll::Ready(result) = root.as_mut().poll(context) {
                            return Poll::Ready(result);
                        }
                    }
                }
                match self.callee.take() {
                    Some(task) => tasks.push(task),
                    None => return Poll::Pending,
                }
            }
        })
        .await
    }
}
