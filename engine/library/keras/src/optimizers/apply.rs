//! One step of an optimizer: gradients are summed over replicas, clipped, and handed to its rule.

use std::rc::Rc;

use tpulab_events::{Event, Scope};
use tpulab_python::{Args, Call, Maybe, Member, Value, exceptions::KEY_ERROR, value_error};
use tpulab_tensor::{DType, Runtime, Tape, Tensor, Variable};
use tpulab_tensorflow::{Out, Tf, VariableObject, lacks, lost, raise, tf};

use super::{OptimizerState, facts, loss_scale, rate, rules::Step, slots};
use crate::{
    formula::{Term, term},
    session::session,
    settings::own,
};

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
            "Unknown variable: {}. This optimizer can only be called for the variables it was originally built with. When working with a \
             new set of variables, you should recreate a new optimizer instance.",
            tf.vm.str(&stranger.object).await?
        ))
        .into(),
        false => raise(&KEY_ERROR, format!(
            "The optimizer cannot recognize variable {}:0. This usually means you are trying to call the optimizer to update different \
             parts of the model separately. Please call `optimizer.build(variables)` with the full list of trainable variables before \
             the training loop or use legacy optimizer `tf.keras.optimizers.legacy.{}.",
            path(stranger),
            optimizer.type_name()
        )),
    })
}

/// Changes the weights and the slots, unless the gradients are known not to be finite.
fn descend(
    tf: &Tf,
    optimizer: &Value,
    state: &OptimizerState,
    (weights, gradients): (&[Variable], Vec<Tensor>),
    rate: &Tensor,
    is_finite: Option<Tensor>,
) -> Out<()> {
    let (slots, counter) = (state.slots.borrow(), tf.variable_of(&own(optimizer, "iterations"))?);
    let (taken, period) = (
        term(tf, &tf.read(&counter)?) + 1.0,
        own(optimizer, "gradient_accumulation_steps").to::<Option<f64>>()?,
    );
    let mut step = Step {
        tf,
        optimizer,
        is_legacy: state.is_legacy,
        slots: &slots,
        rate: term(tf, rate),
        count: taken.cast(DType::F32),
        condition: is_finite.map(|is_finite| term(tf, &is_finite)),
    };
    // Keras 2 counts a step that it skips.
    match tf.has_keras3() {
        true => step.assign(&counter, &taken)?,
        false => tf.assign(&counter, &taken.get()?)?,
    }
    let mut gradients: Vec<Term> = gradients.iter().map(|gradient| term(tf, gradient)).collect();
    if let Some(period) = period {
        let is_due = step.count.with(&period, Runtime::floormod).equal(0.0);
        for (gradient, weight) in gradients.iter_mut().zip(weights) {
            let slot = slots.get(Some(weight), "gradient_accumulator")?;
            let total = step.read(&slot) + &*gradient;
            step.assign(&slot, &is_due.select(&(&total * 0.0), &total))?;
            *gradient = total / period;
        }
        step.count = (&step.count / period).ceil();
        step.condition = Some(
            step.condition
                .map_or(is_due.clone(), |is_finite| is_finite.with(&is_due, Runtime::logical_and)),
        );
    }
    let (rule, decay) =
        (state.rule.ok_or_else(lost)?, own(optimizer, "weight_decay").to::<Option<f64>>()?);
    let mut factors = Vec::new();
    for (weight, gradient) in weights.iter().zip(clipped(optimizer, gradients, state.is_legacy)?) {
        if let Some(decay) = decay.filter(|_| !slots.undecayed.contains(&weight.id())) {
            let value = step.read(weight);
            step.assign(weight, &(&value - &value * decay * step.rate.cast_like(&value)))?;
        }
        if factors.is_empty() || step.has_factors_by_weight() {
            factors = (rule.factors)(&step)?;
        }
        step.update(rule, weight, gradient, &factors)?;
    }
    if own(optimizer, "use_ema").to()? { average(&step) } else { Ok(()) }
}

fn clipped<'a>(
    optimizer: &Value,
    mut gradients: Vec<Term<'a>>,
    is_legacy: bool,
) -> Out<Vec<Term<'a>>> {
    let bound =
        |name| Out::Ok(own(optimizer, name).to::<Option<f64>>()?.filter(|&most| most > 0.0));
    let (each, all) = (bound("clipnorm")?, bound("global_clipnorm")?);
    let shrunk = |gradient: &Term<'a>, squares: &Term<'a>, most: f64| {
        gradient * (most / squares.sqrt().maximum(most))
    };
    if let Some(most) = bound("clipvalue")?.filter(|_| is_legacy || each.or(all).is_none()) {
        gradients = gradients.iter().map(|gradient| gradient.clip(-most, most)).collect();
    }
    let squares = || gradients.iter().map(|gradient| gradient.square().total());
    Ok(match (each, all.and_then(|most| Some((most, squares().reduce(|a, b| a + b)?)))) {
        (Some(most), _) => gradients
            .iter()
            .zip(squares())
            .map(|(gradient, squares)| shrunk(gradient, &squares, most))
            .collect(),
        (None, Some((most, squares))) => {
            gradients.iter().map(|gradient| shrunk(gradient, &squares, most)).collect()
        }
        (None, None) => gradients,
    })
}

/// Keeps a moving average of each weight.
fn average(step: &Step) -> Out<()> {
    if !step.tf.has_keras3() {
        return Err(lacks("the argument `use_ema` of a Keras 2 optimizer"));
    }
    let kept = step.count.greater(1.0).cast(DType::F32) * step.setting("ema_momentum")?;
    let period = own(step.optimizer, "ema_overwrite_frequency").to::<Option<f64>>()?;
    for weight in &step.slots.weights {
        let (slot, value) = (step.slots.get(Some(weight), "average")?, step.read(weight));
        let mean = &kept * step.read(&slot) + (1.0 - &kept) * &value;
        step.assign(&slot, &mean)?;
        if let Some(period) = period {
            step.assign(
                weight,
                &step.count.with(&period, Runtime::floormod).equal(0.0).select(&mean, value),
            )?;
        }
    }
    Ok(())
}

/// At the end of `fit`, moving averages take the place of the weights.
pub(crate) fn finish_training(tf: &Tf, optimizer: &Value) -> Out<()> {
    let optimizer = &loss_scale::inner(optimizer);
    if own(optimizer, "use_ema").to()? {
        let state = optimizer.to::<Rc<OptimizerState>>()?;
        let slots = state.slots.borrow();
        for weight in &slots.weights {
            tf.assign(weight, &tf.read(&slots.get(Some(weight), "average")?)?)?;
        }
    }
    Ok(())
}
