//! The findings that keep a program from passing.

use tpulab_engine::{Finding, Severity};

use super::{Observation, Reason, ReasonKind};
use crate::Task;

pub(super) fn remaining(task: &Task, seen: &Observation) -> Vec<Reason> {
    let counts = |finding: &&Finding| match finding.severity {
        _ if task.rules.contains(&finding.rule) => true,
        Severity::Error => true,
        Severity::Warning => !task.tolerates.contains(&finding.rule),
        Severity::Note => false,
    };
    let mut findings = Vec::from_iter(seen.findings.iter().filter(counts));
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let mut reasons: Vec<Reason> = Vec::new();
    for finding in findings {
        if reasons.iter().all(|reason| reason.rule.as_ref() != Some(&finding.rule)) {
            reasons.push(reason(task, finding, seen));
        }
    }
    if task.hides_findings {
        reasons = without_hints(reasons, seen);
    }
    reasons
}

fn reason(task: &Task, finding: &Finding, seen: &Observation) -> Reason {
    let Finding { rule, message, location, .. } = finding;
    let (kind, opening) = if seen.comments.silence(finding) {
        (
            ReasonKind::Silenced,
            "An `ignore` comment hides the finding, and the fault is still there",
        )
    } else if seen.trial.caught.contains(rule.as_str()) {
        (ReasonKind::Caught, "Catching the exception hides it, and the fault is still there")
    } else if task.rules.contains(rule) {
        (ReasonKind::Finding, "The fault is still there")
    } else {
        (ReasonKind::Finding, "There is another fault")
    };
    Reason {
        kind,
        message: format!("{opening}: {}.", message.trim_end_matches('.')),
        rule: Some(rule.clone()),
        line: Some(location.line),
        cell: location.cell,
    }
}

/// A learner who is to find the faults alone hears only that one is left. The exception that ended
/// the run is no secret, and has a reason of its own.
fn without_hints(reasons: Vec<Reason>, seen: &Observation) -> Vec<Reason> {
    let (faults, mut kept): (Vec<_>, Vec<_>) =
        reasons.into_iter().partition(|reason| reason.kind == ReasonKind::Finding);
    let has_finished = seen.trial.run.error.is_none() || seen.trial.raised_in_epilogue;
    if has_finished && !faults.is_empty() {
        let message = "The program runs to its end, but still has a fault: some raise nothing.";
        kept.push(Reason::new(ReasonKind::Finding, message));
    }
    kept
}
