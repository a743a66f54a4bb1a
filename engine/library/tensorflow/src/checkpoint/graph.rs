//! Finds the variables that an object leads to, saves them, and restores them, even those that
//! are made only later.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use rustc_hash::FxHashSet;
use tpulab_python::{Object, Payload, Value, value_error};
use tpulab_tensor::{Array, Variable};

use crate::{
    Out, TRACKABLE, Tf, errors,
    proto::tensor::{decode_all, encode_all},
    raise,
    trackable::{attributes, is_of_keras, keras_variables},
};

/// What an object leads to, each under the path of attributes by which it was first reached.
#[derive(Default)]
struct Reached {
    variables: Vec<(String, Variable)>,
    /// Keras's objects, each with how many variables it has. These are numbered as they were made.
    owners: Vec<(String, Value, usize)>,
}

fn reach(tf: &Tf, root: &Value) -> Out<Reached> {
    let (mut reached, mut seen) = (Reached::default(), FxHashSet::default());
    let mut pending = std::collections::VecDeque::from([(String::new(), root.clone())]);
    while let Some((path, value)) = pending.pop_front() {
        tf.vm.spend(1)?;
        if !value.address().is_some_and(|address| seen.insert(address)) {
            continue;
        }
        let children: Vec<(String, Value)> = match &value {
            _ if let Ok(variable) = tf.variable_of(&value) => {
                reached.variables.push((path, variable));
                continue;
            }
            _ if is_of_keras(&value) => {
                let mut variables = keras_variables(tf, &value)?;
                variables.sort_by_key(|variable| {
                    tf.variable_of(variable).map_or(0, |variable| variable.id())
                });
                reached.owners.push((path.clone(), value.clone(), variables.len()));
                (0..).map(|index: usize| index.to_string()).zip(variables).collect()
            }
            Value::List(_) | Value::Tuple(_) => {
                (0..).map(|index: usize| index.to_string()).zip(value.to::<Vec<Value>>()?).collect()
            }
            Value::Dict(dict) => dict
                .entries()?
                .into_iter()
                .filter_map(|(key, item)| Some((key.as_str()?.into(), item)))
                .collect(),
            _ if value.is_instance(&TRACKABLE) || value.is_instance(&super::CHECKPOINT) => {
                attributes(&value)
                    .into_iter()
                    .map(|(name, item)| (name.to_string(), item))
                    .collect()
            }
            Value::Iterator(_) if path.matches('/').count() == 1 => {
                return Err(crate::lacks("an iterator in a checkpoint"));
            }
            _ => Vec::new(),
        };
        pending.extend(children.into_iter().map(|(name, child)| (format!("{path}/{name}"), child)));
    }
    Ok(reached)
}

/// The names of the variables, then their values.
pub(super) fn files_of(path: &str) -> [String; 2] {
    [format!("{path}.index"), format!("{path}.data-00000-of-00001")]
}

pub(super) fn write(tf: &Tf, root: &Value, path: &str) -> Out<()> {
    if tf.is_tracing() {
        return Err(crate::lacks("saving a checkpoint inside a `tf.function`"));
    }
    let (names, variables): (Vec<_>, Vec<_>) = reach(tf, root)?.variables.into_iter().unzip();
    let values = Vec::from_iter(variables.iter().filter_map(Variable::value));
    let ([index, data], files) = (files_of(path), tf.vm.files()?);
    files.put(&index, names.join("\n").as_bytes().into())?;
    Ok(files.put(&data, encode_all(&values)?.into())?)
}

pub(super) struct Restoration {
    root: Value,
    /// The saved values that no variable has taken yet.
    unused: RefCell<BTreeMap<String, Array>>,
    restored: RefCell<FxHashSet<u64>>,
    owners: RefCell<Vec<(String, Value, usize)>>,
}

/// The payload of the status that `restore` returns.
pub(super) struct Status(pub(super) Rc<Restoration>);

impl Payload for Status {}

/// The restorations that have values left, and whether a variable was made since they last looked.
#[derive(Default)]
struct Deferred(RefCell<Vec<Rc<Restoration>>>, Cell<bool>);

impl Restoration {
    pub(super) fn begin(tf: &Tf, root: &Value, path: &str) -> Out<Rc<Restoration>> {
        let [Some(index), Some(data)] = files_of(path).map(|file| tf.vm.files().ok()?.get(&file))
        else {
            let message = format!("Error when restoring from checkpoint or SavedModel at {path}");
            return Err(tf.missing_file(path, raise(&errors::NOT_FOUND, message)));
        };
        let unused = String::from_utf8_lossy(&index)
            .lines()
            .map(String::from)
            .zip(decode_all(&data)?)
            .collect();
        let (restored, owners) = Default::default();
        let restoration = Rc::new(Restoration {
            root: root.clone(),
            unused: RefCell::new(unused),
            restored,
            owners,
        });
        let deferred = tf.vm.extension(Deferred::default);
        deferred.0.borrow_mut().retain(|earlier| !earlier.root.same(root));
        if !restoration.is_consumed(tf)? {
            deferred.0.borrow_mut().push(restoration.clone());
        }
        Ok(restoration)
    }

    fn give(&self, tf: &Tf, path: &str, variable: &Variable) -> Out<()> {
        let Some(saved) = self.unused.borrow_mut().remove(path) else { return Ok(()) };
        if saved.spec() != *variable.spec() {
            let (found, own) = (saved.spec().shape, variable.shape());
            return Err(value_error(format!(
                "Received incompatible tensor with shape {found} when attempting to restore \
                 variable with shape {own} and name {path}."
            ))
            .into());
        }
        let _eager = tf.eagerly();
        tf.assign(variable, &tf.constant(saved))?;
        tf.note_restored(variable);
        self.restored.borrow_mut().insert(variable.id());
        Ok(())
    }

    /// Restores what it now can, and tells whether every saved value is used.
    pub(super) fn is_consumed(&self, tf: &Tf) -> Out<bool> {
        let Reached { variables, owners } = reach(tf, &self.root)?;
        self.owners.replace(owners);
        variables.iter().try_for_each(|(path, variable)| self.give(tf, path, variable))?;
        Ok(self.unused.borrow().is_empty())
    }

    pub(super) fn covers_all(&self, tf: &Tf) -> Out<bool> {
        self.is_consumed(tf)?;
        Ok(reach(tf, &self.root)?
            .variables
            .iter()
            .all(|(_, variable)| self.restored.borrow().contains(&variable.id())))
    }
}

impl Tf {
    /// Gives a new variable its saved value, if its owner was restored before it was built.
    pub(crate) fn restore_new(&self, variable: &Variable, owner: &Rc<Object>) -> Out<()> {
        let (deferred, owner) =
            (self.vm.extension(Deferred::default), Value::Object(owner.clone()));
        let restorations = deferred.0.borrow().clone();
        deferred.1.set(!restorations.is_empty());
        for restoration in restorations {
            for (path, _, count) in restoration
                .owners
                .borrow_mut()
                .iter_mut()
                .filter(|(_, known, _)| known.same(&owner))
            {
                restoration.give(self, &format!("{path}/{count}"), variable)?;
                *count += 1;
            }
        }
        Ok(())
    }

    /// Restores the variables that have become part of a restored object. Call it before a read.
    pub(crate) fn restore_deferred(&self) -> Out<()> {
        let deferred = self.vm.extension(Deferred::default);
        if deferred.1.take() {
            for restoration in deferred.0.take() {
                if !restoration.is_consumed(self)? {
                    deferred.0.borrow_mut().push(restoration);
                }
            }
        }
        Ok(())
    }
}
