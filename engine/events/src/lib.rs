//! What the emulated libraries tell the rules, and what the rules answer. Both sides see only
//! these plain facts, so a rule knows nothing of evaluation and a library nothing of rules.

mod event;
mod facts;
pub mod memory;
mod pipeline;
mod step;
mod verdict;

pub use event::Event;
pub use facts::{
    Install, ModelFacts, OptimizerFacts, Origin, Scope, Strategy, StrategyKind, VariableFacts,
    span_of,
};
pub use pipeline::{Batching, Length, Pipeline};
pub use step::{KerasLoop, Method, Step};
pub use verdict::{Effect, Exception, Verdict};
