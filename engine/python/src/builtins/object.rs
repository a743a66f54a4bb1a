//! `object`, `type` and `super`.

use std::rc::Rc;

use super::types;
use crate::{
    Args, Class, FromValue, Member, Object, Res, Signal, Value, Vm, function, native,
    protocol::Super, type_error,
};

impl FromValue for Rc<Class> {
    fn from_value(value: &Value) -> Res<Rc<Class>> {
        if let Value::Class(class) = value {
            Ok(class.clone())
        } else {
            Err(value.mismatch("a type"))
        }
    }
}

pub(super) static OBJECT: &[Member] = &[
    Member::Static(native!("__new__(cls, *args, **kwargs)", |vm, args| Ok(Object::new(
        vm,
        args.get("cls")?
    )
    .into()))),
    function!("__init__(self, *args, **kwargs)", initialise),
    function!(mut "__setattr__(self, name, value)", async set_attribute),
    Member::getter("__dict__", super::function::attributes),
    Member::getter("__class__", |vm, value| Ok(Value::Class(vm.class_of(value)))),
];

pub(super) static TYPE: &[Member] = &[
    Member::Static(native!("__new__(cls, object, bases=None, dict=None)", new_type)),
    Member::getter("__name__", |_, class| Ok(class.to::<Rc<Class>>()?.name.clone().into())),
    Member::getter("__qualname__", |_, class| Ok(class.to::<Rc<Class>>()?.qualified_name().into())),
    Member::getter("__module__", |_, class| {
        Ok(class.to::<Rc<Class>>()?.def.map_or("__main__", |def| def.module).into())
    }),
    Member::getter("__bases__", |_, class| Ok(classes(&declared(class)?.bases))),
    Member::run_only(&[
        function!("__subclasses__(self)", |vm, args| vm.subclasses(&args[0].to()?)),
        function!("__or__(self, other)", unite),
        function!("__ror__(self, other)", unite),
    ]),
    Member::getter("__mro__", |_, class| resolution_order(class)),
    function!("mro(self)", |_, args| Ok(Value::list(resolution_order(&args[0])?.to::<Vec<_>>()?))),
];

pub(super) static UNION: &[Member] = &[
    function!("__or__(self, other)", unite),
    function!("__repr__(self)", |_, _| Err(crate::not_emulated("printing a union of types"))),
];

/// `int | None`.
fn unite(vm: &Vm, args: &Args) -> Res<Value> {
    let class = |value: &Value| {
        if value.is_none() { Value::Class(vm.class_of(value)) } else { value.clone() }
    };
    Ok(vm.object_with(&types::UNION, [("__args__", Value::tuple(args.values().map(class)))]))
}

fn new_type(vm: &Vm, args: &Args) -> Res<Value> {
    if args[1].is_unknown() {
        return Err(Signal::Unknown);
    }
    if args[0].to::<Rc<Class>>()?.def.is_none() {
        return Err(crate::not_emulated("metaclasses"));
    }
    let Some(bases) = args.get::<Option<Vec<Value>>>("bases")? else {
        return Ok(Value::Class(vm.class_of(&args[1])));
    };
    let class = Class::new(vm, args[1].to()?, &bases)?;
    for (name, value) in args.get::<crate::Dict>("dict")?.entries()? {
        class.attrs.define(name.to()?, value);
    }
    Ok(Value::Class(class))
}

/// A class whose real ancestors are all declared.
fn declared(class: &Value) -> Res<Rc<Class>> {
    let class: Rc<Class> = class.to()?;
    if class.is_partial() || class.unknown_base.is_some() {
        return Err(crate::not_emulated(format!("the ancestors of `{}`", class.name)));
    }
    Ok(class)
}

fn classes(classes: &[Rc<Class>]) -> Value {
    Value::tuple(classes.iter().cloned().map(Value::Class))
}

fn resolution_order(class: &Value) -> Res<Value> {
    let class = declared(class)?;
    Ok(classes(&[std::slice::from_ref(&class), &class.ancestors].concat()))
}

pub(super) static SUPER: &[Member] = &[
    Member::Static(native!("__new__(cls, type, object)", |vm, args| {
        if args["object"].is_unknown() {
            return Err(Signal::Unknown);
        }
        Ok(vm.object(
            &types::SUPER,
            Super { after: args.get("type")?, receiver: args["object"].clone() },
        ))
    })),
    function!("__init__(self, type, object)", |_, _| Ok(Value::None)),
];

fn initialise(_: &Vm, args: &Args) -> Res<Value> {
    let class = &args.object()?.class;
    if args.extra.values().next().is_none()
        || class.overrides("__new__")
        || args[0].plain().as_object().is_none()
    {
        return Ok(Value::None);
    }
    if class.def.is_some() {
        return Err(crate::not_emulated(format!("making a `{}`", class.name)));
    }
    Err(type_error(format!("{}() takes no arguments", class.name)))
}

async fn set_attribute(vm: &Vm, args: &Args) -> Res<Value> {
    let name: Rc<str> = args.get("name")?;
    vm.store_attr(args.object()?, &name, args["value"].clone()).await.map(Value::from)
}
