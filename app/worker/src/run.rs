//! Runs a program, and sends its output to the page no faster than the page can take it.
//!
//! No timer fires in a worker while it computes, so a write that was kept for a later batch would
//! stay hidden for as long as the program is silent, and be lost on Stop. Every write therefore
//! leaves at once, and a program that floods waits, as it would for a slow terminal.

use std::{cell::Cell, rc::Rc};

use js_sys::Date;
use tpulab_engine::{
    AfterSetup, BackendReport, Figure, InputError, Progress, RunReport, World, run_on,
};
use tpulab_gpu::Gpu;
use tpulab_protocol::{Document, Job, Reply};
use web_sys::MessagePort;

use crate::port::post;

const MESSAGES_PER_MS: f64 = 10.0;
const BYTES_PER_MS: f64 = 2000.0;
/// How far the program may get ahead of those rates before it waits.
const BURST_MS: f64 = 100.0;
/// A longer write is sent in parts, so that no one message stalls the page.
const PART_BYTES: usize = 1 << 16;

pub async fn run(
    Job { document, files, backend }: Job,
    port: &MessagePort,
) -> Result<RunReport, InputError> {
    let files = files.into_iter().map(|file| (file.name, file.bytes.into())).collect();
    let page = Rc::new(Page { port: port.clone(), files, drained_at: Cell::new(0.0) });
    let (gpu, Document { path, source, settings, setup }) =
        (Rc::new(Gpu::new(backend, page.clone())), document);
    let mut report =
        run_on(Some(gpu.clone()), &AfterSetup(&setup), &path, &source, &settings, page).await?;
    report.backend = gpu.report();
    Ok(report)
}

struct Page {
    port: MessagePort,
    files: Vec<(String, Rc<[u8]>)>,
    /// When the page will have taken all that was sent, at the rates above.
    drained_at: Cell<f64>,
}

impl Page {
    fn post_paced(&self, reply: &Reply, bytes: usize) {
        post(&self.port, reply);
        let now = Date::now();
        let backlog = (self.drained_at.get() - now).clamp(0.0, BURST_MS)
            + 1.0 / MESSAGES_PER_MS
            + bytes as f64 / BYTES_PER_MS;
        self.drained_at.set(now + backlog);
        // A worker cannot sleep without shared memory. A clock that is set back ends the wait too.
        while (now..now + backlog - BURST_MS).contains(&Date::now()) {}
    }

    fn write(&self, stream: fn(String) -> Reply, mut text: &str) {
        while !text.is_empty() {
            let (part, rest) = text.split_at(text.floor_char_boundary(PART_BYTES));
            self.post_paced(&stream(part.into()), part.len());
            text = rest;
        }
    }
}

impl World for Page {
    fn stdout(&self, text: &str) {
        self.write(Reply::Stdout, text);
    }

    fn stderr(&self, text: &str) {
        self.write(Reply::Stderr, text);
    }

    fn now(&self) -> f64 {
        Date::now() / 1000.0
    }

    fn files(&self) -> Vec<(String, Rc<[u8]>)> {
        self.files.clone()
    }

    fn figure(&self, figure: &Figure) {
        self.post_paced(&Reply::Figure(figure.clone()), figure.svg.len());
    }

    fn backend(&self, report: &BackendReport) {
        self.post_paced(&Reply::Backend(report.clone()), 0);
    }

    fn progress(&self, progress: &Progress) {
        self.post_paced(&Reply::Progress(progress.clone()), 0);
    }
}
