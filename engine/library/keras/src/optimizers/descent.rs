//! What a step does with its gradients: accumulation, clipping, weight decay, the optimizer's rule
//! and moving averages.

use std::rc::Rc;

use tpulab_python::Value;
use tpulab_tensor::{DType, Runtime, Tensor, Variable};
use tpulab_tensorflow::{Out, Tf, lacks, lost};

use super::{OptimizerState, loss_scale, rules::Step};
use crate::{
    formula::{Term, term},
    settings::own,
};

/// Changes the weights and the slots, unless the gradients are known not to be finite.
pub(super) fn descend(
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
