//! Traces a model's step under its strategy, and replays it on each batch.

use std::rc::Rc;

use tpulab_events::{Event, KerasLoop, Method};
use tpulab_python::{Args, Call, ClassDef, Native, Payload, Value};
use tpulab_tensor::{Dim, Tensor};
use tpulab_tensorflow::{Nest, Out, Tf, Traced, Traces, lost, tf_native};

use super::batches::Batches;
use crate::{
    layer::Layer,
    session::session,
    settings::{own, store},
};

/// What a step counts for among Python's own, so that an epoch without an end meets the limit.
const STEP_COST: u64 = 500;

/// The traces of the three steps, which last until the next `compile`.
#[derive(Default)]
struct Cache([Traces; 3]);

impl Payload for Cache {}

static CACHE: ClassDef = ClassDef::new("keras", "_Steps", &[]);

pub(super) fn new_cache(tf: &Tf) -> Value {
    tf.vm.object(&CACHE, Cache::default())
}

fn step_name(method: Method) -> &'static str {
    match method {
        Method::Fit => "train_step",
        Method::Evaluate => "test_step",
        Method::Predict => "predict_step",
    }
}

/// A step that the program wrote itself sees one replica's share, as under `strategy.run`.
static ON_EACH_REPLICA: Native = tf_native!("step(step, gathers, data)", async on_each_replica);

async fn on_each_replica(tf: &Tf, args: &Args) -> Out<Value> {
    let scope = tf.scope();
    let shares = Nest::of(&tf.vm, &args["data"])?
        .to_value(&tf.vm, |batch| tf.split_batch(&tf.tensor(batch)?, &scope))?;
    let outputs = tf.run_on_replicas(&scope, &args["step"], Call::new([shares])).await?;
    if !args.get::<bool>("gathers")? {
        return tf.on_replica(&outputs, 0);
    }
    Ok(tf
        .vm
        .call_method(&tf.strategy_value(&scope), "gather", Call::new([outputs, Value::Int(0)]))
        .await?)
}

/// A step and the batches that it is fed.
pub(super) struct Step {
    pub(super) model: Layer,
    pub(super) method: Method,
    /// `None` if the step runs eagerly.
    pub(super) traced: Option<Rc<Traced>>,
    pub(super) batches: Batches,
}

impl Step {
    /// Traces the step, and tells the rules that it is about to run.
    pub(super) async fn prepare(
        tf: &Tf,
        model: &Value,
        method: Method,
        batches: Batches,
        [steps, epochs]: [&Value; 2],
    ) -> Out<Step> {
        let (model, dataset) = (Layer::of(tf, model)?, batches.dataset.clone());
        let (scope, facts) = (&model.training_scope()?, model.model_facts());
        let keras = KerasLoop {
            method,
            scope,
            model: &facts,
            data: &dataset.pipeline(),
            steps: tf.vm.if_known(steps.to())?,
            epochs: tf.vm.if_known(epochs.to())?,
            is_whole: model.is_whole(),
        };
        tf.emit(&Event::LoopFed(&keras))?;
        dataset.announce_distribution(tf, scope)?;
        tf.emit(&Event::StrategyRun { scope, is_eager: model.runs_eagerly() == Some(true) })?;
        let mut step = Step { model, method, traced: None, batches };
        if step.may_be_eager() && !tf.is_check() {
            return Ok(step);
        }
        let _scope = tf.enter(scope);
        let traced = step.trace(tf).await?;
        dataset.announce(tf)?;
        if !step.is_per_replica()? {
            tf.step_runs(
                scope,
                &dataset.tensors(tf),
                &traced.graph,
                Some(&keras),
                &dataset.ranges(),
            )?;
        }
        traced.announce(tf)?;
        step.traced = Some(traced);
        Ok(step)
    }

    fn may_be_eager(&self) -> bool {
        self.model.runs_eagerly() != Some(false) || self.model.runs_functions_eagerly()
    }

    fn replicas(&self) -> Out<usize> {
        Ok(self.model.training_scope()?.strategy().map_or(1, |strategy| strategy.replicas))
    }

    fn is_per_replica(&self) -> Out<bool> {
        Ok(self.replicas()? > 1 && self.model.object.class.overrides(step_name(self.method)))
    }

    async fn trace(&self, tf: &Tf) -> Out<Rc<Traced>> {
        let cache = tf.if_known(self.model.get::<Rc<Cache>>("_steps"))?.unwrap_or_default();
        let data = self.batches.element.to_value(&tf.vm, |like| Ok(tf.wrap(like.clone())))?;
        let (function, call) = (self.function(tf).await?, Call::new([data]));
        self.as_step(tf, cache.0[self.method as usize].get(tf, &function, &call)).await
    }

    async fn function(&self, tf: &Tf) -> Out<Value> {
        let step = tf.vm.attr(&self.model.value(), step_name(self.method)).await?;
        if !self.is_per_replica()? {
            return Ok(step);
        }
        let on_replicas = Value::method(step, Value::Native(&ON_EACH_REPLICA));
        Ok(Value::method((self.method == Method::Predict).into(), on_replicas))
    }

    /// Awaits `body` in the state in which the step's Python runs.
    async fn as_step<T>(&self, tf: &Tf, body: impl Future<Output = Out<T>>) -> Out<T> {
        let (session, replicas) = (session(tf), self.replicas()?);
        // Keras's own steps give the same result on the whole batch at once, which is faster.
        let shares = (replicas > 1 && !self.is_per_replica()?).then_some(replicas);
        let compiled = self.model.compiled().ok().filter(|_| self.method == Method::Fit);
        let set_trainable = |(layer, flag): &(Value, Value)| {
            let before = own(layer, "_trainable");
            store(tf, layer, "_trainable", flag.clone());
            (layer.clone(), before)
        };
        let outer_state: Vec<_> = compiled
            .iter()
            .flat_map(|compiled| &compiled.trainable_state)
            .map(set_trainable)
            .collect();
        let outer_shares = session.shares.replace(shares);
        let outer_model = session.stepping.replace(Some(self.model.model_facts()));
        let outer_eagerness = tf.machine.traces_an_eager_step.replace(self.may_be_eager());
        let outer_numerics = tf.set_device_numerics(tf.scope().is_tpu());
        let result = body.await;
        tf.set_device_numerics(outer_numerics);
        tf.machine.traces_an_eager_step.set(outer_eagerness);
        session.shares.set(outer_shares);
        session.stepping.replace(outer_model);
        outer_state.iter().map(set_trainable).for_each(drop);
        result
    }

    /// The step's result on the next batch, if there is one.
    pub(super) async fn replay(&mut self, tf: &Tf) -> Out<Option<Value>> {
        let Some(batch) = self.fetch(tf).await? else { return Ok(None) };
        self.run(tf, batch).await.map(Some)
    }

    /// The next batch, for which the step is traced again if need be.
    pub(super) async fn fetch(&mut self, tf: &Tf) -> Out<Option<Vec<Tensor>>> {
        tf.vm.spend(STEP_COST)?;
        let Some(batch) = self.batches.next(tf).await? else { return Ok(None) };
        if self.batches.widen_for(tf, &batch)? && self.traced.is_some() {
            self.traced = Some(self.trace(tf).await?);
        }
        if let Some(traced) = self.traced.as_ref().filter(|_| !tf.is_check()) {
            tf.note_batch(&traced.graph, &self.model.training_scope()?, &batch);
        }
        Ok(Some(batch))
    }

    pub(super) async fn run(&self, tf: &Tf, batch: Vec<Tensor>) -> Out<Value> {
        match &self.traced {
            Some(traced) => traced.pack(tf, traced.run(tf, &batch)?),
            None => self.run_eagerly(tf, batch).await,
        }
    }

    async fn run_eagerly(&self, tf: &Tf, batch: Vec<Tensor>) -> Out<Value> {
        let data =
            self.batches.element.pack(batch)?.to_value(&tf.vm, |part| Ok(tf.wrap(part.clone())))?;
        let function = self.function(tf).await?;
        self.as_step(tf, async { Ok(tf.vm.call(&function, [data]).await?) }).await
    }

    /// What a check knows of the step's result.
    pub(super) fn abstract_result(&self, tf: &Tf) -> Out<Value> {
        let traced = self.traced.as_ref().ok_or_else(lost)?;
        traced.pack(
            tf,
            traced
                .graph
                .outputs()
                .iter()
                .map(|output| tf.with_batch(output, Dim::Opaque))
                .collect(),
        )
    }
}
