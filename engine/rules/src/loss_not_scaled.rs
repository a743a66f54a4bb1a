//! Each replica averages over its own share of the batch, and their gradients are then summed.

use std::collections::HashSet;

use tpulab_events::{Event, Verdict, span_of};
use tpulab_target::Target;
use tpulab_tensor::{Node, Tensor};

use crate::graphs::{Producers, tpu_step};

const RULE: &str = "loss-not-scaled";

pub(crate) fn judge(event: &Event, _: &Target) -> Option<Verdict> {
    let step = tpu_step(event).filter(|step| step.keras.is_none())?;
    let replicas = Some(step.scope.strategy()?.replicas).filter(|&replicas| replicas > 1)?;
    let producers = Producers::of(step.graph);
    // A check has one node for the backward pass and one for the update. A run has their real ops.
    let nodes = step.graph.live_nodes();
    let mut backward = nodes.iter().skip_while(|node| node.op_name() != "Gradient");
    let is_update = |node: &&&Node| match node.op_name() {
        "ResourceApply" | "CrossReplicaSum" => !node.inputs().is_empty(),
        _ => false,
    };
    let (seed, update) = (backward.next()?, backward.find(is_update)?);
    let gradient = match update.op_name() {
        "ResourceApply" => {
            producers.get(update.inputs().first()?).filter(|node| node.op_name() == "Gradient")?
        }
        _ => {
            let last = producers.get(update.inputs().first()?)?;
            let is_rescaled =
                matches!(last.op_name(), "Mul" | "RealDiv") && last.site() != seed.site();
            Some(seed).filter(|_| !is_rescaled)?
        }
    };
    // A product or a quotient on the way may be the scaling, so only sums are followed.
    let mut terms: Vec<&Tensor> = gradient.inputs().iter().collect();
    let mut seen = HashSet::new();
    let mean = std::iter::from_fn(|| {
        let node = producers.get(terms.pop()?);
        let sums = node.filter(|node| {
            matches!(node.op_name(), "AddV2" | "AddN" | "Sub" | "Neg" | "Cast" | "Identity")
        });
        terms.extend(
            sums.iter().flat_map(|node| node.inputs()).filter(|term| seen.insert(term.id())),
        );
        Some(node)
    })
    .flatten()
    .find(|node| {
        node.op_name() == "Mean"
            && node.outputs().iter().all(|mean| mean.rank() == Some(0))
            && !producers.is_scaled(node)
    })?;
    Some(
        Verdict::warning(
            RULE,
            format!(
                "each replica averages over its own share, so the summed gradients are \
                 {replicas}× too large"
            ),
        )
        .at(span_of(mean.site()))
        .label("TensorFlow says nothing")
        .help("divide by the global batch size instead, with `tf.nn.compute_average_loss`")
        .related(span_of(update.site()), "the replicas' gradients are summed here"),
    )
}
