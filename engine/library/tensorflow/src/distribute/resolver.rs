//! Finding and starting a TPU. Nothing here touches a network.

use tpulab_events::{Event, Install};
use tpulab_python::{
    Args, ClassDef, Handler, Maybe, Member, Object, Res, Signal, Slot, Span, Value, Vm,
    exceptions::VALUE_ERROR,
};
use tpulab_target::{Platform, Target};

use crate::{Fault, Out, Tf, errors, lacks, raise, tf, tf_native};

const NODE_ADDRESS: &str = "10.0.0.2:8470";
/// Marks the exception of a resolver that found no TPU.
const NO_TPU: &str = "__tpulab_no_tpu__";
const NAMING_VARIABLES: &[&str] = &["TPU_NAME", "TPU_CONFIG", "KUBE_GOOGLE_CLOUD_TPU_ENDPOINTS"];
/// Attributes that only a resolver has.
const ATTRIBUTES: &[&str] = &[
    "master",
    "get_master",
    "cluster_spec",
    "num_accelerators",
    "get_job_name",
    "get_tpu_system_metadata",
];

#[derive(Default)]
pub(super) struct Discovery {
    is_connected: Slot<Maybe<bool>>,
    starts: Slot<Maybe<Vec<Span>>>,
    install: Slot<Maybe<Option<Install>>>,
    may_place_softly: Slot<bool>,
    /// Where a resolver raised, and the fallback that caught it.
    failure: Slot<Maybe<Option<(Span, Span)>>>,
}

/// Gives the program the environment variables that its platform would.
pub(crate) fn set_up_environment(vm: &Vm, target: &Target) {
    let mut variables = target.env.clone();
    if target.platform == Platform::TpuNode {
        variables.entry("COLAB_TPU_ADDR".into()).or_insert(NODE_ADDRESS.into());
        variables.entry("TPU_NAME".into()).or_insert(format!("grpc://{NODE_ADDRESS}"));
    }
    let absent: &[&str] = match target.platform {
        Platform::Cpu => &["COLAB_TPU_ADDR", "TPU_NAME"],
        _ if target.platform_assumed => &[],
        _ => &["COLAB_TPU_ADDR"],
    };
    tpulab_stdlib::declare_unset(vm, absent);
    tpulab_stdlib::set_environment(vm, &variables);
}

pub(super) static RESOLVER: ClassDef = ClassDef::new(
    "tensorflow.distribute.cluster_resolver",
    "TPUClusterResolver",
    &[&[
        tf!("__init__(self, tpu=None, zone=None, project=None, *args, **kwargs)", |tf, args| find(
            tf,
            &args["tpu"]
        )
        .map(Value::from)),
        Member::Static(tf_native!("connect(tpu=None, zone=None, project=None)", |tf, args| {
            find(tf, &args["tpu"])?;
            start(tf)?;
            Ok(tf.vm.object_with(&RESOLVER, []))
        })),
        tf!("master(self, task_type=None, task_id=None, rpc_layer=None)", |tf, _| {
            Ok(if is_node(tf) { format!("grpc://{NODE_ADDRESS}") } else { String::new() }.into())
        }),
        Member::Alias("get_master", "master"),
        tf!("cluster_spec(self)", |tf, _| Ok(tf.vm.object_with(&CLUSTER_SPEC, []))),
        tf!("num_accelerators(self, *args, **kwargs)", |tf, _| Ok(Value::record([(
            "TPU",
            tf.machine.target.tpu.replicas().into()
        )]))),
    ]],
);

static CLUSTER_SPEC: ClassDef = ClassDef::new(
    "tensorflow.train",
    "ClusterSpec",
    &[&[tf!("as_dict(self)", |tf, _| {
        Ok(Value::record(is_node(tf).then(|| ("worker", Value::list([NODE_ADDRESS.into()])))))
    })]],
);

pub(crate) fn is_node(tf: &Tf) -> bool {
    tf.machine.target.platform == Platform::TpuNode
}

/// What the resolver's constructor does with the TPU's `name`.
pub(super) fn find(tf: &Tf, name: &Value) -> Out<()> {
    let vm = &tf.vm;
    if tf.machine.target.platform.has_tpu() {
        let is_set = |variable: &&str| !matches!(tpulab_stdlib::variable(vm, variable), Ok(None));
        let has_name =
            !name.is_none() && name.as_str() != Some("") || NAMING_VARIABLES.iter().any(is_set);
        tf.emit(&Event::ResolverMade { has_name }).inspect_err(|fault| {
            if let Fault::Signal(Signal::Raise(exception)) = fault {
                exception.attrs.set(vm, NO_TPU, true.into());
            }
        })?;
        if vm.would_catch(&vm.class(&VALUE_ERROR)).is_some() {
            tf.machine.ledger.has_untried_fallback.set(true);
        }
        return Ok(());
    }
    match name.to::<Option<std::rc::Rc<str>>>()?.as_deref() {
        None | Some("") => {
            let exception =
                vm.exception(&VALUE_ERROR, vec!["Please provide a TPU Name to connect to.".into()]);
            exception.attrs.set(vm, NO_TPU, true.into());
            Err(Signal::Raise(exception).into())
        }
        Some("local") => Ok(()),
        Some(_) => Err(lacks("reaching a named TPU from the `cpu` target")),
    }
}

/// What `initialize_tpu_system` does.
fn start(tf: &Tf) -> Out<()> {
    if !tf.machine.target.platform.has_tpu() {
        return Err(raise(
            &errors::NOT_FOUND,
            "TPUs not found in the cluster. Failed in initialization.",
        ));
    }
    let discovery = &tf.machine.distribution.discovery;
    let install = discovery.install.get().known().ok().flatten();
    let starts = tf.tpu_starts();
    tf.emit(&Event::TpuStarts {
        is_restart: starts.as_ref().is_some_and(|starts| !starts.is_empty()),
        install: install.as_ref(),
    })?;
    discovery.is_connected.set(&tf.vm, Maybe::Known(true));
    discovery.starts.set(
        &tf.vm,
        starts.map_or(Maybe::Lost, |starts| Maybe::Known([starts, vec![tf.span()]].concat())),
    );
    Ok(())
}

/// A strategy starts the TPU only if nothing else has.
pub(super) fn ensure_started(tf: &Tf) -> Out<()> {
    if tf.tpu_starts().is_some_and(|starts| starts.is_empty()) { start(tf) } else { Ok(()) }
}

pub(crate) fn note_install(tf: &Tf, install: Install) {
    let slot = &tf.machine.distribution.discovery.install;
    // The TPU build stays, whatever is installed beside it.
    if !matches!(slot.get(), Maybe::Known(Some(Install { is_tpu_build: true, .. }))) {
        slot.set(&tf.vm, Maybe::Known(Some(install)));
    }
}

/// The program asks its TPU Node to run the version that it has installed.
pub(crate) fn match_node_version(tf: &Tf) {
    tf.machine.distribution.discovery.install.set(&tf.vm, Maybe::Lost);
}

pub(crate) static OF_CONFIG: &[Member] =
    &[tf!("set_soft_device_placement(enabled)", |tf, args| {
        tf.machine
            .distribution
            .discovery
            .may_place_softly
            .set(&tf.vm, args.get("enabled").unwrap_or(true));
        Ok(Value::None)
    })];

pub(super) fn initialise_system(tf: &Tf, args: &Args) -> Out<Value> {
    if args[0].is_none() {
        find(tf, &Value::None)?;
    }
    start(tf).map(Value::from)
}

pub(crate) fn connect(tf: &Tf, args: &Args) -> Out<Value> {
    if args[0].is_none() {
        tf.none_used_as_resolver(None)?;
        return Err(raise(
            &VALUE_ERROR,
            "`cluster_spec_or_resolver` must be a `ClusterSpec` or a `ClusterResolver`.",
        ));
    }
    tf.machine.distribution.discovery.is_connected.set(&tf.vm, Maybe::Known(true));
    Ok(Value::None)
}

pub fn exception_caught(vm: &Vm, exception: &Object, handler: &Handler) {
    if exception.attrs.get(NO_TPU).is_some() {
        let fallback = handler.statement_with_none().unwrap_or(handler.span);
        Tf::new(vm)
            .machine
            .distribution
            .discovery
            .failure
            .set(vm, Maybe::Known(Some((exception.made_at, fallback))));
    }
}

pub fn observe(vm: &Vm, value: &Value) {
    if value.alternatives().iter().any(|value| value.is_instance(&RESOLVER)) {
        let last_use = &Tf::new(vm).machine.ledger.last_resolver_use;
        last_use.set(last_use.get().max(vm.top_level_site().start));
    }
}

pub fn none_attribute(vm: &Vm, name: &str) -> Res<()> {
    let tf = Tf::new(vm);
    if ATTRIBUTES.contains(&name) {
        tf.settle(tf.none_used_as_resolver(Some(name)))
    } else {
        Ok(())
    }
}

impl Tf {
    pub(crate) fn is_connected(&self) -> Out<bool> {
        Ok(self.machine.distribution.discovery.is_connected.get().known()?)
    }

    /// Every start of the TPU so far, if a check can tell.
    pub(crate) fn tpu_starts(&self) -> Option<Vec<Span>> {
        self.machine.distribution.discovery.starts.get().known().ok()
    }

    pub(super) fn may_place_softly(&self) -> bool {
        self.machine.distribution.discovery.may_place_softly.get()
    }

    fn none_used_as_resolver(&self, attribute: Option<&str>) -> Out<()> {
        let Maybe::Known(Some((raised_at, fallback))) =
            self.machine.distribution.discovery.failure.get()
        else {
            return Ok(());
        };
        self.emit(&Event::NoneUsedAsResolver { attribute, raised_at, fallback })
    }
}
