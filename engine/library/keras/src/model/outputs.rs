//! Pairs a model's outputs with the labels, losses, weights and metrics that are meant for each.

use std::rc::Rc;

use tpulab_python::{Dict, Value, value_error};
use tpulab_tensorflow::{Nest, Out, Tf, lacks};

use crate::layer::Layer;

pub(super) struct Output {
    pub(super) value: Value,
    /// What it is called in a dict of labels or losses.
    key: Rc<str>,
    /// What it is called in the logs. Keras 3 has no name for a subclassed model's.
    pub(super) name: Option<Rc<str>>,
}

/// The names of the layers that make a functional model's outputs.
pub(super) fn layer_names(model: &Layer) -> Out<Vec<Rc<str>>> {
    Ok(model.get::<Option<_>>("output_names")?.unwrap_or_default())
}

pub(super) struct Outputs(pub(super) Vec<Output>);

impl Outputs {
    pub(super) fn of(tf: &Tf, layer_names: &[Rc<str>], predictions: &Value) -> Out<Outputs> {
        let nest = Nest::of(&tf.vm, predictions)?;
        if nest.children().iter().any(|child| !matches!(child, Nest::Leaf(_))) {
            return Err(lacks("a loss or a metric on nested outputs"));
        }
        let mut keyed: Vec<(Option<Rc<str>>, &Value)> = Vec::new();
        for (index, value) in nest.values().into_iter().enumerate() {
            let key = match &nest {
                Nest::Dict(entries) => Some(entries[index].0.to()?),
                _ => None,
            };
            keyed.push((key, value));
        }
        // A model lists its outputs, and so their layers, in the order of their keys.
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        let mut outputs = Vec::new();
        for (index, (key, value)) in keyed.into_iter().enumerate() {
            let layer = layer_names.get(index).cloned();
            let key =
                key.or(layer.clone()).unwrap_or_else(|| format!("output_{}", index + 1).into());
            let name = match (tf.has_keras3(), &nest) {
                (true, Nest::Dict(_)) => Some(key.clone()),
                (true, _) => layer,
                (false, _) => layer.or(Some(key.clone())),
            };
            outputs.push(Output { value: value.clone(), key, name });
        }
        Ok(Outputs(outputs))
    }

    /// One entry of `given` for each output: from a dict by name, from a list by position, and
    /// anything else for all of them.
    pub(super) fn spread(&self, tf: &Tf, given: &Value, what: &str) -> Out<Vec<Value>> {
        let count = self.0.len();
        match given.plain() {
            Value::Dict(named) => self.by_name(tf, named, what),
            Value::List(_) | Value::Tuple(_) => {
                let mut each: Vec<Value> = given.to()?;
                if each.len() != count && tf.has_keras3() {
                    return Err(value_error(match what {
                        "y_true" => "y_true and y_pred have different structures.".into(),
                        _ => format!(
                            "`{what}` must have one entry for each of the model's {count} \
                             outputs, but has {}.",
                            each.len()
                        ),
                    })
                    .into());
                }
                each.resize(count, Value::None);
                Ok(each)
            }
            Value::Object(_) if count > 1 && what == "y_true" && tf.has_keras3() => {
                Err(value_error("y_true and y_pred have different structures.").into())
            }
            _ => Ok(vec![given.clone(); count]),
        }
    }

    fn by_name(&self, tf: &Tf, named: &Dict, what: &str) -> Out<Vec<Value>> {
        let keys: Vec<Rc<str>> =
            named.entries()?.iter().map(|(key, _)| key.to()).collect::<Result<_, _>>()?;
        if keys.iter().any(|key| self.0.iter().all(|output| output.key != *key)) {
            let listed = |names: Vec<&Rc<str>>| {
                Vec::from_iter(names.iter().map(|name| format!("'{name}'"))).join(", ")
            };
            let (ours, theirs) = (
                listed(self.0.iter().map(|output| &output.key).collect()),
                listed(keys.iter().collect()),
            );
            return Err(value_error(match tf.has_keras3() {
                true => format!(
                    "Expected keys [{ours}] in {what} dict, but found {what}.keys()=[{theirs}]"
                ),
                false => format!(
                    "Found unexpected losses or metrics that do not correspond to any Model \
                     output: dict_keys([{theirs}]). Valid mode output names: [{ours}]."
                ),
            })
            .into());
        }
        self.0
            .iter()
            .map(|output| Ok(named.get(&output.key.clone().into())?.unwrap_or_default()))
            .collect()
    }
}
