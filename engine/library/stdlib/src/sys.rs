//! `sys`, `platform` and `gc`.

use tpulab_python::{
    ClassDef, Member, ModuleDef, Res, Terminal, Value, Vm, exceptions::SYSTEM_EXIT, function,
};

use crate::{named_tuple, no_effect, only_in_run};

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "sys",
    members: &[&[
        Member::Constant("argv", |vm| only_in_run(vm).map(|()| Value::list(["main.py".into()]))),
        Member::Constant("path", |vm| only_in_run(vm).map(|()| Value::list(["".into()]))),
        Member::Constant("version", |vm| only_in_run(vm).map(|()| "3.11.0 (tpulab)".into())),
        Member::Constant("version_info", version),
        Member::Constant("platform", |_| Ok("linux".into())),
        Member::Constant("maxsize", |_| Ok(i64::MAX.into())),
        Member::Constant("stdout", |vm| Ok(Terminal::Output.object(vm))),
        Member::Constant("stderr", |vm| Ok(Terminal::Error.object(vm))),
        Member::run_only(&[
            Member::Alias("__stdout__", "stdout"),
            Member::Alias("__stderr__", "stderr"),
            Member::Constant("float_info", |vm| {
                let limits =
                    [("epsilon", f64::EPSILON), ("max", f64::MAX), ("min", f64::MIN_POSITIVE)];
                Ok(vm.object_with(&FLOAT_INFO, limits.map(|(name, limit)| (name, limit.into()))))
            }),
            function!("exc_info()", |vm, _| Ok(Value::tuple(
                vm.exception_info(vm.exception_in_hand())
            ))),
            function!("exception()", |vm, _| Ok(vm.exception_in_hand().into())),
            function!("getrecursionlimit()", |_, _| Ok(Value::Int(1000))),
        ]),
        function!("exit(*status)", |vm, args| {
            Err(vm.raise(vm.exception(&SYSTEM_EXIT, args.extra.positional.clone())))
        }),
    ]],
};

pub(crate) static PLATFORM: ModuleDef = ModuleDef {
    name: "platform",
    members: &[&[Member::run_only(&[
        function!("python_version()", |_, _| Ok("3.11.0".into())),
        function!("system()", |_, _| Ok("Linux".into())),
    ])]],
};

pub(crate) static GARBAGE_COLLECTOR: ModuleDef = ModuleDef {
    name: "gc",
    members: &[&[
        // No cycle is collected before the program ends.
        function!("collect(generation=2)", |vm, _| only_in_run(vm).map(|()| Value::Int(0))),
        function!("enable()", no_effect),
        function!("disable()", no_effect),
    ]],
};

static FLOAT_INFO: ClassDef = ClassDef::new("sys", "float_info", &[]);

fn version(vm: &Vm) -> Res<Value> {
    only_in_run(vm)?;
    let names = ["major", "minor", "micro", "releaselevel", "serial"].map(Value::from);
    let class = named_tuple::class(vm, "sys.version_info".into(), names.into(), Vec::new())?;
    let values = vec![Value::Int(3), Value::Int(11), Value::Int(0), "final".into(), Value::Int(0)];
    named_tuple::instance(vm, &class, values)
}
