//! What does the arithmetic of training: the caller's choice, and what came of it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BackendChoice {
    /// The GPU, unless its adapter is a software one or the model is tiny.
    #[default]
    Auto,
    Cpu,
    /// The GPU wherever it can be used at all.
    Gpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Backend {
    Cpu,
    Gpu,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BackendReport {
    /// What ran the latest training step.
    pub backend: Backend,
    /// Follows "because", as in `there is no GPU adapter`.
    pub reason: String,
    pub gpu: GpuWork,
}

/// What the run has asked of the GPU so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GpuWork {
    pub steps: u64,
    pub dispatches: u64,
    pub submissions: u64,
    pub read_backs: u64,
}

impl BackendReport {
    pub fn new(backend: Backend, reason: String, gpu: GpuWork) -> BackendReport {
        BackendReport { backend, reason, gpu }
    }
}

impl Backend {
    pub fn name(self) -> &'static str {
        match self {
            Backend::Cpu => "CPU",
            Backend::Gpu => "GPU",
        }
    }
}

impl GpuWork {
    /// The means for a step, in words, if there was one.
    pub fn per_step(&self) -> Option<String> {
        let [dispatches, submissions, read_backs] =
            [self.dispatches, self.submissions, self.read_backs]
                .map(|total| total as f64 / self.steps as f64);
        (self.steps > 0).then(|| {
            format!(
                "{dispatches:.0} dispatches, {submissions:.2} submissions and \
                 {read_backs:.2} read-backs per step"
            )
        })
    }
}
