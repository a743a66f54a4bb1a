//! The `tpulab` command: a thin shell over the engine.

mod arguments;
mod catalogue;
mod check;
mod exercise;
mod figures;
mod fix;
mod github;
mod grade;
mod handout;
mod input;
mod log;
mod markdown;
mod project;
mod pyproject;
mod render;
mod run;
mod sarif;
mod selection;
mod terminal;
mod validate;

use std::{process::ExitCode, thread};

use anyhow::Result;
use clap::Parser;

use crate::arguments::{Command, ExplainArguments};

/// The engine caps its own recursion; this leaves that cap a wide margin.
const STACK_BYTES: usize = 256 << 20;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// An error finding, or the program raised.
    Failed = 1,
    BadInput = 2,
    /// The run needed something that is not emulated, or hit a limit.
    NotEmulated = 3,
}

fn main() -> ExitCode {
    let command = Command::parse();
    let status = on_large_stack(command).unwrap_or_else(|error| terminal::complain(&error));
    ExitCode::from(status as u8)
}

fn on_large_stack(command: Command) -> Result<Status> {
    let engine = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| match command {
        Command::Check(arguments) => check::check(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Explain(ExplainArguments { rule: Some(rule), .. }) => catalogue::explain(rule),
        Command::Explain(ExplainArguments { log, format, .. }) => {
            log::explain(&log.unwrap_or_default(), format)
        }
        Command::Validate(arguments) => validate::validate(&arguments),
        Command::Handout(arguments) => handout::handout(&arguments),
        Command::Grade(arguments) => grade::grade(&arguments),
        Command::GradeJob => grade::grade_job(),
        Command::Rules { format } => catalogue::list(format),
    })?;
    engine.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
