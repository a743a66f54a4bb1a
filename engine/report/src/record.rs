//! What happened in a run, for a page to draw. Every list has a bound, so a record is small however
//! long the run was.

use serde::{Deserialize, Serialize};

use crate::{Device, Finding, Location};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The host, then each core of the target's TPU.
    pub devices: Vec<DeviceRecord>,
    pub strategies: Vec<StrategyRecord>,
    /// In order of creation, as are the lists below.
    pub variables: Vec<VariableRecord>,
    pub splits: Vec<BatchSplit>,
    pub steps: Vec<StepRecord>,
    pub compilations: Vec<Compilation>,
    /// It also counts those that the list has no room for.
    pub compilation_count: u64,
    /// The rules that fired, warnings and notes too.
    pub findings: Vec<Finding>,
    /// Some list had no room for all of its items.
    pub is_partial: bool,
}

/// A place in the program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The imported file that `location` is in; `None` for the file that was run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(flatten)]
    pub location: Location,
}

impl Place {
    pub fn new(path: Option<String>, location: Location) -> Place {
        Place { path, location }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DeviceRecord {
    /// As in `/device:TPU:0`.
    pub name: String,
    pub kind: Device,
    /// The replica that a core runs.
    pub replica: Option<u32>,
    /// A core's memory.
    pub memory_bytes: Option<u64>,
    /// Where the program first made a strategy for a core; `None` if it never used the TPU.
    pub place: Option<Place>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StrategyRecord {
    /// As in `TPUStrategy`.
    pub class: String,
    pub device: Device,
    pub replicas: u32,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TensorRecord {
    pub dtype: String,
    /// `None` for an unknown rank, or for a size that differs from one run of a step to the next.
    pub shape: Option<Vec<Option<u64>>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VariableRecord {
    /// With its layer's name in front, as in `dense/kernel`.
    pub name: String,
    /// The class of what it belongs to, as in `Dense`.
    pub owner: String,
    #[serde(flatten)]
    pub tensor: TensorRecord,
    pub trainable: bool,
    /// The position among [`Record::strategies`] of the scope that it was made in, if any.
    pub scope: Option<u32>,
    pub device: Device,
    /// One for each replica.
    pub copies: u32,
    pub place: Option<Place>,
}

/// How batches of one size were dealt out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BatchSplit {
    pub global: u64,
    /// The rows that each replica got.
    pub per_replica: Vec<u64>,
    /// How many batches were split like this.
    pub batches: u64,
    pub place: Option<Place>,
}

/// A function that was traced to a graph, to be run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepRecord {
    /// The function's name, or Keras's method.
    pub name: String,
    pub device: Device,
    pub replicas: u32,
    /// Its shapes are those of the global batch, as in Keras's own steps, and not of one replica's share.
    pub has_global_shapes: bool,
    pub inputs: Vec<TensorRecord>,
    /// In order, each followed by those of its branches or its loop.
    pub ops: Vec<OpRecord>,
    /// It also counts those that the list has no room for.
    pub op_count: u64,
    /// The gradients that an optimizer sums over the replicas.
    pub gradient_sums: Vec<OpRecord>,
    pub runs: u64,
    /// For a step that trains on the TPU.
    pub memory: Option<MemoryEstimate>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OpRecord {
    /// TensorFlow's name for it.
    pub op: String,
    pub outputs: Vec<TensorRecord>,
    /// It is a float32 product on the TPU, which rounds its inputs to bfloat16.
    pub rounds_inputs: bool,
    pub place: Option<Place>,
}

/// XLA compiles a step once for each set of input shapes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Compilation {
    /// The position among [`Record::steps`], if that has room for it.
    pub step: Option<u32>,
    pub device: Device,
    /// Of one replica. Smaller shares are padded to the largest.
    pub inputs: Vec<TensorRecord>,
    pub place: Option<Place>,
}

/// An estimate from shapes of the least memory that a training step needs on one core.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MemoryEstimate {
    pub capacity_bytes: u64,
    pub unpadded_bytes: u64,
    pub padded_bytes: u64,
    /// The largest first.
    pub parts: Vec<MemoryPart>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MemoryPart {
    pub role: MemoryRole,
    #[serde(flatten)]
    pub tensor: TensorRecord,
    pub unpadded_bytes: u64,
    /// With two axes padded to a tile of 8 × 128.
    pub padded_bytes: u64,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MemoryRole {
    #[default]
    Variable,
    Gradient,
    /// A layer's output, which the backward pass needs.
    Activation,
}
