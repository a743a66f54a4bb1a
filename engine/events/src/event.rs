//! Things that happen in a program.

use tpulab_syntax::Span;
use tpulab_tensor::{Graph, Tensor};

use crate::{
    Install, KerasLoop, Method, ModelFacts, OptimizerFacts, Origin, Pipeline, Scope, Step,
    Strategy, VariableFacts,
};

pub enum Event<'a> {
    ResolverMade {
        /// It has a TPU's name, as an argument or from the environment.
        has_name: bool,
    },
    /// `None` is used as only a cluster resolver can be, after one raised and was caught.
    NoneUsedAsResolver {
        /// The attribute asked for; `None` if it was passed to `experimental_connect_to_cluster`.
        attribute: Option<&'a str>,
        raised_at: Span,
        fallback: Span,
    },
    TpuStarts {
        is_restart: bool,
        /// The TensorFlow that the program last installed, unless it set the TPU's to match.
        install: Option<&'a Install>,
    },
    /// The program reaches for something that not every TensorFlow has.
    DatedApi(&'a str),

    /// A strategy's scope is entered, by the program or by a model of that strategy.
    ScopeEntered {
        outer: &'a Scope,
        inner: &'a Scope,
    },
    /// A scope is left in which `clear_session` ran.
    ClearedScopeLeft {
        cleared_at: Span,
    },
    StrategyRun {
        scope: &'a Scope,
        /// Neither the call nor its function is traced.
        is_eager: bool,
    },
    /// A value with one tensor for each replica is used as one tensor.
    PerReplicaMisused {
        made_at: Span,
        /// The attribute asked for; `None` for an operator or a conversion.
        attribute: Option<&'a str>,
    },

    /// A function has been traced. Nothing says that it will run.
    GraphTraced(&'a Graph),
    /// A graph runs for the first time, anywhere.
    GraphRuns(&'a Graph),
    /// A function with `jit_compile=True` is called eagerly.
    CompiledFunctionRuns {
        graph: &'a Graph,
        made_at: Span,
    },
    FunctionRetraced {
        name: &'a str,
        made_at: Span,
        traces: usize,
        calls: usize,
    },
    /// A trace other than a function's first makes a variable.
    VariableMadeOnRetrace(&'a VariableFacts),
    /// `.numpy()` on a tensor of a graph.
    GraphTensorRead,
    /// An op that the program calls is given two dtypes. It comes with TensorFlow's wording.
    DTypesDiffer {
        operands: [&'a Tensor; 2],
        is_tracing: bool,
        message: &'a str,
    },
    /// A step is about to run for the first time.
    StepRuns(Step<'a>),

    /// An array becomes part of a dataset.
    ArrayEmbedded {
        array: &'a Tensor,
        is_on_cluster: bool,
    },
    /// A dataset is about to be read, by the TPU's own host if `is_on_cluster`.
    DatasetRead {
        data: &'a Pipeline,
        is_on_cluster: bool,
    },
    DatasetDistributed {
        data: &'a Pipeline,
        scope: &'a Scope,
    },
    /// TensorFlow's runtime, not Python, is asked to read or write a local path.
    LocalFileUsed {
        path: &'a str,
        is_on_cluster: bool,
        /// The `ModelCheckpoint` that asks for it, if one does.
        checkpoint_callback: Option<Span>,
    },

    InputDeclared {
        scope: &'a Scope,
        batch_size: u64,
    },
    ModelCompiled {
        scope: &'a Scope,
        /// None if it is not built yet.
        variables: &'a [VariableFacts],
        /// One for each metric object that has any.
        metric_variables: &'a [VariableFacts],
        optimizer: Option<&'a OptimizerFacts>,
        /// A variable as TensorFlow prints it.
        print: &'a dyn Fn(&VariableFacts) -> String,
    },
    /// One of Keras's loops begins, before it looks at its data.
    LoopBegins {
        method: Method,
        scope: &'a Scope,
        model: Option<&'a ModelFacts>,
        /// The TPU strategy that the program has made, if any.
        tpu: Option<&'a Strategy>,
        /// The value of `TF_CONFIG`, if it is known to be set, and the statement that set it.
        tf_config: Option<(&'a str, Option<Span>)>,
    },
    /// One of Keras's loops has its data.
    LoopFed(&'a KerasLoop<'a>),
    /// An optimizer applies gradients.
    VariablesUpdated {
        scope: &'a Scope,
        optimizer: &'a OptimizerFacts,
        variables: &'a [VariableFacts],
        /// The model whose `fit` this is part of.
        model: Option<&'a ModelFacts>,
        is_on_replica: bool,
        tpu: Option<&'a Strategy>,
        print: &'a dyn Fn(&VariableFacts) -> String,
    },
    /// The program calls a loss object that averages over the batch.
    AveragingLossCalled {
        loss: &'a Origin,
        scope: &'a Scope,
    },
    /// A model's output goes into its compiled loss.
    OutputScored {
        output: &'a Tensor,
        made_at: Option<Span>,
    },
    /// A `metrics.Accuracy` tests predictions for equality with labels.
    AccuracyUpdated {
        metric: &'a Origin,
        /// The op that made the predictions, if they come straight from an activation or a layer.
        predicted_by: Option<(&'a str, Span)>,
        /// Where the metric was handed to a model, if it was.
        compiled_at: Option<Span>,
    },
    /// A Keras model is handed to TensorFlow Federated.
    FederatedModelWrapped {
        model: &'a ModelFacts,
        /// It was made before the `model_fn` that returns it was called.
        is_captured: bool,
    },
}
