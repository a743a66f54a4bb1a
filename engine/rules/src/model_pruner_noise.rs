//! A log line that looks fatal and is not.

use tpulab_events::{Event, Method, Verdict};

use tpulab_target::{Platform, Target};

const RULE: &str = "model-pruner-noise";
const LINE: &str = "E tensorflow/core/grappler/optimizers/meta_optimizer.cc:954] model_pruner \
    failed: INVALID_ARGUMENT: Graph does not contain terminal node AssignAddVariableOp.";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::LoopBegins { method: Method::Fit, scope, .. } = event else { return None };
    let strategy = scope.strategy().filter(|_| scope.is_tpu())?;
    if target.platform != Platform::TpuVm || target.has_keras3() {
        return None;
    }

    Some(
        Verdict::note(RULE, "`fit` logs \"model_pruner failed\" on a TPU VM; the line is harmless")
            .label("a graph optimisation is skipped, and training goes on")
            .help("ignore the line; if training goes wrong, the cause is elsewhere")
            .related(strategy.made_at, "the model trains under this strategy")
            .once_a_file()
            .logs(LINE),
    )
}
