//! By an estimate from the shapes, a training step does not fit in one core's memory.

use tpulab_events::{Effect, Event, Exception, Method, Verdict, memory};
use tpulab_report::MemoryRole;
use tpulab_target::Target;

use crate::graphs::tpu_step;
use crate::wording::gigabytes;

const RULE: &str = "hbm-exhausted";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let step = tpu_step(event)
        .filter(|step| step.keras.is_none_or(|keras| keras.method == Method::Fit))?;
    let held = memory::held_by(step.graph, step.rows_per_replica());
    let total = held.iter().map(memory::Held::padded_bytes).fold(0, u64::saturating_add);
    if total <= target.tpu.core_bytes() {
        return None;
    }
    let (needed, memory) = (gigabytes(total), target.tpu.core_bytes() >> 30);
    let refusal = format!(
        "Ran out of memory in memory space hbm. Used {needed:.1}G of {memory}G hbm, by tpulab's \
         estimate."
    );
    let verdict = Verdict::warning(
        RULE,
        format!(
            "by an estimate, a step needs {needed:.1} GB on each core, and a {} core has \
             {memory} GB",
            target.tpu
        ),
    )
    .label("this probably raises ResourceExhaustedError")
    .help("use a smaller batch or smaller inputs, or `mixed_bfloat16`")
    .effect(Effect::Raises(Exception::ResourceExhaustedError, refusal));
    let activations = held.iter().filter(|held| held.role == MemoryRole::Activation);
    Some(activations.max_by_key(|held| held.padded_bytes()).into_iter().fold(
        verdict,
        |verdict, largest| {
            verdict.related(
                largest.made_at,
                format!("its output alone takes {:.1} GB", gigabytes(largest.padded_bytes())),
            )
        },
    ))
}
