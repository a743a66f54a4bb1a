//! Runs a program in a worker of its own, and gathers what it prints.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use tpulab_protocol::{Job, Reply, Request};
use tpulab_report::{BackendReport, RunError};

use super::{
    answerer::cause_of,
    task::LatestTask,
    worker::{Build, Engine, Failure},
};
use crate::model::{
    curve::Curves,
    transcript::{Stream, Transcript},
};

/// Output that arrives within this time is drawn at once.
const REDRAW_MS: u32 = 50;

#[derive(Clone, Debug, PartialEq)]
pub enum Run {
    NotStarted,
    Running,
    Finished,
    Stopped,
    Ended(RunError),
    BadTarget(String),
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct Runner {
    pub run: RwSignal<Run>,
    pub transcript: RwSignal<Transcript>,
    pub curves: RwSignal<Curves>,
    pub backend: RwSignal<Option<BackendReport>>,
    engine: Engine,
    task: LatestTask,
    awaits_redraw: StoredValue<bool>,
}

impl Runner {
    pub fn new(engine: Engine) -> Runner {
        Runner {
            run: RwSignal::new(Run::NotStarted),
            transcript: RwSignal::default(),
            curves: RwSignal::default(),
            backend: RwSignal::default(),
            engine,
            task: LatestTask::default(),
            awaits_redraw: StoredValue::new(false),
        }
    }

    pub fn is_running(self) -> bool {
        *self.run.read() == Run::Running
    }

    pub fn start(self, job: Job) {
        self.clear();
        self.run.set(Run::Running);
        self.task.replace(async move {
            let end = self.follow(job).await;
            self.end(end.unwrap_or_else(|Failure(message)| Run::Failed(message)));
        });
    }

    /// Keeps the output so far. Chromium lets an ended worker go on for two seconds, so the page
    /// stops listening too.
    pub fn stop(self) {
        self.task.cancel();
        self.end(Run::Stopped);
    }

    /// Ends any run, and forgets it.
    pub fn clear(self) {
        self.task.cancel();
        self.transcript.set(Transcript::default());
        self.curves.set(Curves::default());
        self.backend.set(None);
        self.end(Run::NotStarted);
    }

    fn end(self, run: Run) {
        self.run.set(run);
        self.redraw();
    }

    /// The worker ends with this call, which is the only way to get WebAssembly's memory back.
    async fn follow(self, job: Job) -> Result<Run, Failure> {
        let worker = self.engine.start_worker(Build::Run, "run").await?;
        let mut replies = worker.ask(&Request::Run(job))?;
        loop {
            match replies.next().await? {
                Reply::Stdout(text) => {
                    self.transcript.write_untracked().write(Stream::Stdout, &text)
                }
                Reply::Stderr(text) => {
                    self.transcript.write_untracked().write(Stream::Stderr, &text)
                }
                Reply::Figure(figure) => self.transcript.write_untracked().show(figure),
                Reply::Progress(progress) => self.curves.write_untracked().record(progress),
                Reply::Backend(report) => self.backend.set(Some(report)),
                Reply::Finished(report) => {
                    self.backend.set(report.backend);
                    return Ok(report.error.map_or(Run::Finished, Run::Ended));
                }
                Reply::BadTarget(message) => return Ok(Run::BadTarget(message)),
                other => return Err(Failure(cause_of(Ok(other)))),
            }
            if !self.awaits_redraw.get_value() {
                self.awaits_redraw.set_value(true);
                Timeout::new(REDRAW_MS, move || self.redraw()).forget();
            }
        }
    }

    fn redraw(self) {
        self.awaits_redraw.set_value(false);
        self.transcript.notify();
        self.curves.notify();
    }
}
