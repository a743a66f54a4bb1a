//! Steps, and the Keras loops that run them.

use tpulab_syntax::Span;
use tpulab_tensor::{DType, Graph, Tensor, Variable};

use crate::{ModelFacts, Pipeline, Scope, VariableFacts};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Fit,
    Evaluate,
    Predict,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Method::Fit => "fit",
            Method::Evaluate => "evaluate",
            Method::Predict => "predict",
        }
    }
}

pub struct Step<'a> {
    pub scope: &'a Scope,
    /// The batch, as the host hands it over.
    pub inputs: &'a [Tensor],
    pub graph: &'a Graph,
    /// The Keras loop whose own step this is. That one is traced on the global batch; a step
    /// that the program wrote is traced on one replica's share.
    pub keras: Option<&'a KerasLoop<'a>>,
    /// The least and greatest value of each input, where its data is at hand.
    pub ranges: &'a [Option<(f64, f64)>],
    pub facts_of: &'a dyn Fn(&Variable) -> Option<VariableFacts>,
    /// Every `initialize_tpu_system` so far.
    pub tpu_starts: &'a [Span],
    /// `set_soft_device_placement` may be on.
    pub may_place_softly: bool,
    /// The compute dtype of a mixed policy, and where that was set.
    pub mixed_policy: Option<(DType, Span)>,
}

impl Step<'_> {
    /// One replica's share of the batch, if the step was traced on all of it. `Some(None)` if it
    /// was, and the size is not known.
    pub fn rows_per_replica(&self) -> Option<Option<u64>> {
        let replicas = self.scope.strategy().map_or(1, |strategy| strategy.replicas as u64);
        Some(self.keras?.data.batching.map(|batching| batching.size.div_ceil(replicas)))
    }
}

pub struct KerasLoop<'a> {
    pub method: Method,
    pub scope: &'a Scope,
    pub model: &'a ModelFacts,
    pub data: &'a Pipeline,
    /// The step count that the call gives: `Some(None)` for none, `None` if a check cannot tell.
    pub steps: Option<Option<u64>>,
    pub epochs: Option<u64>,
    /// The graph shows all of the model's work: no part is unknown or a stand-in.
    pub is_whole: bool,
}
