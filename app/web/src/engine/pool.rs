//! Asks for one reply. Every editor of a page shares the one worker that is kept between requests.

use std::{
    cell::{Cell, RefCell},
    pin::pin,
    rc::{Rc, Weak},
};

use futures::{
    future::{Either, select, select_all},
    lock::Mutex,
};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use tpulab_protocol::{Reply, Request};

use super::worker::{Build, Failure, Worker, parse};

/// The engine bounds its work by fuel. This only notices a worker that will never answer.
const PATIENCE_MS: u32 = 20_000;
/// Enough that a slow check holds up no other, and few enough for a page of many widgets.
const MOST_AT_ONCE: usize = 3;

#[derive(Default)]
struct Pool {
    idle_worker: Cell<Option<(Build, Worker)>>,
    turns: [Mutex<()>; MOST_AT_ONCE],
}

fn pool() -> Rc<Pool> {
    thread_local!(static POOL: RefCell<Weak<Pool>> = const { RefCell::new(Weak::new()) });
    POOL.with_borrow_mut(|shared| {
        let pool = shared.upgrade().unwrap_or_default();
        *shared = Rc::downgrade(&pool);
        pool
    })
}

/// Keeps a worker between requests, until the view that is being built is disposed of.
pub fn keep_worker() {
    StoredValue::new_local(pool());
}

/// The worker is kept only if it answers, so a failed or abandoned request ends it.
pub async fn ask(request: &Request) -> Result<Reply, Failure> {
    let pool = pool();
    let (_turn, ..) = select_all(pool.turns.iter().map(Mutex::lock)).await;
    let needs_full = matches!(request, Request::Hover(..) | Request::Fix(..));
    let build = if needs_full || Build::Run.is_loaded() { Build::Run } else { Build::Check };
    let worker = match pool.idle_worker.take() {
        Some((its_build, worker)) if its_build == build => worker,
        _ => Worker::start(build, "check").await?,
    };
    let mut replies = worker.ask(request)?;
    let Either::Left((reply, _)) =
        select(pin!(replies.next()), TimeoutFuture::new(PATIENCE_MS)).await
    else {
        return Err(Failure(format!("no answer in {} seconds", PATIENCE_MS / 1000)));
    };
    let reply = parse(reply?)?;
    pool.idle_worker.set(Some((build, worker)));
    Ok(reply)
}

/// Why `outcome` is not the reply that was asked for.
pub fn cause_of(outcome: Result<Reply, Failure>) -> String {
    match outcome {
        Ok(Reply::BadInput(cause) | Reply::BadTarget(cause)) | Err(Failure(cause)) => cause,
        Ok(_) => "the worker answered another request".into(),
    }
}
