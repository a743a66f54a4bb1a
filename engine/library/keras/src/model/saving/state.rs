//! Takes the values of a model's variables for saving, and gives them back.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use tpulab_python::{Value, value_error};
use tpulab_tensor::{Array, Variable};
use tpulab_tensorflow::{Out, Tf, VariableObject, lost};

use super::archive::{Archive, Group};
use crate::{
    layer::{Layer, Weights},
    optimizers::{self, loss_scale::inner},
    settings::own,
};

/// Each layer that has variables of its own, with them. Freezing a layer does not change the order.
fn variables_by_layer(model: &Layer) -> Out<Vec<(Rc<str>, Vec<Variable>)>> {
    let (mut groups, mut seen) = (Vec::new(), FxHashSet::default());
    for layer in model.family()? {
        let held = layer
            .held()?
            .into_iter()
            .filter_map(|value| Some(value.payload::<VariableObject>()?.variable.clone()));
        let variables = Vec::from_iter(held.filter(|variable| seen.insert(variable.id())));
        groups.extend((!variables.is_empty()).then(|| (layer.name(), variables)));
    }
    Ok(groups)
}

/// A scheduled rate is state too.
fn optimizer_variables(tf: &Tf, optimizer: &Value) -> Out<Vec<Variable>> {
    let mut all = optimizers::variables(tf, optimizer)?;
    all.push(own(&inner(optimizer), "_learning_rate"));
    all.iter().map(|variable| tf.variable_of(variable)).collect()
}

pub(super) fn capture(model: &Layer, config: String, with_optimizer: bool) -> Out<Archive> {
    let group = |(name, variables): (Rc<str>, Vec<Variable>)| {
        Ok(Group {
            name,
            values: variables
                .iter()
                .map(|variable| variable.value().ok_or_else(lost))
                .collect::<Out<_>>()?,
        })
    };
    let optimizer = own(&model.value(), "optimizer");
    let state = if with_optimizer && !optimizer.is_none() {
        optimizer_variables(model, &optimizer)?
    } else {
        Vec::new()
    };
    Ok(Archive {
        config,
        layers: variables_by_layer(model)?.into_iter().map(group).collect::<Out<_>>()?,
        optimizer: group((optimizer.type_name().into(), state))?,
    })
}

fn fits(variables: &[Variable], values: &[Array]) -> bool {
    variables.iter().map(Variable::shape).cloned().eq(values.iter().map(|value| value.spec().shape))
}

fn assign(tf: &Tf, variables: &[Variable], values: &[Array]) -> Out<()> {
    variables.iter().zip(values).try_for_each(|(variable, value)| {
        Ok(tf.assign(variable, &tf.cast_like(&tf.constant(value.clone()), &tf.read(variable)?)?)?)
    })
}

pub(super) fn restore_layers(
    model: &Layer,
    saved: &[Group],
    by_name: bool,
    skips_mismatch: bool,
) -> Out<()> {
    let groups = variables_by_layer(model)?;
    if groups.len() != saved.len() && !by_name && !skips_mismatch {
        let (ours, theirs) = (groups.len(), saved.len());
        return Err(value_error(format!(
            "Layer count mismatch when loading weights from file. Model expected {ours} layers, \
             found {theirs} saved layers."
        ))
        .into());
    }
    for (index, (name, variables)) in groups.iter().enumerate() {
        let group =
            if by_name { saved.iter().find(|group| group.name == *name) } else { saved.get(index) };
        match group {
            Some(group) if fits(variables, &group.values) => {
                assign(model, variables, &group.values)?
            }
            Some(group) if !skips_mismatch => {
                let ours = variables
                    .iter()
                    .map(|variable| model.shape_text(variable.shape()))
                    .collect::<Out<Vec<_>>>()?;
                let theirs = group
                    .values
                    .iter()
                    .map(|value| model.shape_text(&value.spec().shape))
                    .collect::<Out<Vec<_>>>()?;
                return Err(value_error(format!(
                    "Shape mismatch in layer '{name}': its weights have the shapes {}, and the \
                     saved ones {}.",
                    ours.join(", "),
                    theirs.join(", ")
                ))
                .into());
            }
            _ => {}
        }
    }
    Weights::of(model, &model.value())?.note_restored(model)
}

/// Restores an optimizer that has the same variables, after making them if it `builds`.
pub(super) fn restore_optimizer(model: &Layer, saved: &Group, builds: bool) -> Out<()> {
    let optimizer = own(&model.value(), "optimizer");
    if optimizer.type_name() != &*saved.name || saved.values.is_empty() {
        return Ok(());
    }
    if builds
        && (model.has_keras3()
            || saved.values.len() > optimizer_variables(model, &optimizer)?.len())
    {
        optimizers::build(model, &optimizer, &Weights::of(model, &model.value())?.trainable())?;
    }
    let variables = optimizer_variables(model, &optimizer)?;
    if fits(&variables, &saved.values) { assign(model, &variables, &saved.values) } else { Ok(()) }
}
