//! One step of an optimizer: the ways to ask for it, and the sum of its gradients over replicas.

use std::rc::Rc;

use tpulab_events::{Event, Scope};
use tpulab_python::{Args, Call, Maybe, Member, Value, exceptions::KEY_ERROR, value_error};
use tpulab_tensor::{Tape, Tensor, Variable};
use tpulab_tensorflow::{Out, Tf, VariableObject, lacks, lost, raise, tf};

use super::{
    OptimizerState,
    descent::{descend, finish_training},
    facts, loss_scale, rate, slots,
};
use crate::{session::session, settings::own};

pub(super) static MEMBERS: &[Member] = &[
    tf!("apply_gradients(self, grads_and_vars, name=None)", async apply_gradients),
    Member::run_only(&[
        tf!("apply(self, grads, trainable_variables)", async apply_lists),
        tf!("minimize(self, loss, var_list, tape=None)", async minimize),
        tf!("scale_loss(self, loss)", |tf, args| Ok(tf.wrap(loss_scale::scaled_loss(
            tf,
            &args[0],
            tf.tensor(&args["loss"])?
        )?))),
        tf!("finalize_variable_values(self, var_list)", |tf, args| finish_training(tf, &args[0])
            .map(Value::from)),
    ]),
];

struct Target {
    gradient: Option<Tensor>,
    weight: Variable,
    /// The weight as the program sees it, if it does.
    object: Value,
}

fn target(tf: &Tf, gradient: &Value, weight: &Value) -> Out<Target> {
    let gradient = (!gradient.is_none()).then(|| tf.tensor(gradient)).transpose()?;
    Ok(Target { gradient, weight: tf.variable_of(weight)?, object: weight.clone() })
}

async fn apply_gradients(tf: &Tf, args: &Args) -> Out<Value> {
    let mut targets = Vec::new();
    for pair in tf.vm.collect_list(&args["grads_and_vars"]).await?.candidates() {
        if let Some([gradient, weight]) = tf.vm.if_known(pair.to::<Vec<Value>>())?.as_deref() {
            targets.extend(tf.if_known(target(tf, gradient, weight))?);
        }
    }
    if tf.is_check() && targets.is_empty() {
        tf.update_unseen(facts(tf, &args[0]));
        return Ok(Value::None);
    }
    take_step(tf, &args[0], targets).await?;
    Ok(own(&args[0], "iterations"))
}

async fn apply_lists(tf: &Tf, args: &Args) -> Out<Value> {
    let pairs = args
        .get::<Vec<Value>>("grads")?
        .into_iter()
        .zip(args.get::<Vec<Value>>("trainable_variables")?);
    let targets =
        pairs.map(|(gradient, weight)| target(tf, &gradient, &weight)).collect::<Out<_>>()?;
    take_step(tf, &args[0], targets).await.map(Value::from)
}

async fn minimize(tf: &Tf, args: &Args) -> Out<Value> {
    let (optimizer, weights) = (&args[0], tf.vm.collect(&args["var_list"]).await?);
    if tf.has_keras3() {
        let message = format!("'{}' object has no attribute 'minimize'", optimizer.type_name());
        return Err(tpulab_python::attribute_error(message).into());
    }
    if !tf.is_tensor(&args["loss"]) {
        let tape = Tape::default();
        tf.start_recording(&tape);
        let loss = tf.vm.call(&args["loss"], []).await;
        tf.stop_recording(&tape);
        return minimise(tf, optimizer, &tape, tf.tensor(&loss?)?, &weights).await.map(Value::from);
    }
    if args["tape"].is_none() {
        return Err(value_error("`tape` is required when a `Tensor` loss is passed.").into());
    }
    if !loss_scale::inner(optimizer).same(optimizer) {
        return Err(lacks("`minimize` with a tape and a loss scale"));
    }
    let call = Call::new([args["loss"].clone(), Value::list(weights.clone())]);
    let gradients = tf.vm.call_method(&args["tape"], "gradient", call).await?.to::<Vec<Value>>()?;
    let targets =
        gradients.iter().zip(&weights).map(|(gradient, weight)| target(tf, gradient, weight));
    take_step(tf, optimizer, targets.collect::<Out<_>>()?).await.map(Value::from)
}

/// One step down the `loss` that `tape` has recorded.
pub(crate) async fn minimise(
    tf: &Tf,
    optimizer: &Value,
    tape: &Tape,
    loss: Tensor,
    weights: &[Value],
) -> Out<()> {
    tf.start_recording(tape);
    let loss = if tf.is_check() { Ok(loss) } else { loss_scale::scaled_loss(tf, optimizer, loss) };
    tf.stop_recording(tape);
    let mut targets = Vec::new();
    for (gradient, weight) in
        tf.gradients(tape, &[loss?], &Vec::from_iter(weights))?.into_iter().zip(weights)
    {
        let gradient = match gradient {
            Some(gradient) if !tf.is_check() && !tf.has_keras3() => {
                Some(loss_scale::unscaled(tf, optimizer, gradient)?)
            }
            gradient => gradient,
        };
        targets.push(Target { gradient, weight: tf.variable_of(weight)?, object: weight.clone() });
    }
    if !tf.is_check()
        && optimizer.as_object().is_some_and(|object| object.class.overrides("apply_gradients"))
    {
        let pair = |target: Target| {
            Value::tuple([target.gradient.map(|gradient| tf.wrap(gradient)).into(), target.object])
        };
        let call = Call::new([Value::list(targets.into_iter().map(pair))]);
        return Ok(tf.vm.call_method(optimizer, "apply_gradients", call).await.map(drop)?);
    }
    take_step(tf, optimizer, targets).await
}

/// One step of `optimizer`. On replicas, the gradients are first summed over all of them.
pub async fn apply(
    tf: &Tf,
    optimizer: &Value,
    updates: Vec<(Option<Tensor>, Variable)>,
) -> Out<()> {
    let targets = updates.into_iter().map(|(gradient, weight)| Target {
        gradient,
        weight,
        object: Value::None,
    });
    take_step(tf, optimizer, targets.collect()).await
}

async fn take_step(tf: &Tf, outer: &Value, targets: Vec<Target>) -> Out<()> {
    let (scope, optimizer) = (tf.scope(), &loss_scale::inner(outer));
    tf.note_training(&scope);
    let state = optimizer
        .as_object()
        .ok_or_else(lost)
        .and_then(|_| Ok(optimizer.to::<Rc<OptimizerState>>()?))?;
    let moved =
        || targets.iter().filter_map(|target| Some((target.gradient.as_ref()?, &target.weight)));
    if let Some(optimizer) = facts(tf, optimizer) {
        let model = session(tf).stepping.borrow().clone();
        tf.emit(&Event::VariablesUpdated {
            scope: &scope,
            optimizer: &optimizer,
            variables: &Vec::from_iter(moved().filter_map(|(_, weight)| tf.facts_of(weight))),
            model: model.as_ref(),
            is_on_replica: tf.replica_strategy().is_some(),
            tpu: tf.tpu_strategy().as_deref(),
            print: &|facts| tf.print_facts(facts),
        })?;
    }
    if scope == Scope::Host {
        state.used_on_host_at.set(&tf.vm, Maybe::Known(Some(tf.span())));
    }
    if tf.is_check() {
        // One node stands for the whole update, and keeps the gradients alive in the graph.
        let gradients = Vec::from_iter(moved().map(|(gradient, _)| gradient));
        return Ok(tf.unemulated("ResourceApply", &gradients, Vec::new()).map(drop)?);
    }
    prepare_slots(tf, optimizer, &state, &targets).await?;
    let mut gradients = Vec::new();
    for (gradient, _) in moved() {
        let is_shared = tf.replica_strategy().is_some();
        let gradient = if is_shared { tf.all_reduce_sum(gradient)? } else { gradient.clone() };
        gradients.push(if tf.has_keras3() {
            loss_scale::unscaled(tf, outer, gradient)?
        } else {
            gradient
        });
    }
    let is_finite = loss_scale::adjust(tf, outer, &gradients)?;
    let rate = rate::at_step(tf, optimizer).await?;
    let weights = Vec::from_iter(moved().map(|(_, weight)| weight.clone()));
    descend(tf, optimizer, &state, (&weights, gradients), &rate, is_finite)?;
    for Target { weight, object, .. } in targets.iter().filter(|target| target.gradient.is_some()) {
        let constraint = own(object, "constraint");
        if !constraint.is_none() {
            tf.assign(weight, &tf.tensor(&tf.vm.call(&constraint, [object.clone()]).await?)?)?;
        }
    }
    rate::note_step(tf, optimizer, rate).await
}

async fn prepare_slots(
    tf: &Tf,
    optimizer: &Value,
    state: &OptimizerState,
    targets: &[Target],
) -> Out<()> {
    let class = &optimizer.as_object().ok_or_else(lost)?.class;
    if let Some(method) =
        ["update_step", "_resource_apply_dense"].into_iter().find(|name| class.overrides(name))
    {
        return Err(lacks(format!("an optimizer with its own `{method}`")));
    }
    if targets.iter().all(|target| target.gradient.is_none()) {
        let end =
            if tf.has_keras3() { "." } else { ": (the provided `grads_and_vars` hold only None)." };
        return Err(value_error(format!("No gradients provided for any variable{end}")).into());
    }
    let path = |target: &Target| {
        target
            .object
            .payload::<VariableObject>()
            .map_or("Variable".into(), |object| object.path.clone())
    };
    slots::make(
        tf,
        optimizer,
        targets.iter().map(|target| (target.weight.clone(), path(target))).collect(),
    )?;
    let Some(stranger) = targets.iter().find(|target| !state.slots.borrow().knows(&target.weight))
    else {
        return Ok(());
    };
    Err(match tf.has_keras3() {
        true => value_error(format!(
            "Unknown variable: {}. This optimizer can only be called for the variables it was \
             originally built with. When working with a new set of variables, you should \
             recreate a new optimizer instance.",
            tf.vm.str(&stranger.object).await?
        ))
        .into(),
        false => raise(
            &KEY_ERROR,
            format!(
                "The optimizer cannot recognize variable {}:0. This usually means you are trying \
                 to call the optimizer to update different parts of the model separately. Please \
                 call `optimizer.build(variables)` with the full list of trainable variables \
                 before the training loop or use legacy optimizer \
                 `tf.keras.optimizers.legacy.{}.",
                path(stranger),
                optimizer.type_name()
            ),
        ),
    })
}
