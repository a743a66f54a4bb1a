//! The parts of Python's standard library that training scripts use. Nothing here touches the
//! real system, and nothing knows of TensorFlow.

mod absl;
mod abstract_classes;
mod argparse;
mod collections;
mod contextlib;
mod copy;
mod csv;
mod dataclasses;
mod dates;
mod deque;
mod enumeration;
mod environment;
mod files;
mod functools;
mod itertools;
mod json;
mod logging;
mod math;
mod named_tuple;
mod namespace;
mod operator;
mod ordered;
mod os;
mod pickle;
mod pprint;
mod random;
mod re;
mod statistics;
mod string;
mod sys;
mod textwrap;
mod time;
mod tqdm;
mod traceback;
mod typing;
mod versions;
mod warnings;

pub use environment::{declare_unset, environment, set_environment, set_variable, variable};
pub use json::DECODE_ERROR as JSON_DECODE_ERROR;
use tpulab_python::{Args, CompareOp, ModuleDef, Res, Value, Vm};

pub static MODULES: &[&ModuleDef] = &[
    &absl::MODULE,
    &abstract_classes::NUMBERS,
    &argparse::MODULE,
    &collections::MODULE,
    &contextlib::MODULE,
    &copy::MODULE,
    &csv::MODULE,
    &dataclasses::MODULE,
    &dates::MODULE,
    &enumeration::MODULE,
    &files::glob::FNMATCH,
    &files::glob::MODULE,
    &files::pathlib::MODULE,
    &files::shutil::MODULE,
    &files::tempfile::MODULE,
    &functools::MODULE,
    &itertools::MODULE,
    &json::MODULE,
    &logging::MODULE,
    &math::MODULE,
    &namespace::TYPES,
    &operator::MODULE,
    &ordered::BISECT,
    &ordered::HEAPQ,
    &os::MODULE,
    &pickle::MODULE,
    &pprint::MODULE,
    &random::MODULE,
    &re::MODULE,
    &statistics::MODULE,
    &string::MODULE,
    &sys::GARBAGE_COLLECTOR,
    &sys::MODULE,
    &textwrap::MODULE,
    &sys::PLATFORM,
    &time::MODULE,
    &time::TIMEIT,
    &tpulab_python::BUILTINS,
    &tpulab_python::IO,
    &tqdm::MODULE,
    &traceback::MODULE,
    &typing::ABSTRACT_CLASSES,
    &typing::FUTURE,
    &typing::MODULE,
    &versions::DISTUTILS,
    &versions::PACKAGING,
    &warnings::MODULE,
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

/// The comparison that a body shared by `__eq__`, `__lt__` and `__le__` was called for.
fn comparison(args: &Args) -> CompareOp {
    match args.callee() {
        "__eq__" => CompareOp::Equal,
        "__lt__" => CompareOp::Less,
        _ => CompareOp::LessEqual,
    }
}
