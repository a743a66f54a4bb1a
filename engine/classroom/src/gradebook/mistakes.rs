//! Counts the students who failed a task in the same way.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;
use tpulab_exercise::{Reason, ReasonKind};

use super::{Mark, Row, Status};

#[derive(Clone, Debug, Serialize)]
pub struct Mistake {
    pub task: String,
    pub rule: Option<String>,
    /// Code stands between backticks. It can quote a program, so it is text and never markup.
    pub summary: String,
    pub students: usize,
}

pub(super) fn commonest(rows: &[Row]) -> Vec<Mistake> {
    let mut counts = BTreeMap::new();
    for (place, mark) in rows.iter().flat_map(|row| row.tasks.iter().enumerate()) {
        if let Some((rule, summary)) = mistake(mark) {
            *counts.entry((place, &mark.task, rule, summary)).or_default() += 1;
        }
    }
    let counted = counts.into_iter().map(|((_, task, rule, summary), students)| Mistake {
        task: task.clone(),
        rule,
        summary,
        students,
    });
    let mut mistakes: Vec<Mistake> = counted.collect();
    mistakes.sort_by_key(|mistake| Reverse(mistake.students));
    mistakes
}

/// Only the most telling reason, since the others tend to follow from it.
fn mistake(mark: &Mark) -> Option<(Option<String>, String)> {
    match mark.status {
        Status::Failed if mark.is_unchanged => Some((None, "The starter is unchanged.".into())),
        Status::Failed => mark.reasons.first().map(|it| (it.rule.clone(), summary(it))),
        _ => None,
    }
}

/// The reason without what is particular to one program.
fn summary(reason: &Reason) -> String {
    let page = reason.rule.as_deref().and_then(tpulab_engine::explain);
    let summary = match (reason.kind, page) {
        (ReasonKind::Silenced, _) => "An `ignore` comment hides the finding.",
        (ReasonKind::Caught, _) => "The exception is caught, and its cause is left.",
        (_, Some(page)) => page.summary,
        (ReasonKind::Unreadable, _) => "The program cannot be read.",
        (ReasonKind::TargetChanged, _) => "The target is changed, and not the program.",
        (ReasonKind::Limit, _) => "The run goes over a limit.",
        (ReasonKind::NotEmulated, _) => "The program uses something that is not emulated.",
        (ReasonKind::NoTraining, _) => "Nothing trains where the task asks.",
        (ReasonKind::TooLittleTraining, _) => "The model or its training is cut down.",
        (ReasonKind::LossTooHigh, _) => "The model learns too little.",
        // What follows the colon is the exception's own text.
        (ReasonKind::Raised, _) if let Some((opening, _)) = reason.message.split_once(": ") => {
            return format!("{opening}.");
        }
        _ => &reason.message,
    };
    summary.into()
}
