//! An optimizer's learning rate: a variable, or a schedule and a variable with its latest value.

use std::rc::Rc;

use tpulab_python::{
    Args, Member, Property, Res, Value, Vm, attribute_error, type_error, value_error,
};
use tpulab_tensor::{DType, Tensor};
use tpulab_tensorflow::{Out, Tf, lacks, lost, tf};

use super::{OptimizerState, loss_scale::inner, schedules::SCHEDULE};
use crate::{
    formula::term,
    settings::{own, store},
};

pub(super) static MEMBERS: &[Member] = &[
    Member::Property(Property { name: "learning_rate", get: get_rate, set: Some(set_rate) }),
    Member::Property(Property {
        name: "lr",
        get: |vm, this| match Tf::new(vm).has_keras3() && !vm.is_check() {
            true => {
                Err(attribute_error(format!("'{}' object has no attribute 'lr'", this.type_name())))
            }
            false => get_rate(vm, this),
        },
        // In Keras 3 this makes an attribute that nothing reads.
        set: Some(|vm, this, rate| match Tf::new(vm).has_keras3() {
            true => {
                this.attributes().into_iter().for_each(|attrs| attrs.set(vm, "lr", rate.clone()));
                Ok(())
            }
            false => set_rate(vm, this, rate),
        }),
    }),
    Member::run_only(&[tf!("_decayed_lr(self, var_dtype)", async decayed)]),
];

pub(super) async fn initialise(tf: &Tf, optimizer: &Value, rate: &Value) -> Out<()> {
    let object = optimizer.as_object().ok_or_else(lost)?;
    let new = |rate: &Tensor| tf.new_variable(rate, "learning_rate", false, object);
    if tf.is_check() {
        let number = rate.to::<f64>().ok().filter(|_| !tf.is_tensor(rate));
        let rate = number.map_or(Ok(rate.clone()), |rate| new(&tf.scalar(DType::F32, rate)))?;
        store(tf, optimizer, "_learning_rate", rate);
        return Ok(());
    }
    let first = if rate.is_instance(&SCHEDULE) {
        store(tf, optimizer, "_schedule", rate.clone());
        match at_step(tf, optimizer).await {
            // Only the optimizers between the legacy ones and Keras 3 call it this early.
            Err(_) if tf.has_keras3() || is_legacy(optimizer) => tf.scalar(DType::F32, f64::NAN),
            first => first?,
        }
    } else if matches!(rate, Value::Function(_) | Value::Method(_)) {
        return Err(lacks("a learning rate that is a function"));
    } else if tf.has_keras3() && !matches!(rate.type_name(), "float" | "float64") {
        return Err(value_error(format!(
            "Argument `learning_rate` should be float, or an instance of LearningRateSchedule, \
             or a callable (that takes in the current iteration value and returns the \
             corresponding learning rate value). Received instead: learning_rate={}",
            tf.vm.str(rate).await?
        ))
        .into());
    } else if is_legacy(optimizer) && tf.variable_of(rate).is_ok() {
        store(tf, optimizer, "_learning_rate", rate.clone());
        return Ok(());
    } else {
        tf.cast(&tf.tensor(rate)?, DType::F32)?
    };
    store(tf, optimizer, "_learning_rate", new(&first)?);
    Ok(())
}

fn is_legacy(optimizer: &Value) -> bool {
    optimizer.to::<Rc<OptimizerState>>().is_ok_and(|state| state.is_legacy)
}

/// The rate for the step that is about to be taken.
pub(super) async fn at_step(tf: &Tf, optimizer: &Value) -> Out<Tensor> {
    let steps = own(optimizer, "iterations");
    let rate = match own(optimizer, "_schedule") {
        Value::None => own(optimizer, "_learning_rate"),
        schedule if is_legacy(optimizer) => {
            tf.vm.call(&schedule, [tf.wrap(tf.cast(&tf.tensor(&steps)?, DType::F32)?)]).await?
        }
        schedule => tf.vm.call(&schedule, [steps.clone()]).await?,
    };
    let rate = term(tf, &tf.tensor(&rate)?).cast(DType::F32);
    match own(optimizer, "decay").to::<Option<f64>>()? {
        Some(decay) => {
            (&rate / (term(tf, &tf.tensor(&steps)?).cast_like(&rate) * decay + 1.0)).get()
        }
        None => rate.get(),
    }
}

async fn decayed(tf: &Tf, args: &Args) -> Out<Value> {
    if !is_legacy(&args[0]) {
        return Err(attribute_error(format!(
            "'{}' object has no attribute '_decayed_lr'",
            args[0].type_name()
        ))
        .into());
    }
    Ok(tf.wrap(tf.cast(&at_step(tf, &args[0]).await?, tf.dtype(&args["var_dtype"])?)?))
}

/// After a step, Keras 2 shows the scheduled rate that it `used`, and Keras 3 the next.
pub(super) async fn note_step(tf: &Tf, optimizer: &Value, used: Tensor) -> Out<()> {
    if own(optimizer, "_schedule").is_none() {
        return Ok(());
    }
    let shown = if tf.has_keras3() { at_step(tf, optimizer).await? } else { used };
    Ok(tf.assign(&tf.variable_of(&own(optimizer, "_learning_rate"))?, &shown)?)
}

/// The rate as `get_config` gives it.
pub(super) fn configured(optimizer: &Value) -> Out<Value> {
    Ok(match own(optimizer, "_schedule") {
        Value::None => own(optimizer, "_learning_rate").to::<f64>()?.into(),
        schedule => schedule,
    })
}

pub(crate) fn current_rate(optimizer: &Value) -> Out<f64> {
    Ok(own(&inner(optimizer), "_learning_rate").to()?)
}

fn get_rate(vm: &Vm, optimizer: &Value) -> Res<Value> {
    let (tf, optimizer) = (Tf::new(vm), &inner(optimizer));
    let rate = vm.plain_attr(optimizer, "_learning_rate")?;
    match own(optimizer, "_schedule") {
        Value::None => Ok(rate),
        schedule if is_legacy(optimizer) => Ok(schedule),
        _ if tf.has_keras3() => tf.settle(tf.tensor(&rate).map(|rate| tf.wrap(rate))),
        _ => Ok(rate),
    }
}

fn set_rate(vm: &Vm, optimizer: &Value, rate: Value) -> Res<()> {
    let (tf, optimizer) = (Tf::new(vm), &inner(optimizer));
    if !vm.is_check() && rate.is_instance(&SCHEDULE) {
        store(&tf, optimizer, "_schedule", rate);
        return Ok(());
    }
    if !own(optimizer, "_schedule").is_none() {
        return Err(type_error(
            "This optimizer was created with a `LearningRateSchedule` object as its \
             `learning_rate` constructor argument, hence its learning rate is not settable. If \
             you need the learning rate to be settable, you should instantiate the optimizer \
             with a float `learning_rate` argument.",
        ));
    }
    let assign = || {
        let variable = tf.variable_of(&vm.plain_attr(optimizer, "_learning_rate")?)?;
        Ok(tf.assign(&variable, &tf.cast(&tf.tensor(&rate)?, DType::F32)?)?)
    };
    tf.settle(assign())
}
