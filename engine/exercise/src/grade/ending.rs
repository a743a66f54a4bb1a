//! Why a graded run did not reach the end of the task's checks.

use tpulab_engine::{EPILOGUE_CELL, RunError, RunErrorKind, TrialReport};

use super::{Reason, ReasonKind};
use crate::Task;

const LONGEST_QUOTE: usize = 300;

pub(super) fn reason(task: &Task, trial: &TrialReport) -> Option<Reason> {
    let Some(error) = &trial.run.error else {
        let message = "The program exits before its work can be checked. Let it run to its end.";
        let skips_checks = trial.has_exited && !task.checks.is_empty();
        return skips_checks.then(|| Reason::new(ReasonKind::Exited, message));
    };
    if trial.raised_in_epilogue {
        return Some(Reason::new(ReasonKind::CheckFailed, failed_check(error)));
    }
    let quote = quote(&error.message);
    let (kind, message) = match error.kind {
        RunErrorKind::Raised => (ReasonKind::Raised, format!("The run ends with {quote}")),
        RunErrorKind::NotEmulated => {
            let message = format!("{quote}. The program may be right, but it cannot be graded.");
            (ReasonKind::NotEmulated, message)
        }
        _ => (ReasonKind::Limit, format!("{quote}.")),
    };
    let is_own = error.cell != Some(EPILOGUE_CELL);
    let (line, cell) = if is_own { (error.line, error.cell) } else { (None, None) };
    let rule = error.rule.clone().filter(|_| !task.hides_findings);
    Some(Reason { kind, message, rule, line, cell })
}

/// Only the message, since the traceback would show a hidden check.
fn failed_check(error: &RunError) -> String {
    match error.message.split_once(": ") {
        Some(("AssertionError", message)) => quote(message),
        None if error.message == "AssertionError" => {
            "One of the task's checks does not hold.".into()
        }
        Some(("NameError", message)) => {
            format!("The task's checks need the starter's names, but {}.", quote(message))
        }
        _ => format!("The task's checks could not use the result: {}", quote(&error.message)),
    }
}

fn quote(message: &str) -> String {
    let line = message.lines().next().unwrap_or_default().trim();
    let end = line.floor_char_boundary(LONGEST_QUOTE);
    format!("{}{}", &line[..end], if end < line.len() { "…" } else { "" })
}
