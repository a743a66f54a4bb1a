//! What one file holds for this exercise.

use chrono::{DateTime, Utc};

use super::{
    Listing, Outline,
    names::{Names, tidy},
    platform::Stamp,
    tasks::{Likeness, Starters},
};
use crate::{
    Entry, Flag, FlagKind,
    reading::{Content, HandIn, Program},
};

#[derive(Default)]
pub(super) struct Work {
    pub(super) path: String,
    pub(super) stamp: Option<Stamp>,
    pub(super) signer: Option<Signer>,
    pub(super) time: Option<DateTime<Utc>>,
    pub(super) answers: Vec<Offer>,
    pub(super) flags: Vec<Flag>,
    pub(super) ungraded: Vec<Listing>,
    /// It is neither a hand-in nor a program, and was not meant as one.
    pub(super) is_foreign: bool,
}

/// Who a hand-in says that it is from.
pub(super) struct Signer {
    pub(super) name: String,
    pub(super) id: Option<String>,
    pub(super) browser: Option<String>,
}

pub(super) struct Offer {
    pub(super) task: usize,
    pub(super) program: Program,
    pub(super) likeness: Likeness,
}

pub(super) struct Reader<'a> {
    pub(super) outline: &'a Outline,
    pub(super) names: &'a Names<'a>,
    pub(super) starters: Starters<'a>,
}

impl Reader<'_> {
    pub(super) fn read(&self, Entry { path, content }: Entry) -> Work {
        let mut work = Work { stamp: Stamp::on(&path), path, ..Work::default() };
        match content {
            Content::HandIn(hand_in) => self.read_hand_in(hand_in, &mut work),
            Content::Program(program) => self.read_program(&program, &mut work),
            Content::Unreadable(cause) => {
                work.flag(FlagKind::Unreadable, &format!("cannot be read: {cause}."));
            }
            Content::Other(headline) => {
                work.is_foreign = true;
                match work.stamp.as_mut().filter(|stamp| stamp.is_receipt()) {
                    Some(stamp) => stamp.read_receipt(&headline),
                    None => {
                        work.flag(FlagKind::PassedOver, "is not a hand-in, .py or .ipynb file.")
                    }
                }
            }
        }
        work
    }

    fn read_hand_in(&self, hand_in: HandIn, work: &mut Work) {
        let HandIn { student, exercise, time, tasks, has_verdict } = hand_in;
        let given = |text: Option<String>| text.map(|it| tidy(&it)).filter(|it| !it.is_empty());
        let (id, browser) = (given(student.id), given(student.browser));
        work.signer =
            given(Some(student.name)).or(id.clone()).map(|name| Signer { name, id, browser });
        work.time = time.and_then(|time| time.parse().ok());
        if has_verdict {
            work.flag(FlagKind::StoredScore, "was edited to hold a score, which is ignored.");
        }
        let Outline { id, version, .. } = self.outline;
        let (other, other_version) = (tidy(&exercise.id), tidy(&exercise.version));
        let is_ours = other == *id && other_version == *version;
        if other != *id {
            work.flag(
                FlagKind::OtherExercise,
                &format!("is for the exercise `{other}`, not `{id}`."),
            );
        } else if !is_ours {
            let message = format!(
                "is for version {other_version} of the exercise, not {version}. Grade it with the \
                 file that this student was given."
            );
            work.flag(FlagKind::OtherVersion, &message);
        }
        for task in tasks {
            let (id, program) = (tidy(&task.id), Program::of(&task.code));
            match self.starters.position(&id).filter(|_| is_ours) {
                Some(task) => work.answers.push(self.offer(task, program)),
                None => {
                    if is_ours {
                        work.flag(
                            FlagKind::UnknownTask,
                            &format!("answers `{id}`, which is no task."),
                        );
                    }
                    let title = format!("{}, task {id}", work.file_name());
                    work.ungraded.push(Listing { title, code: program.listing() });
                }
            }
        }
    }

    fn read_program(&self, program: &Program, work: &mut Work) {
        let own_path = work.stamp.as_ref().and_then(|stamp| stamp.own_path.as_ref());
        let named = self.names.task_in(own_path.unwrap_or(&work.path));
        let answered = self.starters.answered(program, named).into_iter();
        work.answers = answered.map(|(task, part)| self.offer(task, part)).collect();
        if work.answers.is_empty() {
            let ids: Vec<&str> = self.outline.tasks.iter().map(|task| task.id.as_str()).collect();
            let message = format!(
                "does not show which task it answers. Add a first line `# task: ID`, with one of: {}.",
                ids.join(", ")
            );
            work.flag(FlagKind::UnknownTask, &message);
            work.ungraded.push(Listing { title: work.file_name().into(), code: program.listing() });
        }
    }

    fn offer(&self, task: usize, program: Program) -> Offer {
        Offer { task, likeness: self.starters.likeness(task, &program), program }
    }
}

impl Work {
    pub(super) fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// When it was handed in, as far as anything says. The platform's word comes first.
    pub(super) fn recency(&self) -> (Option<&str>, Option<DateTime<Utc>>) {
        (self.stamp.as_ref().and_then(|stamp| stamp.attempt.as_deref()), self.time)
    }

    fn flag(&mut self, kind: FlagKind, predicate: &str) {
        self.flags.push(Flag::new(kind, format!("{} {predicate}", self.file_name())));
    }
}
