//! The special methods of builtin types, for programs that name them, as in
//! `super().__getitem__(key)`. Operators take direct paths and never look here.

use std::rc::Rc;

use super::{
    iterators, reflect,
    types::{
        BYTES, DICT, FLOAT, FROZEN_SET, FUNCTION, GENERATOR, INT, ITERATOR, LIST, METHOD, OBJECT,
        RANGE, SET, STR, TUPLE,
    },
};
use crate::{Args, Class, ClassDef, Native, Res, Value, Vm, native};

type Owners = &'static [&'static ClassDef];

static EVERY: Owners = &[&OBJECT];
static CONTAINERS: Owners = &[&STR, &BYTES, &TUPLE, &LIST, &DICT, &SET, &FROZEN_SET, &RANGE];
static NUMBERS: Owners = &[&INT, &FLOAT];
static ITERATORS: Owners = &[&GENERATOR, &ITERATOR];

static METHODS: &[(Owners, Native)] = &[
    (CONTAINERS, native!("__len__(self)", async forward)),
    (CONTAINERS, native!("__iter__(self)", async forward)),
    (CONTAINERS, native!("__contains__(self, item)", async forward)),
    (
        &[&STR, &BYTES, &TUPLE, &LIST, &DICT, &RANGE],
        native!("__getitem__(self, key)", async get_item),
    ),
    (&[&LIST, &DICT], native!(mut "__setitem__(self, key, value)", async set_item)),
    (&[&LIST, &DICT], native!(mut "__delitem__(self, key)", async set_item)),
    (ITERATORS, native!("__iter__(self)", async forward)),
    (ITERATORS, native!(mut "__next__(self)", async iterators::next)),
    (&[&FUNCTION, &METHOD], native!("__call__(self, *args, **kwargs)", async forward)),
    (NUMBERS, native!("__add__(self, other)", async calculate)),
    (NUMBERS, native!("__sub__(self, other)", async calculate)),
    (NUMBERS, native!("__mul__(self, other)", async calculate)),
    (NUMBERS, native!("__truediv__(self, other)", async calculate)),
    (NUMBERS, native!("__float__(self)", |_, args| args[0].to::<f64>().map(Value::from))),
    (EVERY, native!("__repr__(self)", async forward)),
    (EVERY, native!("__str__(self)", async forward)),
    (EVERY, native!("__eq__(self, other)", async forward)),
    (EVERY, native!("__hash__(self)", reflect::builtin_hash)),
    (EVERY, native!("__getattribute__(self, name)", async forward)),
    (
        EVERY,
        native!(mut "__delattr__(self, name)", |vm, args| {
            vm.remove_attr(&args[0], &args[1].to::<Rc<str>>()?).map(Value::from)
        }),
    ),
    (EVERY, native!("__init_subclass__(*args, **kwargs)", |_, _| Ok(Value::None))),
];

pub(crate) fn implicit_method(class: &Class, name: &str) -> Option<&'static Native> {
    let applies = |(owners, method): &&(Owners, Native)| {
        method.name() == name && owners.iter().any(|owner| class.inherits(owner))
    };
    name.starts_with("__").then(|| METHODS.iter().find(applies))?.map(|(_, method)| method)
}

async fn forward(vm: &Vm, args: &Args) -> Res<Value> {
    let this = args[0].plain();
    Ok(match args.callee() {
        "__len__" => vm.len(this).await?.into(),
        "__iter__" => vm.iterate(this).await?,
        "__contains__" => vm.contains(this, &args[1]).await?.into(),
        "__call__" => vm.invoke(this, args.extra.clone()).await?,
        "__getattribute__" => vm.attr_without_fallback(&args[0], &args[1].to::<Rc<str>>()?).await?,
        "__repr__" if this.as_object().is_some() => crate::protocol::atom_repr(this)?.into(),
        "__repr__" => vm.repr(this).await?.into(),
        "__str__" if this.as_str().is_some() => this.clone(),
        "__str__" => vm.repr(&args[0]).await?.into(),
        _ if this.as_object().is_none() => vm.equals(this, args[1].plain()).await?.into(),
        _ if this.same(&args[1]) => true.into(),
        _ if args[1].is_unknown() => vm.unknown(),
        _ => Value::NotImplemented,
    })
}

async fn get_item(vm: &Vm, args: &Args) -> Res<Value> {
    vm.item_or_missing(&args[0], &args[1]).await
}

async fn set_item(vm: &Vm, args: &Args) -> Res<Value> {
    vm.set_builtin_item(args[0].plain(), &args[1], args.find("value").cloned())
        .await
        .map(Value::from)
}

async fn calculate(vm: &Vm, args: &Args) -> Res<Value> {
    let (left, right) = (args[0].plain(), args[1].plain());
    let is_taken = right.is_unknown()
        || right.is_instance(&INT)
        || left.is_instance(&FLOAT) && right.is_instance(&FLOAT);
    match crate::protocol::operator_of(args.callee()).filter(|_| is_taken) {
        Some(op) => vm.binary(op, left, right).await,
        None => Ok(Value::NotImplemented),
    }
}
