//! Datasets of datasets: the transforms that make windows, and those that flatten them.

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{Args, Member, Value, type_error};
use tpulab_tensor::{Array, DType, Shape, Spec, Tensor};

use super::{
    Dataset, Length, Stage, Stream,
    packing::{self, Packed},
    stream::{Element, columns},
};
use crate::{Nest, Out, Tf, Traced, invalid_argument, lacks, proto::tensor::encode_all, tf};

pub(super) static METHODS: &[Member] = &[
    tf!(
        "interleave(self, map_func, cycle_length=None, block_length=None, \
         num_parallel_calls=None, deterministic=None, name=None)",
        async flatten
    ),
    tf!("flat_map(self, map_func, name=None)", async flatten),
    Member::run_only(&[
        tf!("window(self, size, shift=None, stride=1, drop_remainder=False, name=None)", window),
        tf!("group_by_window(self, key_func, reduce_func, window_size=None, \
            !window_size_func=None, name=None)", async group_by_window),
    ]),
];

/// TensorFlow interleaves as many datasets as the host has cores, unless it is told.
pub(super) const HOST_CORES: usize = 2;

/// A traced function that makes a dataset.
struct Template {
    /// It computes the graph tensors that the dataset uses.
    function: Rc<Traced>,
    dataset: Rc<Dataset>,
}

impl Template {
    async fn trace(tf: &Tf, function: &Value, likes: &[&Nest<Tensor>]) -> Out<Template> {
        let made = Rc::new(RefCell::new(None));
        let noted = made.clone();
        let finish = move |tf: &Tf, returned: Value| {
            let dataset = returned.payload::<Dataset>().ok_or_else(|| {
                type_error("The `map_func` argument must return a `Dataset` object.")
            })?;
            let is_open = |tensor: &Tensor| tensor.is_symbolic() && tf.is_in_scope(tensor);
            let used = dataset
                .stages()
                .into_iter()
                .flat_map(Dataset::used_tensors)
                .filter(is_open)
                .collect();
            noted.replace(Some(dataset));
            Ok(used)
        };
        let function = Rc::new(packing::trace_with(tf, function, likes, finish).await?);
        Ok(Template { function, dataset: made.take().ok_or_else(crate::lost)? })
    }

    fn open(&self, tf: &Tf, outer: &Stream, arguments: &[Array]) -> Out<Stream> {
        let values = outer.apply(tf, &self.function, arguments)?;
        let mut bindings = (*outer.bindings).clone();
        bindings.extend(self.function.graph.outputs().iter().map(Tensor::id).zip(values));
        Ok(Stream::bound(&self.dataset, &Rc::new(bindings)))
    }

    /// The dataset of all that it makes of `outer`, still without a reader.
    fn flattened(&self, outer: Rc<Dataset>) -> Out<Dataset> {
        Ok(Dataset {
            functions: vec![self.function.clone()],
            ..flattened(outer, self.dataset.clone())?
        })
    }
}

impl Dataset {
    pub(super) fn used_tensors(&self) -> Vec<Tensor> {
        let own = if let Stage::Slices(whole) | Stage::Single(whole) = &self.stage {
            &whole[..]
        } else {
            &[]
        };
        own.iter()
            .chain(&self.operands)
            .chain(self.functions().flat_map(|function| function.graph.captures()))
            .cloned()
            .collect()
    }
}

/// The inner dataset is an input only so that the rules see its stages.
fn flattened(outer: Rc<Dataset>, inner: Rc<Dataset>) -> Out<Dataset> {
    let element = inner.element.clone();
    Dataset::new(Stage::Other("datasets of datasets"), vec![outer, inner], element, Length::Unknown)
}

/// The datasets that are being read in turn.
#[derive(Default)]
struct Cycle {
    open: Vec<Option<Stream>>,
    turn: usize,
    taken: u64,
    is_input_done: bool,
}

async fn flatten(tf: &Tf, args: &Args) -> Out<Value> {
    let (outer, function) = (args.this::<Dataset>()?, &args["map_func"]);
    if tf.is_check() {
        let call = packing::call_on_likes(tf, &[&outer.element])?;
        let inner = {
            let _eager = tf.eagerly();
            tf.infer(async { Ok(tf.vm.invoke(function, call).await?) }).await?
        };
        let inner = inner
            .payload::<Dataset>()
            .unwrap_or_else(|| Rc::new(Dataset::unknown(&tf.vm.unknown_from([&inner]))));
        return Ok(flattened(outer, inner)?.into_value(tf));
    }
    let (class, width, block) = match args.find("cycle_length") {
        None => ("_FlatMapDataset", 1, 1),
        Some(width) => (
            if args["num_parallel_calls"].is_none() {
                "_InterleaveDataset"
            } else {
                "_ParallelInterleaveDataset"
            },
            width
                .to::<Option<i64>>()?
                .and_then(|width| width.try_into().ok())
                .unwrap_or(HOST_CORES),
            args.get::<Option<u64>>("block_length")?.unwrap_or(1),
        ),
    };
    if width == 0 || block == 0 {
        return Err(invalid_argument("`cycle_length` and `block_length` must be > 0"));
    }
    let template = Template::trace(tf, function, &[&outer.element]).await?;
    let dataset =
        template.flattened(outer)?.named(class).read_by(move |tf, stream, cycle: &mut Cycle| {
            while !cycle.is_input_done || cycle.open.iter().any(Option::is_some) {
                tf.vm.spend(1)?;
                if cycle.turn == cycle.open.len() {
                    cycle.open.push(None);
                }
                let slot = &mut cycle.open[cycle.turn];
                if slot.is_none() && !cycle.is_input_done {
                    *slot = stream
                        .input(tf)?
                        .map(|element| template.open(tf, stream, &element))
                        .transpose()?;
                    cycle.is_input_done = slot.is_none();
                }
                let element = slot.as_mut().map(|inner| inner.advance(tf)).transpose()?.flatten();
                slot.take_if(|_| element.is_none());
                cycle.taken += 1;
                if element.is_none() || cycle.taken == block {
                    let width = if cycle.is_input_done { cycle.open.len() } else { width };
                    (cycle.turn, cycle.taken) = ((cycle.turn + 1) % width, 0);
                }
                if element.is_some() {
                    return Ok(element);
                }
            }
            Ok(None)
        });
    Ok(dataset.into_value(tf))
}

/// What windows of such elements look like: one for each leaf.
fn windows_like(tf: &Tf, element: &Nest<Tensor>) -> Out<Nest<Tensor>> {
    element.map(|like| {
        let packed = tf.abstract_tensor(Spec::new(DType::String, Shape::scalar()));
        Ok(packing::mark(tf, packed, Some(Packed::Window(like.clone()))))
    })
}

fn packed_windows(tf: &Tf, rows: &[Element]) -> Out<Element> {
    tf.allot(&[rows
        .iter()
        .flatten()
        .map(Array::element_count)
        .sum::<u64>()
        .try_into()
        .unwrap_or(usize::MAX)])?;
    columns(rows).map(|column| Ok(Array::scalar_string(&encode_all(&column)?))).collect()
}

fn window(tf: &Tf, args: &Args) -> Out<Value> {
    let input = args.this::<Dataset>()?;
    let (size, stride, drops): (u64, u64, bool) =
        (args.get("size")?, args.get("stride")?, args.get("drop_remainder")?);
    let shift = args.get::<Option<u64>>("shift")?.unwrap_or(size);
    if let Some((name, _)) =
        [("size", size), ("shift", shift), ("stride", stride)].iter().find(|(_, count)| *count == 0)
    {
        return Err(invalid_argument(format!("Window {name} must be greater than zero.")));
    }
    let span = (size - 1).saturating_mul(stride).saturating_add(1);
    let length = input.length.map(|count| match drops {
        true => count.checked_sub(span).map_or(0, |spare| spare / shift + 1),
        false => count.div_ceil(shift),
    });
    let element = windows_like(tf, &input.element)?;
    let dataset = Dataset::new(Stage::Other("`window`"), vec![input], element, length)?;
    let read = move |tf: &Tf, stream: &mut Stream, _: &mut ()| {
        stream.fill(tf, span.max(shift))?;
        let held = stream.buffer.len() as u64;
        if held == 0 || drops && held < span {
            return Ok(None);
        }
        let rows =
            stream.buffer.iter().take(span.min(held) as usize).step_by(stride.min(held) as usize);
        let windows = packed_windows(tf, &Vec::from_iter(rows.cloned()))?;
        stream.buffer.drain(..shift.min(held) as usize);
        Ok(Some(windows))
    };
    Ok(dataset.named("_WindowDataset").read_by(read).into_value(tf))
}

/// Elements that wait for others with their key.
#[derive(Default)]
pub(super) struct Groups(std::collections::BTreeMap<i64, Vec<Element>>);

impl Groups {
    /// The next group to reach its size, or after the input's end the one with the least key.
    pub(super) fn next(
        &mut self,
        tf: &Tf,
        stream: &mut Stream,
        key: &Traced,
        place: &dyn Fn(i64) -> (i64, u64),
    ) -> Out<Option<(i64, Vec<Element>)>> {
        while let Some(element) = stream.input(tf)? {
            let found = stream.apply(tf, key, &element)?.first().and_then(Array::item_i64);
            let (key, size) = place(
                found.ok_or_else(|| invalid_argument("`key_func` must return a scalar int64."))?,
            );
            let group = self.0.entry(key).or_default();
            tf.vm.grow(group.len())?;
            group.push(element);
            if group.len() as u64 >= size {
                return Ok(self.0.remove_entry(&key));
            }
        }
        Ok(self.0.pop_first())
    }
}

async fn group_by_window(tf: &Tf, args: &Args) -> Out<Value> {
    let (input, size): (_, u64) = (args.this::<Dataset>()?, args.get("window_size")?);
    if !matches!(input.element, Nest::Leaf(_)) {
        return Err(lacks("`group_by_window` on elements of several tensors"));
    }
    let key = Rc::new(input.trace(tf, &args["key_func"]).await?.0);
    let key_like = Nest::Leaf(tf.abstract_tensor(Spec::new(DType::I64, Shape::scalar())));
    let template =
        Template::trace(tf, &args["reduce_func"], &[&key_like, &windows_like(tf, &input.element)?])
            .await?;
    let mut dataset = template.flattened(input)?.named("_GroupByWindowDataset");
    dataset.functions.push(key.clone());
    let read = move |tf: &Tf,
                     stream: &mut Stream,
                     (groups, ready): &mut (Groups, Option<Stream>)| loop {
        if let Some(element) = ready.as_mut().map(|inner| inner.advance(tf)).transpose()?.flatten()
        {
            return Ok(Some(element));
        }
        let Some((key, rows)) = groups.next(tf, stream, &key, &|key| (key, size))? else {
            return Ok(None);
        };
        let arguments =
            [vec![Array::scalar_i64(DType::I64, key)], packed_windows(tf, &rows)?].concat();
        *ready = Some(template.open(tf, stream, &arguments)?);
    };
    Ok(dataset.read_by(read).into_value(tf))
}
