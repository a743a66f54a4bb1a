//! `tf.config`.

use std::rc::Rc;

use tpulab_python::{Args, ClassDef, Member, ModuleDef, Value, function};

use crate::{Out, Tf, distribute, inert::ignored, tf};

pub(crate) static CONFIG: ModuleDef = ModuleDef {
    name: "tensorflow.config",
    members: &[
        DEVICES,
        SPLITTING,
        distribute::OF_CONFIG,
        crate::function::OF_CONFIG,
        &[
            tf!(
                "experimental_connect_to_cluster(cluster_spec_or_resolver, *args, **kwargs)",
                distribute::connect
            ),
            function!(
                "experimental_connect_to_host(remote_host=None, job_name='worker')",
                |_, _| Ok(Value::None)
            ),
            Member::Module("experimental", &EXPERIMENTAL),
            Member::Module("optimizer", &OPTIMIZER),
            Member::Module("threading", &THREADING),
        ],
    ],
};

static EXPERIMENTAL: ModuleDef = ModuleDef {
    name: "tensorflow.config.experimental",
    members: &[
        DEVICES,
        ignored!("set_memory_growth" "enable_op_determinism" "enable_tensor_float_32_execution"),
    ],
};
static OPTIMIZER: ModuleDef = ModuleDef {
    name: "tensorflow.config.optimizer",
    members: &[ignored!("set_jit" "set_experimental_options")],
};
static THREADING: ModuleDef = ModuleDef {
    name: "tensorflow.config.threading",
    members: &[ignored!("set_inter_op_parallelism_threads" "set_intra_op_parallelism_threads")],
};

static DEVICES: &[Member] = &[
    tf!("list_logical_devices(device_type=None)", |tf, args| devices(
        tf,
        args,
        &LOGICAL_DEVICE,
        "/device"
    )),
    tf!("list_physical_devices(device_type=None)", |tf, args| devices(
        tf,
        args,
        &PHYSICAL_DEVICE,
        "/physical_device"
    )),
];

/// How many logical devices the program has made of the CPU.
#[derive(Default)]
struct CpuParts(std::cell::Cell<usize>);

static PART: ClassDef = ClassDef::new(
    "tensorflow.config",
    "LogicalDeviceConfiguration",
    &[&[function!("__init__(self)", |_, _| Ok(Value::None))]],
);

static SPLITTING: &[Member] = &[
    Member::Class(&PART),
    tf!("set_logical_device_configuration(device, logical_devices)", |tf, args| {
        tf.vm.extension(CpuParts::default).0.set(args.get::<Vec<Value>>("logical_devices")?.len());
        Ok(Value::None)
    }),
];

static DEVICE: &[Member] = &[tf!("__repr__(self)", |tf, args| {
    let [name, kind] =
        ["name", "device_type"].map(|field| tf.vm.plain_attr(&args[0], field)?.to::<Rc<str>>());
    Ok(format!("{}(name='{}', device_type='{}')", args[0].type_name(), name?, kind?).into())
})];
static LOGICAL_DEVICE: ClassDef = ClassDef::new("tensorflow.config", "LogicalDevice", &[DEVICE]);
static PHYSICAL_DEVICE: ClassDef = ClassDef::new("tensorflow.config", "PhysicalDevice", &[DEVICE]);

fn devices(tf: &Tf, args: &Args, class: &'static ClassDef, prefix: &str) -> Out<Value> {
    let (target, wanted) = (&tf.machine.target, args.get::<Option<Rc<str>>>("device_type")?);
    let is_remote = distribute::is_node(tf);
    let is_visible = target.platform.has_tpu()
        && (!is_remote || std::ptr::eq(class, &LOGICAL_DEVICE) && tf.is_connected()?);
    let host = if is_remote { "/job:worker/replica:0/task:0" } else { "" };
    let cores = (0..if is_visible { target.tpu.replicas() } else { 0 })
        .map(|core| ("TPU", format!("{host}{prefix}:TPU:{core}")));
    let parts = if std::ptr::eq(class, &LOGICAL_DEVICE) {
        tf.vm.extension(CpuParts::default).0.get()
    } else {
        1
    };
    let all = (0..parts.max(1)).map(|part| ("CPU", format!("{prefix}:CPU:{part}"))).chain(cores);
    let chosen = all.filter(|(kind, _)| wanted.as_deref().is_none_or(|wanted| wanted == *kind));
    Ok(Value::list(chosen.map(|(kind, name)| {
        tf.vm.object_with(class, [("name", name.into()), ("device_type", kind.into())])
    })))
}
