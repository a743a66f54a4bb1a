//! The server: it sends out its weights, and applies the clients' average change to them.

use std::{cell::RefCell, rc::Rc};

use tpulab_events::Scope;
use tpulab_keras::{KERAS, metrics, optimizers};
use tpulab_python::{Args, ClassDef, Dict, Payload, Value};
use tpulab_report::Progress;
use tpulab_tensor::{Tensor, Variable};
use tpulab_tensorflow::{Out, Tf, data::Dataset, lacks, ops::nn::scaled, tf};

use crate::{
    client::{self, Learner},
    make,
};

struct Process {
    learner: Value,
    client_optimizer_fn: Value,
    server_optimizer: Value,
    /// It came from `tff.learning.algorithms`, whose results have another form.
    is_modern: bool,
    /// Only a run has these.
    first_weights: Vec<Tensor>,
    progress: RefCell<Progress>,
}

impl Payload for Process {}

static PROCESS: ClassDef = ClassDef::new(
    "tensorflow_federated",
    "IterativeProcess",
    &[&[
        tf!("initialize(self)", |tf, args| Ok(state(
            tf,
            args.this::<Process>()?.first_weights.clone()
        ))),
        tf!("next(self, state, client_data)", async round),
        tf!("get_model_weights(self, state)", |tf, args| Ok(tf
            .vm
            .plain_attr(&args["state"], "model")?)),
    ]],
);

static STATE: ClassDef = ClassDef::new("tensorflow_federated", "ServerState", &[]);

static WEIGHTS: ClassDef = ClassDef::new(
    "tensorflow_federated.learning",
    "ModelWeights",
    &[&[tf!("assign_weights_to(self, model)", |tf, args| {
        let variables =
            tf.vm.plain_attr(&args["model"], "trainable_variables")?.to::<Vec<Value>>()?;
        load(
            tf,
            &variables.iter().map(|variable| tf.variable_of(variable)).collect::<Out<Vec<_>>>()?,
            &weights_in(tf, &args[0])?,
        )
        .map(Value::from)
    })]],
);

static OUTPUT: ClassDef = ClassDef::new(
    "tensorflow_federated.learning",
    "LearningProcessOutput",
    &[&[tf!("__iter__(self)", |tf, args| {
        Ok(Value::tuple([
            tf.vm.plain_attr(&args[0], "state")?,
            tf.vm.plain_attr(&args[0], "metrics")?,
        ])
        .indexed_iterator())
    })]],
);

/// A function of no arguments that makes Keras's SGD.
pub(crate) fn sgd_factory(tf: &Tf, learning_rate: Value) -> Out<Value> {
    let sgd = tf.vm.plain_attr(&tf.vm.plain_attr(&tf.vm.module(&KERAS), "optimizers")?, "SGD")?;
    Ok(Value::method(learning_rate, sgd))
}

pub(crate) async fn build(tf: &Tf, args: &Args) -> Out<Value> {
    let building = tf.vm.extension(client::ModelFn::default);
    let outer = building.0.replace(Some(tf.span()));
    let learner = make(tf, &args["model_fn"]).await;
    building.0.set(outer);
    let learner = learner?;
    let server_optimizer_fn = if args["server_optimizer_fn"].is_none() {
        sgd_factory(tf, 1.0.into())?
    } else {
        args["server_optimizer_fn"].clone()
    };
    let known = learner.to::<Rc<Learner>>()?;
    let process = Process {
        client_optimizer_fn: args["client_optimizer_fn"].clone(),
        server_optimizer: make(tf, &server_optimizer_fn).await?,
        is_modern: args.callee() == "build_weighted_fed_avg",
        first_weights: if tf.is_check() {
            Vec::new()
        } else {
            read_all(tf, &known.build(tf).await?)?
        },
        progress: tf.machine.new_curve().into(),
        learner,
    };
    Ok(tf.vm.object(&PROCESS, process))
}

fn read_all(tf: &Tf, variables: &[Variable]) -> Out<Vec<Tensor>> {
    Ok(variables.iter().map(|variable| tf.read(variable)).collect::<Result<_, _>>()?)
}

fn load(tf: &Tf, variables: &[Variable], values: &[Tensor]) -> Out<()> {
    Ok(variables.iter().zip(values).try_for_each(|(variable, value)| tf.assign(variable, value))?)
}

fn state(tf: &Tf, weights: Vec<Tensor>) -> Value {
    let arrays = if tf.is_check() {
        tf.vm.unknown()
    } else {
        Value::list(weights.into_iter().map(|weight| tpulab_numpy::array(&tf.vm, weight)))
    };
    let model = tf.vm.object_with(&WEIGHTS, [("trainable", arrays)]);
    tf.vm.object_with(&STATE, [("model", model.clone()), ("global_model_weights", model)])
}

fn weights_in(tf: &Tf, weights: &Value) -> Out<Vec<Tensor>> {
    tf.vm
        .plain_attr(weights, "trainable")?
        .to::<Vec<Value>>()?
        .iter()
        .map(|array| tf.tensor(array))
        .collect()
}

async fn round(tf: &Tf, args: &Args) -> Out<Value> {
    let process = args.this::<Process>()?;
    tf.note_training(&Scope::Host);
    let clients = tf.vm.collect_list(&args["client_data"]).await?.candidates();
    let (weights, results) = if tf.is_check() {
        let data = clients
            .iter()
            .find_map(Value::payload::<Dataset>)
            .filter(|data| data.element.unknown_part().is_none());
        client::train(tf, &process.learner, make(tf, &process.client_optimizer_fn).await?, data)
            .await?;
        (Vec::new(), tf.vm.unknown())
    } else {
        process
            .average(tf, &weights_in(tf, &tf.vm.plain_attr(&args["state"], "model")?)?, &clients)
            .await?
    };
    let (state, results) = (state(tf, weights), Value::record([("train", results)]));
    Ok(match process.is_modern {
        true => tf.vm.object_with(
            &OUTPUT,
            [("state", state), ("metrics", Value::record([("client_work", results)]))],
        ),
        false => Value::tuple([state, results]),
    })
}

impl Process {
    /// The server's new weights, and the clients' metrics.
    async fn average(
        &self,
        tf: &Tf,
        sent: &[Tensor],
        clients: &[Value],
    ) -> Out<(Vec<Tensor>, Value)> {
        let learner: Rc<Learner> = self.learner.to()?;
        let variables = learner.trainable(tf)?;
        metrics::reset_all(tf, &learner.metrics).await?;
        let mut totals =
            sent.iter().map(|weight| tf.zeros_like(weight)).collect::<Result<Vec<_>, _>>()?;
        let mut all_examples = 0.0;
        for client in clients {
            load(tf, &variables, sent)?;
            let examples = client::train(
                tf,
                &self.learner,
                make(tf, &self.client_optimizer_fn).await?,
                Some(client.to()?),
            )
            .await?;
            for ((total, before), after) in
                totals.iter_mut().zip(sent).zip(read_all(tf, &variables)?)
            {
                *total = tf.add(total, &scaled(tf, &tf.sub(before, &after)?, examples)?)?;
            }
            all_examples += examples;
        }
        if all_examples == 0.0 {
            return Err(lacks("a federated round without examples"));
        }
        tf.note_host_training(&variables, all_examples as u64);
        load(tf, &variables, sent)?;
        let gradients = totals
            .iter()
            .map(|total| scaled(tf, total, 1.0 / all_examples).map(Some))
            .collect::<Result<Vec<_>, _>>()?;
        optimizers::apply(
            tf,
            &self.server_optimizer,
            gradients.into_iter().zip(variables.clone()).collect(),
        )
        .await?;
        Ok((
            read_all(tf, &variables)?,
            self.report(tf, &metrics::results(tf, &learner.metrics).await?)?,
        ))
    }

    /// Adds the round to the loss curve, and gives its metrics as Python numbers.
    fn report(&self, tf: &Tf, results: &Value) -> Out<Value> {
        let numbers = Dict::default();
        for (name, value) in results.to::<Dict>()?.entries()? {
            numbers.insert(&tf.vm, name, value.to::<f64>()?.into())?;
        }
        let mut progress = self.progress.borrow_mut();
        (progress.epoch, progress.ends_epoch) = (progress.step as u32, true);
        progress.step += 1;
        progress.loss = numbers.get(&"loss".into())?.unwrap_or_default().to()?;
        tf.machine.report(&progress);
        Ok(Value::Dict(numbers))
    }
}
