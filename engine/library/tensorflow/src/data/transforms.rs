//! The ways to derive one dataset from another.

use std::rc::Rc;

use tpulab_python::{Args, Member, Value, exceptions::TYPE_ERROR};
use tpulab_target::Version;
use tpulab_tensor::{DType, Dim, Shape, Spec, Tensor};

use super::{Dataset, Length, Stage, packing, sources};
use crate::{Nest, Out, Tf, Traced, errors, invalid_argument, raise, tf};

pub(super) static METHODS: &[Member] = &[
    tf!("map(self, map_func, num_parallel_calls=None, deterministic=None, *, name=None)", async map),
    tf!("filter(self, predicate, name=None)", async filter),
    tf!(
        "batch(self, batch_size, drop_remainder=False, num_parallel_calls=None, \
         deterministic=None, name=None)",
        |tf, args| {
            let size = tf.vm.if_known(args.get("batch_size"))?;
            let batches = args.this::<Dataset>()?.batched(
                tf,
                size,
                tf.vm.if_known(args.get("drop_remainder"))?,
            )?;
            let class = (!args["num_parallel_calls"].is_none()).then_some("_ParallelBatchDataset");
            Ok(Dataset { class, ..batches }.into_value(tf))
        }
    ),
    tf!("apply(self, transformation_func)", async apply),
    tf!("unbatch(self, name=None)", |tf, args| {
        let input = args.this::<Dataset>()?;
        let rows = input.element.leaves().iter().find_map(|leaf| leaf.shape().dim(0).known());
        let length = match (input.length, rows) {
            (Length::Known(count), Some(rows)) if tf.version() >= Version::v2(15) => {
                Length::Known(count.saturating_mul(rows as u64))
            }
            (Length::Known(_), _) => Length::Unknown,
            (length, _) => length,
        };
        let element = input.element.map(|batch| sources::row_of(tf, batch))?;
        Ok(Dataset::new(Stage::Unbatch, vec![input], element, length)?.into_value(tf))
    }),
    tf!("shuffle(self, buffer_size, seed=None, reshuffle_each_iteration=True, name=None)", shuffle),
    tf!("repeat(self, count=None, name=None)", |tf, args| counted(
        tf,
        args,
        Stage::Repeat,
        |length, times| match (length, times) {
            (Length::Known(0), _) | (_, Some(0)) => Length::Known(0),
            (_, None) => Length::Endless,
            (_, Some(times)) => length.map(|count| count.saturating_mul(times)),
        }
    )),
    tf!("take(self, count, name=None)", |tf, args| {
        counted(
            tf,
            args,
            |count| Stage::Take(count.unwrap_or(u64::MAX)),
            |length, taken| match (length, taken) {
                (Length::Endless, Some(taken)) => Length::Known(taken),
                _ => length.map(|count| count.min(taken.unwrap_or(u64::MAX))),
            },
        )
    }),
    tf!("skip(self, count, name=None)", |tf, args| {
        counted(
            tf,
            args,
            |count| Stage::Skip(count.unwrap_or(u64::MAX)),
            |length, skipped| length.map(|count| count.saturating_sub(skipped.unwrap_or(u64::MAX))),
        )
    }),
    // A cache in a file gives the same elements as one in memory.
    tf!("cache(self, filename='', name=None)", |tf, args| {
        let input = args.this::<Dataset>()?;
        Ok(input.derive(Stage::Cache(Default::default()), input.length)?.into_value(tf))
    }),
    tf!("concatenate(self, dataset, name=None)", concatenate),
    tf!("enumerate(self, start=0, name=None)", |tf, args| {
        let (input, index) = (
            args.this::<Dataset>()?,
            Nest::Leaf(tf.abstract_tensor(Spec::new(DType::I64, Shape::scalar()))),
        );
        let all = Stage::Range(tpulab_python::Range {
            start: args.get("start")?,
            stop: i64::MAX,
            step: 1,
        });
        let counter = Rc::new(Dataset::new(all, Vec::new(), index.clone(), Length::Endless)?);
        let (element, length) = (Nest::tuple(vec![index, input.element.clone()]), input.length);
        Ok(Dataset::new(Stage::Zip, vec![counter, input], element, length)?.into_value(tf))
    }),
    tf!("prefetch(self, buffer_size, name=None)", |tf, args| unchanged(
        tf,
        args,
        "_PrefetchDataset"
    )),
    tf!("with_options(self, options, name=None)", |tf, args| unchanged(
        tf,
        args,
        "_OptionsDataset"
    )),
];

fn unchanged(tf: &Tf, args: &Args, class: &'static str) -> Out<Value> {
    if tf.is_check() {
        return Ok(args[0].clone());
    }
    let input = args.this::<Dataset>()?;
    Ok(input.derive(Stage::Unchanged, input.length)?.named(class).into_value(tf))
}

fn shuffle(tf: &Tf, args: &Args) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    let buffer = tf.vm.if_known(args.get::<i64>("buffer_size"))?;
    if tf.is_check() {
        return Ok(input.shuffled(u64::MAX)?.into_value(tf));
    }
    let buffer = match buffer.unwrap_or_default() {
        // An unknown cardinality asks for a buffer that holds everything.
        -2 => u64::MAX,
        size @ 1.. => size as u64,
        _ => {
            return Err(invalid_argument(
                "buffer_size must be greater than zero or UNKNOWN_CARDINALITY",
            ));
        }
    };
    let reshuffles = args.get::<Option<bool>>("reshuffle_each_iteration")?.unwrap_or(true);
    let seed = args.get::<Option<i64>>("seed")?.map(|seed| seed as u64);
    let seed = seed.or_else(|| (!reshuffles).then(|| tf.with_rng(rand::Rng::random)));
    let stage = Stage::Shuffle { buffer, seed, passes: reshuffles.then(Default::default) };
    Ok(input.derive(stage, input.length)?.into_value(tf))
}

impl Dataset {
    pub(super) fn derive(self: &Rc<Self>, stage: Stage, length: Length) -> Out<Dataset> {
        Dataset::new(stage, vec![self.clone()], self.element.clone(), length)
    }

    pub fn shuffled(self: &Rc<Self>, buffer: u64) -> Out<Dataset> {
        self.derive(Stage::Shuffle { buffer, seed: None, passes: None }, self.length)
    }

    /// Either argument is `None` if a check cannot tell.
    pub fn batched(
        self: &Rc<Self>,
        tf: &Tf,
        size: Option<u64>,
        drop_remainder: Option<bool>,
    ) -> Out<Dataset> {
        if size == Some(0) {
            return Err(raise(&errors::INVALID_ARGUMENT, "Batch size must be greater than zero."));
        }
        let first = match (size, drop_remainder) {
            (_, Some(false)) => Dim::Dynamic,
            (Some(size), Some(true)) => Dim::Known(size as i64),
            _ => Dim::Opaque,
        };
        let element = self.element.map(|like| {
            let shape = like.shape().dims().map(|dims| [&[first], dims].concat().into());
            Ok(packing::reshaped(tf, like, shape.unwrap_or_else(|| like.shape().clone())))
        })?;
        let (stage, length) = match size.zip(drop_remainder) {
            Some((size, drop_remainder)) => (
                Stage::Batch { size, drop_remainder },
                self.length
                    .map(|count| if drop_remainder { count / size } else { count.div_ceil(size) }),
            ),
            None => (
                Stage::Other("this batch size"),
                if self.length == Length::Endless { self.length } else { Length::Opaque },
            ),
        };
        Dataset::new(stage, vec![self.clone()], element, length)
    }

    /// Traces a function of one element, and gives what its results look like.
    pub(super) async fn trace(&self, tf: &Tf, function: &Value) -> Out<(Traced, Nest<Tensor>)> {
        packing::trace(tf, function, &[&self.element]).await
    }

    pub(super) async fn trace_predicate(&self, tf: &Tf, function: &Value) -> Out<Traced> {
        let (traced, result) = self.trace(tf, function).await?;
        let is_flag = matches!(&result, Nest::Leaf(flag)
            if flag.dtype() == Some(DType::Bool) && flag.rank().unwrap_or(0) == 0);
        if !is_flag && !tf.is_check() {
            return Err(tpulab_python::value_error(
                "Invalid `predicate`. `predicate` must return a `tf.bool` scalar tensor.",
            )
            .into());
        }
        Ok(traced)
    }
}

/// A transform with a count, where `None` or a negative one means no bound.
fn counted(
    tf: &Tf,
    args: &Args,
    stage: fn(Option<u64>) -> Stage,
    length: fn(Length, Option<u64>) -> Length,
) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    if let Some(count) = packing::graph_integer(tf, &args["count"])? {
        return Ok(super::selection::counted_later(&input, args.callee(), count)?.into_value(tf));
    }
    let derived = match tf.vm.if_known(args.get::<Option<i64>>("count"))? {
        Some(count) => {
            let count = count.and_then(|count| count.try_into().ok());
            input.derive(stage(count), length(input.length, count))
        }
        None => input.derive(Stage::Other("this count"), Length::Opaque),
    };
    Ok(derived?.into_value(tf))
}

async fn map(tf: &Tf, args: &Args) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    let (traced, element) = match tf.settle(input.trace(tf, &args["map_func"]).await) {
        // A check goes on as it does past a statement that fails, and still has a dataset.
        Err(signal)
            if tf.is_check()
                && signal.is(&TYPE_ERROR)
                && tf.vm.would_catch(&tf.vm.class(&TYPE_ERROR)).is_none() =>
        {
            let element = Nest::Unknown(
                tf.vm.unknown_because("this function does not take the dataset's elements".into()),
            );
            return Ok(Dataset::new(
                Stage::Other("this map"),
                vec![input.clone()],
                element,
                input.length,
            )?
            .into_value(tf));
        }
        traced => traced?,
    };
    let class = (!args["num_parallel_calls"].is_none()).then_some("_ParallelMapDataset");
    let length = input.length;
    Ok(Dataset { class, ..Dataset::new(Stage::Map(traced), vec![input], element, length)? }
        .into_value(tf))
}

async fn filter(tf: &Tf, args: &Args) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    Ok(input
        .derive(
            Stage::Filter(input.trace_predicate(tf, &args["predicate"]).await?),
            Length::Unknown,
        )?
        .into_value(tf))
}

fn concatenate(tf: &Tf, args: &Args) -> Out<Value> {
    let (first, second) = (args.this::<Dataset>()?, args.get::<Rc<Dataset>>("dataset")?);
    if !first.element.matches(&second.element, &|a, b| a.dtype() == b.dtype()) {
        let is_reordered = |nest: &Nest<_>| {
            matches!(nest, Nest::Dict(_))
                || nest.children().iter().any(|child| matches!(child, Nest::Dict(_)))
        };
        return Err(
            if tf.is_check() || is_reordered(&first.element) && is_reordered(&second.element) {
                crate::lacks("concatenating datasets whose elements differ")
            } else {
                raise(&TYPE_ERROR, "Incompatible dataset elements")
            },
        );
    }
    let pairs = first.element.leaves().into_iter().zip(second.element.leaves());
    let element = first
        .element
        .pack(pairs.map(|(a, b)| packing::reshaped(tf, a, a.shape().join(b.shape()))))?;
    let length = match (first.length, second.length) {
        (Length::Known(a), length) | (length, Length::Known(a)) => {
            length.map(|b| a.saturating_add(b))
        }
        (Length::Endless, _) | (_, Length::Endless) => Length::Endless,
        (Length::Unknown, Length::Unknown) => Length::Unknown,
        _ => Length::Opaque,
    };
    Ok(Dataset::new(Stage::Concatenate, vec![first, second], element, length)?.into_value(tf))
}

async fn apply(tf: &Tf, args: &Args) -> Out<Value> {
    let transformed = tf.vm.call(&args["transformation_func"], [args[0].clone()]).await?;
    Ok(if transformed.is_unknown() {
        Dataset::unknown(&transformed).into_value(tf)
    } else {
        transformed
    })
}
