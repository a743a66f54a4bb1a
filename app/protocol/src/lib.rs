//! The messages between a page and the engine's workers. Each request brings its own port for
//! the replies, so a late reply can never be taken for the answer to a newer request.

use serde::{Deserialize, Serialize};
pub use tpulab_logs::{Decoding, Match};
use tpulab_report::{
    BackendChoice, BackendReport, Cell, Figure, FileReport, Fix, Location, Progress, Remark,
    RunReport,
};
use tpulab_target::Settings;

/// A script or a notebook, as the engine takes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// Its ending says which of the two it is.
    pub path: String,
    pub source: String,
    /// These beat what the source says of its target.
    pub settings: Settings,
    /// Code that is evaluated first, and not shown.
    #[serde(default)]
    pub setup: String,
}

/// A file that a run starts with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataFile {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Job {
    pub document: Document,
    #[serde(default)]
    pub files: Vec<DataFile>,
    #[serde(default)]
    pub backend: BackendChoice,
}

/// Each is answered by the reply that it names, or by `BadTarget` or `BadInput`. Only the full
/// engine, in `run/`, takes `Run`, `Hover` and `Fix`, and gives findings their fixes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// `Checked`.
    Check(Document),
    /// Output and progress as they happen, then `Finished`.
    Run(Job),
    /// `Hovered`, about the start of the location.
    Hover(Document, Location),
    /// `Cells`, of a notebook's source.
    Cells(String),
    /// `Fixed`.
    Fix(Document, Fix),
    /// `Decoded`, of a log.
    Decode(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    Checked(FileReport),
    Stdout(String),
    Stderr(String),
    Progress(Progress),
    Figure(Figure),
    Backend(BackendReport),
    Finished(RunReport),
    Hovered(Option<Remark>),
    Cells(Vec<Cell>),
    /// The whole new source.
    Fixed(String),
    Decoded(Decoding),
    /// The source's `# tpulab:` comment names no target that tpulab covers.
    BadTarget(String),
    /// The source is no notebook, or the fix does not fit it.
    BadInput(String),
}
