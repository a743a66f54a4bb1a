//! float64 data or weights reach the device.

use tpulab_events::{Event, Exception, Verdict, span_of};
use tpulab_target::{Platform, Target, Version};
use tpulab_tensor::DType;

use crate::graphs::tpu_step;

const RULE: &str = "float64-on-tpu";
const LAST_TO_RAISE: Version = Version::v2(1);

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let step = tpu_step(event)?;
    let data: Vec<_> =
        step.inputs.iter().filter(|input| input.dtype() == Some(DType::F64)).collect();
    let weights =
        step.graph.variables().into_iter().filter(|variable| variable.dtype() == Some(DType::F64));
    let owners: Vec<_> =
        weights.filter_map(|variable| Some((step.facts_of)(&variable)?.owner)).collect();
    let (what, cure) = match (data.is_empty(), owners.is_empty()) {
        (true, true) => return None,
        (false, true) => ("data reaches", "cast the data to float32 on the host"),
        (true, false) => ("weights reach", "make the layers float32, which is the default"),
        (false, false) => {
            ("data and weights reach", "make the layers float32, and cast the data to float32 too")
        }
    };
    let message = format!("float64 {what} the TPU");
    let mut verdict = Verdict::warning(RULE, &message).help(cure);
    for input in data {
        verdict = verdict.related(span_of(input.dtype_origin()), "this data is float64");
    }
    for owner in owners {
        verdict = verdict.related(owner.made_at, format!("{} is float64", owner.mention()));
    }
    verdict.cause = verdict.related.first().map(|(span, _)| *span);
    if target.platform == Platform::TpuNode && target.tf <= LAST_TO_RAISE {
        let refusal = "Unsupported data type for TPU: double, caused by output IteratorGetNext:0";
        return Some(verdict.raises(Exception::InvalidArgumentError, refusal));
    }
    let message = format!(
        "{message}; a TPU Node raises InvalidArgumentError for this in TensorFlow {} to \
         {LAST_TO_RAISE}",
        Version::OLDEST
    );
    Some(
        Verdict { message, ..verdict }.label("later versions accept it, though single ops may not"),
    )
}
