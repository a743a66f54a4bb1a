//! 8- or 16-bit integers reach the device of an old TPU Node.

use tpulab_events::{Event, Exception, Verdict, span_of};
use tpulab_target::{Platform, Target, Version};
use tpulab_tensor::DType;

use crate::graphs::tpu_step;

const RULE: &str = "small-int-on-tpu";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let step = tpu_step(event)
        .filter(|_| target.platform == Platform::TpuNode && target.tf <= Version::v2(1))?;
    let is_small = |dtype: &DType| dtype.is_integer() && dtype.size() <= 2;
    let (dtype, origin) = step
        .inputs
        .iter()
        .find_map(|input| Some((input.dtype().filter(is_small)?, span_of(input.dtype_origin()))))?;
    let verdict = Verdict::warning(RULE, format!("{dtype} data reaches the TPU"))
        .help("cast it to float32 or int32 on the host; Keras does not cast integers")
        .related(origin, format!("this data is {dtype}"))
        .once_for(origin);
    Some(match dtype {
        DType::U8 => verdict.raises(
            Exception::NotFoundError,
            "No registered 'Identity' OpKernel for 'TPU' devices compatible with node. Requested \
             Attributes: T=DT_UINT8",
        ),
        _ => verdict.label("this probably raises NotFoundError, as uint8 does"),
    })
}
