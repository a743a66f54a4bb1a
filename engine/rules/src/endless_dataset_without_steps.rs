//! A dataset repeats for ever, and nothing says where a pass ends.

use tpulab_events::{Event, Exception, KerasLoop, Length, Verdict};
use tpulab_target::{Target, Version};

const RULE: &str = "endless-dataset-without-steps";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::LoopFed(KerasLoop { data, steps: Some(None), .. }) = event else { return None };
    if data.length != Length::Endless {
        return None;
    }
    let verdict =
        Verdict::warning(RULE, "the dataset repeats for ever, and no step count is given")
            .help(
                "pass `steps_per_epoch` (or `validation_steps`, or `steps`), or drop the `repeat`",
            )
            .related(data.repeated_at, "this makes it endless");
    let refusal = match target.tf {
        _ if target.has_keras3() => {
            return Some(verdict.label("Keras 3 does not raise: the pass never ends"));
        }
        version if version < Version::v2(2) => {
            "When passing an infinitely repeating dataset, you must specify the \
             `steps_per_epoch` argument."
        }
        _ => {
            "When providing an infinite dataset, you must specify the number of steps to run (if \
             you did not intend to create an infinite dataset, make sure to not call `repeat()` \
             on the dataset)."
        }
    };
    Some(verdict.raises(Exception::ValueError, refusal))
}
