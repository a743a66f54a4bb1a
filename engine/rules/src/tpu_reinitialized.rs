//! The TPU is initialised again while variables from before are still in use.

use tpulab_events::{Effect, Event, Verdict};
use tpulab_target::Target;

use crate::graphs::tpu_step;

const RULE: &str = "tpu-reinitialized";
const LINE: &str = "WARNING:tensorflow:TPU system has already been initialized. Reinitializing \
    the TPU can cause previously created variables on TPU to be lost.";

pub(crate) fn judge(event: &Event, _: &Target) -> Option<Verdict> {
    let verdict = Verdict::warning(
        RULE,
        "the TPU is initialised again, and variables made before this are used afterwards",
    );
    let step = match event {
        Event::TpuStarts { is_restart: true, .. } => {
            return Some(verdict.effect(Effect::OnlyLogs(LINE.into())));
        }
        _ => tpu_step(event)?,
    };
    let on_tpu = step
        .graph
        .variables()
        .into_iter()
        .filter_map(|variable| (step.facts_of)(&variable))
        .filter(|facts| facts.scope.is_tpu());
    let (older, restart) = on_tpu.into_iter().find_map(|facts| {
        Some((
            facts.owner.clone(),
            *step.tpu_starts.get(facts.tpu_starts.filter(|&starts| starts > 0)?)?,
        ))
    })?;
    Some(
        verdict
            .at(restart)
            .label("this can wipe the TPU's memory")
            .help("initialise the TPU before the model is made, or make the model again afterwards")
            .related(
                older.made_at,
                format!("{} has its variables on the TPU by then", older.mention()),
            ),
    )
}
