//! `tf.Module`, which owns the variables among its attributes.

use tpulab_python::{ClassDef, Member, Name, Value};

use crate::{Nest, Out, Tf, VariableObject, getter, ops::structure::sorted, tf};

/// `tf.Module`.
pub static TRACKABLE: ClassDef = ClassDef::new(
    "tensorflow",
    "Module",
    &[&[
        tf!("__init__(self, name=None)", |tf, args| {
            if !tf.is_check() {
                let name = args["name"]
                    .as_str()
                    .map_or_else(|| snake_case(args[0].type_name()), Into::into);
                args.object()?.attrs.set(&tf.vm, "name", name.into());
            }
            Ok(Value::None)
        }),
        Member::run_only(&[
            getter!("variables", |tf, this| variables(tf, this, |_| true)),
            getter!("trainable_variables", |tf, this| variables(tf, this, |trainable| trainable)),
            getter!("non_trainable_variables", |tf, this| variables(tf, this, |trainable| {
                !trainable
            })),
            getter!("submodules", |tf, this| {
                Ok(Value::tuple(
                    contents(tf, this)?.into_iter().filter(|part| part.is_instance(&TRACKABLE)),
                ))
            }),
        ]),
    ]],
);

fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let starts_word = at > 0
            && (!letters[at - 1].is_uppercase()
                || letters.get(at + 1).is_some_and(char::is_ascii_lowercase));
        snake.extend(
            (letter.is_uppercase() && starts_word)
                .then_some('_')
                .into_iter()
                .chain(letter.to_lowercase()),
        );
    }
    snake
}

/// Whether it is a layer, a model, an optimizer or a metric, which lists its own variables.
pub(crate) fn is_of_keras(value: &Value) -> bool {
    let marks = ["get_weights", "apply_gradients", "update_state"];
    value.as_object().is_some_and(|object| {
        let mut classes = object.class.lineage();
        classes.any(|class| marks.iter().any(|mark| class.has(mark) && !class.overrides(mark)))
    })
}

/// The variables of one of Keras's objects. One that is not built has none.
pub(crate) fn keras_variables(tf: &Tf, owner: &Value) -> Out<Vec<Value>> {
    let listed = tf.vm.run_now(async {
        let variables = tf.vm.attr(owner, "variables").await?;
        if matches!(variables, Value::Method(_)) {
            tf.vm.call(&variables, []).await
        } else {
            Ok(variables)
        }
    });
    match listed {
        Err(signal) if signal.is(&tpulab_python::exceptions::VALUE_ERROR) => Ok(Vec::new()),
        listed => Ok(tf.vm.sequence(&listed?)?),
    }
}

/// An object's attributes in the order of their names.
pub(crate) fn attributes(owner: &Value) -> Vec<(Name, Value)> {
    let mut attributes = owner.as_object().map(|object| object.attrs.entries()).unwrap_or_default();
    attributes.sort_by(|(a, _), (b, _)| a.cmp(b));
    attributes
}

/// The variables and modules in a module: its own first, then those of each module in it.
fn contents(tf: &Tf, module: &Value) -> Out<Vec<Value>> {
    let (mut found, mut pending): (Vec<Value>, _) = (Vec::new(), vec![module.clone()]);
    while let Some(owner) = pending.pop() {
        let held = match is_of_keras(&owner) {
            true => keras_variables(tf, &owner)?,
            false => attributes(&owner).into_iter().map(|(_, value)| value).collect(),
        };
        let first_new = found.len();
        for value in held {
            let nest = Nest::of(&tf.vm, &value)?;
            for leaf in sorted(nest.clone()).unwrap_or(nest).leaves() {
                tf.vm.spend(found.len() as u64 / 16)?;
                // Keras 3's layers are not modules.
                let is_module =
                    leaf.is_instance(&TRACKABLE) && !(tf.has_keras3() && is_of_keras(leaf));
                let is_new = !leaf.same(module) && !found.iter().any(|other| other.same(leaf));
                if is_new && (is_module || leaf.payload::<VariableObject>().is_some()) {
                    found.push(leaf.clone());
                }
            }
        }
        pending.extend(
            found[first_new..].iter().rev().filter(|part| part.is_instance(&TRACKABLE)).cloned(),
        );
    }
    Ok(found)
}

fn variables(tf: &Tf, module: &Value, is_wanted: fn(bool) -> bool) -> Out<Value> {
    let is_wanted =
        |part: &Value| tf.variable_of(part).is_ok_and(|variable| is_wanted(variable.trainable()));
    Ok(Value::tuple(contents(tf, module)?.into_iter().filter(is_wanted)))
}
