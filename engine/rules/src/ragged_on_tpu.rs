//! A dataset of ragged tensors is sent to the device.

use tpulab_events::{Event, Exception, Verdict};
use tpulab_target::{Target, Version};

const RULE: &str = "ragged-on-tpu";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::DatasetDistributed { data, scope } = event else { return None };
    let ragged_at = data.ragged_at.filter(|_| scope.is_tpu() && target.tf >= Version::v2(0))?;
    Some(
        Verdict::warning(RULE, "the dataset holds a ragged tensor, which a TPU cannot be sent")
            .help("pad it to a dense tensor, with `to_tensor` or `padded_batch`")
            .related(ragged_at, "it comes from here")
            .raises(
                Exception::ValueError,
                "TPUStrategy does not support distributed datasets with device prefetch when \
                 using sparse or ragged tensors.",
            ),
    )
}
