//! Why the CPU trains.

/// Each reads as the end of "training on the CPU, because …".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Cause {
    #[error("it was chosen")]
    Chosen,
    #[error("the model is too small to gain from a GPU")]
    TinyModel,
    #[error("the only GPU adapter is a software one")]
    SoftwareAdapter,
    #[error("there is no GPU adapter")]
    NoAdapter,
    #[error("the GPU device was lost")]
    Lost,
    #[error("the GPU device failed: {0}")]
    Failed(String),
    #[error("a GPU limit is exceeded: {0}")]
    Limit(String),
    #[error("{0} has no GPU kernel")]
    NoKernel(String),
    /// The CPU repeats the step, and so raises its error in the usual words.
    #[error("a step raises an error")]
    StepRaises,
}

impl From<tpulab_tensor::Error> for Cause {
    fn from(_: tpulab_tensor::Error) -> Cause {
        Cause::StepRaises
    }
}

pub type Result<T> = std::result::Result<T, Cause>;
