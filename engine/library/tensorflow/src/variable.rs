//! `tf.Variable`.

use std::rc::Rc;

use tpulab_events::{Origin, VariableFacts};
use tpulab_python::{Args, ClassDef, Member, Object, Payload, Res, Value, exceptions::VALUE_ERROR};
use tpulab_tensor::{Runtime, Tensor, Variable};

use crate::{Out, Tf, getter, lost, ops::operators, raise, tensor, tf};

pub struct VariableObject {
    pub variable: Variable,
    /// With its layer's name in front, as in `dense/kernel`.
    pub path: Rc<str>,
}

impl Payload for VariableObject {
    fn key(&self) -> Option<Res<Value>> {
        let message = "Variable is unhashable. Instead, use variable.ref() as the key.";
        self.variable
            .value()
            .filter(|_| !self.path.contains('/'))
            .map(|_| Err(tpulab_python::type_error(message)))
    }

    fn scalar(&self) -> Option<Res<Value>> {
        let value = self.variable.value().filter(|value| value.rank() == 0);
        let number = value.and_then(|value| match value.dtype().is_float() {
            true => value.item_f64().map(Value::Float),
            false => value.item_i64().map(Value::Int),
        });
        (self.variable.shape().rank() == Some(0))
            .then(|| number.ok_or(tpulab_python::Signal::Unknown))
    }
}

static VARIABLE: ClassDef = ClassDef::new(
    "tensorflow",
    "Variable",
    &[
        &[
            tf!(
                "__init__(self, initial_value, trainable=None, !validate_shape=True, \
                 !caching_device=None, name=None, !variable_def=None, dtype=None, \
                 !import_scope=None, ~constraint=None, synchronization=None, aggregation=None)",
                async initialise
            ),
            tf!("assign(self, value, use_locking=False, name=None)", |tf, args| update(
                tf,
                args,
                Runtime::assign
            )),
            tf!("assign_add(self, delta, use_locking=False, name=None)", |tf, args| update(
                tf,
                args,
                Runtime::assign_add
            )),
            tf!("assign_sub(self, delta, use_locking=False, name=None)", |tf, args| update(
                tf,
                args,
                Runtime::assign_sub
            )),
            Member::run_only(&[Member::Static(crate::tf_native!(
                "__new__(cls_, *args, **kwargs)",
                |tf, args| {
                    let class = match &args[0] {
                        Value::Class(class) if !Rc::ptr_eq(class, &tf.vm.class(&VARIABLE)) => {
                            class.clone()
                        }
                        _ => tf.vm.class(&RESOURCE_VARIABLE),
                    };
                    Ok(Object::new(&tf.vm, class).into())
                }
            ))]),
            tf!("read_value(self)", |tf, args| Ok(tf.wrap(tf.tensor(&args[0])?))),
            Member::Alias("value", "read_value"),
            tf!("__repr__(self)", |tf, args| {
                let object = args.this::<VariableObject>()?;
                tf.tensor(&args[0])?;
                let text = tf.print_variable(&object.variable)?;
                Ok(match text.split_once("' shape=") {
                    Some((_, rest)) if &*object.path == UNREAD => {
                        format!("<tf.Variable '{UNREAD}' shape={rest}")
                    }
                    _ => text,
                }
                .into())
            }),
            getter!("trainable", |_, this| Ok(this
                .to::<Rc<VariableObject>>()?
                .variable
                .trainable()
                .into())),
            // Keras 3 names the dtype of its own variables by a string.
            getter!("dtype", |tf, this| {
                let object = this.to::<Rc<VariableObject>>()?;
                let dtype = object.variable.dtype().ok_or_else(lost)?;
                Ok(if tf.has_keras3() && object.path.contains('/') {
                    dtype.name().into()
                } else {
                    tf.dtype_value(dtype)
                })
            }),
            Member::run_only(&[getter!("values", crate::distribute::variables::values)]),
            getter!("path", |_, this| Ok(this.to::<Rc<VariableObject>>()?.path.clone().into())),
            getter!("name", |tf, this| {
                let path = &this.to::<Rc<VariableObject>>()?.path;
                let short = path.rsplit_once('/').filter(|_| tf.has_keras3());
                Ok(short.map_or_else(|| format!("{path}:0"), |(_, name)| name.into()).into())
            }),
        ],
        crate::ops::assignment::OF_VARIABLE,
        tensor::SHARED,
        operators::OPERATORS,
    ],
);

static RESOURCE_VARIABLE: ClassDef =
    ClassDef::new("tensorflow.python.ops.resource_variable_ops", "ResourceVariable", &[])
        .extends(&VARIABLE);

pub(crate) static CLASSES: &[Member] = &[Member::Class(&VARIABLE)];

async fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    let _eager = tf.eagerly();
    let given = match &args["initial_value"] {
        function @ (Value::Function(_) | Value::Method(_)) => tf.vm.call(function, []).await?,
        value => value.clone(),
    };
    let initial = tf.tensor_of_dtype(&given, tf.optional_dtype(&args["dtype"])?)?;
    let name = args["name"].as_str().unwrap_or("Variable");
    let trainable = args.get::<Option<bool>>("trainable")?.unwrap_or(true);
    let (object, variable) = (args.object()?, tf.variable(&tf.lifted(initial)?, trainable)?);
    tf.share_variable(&variable, &args["synchronization"], &args["aggregation"])?;
    tf.register(object, variable, name, object)?;
    Ok(Value::None)
}

fn update(
    tf: &Tf,
    args: &Args,
    apply: fn(&Runtime, &Variable, &Tensor) -> tpulab_tensor::Result<()>,
) -> Out<Value> {
    let variable = &args.this::<VariableObject>()?.variable;
    let value = tf.tensor_of_dtype(&args[1], variable.dtype())?;
    if args.callee() == "assign" && variable.shape().merge(value.shape()).is_none() {
        let (ours, theirs) = (tf.shape_text(variable.shape())?, tf.shape_text(value.shape())?);
        let message = format!(
            "Cannot assign value to variable: Shape mismatch.The variable shape {ours}, and the \
             assigned value shape {theirs} are incompatible."
        );
        return Err(raise(&VALUE_ERROR, message));
    }
    apply(tf, variable, &tf.shared_update(variable, args.callee(), &args[1], value)?)?;
    updated(tf, &args[0])
}

const UNREAD: &str = "UnreadVariable";

/// What an update returns: the same variable under another name.
pub(crate) fn updated(tf: &Tf, variable: &Value) -> Out<Value> {
    let object = variable.to::<Rc<VariableObject>>()?;
    if tf.is_check() || tf.has_keras3() && object.path.contains('/') {
        return Ok(variable.clone());
    }
    Ok(tf.vm.object(
        &VARIABLE,
        VariableObject { variable: object.variable.clone(), path: UNREAD.into() },
    ))
}

/// What the library remembers of each variable, beyond its value.
pub(crate) struct Birth {
    facts: VariableFacts,
    path: Rc<str>,
    /// How many unknown branches enclosed its making.
    doubt: u32,
    /// It may get its name only after the variable is made.
    owner: std::rc::Weak<Object>,
    object: std::rc::Weak<Object>,
}

impl Tf {
    /// A weight of `owner`, in the current scope. `initial` must have been made eagerly.
    pub fn new_variable(
        &self,
        initial: &Tensor,
        path: &str,
        trainable: bool,
        owner: &Rc<Object>,
    ) -> Out<Value> {
        let object = Object::new(&self.vm, self.vm.class(&VARIABLE));
        self.register(&object, self.variable(initial, trainable)?, path, owner)?;
        Ok(object.into())
    }

    fn register(
        &self,
        object: &Rc<Object>,
        variable: Variable,
        path: &str,
        owner: &Rc<Object>,
    ) -> Out<()> {
        if !self.is_check() {
            self.restore_new(&variable, owner)?;
        }
        let facts = VariableFacts {
            name: path.rsplit('/').next().unwrap_or(path).into(),
            scope: self.scope(),
            made_at: self.vm.call_sites().into(),
            tpu_starts: self.count_tpu_starts(),
            owner: self.origin(owner),
            variable: Some(variable.clone()),
        };
        self.note_variable(&facts, path);
        self.machine.newest_variable.replace(Some(variable.clone()));
        let birth = Birth {
            doubt: self.vm.doubt(),
            facts,
            path: path.into(),
            owner: Rc::downgrade(owner),
            object: Rc::downgrade(object),
        };
        self.machine.variables.borrow_mut().insert(variable.id(), birth);
        object.attach(VariableObject { variable, path: path.into() });
        Ok(())
    }

    fn count_tpu_starts(&self) -> Option<usize> {
        self.tpu_starts().map(|starts| starts.len())
    }

    pub fn origin(&self, object: &Object) -> Origin {
        let name = object.first_name().cloned();
        Origin { class: object.class.name.clone(), name, made_at: object.made_at }
    }

    pub fn facts_of(&self, variable: &Variable) -> Option<VariableFacts> {
        let births = self.machine.variables.borrow();
        let Birth { facts, owner, .. } = births.get(&variable.id())?;
        let owner =
            owner.upgrade().map_or_else(|| facts.owner.clone(), |owner| self.origin(&owner));
        Some(VariableFacts { owner, ..facts.clone() })
    }

    /// Records that a variable was given a saved value, which no earlier start of the TPU can wipe.
    pub fn note_restored(&self, variable: &Variable) {
        let starts = self.count_tpu_starts();
        if let Some(birth) = self.machine.variables.borrow_mut().get_mut(&variable.id()) {
            birth.facts.tpu_starts = starts;
        }
    }

    /// The variable made since `earlier` was the newest, unless only some path of a branch made it.
    pub(crate) fn variable_made_since(&self, earlier: Option<&Variable>) -> Option<VariableFacts> {
        let newest = self
            .machine
            .newest_variable
            .borrow()
            .clone()
            .filter(|newest| Some(newest.id()) != earlier.map(Variable::id))?;
        let is_certain =
            self.machine.variables.borrow().get(&newest.id())?.doubt == self.vm.doubt();
        self.facts_of(&newest).filter(|_| is_certain)
    }

    /// Whether one of the tensors has its dtype from a variable.
    pub(crate) fn derives_from_variable(&self, tensors: &[Tensor]) -> bool {
        let births = self.machine.variables.borrow();
        let mut variables = births.values().filter_map(|birth| birth.facts.variable.as_ref());
        variables.any(|variable| {
            tensors.iter().any(|tensor| tensor.dtype_origin() == variable.dtype_origin())
        })
    }

    /// The Python object of a variable, while the program still holds it.
    pub(crate) fn variable_value(&self, variable: &Variable) -> Option<Value> {
        Some(self.machine.variables.borrow().get(&variable.id())?.object.upgrade()?.into())
    }

    pub fn variable_of(&self, value: &Value) -> Out<Variable> {
        Ok(value.to::<Rc<VariableObject>>()?.variable.clone())
    }

    /// As TensorFlow prints it in an error. A check has no use for the text.
    pub fn print_facts(&self, facts: &VariableFacts) -> String {
        facts
            .variable
            .as_ref()
            .and_then(|variable| self.print_variable(variable).ok())
            .unwrap_or_default()
    }

    fn print_variable(&self, variable: &Variable) -> Out<String> {
        let path =
            self.machine.variables.borrow().get(&variable.id()).map(|birth| birth.path.clone());
        let (shape, dtype) =
            (self.shape_text(variable.shape())?, variable.dtype().ok_or_else(lost)?);
        let values =
            tensor::values_text(self, &self.constant(variable.value().ok_or_else(lost)?), true)?;
        Ok(format!(
            "<tf.Variable '{}:0' shape={shape} dtype={dtype}, numpy={values}>",
            path.unwrap_or_default()
        ))
    }
}
