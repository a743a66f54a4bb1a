//! The class with its grades.

mod gradescope;
mod mistakes;
mod spreadsheet;

use serde::{Deserialize, Serialize};
use tpulab_exercise::{Grade, Reason, ReasonKind};

pub use self::mistakes::Mistake;
use crate::{
    Class, Flag, FlagKind, Listing, Outline, Worth,
    roster::{Answer, Student},
};

/// What came of a [`Job`](crate::Job).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Graded(Grade),
    /// The engine gave out, and this is what it said.
    Crashed(String),
    /// The teacher stopped the grading before this job's end.
    Stopped,
}

#[derive(Clone, Debug, Serialize)]
pub struct Gradebook {
    pub exercise: Outline,
    pub max_score: f64,
    pub warnings: Vec<String>,
    /// In order of name.
    pub students: Vec<Row>,
    /// The commonest first.
    pub mistakes: Vec<Mistake>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub name: String,
    pub id: Option<String>,
    /// `None` if no task was graded, which is not a score of zero.
    pub score: Option<f64>,
    pub needs_attention: bool,
    /// Of the hand-in that counts, by the student's clock.
    pub time: Option<String>,
    pub files: Vec<String>,
    /// Those that need attention come first.
    pub flags: Vec<Flag>,
    /// One for each task.
    pub tasks: Vec<Mark>,
    pub ungraded: Vec<Listing>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Mark {
    pub task: String,
    pub status: Status,
    pub score: Option<f64>,
    pub file: Option<String>,
    pub code: Option<String>,
    /// The code is the starter, but for comments and blank lines.
    pub is_unchanged: bool,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Failed,
    /// No file answers the task.
    Missing,
    /// There is an answer, of which tpulab could not tell whether it is right.
    Undecided,
}

impl Gradebook {
    /// `outcomes` are in the order of the class's jobs.
    pub fn new(class: Class, outcomes: &[Outcome]) -> Gradebook {
        let Class { exercise, students, warnings, .. } = class;
        let students: Vec<Row> =
            students.into_iter().map(|student| Row::of(student, &exercise, outcomes)).collect();
        Gradebook {
            max_score: total(exercise.tasks.iter().map(|task| task.points)),
            mistakes: mistakes::commonest(&students),
            exercise,
            warnings,
            students,
        }
    }
}

impl Row {
    fn of(student: Student, exercise: &Outline, outcomes: &[Outcome]) -> Row {
        let Student { name, id, time, files, answers, mut flags, ungraded } = student;
        let marks = exercise.tasks.iter().zip(answers);
        let mut tasks: Vec<Mark> =
            marks.map(|(task, answer)| Mark::of(task, answer, outcomes, &mut flags)).collect();
        let is_graded = tasks.iter().any(|mark| mark.score.is_some());
        // An answer may lie in a file that was flagged, and is then not known to be missing.
        let is_complete = is_graded && !flags.iter().any(Flag::may_hide_an_answer);
        for mark in tasks.iter_mut().filter(|mark| is_complete && mark.status == Status::Missing) {
            mark.score = Some(0.0);
        }
        let score = is_graded.then(|| total(tasks.iter().filter_map(|mark| mark.score)));
        flags.sort_by_key(|flag| !flag.needs_attention());
        let needs_attention = !is_graded || flags.iter().any(Flag::needs_attention);
        Row { name, id, score, needs_attention, time, files, flags, tasks, ungraded }
    }
}

impl Mark {
    fn of(
        task: &Worth,
        answer: Option<Answer>,
        outcomes: &[Outcome],
        flags: &mut Vec<Flag>,
    ) -> Mark {
        let outcome = answer.as_ref().map(|it| outcomes.get(it.job).unwrap_or(&Outcome::Stopped));
        let mut undecided = |cause: &str| {
            let message = format!("The task `{}` has no grade: {cause}.", task.id);
            flags.push(Flag::new(FlagKind::Undecided, message));
            (Status::Undecided, None)
        };
        let is_our_gap = |reason: &Reason| reason.kind == ReasonKind::NotEmulated;
        let (status, score) = match outcome {
            None => (Status::Missing, None),
            Some(Outcome::Graded(grade)) if grade.passed => (Status::Passed, Some(task.points)),
            Some(Outcome::Graded(grade)) if grade.reasons.iter().all(is_our_gap) => {
                undecided("it uses something that tpulab does not emulate")
            }
            Some(Outcome::Graded(_)) => (Status::Failed, Some(0.0)),
            Some(Outcome::Crashed(cause)) => undecided(&format!("it made tpulab crash ({cause})")),
            Some(Outcome::Stopped) => undecided("the grading was stopped"),
        };
        let reasons = match outcome {
            Some(Outcome::Graded(grade)) => grade.reasons.clone(),
            _ => Vec::new(),
        };
        let is_unchanged = answer.as_ref().is_some_and(|answer| answer.is_unchanged);
        let (file, code) = answer.map(|answer| (answer.file, answer.code)).unzip();
        Mark { task: task.id.clone(), status, score, file, code, is_unchanged, reasons }
    }

    /// Why it did not pass: a sentence for each reason, with its place and its rule.
    pub fn explanation(&self) -> Vec<String> {
        match self.status {
            Status::Missing => vec!["No answer was found.".into()],
            Status::Failed if self.is_unchanged => vec!["The starter is unchanged.".into()],
            _ => self.reasons.iter().map(sentence).collect(),
        }
    }
}

fn sentence(Reason { message, rule, line, cell, .. }: &Reason) -> String {
    let cell = cell.map(|cell| format!("cell {cell}"));
    let line = line.map(|line| format!("line {line}"));
    let details = Vec::from_iter([cell, line, rule.clone()].into_iter().flatten());
    if details.is_empty() { message.clone() } else { format!("{message} ({})", details.join(", ")) }
}

/// Rounded, so that 0.1 and 0.2 make 0.3.
fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.fold(0.0, |sum, points| sum + points) * 1e6).round() / 1e6
}
