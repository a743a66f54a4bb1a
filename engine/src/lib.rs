//! Checks and runs TensorFlow programs for an emulated TPU. This crate is the engine's whole
//! public interface; it touches no DOM, file or clock except through [`World`]
//! and [`Project`].
//!
//! ```
//! use tpulab_engine::{Settings, check};
//!
//! let source = "import tensorflow as tf\ntf.cast(tf.constant(['1']), tf.float32)\n";
//! let report = check("train.py", source, &Settings::default())?;
//! assert_eq!(report.findings[0].rule, "string-cast-to-float");
//! assert_eq!(report.findings[0].location.line, 2);
//! # Ok::<(), tpulab_engine::InputError>(())
//! ```

mod catalogue;
mod check;
mod document;
mod encoding;
mod error;
mod fixes;
mod hover;
mod imports;
mod inference;
mod libraries;
mod listing;
mod memory;
mod notebook;
mod paste;
mod program;
mod project;
mod run;
mod samples;
mod sources;
mod trial;

pub use catalogue::{RulePage, explain, rules};
pub use check::{check, check_in};
pub use document::{apply_fix, is_notebook};
pub use encoding::{Encoding, decode};
pub use error::InputError;
pub use hover::{hover, hover_in, hover_in_cell};
pub use notebook::{line_in_notebook, notebook_cells};
pub use paste::is_python_label;
pub use project::{AfterSetup, Alone, Project, ProjectFile};
pub use run::{run, run_in, run_on};
pub use tpulab_logs::{Decoding, Match, Unexplained, decode as explain_log};
pub use tpulab_report::*;
pub use tpulab_target::{Host, Platform, Settings, Target, TargetError, TpuType, Version};
pub use tpulab_tensorflow::Training;
pub use trial::{EPILOGUE_CELL, Limits, TrialReport, all_findings, run_trial};
