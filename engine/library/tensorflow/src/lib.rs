//! Emulated TensorFlow: ops, variables, `tf.function`, `tf.data` and `tf.distribute`.
//!
//! The library judges nothing. It reports what happens as events through [`Tf::emit`], and does
//! what the rules' verdicts say TensorFlow does.

mod absent;
mod checkpoint;
mod composed;
mod config;
mod context;
mod control;
mod convert;
pub mod data;
mod declare;
pub mod distribute;
mod dtype;
pub mod errors;
mod fault;
mod files;
mod foreign;
mod function;
mod gfile;
mod graph_tensor;
pub mod hooks;
pub mod inert;
mod install;
mod kernel;
mod ledger;
mod machine;
mod module;
mod nest;
pub mod ops;
mod parts;
mod proto;
mod ragged;
mod record;
mod shape;
mod sparse;
pub mod symbolic;
mod tape;
mod tensor;
mod trace;
mod trackable;
mod variable;
mod wording;

pub use checkpoint::options::names_no_io_device;
pub use context::Tf;
#[doc(hidden)]
pub use declare::support;
pub use fault::{Fault, Out, invalid_argument, lacks, lost, raise};
pub use function::undecorated;
pub use ledger::Ledger;
pub use machine::{Judge, Machine};
pub use module::TENSORFLOW;
pub use nest::Nest;
pub use record::Training;
pub use tensor::{Prediction, TensorObject};
pub use trace::{Traced, Traces};
pub use trackable::TRACKABLE;
pub use variable::VariableObject;
