//! Why the engine could not take its input.

use tpulab_target::TargetError;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    #[error(transparent)]
    Target(#[from] TargetError),
    #[error("it is not a valid notebook: {0}")]
    Notebook(String),
    #[error("{0}")]
    Encoding(String),
    #[error("{what} is larger than tpulab's limit of {megabytes} MB")]
    TooLarge { what: &'static str, megabytes: usize },
    #[error("the fix does not fit this text, which has changed since it was checked")]
    StaleFix,
}
