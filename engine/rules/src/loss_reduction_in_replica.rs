//! Under a strategy, a loss object is asked to average over a batch of which it sees only a share.

use tpulab_events::{Event, Exception, Verdict};
use tpulab_target::Target;

const RULE: &str = "loss-reduction-in-replica";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::AveragingLossCalled { loss, scope } = event else { return None };
    (scope.strategy().is_some() && !target.has_keras3()).then(|| {
        Verdict::warning(
            RULE,
            format!(
                "{} averages over the batch, which Keras 2 refuses under a strategy",
                loss.mention()
            ),
        )
        .help("make it with `reduction=\"none\"`, and average with `tf.nn.compute_average_loss`")
        .related(loss.made_at, "made here, with the default reduction")
        .once_for(loss.made_at)
        .raises(
            Exception::ValueError,
            "Please use `tf.keras.losses.Reduction.SUM` or `tf.keras.losses.Reduction.NONE` for \
             loss reduction when losses are used with `tf.distribute.Strategy` outside of the \
             built-in training loops.",
        )
    })
}
