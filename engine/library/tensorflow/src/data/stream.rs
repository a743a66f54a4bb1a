//! One pass over a dataset, in a run.

use std::{any::Any, collections::VecDeque, rc::Rc};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;
use tpulab_tensor::{Array, DType, Shape, Tensor};

use super::{Dataset, Stage};
use crate::{Out, Tf, Traced, fault::core_shape, invalid_argument, lacks, lost};

/// The arrays of one element, in the order of its leaves.
pub(super) type Element = Vec<Array>;

/// The values of graph tensors, by id, for a dataset that a traced function made.
pub(super) type Bindings = Rc<FxHashMap<u64, Array>>;

/// Gives a stream's next element.
pub(super) type Reader = Box<dyn Fn(&Tf, &mut Stream) -> Out<Option<Element>>>;

pub struct Stream {
    pub(super) dataset: Rc<Dataset>,
    pub(super) inputs: Vec<Stream>,
    /// How many elements, or repetitions, have been given.
    pub(super) position: u64,
    /// Elements that were read ahead.
    pub(super) buffer: VecDeque<Element>,
    pub(super) bindings: Bindings,
    /// What its reader keeps between elements.
    state: Option<Box<dyn Any>>,
    /// The order of a seeded shuffle.
    rng: Option<Pcg32>,
}

impl Dataset {
    /// This dataset, read by a function that keeps a state for each pass.
    pub(super) fn read_by<S: Default + 'static>(
        self,
        read: impl Fn(&Tf, &mut Stream, &mut S) -> Out<Option<Element>> + 'static,
    ) -> Dataset {
        if !tpulab_python::CAN_RUN {
            return self;
        }
        let reader = move |tf: &Tf, stream: &mut Stream| {
            let mut state: Box<S> =
                stream.state.take().and_then(|state| state.downcast().ok()).unwrap_or_default();
            let element = read(tf, stream, &mut state);
            stream.state = Some(state);
            element
        };
        Dataset { reader: Some(Box::new(reader)), ..self }
    }
}

impl Stream {
    pub fn new(dataset: &Rc<Dataset>) -> Stream {
        Stream::bound(dataset, &Bindings::default())
    }

    pub(super) fn bound(dataset: &Rc<Dataset>, bindings: &Bindings) -> Stream {
        Stream {
            dataset: dataset.clone(),
            inputs: dataset.inputs.iter().map(|input| Stream::bound(input, bindings)).collect(),
            position: 0,
            buffer: VecDeque::new(),
            bindings: bindings.clone(),
            state: None,
            rng: None,
        }
    }

    pub(super) fn value(&self, tensor: &Tensor) -> Out<Array> {
        let value = tensor.known_value().or_else(|| self.bindings.get(&tensor.id()));
        value.cloned().ok_or_else(|| lacks("a dataset of graph tensors"))
    }

    pub(super) fn integer(&self, tensor: &Tensor) -> Out<i64> {
        self.value(tensor)?.item_i64().ok_or_else(|| invalid_argument("Expected a scalar."))
    }

    pub(super) fn apply(&self, tf: &Tf, function: &Traced, element: &[Array]) -> Out<Element> {
        let captures = function.graph.captures();
        if captures.iter().any(Tensor::is_symbolic) {
            let captured =
                captures.iter().map(|tensor| self.value(tensor)).collect::<Out<Vec<_>>>()?;
            return Ok(tf.call_with_captures(&function.graph, &[element, &captured].concat())?);
        }
        let inputs: Vec<Tensor> = element.iter().map(|array| tf.constant(array.clone())).collect();
        function
            .run(tf, &inputs)?
            .iter()
            .map(|output| output.known_value().cloned().ok_or_else(lost))
            .collect()
    }

    pub(super) fn holds(&self, tf: &Tf, predicate: &Traced, element: &[Array]) -> Out<bool> {
        Ok(self.apply(tf, predicate, element)?.first().and_then(Array::item_i64) == Some(1))
    }

    /// The next element's tensors, in the order of its leaves.
    pub fn next_tensors(&mut self, tf: &Tf) -> Out<Option<Vec<Tensor>>> {
        let _eager = tf.eagerly();
        let Some(element) = self.advance(tf)? else { return Ok(None) };
        let like = self.dataset.element.leaves();
        let tensor = |(array, like): (Array, &Tensor)| {
            tf.at(tpulab_events::span_of(like.dtype_origin())).constant(array)
        };
        Ok(Some(element.into_iter().zip(like).map(tensor).collect()))
    }

    pub(super) fn advance(&mut self, tf: &Tf) -> Out<Option<Element>> {
        tf.vm.spend(1)?;
        let (dataset, at) = (self.dataset.clone(), self.position);
        let element = match &dataset.stage {
            _ if let Some(read) = &dataset.reader => read(tf, self)?,
            Stage::Slices(whole) => {
                let whole =
                    whole.iter().map(|tensor| self.value(tensor)).collect::<Out<Vec<_>>>()?;
                let rows = whole
                    .first()
                    .and_then(|array| array.shape().first())
                    .map_or(0, |&rows| rows as u64);
                (at < rows)
                    .then(|| whole.iter().map(|array| array.row(at as usize)).collect())
                    .transpose()?
            }
            Stage::Single(whole) if at == 0 => {
                Some(whole.iter().map(|tensor| self.value(tensor)).collect::<Out<_>>()?)
            }
            Stage::Unchanged => self.input(tf)?,
            Stage::Range(range) => {
                range.get(at).map(|number| vec![Array::scalar_i64(DType::I64, number)])
            }
            Stage::Map(function) => {
                self.input(tf)?.map(|element| self.apply(tf, function, &element)).transpose()?
            }
            Stage::Filter(predicate) => self.filter(tf, predicate)?,
            Stage::Batch { size, drop_remainder } => self.batch(tf, *size, *drop_remainder)?,
            Stage::Unbatch => self.unbatch(tf)?,
            Stage::Shuffle { buffer, seed, passes } => {
                if let (Some(seed), None) = (seed, &self.rng) {
                    let pass = passes.as_ref().map_or(0, |passes| passes.replace(passes.get() + 1));
                    self.rng = Some(Pcg32::seed_from_u64(seed.wrapping_add(pass << 32)));
                }
                self.shuffle(tf, *buffer)?
            }
            Stage::Repeat(times) => return self.repeat(tf, *times),
            Stage::Take(count) if at < *count => self.input(tf)?,
            Stage::Skip(count) => {
                while self.position < *count && self.input(tf)?.is_some() {
                    self.position += 1;
                }
                self.input(tf)?
            }
            Stage::Cache(cache) if let Some(all) = cache.get() => all.get(at as usize).cloned(),
            Stage::Cache(cache) => {
                let element = self.input(tf)?;
                match &element {
                    Some(element) => self.buffer.push_back(element.clone()),
                    None => drop(cache.set(Rc::new(self.buffer.drain(..).collect()))),
                }
                element
            }
            Stage::Zip => {
                let parts = self
                    .inputs
                    .iter_mut()
                    .map(|input| input.advance(tf))
                    .collect::<Out<Option<Vec<_>>>>()?;
                parts.map(|parts| parts.concat())
            }
            Stage::Concatenate => self
                .inputs
                .iter_mut()
                .find_map(|input| input.advance(tf).transpose())
                .transpose()?,
            Stage::Python => return Err(lacks("Python generators as data")),
            Stage::Records => return Err(lacks("files")),
            Stage::Other(what) => return Err(lacks(*what)),
            Stage::Single(_) | Stage::Take(_) => None,
        };
        self.position += u64::from(element.is_some());
        Ok(element)
    }

    pub(super) fn input(&mut self, tf: &Tf) -> Out<Option<Element>> {
        self.inputs.first_mut().map_or(Ok(None), |input| input.advance(tf))
    }

    /// Reads ahead until the buffer holds `count` elements, or the input ends.
    pub(super) fn fill(&mut self, tf: &Tf, count: u64) -> Out<()> {
        while (self.buffer.len() as u64) < count
            && let Some(element) = self.input(tf)?
        {
            if self.buffer.len().is_power_of_two() {
                tf.vm.reserve(self.buffer.len() as u64, size_of::<Array>() * 2)?;
            }
            self.buffer.push_back(element);
        }
        Ok(())
    }

    fn filter(&mut self, tf: &Tf, predicate: &Traced) -> Out<Option<Element>> {
        while let Some(element) = self.input(tf)? {
            if self.holds(tf, predicate, &element)? {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    pub(super) fn batch(
        &mut self,
        tf: &Tf,
        size: u64,
        drop_remainder: bool,
    ) -> Out<Option<Element>> {
        self.rows(tf, size, drop_remainder)?.map(|rows| stacked(&rows)).transpose()
    }

    /// The elements of the next batch.
    pub(super) fn rows(
        &mut self,
        tf: &Tf,
        size: u64,
        drop_remainder: bool,
    ) -> Out<Option<Vec<Element>>> {
        self.fill(tf, size)?;
        let rows: Vec<Element> = self.buffer.drain(..).collect();
        Ok(Some(rows)
            .filter(|rows| !rows.is_empty() && (!drop_remainder || rows.len() as u64 == size)))
    }

    fn unbatch(&mut self, tf: &Tf) -> Out<Option<Element>> {
        while self.buffer.is_empty()
            && let Some(batch) = self.input(tf)?
        {
            for row in 0..batch
                .first()
                .and_then(|array| array.shape().first().copied())
                .unwrap_or_default()
            {
                tf.vm.spend(1)?;
                self.buffer
                    .push_back(batch.iter().map(|array| array.row(row)).collect::<Result<_, _>>()?);
            }
        }
        Ok(self.buffer.pop_front())
    }

    fn shuffle(&mut self, tf: &Tf, buffer: u64) -> Out<Option<Element>> {
        self.fill(tf, buffer.max(1))?;
        // Drawn as a `u32`, so that 32-bit and 64-bit machines shuffle alike.
        let draw = |rng: &mut Pcg32| rng.random_range(0..self.buffer.len().max(1) as u32);
        let index = self.rng.as_mut().map_or_else(|| tf.with_rng(draw), draw);
        Ok(self.buffer.swap_remove_back(index as usize))
    }

    fn repeat(&mut self, tf: &Tf, times: Option<u64>) -> Out<Option<Element>> {
        for _ in 0..2 {
            if times.is_some_and(|times| self.position >= times) {
                break;
            }
            if let Some(element) = self.input(tf)? {
                return Ok(Some(element));
            }
            self.position += 1;
            self.inputs = Stream::bound(&self.dataset, &self.bindings).inputs;
        }
        Ok(None)
    }
}

/// Each leaf's arrays, one for each row.
pub(super) fn columns(rows: &[Element]) -> impl Iterator<Item = Vec<Array>> {
    let leaves = rows.first().map_or(0, Vec::len);
    (0..leaves).map(|leaf| rows.iter().filter_map(|row| row.get(leaf).cloned()).collect())
}

pub(super) fn stacked(rows: &[Element]) -> Out<Element> {
    let stack = |(leaf, column): (usize, Vec<Array>)| {
        if let Some(odd) = column.iter().position(|array| array.shape() != column[0].shape()) {
            let [first, other] = [0, odd].map(|at| core_shape(&Shape::known(column[at].shape())));
            return Err(invalid_argument(format!(
                "Cannot batch tensors with different shapes in component {leaf}. First element \
                 had shape {first} and element {odd} had shape {other}."
            )));
        }
        Ok(Array::from_rows(&column)?)
    };
    columns(rows).enumerate().map(stack).collect()
}
