//! `tf.data.Options`. They tune the order and speed of a pipeline, never its contents.

use tpulab_python::{ClassDef, Member, ModuleDef, Value, function};

use crate::module::names;

static GROUP: ClassDef = ClassDef::new("tensorflow.data", "OptionGroup", &[]);

pub(super) static OPTIONS: ClassDef = ClassDef::new(
    "tensorflow.data",
    "Options",
    &[&[function!("__init__(self)", |vm, args| {
        let attributes = &args.object()?.attrs;
        for group in
            ["autotune", "experimental_distribute", "experimental_optimization", "threading"]
        {
            attributes.set(vm, group, vm.object_with(&GROUP, []));
        }
        for option in ["deterministic", "experimental_deterministic", "experimental_slack"] {
            attributes.set(vm, option, Value::None);
        }
        Ok(Value::None)
    })]],
);

names!(SHARD_POLICY = "tensorflow.data.experimental.AutoShardPolicy":
    "OFF" = "AutoShardPolicy.OFF", "AUTO" = "AutoShardPolicy.AUTO", "FILE" = "AutoShardPolicy.FILE",
    "DATA" = "AutoShardPolicy.DATA", "HINT" = "AutoShardPolicy.HINT");

pub(super) static POLICIES: &[Member] =
    &[Member::run_only(&[Member::Module("AutoShardPolicy", &SHARD_POLICY)])];
