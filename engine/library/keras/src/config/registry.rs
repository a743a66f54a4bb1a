//! The program's own classes and functions, by the names that configs know them by.

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{Args, ClassDef, Dict, Member, Native, Value, function};
use tpulab_tensorflow::{Out, Tf, lacks, tf, tf_native};

use super::{deserialize_argument, entry, serialize_argument, tagged};

#[derive(Default)]
pub(crate) struct Registry {
    registered: Dict,
    scopes: RefCell<Vec<Dict>>,
    /// What has no plain form, such as a lambda. A config holds its position here.
    kept: RefCell<Vec<Value>>,
}

fn registry(tf: &Tf) -> Rc<Registry> {
    tf.vm.extension(Registry::default)
}

/// Those of both `keras.utils` and `keras.saving`.
pub(crate) static FUNCTIONS: &[Member] = &[
    function!("register_keras_serializable(package='Custom', name=None)", |_, args| {
        Ok(Value::method(Value::tuple(args.values().cloned()), Value::Native(&REGISTER)))
    }),
    Member::run_only(&[
        Member::Class(&SCOPE),
        Member::Alias("custom_object_scope", "CustomObjectScope"),
        tf!("get_custom_objects()", |tf, _| Ok(Value::Dict(registry(tf).registered.clone()))),
        tf!("get_registered_name(obj)", |tf, args| match registered_name(tf, &args[0]) {
            Some(name) => Ok(name.into()),
            None => Ok(tf.vm.plain_attr(&args[0], "__name__")?),
        }),
        tf!("get_registered_object(name)", |tf, args| Ok(Registry::find(
            tf,
            &args.get::<Rc<str>>("name")?
        )
        .into())),
        tf!("serialize_keras_object(obj)", async serialize_argument),
        tf!("deserialize_keras_object(config, custom_objects=None, safe_mode=True)", async deserialize_argument),
    ]),
];

static REGISTER: Native = tf_native!("decorator(names, arg)", register);

fn register(tf: &Tf, args: &Args) -> Out<Value> {
    if !tf.is_check()
        && let [package, name] = &args.get::<Vec<Option<Rc<str>>>>("names")?[..]
    {
        let own = || tf.vm.plain_attr(&args["arg"], "__name__")?.to();
        let key = format!(
            "{}>{}",
            package.clone().unwrap_or_default(),
            name.clone().map_or_else(own, Ok)?
        );
        registry(tf).registered.insert(&tf.vm, key.into(), args["arg"].clone())?;
    }
    Ok(args["arg"].clone())
}

static SCOPE: ClassDef = ClassDef::new(
    "keras.saving",
    "CustomObjectScope",
    &[&[
        tf!("__init__(self, custom_objects)", crate::module::store_arguments),
        tf!("__enter__(self)", |tf, args| {
            let objects: Option<Dict> = tf.vm.plain_attr(&args[0], "custom_objects")?.to()?;
            registry(tf).scopes.borrow_mut().push(objects.unwrap_or_default());
            Ok(args[0].clone())
        }),
        tf!("__exit__(self, *args)", |tf, _| {
            registry(tf).scopes.borrow_mut().pop();
            Ok(Value::None)
        }),
    ]],
);

pub(crate) fn registered_name(tf: &Tf, value: &Value) -> Option<Rc<str>> {
    let entries = registry(tf).registered.known_entries();
    entries.into_iter().find(|(_, own)| own.same(value))?.0.to().ok()
}

/// Awaits `body` with the dict `objects`, if it is not `None`, among the known names.
pub(crate) async fn with_custom_objects(
    tf: &Tf,
    objects: &Value,
    body: impl Future<Output = Out<Value>>,
) -> Out<Value> {
    let objects = objects.to::<Option<Dict>>()?.unwrap_or_default();
    registry(tf).scopes.borrow_mut().push(objects);
    let result = body.await;
    registry(tf).scopes.borrow_mut().pop();
    result
}

impl Registry {
    pub(crate) fn find(tf: &Tf, name: &str) -> Option<Value> {
        let registry = registry(tf);
        let scopes = registry.scopes.borrow();
        scopes
            .iter()
            .rev()
            .chain([&registry.registered])
            .find_map(|names| names.get(&name.into()).ok()?)
    }

    /// A config that stands for `value` for as long as this run lasts.
    pub(crate) fn keep(tf: &Tf, value: Value) -> Value {
        let registry = registry(tf);
        let mut kept = registry.kept.borrow_mut();
        let index = kept.iter().position(|own| own.same(&value)).unwrap_or_else(|| {
            kept.push(value);
            kept.len() - 1
        });
        tagged("__kept__", Value::record([("index", index.into())]))
    }

    pub(super) fn kept(tf: &Tf, config: &Value) -> Out<Value> {
        let value = registry(tf).kept.borrow().get(entry(config, "index")?.to::<usize>()?).cloned();
        value.ok_or_else(|| lacks("a lambda or an op in a config that another run made"))
    }
}
