//! The batches of a loop, one after another: from a dataset, a generator or a `Sequence`.

use std::rc::Rc;

use tpulab_python::{Call, Dict, Next, Value, value_error};
use tpulab_tensor::{Array, DType, Dim, Shape, Tensor};
use tpulab_tensorflow::{
    Nest, Out, Tf,
    data::{Dataset, Length, Stream},
    lacks,
};

use super::feed::arrays;
use crate::formula::term;

pub(super) enum Source {
    Dataset,
    /// The dataset holds all of the arrays, shuffled and batched.
    Arrays,
    /// With the first batches, which were taken to learn their shapes.
    Generator(Value, Vec<Nest<Tensor>>),
    /// With whether its batches come in a random order.
    Sequence(Value, bool),
}

pub(super) struct Batches {
    /// What the rules know of the data.
    pub(super) dataset: Rc<Dataset>,
    /// Tensors without data, like those that a step is given.
    pub(super) element: Nest<Tensor>,
    pub(super) source: Source,
    /// By class.
    class_weights: Option<Tensor>,
    stream: Option<Stream>,
    order: Vec<i64>,
    /// How many have been given since the last restart.
    pub(super) position: u64,
    /// How many more times the data begins again by itself when it ends.
    pub(super) repeats: u64,
}

impl Batches {
    pub(super) fn new(dataset: Rc<Dataset>, source: Source) -> Batches {
        let element = dataset.element.clone();
        Batches {
            dataset,
            element,
            source,
            class_weights: None,
            stream: None,
            order: Vec::new(),
            position: 0,
            repeats: 0,
        }
    }

    /// Looks at the first two batches. A size that differs between them is dynamic.
    pub(super) async fn of_python(tf: &Tf, data: &Value, shuffles: bool) -> Out<Batches> {
        let made_at = data.as_object().map_or(tf.span(), |sequence| sequence.made_at);
        let (mut dataset, mut first) = (Dataset::of_python(&Value::None, made_at), Vec::new());
        let source = if data.as_object().is_some_and(|object| object.class.has("__getitem__")) {
            let count = tf.vm.len(data).await?;
            dataset.length = Length::Known(count);
            for index in 0..count.min(if tf.has_keras3() { 2 } else { 1 }) {
                first.push(batch_of(tf, &tf.vm.get_item(data, &index.into()).await?)?);
            }
            Source::Sequence(data.clone(), shuffles)
        } else {
            dataset.length = Length::Unknown;
            for _ in 0..if tf.has_keras3() { 2 } else { 1 } {
                first.extend(generate(tf, data).await?);
            }
            Source::Generator(data.clone(), first.clone())
        };
        let sample = first.first().ok_or_else(|| {
            value_error("The generator or `Sequence` must give at least one batch.")
        })?;
        dataset.element = sample.map(|part| Ok(tf.with_batch(part, Dim::Dynamic)))?;
        let mut batches = Batches::new(Rc::new(dataset), source);
        for batch in &first {
            batches.widen_for(tf, &Vec::from_iter(batch.leaves().into_iter().cloned()))?;
        }
        Ok(batches)
    }

    /// Makes dynamic the sizes in which a batch from Python differs, and says whether there were any.
    pub(super) fn widen_for(&mut self, tf: &Tf, batch: &[Tensor]) -> Out<bool> {
        if matches!(self.source, Source::Dataset | Source::Arrays) {
            return Ok(false);
        }
        let likes = self.element.leaves();
        if likes.len() != batch.len() {
            return Err(lacks("batches that differ in their structure"));
        }
        let shapes: Vec<Shape> =
            likes.iter().zip(batch).map(|(like, part)| like.shape().join(part.shape())).collect();
        let is_wider = likes.iter().zip(&shapes).any(|(like, shape)| like.shape() != shape);
        if is_wider {
            self.element = self.element.pack(
                likes.iter().zip(shapes).map(|(like, shape)| tf.abstract_like(like, shape)),
            )?;
        }
        Ok(is_wider)
    }

    /// How many there are in a pass, if that is known.
    pub(super) fn count(&self) -> Option<u64> {
        if let Length::Known(count) = self.dataset.length { Some(count) } else { None }
    }

    pub(super) fn restart(&mut self, tf: &Tf) {
        self.stream = None;
        // Keras 3 gives a generator's first batches again.
        if tf.has_keras3() || !matches!(self.source, Source::Generator(..)) {
            self.position = 0;
        }
    }

    /// Calls a `Sequence`'s `on_epoch_begin` or `on_epoch_end`.
    pub(super) async fn notify(&self, tf: &Tf, hook: &str) -> Out<()> {
        if let Source::Sequence(sequence, _) = &self.source {
            tf.vm.call_method(sequence, hook, Call::default()).await?;
        }
        Ok(())
    }

    pub(super) async fn next(&mut self, tf: &Tf) -> Out<Option<Vec<Tensor>>> {
        let mut batch = self.fetch(tf).await?;
        if batch.is_none() && self.repeats > 0 {
            self.repeats -= 1;
            self.restart(tf);
            batch = self.fetch(tf).await?;
        }
        let Some(batch) = batch else { return Ok(None) };
        self.position += 1;
        if self.class_weights.is_none() {
            return Ok(Some(batch));
        }
        let weighed = self.weighed(tf, self.dataset.element.pack(batch)?)?;
        Ok(Some(weighed.leaves().into_iter().cloned().collect()))
    }

    async fn fetch(&mut self, tf: &Tf) -> Out<Option<Vec<Tensor>>> {
        let at = self.position as usize;
        let batch = match &self.source {
            Source::Dataset | Source::Arrays => {
                return self
                    .stream
                    .get_or_insert_with(|| Stream::new(&self.dataset))
                    .next_tensors(tf);
            }
            Source::Generator(_, first) if at < first.len() => Some(first[at].clone()),
            Source::Generator(generator, _) => generate(tf, generator).await?,
            Source::Sequence(sequence, shuffles) => {
                if at == 0 {
                    self.order = order(tf, tf.vm.len(sequence).await? as i64, *shuffles)?;
                }
                let Some(&index) = self.order.get(at) else { return Ok(None) };
                Some(batch_of(tf, &tf.vm.get_item(sequence, &index.into()).await?)?)
            }
        };
        let Some(batch) = batch else { return Ok(None) };
        let parts = batch.leaves().into_iter().zip(self.dataset.element.leaves());
        Ok(Some(parts.map(|(part, like)| tf.cast_like(part, like)).collect::<Result<_, _>>()?))
    }

    /// Gives each sample the weight of its class.
    pub(super) async fn weigh_classes(&mut self, tf: &Tf, weights: &Value) -> Out<()> {
        let Some(weights) = weights.to::<Option<Dict>>().map_err(|_| {
            value_error("`class_weight` must be a dict that maps class indices to weights.")
        })?
        else {
            return Ok(());
        };
        let entries = weights
            .entries()?
            .into_iter()
            .map(|(class, weight)| Ok((class.to::<usize>()?, weight.to::<f64>()?)));
        let entries = entries.collect::<Out<Vec<_>>>()?;
        let classes = entries.iter().map(|(class, _)| class + 1).max().unwrap_or_default();
        if classes != entries.len() && !tf.has_keras3() {
            let shown = tf.vm.str(&Value::Dict(weights)).await?;
            return Err(value_error(format!(
                "Expected `class_weight` to be a dict with keys from 0 to one less than the \
                 number of classes, found {shown}"
            ))
            .into());
        }
        tf.vm.reserve(classes as u64, size_of::<f64>())?;
        // In Keras 3, a class that is not listed weighs 1.
        let mut table = vec![1.0; classes + usize::from(tf.has_keras3())];
        entries.into_iter().for_each(|(class, weight)| table[class] = weight);
        self.class_weights = Some(tf.constant(Array::from_f64(DType::F32, &[table.len()], table)?));
        let element = tf.infer(async { self.weighed(tf, self.element.clone()) }).await?;
        self.element = element.map(|part| Ok(tf.abstract_like(part, part.shape().clone())))?;
        Ok(())
    }

    fn weighed(&self, tf: &Tf, batch: Nest<Tensor>) -> Out<Nest<Tensor>> {
        let parts = if let Nest::Tuple(parts, _) = &batch { &parts[..] } else { &[] };
        let (Some(table), [inputs, Nest::Leaf(labels), earlier @ ..]) =
            (&self.class_weights, parts)
        else {
            return Err(value_error(
                "`class_weight` is only supported for Models with a single output.",
            )
            .into());
        };
        let classes = match (labels.rank(), labels.shape().dim(-1).known()) {
            (Some(2..), Some(1)) => tf.squeeze(labels, Some(&[-1]))?,
            (Some(2..), _) => tf.argmax(labels, -1, DType::I64)?,
            _ => labels.clone(),
        };
        let mut classes = term(tf, &tf.round(&tf.cast(&classes, DType::F32)?)?);
        if tf.has_keras3() {
            classes = classes.minimum(table.shape().element_count().unwrap_or(1) as f64 - 1.0);
        }
        let mut weights = tf.gather(table, &classes.cast(DType::I32).get()?, 0)?;
        if let [Nest::Leaf(earlier)] = earlier {
            if tf.has_keras3() {
                return Err(value_error(
                    "You cannot `class_weight` and `sample_weight` at the same time.",
                )
                .into());
            }
            weights =
                tf.mul(&weights, &crate::losses::weighting::spread_over(tf, earlier, &weights)?)?;
        }
        Ok(Nest::tuple(vec![inputs.clone(), Nest::Leaf(labels.clone()), Nest::Leaf(weights)]))
    }
}

fn order(tf: &Tf, count: i64, shuffles: bool) -> Out<Vec<i64>> {
    tf.vm.reserve(count as u64, size_of::<i64>())?;
    if !shuffles {
        return Ok((0..count).collect());
    }
    let keys = tf.random_uniform(&tf.index_vector(&[count])?, DType::F32)?;
    Ok(tf
        .argsort(&keys, 0, false, DType::I64)?
        .known_value()
        .map(Array::to_i64_vec)
        .transpose()?
        .unwrap_or_default())
}

async fn generate(tf: &Tf, generator: &Value) -> Out<Option<Nest<Tensor>>> {
    let Next::Item(batch) = tf.vm.next(generator).await? else { return Ok(None) };
    if tf.has_keras3() && !matches!(batch.plain(), Value::Tuple(_)) {
        return Err(value_error(format!(
            "When passing a Python generator to a Keras model, the generator must return a \
             tuple, either (input,) or (inputs, targets) or (inputs, targets, sample_weights). \
             Received: {}",
            tf.vm.str(&batch).await?
        ))
        .into());
    }
    batch_of(tf, &batch).map(Some)
}

fn batch_of(tf: &Tf, batch: &Value) -> Out<Nest<Tensor>> {
    let _eager = tf.eagerly();
    arrays(tf, batch)
}
