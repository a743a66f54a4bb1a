//! The settings of losses, metrics, optimizers, schedules and callbacks: constructor arguments that
//! become attributes, and that `get_config` gives back.

use std::rc::Rc;

use tpulab_python::{Args, Call, Dict, Member, ModuleDef, Value, value_error};
use tpulab_tensorflow::{Out, Tf, lacks, tf};

use crate::module::{member, store_arguments};

pub(crate) static CONFIGURABLE: &[Member] = &[Member::run_only(&[
    tf!("get_config(self)", |tf, args| Ok(Value::record(config(tf, &args[0])?))),
    crate::config::FROM_CONFIG,
])];

/// Makes attributes of a constructor's arguments.
pub(crate) fn remember(tf: &Tf, args: &Args) -> Out<Value> {
    if !tf.is_check() {
        let names = Value::tuple(args.named().skip(1).map(|(name, _)| name.into()));
        args.object()?.attrs.set(&tf.vm, "_settings", names);
    }
    store_arguments(tf, args)
}

/// `None` if the object has no such attribute of its own.
pub(crate) fn own(owner: &Value, name: &str) -> Value {
    owner.as_object().and_then(|object| object.attrs.get(name)).unwrap_or_default()
}

pub(crate) fn store(tf: &Tf, owner: &Value, name: &str, value: impl Into<Value>) {
    if let Some(object) = owner.as_object() {
        object.attrs.set(&tf.vm, name, value.into());
    }
}

pub(crate) fn config(tf: &Tf, owner: &Value) -> Out<Vec<(Rc<str>, Value)>> {
    let names = own(owner, "_settings").to::<Option<Vec<Rc<str>>>>()?.unwrap_or_default();
    let is_absent = |name: &str| name == "dtype" && own(owner, name).is_none();
    let names = names.into_iter().filter(|name| !is_absent(name));
    names.map(|name| Ok((name.clone(), tf.vm.plain_attr(owner, &name)?))).collect()
}

/// A call with the entries of a dict as its keywords.
pub(crate) fn with_keywords(mut call: Call, keywords: &Value) -> Out<Call> {
    for (name, value) in keywords.to::<Dict>()?.entries()? {
        call.keywords.push((name.to()?, value));
    }
    Ok(call)
}

/// Parts of the names of the losses, metrics and optimizers that only the real Keras has.
const UNEMULATED_NAMES: &str = "ctc circle tversky generalized sparsecategoricalfocal iou \
    correlation atspecificity atsensitivity atrecall atprecision adafactor lamb muon schedulefree";

/// The function, or an instance of the class, that `identifier` names. Anything else is itself.
pub(crate) async fn identified(
    tf: &Tf,
    module: &'static ModuleDef,
    kind: &str,
    identifier: &Value,
) -> Out<Value> {
    let found = match identifier.as_str() {
        Some(name) => named(tf, module, name).map_err(|fault| {
            let plain = name.replace('_', "").to_lowercase();
            match UNEMULATED_NAMES.split_whitespace().any(|part| plain.contains(part)) {
                _ if tf.is_check() => fault,
                true => lacks(format!("the {kind} `{name}`")),
                // Keras 2 goes on to call the name itself.
                false if kind == "metric" && !tf.has_keras3() => {
                    tpulab_python::type_error("'str' object is not callable").into()
                }
                false => value_error(unknown_name(tf, kind, name)).into(),
            }
        })?,
        None => identifier.clone(),
    };
    Ok(if matches!(found, Value::Class(_)) { tf.vm.call(&found, []).await? } else { found })
}

/// Keras 3 also knows a class by its name in snake case.
fn named(tf: &Tf, module: &'static ModuleDef, name: &str) -> Out<Value> {
    let found = member(tf, module, name);
    if found.is_ok() || tf.is_check() || !tf.has_keras3() {
        return found;
    }
    let capitalised = |word: &str| {
        word.split_at_checked(1).map_or(String::new(), |(first, rest)| first.to_uppercase() + rest)
    };
    member(tf, module, &name.split('_').map(capitalised).collect::<String>())
        .or_else(|_| member(tf, module, &name.to_uppercase()))
}

fn unknown_name(tf: &Tf, kind: &str, name: &str) -> String {
    if tf.has_keras3() {
        return format!("Could not interpret {kind} identifier: {name}");
    }
    let function = if kind == "optimizer" { "" } else { " function" };
    format!(
        "Unknown {kind}{function}: '{name}'. Please ensure you are using a \
         `keras.utils.custom_object_scope` and that this object is included in the scope. See \
         https://www.tensorflow.org/guide/keras/save_and_serialize#registering_the_custom_object \
         for details."
    )
}
