//! The variables that an optimizer keeps beside each weight.

use std::{cell::Cell, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};
use tpulab_python::{Args, Member, Value, value_error};
use tpulab_tensor::{DType, Variable};
use tpulab_tensorflow::{Out, Tf, VariableObject, getter, lost, tf};

use super::{OptimizerState, loss_scale::inner};
use crate::settings::own;

pub(super) static MEMBERS: &[Member] = &[Member::run_only(&[
    tf!("build(self, var_list)", |tf, args| build(
        tf,
        &args[0],
        &args.get::<Vec<Value>>("var_list")?
    )
    .map(Value::from)),
    getter!("built", |_, this| Ok(state(this)?.slots.borrow().is_built.into())),
    getter!("variables", |tf, this| Ok(Value::list(variables(tf, this)?))),
    Member::Alias("weights", "variables"),
    tf!("set_weights(self, weights)", |tf, args| {
        for (variable, value) in
            variables(tf, &args[0])?.iter().zip(args.get::<Vec<Value>>("weights")?)
        {
            tf.assign(
                &tf.variable_of(variable)?,
                &tf.cast_like(&tf.tensor(&value)?, &tf.tensor(variable)?)?,
            )?;
        }
        Ok(Value::None)
    }),
    tf!("exclude_from_weight_decay(self, var_list=None, var_names=None)", exclude),
])];

#[derive(Default)]
pub(super) struct Slots {
    pub(super) is_built: bool,
    /// How many updates of a weight have been traced.
    pub(super) traced_updates: Cell<u64>,
    /// By the weight's id, or none for what all weights share, and the slot's name.
    by_weight: FxHashMap<(Option<u64>, &'static str), Variable>,
    pub(super) weights: Vec<Variable>,
    known: FxHashSet<u64>,
    in_order: Vec<Value>,
    pub(super) undecayed: FxHashSet<u64>,
    undecayed_names: Vec<Rc<str>>,
}

impl Slots {
    pub(super) fn get(&self, weight: Option<&Variable>, name: &'static str) -> Out<Variable> {
        self.by_weight.get(&(weight.map(Variable::id), name)).cloned().ok_or_else(lost)
    }

    pub(super) fn knows(&self, weight: &Variable) -> bool {
        self.known.contains(&weight.id())
    }
}

fn state(optimizer: &Value) -> Out<Rc<OptimizerState>> {
    Ok(inner(optimizer).to()?)
}

fn exclude(tf: &Tf, args: &Args) -> Out<Value> {
    let state = state(&args[0])?;
    let mut slots = state.slots.borrow_mut();
    if slots.is_built {
        return Err(value_error(
            "`exclude_from_weight_decay()` can only be configured before the optimizer is built.",
        )
        .into());
    }
    for weight in args.get::<Option<Vec<Value>>>("var_list")?.unwrap_or_default() {
        slots.undecayed.insert(tf.variable_of(&weight)?.id());
    }
    slots.undecayed_names = args.get::<Option<_>>("var_names")?.unwrap_or_default();
    if slots
        .undecayed_names
        .iter()
        .any(|name| name.contains(['*', '[', '(', '\\', '$', '^', '+', '?', '|']))
    {
        return Err(tpulab_tensorflow::lacks("patterns in `var_names`"));
    }
    Ok(Value::None)
}

/// The step count, Keras 3's rate, and the slots.
pub(crate) fn variables(tf: &Tf, optimizer: &Value) -> Out<Vec<Value>> {
    let optimizer = &inner(optimizer);
    let has_rate = tf.has_keras3() && own(optimizer, "_schedule").is_none();
    let mut all = vec![own(optimizer, "iterations")];
    all.extend(has_rate.then(|| own(optimizer, "_learning_rate")));
    all.extend(state(optimizer)?.slots.borrow().in_order.iter().cloned());
    Ok(all)
}

pub(crate) fn build(tf: &Tf, optimizer: &Value, weights: &[Value]) -> Out<()> {
    let named = |weight: &Value| {
        Ok((tf.variable_of(weight)?, weight.to::<Rc<VariableObject>>()?.path.clone()))
    };
    make(tf, &inner(optimizer), weights.iter().map(named).collect::<Out<_>>()?)
}

/// Makes the slots of these weights. Only a legacy optimizer does so more than once.
pub(super) fn make(tf: &Tf, optimizer: &Value, mut weights: Vec<(Variable, Rc<str>)>) -> Out<()> {
    let (state, owner) = (state(optimizer)?, optimizer.as_object().ok_or_else(lost)?);
    let (rule, mut slots) = (state.rule.ok_or_else(lost)?, state.slots.borrow_mut());
    if slots.is_built && !state.is_legacy {
        return Ok(());
    }
    weights.retain(|(weight, _)| slots.known.insert(weight.id()));
    let is_set = |name: &str| own(optimizer, name).to::<bool>().unwrap_or_default();
    // Keras 2's SGD has a slot for momentum even without any.
    let is_wanted = |setting: &str| {
        setting.is_empty()
            || is_set(setting)
            || rule.class == "SGD" && setting == "momentum" && !tf.has_keras3() && !state.is_legacy
    };
    let options = [("average", "use_ema"), ("gradient_accumulator", "gradient_accumulation_steps")];
    let kinds: Vec<&'static str> = options
        .iter()
        .chain(rule.slots)
        .filter(|(_, setting)| is_wanted(setting))
        .map(|(name, _)| *name)
        .collect();
    let (_eager, optimizer_name) = (tf.eagerly(), own(optimizer, "name").to::<Rc<str>>()?);
    let start =
        own(optimizer, "initial_accumulator_value").to::<Option<f64>>()?.unwrap_or_default();
    let mut made = Vec::new();
    for (weight, path) in &weights {
        // A slot lives where its weight does.
        let _scope = tf.facts_of(weight).map(|facts| tf.enter(&facts.scope));
        for &kind in &kinds {
            let initial =
                tf.full_like(if kind == "accumulator" { start } else { 0.0 }, &tf.read(weight)?)?;
            let path = format!("{optimizer_name}/{}_{kind}", path.replace('/', "_"));
            made.push((Some(weight.id()), kind, tf.new_variable(&initial, &path, false, owner)?));
        }
        let name = if tf.has_keras3() { path.rsplit('/').next().unwrap_or(path) } else { path };
        if slots.undecayed_names.iter().any(|part| name.contains(&**part)) {
            slots.undecayed.insert(weight.id());
        }
    }
    if let Some(kind) = rule.shared {
        made.push((None, kind, tf.new_variable(&tf.scalar(DType::F32, 1.0), kind, false, owner)?));
    }
    for (weight, kind, slot) in made {
        slots.by_weight.insert((weight, kind), tf.variable_of(&slot)?);
        slots.in_order.push(slot);
    }
    slots.weights.extend(weights.into_iter().map(|(weight, _)| weight));
    slots.is_built = true;
    Ok(())
}
