//! Running a function on every replica.

use std::rc::Rc;

use tpulab_events::{Event, KerasLoop, Scope, Step};
use tpulab_python::{Args, Call, Dict, Member, Next, Value};
use tpulab_tensor::{Graph, Tensor};

use super::{PerReplica, per_replica::ORIGINALS, strategy::StrategyObject};
use crate::{
    Nest, Out, Tf, Traced,
    function::{FunctionObject, is_traced, name_of},
    lost, tf,
};

pub(super) static METHODS: &[Member] = &[
    tf!("run(self, fn, args=(), kwargs=None, ~options=None)", async run),
    tf!("experimental_run_v2(self, fn, args=(), kwargs=None, ~options=None)", async run),
    tf!("experimental_run(self, fn, input_iterator)", async run_on_next),
];

type Ranges = [Option<(f64, f64)>];

async fn run(tf: &Tf, args: &Args) -> Out<Value> {
    let scope = &args.this::<StrategyObject>()?.0;
    if args.callee() != "run" {
        tf.emit(&Event::DatedApi(args.callee()))?;
    }
    super::combine::require_cross_replica(tf)?;
    if !tf.is_check() && !matches!(args["args"].plain(), Value::List(_) | Value::Tuple(_)) {
        let found = args["args"].type_name();
        return Err(tpulab_python::value_error(format!(
            "positional args must be a list or tuple, got <class '{found}'>"
        ))
        .into());
    }
    // In an unknown scope the caller is unknown too, and may be traced.
    let is_called_eagerly =
        !tf.is_tracing() && tf.scope() != Scope::Unknown && !tf.runs_functions_eagerly();
    tf.emit(&Event::StrategyRun {
        scope,
        is_eager: is_called_eagerly && !args["fn"].is_unknown() && !is_traced(&args["fn"]),
    })?;
    let positional = tf.vm.if_known(tf.vm.collect(&args["args"]).await)?;
    let mut call = Call {
        has_unknown_extras: positional.is_none(),
        ..Call::new(positional.unwrap_or_default())
    };
    for (name, value) in args.get::<Option<Dict>>("kwargs")?.unwrap_or_default().entries()? {
        call.keywords.push((name.to()?, value));
    }
    tf.run_on_replicas(scope, &args["fn"], call).await
}

/// TensorFlow 1's `run`, which fetches the batch itself.
async fn run_on_next(tf: &Tf, args: &Args) -> Out<Value> {
    let Next::Unknown(batch) = tf.vm.next(&tf.vm.iterate(&args["input_iterator"]).await?).await?
    else {
        return Err(crate::lacks("`experimental_run`"));
    };
    tf.run_on_replicas(&args.this::<StrategyObject>()?.0, &args["fn"], Call::new([batch])).await
}

impl Tf {
    /// What one replica sees of `value`.
    pub fn on_replica(&self, value: &Value, replica: usize) -> Out<Value> {
        let parts = Nest::of(&self.vm, value)?;
        if parts.leaves().iter().all(|leaf| leaf.payload::<PerReplica>().is_none()) {
            return Ok(value.clone());
        }
        parts.to_value(&self.vm, |leaf| match leaf.payload::<PerReplica>() {
            Some(each) => Ok(self.wrap(each.0.get(replica).ok_or_else(lost)?.clone())),
            None => Ok(leaf.clone()),
        })
    }

    /// As [`Tf::on_replica`], but what was not a tensor when the program gave it is none now.
    pub(super) fn as_given_to(&self, value: &Value, replica: usize) -> Out<Value> {
        let given = |leaf: &Value| {
            leaf.as_object()?.attrs.get(ORIGINALS)?.to::<Vec<Value>>().ok()?.get(replica).cloned()
        };
        let parts = Nest::of(&self.vm, value)?;
        if parts.leaves().into_iter().all(|leaf| given(leaf).is_none()) {
            return self.on_replica(value, replica);
        }
        parts.to_value(&self.vm, |leaf| {
            given(leaf).map_or_else(|| self.on_replica(leaf, replica), Ok)
        })
    }

    /// `strategy.run`: traces `function` once, and runs a copy on each replica in lockstep.
    pub async fn run_on_replicas(&self, scope: &Scope, function: &Value, call: Call) -> Out<Value> {
        let Some(strategy) = scope.strategy() else {
            return Ok(self.vm.invoke(function, call).await?);
        };
        if !self.is_check() && strategy.replicas == 1 && !scope.is_tpu() {
            let _replica = self.enter_replica(scope);
            return Ok(self.vm.invoke(function, call).await?);
        }
        let mut calls = vec![call; strategy.replicas];
        for (replica, call) in calls.iter_mut().enumerate() {
            for value in call.values_mut() {
                *value = self.on_replica(value, replica)?;
            }
        }
        let inputs = calls.iter().map(|call| self.inputs_of(call)).collect::<Out<Vec<_>>>()?;
        let traced = self.trace_step(scope, function, self.most_general(calls)?).await?;
        if self.is_check() || !traced.has_run() {
            let declared = Vec::from_iter(inputs[0].iter().map(|input| self.as_declared(input)));
            self.announce_step(&name_of(function), scope, &declared, &traced.graph, None)?;
        }
        traced.announce(self)?;
        let observer = (!self.is_check()).then(|| self.step_observer(&traced.graph));
        let outputs = self.replicate_observed(&traced.graph, inputs, observer)?;
        let across_replicas = |index| {
            self.per_replica(outputs.iter().filter_map(|own| own.get(index).cloned()).collect())
        };
        traced.pack_with(self, (0..traced.graph.outputs().len()).map(across_replicas).collect())
    }

    async fn trace_step(&self, scope: &Scope, function: &Value, call: Call) -> Out<Rc<Traced>> {
        let is_called_eagerly = !self.is_check() && !self.is_tracing();
        let decorated =
            function.payload::<FunctionObject>().filter(|_| !self.runs_functions_eagerly());
        // Off the TPU, eager code on a replica has values, which a trace cannot give it.
        let stays_eager = !self.is_tracing() && decorated.is_none() && !scope.is_tpu();
        let _replica = self.enter_replica(scope);
        let outer_numerics = self.set_device_numerics(scope.is_tpu());
        let outer_eagerness = self.machine.traces_an_eager_step.get();
        self.machine.traces_an_eager_step.set(outer_eagerness || stays_eager);
        let traced = match decorated.filter(|_| is_called_eagerly) {
            Some(decorated) => {
                let owners = [
                    self.strategy_value(scope),
                    self.tpu_starts().map(|starts| starts.len()).into(),
                ];
                decorated.step(self, function, &call, &owners).await
            }
            None => self.trace(function, call).await.map(Rc::new),
        };
        self.machine.traces_an_eager_step.set(outer_eagerness);
        self.set_device_numerics(outer_numerics);
        traced
    }

    /// Tells the rules that one of Keras's steps is about to run.
    pub fn step_runs(
        &self,
        scope: &Scope,
        inputs: &[Tensor],
        graph: &Graph,
        keras: Option<&KerasLoop>,
        ranges: &[Option<(f64, f64)>],
    ) -> Out<()> {
        let name = keras.map_or("step", |keras| keras.method.name());
        self.announce_step(name, scope, inputs, graph, keras.map(|keras| (keras, ranges)))
    }

    fn announce_step(
        &self,
        name: &str,
        scope: &Scope,
        inputs: &[Tensor],
        graph: &Graph,
        keras: Option<(&KerasLoop, &Ranges)>,
    ) -> Out<()> {
        let step = Step {
            scope,
            inputs,
            graph,
            keras: keras.map(|(keras, _)| keras),
            ranges: keras.map_or(&[], |(_, ranges)| ranges),
            facts_of: &|variable| self.facts_of(variable),
            tpu_starts: &self.tpu_starts().unwrap_or_default(),
            may_place_softly: self.may_place_softly(),
            mixed_policy: self.machine.mixed_policy.get().known().ok().flatten(),
        };
        self.note_step(&step, name);
        self.emit(&Event::StepRuns(step))
    }

    /// The first replica's call, with dynamic sizes wherever another replica's differ.
    fn most_general(&self, mut calls: Vec<Call>) -> Out<Call> {
        let others =
            calls.split_off(1).iter().map(|call| self.inputs_of(call)).collect::<Out<Vec<_>>>()?;
        let (mut call, mut position) = (calls.remove(0), 0..);
        let ours = self.inputs_of(&call)?;
        if others
            .iter()
            .all(|theirs| theirs.iter().map(Tensor::spec).eq(ours.iter().map(Tensor::spec)))
        {
            return Ok(call);
        }
        for value in call.values_mut() {
            *value = Nest::of(&self.vm, value)?.to_value(&self.vm, |leaf| {
                let Some(tensor) = self.inputs_of(&Call::new([leaf.clone()]))?.pop() else {
                    return Ok(leaf.clone());
                };
                let index = position.next().unwrap_or_default();
                let shapes =
                    others.iter().filter_map(|theirs| theirs.get(index)).map(Tensor::shape);
                Ok(self.wrap(self.abstract_like(
                    &tensor,
                    shapes.fold(tensor.shape().clone(), |all, one| all.join(one)),
                )))
            })?;
        }
        Ok(call)
    }
}
