//! The command line's grammar.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::{Args, Parser, ValueEnum};
use tpulab_engine::{Platform, RulePage, Settings, TpuType, Version};

use crate::{catalogue::find_rule, selection::Selector};

const EXIT_STATUSES: &str = "Exit status:
  0  no error
  1  an error finding, or the program raised
  2  bad usage or unreadable input
  3  the run needed something that is not emulated, or hit a limit";

const GRADE_STATUSES: &str = "Exit status:
  0  every student has a grade, whatever it is
  1  a row needs a look: it is flagged, or was not graded
  2  bad usage, an unreadable exercise, or a path that is not there";

/// Finds TensorFlow and Keras TPU mistakes, with no TPU.
#[derive(Parser)]
#[command(name = "tpulab", version, after_help = EXIT_STATUSES)]
pub enum Command {
    /// Report what would go wrong in Python files and notebooks, without running them
    Check(CheckArguments),
    /// Run a program on the emulated machine
    Run(RunArguments),
    /// Print a rule's page, or name the rule behind an error log
    Explain(ExplainArguments),
    /// Try lessons or exercises: each starter must fail, and each solution pass
    Validate(ValidateArguments),
    /// Validate an exercise, and print the students' copy of it
    Handout(HandoutArguments),
    /// Grade a class's hand-ins by running them again
    #[command(after_help = GRADE_STATUSES)]
    Grade(GradeArguments),
    /// What `grade` starts for each program
    #[command(hide = true)]
    GradeJob,
    /// List the rules
    Rules {
        #[arg(long, default_value = "text")]
        format: Format,
    },
}

#[derive(Args)]
pub struct CheckArguments {
    /// Python files, notebooks, Markdown files, folders to search, or `-` for standard input
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    #[arg(long, default_value = "text")]
    pub format: ReportFormat,
    /// Make the mechanical fixes, and report what is left
    #[arg(long)]
    pub fix: bool,
    /// Print the fixes as a diff and change nothing; exit with 1 if there are any
    #[arg(long, conflicts_with_all = ["fix", "format"])]
    pub diff: bool,
    /// Report only these rules (separated by commas, or ALL), whatever pyproject.toml says
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    pub select: Option<Vec<Selector>>,
    /// Do not report these rules either (separated by commas)
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    pub ignore: Vec<Selector>,
    #[command(flatten)]
    pub target: TargetArguments,
}

#[derive(Args)]
pub struct ExplainArguments {
    #[arg(value_parser = find_rule, required_unless_present = "log")]
    pub rule: Option<&'static RulePage>,
    /// A log or traceback to decode, or `-` for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "rule")]
    pub log: Option<PathBuf>,
    #[arg(long, default_value = "text", conflicts_with = "rule")]
    pub format: Format,
}

#[derive(Args)]
pub struct ValidateArguments {
    /// Lessons or exercises, as Markdown files
    #[arg(value_name = "EXERCISE", required = true)]
    pub paths: Vec<PathBuf>,
    /// Write each program that was tried into this folder
    #[arg(long, value_name = "FOLDER")]
    pub programs: Option<PathBuf>,
}

#[derive(Args)]
pub struct HandoutArguments {
    /// The exercise, with its solutions
    pub exercise: PathBuf,
    /// Write the copy to this file
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct GradeArguments {
    /// The exercise, with its hidden checks
    pub exercise: PathBuf,
    /// Hand-ins, Python files, notebooks, zips or folders
    #[arg(value_name = "SUBMISSION", required = true)]
    pub submissions: Vec<PathBuf>,
    #[arg(long, default_value = "text")]
    pub format: GradeFormat,
    /// How many programs to run at once [default: one for each core, up to 8]
    #[arg(long, short, value_name = "COUNT")]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct RunArguments {
    /// A Python file, a notebook, or `-` for standard input
    pub path: PathBuf,
    /// What runs the training steps of Keras's `fit`
    #[arg(long, default_value = "cpu")]
    pub backend: Backend,
    /// A file or folder that the program may read, by the same path (repeatable)
    #[arg(long = "data", value_name = "PATH")]
    pub data: Vec<PathBuf>,
    /// Write the program's plots into this folder, as SVG
    #[arg(long, value_name = "FOLDER")]
    pub figures: Option<PathBuf>,
    #[command(flatten)]
    pub target: TargetArguments,
}

#[derive(Args)]
#[command(
    next_help_heading = "Target (a flag beats a `# tpulab:` comment, which beats pyproject.toml)"
)]
pub struct TargetArguments {
    /// cpu, tpu-node or tpu-vm
    #[arg(long, value_name = "PLATFORM")]
    target: Option<Platform>,
    /// The TensorFlow version, such as 2.15
    #[arg(long, value_name = "VERSION")]
    tf: Option<Version>,
    /// The TPU type, such as v3-8
    #[arg(long, value_name = "TYPE")]
    tpu: Option<TpuType>,
    /// An environment variable of the emulated machine (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    env: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Sarif,
    Github,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum GradeFormat {
    Text,
    Json,
    Csv,
    /// A results.json, for an autograder: all the files are one student's
    Gradescope,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Backend {
    /// The GPU, unless its adapter is a software one or the model is tiny
    Auto,
    Cpu,
    /// The GPU, or the CPU with a message where it cannot be used
    Gpu,
}

impl TargetArguments {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.platform, settings.tf, settings.tpu) = (self.target, self.tf, self.tpu);
        settings.env.extend(self.env.iter().cloned());
        settings
    }
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(name, _)| !name.is_empty());
    pair.map(|(name, value)| (name.into(), value.into())).ok_or("expected NAME=VALUE")
}
