//! Python values taken apart into the tensors that go through a graph, and put together again.

use std::rc::Rc;

use tpulab_python::{Key, Value};
use tpulab_tensor::{Shape, Spec, Tensor};

use crate::{Nest, Out, TensorObject, Tf, distribute::PerReplica, lost};

/// All of an object but the tensors that it holds.
pub(crate) trait Layout {
    /// Equal for objects that one trace serves.
    fn key(&self) -> String;

    fn around(self: Rc<Self>, tf: &Tf, tensor: Tensor) -> Out<Value>;
}

/// One leaf of a structure that enters or leaves a graph.
#[derive(Clone)]
pub(crate) enum Part {
    Tensor(Tensor),
    PerReplica(Vec<Tensor>),
    /// A `TensorArray` or an iterator. Its tensor may take any shape.
    Composite(Rc<dyn Layout>, Tensor),
    /// The graph depends on this very value.
    Python(Value),
}

impl Part {
    pub(crate) fn tensors(&self) -> &[Tensor] {
        match self {
            Part::Tensor(tensor) | Part::Composite(_, tensor) => std::slice::from_ref(tensor),
            Part::PerReplica(tensors) => tensors,
            Part::Python(_) => &[],
        }
    }

    /// The same around other tensors.
    pub(crate) fn map(&self, mut change: impl FnMut(&Tensor) -> Out<Tensor>) -> Out<Part> {
        Ok(match self {
            Part::Tensor(tensor) => Part::Tensor(change(tensor)?),
            Part::PerReplica(each) => {
                Part::PerReplica(each.iter().map(change).collect::<Out<_>>()?)
            }
            Part::Composite(layout, tensor) => Part::Composite(layout.clone(), change(tensor)?),
            Part::Python(_) => self.clone(),
        })
    }

    /// Whether both are of one kind, with specs that are pairwise `alike`.
    pub(crate) fn is_like(&self, other: &Part, alike: fn(&Spec, &Spec) -> bool) -> bool {
        match (self, other) {
            (Part::Python(a), Part::Python(b)) => {
                a.same(b) || Key::of(a).is_ok_and(|key| Key::of(b).is_ok_and(|b| key == b))
            }
            (Part::Composite(a, _), Part::Composite(b, _)) => a.key() == b.key(),
            _ => {
                let (ours, theirs) = (self.tensors(), other.tensors());
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(a, b)| alike(a.spec(), b.spec()))
            }
        }
    }
}

/// Whether every tensor of shape `specific` is also one of shape `general`.
pub(crate) fn covers(general: &Shape, specific: &Shape) -> bool {
    general.merge(specific).as_ref() == Some(specific)
}

/// `parts` with the entries of its dicts in the order of `like`'s, if the two have one structure.
pub(crate) fn aligned(parts: &Nest<Part>, like: &Nest<Part>) -> Option<Nest<Part>> {
    let all = |ours: &[Nest<Part>], theirs: &[Nest<Part>]| {
        let pairs = (ours.len() == theirs.len()).then(|| ours.iter().zip(theirs))?;
        pairs.map(|(part, like)| aligned(part, like)).collect::<Option<Vec<_>>>()
    };
    match (parts, like) {
        (Nest::None, Nest::None) => Some(Nest::None),
        (Nest::Leaf(ours), Nest::Leaf(theirs)) => {
            ours.is_like(theirs, |_, _| true).then(|| parts.clone())
        }
        (Nest::Tuple(ours, class), Nest::Tuple(theirs, _)) => {
            Some(Nest::Tuple(all(ours, theirs)?, class.clone()))
        }
        (Nest::List(ours), Nest::List(theirs)) => all(ours, theirs).map(Nest::List),
        (Nest::Dict(ours), Nest::Dict(theirs)) if ours.len() == theirs.len() => {
            let entry = |(key, like): &(Value, Nest<Part>)| {
                let (_, part) =
                    ours.iter().find(|(own, _)| Key::of(own).ok() == Key::of(key).ok())?;
                Some((key.clone(), aligned(part, like)?))
            };
            theirs.iter().map(entry).collect::<Option<_>>().map(Nest::Dict)
        }
        _ => None,
    }
}

impl Nest<Part> {
    pub(crate) fn tensors(&self) -> Vec<Tensor> {
        self.leaves().into_iter().flat_map(Part::tensors).cloned().collect()
    }
}

impl Tf {
    /// Python's numbers stay as they are in arguments, and become tensors in results.
    pub(crate) fn disassemble(&self, value: &Value, is_result: bool) -> Out<Nest<Part>> {
        Nest::of(&self.vm, value)?.map(|leaf| {
            if let Some(per_replica) = leaf.payload::<PerReplica>() {
                return Ok(Part::PerReplica(per_replica.0.clone()));
            }
            if !self.is_check()
                && let Some(part) =
                    crate::control::list_part(leaf).or_else(|| crate::data::iterator_part(leaf))
            {
                return Ok(part);
            }
            let is_tensor = match leaf {
                Value::Object(_) if self.is_tensor(leaf) => {
                    is_result || leaf.payload::<TensorObject>().is_some()
                }
                Value::Object(_) => tpulab_numpy::is_array_like(leaf),
                Value::Bool(_)
                | Value::Int(_)
                | Value::Float(_)
                | Value::Str(_)
                | Value::Bytes(_) => is_result,
                _ => false,
            };
            Ok(if is_tensor {
                Part::Tensor(self.tensor(leaf)?)
            } else {
                Part::Python(leaf.clone())
            })
        })
    }

    /// The value of `parts`, with the next of `tensors` in the place of each of theirs.
    pub(crate) fn assemble(
        &self,
        parts: &Nest<Part>,
        tensors: &mut dyn Iterator<Item = Tensor>,
    ) -> Out<Value> {
        parts.to_value(&self.vm, |part| match part.map(|_| tensors.next().ok_or_else(lost))? {
            Part::Tensor(tensor) => Ok(self.wrap(tensor)),
            Part::PerReplica(each) => Ok(self.per_replica(each)),
            Part::Composite(layout, tensor) => layout.around(self, tensor),
            Part::Python(value) => Ok(value),
        })
    }

    /// Like `parts`, in all that a graph may rely on. It keeps no data alive.
    pub(crate) fn without_data(&self, parts: &Nest<Part>) -> Out<Nest<Part>> {
        parts.map(|part| {
            part.map(|tensor| match part {
                Part::Composite(..) => Ok(self.abstract_like(tensor, Shape::Dynamic)),
                _ => Ok(self.as_declared(tensor)),
            })
        })
    }

    /// Adds an input like each of these tensors to the open trace.
    pub(crate) fn placeholders(&self, likes: &[Tensor]) -> Out<Vec<Tensor>> {
        let add = |like: &Tensor| self.placeholder_from(like.spec().clone(), like.dtype_origin());
        Ok(likes.iter().map(add).collect::<Result<_, _>>()?)
    }
}
