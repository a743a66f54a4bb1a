//! Datasets whose batches are split among replicas.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use tpulab_events::Scope;
use tpulab_python::{Args, ClassDef, Member, Payload, Span, Value, value_error};
use tpulab_tensor::{DType, Dim, Index, Shape, Spec, Tensor};

use super::{
    per_replica::spec_value,
    strategy::{StrategyObject, replica_count},
};
use crate::{
    Out, Tf,
    data::{DISTRIBUTED_ITERATOR, Dataset, Source},
    getter,
    ops::recorded::spliced,
    tf,
};

struct Distributed {
    dataset: Rc<Dataset>,
    scope: Scope,
    /// Each of its batches is for one replica, and is not split.
    is_per_replica: bool,
    made_at: Span,
}

impl Payload for Distributed {}

static DISTRIBUTED_DATASET: ClassDef = ClassDef::new(
    "tensorflow.distribute",
    "DistributedDataset",
    &[&[
        tf!("__iter__(self)", |tf, args| args.this::<Distributed>()?.iterator(tf)),
        Member::run_only(&[getter!("element_spec", |tf, this| this
            .to::<Rc<Distributed>>()?
            .element_spec(tf))]),
    ]],
);

/// How many of a batch's rows each replica gets: each in turn takes an equal share, rounded up.
pub(crate) fn shares(rows: u64, replicas: u64) -> Vec<u64> {
    let most = rows.div_ceil(replicas.max(1));
    (0..replicas).map(|replica| rows.saturating_sub(most * replica).min(most)).collect()
}

impl Distributed {
    /// The size of every batch, if they all have one.
    fn static_rows(&self) -> Option<u64> {
        let rows =
            self.dataset.element.leaves().into_iter().map(|like| like.shape().dim(0).known());
        rows.reduce(|a, b| a.filter(|_| a == b))?.map(|rows| rows as u64)
    }

    fn iterator(&self, tf: &Tf) -> Out<Value> {
        let (scope, is_per_replica, made_at) =
            (self.scope.clone(), self.is_per_replica, self.made_at);
        let replicas = replica_count(&scope);
        let leaves = self.dataset.element.leaves();
        let is_unranked =
            scope.is_tpu() && leaves.iter().any(|like| *like.shape() == Shape::Dynamic);
        let present = Box::new(move |tf: &Tf, batch: &Tensor| match is_per_replica {
            true => Ok(tf.per_replica(vec![batch.clone(); replicas])),
            false if is_unranked && !tf.is_check() => {
                let shares = tf.split_batch(batch, &scope)?;
                tf.hide_ranks(&tf.disassemble(&shares, false)?.tensors());
                Ok(shares)
            }
            false => tf.split_batch(batch, &scope),
        });
        if tf.is_check() {
            return self.dataset.iterator(tf, &DISTRIBUTED_ITERATOR, present);
        }
        let on_step = move |tf: &Tf, each: Vec<u64>| {
            let split = match each[..] {
                [] => return,
                [global] if !is_per_replica => shares(global, replicas as u64),
                _ => each,
            };
            tf.machine.ledger.recorder.note_split(made_at, split);
        };
        self.dataset.announce(tf)?;
        let (dataset, replicas) = (self.dataset.clone(), is_per_replica.then_some(replicas));
        Source {
            class: &DISTRIBUTED_ITERATOR,
            dataset,
            present,
            replicas,
            on_step: Some(Box::new(on_step)),
        }
        .open(tf)
    }

    fn element_spec(&self, tf: &Tf) -> Out<Value> {
        let replicas = replica_count(&self.scope);
        let even = self.static_rows().filter(|rows| rows % replicas as u64 == 0);
        let rows = even.map_or(Dim::Dynamic, |rows| Dim::Known(rows as i64 / replicas as i64));
        self.dataset.element.to_value(&tf.vm, |like| {
            let shape = if self.is_per_replica {
                like.shape().clone()
            } else {
                spliced(like.shape(), 0, 1, &[rows])
            };
            Ok(spec_value(
                tf,
                vec![Spec::new(like.dtype(), crate::kernel::dynamic(&shape)); replicas],
            ))
        })
    }
}

/// The ids of the latest shares of batches whose dataset does not state their rank.
#[derive(Default)]
struct Unranked(RefCell<VecDeque<u64>>);

const MOST_UNRANKED: usize = 1024;

impl Tf {
    fn hide_ranks(&self, shares: &[Tensor]) {
        let unranked = self.vm.extension(Unranked::default);
        let mut ids = unranked.0.borrow_mut();
        shares.iter().for_each(|share| ids.push_front(share.id()));
        ids.truncate(MOST_UNRANKED);
    }

    /// A tensor without data, with the shape that a graph is told. A share of a batch has a rank
    /// only if its dataset states one.
    pub(crate) fn as_declared(&self, tensor: &Tensor) -> Tensor {
        let is_unranked = !self.is_check()
            && self.vm.extension(Unranked::default).0.borrow().contains(&tensor.id());
        self.abstract_like(
            tensor,
            if is_unranked { Shape::Dynamic } else { tensor.shape().clone() },
        )
    }

    /// Cuts a global batch into the replicas' shares.
    pub fn split_batch(&self, batch: &Tensor, scope: &Scope) -> Out<Value> {
        let replicas = replica_count(scope) as i64;
        if batch.rank().is_none() {
            return Ok(self.per_replica(vec![batch.clone(); replicas as usize]));
        }
        if let Some(rows) = batch.data().and_then(|data| data.shape().first()) {
            let sizes = shares(*rows as u64, replicas as u64).into_iter().map(|share| share as i64);
            return Ok(self.per_replica(self.split_sizes(batch, &Vec::from_iter(sizes), 0)?));
        }
        let number = |value: i64| self.scalar(DType::I32, value as f64);
        let rows = self.slice(&self.shape(batch, DType::I32)?, &[Index::at(0)])?;
        let share = self.floordiv(&self.add(&rows, &number(replicas - 1))?, &number(replicas))?;
        let part = |replica: i64| {
            let [start, stop] =
                [replica, replica + 1].map(|index| self.mul(&share, &number(index)));
            self.slice(
                batch,
                &[Index::Range {
                    start: Some(start?.into()),
                    stop: Some(stop?.into()),
                    step: None,
                }],
            )
        };
        Ok(self.per_replica((0..replicas).map(part).collect::<Result<_, _>>()?))
    }
}

pub(crate) fn is_distributed(value: &Value) -> bool {
    value.payload::<Distributed>().is_some()
}

/// The dataset behind a distributed one, and whether each of its batches is for one replica.
pub fn distributed_source(value: &Value) -> Option<(Rc<Dataset>, bool)> {
    value
        .payload::<Distributed>()
        .map(|distributed| (distributed.dataset.clone(), distributed.is_per_replica))
}

pub(super) fn distribute(tf: &Tf, args: &Args) -> Out<Value> {
    wrap(tf, args, &args["dataset"], false)
}

static INPUT_CONTEXT: ClassDef = ClassDef::new(
    "tensorflow.distribute",
    "InputContext",
    &[&[tf!("get_per_replica_batch_size(self, global_batch_size)", |tf, args| {
        let global = args.get::<u64>("global_batch_size")?;
        let replicas = tf.vm.plain_attr(&args[0], "num_replicas_in_sync")?.to::<u64>()?.max(1);
        if global % replicas != 0 {
            return Err(value_error(format!(
                "The `global_batch_size` {global} is not divisible by `num_replicas_in_sync` \
                 {replicas} "
            ))
            .into());
        }
        Ok((global / replicas).into())
    })]],
);

pub(super) async fn distribute_from_function(tf: &Tf, args: &Args) -> Out<Value> {
    let replicas = replica_count(&args.this::<StrategyObject>()?.0).into();
    let sizes = [
        ("num_replicas_in_sync", replicas),
        ("num_input_pipelines", Value::Int(1)),
        ("input_pipeline_id", Value::Int(0)),
    ];
    let context = tf.vm.object_with(&INPUT_CONTEXT, sizes);
    wrap(tf, args, &tf.vm.call(&args["dataset_fn"], [context]).await?, true)
}

fn wrap(tf: &Tf, args: &Args, dataset: &Value, is_per_replica: bool) -> Out<Value> {
    if dataset.is_unknown() {
        tf.note_unfollowed(dataset, "a dataset");
    }
    let scope = args.this::<StrategyObject>()?.0.clone();
    if scope == Scope::Host {
        return Ok(dataset.clone());
    }
    let dataset: Rc<Dataset> = dataset.to()?;
    // The options may keep the batches on the host.
    if args["options"].is_none() {
        dataset.announce_distribution(tf, &scope)?;
    }
    let is_unbatched = dataset.element.leaves().iter().all(|like| like.rank() == Some(0));
    if !tf.is_check() && !is_per_replica && is_unbatched && replica_count(&scope) > 1 {
        // TensorFlow looks for a batch size among the sizes of a scalar.
        return Err(tpulab_python::index_error("tuple index out of range").into());
    }
    let distributed = Distributed { dataset, scope, is_per_replica, made_at: tf.span() };
    Ok(tf.vm.object(&DISTRIBUTED_DATASET, distributed))
}
