//! `tf.data`. A dataset is a description, which is all that a check needs; a run opens a
//! [`Stream`] on it.

mod cursor;
mod folds;
mod generator;
mod iterator;
mod nested;
mod options;
mod packing;
mod padding;
mod pipeline;
mod records;
mod selection;
mod sources;
mod stream;
mod transforms;

use std::rc::Rc;

use tpulab_python::{
    ClassDef, Member, ModuleDef, Payload, Signal, Span, Value, exceptions::TYPE_ERROR, function,
};
use tpulab_tensor::{Array, DType, Tensor};

pub(crate) use cursor::{Cursor, DISTRIBUTED_ITERATOR, Source, iterator_part};
pub(crate) use packing::aligned as leaves_like;
pub use stream::Stream;
pub use tpulab_events::Length;

use crate::{Nest, Out, Tf, Traced, getter, lost, raise, tf};

/// Streams nest as deep as the pipeline is long.
const MAX_STAGES: usize = 200;

pub struct Dataset {
    /// Tensors without data, like those of each element.
    pub element: Nest<Tensor>,
    pub length: Length,
    stage: Stage,
    inputs: Vec<Rc<Dataset>>,
    depth: usize,
    /// `None` for one that Keras makes of arrays.
    made_at: Option<Span>,
    /// A local path that its elements name or come from.
    local_path: Option<String>,
    /// The ragged tensor that it is sliced from.
    ragged_at: Option<Span>,
    /// How a run reads it, unless its stage says.
    reader: Option<stream::Reader>,
    /// The tensors and functions that its reader uses.
    operands: Vec<Tensor>,
    functions: Vec<Rc<Traced>>,
    /// The name that it prints under, unless its stage says.
    class: Option<&'static str>,
}

impl Payload for Dataset {}

enum Stage {
    Slices(Vec<Tensor>),
    Single(Vec<Tensor>),
    Range(tpulab_python::Range),
    Map(Traced),
    Filter(Traced),
    Batch {
        size: u64,
        drop_remainder: bool,
    },
    Unbatch,
    Shuffle {
        buffer: u64,
        seed: Option<u64>,
        /// How many passes have begun; `None` if all have one order.
        passes: Option<std::cell::Cell<u64>>,
    },
    Repeat(Option<u64>),
    Take(u64),
    Skip(u64),
    Cache(std::cell::OnceCell<Rc<Vec<Vec<Array>>>>),
    Zip,
    Concatenate,
    /// Python code makes the elements.
    Python,
    /// The records of files.
    Records,
    /// It gives its input's elements as they are.
    Unchanged,
    /// The rules know nothing of it. It names what a run lacks, if it has no reader.
    Other(&'static str),
}

static DATASET: ClassDef = ClassDef::new(
    "tensorflow.data",
    "Dataset",
    &[
        sources::METHODS,
        records::METHODS,
        transforms::METHODS,
        generator::METHODS,
        nested::METHODS,
        padding::METHODS,
        selection::METHODS,
        folds::METHODS,
        &[
            getter!("element_spec", |tf, this| element_spec(tf, &*this.to::<Rc<Dataset>>()?)),
            Member::run_only(&[
                tf!("__repr__(self)", async repr),
                tf!("__getitem__(self, index)", |_, _| Err(raise(
                    &TYPE_ERROR,
                    "'Dataset' object is not subscriptable"
                ))),
            ]),
            tf!("__iter__(self)", |tf, args| args.this::<Dataset>()?.iterator(
                tf,
                &cursor::OWNED_ITERATOR,
                Box::new(|tf, tensor| Ok(tf.wrap(tensor.clone())))
            )),
            tf!("as_numpy_iterator(self)", |tf, args| {
                args.this::<Dataset>()?.iterator(
                    tf,
                    &cursor::NUMPY_ITERATOR,
                    Box::new(|tf, tensor| {
                        Ok(tpulab_numpy::array_or_scalar(&tf.vm, tensor.clone()))
                    }),
                )
            }),
            tf!("cardinality(self)", cardinality),
            function!("__bool__(self)", |_, _| Ok(true.into())),
            tf!("__len__(self)", |_, args| match args.this::<Dataset>()?.length {
                Length::Known(count) => Ok(count.into()),
                Length::Endless => Err(raise(&TYPE_ERROR, "The dataset is infinite.")),
                Length::Unknown => Err(raise(&TYPE_ERROR, "The dataset length is unknown.")),
                Length::Opaque => Err(lost()),
            }),
        ],
    ],
);

static CONSTANTS: &[Member] = &[
    Member::Constant("AUTOTUNE", |_| Ok(Value::Int(-1))),
    Member::Constant("INFINITE_CARDINALITY", |_| Ok(Value::Int(-1))),
    Member::Constant("UNKNOWN_CARDINALITY", |_| Ok(Value::Int(-2))),
];

pub(crate) static DATA: ModuleDef = ModuleDef {
    name: "tensorflow.data",
    members: &[
        CONSTANTS,
        records::READERS,
        &[
            Member::Class(&DATASET),
            Member::Class(&options::OPTIONS),
            Member::Module("experimental", &EXPERIMENTAL),
        ],
    ],
};

static EXPERIMENTAL: ModuleDef = ModuleDef {
    name: "tensorflow.data.experimental",
    members: &[
        CONSTANTS,
        options::POLICIES,
        selection::EXPERIMENTAL,
        &[tpulab_python::composed!(crate::composed::TABLES)],
        &[tf!("cardinality(dataset)", cardinality)],
    ],
};

fn element_spec(tf: &Tf, dataset: &Dataset) -> Out<Value> {
    dataset.element.to_value(&tf.vm, |like| packing::spec_value(tf, like))
}

async fn repr(tf: &Tf, args: &tpulab_python::Args) -> Out<Value> {
    let dataset = args.this::<Dataset>()?;
    let class = dataset.class.unwrap_or(match dataset.stage {
        Stage::Slices(_) => "_TensorSliceDataset",
        Stage::Single(_) => "_TensorDataset",
        Stage::Range(_) => "_RangeDataset",
        Stage::Map(_) => "_MapDataset",
        Stage::Filter(_) => "_FilterDataset",
        Stage::Batch { .. } => "_BatchDataset",
        Stage::Unbatch => "_UnbatchDataset",
        Stage::Shuffle { .. } => "_ShuffleDataset",
        Stage::Repeat(_) => "_RepeatDataset",
        Stage::Take(_) => "_TakeDataset",
        Stage::Skip(_) => "_SkipDataset",
        Stage::Cache(_) => "CacheDataset",
        Stage::Zip => "_ZipDataset",
        Stage::Concatenate => "_ConcatenateDataset",
        Stage::Unchanged => "_PrefetchDataset",
        Stage::Python | Stage::Records | Stage::Other(_) => "_FlatMapDataset",
    });
    Ok(format!("<{class} element_spec={}>", tf.vm.repr(&element_spec(tf, &dataset)?).await?).into())
}

fn cardinality(tf: &Tf, args: &tpulab_python::Args) -> Out<Value> {
    let count = match args.this::<Dataset>()?.length {
        Length::Known(count) => count as f64,
        Length::Endless => -1.0,
        Length::Unknown => -2.0,
        Length::Opaque => return Err(lost()),
    };
    Ok(tf.wrap(tf.scalar(DType::I64, count)))
}

impl Dataset {
    fn new(
        stage: Stage,
        inputs: Vec<Rc<Dataset>>,
        element: Nest<Tensor>,
        length: Length,
    ) -> Out<Dataset> {
        let depth = inputs.iter().map(|input| input.depth).sum::<usize>() + 1;
        if depth > MAX_STAGES {
            return Err(
                Signal::Limit(format!("a dataset has more than {MAX_STAGES} stages")).into()
            );
        }
        Ok(Dataset { stage, inputs, element, length, depth, ..Dataset::unknown(&Value::None) })
    }

    fn named(self, class: &'static str) -> Dataset {
        Dataset { class: Some(class), ..self }
    }

    pub fn into_value(self, tf: &Tf) -> Value {
        tf.vm.object(&DATASET, Dataset { made_at: Some(tf.span()), ..self })
    }

    /// A dataset that a check cannot see into.
    pub fn unknown(source: &Value) -> Dataset {
        Dataset {
            element: Nest::Unknown(source.clone()),
            length: Length::Opaque,
            stage: Stage::Other("this dataset"),
            inputs: Vec::new(),
            depth: 1,
            made_at: None,
            local_path: None,
            ragged_at: None,
            reader: None,
            operands: Vec::new(),
            functions: Vec::new(),
            class: None,
        }
    }

    /// One whose elements come from Python code, made at `made_at`, that a check does not follow.
    pub fn of_python(source: &Value, made_at: Span) -> Dataset {
        Dataset { stage: Stage::Python, made_at: Some(made_at), ..Dataset::unknown(source) }
    }
}
