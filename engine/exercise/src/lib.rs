//! Reads lessons and exercises, whose format `docs/lessons.md` gives, and grades a program by what
//! it does. It knows nothing of students or of files.

mod cheats;
mod diff;
mod exercise;
mod grade;
mod read;
mod task;
mod validate;

pub use exercise::{Attempt, Block, Choice, Exercise, Section};
pub use grade::{Grade, Reason, ReasonKind};
pub use read::FormatError;
pub use task::{Picture, Task};
pub use validate::{Trial, Validation};
