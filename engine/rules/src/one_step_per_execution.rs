//! Each of many small steps pays for a round trip between the host and the device.

use tpulab_events::memory::{LAYER_OPS, forward_nodes, replica_dims};
use tpulab_events::{Event, Length, Method, Verdict};
use tpulab_target::{Target, Version};

use crate::graphs::tpu_step;

const RULE: &str = "one-step-per-execution";
const MANY_STEPS: u64 = 100;
const SMALL_FLOPS: u64 = 1_000_000_000;
/// A multiply and an add, in the forward pass and twice more in the backward one.
const FLOPS_PER_PRODUCT: u64 = 6;

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let step = tpu_step(event).filter(|_| target.tf >= Version::v2(4))?;
    let keras = step.keras.filter(|keras| {
        keras.method == Method::Fit && keras.is_whole && keras.model.has_one_step_per_execution
    })?;
    let steps = match (keras.steps?, keras.data.length) {
        (Some(steps), _) | (None, Length::Known(steps)) => {
            Some(steps).filter(|&steps| steps >= MANY_STEPS)?
        }
        _ => return None,
    };
    let mut flops = 0_u64;
    for node in forward_nodes(step.graph).filter(|node| LAYER_OPS.contains(&node.op_name())) {
        // Each place of the output, its last axis aside, meets every weight once.
        let places = replica_dims(node.outputs().first()?, step.rows_per_replica())?
            .iter()
            .rev()
            .skip(1)
            .fold(1, |places, &size| size.saturating_mul(places));
        let weights = node
            .inputs()
            .iter()
            .skip(1)
            .take(2)
            .map(|weight| weight.shape().element_count())
            .sum::<Option<u64>>()?;
        flops =
            flops.saturating_add(places.saturating_mul(weights).saturating_mul(FLOPS_PER_PRODUCT));
    }
    (flops < SMALL_FLOPS).then(|| {
        Verdict::note(
            RULE,
            format!("an epoch has {steps} small steps, and the host starts each one by itself"),
        )
        .label("the TPU mostly waits")
        .help("pass `steps_per_execution=50`, or so, to `compile`")
        .related(keras.model.compiled_at, "compiled here, with one step for each execution")
        .once_a_file()
    })
}
