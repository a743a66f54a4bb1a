//! The page's side of the engine: its workers, and the state of the current check and run.

mod checker;
mod pool;
mod runner;
mod task;
mod worker;

pub use checker::{Check, Checker};
pub use pool::{ask, cause_of, keep_worker};
pub use runner::{Run, RunLog, Runner};
pub use task::LatestTask;
pub use worker::Build;
