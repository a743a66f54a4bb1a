//! A metric that already has its variables is compiled into a model of another scope.

use tpulab_events::{Event, Exception, Scope, Verdict};
use tpulab_target::Target;

const RULE: &str = "metric-outside-scope";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::ModelCompiled { scope, metric_variables, .. } = event else { return None };
    if !scope.is_replicating() || target.has_keras3() {
        return None;
    }
    let metric = &metric_variables.iter().find(|variable| variable.scope == Scope::Host)?.owner;
    let refusal = format!(
        "Metric ({}) passed to `model.compile` was created inside a different distribution \
         strategy scope than the model. All metrics must be created in the same distribution \
         strategy scope as the model.",
        metric.class
    );
    Some(
        Verdict::warning(
            RULE,
            format!("{} was made outside the strategy's scope", metric.mention()),
        )
        .help("create the metric inside `with strategy.scope():`, or name it by a string")
        .related(metric.made_at, "its variables are created here, on the host")
        .once_for(metric.made_at)
        .raises(Exception::ValueError, refusal),
    )
}
