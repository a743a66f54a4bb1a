//! `strategy.run` is called eagerly with a function that is not traced.

use tpulab_events::{Event, Exception, Verdict};
use tpulab_target::{Target, Version};

const RULE: &str = "eager-step-on-tpu";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::StrategyRun { scope, is_eager: true } = event else { return None };
    (scope.is_tpu() && target.tf >= Version::v2(2)).then(|| {
        Verdict::warning(RULE, "a TPU runs only compiled graphs, and this step would run eagerly")
            .help(
                "wrap the step, or the function that calls `strategy.run`, in `tf.function`; do \
                 not set `run_eagerly`",
            )
            .raises(
                Exception::NotImplementedError,
                "TPUStrategy.run(fn, ...) does not support pure eager execution. please make \
                 sure the function passed into `strategy.run` is a `tf.function` or \
                 `strategy.run` is called inside a `tf.function` if eager behavior is enabled.",
            )
    })
}
