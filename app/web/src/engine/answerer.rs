//! Asks for one reply, from a worker that is kept between requests.

use std::pin::pin;

use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use tpulab_protocol::{Reply, Request};

use super::worker::{Build, Engine, Failure, Worker};

/// The engine bounds its work by fuel. This only notices a worker that will never answer.
const PATIENCE_MS: u32 = 20_000;

#[derive(Clone, Copy)]
pub struct Answerer {
    engine: Engine,
    idle_worker: StoredValue<Option<(Build, Worker)>, LocalStorage>,
}

impl Answerer {
    pub fn new(engine: Engine) -> Answerer {
        Answerer { engine, idle_worker: StoredValue::new_local(None) }
    }

    /// The worker is kept only if it answers, so a failed or abandoned request ends it.
    pub async fn ask(self, request: &Request) -> Result<Reply, Failure> {
        let idle = self.idle_worker.write_value().take();
        let build = match request {
            Request::Hover(..) | Request::Fix(..) => Build::Run,
            _ => self.engine.best_for_checks(),
        };
        let worker = match idle {
            Some((its_build, worker)) if its_build == build => worker,
            _ => self.engine.start_worker(build, "check").await?,
        };
        let mut replies = worker.ask(request)?;
        let Either::Left((reply, _)) =
            select(pin!(replies.next()), TimeoutFuture::new(PATIENCE_MS)).await
        else {
            return Err(Failure(format!("no answer in {} seconds", PATIENCE_MS / 1000)));
        };
        let reply = reply?;
        self.idle_worker.set_value(Some((build, worker)));
        Ok(reply)
    }
}

/// Why `outcome` is not the reply that was asked for.
pub fn cause_of(outcome: Result<Reply, Failure>) -> String {
    match outcome {
        Ok(Reply::BadInput(cause) | Reply::BadTarget(cause)) | Err(Failure(cause)) => cause,
        Ok(_) => "the worker answered another request".into(),
    }
}
