//! Grades a program by a check and a run of it. What it prints never counts.

mod comments;
mod ending;
mod findings;
mod training;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use serde::{Deserialize, Serialize};
use tpulab_engine::{
    EPILOGUE_CELL, Finding, InputError, Limits, Progress, Settings, Training, TrialReport, World,
};

use self::comments::Comments;
use crate::Task;

/// What `time.time()` gives in every graded run: the start of 2025.
const CLOCK: f64 = 1_735_689_600.0;
const KEPT_OUTPUT_BYTES: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grade {
    pub passed: bool,
    /// Why not, the most telling first.
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reason {
    pub kind: ReasonKind,
    /// Code stands between backticks. It can quote the program, so it is text and never markup.
    pub message: String,
    pub rule: Option<String>,
    pub line: Option<u32>,
    pub cell: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReasonKind {
    /// It is no notebook, or its `# tpulab:` comment is not valid.
    Unreadable,
    TargetChanged,
    /// An `ignore` comment hides a finding.
    Silenced,
    /// The program catches the exception that a finding explains.
    Caught,
    Finding,
    Raised,
    NotEmulated,
    Limit,
    /// The program ended itself before the task's checks.
    Exited,
    NoTraining,
    TooLittleTraining,
    LossTooHigh,
    CheckFailed,
}

impl Reason {
    fn new(kind: ReasonKind, message: impl Into<String>) -> Reason {
        Reason { kind, message: message.into(), rule: None, line: None, cell: None }
    }
}

/// What a program was seen to do.
pub(crate) struct Observation {
    comments: Comments,
    /// Of the check and of the run, whatever a comment silences.
    pub findings: Vec<Finding>,
    pub trial: TrialReport,
    pub last_loss: Option<f64>,
    /// The start of what it printed.
    pub output: String,
}

#[derive(Default)]
struct Observer {
    last_loss: Cell<Option<f64>>,
    output: RefCell<String>,
}

impl World for Observer {
    fn stdout(&self, text: &str) {
        let mut output = self.output.borrow_mut();
        let room = KEPT_OUTPUT_BYTES.saturating_sub(output.len());
        *output += &text[..text.floor_char_boundary(room)];
    }

    fn stderr(&self, _: &str) {}

    fn now(&self) -> f64 {
        CLOCK
    }

    fn progress(&self, progress: &Progress) {
        self.last_loss.set(Some(progress.loss));
    }
}

impl Task {
    /// The same on every machine. `path` says whether `source` is a notebook.
    pub async fn grade(&self, path: &str, source: &str) -> Grade {
        self.judge(&self.observe(path, source).await)
    }

    pub(crate) async fn observe(
        &self,
        path: &str,
        source: &str,
    ) -> Result<Observation, InputError> {
        let comments = Comments::of(path, source)?;
        let (target, observer) = (self.whole_target(), Rc::<Observer>::default());
        let mut findings = tpulab_engine::all_findings(path, source, &target)?;
        let (checks, limits) = (&self.checks, Limits::EXERCISE);
        let trial =
            tpulab_engine::run_trial(path, source, &target, checks, limits, observer.clone())
                .await?;
        for fired in &trial.run.record.findings {
            if findings.iter().all(|known| known.rule != fired.rule) {
                findings.push(fired.clone());
            }
        }
        findings.retain(|finding| finding.location.cell != Some(EPILOGUE_CELL));
        let (last_loss, output) = (observer.last_loss.get(), observer.output.take());
        Ok(Observation { comments, findings, trial, last_loss, output })
    }

    pub(crate) fn judge(&self, seen: &Result<Observation, InputError>) -> Grade {
        let mut reasons = match seen {
            Ok(seen) => self.reasons(seen),
            Err(error) => {
                vec![Reason::new(
                    ReasonKind::Unreadable,
                    format!("The program cannot be read: {error}."),
                )]
            }
        };
        reasons.sort_by_key(|reason| reason.kind);
        Grade { passed: reasons.is_empty(), reasons }
    }

    fn reasons(&self, seen: &Observation) -> Vec<Reason> {
        let mut reasons = Vec::from_iter(seen.comments.changed_target(&self.target));
        reasons.extend(findings::remaining(self, seen));
        let ending = ending::reason(self, &seen.trial);
        match ending {
            Some(stop) if stop.kind != ReasonKind::CheckFailed => {
                // A finding says more than the exception that it explains.
                let is_explained =
                    reasons.iter().any(|it| it.rule.is_some() && it.rule == stop.rule);
                reasons.extend((!is_explained).then_some(stop));
            }
            // The checks of a program that does not train would only repeat that.
            failed_check => reasons.extend(training::shortfall(self, seen).or(failed_check)),
        }
        reasons
    }

    /// With the TPU type too, so that no comment of the program's chooses one.
    fn whole_target(&self) -> Settings {
        let mut target = self.target.clone();
        target.tpu = Some(self.target.resolve().tpu);
        target
    }

    /// The training that counts for this task.
    pub(crate) fn trainings<'a>(
        &self,
        seen: &'a Observation,
    ) -> impl Iterator<Item = &'a Training> {
        let device = self.trains_on;
        seen.trial.trainings.iter().filter(move |training| training.device == device)
    }
}
