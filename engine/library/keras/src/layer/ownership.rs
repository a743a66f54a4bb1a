//! The layers and variables that a layer owns. They are found by looking through its attributes.

use rustc_hash::FxHashSet;
use tpulab_events::{Origin, VariableFacts};
use tpulab_python::{List, Signal, Value};
use tpulab_tensorflow::{Out, Tf, VariableObject, lost, symbolic::making_of};

use super::{LAYER, Layer};

/// How deep layers may hold layers, and lists hold lists.
const MAX_DEPTH: usize = 64;
/// Attributes whose objects a layer refers to without owning them.
const UNOWNED: &[&str] = &[
    "input",
    "output",
    "inputs",
    "outputs",
    "name",
    "built",
    "history",
    "optimizer",
    "loss",
    "_declared_input",
    "_states",
    "_initial_weights",
];

/// A layer's variables, with those of the layers in it.
#[derive(Default)]
pub struct Weights {
    /// Each with whether it is trained.
    known: Vec<(Value, bool)>,
    /// Unknown things that it holds, which may own more.
    unknown: Vec<Value>,
    seen: FxHashSet<Option<*const ()>>,
}

impl Weights {
    pub fn of(tf: &Tf, layer: &Value) -> Out<Weights> {
        let mut weights = Weights::default();
        weights.gather(&Layer::of(tf, layer)?, true, 0)?;
        Ok(weights)
    }

    fn gather(&mut self, layer: &Layer, is_trained: bool, depth: usize) -> Out<()> {
        if depth > MAX_DEPTH {
            return Err(
                Signal::Limit(format!("layers are nested more than {MAX_DEPTH} deep")).into()
            );
        }
        self.seen.insert(layer.value().address());
        // What may be frozen is not certainly trained.
        let is_own_trained = is_trained && layer.get("_trainable").unwrap_or(false);
        // Keras 3 freezes each layer by itself, so one inside a frozen model can thaw again.
        let speak_for_themselves =
            layer.has_keras3() && depth > 0 && layer.object.attrs.get("_set_inner_flags").is_some();
        let (first, held) = (self.known.len(), layer.held()?);
        for value in &held {
            match value.payload::<VariableObject>() {
                Some(_) if layer.has_keras3() && !is_made_by_keras(value) => {}
                Some(object) if self.seen.insert(value.address()) => {
                    self.known.push((value.clone(), is_own_trained && object.variable.trainable()))
                }
                _ if value.is_unknown() => self.unknown.push(value.clone()),
                _ => {}
            }
        }
        self.known[first..].sort_by_key(|(weight, _)| {
            weight
                .payload::<VariableObject>()
                .map(|object| (!object.variable.trainable(), object.variable.id()))
        });
        let own_count = self.known.len() - first;
        for value in held.iter().filter(|value| value.is_instance(&LAYER)) {
            if let (false, Some(inner)) =
                (self.seen.contains(&value.address()), layer.if_known(Layer::of(layer, value))?)
            {
                self.gather(
                    &inner,
                    if speak_for_themselves { is_trained } else { is_own_trained },
                    depth + 1,
                )?;
            }
        }
        match (layer.has_keras3(), layer.value().is_instance(&crate::model::MODEL)) {
            (true, _) => {}
            (false, true) => self.known[first..].rotate_left(own_count),
            (false, false) => self.known[first..].sort_by_key(|(_, is_trained)| !is_trained),
        }
        Ok(())
    }

    fn select(&self, is_wanted: fn(bool) -> bool) -> Vec<Value> {
        self.known
            .iter()
            .filter(|(_, is_trained)| is_wanted(*is_trained))
            .map(|(weight, _)| weight.clone())
            .collect()
    }

    pub(super) fn list(&self, is_wanted: fn(bool) -> bool) -> Value {
        let make = if self.unknown.is_empty() { List::new } else { List::inexact };
        Value::List(make(self.select(is_wanted)))
    }

    pub(crate) fn all(&self) -> Out<Vec<Value>> {
        if self.unknown.is_empty() { Ok(self.select(|_| true)) } else { Err(lost()) }
    }

    /// Those that are certainly trained.
    pub fn trainable(&self) -> Vec<Value> {
        self.select(|is_trained| is_trained)
    }

    pub(crate) fn note_restored(&self, tf: &Tf) -> Out<()> {
        for (weight, _) in &self.known {
            tf.note_restored(&tf.variable_of(weight)?);
        }
        Ok(())
    }

    /// The number of elements, and of bytes.
    pub(crate) fn count(&self, tf: &Tf, is_wanted: fn(bool) -> bool) -> Out<(u64, u64)> {
        self.all()?;
        self.select(is_wanted).iter().try_fold((0_u64, 0_u64), |(elements, bytes), weight| {
            let spec = tf.spec_of(weight)?;
            let (count, dtype) = spec.shape.element_count().zip(spec.dtype).ok_or_else(lost)?;
            Ok((
                elements.saturating_add(count),
                bytes.saturating_add(count.saturating_mul(dtype.size())),
            ))
        })
    }

    /// What the rules may know of them, and of the weights that pretrained models are presumed to have.
    pub(crate) fn facts(&self, tf: &Tf) -> Vec<VariableFacts> {
        let known =
            self.known.iter().filter_map(|(weight, _)| tf.facts_of(&tf.variable_of(weight).ok()?));
        let presumed =
            self.unknown.iter().filter_map(making_of).filter(|(_, making)| making.has_weights).map(
                |(made_at, making)| {
                    let owner = Origin { class: "Model".into(), name: None, made_at };
                    VariableFacts {
                        name: "weights".into(),
                        scope: making.scope.clone(),
                        made_at: [made_at].into(),
                        tpu_starts: None,
                        owner,
                        variable: None,
                    }
                },
            );
        known.chain(presumed).collect()
    }
}

impl Layer {
    /// The objects and unknown values in its attributes, also inside lists and dicts.
    pub(crate) fn held(&self) -> Out<Vec<Value>> {
        let mut pending: Vec<(Value, usize)> = Vec::new();
        self.object.attrs.visit(|name, value| {
            // Most attributes are plain settings, which have no identity and hold nothing.
            if value.address().is_some() && !UNOWNED.contains(&name) {
                pending.push((value.clone(), 0));
            }
        });
        pending.reverse();
        let mut held = Vec::new();
        while let Some((value, depth)) = pending.pop() {
            self.vm.spend(1)?;
            let inner = match value.plain() {
                _ if depth > MAX_DEPTH => continue,
                Value::Tuple(items) => items.to_vec(),
                Value::List(list) => list.candidates(),
                Value::Dict(dict) => {
                    let mut entries = dict.known_entries();
                    if !self.has_keras3() {
                        entries.sort_by(|(a, _), (b, _)| a.as_str().cmp(&b.as_str()));
                    }
                    entries.into_iter().map(|(_, item)| item).collect()
                }
                // A layer that is only perhaps there must not make a finding certain.
                Value::OneOf(alternatives)
                    if alternatives.iter().all(|one| one.as_object().is_none()) =>
                {
                    continue;
                }
                Value::Object(_) | Value::Unknown(_) | Value::OneOf(_) => {
                    held.push(value);
                    continue;
                }
                _ => continue,
            };
            pending.extend(inner.into_iter().rev().map(|item| (item, depth + 1)));
        }
        Ok(held)
    }

    pub(crate) fn sublayers(&self) -> Out<Vec<Value>> {
        self.held().map(layers_among)
    }

    /// Its sublayers, as a list that is inexact if it also holds something unknown.
    pub(crate) fn sublayer_list(&self) -> Out<List> {
        let held = self.held()?;
        let make = if held.iter().any(Value::is_unknown) { List::inexact } else { List::new };
        Ok(make(layers_among(held)))
    }

    /// The layer and all those in it, in the order in which Keras gathers their losses.
    pub(crate) fn family(&self) -> Out<Vec<Layer>> {
        let (mut family, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![self.value()];
        while let Some(value) = pending.pop() {
            let Some(layer) =
                self.if_known(Layer::of(self, &value))?.filter(|_| seen.insert(value.address()))
            else {
                continue;
            };
            let mut inner = layer.sublayers()?;
            if family.is_empty() || !self.has_keras3() {
                inner.reverse();
            }
            pending.extend(inner);
            family.push(layer);
        }
        Ok(family)
    }
}

fn layers_among(mut held: Vec<Value>) -> Vec<Value> {
    let mut seen = FxHashSet::default();
    held.retain(|value| value.is_instance(&LAYER) && seen.insert(value.address()));
    held
}

/// Keras 3 knows only of the variables that it made.
fn is_made_by_keras(weight: &Value) -> bool {
    weight.attributes().is_some_and(|attrs| attrs.get("regularizer").is_some())
}
