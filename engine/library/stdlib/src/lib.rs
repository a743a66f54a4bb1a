//! The parts of Python's standard library that training scripts use. Nothing here touches the
//! real system, and nothing knows of TensorFlow.

mod absl;
mod argparse;
mod collections;
mod contextlib;
mod copy;
mod dataclasses;
mod deque;
mod display;
mod enumeration;
mod environment;
mod functools;
mod itertools;
mod json;
mod logging;
mod math;
mod named_tuple;
mod namespace;
mod os;
mod random;
mod re;
mod string;
mod sys;
mod time;
mod typing;
mod versions;

pub use environment::{declare_unset, environment, set_environment, set_variable, variable};
pub use json::DECODE_ERROR as JSON_DECODE_ERROR;
use tpulab_python::{Args, ModuleDef, Res, Value, Vm};

pub static MODULES: &[&ModuleDef] = &[
    &absl::MODULE,
    &argparse::MODULE,
    &collections::MODULE,
    &contextlib::MODULE,
    &copy::MODULE,
    &dataclasses::MODULE,
    &display::PPRINT,
    &display::TQDM,
    &enumeration::MODULE,
    &functools::MODULE,
    &itertools::MODULE,
    &json::MODULE,
    &logging::MODULE,
    &logging::WARNINGS,
    &math::MODULE,
    &namespace::TYPES,
    &os::MODULE,
    &random::MODULE,
    &re::MODULE,
    &string::MODULE,
    &sys::GARBAGE_COLLECTOR,
    &sys::MODULE,
    &time::MODULE,
    &tpulab_python::BUILTINS,
    &tpulab_python::IO,
    &typing::ABSTRACT_CLASSES,
    &typing::FUTURE,
    &typing::MODULE,
    &versions::DISTUTILS,
    &versions::PACKAGING,
];

/// The top-level module with this name.
pub fn module(name: &str) -> Option<&'static ModuleDef> {
    MODULES.iter().copied().find(|module| module.name == name)
}

/// The body of a function whose effect no program here can observe.
fn no_effect(_: &Vm, _: &Args) -> Res<Value> {
    Ok(Value::None)
}

fn first_argument(_: &Vm, args: &Args) -> Res<Value> {
    Ok(args[0].clone())
}

/// Fails in a check, for a result that differs between real runs or machines.
fn only_in_run(vm: &Vm) -> Res<()> {
    if vm.is_check() { Err(tpulab_python::Signal::Unknown) } else { Ok(()) }
}
