//! Transforms that pick some of their input's elements.

use std::rc::Rc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use tpulab_python::{Args, ClassDef, Member, Native, Payload, Value, value_error};
use tpulab_tensor::{Array, Shape, Spec, Tensor};

use super::{Dataset, Length, Stage, Stream, packing};
use crate::{Nest, Out, Tf, errors, invalid_argument, raise, tf, tf_native};

pub(super) static METHODS: &[Member] = &[
    tf!("shard(self, num_shards, index, name=None)", shard),
    Member::run_only(&[
        tf!("take_while(self, predicate, name=None)", async take_while),
        tf!("unique(self, name=None)", |tf, args| {
            let dataset =
                args.this::<Dataset>()?.derive(Stage::Other("`unique`"), Length::Unknown)?;
            let read = |tf: &Tf, stream: &mut Stream, seen: &mut rustc_hash::FxHashSet<Vec<u8>>| {
                while let Some(element) = stream.input(tf)? {
                    tf.vm.grow(seen.len())?;
                    if seen.insert(crate::proto::tensor::encode_all(&element)?) {
                        return Ok(Some(element));
                    }
                }
                Ok(None)
            };
            Ok(dataset.named("_UniqueDataset").read_by(read).into_value(tf))
        }),
        tf!("ignore_errors(self, log_warning=False, name=None)", |tf, args| ignore_errors(
            tf, &args[0]
        )),
        Member::Static(tf_native!("counter(start=0, step=1, dtype='int64', name=None)", counter)),
        Member::Static(tf_native!(SAMPLE, sample)),
        Member::Static(tf_native!(
            "choose_from_datasets(datasets, choice_dataset, stop_on_empty_dataset=True)",
            choose
        )),
    ]),
];

const SAMPLE: &str = "sample_from_datasets(datasets, weights=None, seed=None, stop_on_empty_dataset=False, !rerandomize_each_iteration=None)";

pub(super) static EXPERIMENTAL: &[Member] = &[Member::run_only(&[
    tf!(SAMPLE, sample),
    tf!("Counter(start=0, step=1, dtype='int64')", counter),
    tf!("assert_cardinality(expected_cardinality)", |tf, args| Ok(transform(
        tf,
        Transform::Count(args[0].to()?)
    ))),
    tf!("ignore_errors(log_warning=False)", |tf, _| Ok(transform(tf, Transform::IgnoreErrors))),
])];

/// What `Dataset.apply` takes.
enum Transform {
    Count(u64),
    IgnoreErrors,
}

impl Payload for Transform {}

fn transform(tf: &Tf, transform: Transform) -> Value {
    static TRANSFORM: ClassDef = ClassDef::new("tensorflow.data", "Transform", &[]);
    static APPLY: Native =
        tf_native!("_apply_fn(self, dataset)", |tf, args| match *args.this::<Transform>()? {
            Transform::Count(count) => assert_count(tf, &args[1], count),
            Transform::IgnoreErrors => ignore_errors(tf, &args[1]),
        });
    Value::method(tf.vm.object(&TRANSFORM, transform), Value::Native(&APPLY))
}

fn assert_count(tf: &Tf, input: &Value, count: u64) -> Out<Value> {
    let dataset = input.to::<Rc<Dataset>>()?.derive(Stage::Unchanged, Length::Known(count))?;
    let read = move |tf: &Tf, stream: &mut Stream, _: &mut ()| match stream.input(tf)? {
        element if element.is_some() == (stream.position < count) => Ok(element),
        _ => Err(raise(
            &errors::FAILED_PRECONDITION,
            format!("The input dataset was expected to contain {count} elements."),
        )),
    };
    Ok(dataset.named("_AssertCardinalityDataset").read_by(read).into_value(tf))
}

fn ignore_errors(tf: &Tf, input: &Value) -> Out<Value> {
    let dataset =
        input.to::<Rc<Dataset>>()?.derive(Stage::Other("`ignore_errors`"), Length::Unknown)?;
    let read = |tf: &Tf, stream: &mut Stream, _: &mut ()| loop {
        match tf.settle(stream.input(tf)) {
            Err(signal) if signal.is_exception() => {}
            result => return Ok(result?),
        }
    };
    Ok(dataset.named("_IgnoreErrorsDataset").read_by(read).into_value(tf))
}

fn shard(tf: &Tf, args: &Args) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    if tf.is_check() {
        return Ok(input.derive(Stage::Other("`shard`"), Length::Opaque)?.into_value(tf));
    }
    let (shards, index): (u64, u64) = (args.get("num_shards")?, args.get("index")?);
    if index >= shards {
        return Err(invalid_argument(format!(
            "Index must be between 0 and {} (currently index = {index}).",
            shards as i64 - 1
        )));
    }
    let length = input.length.map(|count| count.saturating_sub(index).div_ceil(shards));
    let read = move |tf: &Tf, stream: &mut Stream, _: &mut ()| {
        for _ in 0..if stream.position == 0 { index } else { shards - 1 } {
            if stream.input(tf)?.is_none() {
                return Ok(None);
            }
        }
        stream.input(tf)
    };
    Ok(input
        .derive(Stage::Other("`shard`"), length)?
        .named("_ShardDataset")
        .read_by(read)
        .into_value(tf))
}

async fn take_while(tf: &Tf, args: &Args) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    let predicate = Rc::new(input.trace_predicate(tf, &args["predicate"]).await?);
    let dataset = Dataset {
        functions: vec![predicate.clone()],
        ..input.derive(Stage::Other("`take_while`"), Length::Unknown)?
    };
    let read = move |tf: &Tf, stream: &mut Stream, _: &mut ()| match stream.input(tf)? {
        Some(element) if stream.holds(tf, &predicate, &element)? => Ok(Some(element)),
        _ => {
            stream.inputs.clear();
            Ok(None)
        }
    };
    Ok(dataset.named("_TakeWhileDataset").read_by(read).into_value(tf))
}

/// `repeat`, `take` or `skip`, with a count that only its graph will compute.
pub(super) fn counted_later(
    input: &Rc<Dataset>,
    method: &'static str,
    count: Tensor,
) -> Out<Dataset> {
    let dataset = Dataset {
        operands: vec![count.clone()],
        ..input.derive(Stage::Other("this count"), Length::Unknown)?
    };
    Ok(dataset.read_by(move |tf, stream, inner: &mut Option<Stream>| {
        if let (None, [input]) = (&inner, &stream.inputs[..]) {
            let count = u64::try_from(stream.integer(&count)?).ok();
            let stage = match method {
                "repeat" => Stage::Repeat(count),
                "take" => Stage::Take(count.unwrap_or(u64::MAX)),
                _ => Stage::Skip(count.unwrap_or(u64::MAX)),
            };
            *inner = Some(Stream::bound(
                &Rc::new(input.dataset.derive(stage, Length::Unknown)?),
                &stream.bindings,
            ));
        }
        inner.as_mut().map_or(Ok(None), |inner| inner.advance(tf))
    }))
}

fn counter(tf: &Tf, args: &Args) -> Out<Value> {
    let (start, step, dtype): (i64, i64, _) =
        (args.get("start")?, args.get("step")?, tf.dtype(&args["dtype"])?);
    let element = Nest::Leaf(tf.abstract_tensor(Spec::new(dtype, Shape::scalar())));
    let read = move |_: &Tf, stream: &mut Stream, _: &mut ()| {
        Ok(Some(vec![Array::scalar_i64(
            dtype,
            start.wrapping_add(step.wrapping_mul(stream.position as i64)),
        )]))
    };
    let dataset = Dataset::new(Stage::Other("a counter"), Vec::new(), element, Length::Endless)?;
    Ok(dataset.named("_ScanDataset").read_by(read).into_value(tf))
}

/// A dataset of the elements of `sources`, which are its first inputs.
fn mixture(tf: &Tf, sources: &[Rc<Dataset>], selector: Option<Rc<Dataset>>) -> Out<Dataset> {
    let first = sources
        .first()
        .ok_or_else(|| value_error("Invalid `datasets`. `datasets` should not be empty."))?;
    if !sources
        .iter()
        .all(|source| first.element.matches(&source.element, &|a, b| a.dtype() == b.dtype()))
    {
        return Err(crate::lacks("mixing datasets whose elements differ"));
    }
    let joined = |(leaf, like): (usize, &Tensor)| {
        let shapes = sources.iter().map(|source| source.element.leaves()[leaf].shape().clone());
        packing::reshaped(tf, like, shapes.fold(like.shape().clone(), |all, one| all.join(&one)))
    };
    let element = first.element.pack(first.element.leaves().into_iter().enumerate().map(joined))?;
    let inputs = sources.iter().cloned().chain(selector).collect();
    Ok(Dataset::new(Stage::Other("a mixture"), inputs, element, Length::Unknown)?
        .named("_DirectedInterleaveDataset"))
}

fn sample(tf: &Tf, args: &Args) -> Out<Value> {
    let (sources, stops): (Vec<Rc<Dataset>>, bool) =
        (args.get("datasets")?, args.get("stop_on_empty_dataset")?);
    let weights = match &args["weights"] {
        Value::None => vec![1.0; sources.len()],
        weights => tf.array(weights)?.to_f64_vec()?,
    };
    if weights.len() != sources.len() {
        return Err(value_error(
            "Invalid `weights`. `weights` should have the same length as `datasets`.",
        )
        .into());
    }
    let seed = args.get::<Option<i64>>("seed")?.unwrap_or_else(|| tf.with_rng(Rng::random)) as u64;
    let read = move |tf: &Tf, stream: &mut Stream, state: &mut Option<(Pcg32, Vec<f64>)>| {
        let (rng, weights) =
            state.get_or_insert_with(|| (Pcg32::seed_from_u64(seed), weights.clone()));
        loop {
            let mut rest = rng.random::<f64>() * weights.iter().sum::<f64>();
            let is_drawn = |&weight: &f64| {
                rest -= weight;
                weight > 0.0 && rest < 0.0
            };
            let Some(source) = weights.iter().position(is_drawn) else { return Ok(None) };
            match stream.inputs[source].advance(tf)? {
                None if !stops => weights[source] = 0.0,
                element => return Ok(element),
            }
        }
    };
    Ok(mixture(tf, &sources, None)?.read_by(read).into_value(tf))
}

fn choose(tf: &Tf, args: &Args) -> Out<Value> {
    let (sources, stops): (Vec<Rc<Dataset>>, bool) =
        (args.get("datasets")?, args.get("stop_on_empty_dataset")?);
    let count = sources.len();
    let read =
        move |tf: &Tf, stream: &mut Stream, ended: &mut std::collections::BTreeSet<usize>| {
            while ended.len() < count
                && let Some(choice) = stream.inputs[count].advance(tf)?
            {
                let source = choice
                    .first()
                    .and_then(Array::item_i64)
                    .and_then(|source| usize::try_from(source).ok());
                let source = source
                    .filter(|&source| source < count)
                    .ok_or_else(|| invalid_argument("Selector index out of range"))?;
                match stream.inputs[source].advance(tf)? {
                    None if !stops => _ = ended.insert(source),
                    element => return Ok(element),
                }
            }
            Ok(None)
        };
    Ok(mixture(tf, &sources, Some(args.get("choice_dataset")?))?.read_by(read).into_value(tf))
}
