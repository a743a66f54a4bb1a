//! A loop of Python as one `While` node.

use tpulab_python::{
    Held, Signal, StagedLoop, Value, exceptions::NOT_IMPLEMENTED_ERROR, type_error, value_error,
};
use tpulab_tensor::{DType, Graph, Index, Node, Shape, Spec, Tensor};

use super::{aligned, other_dtypes};
use crate::{
    Nest, Out, Tf,
    data::{self, Cursor},
    lost,
    parts::{Part, covers},
    raise,
};

/// What a loop goes through.
enum Items {
    /// A `while` has none.
    Endless,
    /// A `tf.range`, which is never made.
    Range {
        start: Tensor,
        limit: Tensor,
        delta: Tensor,
    },
    Rows(Tensor),
    Elements(std::rc::Rc<Cursor>),
}

impl Items {
    async fn of(tf: &Tf, items: Option<&Value>) -> Out<Items> {
        let Some(items) = items else { return Ok(Items::Endless) };
        if !tf.is_tensor(items) {
            return Ok(Items::Elements(tf.vm.iterate(items).await?.to()?));
        }
        let rows = tf.tensor(items)?;
        if rows.rank() == Some(0) {
            return Err(value_error("len requires a non-scalar tensor, got one of shape ()").into());
        }
        let range = |node: &Node, _: &[Node]| match (
            node.op_name(),
            <[Tensor; 3]>::try_from(node.inputs().to_vec()),
        ) {
            ("Range", Ok([start, limit, delta])) => Some(Items::Range { start, limit, delta }),
            _ => None,
        };
        Ok(tf.with_producer(&rows, range).flatten().unwrap_or(Items::Rows(rows)))
    }

    /// Whether there is one more after so many `laps`.
    fn has_more(&self, tf: &Tf, laps: &Tensor) -> Out<Option<Tensor>> {
        Ok(Some(match self {
            Items::Endless => return Ok(None),
            Items::Range { limit, delta, .. } => {
                let next = tf.tensor(&self.next(tf, laps)?)?;
                let rises = tf.greater_equal(delta, &tf.scalar_like(0.0, delta))?;
                tf.select(&rises, &tf.less(&next, limit)?, &tf.greater(&next, limit)?)?
            }
            Items::Rows(rows) => {
                tf.less(laps, &tf.slice(&tf.shape(rows, DType::I32)?, &[Index::at(0)])?)?
            }
            Items::Elements(cursor) => cursor.has_next(tf)?,
        }))
    }

    fn next(&self, tf: &Tf, laps: &Tensor) -> Out<Value> {
        Ok(tf.wrap(match self {
            Items::Endless => return Ok(Value::None),
            Items::Range { start, delta, .. } => {
                tf.add(start, &tf.mul(delta, &tf.cast_like(laps, delta)?)?)?
            }
            Items::Rows(rows) => tf.slice(rows, &[Index::At(laps.clone().into())])?,
            Items::Elements(cursor) => return cursor.next(tf),
        }))
    }
}

/// What a loop is told beside its code.
#[derive(Default)]
pub(super) struct Bounds {
    /// For each part of the state, the shapes of its leaves, if they are to be looser than at first.
    pub(super) shapes: Vec<Option<Value>>,
    pub(super) most_laps: Value,
}

/// One part of the state.
struct Carried {
    initial: Vec<Tensor>,
    /// What it looks like in every lap.
    like: Nest<Part>,
}

impl Tf {
    /// Traces the test and the body, and gives the state after the last lap.
    pub(super) async fn repeat(&self, staged: StagedLoop<'_>, bounds: Bounds) -> Out<Vec<Held>> {
        if staged.may_leave && staged.items.as_ref().is_some_and(crate::distribute::is_distributed)
        {
            let message = "break and return statements are not yet supported in for ... in \
                distributed input loops.";
            return Err(raise(&NOT_IMPLEMENTED_ERROR, message));
        }
        let items = Items::of(self, staged.items.as_ref()).await?;
        let (state, made_up) = self.initial_state(&staged, &items, &bounds).await?;
        let no_laps = self.scalar(DType::I32, 0.0);
        let enter = || {
            let laps = self.placeholder(no_laps.spec().clone())?;
            let inputs = state
                .iter()
                .map(|it| self.placeholders(&it.like.tensors()))
                .collect::<Out<Vec<_>>>()?;
            Out::Ok((laps, self.state_of(&state, inputs.concat())?, inputs))
        };
        let test = async {
            let (laps, entry, _) = enter()?;
            let mut goes_on = self.condition(&(staged.test)(entry).await?, "while loop")?;
            if !bounds.most_laps.is_none() {
                let most = self.cast(&self.tensor(&bounds.most_laps)?, DType::I32)?;
                goes_on = self.logical_and(&goes_on, &self.less(&laps, &most)?)?;
            }
            Ok((vec![self.and_has_more(goes_on, &items, &laps)?], ()))
        };
        let (test, ()) = self.subgraph_of(test).await?;
        let body = async {
            let (laps, entry, inputs) = enter()?;
            let exit = (staged.lap)(entry, items.next(self, &laps)?).await?;
            let mut outputs = vec![self.add(&laps, &self.scalar(DType::I32, 1.0))?];
            for ((name, carried), (held, inputs)) in
                staged.names.iter().zip(&state).zip(exit.iter().zip(inputs))
            {
                let after = self.parts_held(held)?;
                outputs.extend(
                    after.map_or(Ok(inputs), |after| self.verified(name, &carried.like, &after))?,
                );
            }
            Ok((outputs, ()))
        };
        let (body, ()): (Graph, ()) = self.subgraph_of(body).await?;
        let initial = state.iter().flat_map(|carried| carried.initial.clone());
        let mut last = self.while_loop(
            &test,
            &body,
            &Vec::from_iter([no_laps.clone()].into_iter().chain(initial)),
        )?;
        let laps = last.remove(0);
        if !made_up.is_empty() {
            let message =
                format!("loop must iterate at least once to initialize {}", made_up.join(", "));
            self.assert(&self.greater(&laps, &no_laps)?, &message)?;
        }
        self.state_of(&state, last)
    }

    fn state_of(&self, state: &[Carried], tensors: Vec<Tensor>) -> Out<Vec<Held>> {
        let mut tensors = tensors.into_iter();
        state.iter().map(|it| self.assemble(&it.like, &mut tensors).map(Held::Value)).collect()
    }

    /// A dataset is not read beyond the lap that leaves the loop.
    fn and_has_more(&self, goes_on: Tensor, items: &Items, laps: &Tensor) -> Out<Tensor> {
        if matches!(items, Items::Elements(_)) && goes_on.known_value().is_none() {
            let look = self.plain_graph(|| Ok(Vec::from_iter(items.has_more(self, laps)?)))?;
            let stop = self.plain_graph(|| Ok(vec![self.scalar(DType::Bool, 0.0)]))?;
            return self.cond(&goes_on, &look, &stop, &[])?.pop().ok_or_else(lost);
        }
        match items.has_more(self, laps)? {
            Some(more) => Ok(self.logical_and(&goes_on, &more)?),
            None => Ok(goes_on),
        }
    }

    /// Also gives the names of the variables that have no value before the loop. As in TensorFlow,
    /// a trial lap finds out what those will look like.
    async fn initial_state(
        &self,
        staged: &StagedLoop<'_>,
        items: &Items,
        bounds: &Bounds,
    ) -> Out<(Vec<Carried>, Vec<String>)> {
        let is_missing =
            |held: &Held| matches!(held, Held::Unbound | Held::Unused | Held::Value(Value::None));
        let mut trial = Vec::new();
        if staged.initial.iter().any(is_missing) && !matches!(items, Items::Elements(_)) {
            match self.trial_lap(staged, items).await {
                Ok(state) => trial = state,
                Err(fault) => self.settle(Err(fault)).or_else(|signal| match signal {
                    Signal::Raise(_) | Signal::Error(..) => Ok(()),
                    stop => Err(stop),
                })?,
            }
        }
        let (mut state, mut made_up) = (Vec::new(), Vec::new());
        for (index, (name, held)) in staged.names.iter().zip(&staged.initial).enumerate() {
            let parts = match (held, trial.get(index)) {
                _ if !is_missing(held) => self.parts_held(held)?.ok_or_else(lost)?,
                (_, Some(Some(parts))) => parts.clone(),
                (Held::Unused, Some(None)) => Nest::None,
                (Held::Unused, _) => {
                    let message = "a return statement cannot be placed inside this TensorFlow loop";
                    return Err(raise(&NOT_IMPLEMENTED_ERROR, message));
                }
                (Held::Unbound, _) => {
                    return Err(
                        value_error(format!("'{name}' must be defined before the loop")).into()
                    );
                }
                _ => {
                    return Err(value_error(format!(
                        "'{name}' is not allowed to be None before the loop"
                    ))
                    .into());
                }
            };
            let mut initial = parts.tensors();
            if is_missing(held) {
                initial = initial.iter().map(|like| self.zeros_for(like)).collect();
                made_up.extend((!matches!(held, Held::Unused)).then(|| name.clone()));
            }
            let like =
                self.loosened(name, &parts, bounds.shapes.get(index).and_then(Option::as_ref))?;
            state.push(Carried { initial, like });
        }
        Ok((state, made_up))
    }

    async fn trial_lap(
        &self,
        staged: &StagedLoop<'_>,
        items: &Items,
    ) -> Out<Vec<Option<Nest<Part>>>> {
        let lap = async {
            let enter = |held: &Held| match self.parts_held(held)? {
                Some(parts) => {
                    let inputs = self.placeholders(&self.without_data(&parts)?.tensors())?;
                    self.assemble(&parts, &mut inputs.into_iter()).map(Held::Value)
                }
                None => Ok(held.clone()),
            };
            let entry = staged.initial.iter().map(enter).collect::<Out<_>>()?;
            let laps = self.placeholder(Spec::new(DType::I32, Shape::scalar()))?;
            let exit = (staged.lap)(entry, items.next(self, &laps)?).await?;
            Ok((Vec::new(), exit.iter().map(|held| self.parts_held(held)).collect::<Out<_>>()?))
        };
        Ok(self.subgraph_of(lap).await?.1)
    }

    /// `parts` without data, and with the given `shapes`.
    fn loosened(&self, name: &str, parts: &Nest<Part>, shapes: Option<&Value>) -> Out<Nest<Part>> {
        let like = self.without_data(parts)?;
        let Some(shapes) = shapes else { return Ok(like) };
        let mut shapes = data::leaves_like(&like, shapes)?.into_iter();
        like.map(|part| {
            let (Part::Tensor(first), Some(given)) =
                (part, shapes.next().filter(|it| !it.is_none()))
            else {
                return Ok(part.clone());
            };
            let shape =
                self.spec(&given).map(|spec| spec.shape).or_else(|_| self.static_shape(&given))?;
            if !covers(&shape, first.shape()) {
                let (first, shape) = (self.shape_text(first.shape())?, self.shape_text(&shape)?);
                return Err(value_error(format!(
                    "'{name}' has shape {first} before the loop, which does not conform with the \
                     shape invariant {shape}."
                ))
                .into());
            }
            Ok(Part::Tensor(self.abstract_like(first, shape)))
        })
    }

    /// The tensors of what a variable holds `after` a lap, which must be like what it held `before`.
    fn verified(&self, name: &str, before: &Nest<Part>, after: &Nest<Part>) -> Out<Vec<Tensor>> {
        if let (Nest::Leaf(_), Nest::None) = (before, after) {
            return Err(
                value_error(format!("'{name}' is None at the end of the iteration.")).into()
            );
        }
        let after = aligned(after, before).ok_or_else(|| {
            type_error(format!(
                "'{name}' does not have the same nested structure after one iteration."
            ))
        })?;
        if let Some((a, b)) = other_dtypes(before, &after) {
            let message = format!(
                "'{name}' has dtype {a} before the loop, but dtype {b} after one iteration"
            );
            return Err(type_error(message).into());
        }
        let mut pairs = before.tensors().into_iter().zip(after.tensors());
        if let Some((a, b)) = pairs.find(|(a, b)| !covers(a.shape(), b.shape())) {
            let (a, b) = (self.shape_text(a.shape())?, self.shape_text(b.shape())?);
            return Err(value_error(format!(
                "'{name}' has shape {a} before the loop, but shape {b} after one iteration. Use \
                 tf.autograph.experimental.set_loop_options to set shape invariants."
            ))
            .into());
        }
        Ok(after.tensors())
    }
}
