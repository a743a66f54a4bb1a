//! The page's side of the engine: its workers, and the state of the current check and run.

mod answerer;
mod checker;
mod runner;
mod task;
mod worker;

pub use answerer::{Answerer, cause_of};
pub use checker::{Check, Checker};
pub use runner::{Run, Runner};
pub use task::LatestTask;
pub use worker::{Build, Engine, Failure};
