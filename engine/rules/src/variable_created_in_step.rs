//! A traced function makes a new variable each time that it is traced.

use tpulab_events::{Event, Exception, Verdict};
use tpulab_target::{Target, Version};

const RULE: &str = "variable-created-in-step";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::VariableMadeOnRetrace(variable) = event else { return None };
    let refusal = match target.tf {
        version if version < Version::v2(0) => return None,
        version if version < Version::v2(6) => {
            "tf.function-decorated function tried to create variables on non-first call."
        }
        _ => {
            "tf.function only supports singleton tf.Variables created on the first call. Make \
             sure the tf.Variable is only created once or created outside tf.function."
        }
    };
    Some(
        Verdict::warning(
            RULE,
            format!(
                "{} makes a new variable each time the function is traced",
                variable.owner.mention()
            ),
        )
        .help("create it once, outside the function: for a layer, in `__init__` or `build`")
        .related(variable.made_at.last().copied(), "created here, on every trace")
        .related(variable.owner.made_at, "defined here")
        .once_for(variable.owner.made_at)
        .raises(Exception::ValueError, refusal),
    )
}
