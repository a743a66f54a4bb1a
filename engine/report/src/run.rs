//! What a run gives its caller, as it goes and at its end.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::BackendReport;

/// Everything outside the engine. A program reaches nothing else.
pub trait World {
    /// The program's own output. A progress bar redraws its line after `\r`.
    fn stdout(&self, text: &str);

    /// TensorFlow's log lines, and tpulab's remarks on stand-ins.
    fn stderr(&self, text: &str);

    /// Called when training begins on a backend, or moves to the other.
    fn backend(&self, _report: &BackendReport) {}

    /// Seconds since the Unix epoch. Only shown to the program; no limit depends on it.
    fn now(&self) -> f64;

    /// The files that the program starts with: a path from its working folder, and the contents.
    fn files(&self) -> Vec<(String, Rc<[u8]>)> {
        Vec::new()
    }

    /// A plot that the program shows, in its place among the output.
    fn figure(&self, _figure: &Figure) {}

    /// Called after each training step and each epoch.
    fn progress(&self, _progress: &Progress) {}
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// A whole SVG document, with no script and no reference to anything outside it.
    pub svg: String,
    /// What it shows, for someone who cannot see it.
    pub description: String,
}

/// A point of the loss curve.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// Which training of the run (a `fit`, or a federated process), from 0.
    pub training: u32,
    /// The epoch or federated round, from 0.
    pub epoch: u32,
    /// Steps taken so far in this training.
    pub step: u64,
    /// Steps that the training will take, if known.
    pub total_steps: Option<u64>,
    /// The mean over the epoch so far, as Keras prints it. May be NaN or infinite.
    pub loss: f64,
    pub ends_epoch: bool,
    pub validation_loss: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunReport {
    /// `None` if the program ran to its end.
    pub error: Option<RunError>,
    /// `None` if the run had no accelerator, or made no step of `fit`.
    #[serde(default)]
    pub backend: Option<BackendReport>,
    /// What happened until then.
    #[serde(default)]
    pub record: crate::Record,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunError {
    pub kind: RunErrorKind,
    /// One line, such as `ValueError: …` or `tpulab does not emulate …`.
    pub message: String,
    /// The whole text to show, traceback and message. It is not written to the `World`.
    pub traceback: String,
    /// The innermost line of the file that was run.
    pub line: Option<u32>,
    /// In a notebook, the cell of that line.
    pub cell: Option<u32>,
    /// The rule that explains the exception.
    pub rule: Option<String>,
}

impl RunError {
    pub fn new(kind: RunErrorKind, message: String, traceback: String) -> RunError {
        RunError { kind, message, traceback, line: None, cell: None, rule: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RunErrorKind {
    /// The program raised, as it would on the real thing.
    Raised,
    /// The program needs something that tpulab lacks.
    NotEmulated,
    /// The program hit one of tpulab's limits.
    Limit,
}
