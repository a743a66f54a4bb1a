//! What a step reports, as Python's numbers and NumPy's arrays.

use std::rc::Rc;

use tpulab_python::{Call, Dict, Signal, Value, type_error};
use tpulab_tensor::DType;
use tpulab_tensorflow::{Out, Tf};

use super::scoring;
use crate::settings::own;

#[derive(Clone, Default)]
pub(super) struct Logs(pub(super) Vec<(Rc<str>, Value)>);

const MAX_DEPTH: usize = 8;

impl Logs {
    /// From a dict of tensors. Keras 3 sorts it, and takes the entries out of a dict inside it.
    pub(super) fn of(tf: &Tf, results: &Value) -> Out<Logs> {
        let mut logs = Logs::default();
        logs.add(tf, results, 0).map(|()| logs)
    }

    fn add(&mut self, tf: &Tf, results: &Value, depth: usize) -> Out<()> {
        if depth > MAX_DEPTH {
            return Err(Signal::Limit(format!("logs are nested more than {MAX_DEPTH} deep")).into());
        }
        let mut entries = match results.plain() {
            Value::None => Vec::new(),
            Value::Dict(results) => results.entries()?,
            _ => {
                return Err(type_error(format!(
                    "A step must return a dict of logs, not '{}'.",
                    results.type_name()
                ))
                .into());
            }
        };
        if tf.has_keras3() {
            entries.sort_by(|(a, _), (b, _)| a.as_str().cmp(&b.as_str()));
        }
        for (name, value) in entries {
            if tf.has_keras3() && value.to::<Dict>().is_ok() {
                self.add(tf, &value, depth + 1)?;
                continue;
            }
            let (name, value) = (name.to::<Rc<str>>()?, plain(tf, value)?);
            match self.0.iter_mut().find(|(own, _)| *own == name) {
                Some((_, earlier)) => *earlier = value,
                None => self.0.push((name, value)),
            }
        }
        Ok(())
    }

    /// At the end of a pass, Keras prefers the model's metrics to logs that have the same names.
    pub(super) async fn at_the_end(tf: &Tf, model: &Value, last: &Value) -> Out<Value> {
        let latest = tf.vm.call_method(model, "get_metrics_result", Call::default()).await?;
        let [theirs, ours] = [last, &latest].map(|logs| {
            let entries = logs.to::<Dict>().and_then(|logs| logs.entries()).unwrap_or_default();
            std::collections::BTreeSet::from_iter(
                entries.into_iter().filter_map(|(name, _)| name.to::<Rc<str>>().ok()),
            )
        });
        Ok(if ours == theirs { latest } else { last.clone() })
    }

    pub(super) fn number(&self, wanted: &str) -> Option<f64> {
        self.0.iter().find(|(name, _)| &**name == wanted)?.1.to().ok()
    }

    pub(super) fn to_value(&self) -> Value {
        Value::record(self.0.clone())
    }

    /// What `evaluate` returns: a dict, or else the values in the order of the model's metrics.
    pub(super) async fn into_result(mut self, tf: &Tf, model: &Value, is_dict: bool) -> Out<Value> {
        if is_dict {
            return Ok(self.to_value());
        }
        let metrics = scoring::flattened(tf, model).await?;
        let mut values = Vec::new();
        for name in metrics.iter().map(|metric| own(metric, "name")) {
            values.extend(
                self.0
                    .iter()
                    .find(|(own, _)| name.as_str() == Some(own))
                    .map(|(_, value)| value.clone()),
            );
        }
        self.0.retain(|(name, _)| {
            metrics.iter().all(|metric| own(metric, "name").as_str() != Some(name))
        });
        self.0.sort_by(|(a, _), (b, _)| a.cmp(b));
        values.extend(self.0.into_iter().map(|(_, value)| value));
        Ok(if values.len() == 1 { values.remove(0) } else { Value::list(values) })
    }
}

fn plain(tf: &Tf, value: Value) -> Out<Value> {
    if !tf.is_tensor(&value) {
        return Ok(value);
    }
    let tensor = tf.tensor(&value)?;
    let is_single =
        tensor.rank() == Some(0) || tf.has_keras3() && tensor.shape().element_count() == Some(1);
    Ok(match tensor.known_value().filter(|_| is_single).and_then(|array| array.element(0)) {
        Some(number) if number.dtype().is_integer() && !tf.has_keras3() => number.item_i64().into(),
        Some(number) if number.dtype() != DType::String => number.item_f64().into(),
        _ => tpulab_numpy::array_or_scalar(&tf.vm, tensor),
    })
}
