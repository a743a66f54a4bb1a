//! The strategy classes.

use std::{cell::RefCell, rc::Rc};

use tpulab_events::{Scope, Strategy, StrategyKind};
use tpulab_python::{Args, ClassDef, Maybe, Member, Payload, Value, Vm};
use tpulab_target::Version;

use super::{dataset, replica, resolver};
use crate::{Out, Tf, getter, lacks, lost, tf};

const MOST_REPLICAS: usize = 64;

pub(super) struct StrategyObject(pub(super) Scope);

impl Payload for StrategyObject {
    fn forget(&self, vm: &Vm) {
        Tf::new(vm).machine.distribution.is_lent.set(vm, true);
    }
}

static STRATEGY: ClassDef = ClassDef::new(
    "tensorflow.distribute",
    "Strategy",
    &[
        &[
            tf!("scope(self)", |tf, args| Ok(
                tf.scope_context(args.this::<StrategyObject>()?.0.clone())
            )),
            getter!("num_replicas_in_sync", |_, this| Ok(replica_count(
                &this.to::<Rc<StrategyObject>>()?.0
            )
            .into())),
            tf!(
                "experimental_distribute_dataset(self, dataset, ~options=None)",
                dataset::distribute
            ),
            tf!("distribute_datasets_from_function(self, dataset_fn, ~options=None)", async dataset::distribute_from_function),
            Member::Alias("make_dataset_iterator", "experimental_distribute_dataset"),
            Member::Alias(
                "experimental_distribute_datasets_from_function",
                "distribute_datasets_from_function",
            ),
        ],
        replica::METHODS,
        super::combine::METHODS,
        &[Member::run_only(&[getter!("extended", extended)])],
    ],
);

static DEFAULT_STRATEGY: ClassDef =
    ClassDef::new("tensorflow.distribute", "_DefaultDistributionStrategy", &[]).extends(&STRATEGY);

pub(super) static TPU_STRATEGY: ClassDef = ClassDef::new("tensorflow.distribute", "TPUStrategy", &[&[tf!(
    "__init__(self, tpu_cluster_resolver=None, ~experimental_device_assignment=None, *, steps_per_run=None)",
    |tf, args| {
        if args[1].is_none() {
            resolver::find(tf, &Value::None)?;
        }
        resolver::ensure_started(tf)?;
        let scope = tpu(tf);
        tf.machine.distribution.tpu.set(&tf.vm, Maybe::Known(scope.clone()));
        initialise(tf, args, scope)
    }
)]])
.extends(&STRATEGY);

static MIRRORED_STRATEGY: ClassDef = ClassDef::new(
    "tensorflow.distribute",
    "MirroredStrategy",
    &[&[tf!("__init__(self, devices=None, cross_device_ops=None)", |tf, args| {
        // No target has a GPU, so unless it is given more devices it mirrors the one CPU.
        let devices =
            args.get::<Option<Vec<Value>>>("devices")?.filter(|devices| !devices.is_empty());
        let replicas = devices.map_or(1, |devices| devices.len());
        if replicas > MOST_REPLICAS {
            return Err(lacks(format!(
                "a `MirroredStrategy` over more than {MOST_REPLICAS} devices"
            )));
        }
        initialise(
            tf,
            args,
            strategy(tf, StrategyKind::Mirrored, replicas, "mirrored_strategy.MirroredStrategy"),
        )
    })]],
)
.extends(&STRATEGY);

static ONE_DEVICE_STRATEGY: ClassDef = ClassDef::new(
    "tensorflow.distribute",
    "OneDeviceStrategy",
    &[&[tf!("__init__(self, device)", |tf, args| initialise(
        tf,
        args,
        strategy(tf, StrategyKind::OneDevice, 1, "one_device_strategy.OneDeviceStrategy")
    ))]],
)
.extends(&STRATEGY);

pub(super) static MEMBERS: &[Member] = &[
    Member::Class(&STRATEGY),
    Member::Class(&TPU_STRATEGY),
    Member::Class(&MIRRORED_STRATEGY),
    Member::Class(&ONE_DEVICE_STRATEGY),
    tf!("get_strategy()", |tf, _| Ok(tf.strategy_value(&tf.scope()))),
    tf!("experimental_set_strategy(strategy)", async super::scope::set_strategy),
    tf!("has_strategy()", |tf, _| Ok(has_strategy(tf)?.into())),
    tf!("in_cross_replica_context()", |tf, _| Ok((has_strategy(tf)?
        && tf.replica_strategy().is_none())
    .into())),
];

pub(super) fn replica_count(scope: &Scope) -> usize {
    scope.strategy().map_or(1, |strategy| strategy.replicas)
}

static EXTENDED: ClassDef = ClassDef::new("tensorflow.distribute", "StrategyExtended", &[]);

fn extended(tf: &Tf, this: &Value) -> Out<Value> {
    let scope = &this.to::<Rc<StrategyObject>>()?.0;
    let job = if scope.is_tpu() && resolver::is_node(tf) { "worker" } else { "localhost" };
    let kind = if scope.is_tpu() { "TPU" } else { "CPU" };
    let device =
        |replica: usize| format!("/job:{job}/replica:0/task:0/device:{kind}:{replica}").into();
    let devices = Value::tuple((0..replica_count(scope)).map(device));
    Ok(tf.vm.object_with(
        &EXTENDED,
        [("worker_devices", devices.clone()), ("parameter_devices", devices)],
    ))
}

fn has_strategy(tf: &Tf) -> Out<bool> {
    Some(tf.scope())
        .filter(|scope| *scope != Scope::Unknown)
        .map(|scope| scope != Scope::Host)
        .ok_or_else(lost)
}

fn strategy(tf: &Tf, kind: StrategyKind, replicas: usize, class: &str) -> Scope {
    let description = format!("<tensorflow.python.distribute.{class} object>");
    Scope::Strategy(Rc::new(Strategy { kind, replicas, description, made_at: tf.span() }))
}

fn tpu(tf: &Tf) -> Scope {
    let class = if tf.version() >= Version::v2(3) {
        "tpu_strategy.TPUStrategyV2"
    } else {
        "tpu_strategy.TPUStrategy"
    };
    strategy(tf, StrategyKind::Tpu, tf.machine.target.tpu.replicas(), class)
}

/// The Python object of each strategy, so that `get_strategy` gives the one that the program made.
#[derive(Default)]
struct Objects(RefCell<Vec<(Scope, Value)>>);

fn initialise(tf: &Tf, args: &Args, scope: Scope) -> Out<Value> {
    args.object()?.attach(StrategyObject(scope.clone()));
    tf.note_strategy(&scope);
    tf.vm.extension(Objects::default).0.borrow_mut().push((scope, args[0].clone()));
    Ok(Value::None)
}

struct Ambient(Value);

/// What an unbound `strategy` means in a pasted fragment: the target's own.
pub fn ambient_strategy(vm: &Vm) -> Value {
    let tf = Tf::new(vm);
    let make = || match tf.machine.target.platform.has_tpu() {
        true => vm.object(&TPU_STRATEGY, StrategyObject(tpu(&tf.at(Default::default())))),
        false => tf.strategy_value(&Scope::Host),
    };
    vm.extension(|| Ambient(make())).0.clone()
}

impl Tf {
    pub(crate) fn scope_of(&self, strategy: &Value) -> Option<Scope> {
        strategy.payload::<StrategyObject>().map(|strategy| strategy.0.clone())
    }

    /// Whether unknown code may have been handed a strategy.
    pub(crate) fn has_lent_a_strategy(&self) -> bool {
        self.machine.distribution.is_lent.get()
    }

    /// The last TPU strategy that the program has certainly made.
    pub fn tpu_strategy(&self) -> Option<Rc<Strategy>> {
        self.machine.distribution.tpu.get().known().ok()?.strategy().cloned()
    }

    pub fn strategy_value(&self, scope: &Scope) -> Value {
        let objects = self.vm.extension(Objects::default);
        let mut objects = objects.0.borrow_mut();
        if let Some((_, object)) = objects.iter().find(|(known, _)| known == scope) {
            return object.clone();
        }
        let class = match scope {
            Scope::Unknown => return self.vm.unknown(),
            Scope::Host => &DEFAULT_STRATEGY,
            Scope::Strategy(_) => &TPU_STRATEGY,
        };
        let object = self.vm.object(class, StrategyObject(scope.clone()));
        objects.push((scope.clone(), object.clone()));
        object
    }
}
