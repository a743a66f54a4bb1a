//! A run's iterators over datasets. Each is known to graphs by a number, so that one trace serves
//! every iterator over like elements.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use rustc_hash::FxHashMap;
use tpulab_python::{Args, ClassDef, Member, Payload, Signal, Value, exceptions::STOP_ITERATION};
use tpulab_tensor::{Array, DType, Dim, Index, Shape, Spec, Tensor};

use super::{Dataset, Stream, iterator::Present, packing};
use crate::{
    Fault, Out, Tf, errors, invalid_argument,
    kernel::data_of,
    lacks, lost,
    parts::{Layout, Part},
    raise, tf,
};

/// Hears the batch sizes of each step.
type OnStep = Box<dyn Fn(&Tf, Vec<u64>)>;

/// How an iterator reads and shows a dataset.
pub(crate) struct Source {
    pub(crate) class: &'static ClassDef,
    pub(crate) dataset: Rc<Dataset>,
    pub(crate) present: Present,
    /// So many elements make one step, if each replica gets its own.
    pub(crate) replicas: Option<usize>,
    /// Is told how many rows each element of a step has.
    pub(crate) on_step: Option<OnStep>,
}

/// One reading of a dataset.
struct Pass {
    source: Rc<Source>,
    stream: RefCell<Stream>,
    /// The step that was read to see whether there is one.
    ahead: RefCell<Option<Vec<Tensor>>>,
}

#[derive(Default)]
struct Passes {
    by_number: RefCell<FxHashMap<i64, Weak<Pass>>>,
    count: Cell<i64>,
}

#[derive(Clone)]
pub(crate) struct Cursor {
    source: Rc<Source>,
    number: Tensor,
    /// `None` while only a graph knows the number.
    pass: Option<Rc<Pass>>,
}

impl Payload for Cursor {}

static ITERATION: &[Member] = &[
    tf!("__iter__(self)", |_, args| Ok(args[0].clone())),
    tf!("__next__(self)", |tf, args| args.this::<Cursor>()?.next(tf).map_err(
        |fault| match fault {
            Fault::Signal(Signal::Error(class, text))
                if std::ptr::eq(class, &errors::OUT_OF_RANGE) && text == END =>
            {
                Signal::Raise(tf.vm.exception(&STOP_ITERATION, Vec::new())).into()
            }
            other => other,
        }
    )),
    Member::Alias("next", "__next__"),
];

static OF_TENSORS: &[Member] = &[
    tf!("get_next(self)", |tf, args| args.this::<Cursor>()?.next(tf)),
    tf!("get_next_as_optional(self)", next_as_optional),
];

pub(super) static OWNED_ITERATOR: ClassDef = ClassDef::new(
    "tensorflow.data",
    "OwnedIterator",
    &[
        ITERATION,
        OF_TENSORS,
        &[crate::getter!("element_spec", |tf, this| super::element_spec(
            tf,
            &this.to::<Rc<Cursor>>()?.source.dataset
        ))],
    ],
);
pub(super) static NUMPY_ITERATOR: ClassDef =
    ClassDef::new("tensorflow.data", "NumpyIterator", &[ITERATION]);
pub(crate) static DISTRIBUTED_ITERATOR: ClassDef =
    ClassDef::new("tensorflow.distribute", "DistributedIterator", &[ITERATION, OF_TENSORS]);

static OPTIONAL: ClassDef = ClassDef::new(
    "tensorflow.experimental",
    "Optional",
    &[&[
        tf!("has_value(self, name=None)", |tf, args| Ok(tf
            .vm
            .plain_attr(&args[0], "_has_value")?)),
        tf!("get_value(self, name=None)", |tf, args| {
            tf.assert(
                &tf.tensor(&tf.vm.plain_attr(&args[0], "_has_value")?)?,
                "The given optional does not have a value.",
            )?;
            Ok(tf.vm.plain_attr(&args[0], "_value")?)
        }),
    ]],
);

const END: &str = "End of sequence";

pub(crate) fn iterator_part(value: &Value) -> Option<Part> {
    let cursor = value.payload::<Cursor>().filter(|cursor| cursor.is_for_graphs())?;
    Some(Part::Composite(cursor.source.clone(), cursor.number.clone()))
}

impl Layout for Source {
    fn key(&self) -> String {
        let specs = self
            .dataset
            .element
            .leaves()
            .into_iter()
            .map(|like| format!("{:?}{}", like.dtype(), like.shape()));
        format!(
            "{} {:?} {} {}",
            self.class.name,
            self.replicas,
            structure(&self.dataset.element),
            String::from_iter(specs)
        )
    }

    fn around(self: Rc<Self>, tf: &Tf, number: Tensor) -> Out<Value> {
        let pass = number.data().map(|number| pass_of(tf, number)).transpose()?;
        Ok(tf.vm.object(self.class, Cursor { source: self, number, pass }))
    }
}

fn structure(element: &crate::Nest<Tensor>) -> String {
    let keys = if let crate::Nest::Dict(entries) = element { &entries[..] } else { &[] };
    let keys = String::from_iter(keys.iter().map(|(key, _)| format!("{:?}", key.as_str())));
    format!("{keys}({})", String::from_iter(element.children().into_iter().map(structure)))
}

fn pass_of(tf: &Tf, number: &Array) -> Out<Rc<Pass>> {
    let passes = tf.vm.extension(Passes::default);
    let pass =
        number.item_i64().and_then(|number| passes.by_number.borrow().get(&number)?.upgrade());
    pass.ok_or_else(|| lacks("an iterator that outlives the call of the function that made it"))
}

impl Source {
    /// A new iterator. In a graph, each run makes one.
    pub(crate) fn open(self, tf: &Tf) -> Out<Value> {
        let source = Rc::new(self);
        let used = source.dataset.stages().into_iter().flat_map(Dataset::used_tensors);
        let used =
            Vec::from_iter(used.filter(|tensor| tensor.is_symbolic() && tf.is_in_scope(tensor)));
        let (ids, own, newest) =
            (Vec::from_iter(used.iter().map(Tensor::id)), source.clone(), Rc::new(Cell::new(None)));
        let kept = newest.clone();
        let begin = move |tf: &Tf, values: &[Array]| {
            let bindings = Rc::new(ids.iter().copied().zip(values.iter().cloned()).collect());
            let stream = Stream::bound(&own.dataset, &bindings).into();
            let pass = Rc::new(Pass { source: own.clone(), stream, ahead: RefCell::default() });
            let passes = tf.vm.extension(Passes::default);
            let (number, mut all) =
                (passes.count.replace(passes.count.get() + 1), passes.by_number.borrow_mut());
            if all.len().is_power_of_two() {
                all.retain(|_, pass| pass.strong_count() > 0);
            }
            all.insert(number, Rc::downgrade(&pass));
            kept.set(Some(pass));
            Ok(vec![Array::scalar_i64(DType::I64, number)])
        };
        let spec = Spec::new(DType::I64, Shape::scalar());
        let number =
            tf.stateful_kernel("MakeIterator", &Vec::from_iter(&used), vec![spec], begin)?.pop();
        let iterator = source.around(tf, number.ok_or_else(lost)?);
        drop(newest);
        iterator
    }

    /// Of the tensors of one step: each element's in turn.
    fn specs(&self) -> Vec<Spec> {
        let leaves = self.dataset.element.leaves();
        (0..self.replicas.unwrap_or(1))
            .flat_map(|_| leaves.iter().map(|like| like.spec().clone()))
            .collect()
    }

    fn value(&self, tf: &Tf, tensors: Vec<Tensor>) -> Out<Value> {
        let element = &self.dataset.element;
        let placed = |(tensor, like): (Tensor, &&Tensor)| match tensor.is_symbolic() {
            true => Ok(tf.at(tpulab_events::span_of(like.dtype_origin())).identity(&tensor)?),
            false => Out::Ok(tensor),
        };
        let leaves = element.leaves();
        let tensors =
            tensors.into_iter().zip(leaves.iter().cycle()).map(placed).collect::<Out<Vec<_>>>()?;
        if self.replicas.is_none() {
            return packing::unpack(tf, element, tensors, &self.present);
        }
        let across = |leaf: usize| {
            tf.per_replica(tensors.iter().skip(leaf).step_by(leaves.len()).cloned().collect())
        };
        element.pack((0..leaves.len()).map(across))?.into_value(&tf.vm)
    }
}

impl Pass {
    fn has_next(&self, tf: &Tf) -> Out<bool> {
        let step = self.ahead.take().map_or_else(|| self.read(tf), |step| Ok(Some(step)))?;
        let has_next = step.is_some();
        self.ahead.replace(step);
        Ok(has_next)
    }

    fn next(&self, tf: &Tf) -> Out<Vec<Tensor>> {
        self.has_next(tf)?;
        let step = self.ahead.take().ok_or_else(|| raise(&errors::OUT_OF_RANGE, END))?;
        if let Some(on_step) = &self.source.on_step {
            let firsts = step.iter().step_by(self.source.dataset.element.leaves().len().max(1));
            on_step(
                tf,
                firsts.filter_map(|it| Some(it.shape().dims()?.first()?.known()? as u64)).collect(),
            );
        }
        Ok(step)
    }

    /// Replicas that find no element get an empty batch, unless the shapes rule that out.
    fn read(&self, tf: &Tf) -> Out<Option<Vec<Tensor>>> {
        let mut stream = self
            .stream
            .try_borrow_mut()
            .map_err(|_| invalid_argument("The iterator is already running."))?;
        let Some(first) = stream.next_tensors(tf)? else { return Ok(None) };
        let (mut step, leaves) = (first.clone(), self.source.dataset.element.leaves());
        for _ in 1..self.source.replicas.unwrap_or(1) {
            match stream.next_tensors(tf)? {
                Some(element) => step.extend(element),
                None if leaves.iter().all(|like| like.shape().is_fully_known()) => return Ok(None),
                None => {
                    let _eager = tf.eagerly();
                    for tensor in &first {
                        step.push(tf.slice(tensor, &[Index::range(None, Some(0), None)])?);
                    }
                }
            }
        }
        Ok(Some(step))
    }
}

impl Cursor {
    pub(crate) fn is_for_graphs(&self) -> bool {
        !std::ptr::eq(self.source.class, &NUMPY_ITERATOR)
    }

    /// Does `work` on the pass: now, or each time that the graph runs.
    fn apply(
        &self,
        tf: &Tf,
        op: &'static str,
        specs: Vec<Spec>,
        work: impl Fn(&Tf, &Pass) -> Out<Vec<Tensor>> + 'static,
    ) -> Out<Vec<Tensor>> {
        let own = self.pass.clone();
        if let Some(pass) = own.as_ref().filter(|_| !tf.is_tracing() || !self.is_for_graphs()) {
            return work(tf, pass);
        }
        tf.stateful_kernel(op, &[&self.number], specs, move |tf, inputs| {
            let pass =
                own.clone().map_or_else(|| pass_of(tf, inputs.first().ok_or_else(lost)?), Ok)?;
            work(tf, &pass)?.iter().map(data_of).collect()
        })
    }

    pub(crate) fn has_next(&self, tf: &Tf) -> Out<Tensor> {
        let look =
            |tf: &Tf, pass: &Pass| Ok(vec![tf.constant(Array::scalar_bool(pass.has_next(tf)?))]);
        self.apply(tf, "OptionalHasValue", vec![Spec::new(DType::Bool, Shape::scalar())], look)?
            .pop()
            .ok_or_else(lost)
    }

    pub(crate) fn next(&self, tf: &Tf) -> Out<Value> {
        let step =
            self.apply(tf, "IteratorGetNext", self.source.specs(), |tf, pass| pass.next(tf))?;
        self.source.value(tf, step)
    }
}

fn next_as_optional(tf: &Tf, args: &Args) -> Out<Value> {
    let cursor = args.this::<Cursor>()?;
    let has_value = tf.wrap(cursor.has_next(tf)?);
    let next_or_zeros = |tf: &Tf, pass: &Pass| {
        let size = |dim: &Dim| dim.known().unwrap_or_default() as usize;
        let zeros = |spec: Spec| {
            let shape = Vec::from_iter(spec.shape.dims().unwrap_or_default().iter().map(size));
            tf.constant(Array::zeros(spec.dtype.unwrap_or(DType::F32), &shape))
        };
        if pass.has_next(tf)? {
            pass.next(tf)
        } else {
            Ok(pass.source.specs().into_iter().map(zeros).collect())
        }
    };
    let step =
        cursor.apply(tf, "IteratorGetNextAsOptional", cursor.source.specs(), next_or_zeros)?;
    Ok(tf.vm.object_with(
        &OPTIONAL,
        [("_has_value", has_value), ("_value", cursor.source.value(tf, step)?)],
    ))
}
