//! The hardware half of a target.

use std::{fmt, str::FromStr};

use crate::choice::{self, TargetError, serde_as_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    Cpu,
    /// The TPU has a remote host, which cannot see local files or run Python.
    TpuNode,
    /// The TPU is attached to the machine that runs the program.
    TpuVm,
}

impl Platform {
    pub const ALL: &[Platform] = &[Platform::Cpu, Platform::TpuNode, Platform::TpuVm];

    pub fn has_tpu(self) -> bool {
        self != Platform::Cpu
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Platform::Cpu => "cpu",
            Platform::TpuNode => "tpu-node",
            Platform::TpuVm => "tpu-vm",
        })
    }
}

impl FromStr for Platform {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        choice::parse("target", Self::ALL, text)
    }
}

/// A notebook service. Each sets up its TPU in a way of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    Colab,
    Kaggle,
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Host::Colab => "Colab",
            Host::Kaggle => "Kaggle",
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TpuType {
    V2x8,
    #[default]
    V3x8,
    V5eX1,
    V5eX8,
}

impl TpuType {
    pub const ALL: &[TpuType] = &[TpuType::V2x8, TpuType::V3x8, TpuType::V5eX1, TpuType::V5eX8];

    pub fn replicas(self) -> usize {
        if self == TpuType::V5eX1 { 1 } else { 8 }
    }

    /// The memory of one core.
    pub fn core_bytes(self) -> u64 {
        if self == TpuType::V2x8 { 8 << 30 } else { 16 << 30 }
    }
}

impl fmt::Display for TpuType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            TpuType::V2x8 => "v2-8",
            TpuType::V3x8 => "v3-8",
            TpuType::V5eX1 => "v5e-1",
            TpuType::V5eX8 => "v5e-8",
        })
    }
}

impl FromStr for TpuType {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        choice::parse("TPU type", Self::ALL, text)
    }
}

serde_as_text!(Platform);
serde_as_text!(TpuType);
