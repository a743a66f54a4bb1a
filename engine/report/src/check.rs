//! The result of a check.

use std::fmt;

use serde::{Deserialize, Serialize};
use tpulab_target::{Platform, Target, TpuType, Version};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileReport {
    pub path: String,
    pub target: Platform,
    pub tf: Version,
    pub tpu: TpuType,
    /// Where training runs; `None` if there is none, or the check could not tell.
    pub trains_on: Option<Device>,
    /// In source order.
    pub findings: Vec<Finding>,
    /// What the check could not follow, so that silence never means "did not look".
    pub unfollowed: Vec<Remark>,
    /// What the file implies about its target, where nothing stated it, and from what.
    pub inferred: Vec<Remark>,
    /// Why the program is not one that tpulab can judge. If so, only its syntax was checked.
    pub not_covered: Option<String>,
    /// The errors in a notebook's saved outputs that a rule explains.
    pub decoded: Vec<Decoded>,
    /// What Python would refuse in the text and the check read past, such as a console's prompts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tidied: Vec<Remark>,
}

impl FileReport {
    pub fn new(path: &str, target: &Target) -> FileReport {
        FileReport {
            path: path.into(),
            target: target.platform,
            tf: target.tf,
            tpu: target.tpu,
            trains_on: None,
            findings: Vec::new(),
            unfollowed: Vec::new(),
            inferred: Vec::new(),
            not_covered: None,
            decoded: Vec::new(),
            tidied: Vec::new(),
        }
    }

    pub fn has_error(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// The findings by severity, as in "1 error, 2 warnings"; `None` if there are none.
    pub fn tally(&self) -> Option<String> {
        let phrase = |severity| match self.count(severity) {
            0 => None,
            1 => Some(format!("1 {severity}")),
            count => Some(format!("{count} {severity}s")),
        };
        let phrases = [Severity::Error, Severity::Warning, Severity::Note].map(phrase);
        phrases.into_iter().flatten().reduce(|all, next| format!("{all}, {next}"))
    }
}

/// A code cell of a notebook.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// Counts from 1, over cells of every kind.
    pub number: u32,
    pub source: String,
}

/// An error that a notebook met when it last ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decoded {
    pub cell: u32,
    pub rule: String,
    /// The telling line of the saved traceback.
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    Tpu,
    #[default]
    Host,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    /// What happened, in the program's own names. Code stands between backticks.
    pub message: String,
    /// The imported file that `location` is in; `None` for the checked file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Where TensorFlow would fail.
    #[serde(flatten)]
    pub location: Location,
    /// What TensorFlow does at `location`.
    pub label: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// The way to the cause.
    pub related: Vec<Remark>,
    /// A mechanical repair, where there is one.
    pub fix: Option<Fix>,
}

impl Finding {
    pub fn new(rule: &str, severity: Severity, message: String, location: Location) -> Finding {
        let rule = rule.into();
        Finding {
            rule,
            severity,
            message,
            path: None,
            location,
            label: None,
            help: None,
            related: Vec::new(),
            fix: None,
        }
    }
}

/// A repair of the checked file, after which a check shows the finding gone and no new error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// What it does, as an instruction.
    pub message: String,
    /// In source order. They do not overlap, and all refer to the text before any is made.
    pub edits: Vec<Edit>,
}

/// Replaces the text at `location`, which is empty for an insertion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    #[serde(flatten)]
    pub location: Location,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Harmless, or only slow.
    Note,
    /// It runs wrongly or off the TPU, or it may raise.
    Warning,
    /// TensorFlow certainly raises if the line is reached, and nothing catches it.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

/// A sentence about a place in the source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remark {
    pub message: String,
    /// The imported file that `location` is in; `None` for the checked file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(flatten)]
    pub location: Location,
}

impl Remark {
    pub fn new(message: String, location: Location) -> Remark {
        Remark { message, path: None, location }
    }
}

/// Lines and columns count from 1, columns in characters. The end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// In a notebook, the cell that the lines count within. It counts cells of every kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<u32>,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl Location {
    pub fn new((line, column): (u32, u32), (end_line, end_column): (u32, u32)) -> Location {
        Location { cell: None, line, column, end_line, end_column }
    }

    pub fn in_cell(self, cell: Option<u32>) -> Location {
        Location { cell, ..self }
    }
}
