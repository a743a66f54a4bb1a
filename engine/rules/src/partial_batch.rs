//! The data leaves a smaller last batch, which old versions on a TPU Node do not pad well.

use tpulab_events::{Batching, Event, Exception, KerasLoop, Method, Verdict};
use tpulab_target::{Platform, Target, Version};

const RULE: &str = "partial-batch";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::LoopFed(KerasLoop { method: Method::Fit, scope, data, steps, .. }) = event else {
        return None;
    };
    let Batching { size, samples: Some(samples), at } = data.batching? else { return None };
    if !scope.is_tpu()
        || target.platform != Platform::TpuNode
        || target.tf > Version::v2(1)
        || samples.is_multiple_of(size)
    {
        return None;
    }
    let verdict = Verdict::warning(
        RULE,
        format!("{samples} samples in batches of {size} leave a last batch of {}", samples % size),
    );
    if at.is_some() {
        let verdict = verdict.label(
            "the batch size is then dynamic, which some ops cannot be compiled for in this version",
        );
        return Some(verdict.help("batch with `drop_remainder=True`").related(at, "batched here"));
    }
    // Graph mode allows it, and a step count keeps the last batch out.
    if target.tf < Version::v2(0) || *steps != Some(None) {
        return None;
    }
    let verdict = verdict.help(
        "trim the arrays to a multiple of the batch size, or use a dataset with \
         `drop_remainder=True`",
    );
    Some(match target.tf == Version::v2(1) {
        true => verdict.raises(
            Exception::ValueError,
            format!("The number of samples {samples} is not divisible by batch size {size}."),
        ),
        false => verdict.label("TensorFlow 2.1 raises ValueError for this, and 2.0 may"),
    })
}
