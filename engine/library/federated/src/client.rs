//! The model that clients train, and one client's pass over its data.

use std::{cell::Cell, rc::Rc};

use tpulab_events::Event;
use tpulab_keras::{
    layer::{Layer, Weights},
    losses, metrics, optimizers,
};
use tpulab_python::{Args, Call, ClassDef, Dict, Member, Native, Payload, Span, Value};
use tpulab_tensor::{DType, Index, Tape, Variable};
use tpulab_tensorflow::{
    Nest, Out, Tf,
    data::{Dataset, Stream},
    tf, tf_native,
};

pub(crate) struct Learner {
    model: Value,
    loss: Value,
    input_spec: Value,
    /// The last one tracks the loss.
    pub(crate) metrics: Vec<Value>,
}

impl Payload for Learner {}

/// The call that is building a process, while its `model_fn` runs.
#[derive(Default)]
pub(crate) struct ModelFn(pub(crate) Cell<Option<Span>>);

static LEARNER: ClassDef = ClassDef::new("tensorflow_federated.learning", "Model", &[]);

pub(crate) static FROM_KERAS_MODEL: &[Member] = &[
    tf!("from_keras_model(keras_model, loss, input_spec, ~loss_weights=None, metrics=None)", async from_keras_model),
];

async fn from_keras_model(tf: &Tf, args: &Args) -> Out<Value> {
    if args["keras_model"].is_unknown() {
        tf.note_unfollowed(&args["keras_model"], "a model");
    }
    if let Ok(model) = Layer::of(tf, &args["keras_model"]) {
        let facts = model.model_facts();
        let outer = tf.vm.extension(ModelFn::default).0.get();
        // A model's variables tell whether it was made by way of the call of `model_fn`.
        let weights = Weights::of(tf, &args["keras_model"])?.trainable();
        let calls = weights
            .first()
            .and_then(|weight| tf.facts_of(&tf.variable_of(weight).ok()?))
            .map(|weight| weight.made_at);
        let is_captured = outer.zip(calls).is_some_and(|(outer, calls)| !calls.contains(&outer));
        tf.emit(&Event::FederatedModelWrapped { model: &facts, is_captured })?;
    }
    let mut tracked = Vec::new();
    for metric in Nest::of(&tf.vm, &args["metrics"])?.values() {
        metrics::note_compiled(tf, metric);
        tracked.push(metrics::resolve(tf, metric).await?);
    }
    tracked.push(metrics::new_mean(tf, "loss")?);
    let [model, loss, input_spec] =
        ["keras_model", "loss", "input_spec"].map(|name| args[name].clone());
    Ok(tf.vm.object(&LEARNER, Learner { model, loss, input_spec, metrics: tracked }))
}

/// A batch is a pair, or a mapping with the keys `x` and `y`.
fn features_and_labels(batch: &Value) -> Out<[Value; 2]> {
    let Ok(mapping) = batch.to::<Dict>() else {
        let [x, y, _] = tpulab_keras::model::unpack(batch)?;
        return Ok([x, y]);
    };
    Ok([
        mapping.get(&"x".into())?.unwrap_or_default(),
        mapping.get(&"y".into())?.unwrap_or_default(),
    ])
}

static STEP: Native = tf_native!("step(learner, optimizer, batch)", async step);

/// Trains on one batch, and gives its number of examples.
async fn step(tf: &Tf, args: &Args) -> Out<Value> {
    let (learner, [x, y], tape) =
        (args.this::<Learner>()?, features_and_labels(&args["batch"])?, Tape::default());
    tf.start_recording(&tape);
    let predictions = tf.vm.invoke(&learner.model, Call::new([x]).with("training", true)).await?;
    let loss = losses::reduced(tf, &learner.loss, &y, &predictions, &Value::None).await?;
    tf.stop_recording(&tape);
    let examples =
        tf.wrap(tf.slice(&tf.shape(&tf.tensor(&predictions)?, DType::I32)?, &[Index::at(0)])?);
    if let Some((tracker, others)) = learner.metrics.split_last() {
        metrics::accumulate(tf, tracker, &loss, &examples)?;
        metrics::update_all(tf, others, &y, &predictions).await?;
    }
    let weights = Weights::of(tf, &learner.model)?.trainable();
    let gradients = tf.gradients(&tape, &[loss], &Vec::from_iter(&weights))?;
    optimizers::apply(
        tf,
        &args["optimizer"],
        gradients.into_iter().zip(learner.trainable(tf)?).collect(),
    )
    .await?;
    Ok(examples)
}

impl Learner {
    pub(crate) fn trainable(&self, tf: &Tf) -> Out<Vec<Variable>> {
        Weights::of(tf, &self.model)?
            .trainable()
            .iter()
            .map(|weight| tf.variable_of(weight))
            .collect()
    }

    /// Its trainable variables. A model that declares no input gets them only when it is called.
    pub(crate) async fn build(&self, tf: &Tf) -> Out<Vec<Variable>> {
        let [x, _] = features_and_labels(&self.declared_batch(tf)?)?;
        tf.infer(async { Ok(tf.vm.call(&self.model, [x]).await?) }).await?;
        self.trainable(tf)
    }

    /// What the model says that its batches look like.
    fn declared_batch(&self, tf: &Tf) -> Out<Value> {
        Nest::of(&tf.vm, &self.input_spec)?.to_value(&tf.vm, |spec| {
            let made_at = spec.as_object().map_or(tf.span(), |spec| spec.made_at);
            Ok(tf.wrap(tf.at(made_at).abstract_tensor(tf.spec(spec)?)))
        })
    }
}

/// One pass over a client's data, which gives its number of examples. A check that cannot see the
/// data traces the step on the declared batch.
pub(crate) async fn train(
    tf: &Tf,
    learner: &Value,
    optimizer: Value,
    data: Option<Rc<Dataset>>,
) -> Out<f64> {
    let batch = match &data {
        Some(data) => data.element.to_value(&tf.vm, |like| Ok(tf.wrap(like.clone())))?,
        None => learner.to::<Rc<Learner>>()?.declared_batch(tf)?,
    };
    let traced =
        tf.trace(&Value::Native(&STEP), Call::new([learner.clone(), optimizer, batch])).await?;
    data.iter().try_for_each(|data| data.announce(tf))?;
    traced.announce(tf)?;
    let Some(data) = data.filter(|_| !tf.is_check()) else { return Ok(0.0) };
    let (mut stream, mut examples) = (Stream::new(&data), 0.0);
    while let Some(batch) = stream.next_tensors(tf)? {
        examples += traced.pack(tf, traced.run(tf, &batch)?)?.to::<f64>()?;
    }
    Ok(examples)
}
