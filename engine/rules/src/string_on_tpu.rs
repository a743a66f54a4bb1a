//! A string reaches the device, which has no such type.

use tpulab_events::{Event, Exception, Verdict, span_of};
use tpulab_target::Target;
use tpulab_tensor::DType;

use crate::graphs::tpu_step;

const RULE: &str = "string-on-tpu";

pub(crate) fn judge(event: &Event, _: &Target) -> Option<Verdict> {
    let step = tpu_step(event)?;
    let strings = step.inputs.iter().find(|input| input.dtype() == Some(DType::String))?;
    let origin = span_of(strings.dtype_origin());
    Some(
        Verdict::warning(RULE, "the batch holds strings, which a TPU cannot take")
            .help(
                "drop them, or turn them into numbers, in the dataset's `map`; text layers \
                 belong there too",
            )
            .related(origin, "the strings come from here")
            .once_for(origin)
            .raises(
                Exception::InvalidArgumentError,
                "Unsupported data type for TPU: string, caused by output IteratorGetNext:0",
            ),
    )
}
