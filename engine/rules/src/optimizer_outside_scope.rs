//! An optimizer that belongs to the host is given a model that belongs to a strategy.

use tpulab_events::{Event, Exception, OptimizerFacts, Scope, Verdict};
use tpulab_target::Target;

const RULE: &str = "optimizer-outside-scope";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    match event {
        Event::ModelCompiled { scope, optimizer: Some(optimizer), .. }
            if scope.is_replicating() && optimizer.is_legacy && !target.has_keras3() =>
        {
            let refusal = format!(
                "Optimizer ({}) passed to `model.compile` was created inside a different \
                 distribution strategy scope than the model.",
                optimizer.origin.class
            );
            let verdict = describe(optimizer)
                .related(optimizer.used_on_host_at?, "this makes its weights, on the host");
            Some(verdict.raises(Exception::ValueError, refusal))
        }
        Event::VariablesUpdated { scope, optimizer, model, .. }
            if scope.is_replicating() && optimizer.scope == Scope::Host && target.has_keras3() =>
        {
            let refusal = format!(
                "Mixing different tf.distribute.Strategy objects: {} is not {DEFAULT_STRATEGY}",
                scope.strategy()?.description
            );
            Some(
                describe(optimizer)
                    .related(model.and_then(|model| model.compiled_at), "compiled here")
                    .raises(Exception::RuntimeError, refusal),
            )
        }
        _ => None,
    }
}

const DEFAULT_STRATEGY: &str =
    "<tensorflow.python.distribute.distribute_lib._DefaultDistributionStrategy object>";

fn describe(optimizer: &OptimizerFacts) -> Verdict {
    Verdict::warning(
        RULE,
        format!("{} was made outside the strategy's scope", optimizer.origin.mention()),
    )
    .help("create the optimizer, and call `compile`, inside `with strategy.scope():`")
    .related(optimizer.origin.made_at, "made here, on the host")
    .once_for(optimizer.origin.made_at)
}
