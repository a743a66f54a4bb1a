//! A label or an id is used as an index that the model has no place for.

use tpulab_events::{Effect, Event, Exception, Scope, Verdict, span_of};
use tpulab_target::Target;

use crate::graphs::Producers;

const RULE: &str = "label-out-of-range";

pub(crate) fn judge(event: &Event, _: &Target) -> Option<Verdict> {
    let Event::StepRuns(step) = event else { return None };
    let producers = Producers::of(step.graph);
    // On a TPU, a run has the gather of a sparse loss but does not use it.
    let nodes = if step.scope.is_tpu() { step.graph.nodes() } else { step.graph.live_nodes() };
    nodes.into_iter().filter(|node| node.op_name() == "GatherV2").find_map(|gather| {
        let [table, indices] = gather.inputs() else { return None };
        let source = producers.unchanged_source(indices);
        let position = step.graph.inputs().iter().position(|input| input.id() == source.id())?;
        let (size, (least, greatest)) =
            (table.shape().dim(0).known()?, (*step.ranges.get(position)?)?);
        let stray =
            [greatest as i64, least as i64].into_iter().find(|index| !(0..size).contains(index))?;
        // The sparse losses pick from a list of the classes; an embedding from a matrix.
        let (what, refusal) = match table.rank() {
            Some(1) => (
                "label",
                format!(
                    "Received a label value of {stray} which is outside the valid range of [0, \
                     {size})."
                ),
            ),
            _ => ("id", format!("indices = {stray} is not in [0, {size})")),
        };
        let verdict = Verdict::warning(
            RULE,
            format!(
                "the data holds the {what} {stray}, but the model has places for 0 to {}",
                size - 1
            ),
        )
        .help(format!("number the {what}s from 0, or make the layer larger"))
        .related(
            span_of(step.inputs.get(position)?.dtype_origin()),
            format!("the {what}s come from here"),
        );
        Some(match step.scope {
            Scope::Unknown => verdict,
            scope if scope.is_tpu() && what == "label" => {
                verdict.label("a TPU does not check, and the loss is NaN")
            }
            scope if scope.is_tpu() => verdict
                .label("a TPU does not check, and the loss goes wrong")
                .effect(Effect::Unemulated("what a TPU makes of an index out of range")),
            _ => verdict.raises(Exception::InvalidArgumentError, refusal),
        })
    })
}
