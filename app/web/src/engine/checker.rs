//! Checks the latest text, in a worker that is replaced if it dies or sticks.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use tpulab_protocol::{Document, Reply, Request};
use tpulab_report::FileReport;

use super::{
    pool::{ask, cause_of},
    task::LatestTask,
    worker::Failure,
};

/// A pause in typing that is worth a check.
const PAUSE_MS: u32 = 250;

#[derive(Clone, Debug, PartialEq)]
pub enum Check {
    /// The program was just opened.
    Pending,
    Report(FileReport),
    BadTarget(String),
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct Checker {
    /// While `is_busy`, this is about an earlier text.
    pub check: RwSignal<Check>,
    pub is_busy: RwSignal<bool>,
    /// Why the worker was replaced during the latest check, if it was.
    pub replaced: RwSignal<Option<String>>,
    task: LatestTask,
}

impl Checker {
    pub fn new() -> Checker {
        Checker {
            check: RwSignal::new(Check::Pending),
            is_busy: RwSignal::new(false),
            replaced: RwSignal::new(None),
            task: LatestTask::default(),
        }
    }

    pub fn opened(self, document: Document) {
        self.check.set(Check::Pending);
        self.check_after(0, document);
    }

    pub fn edited(self, document: Document) {
        self.check_after(PAUSE_MS, document);
    }

    fn check_after(self, delay_ms: u32, document: Document) {
        self.is_busy.set(true);
        self.task.replace(async move {
            TimeoutFuture::new(delay_ms).await;
            let request = Request::Check(document);
            let (check, replaced) = match attempt(&request).await {
                Ok(check) => (check, None),
                // The worker may have died of something other than this text.
                Err(Failure(first)) => match attempt(&request).await {
                    Ok(check) => (check, Some(first)),
                    Err(Failure(second)) => (Check::Failed(second), None),
                },
            };
            self.check.set(check);
            self.replaced.set(replaced);
            self.is_busy.set(false);
        });
    }
}

async fn attempt(request: &Request) -> Result<Check, Failure> {
    match ask(request).await {
        Ok(Reply::Checked(report)) => Ok(Check::Report(report)),
        Ok(Reply::BadTarget(message)) => Ok(Check::BadTarget(message)),
        other => Err(Failure(cause_of(other))),
    }
}
