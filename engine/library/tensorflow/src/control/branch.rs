//! Two arms of Python as one `If` node.

use tpulab_python::{
    EXPRESSION, Held, StagedArm,
    exceptions::{ASSERTION_ERROR, TYPE_ERROR},
    type_error, value_error,
};
use tpulab_tensor::{Graph, Tensor};

use super::{aligned, other_dtypes};
use crate::{Nest, Out, Tf, lost, parts::Part, raise};

/// One part of the state at the end of an arm.
struct Outcome {
    held: Held,
    parts: Option<Nest<Part>>,
}

/// What the arms make of one part of the state.
enum Merged {
    Kept(Held),
    /// The outputs of the node, with each arm's tensors. An arm without any does not care.
    Chosen {
        like: Nest<Part>,
        sides: [Option<Vec<Tensor>>; 2],
    },
}

fn merge(name: &str, main: &Outcome, other: &Outcome) -> Out<Merged> {
    let (first, second) = match (&main.held, &other.held, &main.parts, &other.parts) {
        (Held::Mark(a), Held::Mark(b), ..) if a.same(b) => {
            return Ok(Merged::Kept(main.held.clone()));
        }
        (Held::Unused, Held::Unused, ..) => return Ok(Merged::Kept(Held::Unused)),
        (.., None, None) => return Ok(Merged::Kept(Held::Unbound)),
        (Held::Unbound, ..) | (_, Held::Unbound, ..) => {
            let arm = if main.parts.is_none() { "main" } else { "else" };
            return Err(value_error(format!(
                "'{name}' must also be initialized in the {arm} branch"
            ))
            .into());
        }
        (.., Some(first), Some(second)) => (first, second),
        (.., Some(only), None) | (.., None, Some(only)) => {
            let sides = [main, other].map(|side| side.parts.as_ref().map(Nest::tensors));
            return Ok(Merged::Chosen { like: only.clone(), sides });
        }
    };
    let is_variable = !name.starts_with('<');
    if matches!((first, second), (Nest::None, Nest::Leaf(_)) | (Nest::Leaf(_), Nest::None))
        || is_variable && matches!((first, second), (Nest::None, Nest::None))
    {
        let arm = if matches!(first, Nest::None) { "main" } else { "else" };
        return Err(value_error(format!("'{name}' is None at the end of the {arm} branch.")).into());
    }
    let second = aligned(second, first).ok_or_else(|| {
        let class = if name == EXPRESSION { &ASSERTION_ERROR } else { &TYPE_ERROR };
        raise(
            class,
            format!("'{name}' must have the same nested structure in the main and else branches"),
        )
    })?;
    if let Some((a, b)) = other_dtypes(first, &second) {
        let message =
            format!("'{name}' has dtype {a} in the main branch, but dtype {b} in the else branch");
        return Err(type_error(message).into());
    }
    Ok(Merged::Chosen {
        like: first.clone(),
        sides: [Some(first.tensors()), Some(second.tensors())],
    })
}

impl Tf {
    /// Traces both arms, and gives the state that `condition` picks.
    pub(super) async fn branch(
        &self,
        condition: &Tensor,
        names: &[String],
        arm: StagedArm<'_>,
    ) -> Out<Vec<Held>> {
        let trace = async |holds: bool| {
            let outcome = |held: Held| Out::Ok(Outcome { parts: self.parts_held(&held)?, held });
            let state = arm(holds).await?.into_iter().map(outcome).collect::<Out<Vec<_>>>()?;
            let outputs = state.iter().flat_map(|it| &it.parts).flat_map(Nest::tensors).collect();
            Ok((outputs, state))
        };
        let (main_graph, main) = self.subgraph_of(trace(true)).await?;
        let (other_graph, other) = self.subgraph_of(trace(false)).await?;
        let both = names.iter().zip(main.iter().zip(&other));
        let merged = both.map(|(name, (a, b))| merge(name, a, b)).collect::<Out<Vec<_>>>()?;
        let (if_true, if_false) =
            (self.completed(&main_graph, &merged, 0)?, self.completed(&other_graph, &merged, 1)?);
        let mut outputs = self.cond(condition, &if_true, &if_false, &[])?.into_iter();
        let finish = |merged: Merged| match merged {
            Merged::Kept(held) => Ok(held),
            Merged::Chosen { like, .. } => self.assemble(&like, &mut outputs).map(Held::Value),
        };
        merged.into_iter().map(finish).collect()
    }

    /// The graph of one arm, with the outputs that the two have agreed on.
    fn completed(&self, graph: &Graph, merged: &[Merged], side: usize) -> Out<Graph> {
        self.plain_graph(|| {
            let inlined = self.call(graph, &[])?;
            let again = |old: &Tensor| {
                let position = graph.outputs().iter().position(|output| output.id() == old.id());
                position.and_then(|position| inlined.get(position).cloned()).ok_or_else(lost)
            };
            let mut outputs = Vec::new();
            for merged in merged {
                let Merged::Chosen { like, sides } = merged else { continue };
                match &sides[side] {
                    Some(own) => outputs.extend(own.iter().map(again).collect::<Out<Vec<_>>>()?),
                    None => outputs.extend(like.tensors().iter().map(|like| self.zeros_for(like))),
                }
            }
            Ok(outputs)
        })
    }
}
