//! A batch size that has to divide among the replicas does not.

use tpulab_events::{Batching, Event, Exception, KerasLoop, Verdict};
use tpulab_target::Target;

const RULE: &str = "batch-not-divisible";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let (scope, size, batched_at) = match event {
        Event::InputDeclared { scope, batch_size } if !target.has_keras3() => {
            (scope, *batch_size, None)
        }
        Event::LoopFed(KerasLoop { scope, data, .. }) if target.has_keras3() => {
            let Batching { size, samples, at } = data.batching?;
            (scope, samples.map_or(size, |samples| samples.min(size)), at)
        }
        _ => return None,
    };
    let replicas = scope.strategy().filter(|_| scope.is_tpu())?.replicas as u64;
    if size.is_multiple_of(replicas) {
        return None;
    }
    let verdict = Verdict::warning(
        RULE,
        format!("a batch of {size} does not divide among {replicas} replicas"),
    )
    .help("make the batch size a multiple of `strategy.num_replicas_in_sync`")
    .related(batched_at, "batched here");
    Some(match event {
        Event::InputDeclared { .. } => verdict.raises(
            Exception::ValueError,
            format!(
                "The `batch_size` argument ({size}) must be divisible by the number of replicas \
                 ({replicas})"
            ),
        ),
        _ => verdict
            .label("Keras 3 can raise InvalidArgumentError when the first batch is split unevenly"),
    })
}
