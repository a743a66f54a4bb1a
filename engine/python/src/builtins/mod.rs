//! The `builtins` module: Python's own types, functions and exceptions.

/// Declares real functions that tpulab lacks, so that using one is not taken for a mistake.
macro_rules! lacking {
    ($($name:literal)*) => {
        &[$($crate::function!(mut concat!($name, "(*args, **kwargs)"), $crate::builtins::refuse)),*]
    };
}

mod bytes;
mod codecs;
mod complex;
mod console;
mod descriptors;
mod dict;
mod dict_view;
pub mod exceptions;
mod function;
mod generator;
mod implicit;
mod iterators;
mod list;
mod number;
mod numeric;
mod object;
mod range;
mod rare_methods;
mod reduce;
mod reflect;
mod set;
mod string;
mod text;
pub mod types;

use std::rc::Rc;

pub(crate) use codecs::{decode, encode};
pub(crate) use complex::Complex;
pub(crate) use console::UNKNOWN_FILE;
pub(crate) use implicit::implicit_method;
pub(crate) use reflect::is_instance_of;

use crate::{Args, Class, Member, ModuleDef, Object, Res, Value, Vm, Wrapped, not_emulated};

pub static BUILTINS: ModuleDef = ModuleDef {
    name: "builtins",
    members: &[
        types::ALL,
        exceptions::ALL,
        console::FUNCTIONS,
        iterators::FUNCTIONS,
        numeric::FUNCTIONS,
        reduce::FUNCTIONS,
        reflect::FUNCTIONS,
        &[
            Member::Constant("NotImplemented", |_| Ok(Value::NotImplemented)),
            Member::Constant("Ellipsis", |_| Ok(Value::Ellipsis)),
            Member::Constant("__debug__", |_| Ok(true.into())),
        ],
    ],
};

/// Names that Python or a notebook provides and tpulab does not.
const LACKING: &str = "BaseExceptionGroup ExceptionGroup __build_class__ __builtins__ __doc__ \
    __file__ __import__ __loader__ __package__ __spec__ aiter anext breakpoint bytearray compile \
    complex copyright credits eval exec globals help input license locals memoryview";

/// A builtin name, if Python has it.
pub(crate) fn lookup(vm: &Vm, name: &str) -> Res<Option<Value>> {
    let Value::Module(builtins) = vm.module(&BUILTINS) else { return Ok(None) };
    match builtins.get(vm, name)? {
        None if LACKING.split(' ').any(|lacking| lacking == name) => {
            Err(not_emulated(format!("the builtin `{name}`")))
        }
        found => Ok(found),
    }
}

fn refuse(_: &Vm, args: &Args) -> Res<Value> {
    let owner = args.extra.positional.first().map_or("", Value::type_name);
    Err(not_emulated(format!("`{owner}.{}`", args.callee())))
}

/// What a builtin's `__new__` returns: `value`, wrapped if the class is a subclass.
fn construct(vm: &Vm, class: &Value, value: Value) -> Res<Value> {
    let class: Rc<Class> = class.to()?;
    if Rc::ptr_eq(&class, &vm.class_of(&value)) {
        return Ok(value);
    }
    let object = Object::new(vm, class);
    object.attach(Wrapped(value));
    Ok(object.into())
}

/// `__new__` of a mutable builtin. An instance of a subclass is filled by `__init__` instead.
async fn construct_mutable(vm: &Vm, args: &Args, empty: Value) -> Res<Value> {
    let made = construct(vm, &args[0], empty)?;
    if made.as_object().is_none() {
        vm.call_method(&made, "__init__", args.extra.clone()).await?;
    }
    Ok(made)
}

/// The argument of a parameter that has no default value in Python.
fn optional(args: &Args) -> Res<Option<&Value>> {
    match &args.extra.positional[..] {
        [_, _, ..] => Err(crate::type_error(format!("{}() got too many arguments", args.callee()))),
        [] if args.extra.has_unknown_extras => Err(crate::Signal::Unknown),
        given => Ok(given.first()),
    }
}
