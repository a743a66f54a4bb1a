//! Logging, summaries and hints, which change nothing that tpulab computes.

use tpulab_python::{Args, ClassDef, Member, ModuleDef, Res, Value, Vm, function, not_emulated};

use crate::{Tf, module::names};

/// A table of functions that have no effect on a program's results.
macro_rules! ignored {
    ($($name:literal)*) => {
        &[$(tpulab_python::function!(concat!($name, "(*args, **kwargs)"), |_, _| Ok(tpulab_python::Value::None))),*]
    };
}
pub(crate) use ignored;

/// The body of a function whose only effect is a file, which a check can do without.
pub(crate) fn writes_file(vm: &Vm, args: &Args) -> Res<Value> {
    if vm.is_check() {
        Ok(Value::None)
    } else {
        Err(not_emulated(format!("`{}`, which writes a file", args.callee())))
    }
}

static CONTEXT: ClassDef =
    ClassDef::new("tensorflow", "_Context", &[ignored!("__enter__" "__exit__")]);
static LOGGER: ClassDef = ClassDef::new("logging", "Logger", &[ignored!("setLevel")]);

fn context(vm: &Vm, _: &Args) -> Res<Value> {
    Ok(vm.object_with(&CONTEXT, []))
}

pub(crate) static OF_TENSORFLOW: &[Member] = &[
    function!("name_scope(name)", context),
    function!("control_dependencies(control_inputs)", context),
    function!("get_logger()", |vm, _| Ok(vm.object_with(&LOGGER, []))),
    Member::Module("summary", &SUMMARY),
    Member::Module("test", &TEST),
    Member::Module("version", &VERSION),
];

pub(crate) fn version(vm: &Vm) -> Res<Value> {
    Ok(format!("{}.0", Tf::new(vm).version()).into())
}

static VERSION: ModuleDef =
    ModuleDef { name: "tensorflow.version", members: &[&[Member::Constant("VERSION", version)]] };

static TEST: ModuleDef = ModuleDef {
    name: "tensorflow.test",
    members: &[&[
        function!("is_gpu_available(*args, **kwargs)", |_, _| Ok(false.into())),
        function!("gpu_device_name()", |_, _| Ok("".into())),
    ]],
};

static WRITER: ClassDef = ClassDef::new(
    "tensorflow.summary",
    "SummaryWriter",
    &[
        &[function!("as_default(self, step=None)", context)],
        ignored!("set_as_default" "flush" "close"),
    ],
);

static SUMMARY: ModuleDef = ModuleDef {
    name: "tensorflow.summary",
    members: &[&[
        function!("create_file_writer(*args, **kwargs)", |vm, args| writes_file(vm, args)
            .map(|_| vm.object_with(&WRITER, []))),
        function!("scalar(*args, **kwargs)", writes_file),
        Member::Alias("histogram", "scalar"),
        Member::Alias("image", "scalar"),
        Member::Alias("text", "scalar"),
    ]],
};

names!(LEVELS = "tensorflow.compat.v1.logging": "DEBUG" = 10_i64, "INFO" = 20_i64, "WARN" = 30_i64, "ERROR" = 40_i64, "FATAL" = 50_i64);

pub(crate) static LOGGING: ModuleDef =
    ModuleDef { name: LEVELS.name, members: &[LEVELS.members[0], ignored!("set_verbosity")] };
