//! Keras's data adapter: turns what `fit` is given into a dataset of batches.

use std::rc::Rc;

use tpulab_python::{Value, value_error};
use tpulab_target::Version;
use tpulab_tensor::{DType, Index, Tensor};
use tpulab_tensorflow::{Nest, Out, Tf, data::Dataset, distribute::distributed_source};

use super::batches::{Batches, Source};
use crate::{module::SEQUENCE, session::session};

const DEFAULT_BATCH_SIZE: u64 = 32;

/// A loop's data, before it is batched.
pub(super) enum Feed {
    Dataset(Rc<Dataset>),
    /// `x`, or a tuple of `x`, `y` and perhaps sample weights.
    Arrays(Nest<Tensor>),
    /// A generator or a `Sequence`, in a run.
    Python(Value),
}

/// The inputs, targets and sample weights of one batch.
pub fn unpack(batch: &Value) -> Out<[Value; 3]> {
    match batch {
        Value::Tuple(parts) if (1..=3).contains(&parts.len()) => {
            Ok([0, 1, 2].map(|index| parts.get(index).cloned().unwrap_or_default()))
        }
        Value::Tuple(_) => Err(value_error(
            "Data is expected to be in format `x`, `(x,)`, `(x, y)`, or `(x, y, sample_weight)`.",
        )
        .into()),
        _ if batch.is_unknown() => Ok([batch.clone(), batch.clone(), Value::None]),
        _ => Ok([batch.clone(), Value::None, Value::None]),
    }
}

impl Feed {
    pub(super) fn new(tf: &Tf, [x, y, weights]: [&Value; 3]) -> Out<Feed> {
        if let Some((dataset, is_per_replica)) = distributed_source(x) {
            // Keras would batch for all replicas at once, so the sizes would mislead.
            return Ok(Feed::Dataset(if is_per_replica {
                Rc::new(Dataset::unknown(&tf.vm.unknown()))
            } else {
                dataset
            }));
        }
        if let Some(dataset) = x.payload::<Dataset>() {
            expect_alone(tf, [y, weights], ["dataset", "tf.data.Dataset"])?;
            return Ok(Feed::Dataset(dataset));
        }
        if !tf.is_check() && x.is_instance(&SEQUENCE) {
            expect_alone(tf, [y, weights], ["`keras.utils.Sequence`", "PyDataset"])?;
            return Ok(Feed::Python(x.clone()));
        }
        let is_iterator = matches!(x, Value::Iterator(_))
            || x.as_object().is_some_and(|object| object.class.has("__next__"));
        if !tf.is_check()
            && (x.is_instance(&tpulab_python::types::GENERATOR) || is_iterator && !tf.has_keras3())
        {
            expect_alone(tf, [y, weights], ["python generator", "generator"])?;
            return Ok(Feed::Python(x.clone()));
        }
        let is_array = |value: &Value| tf.is_tensor(value) || tpulab_numpy::is_array_like(value);
        if y.is_none()
            && !is_array(x)
            && !matches!(x, Value::List(_) | Value::Tuple(_) | Value::Dict(_))
        {
            if !tf.is_check() {
                return Err(x.as_object().filter(|object| object.class.def.is_some()).map_or_else(
                    || unrecognised(tf, x, y),
                    |_| {
                        tpulab_tensorflow::lacks(format!(
                            "a `{}` as a model's input",
                            x.type_name()
                        ))
                    },
                ));
            }
            tf.note_unfollowed(x, "a dataset");
            let is_sequence = x.as_object().is_some_and(|object| {
                object.class.overrides("__getitem__") && object.class.overrides("__len__")
            });
            if is_sequence || x.is_instance(&tpulab_python::types::GENERATOR) {
                let made_at = x.as_object().map_or(tf.span(), |sequence| sequence.made_at);
                return Ok(Feed::Dataset(Rc::new(Dataset::of_python(&tf.vm.unknown(), made_at))));
            }
            return Ok(Feed::Dataset(Rc::new(Dataset::unknown(&tf.vm.unknown_from([x])))));
        }
        if !tf.is_check() && is_refused_list(tf, x, y)? {
            return Err(unrecognised(tf, x, y));
        }
        let mut parts = [x, y, weights]
            .into_iter()
            .filter(|part| !part.is_none())
            .map(|part| arrays(tf, part))
            .collect::<Out<Vec<_>>>()?;
        Ok(Feed::Arrays(if parts.len() == 1 && !matches!(parts[0], Nest::Tuple(..)) {
            parts.remove(0)
        } else {
            Nest::tuple(parts)
        }))
    }

    /// `validation_data`, which may be a tuple of arrays.
    pub(super) fn for_validation(tf: &Tf, data: &Value) -> Out<Feed> {
        let parts = data.to::<Vec<Value>>().unwrap_or_else(|_| vec![data.clone()]);
        Feed::new(tf, unpack(&Value::tuple(parts))?.each_ref())
    }

    /// Takes the last `fraction` of the samples away, for validation.
    pub(super) fn split_off(&mut self, tf: &Tf, fraction: f64) -> Out<Feed> {
        let Feed::Arrays(whole) = self else {
            return Err(value_error(
                "`validation_split` is only supported for Tensors or NumPy arrays.",
            )
            .into());
        };
        let Some(rows) = rows(whole) else { return Ok(Feed::Arrays(whole.clone())) };
        let kept = (rows as f64 * (1.0 - fraction)).floor() as i64;
        if !tf.is_check() && (kept <= 0 || kept == rows as i64) {
            return Err(value_error(format!(
                "Training data contains {rows} samples, which is not sufficient to split it into \
                 a validation and training set as specified by `validation_split={fraction}`. \
                 Either provide more data, or a different value for the `validation_split` \
                 argument."
            ))
            .into());
        }
        let kept = Some(kept);
        let [first, last] = [(None, kept), (kept, None)].map(|(start, stop)| {
            whole.map(|array| Ok(tf.slice(array, &[Index::range(start, stop, None)])?))
        });
        *whole = first?;
        Ok(Feed::Arrays(last?))
    }

    /// Arrays are cut into batches of `batch_size`, or else into so many `steps`.
    pub(super) async fn batches(
        self,
        tf: &Tf,
        [batch_size, steps]: [&Value; 2],
        shuffles: bool,
    ) -> Out<Batches> {
        let whole = match self {
            Feed::Dataset(dataset) => return Ok(Batches::new(dataset, Source::Dataset)),
            Feed::Python(_) if tf.is_check() => return Err(tpulab_tensorflow::lost()),
            Feed::Python(data) => return Batches::of_python(tf, &data, shuffles).await,
            Feed::Arrays(whole) => whole,
        };
        expect_equal_lengths(tf, &whole)?;
        let by_steps = rows(&whole).zip(steps.to::<u64>().ok().filter(|&steps| steps > 0));
        let default =
            by_steps.map_or(DEFAULT_BATCH_SIZE, |(rows, steps)| rows.div_ceil(steps).max(1));
        let size =
            tf.vm.if_known(batch_size.to::<Option<u64>>())?.map(|size| size.unwrap_or(default));
        // The batch size is static only where no batch is smaller.
        let is_even = rows(&whole).zip(size).map(|(rows, size)| rows.checked_rem(size) == Some(0));
        let samples = Rc::new(Dataset::slices(tf, &whole)?);
        let samples = if shuffles { Rc::new(samples.shuffled(u64::MAX)?) } else { samples };
        Ok(Batches::new(Rc::new(samples.batched(tf, size, is_even)?), Source::Arrays))
    }

    /// The number of samples, if they are arrays.
    pub(super) fn samples(&self) -> Option<u64> {
        if let Feed::Arrays(whole) = self { rows(whole) } else { None }
    }
}

/// Data that brings its own labels and weights, with its names in Keras 2 and in Keras 3.
fn expect_alone(tf: &Tf, others: [&Value; 2], [old, new]: [&str; 2]) -> Out<()> {
    let names = [("y", "y", "targets"), ("sample_weight", "sample_weights", "sample weights")];
    let Some((_, (name, new_name, what))) =
        others.into_iter().zip(names).find(|(given, _)| !given.is_none() && !given.is_unknown())
    else {
        return Ok(());
    };
    Err(value_error(match tf.has_keras3() {
        true => format!(
            "When providing `x` as a {new}, `{new_name}` should not be passed. Instead, the \
             {what} should be included as part of the {new}."
        ),
        false => format!("`{name}` argument is not supported when using {old} as input."),
    })
    .into())
}

/// Keras 3 takes no Python lists of numbers, and Keras 2 none beside arrays.
fn is_refused_list(tf: &Tf, x: &Value, y: &Value) -> Out<bool> {
    let [x, y] = [x, y].map(|data| {
        Out::Ok(
            Nest::until(&tf.vm, data, &is_plain_list)?
                .leaves()
                .first()
                .map(|first| is_plain_list(first)),
        )
    });
    let (x, y) = (x?, y?);
    Ok(if tf.has_keras3() {
        x == Some(true) || y == Some(true)
    } else {
        x.zip(y).is_some_and(|(x, y)| x != y)
    })
}

fn unrecognised(tf: &Tf, x: &Value, y: &Value) -> tpulab_tensorflow::Fault {
    let (x, y) = (x.type_name(), y.type_name());
    value_error(match tf.has_keras3() {
        true => format!("Unrecognized data type: x (of type <class '{x}'>)"),
        false => format!(
            "Failed to find data adapter that can handle input: <class '{x}'>, <class '{y}'>"
        ),
    })
    .into()
}

fn expect_equal_lengths(tf: &Tf, whole: &Nest<Tensor>) -> Out<()> {
    let sizes = |part: &Nest<Tensor>| {
        Vec::from_iter(part.leaves().iter().filter_map(|array| array.shape().dim(0).known()))
    };
    if sizes(whole).windows(2).all(|pair| pair[0] == pair[1]) {
        return Ok(());
    }
    let line = |(name, part)| {
        let sizes = Vec::from_iter(sizes(part).iter().map(i64::to_string)).join(", ");
        if tf.has_keras3() {
            format!("'{name}' sizes: {sizes}\n")
        } else {
            format!("  {name} sizes: {sizes}\n")
        }
    };
    let lines: String =
        ["x", "y", "sample_weight"].into_iter().zip(whole.children()).map(line).collect();
    let advice = "Make sure all arrays contain the same number of samples.";
    Err(value_error(match tf.has_keras3() {
        true => format!("Data cardinality is ambiguous. {advice}{lines}"),
        false => format!("Data cardinality is ambiguous:\n{lines}{advice}"),
    })
    .into())
}

fn rows(whole: &Nest<Tensor>) -> Option<u64> {
    whole.leaves().iter().find_map(|array| array.shape().dim(0).known()).map(|rows| rows as u64)
}

/// Floating-point arrays become `floatx` on the host, except in TensorFlow 1; Keras 3 does the same
/// to tensors.
pub(super) fn arrays(tf: &Tf, data: &Value) -> Out<Nest<Tensor>> {
    let floatx = session(tf).floatx.get().known().ok().map(|floatx| floatx.variable);
    let structure = match Nest::until(&tf.vm, data, &is_plain_list)? {
        Nest::List(items) => Nest::tuple(items),
        other => other,
    };
    structure.map(|leaf| {
        let array = match tf.tensor(leaf) {
            // Keras 3 casts a frame whose columns have no common dtype.
            Err(_) if !tf.is_check() && tf.has_keras3() && leaf.type_name() == "DataFrame" => {
                tpulab_numpy::Numpy::new(&tf.vm).tensor_as(leaf, &"float32".into())?
            }
            array => array?,
        };
        let is_cast = tf.version() >= Version::v2(0) && (tf.has_keras3() || !tf.is_tensor(leaf));
        Ok(match floatx.filter(|_| is_cast && array.dtype().is_some_and(DType::is_float)) {
            Some(floatx) => tf.cast(&array, floatx)?,
            None => array,
        })
    })
}

/// A list that holds numbers or strings, and so stands for one array.
fn is_plain_list(value: &Value) -> bool {
    let first = |value: &Value| match value {
        Value::List(list) => list.read(|items| items.first().cloned()).ok().flatten(),
        _ => None,
    };
    std::iter::successors(first(value), first).take(32).any(|inner| {
        matches!(inner, Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Str(_))
    })
}
