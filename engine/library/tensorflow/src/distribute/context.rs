//! What code on a replica can ask of the others.

use tpulab_events::Scope;
use tpulab_python::{Args, ClassDef, Member, Value};
use tpulab_tensor::{DType, Index, Tensor};

use super::{combine::is_mean, strategy::replica_count};
use crate::{Nest, Out, Tf, getter, lost, tf};

pub(super) static FUNCTIONS: &[Member] =
    &[tf!("get_replica_context()", |tf, _| match tf.scope() {
        Scope::Unknown => Err(lost()),
        Scope::Strategy(_) if tf.replica_strategy().is_none() => Ok(Value::None),
        scope => Ok(tf.vm.object_with(
            &REPLICA_CONTEXT,
            [
                ("num_replicas_in_sync", replica_count(&scope).into()),
                ("strategy", tf.strategy_value(&scope))
            ]
        )),
    })];

static REPLICA_CONTEXT: ClassDef = ClassDef::new(
    "tensorflow.distribute",
    "ReplicaContext",
    &[&[
        getter!("replica_id_in_sync_group", |tf, _| Ok(tf.wrap(tf.replica_id()?))),
        tf!("all_reduce(self, reduce_op, value)", |tf, args| {
            let is_mean = is_mean(&args["reduce_op"])?;
            Nest::of(&tf.vm, &args["value"])?.to_value(&tf.vm, |leaf| {
                let sum = tf.exchange_sum(&tf.tensor(leaf)?)?;
                Ok(tf.wrap(if is_mean {
                    tf.mean_of_sum(&sum, replica_count(&tf.scope()))?
                } else {
                    sum
                }))
            })
        }),
        Member::run_only(&[tf!("all_gather(self, value, axis)", all_gather)]),
    ]],
);

/// As a TPU does it: each replica fills its own row of a stack of zeros, and the stacks are summed.
fn all_gather(tf: &Tf, args: &Args) -> Out<Value> {
    let replicas = replica_count(&tf.scope());
    Nest::of(&tf.vm, &args["value"])?.to_value(&tf.vm, |leaf| {
        let own = tf.tensor(leaf)?;
        super::combine::require_axis(&own, args.get("axis")?)?;
        let zeros = tf.stack(&vec![tf.zeros_like(&own)?; replicas], 0)?;
        let all = tf.exchange_sum(&tf.slice_update(
            &zeros,
            &[Index::At(tf.replica_id()?.into())],
            &own,
        )?)?;
        Ok(tf.wrap(tf.concat(&tf.unstack(&all, 0, Some(replicas))?, args.get("axis")?)?))
    })
}

impl Tf {
    /// As Python's `/` does, it makes floats of integers.
    pub(super) fn mean_of_sum(&self, sum: &Tensor, count: usize) -> Out<Tensor> {
        let sum = if sum.dtype().is_some_and(DType::is_integer) {
            self.cast(sum, DType::F64)?
        } else {
            sum.clone()
        };
        Ok(self.div(&sum, &self.scalar_like(count as f64, &sum))?)
    }
}
