//! What a teacher should know of a student's files, apart from their grades.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flag {
    pub kind: FlagKind,
    /// A sentence. It quotes students' text, so it is never markup.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FlagKind {
    Unreadable,
    OtherExercise,
    OtherVersion,
    UnknownTask,
    /// Several files answer one task, and nothing says which is the latest.
    RivalFiles,
    SameName,
    SameId,
    /// The name in a hand-in is not that of the platform's account.
    OtherSignature,
    StoredScore,
    /// tpulab, and not the student, kept a task from being graded.
    Undecided,
    EarlierAttempt,
    Late,
    PassedOver,
}

impl Flag {
    pub(crate) fn new(kind: FlagKind, message: String) -> Flag {
        Flag { kind, message }
    }

    /// Whether the row's score or name could be wrong because of it.
    pub fn needs_attention(&self) -> bool {
        !matches!(self.kind, FlagKind::EarlierAttempt | FlagKind::Late | FlagKind::PassedOver)
    }

    pub(crate) fn may_hide_an_answer(&self) -> bool {
        matches!(self.kind, FlagKind::Unreadable | FlagKind::UnknownTask | FlagKind::OtherVersion)
    }
}
