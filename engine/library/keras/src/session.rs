//! Keras's global state: the dtype policy, the counters behind default names, and the phase.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use tpulab_events::ModelFacts;
use tpulab_python::{ClassDef, Dict, Maybe, Member, ModuleDef, Slot, Value};
use tpulab_tensor::DType;
use tpulab_tensorflow::{Out, Tf, tf};

#[derive(Clone, Copy, PartialEq)]
pub struct Policy {
    pub compute: DType,
    pub variable: DType,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy::uniform(DType::F32)
    }
}

impl Policy {
    pub(crate) fn uniform(dtype: DType) -> Policy {
        Policy { compute: dtype, variable: dtype }
    }

    /// From a policy, its name, or a dtype.
    pub(crate) fn parse(tf: &Tf, value: &Value) -> Out<Policy> {
        let name = if value.is_instance(&POLICY) {
            tf.vm.plain_attr(value, "name")?
        } else {
            value.clone()
        };
        match name.as_str().and_then(|name| name.strip_prefix("mixed_")) {
            Some(compute) => {
                Ok(Policy { compute: tf.dtype(&compute.into())?, variable: DType::F32 })
            }
            None => tf.dtype(&name).map(Policy::uniform),
        }
    }

    pub(crate) fn to_value(self, tf: &Tf) -> Value {
        let name = if self.compute == self.variable {
            self.compute.to_string()
        } else {
            format!("mixed_{}", self.compute)
        };
        let [compute, variable] = [self.compute, self.variable].map(|dtype| dtype.name().into());
        tf.vm.object_with(
            if tf.has_keras3() { &DTYPE_POLICY } else { &POLICY },
            [("name", name.into()), ("compute_dtype", compute), ("variable_dtype", variable)],
        )
    }
}

#[derive(Default)]
pub(crate) struct Session {
    pub(crate) policy: Slot<Maybe<Policy>>,
    pub(crate) floatx: Slot<Maybe<Policy>>,
    uses_of_names: Dict,
    /// The `training` argument of the innermost layer call.
    pub(crate) training: RefCell<Value>,
    /// The layers that are being called or built, outermost first.
    pub(crate) name_scopes: RefCell<Vec<Value>>,
    pub(crate) has_added_losses: Cell<bool>,
    /// The model whose step is being traced.
    pub(crate) stepping: RefCell<Option<ModelFacts>>,
    /// Among how many replicas the batch is split, while a step is traced on the whole of it.
    pub(crate) shares: Cell<Option<usize>>,
}

pub(crate) fn session(tf: &Tf) -> Rc<Session> {
    tf.vm.extension(Session::default)
}

impl Session {
    /// `dense`, then `dense_1`, and so on. A check that has lost count gives the bare stem.
    pub(crate) fn unique_name(&self, tf: &Tf, stem: &str) -> Out<String> {
        let uses = self
            .uses_of_names
            .get(&stem.into())
            .ok()
            .flatten()
            .and_then(|uses| uses.to::<i64>().ok())
            .unwrap_or_default();
        self.uses_of_names.insert(&tf.vm, stem.into(), (uses + 1).into())?;
        Ok(if uses == 0 { stem.into() } else { format!("{stem}_{uses}") })
    }

    pub(crate) fn clear(&self, tf: &Tf) {
        self.uses_of_names.clear(&tf.vm);
        tf.note_cleared_session();
    }
}

/// `MaxPooling2D` becomes `max_pooling2d`.
pub(crate) fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let starts_word = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && index > 0 && (starts_word || letters[index - 1].is_lowercase())
        {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

static POLICY: ClassDef = ClassDef::new(
    "keras.mixed_precision",
    "Policy",
    &[&[
        Member::Static(tpulab_tensorflow::tf_native!("__new__(cls, name)", |tf, args| Ok(
            Policy::parse(tf, &args["name"])?.to_value(tf)
        ))),
        tf!("__init__(self, name)", |_, _| Ok(Value::None)),
        tf!("__repr__(self)", |tf, args| {
            let name: Rc<str> = tf.vm.plain_attr(&args[0], "name")?.to()?;
            Ok(format!("<{} \"{name}\">", args[0].type_name()).into())
        }),
        Member::run_only(crate::config::OF_SETTINGS),
    ]],
);

pub(crate) static DTYPE_POLICY: ClassDef =
    ClassDef::new("keras", "DTypePolicy", &[]).extends(&POLICY);

pub(crate) static MIXED_PRECISION: ModuleDef = ModuleDef {
    name: "keras.mixed_precision",
    members: &[&[
        Member::Class(&POLICY),
        Member::Class(&DTYPE_POLICY),
        Member::Alias("set_dtype_policy", "set_global_policy"),
        Member::Alias("dtype_policy", "global_policy"),
        tf!("set_global_policy(policy)", |tf, args| {
            let policy = tf.if_known(match &args["policy"] {
                Value::None => session(tf).floatx.get().known().map_err(Into::into),
                given => Policy::parse(tf, given),
            })?;
            session(tf).policy.set(&tf.vm, policy.map_or(Maybe::Lost, Maybe::Known));
            let mixed = policy.filter(|policy| policy.compute != policy.variable);
            tf.machine
                .mixed_policy
                .set(&tf.vm, Maybe::Known(mixed.map(|policy| (policy.compute, tf.span()))));
            Ok(Value::None)
        }),
        tf!("global_policy()", |tf, _| Ok(session(tf).policy.get().known()?.to_value(tf))),
        Member::Alias("set_policy", "set_global_policy"),
        Member::run_only(&[Member::Class(&crate::optimizers::loss_scale::LOSS_SCALE)]),
        Member::Module("experimental", &MIXED_PRECISION),
    ]],
};
