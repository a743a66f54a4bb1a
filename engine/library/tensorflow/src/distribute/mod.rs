//! `tf.distribute` and `tf.tpu`: finding a TPU, strategies, their scopes and their replicas.

mod combine;
mod context;
mod dataset;
mod per_replica;
mod placement;
mod replica;
mod resolver;
mod scope;
mod strategy;
pub(crate) mod variables;

use tpulab_events::Scope;
use tpulab_python::{Maybe, Member, ModuleDef, Slot};

pub use dataset::distributed_source;
pub(crate) use dataset::{is_distributed, shares};
pub use per_replica::PerReplica;
pub(crate) use per_replica::PerReplicaSpec;
pub(crate) use placement::DEVICE;
pub(crate) use resolver::{
    OF_CONFIG, connect, is_node, match_node_version, note_install, set_up_environment,
};
pub use resolver::{exception_caught, none_attribute, observe};
pub use scope::{Entered, forget_scope, unknown_scope};
pub use strategy::ambient_strategy;

use crate::{module::names, tf};

/// The machine's distribution state.
#[derive(Default)]
pub(crate) struct Distribution {
    scopes: scope::Scopes,
    discovery: resolver::Discovery,
    is_lent: Slot<bool>,
    is_placed_locally: Slot<bool>,
    /// The last TPU strategy made; the default one if there is none.
    tpu: Slot<Maybe<Scope>>,
}

pub(crate) static DISTRIBUTE: ModuleDef = ModuleDef {
    name: "tensorflow.distribute",
    members: &[
        strategy::MEMBERS,
        context::FUNCTIONS,
        &[
            Member::Module("ReduceOp", &REDUCE_OP),
            Member::Module("cluster_resolver", &CLUSTER_RESOLVER),
            Member::Module("experimental", &EXPERIMENTAL),
        ],
    ],
};

names!(REDUCE_OP = "tensorflow.distribute.ReduceOp": "SUM" = "ReduceOp.SUM", "MEAN" = "ReduceOp.MEAN");

static CLUSTER_RESOLVER: ModuleDef = ModuleDef {
    name: "tensorflow.distribute.cluster_resolver",
    members: &[&[Member::Class(&resolver::RESOLVER)]],
};

static EXPERIMENTAL: ModuleDef = ModuleDef {
    name: "tensorflow.distribute.experimental",
    members: &[&[Member::Class(&strategy::TPU_STRATEGY)]],
};

pub(crate) static TPU: ModuleDef = ModuleDef {
    name: "tensorflow.tpu",
    members: &[&[Member::Module("experimental", &TPU_EXPERIMENTAL)]],
};

static TPU_EXPERIMENTAL: ModuleDef =
    ModuleDef { name: "tensorflow.tpu.experimental", members: &[TPU_SYSTEM] };

static TPU_SYSTEM: &[Member] = &[
    tf!("initialize_tpu_system(cluster_resolver=None)", resolver::initialise_system),
    tf!("shutdown_tpu_system(cluster_resolver=None)", |_, _| Ok(().into())),
];

/// Where TensorFlow 1 kept these.
pub(crate) static CONTRIB: ModuleDef = ModuleDef {
    name: "tensorflow.contrib",
    members: &[&[
        Member::Module("cluster_resolver", &CLUSTER_RESOLVER),
        Member::Module("distribute", &CONTRIB_DISTRIBUTE),
    ]],
};

static CONTRIB_DISTRIBUTE: ModuleDef =
    ModuleDef { name: "tensorflow.contrib.distribute", members: &[strategy::MEMBERS, TPU_SYSTEM] };
