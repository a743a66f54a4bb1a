//! A function is traced, and so compiled, again for nearly every call.

use tpulab_events::{Event, Verdict};
use tpulab_target::{Target, Version};

const RULE: &str = "recompile-per-shape";
/// TensorFlow warns when this many of a function's last ten calls have traced it.
const TRACES: usize = 5;
const CALLS: usize = 10;

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::FunctionRetraced { name, made_at, traces, calls } = event else { return None };
    (*traces == TRACES && *calls <= CALLS && target.tf >= Version::v2(1)).then(|| {
        Verdict::warning(
            RULE,
            format!("`{name}` is traced again for each new shape or Python argument"),
        )
        .label(format!(
            "{traces} of its first {calls} calls trace it; on a TPU each trace is also compiled"
        ))
        .help(
            "pad the inputs to one shape, pass tensors instead of Python numbers, or give an \
             `input_signature`",
        )
        .related(*made_at, "the function")
        .once_for(*made_at)
        .logs(format!(
            "WARNING:tensorflow:{traces} out of the last {calls} calls to <function {name}> \
             triggered tf.function retracing. Tracing is expensive."
        ))
    })
}
