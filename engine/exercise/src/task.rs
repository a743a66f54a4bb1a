//! One broken program, and what a repair of it must achieve.

use serde::{Deserialize, Serialize};
use tpulab_engine::{Device, Settings};

/// Its `toml task` block gives the fields that are not skipped in reading.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Task {
    pub id: String,
    #[serde(skip_deserializing)]
    pub starter: String,
    /// The findings that the starter has, and that must go.
    #[serde(default)]
    pub rules: Vec<String>,
    #[serde(default)]
    pub pictures: Vec<Picture>,
    #[serde(default)]
    pub hides_findings: bool,
    #[serde(default = "one")]
    pub points: f64,
    pub(crate) raises: Option<String>,
    pub(crate) examples: Option<u64>,
    pub(crate) weights: Option<u64>,
    pub(crate) loss_below: Option<f64>,
    #[serde(default = "tpu")]
    pub(crate) trains_on: Device,
    #[serde(default)]
    pub(crate) tolerates: Vec<String>,
    /// What the starter's `# tpulab:` comment says.
    #[serde(skip)]
    pub(crate) target: Settings,
    /// The visible and the hidden ones, one after another.
    #[serde(skip)]
    pub(crate) checks: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Picture {
    Devices,
    Flow,
    Batch,
    Tiles,
    Bfloat16,
    Curves,
}

fn one() -> f64 {
    1.0
}

fn tpu() -> Device {
    Device::Tpu
}
