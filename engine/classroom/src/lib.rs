//! From a class's files to its gradebook. It touches no file and no clock, and runs no program, so
//! the command and the page share it and each keeps a crash to one hand-in in its own way:
//!
//! 1. [`open`] turns each file into entries;
//! 2. [`Class::gather`] finds the students, and the distinct programs that count;
//! 3. the caller grades those programs;
//! 4. [`Gradebook::new`] takes their outcomes.

mod flag;
mod gradebook;
mod reading;
mod roster;

pub use flag::{Flag, FlagKind};
pub use gradebook::{Gradebook, Mark, Mistake, Outcome, Row, Status};
pub use reading::{Entry, MAX_FILE_BYTES, is_litter, open};
pub use roster::{Class, Job, Listing, Outline, Worth};
