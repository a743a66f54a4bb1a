//! Runs a program in a worker of its own, and gathers what it prints.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use tpulab_protocol::{Job, Reply, Request};
use tpulab_report::{BackendReport, RunError};
use wasm_bindgen::prelude::*;

use super::{
    pool::cause_of,
    task::LatestTask,
    worker::{Build, Failure, Worker, parse},
};
use crate::model::{
    curve::Curves,
    transcript::{Stream, Transcript},
};

/// Output that arrives within this time is drawn at once.
const REDRAW_MS: u32 = 50;

#[wasm_bindgen]
extern "C" {
    /// The run as data, for scripts: `run-log.ts`.
    pub type RunLog;

    #[wasm_bindgen(method)]
    fn started(this: &RunLog, source: &str);
    #[wasm_bindgen(method)]
    fn heard(this: &RunLog, reply: &JsValue);
    #[wasm_bindgen(method)]
    fn ended(this: &RunLog, error: Option<&str>);
}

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

impl Run {
    /// What kept a run that is over from reaching the program's end.
    fn error(&self) -> Option<&str> {
        match self {
            Run::Finished => None,
            Run::NotStarted | Run::Running | Run::Stopped => Some("the run was stopped"),
            Run::Ended(RunError { message, .. })
            | Run::BadTarget(message)
            | Run::Failed(message) => Some(message),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Runner {
    pub run: RwSignal<Run>,
    pub transcript: RwSignal<Transcript>,
    pub curves: RwSignal<Curves>,
    pub backend: RwSignal<Option<BackendReport>>,
    log: StoredValue<RunLog, LocalStorage>,
    task: LatestTask,
    redraw_task: LatestTask,
    awaits_redraw: StoredValue<bool>,
}

impl Runner {
    pub fn new(log: RunLog) -> Runner {
        Runner {
            run: RwSignal::new(Run::NotStarted),
            transcript: RwSignal::default(),
            curves: RwSignal::default(),
            backend: RwSignal::default(),
            log: StoredValue::new_local(log),
            task: LatestTask::default(),
            redraw_task: LatestTask::default(),
            awaits_redraw: StoredValue::new(false),
        }
    }

    pub fn is_running(self) -> bool {
        *self.run.read() == Run::Running
    }

    pub fn start(self, job: Job) {
        self.clear();
        self.run.set(Run::Running);
        self.log.read_value().started(&job.document.source);
        self.task.replace(async move {
            let end = self.follow(job).await;
            self.end(end.unwrap_or_else(|Failure(message)| Run::Failed(message)));
        });
    }

    /// Keeps the output so far. Chromium lets an ended worker go on for two seconds, so the page
    /// stops listening too.
    pub fn stop(self) {
        if *self.run.read_untracked() == Run::Running {
            self.task.cancel();
            self.end(Run::Stopped);
        }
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
        if *self.run.read_untracked() == Run::Running {
            self.log.read_value().ended(run.error());
        }
        self.run.set(run);
        self.redraw();
    }

    /// The worker ends with this call, which is the only way to get WebAssembly's memory back.
    async fn follow(self, job: Job) -> Result<Run, Failure> {
        let worker = Worker::start(Build::Run, "run").await?;
        let mut replies = worker.ask(&Request::Run(job))?;
        loop {
            let message = replies.next().await?;
            self.log.read_value().heard(&message);
            match parse(message)? {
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
                self.redraw_task.replace(async move {
                    TimeoutFuture::new(REDRAW_MS).await;
                    self.redraw();
                });
            }
        }
    }

    fn redraw(self) {
        self.awaits_redraw.set_value(false);
        self.transcript.notify();
        self.curves.notify();
    }
}
