//! Making values for the replicas, and combining what they give.

use std::rc::Rc;

use tpulab_python::{Args, ClassDef, Member, Value, runtime_error, value_error};
use tpulab_tensor::{DType, Tensor};

use super::{
    PerReplica,
    per_replica::ORIGINALS,
    strategy::{StrategyObject, replica_count},
};
use crate::{Nest, Out, Tf, VariableObject, data::leaves_like, invalid_argument, lost, tf};

pub(super) static METHODS: &[Member] = &[
    tf!("reduce(self, reduce_op, value, axis)", reduce),
    tf!("gather(self, value, axis)", |tf, args| {
        require_cross_replica(tf)?;
        Nest::of(&tf.vm, &args["value"])?.to_value(&tf.vm, |leaf| {
            match leaf.payload::<PerReplica>() {
                Some(each) => {
                    let axis = args.get("axis")?;
                    each.0.iter().take(1).try_for_each(|first| require_axis(first, axis))?;
                    Ok(tf.wrap(tf.concat(&each.0, axis)?))
                }
                None => Ok(leaf.clone()),
            }
        })
    }),
    tf!("experimental_local_results(self, value)", local_results),
    Member::Alias("unwrap", "experimental_local_results"),
    Member::run_only(&[
        tf!("experimental_distribute_values_from_function(self, value_fn)", async values_from_function),
    ]),
];

pub(super) fn is_mean(reduce_op: &Value) -> Out<bool> {
    match &*reduce_op.to::<Rc<str>>()?.trim_start_matches("ReduceOp.").to_uppercase() {
        "MEAN" => Ok(true),
        "SUM" => Ok(false),
        other => Err(value_error(format!("'{other}' is not a valid ReduceOp")).into()),
    }
}

pub(super) fn require_axis(tensor: &Tensor, axis: i64) -> Out<()> {
    match tensor.rank() {
        Some(0) => Err(invalid_argument(format!(
            "ConcatOp : Can't concatenate scalars along axis {axis} (use tf.stack instead)"
        ))),
        _ => Ok(()),
    }
}

pub(super) fn require_cross_replica(tf: &Tf) -> Out<()> {
    if tf.is_check() || tf.replica_strategy().is_none() {
        return Ok(());
    }
    Err(runtime_error(
        "Method requires being in cross-replica context, use get_replica_context().merge_call()",
    )
    .into())
}

fn local_results(tf: &Tf, args: &Args) -> Out<Value> {
    if let Some(copies) =
        args["value"].payload::<VariableObject>().and_then(|it| tf.copies_of(&it.variable))
    {
        return Ok(copies);
    }
    let value = Nest::of(&tf.vm, &args["value"])?;
    if value.unknown_part().is_some() {
        return Err(lost());
    }
    let count = value.leaves().iter().find_map(|leaf| Some(leaf.payload::<PerReplica>()?.0.len()));
    let each = (0..count.unwrap_or(1)).map(|replica| tf.as_given_to(&args["value"], replica));
    Ok(Value::tuple(each.collect::<Out<Vec<_>>>()?))
}

fn reduce(tf: &Tf, args: &Args) -> Out<Value> {
    require_cross_replica(tf)?;
    let (is_mean, replicas) =
        (is_mean(&args["reduce_op"])?, replica_count(&args.this::<StrategyObject>()?.0));
    let axes = match &args["axis"] {
        Value::None => None,
        axis => Some(axis.to::<Vec<i64>>().or_else(|_| axis.to().map(|axis| vec![axis]))?),
    };
    Nest::of(&tf.vm, &args["value"])?.to_value(&tf.vm, |leaf| {
        let each = match (leaf.payload::<PerReplica>(), &axes) {
            (Some(each), _) => each.0.clone(),
            (None, Some(_)) => vec![tf.tensor(leaf)?; replicas],
            (None, None) if is_mean || replicas == 1 || tf.is_check() => {
                return Ok(tf.wrap(tf.tensor(leaf)?));
            }
            (None, None) if leaf.payload::<VariableObject>().is_some() => {
                vec![tf.tensor(leaf)?; replicas]
            }
            (None, None) => {
                let message = "A non-DistributedValues value cannot be reduced with the given \
                    reduce op ReduceOp.SUM.";
                return Err(value_error(message).into());
            }
        };
        let Some(axes) = axes.as_deref() else {
            let sum = tf.add_n(&each)?;
            return Ok(tf.wrap(if is_mean { tf.mean_of_sum(&sum, each.len())? } else { sum }));
        };
        let rank = each.first().and_then(Tensor::rank).map(|rank| rank as i64);
        if let Some((axis, rank)) = axes
            .iter()
            .filter_map(|&axis| Some((axis, rank?)))
            .find(|(axis, rank)| !(-rank..*rank).contains(axis))
        {
            return Err(value_error(format!(
                "Invalid reduction dimension {axis} for input with {rank} dimensions."
            ))
            .into());
        }
        let total = |parts: &[Tensor]| {
            tf.add_n(
                &parts
                    .iter()
                    .map(|part| tf.sum(part, Some(axes), false))
                    .collect::<Result<Vec<_>, _>>()?,
            )
        };
        let mut sum = total(&each)?;
        if is_mean {
            if sum.dtype().is_some_and(DType::is_integer) {
                sum = tf.cast(&sum, DType::F64)?;
            }
            let ones = each.iter().map(|part| tf.cast(&tf.ones_like(part)?, DType::I64));
            sum =
                tf.div(&sum, &tf.cast_like(&total(&ones.collect::<Result<Vec<_>, _>>()?)?, &sum)?)?;
        }
        Ok(tf.wrap(sum))
    })
}

static VALUE_CONTEXT: ClassDef =
    ClassDef::new("tensorflow.distribute.experimental", "ValueContext", &[]);

async fn values_from_function(tf: &Tf, args: &Args) -> Out<Value> {
    let (replicas, mut all) = (replica_count(&args.this::<StrategyObject>()?.0), Vec::new());
    for replica in 0..replicas {
        let facts = [
            ("replica_id_in_sync_group", replica.into()),
            ("num_replicas_in_sync", replicas.into()),
        ];
        all.push(tf.vm.call(&args["value_fn"], [tf.vm.object_with(&VALUE_CONTEXT, facts)]).await?);
    }
    if let [only] = &all[..] {
        return Ok(only.clone());
    }
    let structure = Nest::of(&tf.vm, all.first().ok_or_else(lost)?)?;
    let leaves = all.iter().map(|value| leaves_like(&structure, value)).collect::<Out<Vec<_>>>()?;
    let across = |leaf: usize| {
        let given = Vec::from_iter(leaves.iter().filter_map(|own| own.get(leaf).cloned()));
        let value = tf.per_replica(given.iter().map(|it| tf.tensor(it)).collect::<Out<_>>()?);
        value
            .as_object()
            .into_iter()
            .for_each(|it| it.attrs.set(&tf.vm, ORIGINALS, Value::tuple(given.clone())));
        Out::Ok(value)
    };
    structure
        .pack((0..structure.leaves().len()).map(across).collect::<Out<Vec<_>>>()?)?
        .into_value(&tf.vm)
}
