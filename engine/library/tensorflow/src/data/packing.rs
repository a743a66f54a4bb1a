//! Elements as the program sees them, and the functions that it applies to them.
//!
//! A stream carries only arrays. In a run, a window or a row of a ragged tensor travels through it
//! packed into a string, as it does into a variant in TensorFlow.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;
use tpulab_python::{Args, Call, ClassDef, Dict, Native, Payload, Value, type_error};
use tpulab_tensor::{Array, DType, Shape, Spec, Tensor};

use super::{Dataset, Length, Stage};
use crate::{
    Nest, Out, Tf, Traced, kernel::bytes_of, lacks, proto::tensor::decode_all, ragged, tf,
    tf_native,
};

#[derive(Clone)]
pub(super) enum Packed {
    /// A dataset of tensors like this one.
    Window(Tensor),
    /// A row of a ragged tensor, with this spec.
    Row(Spec),
}

/// What the tensors with these ids hold.
#[derive(Default)]
struct Packings(RefCell<FxHashMap<u64, Packed>>);

pub(super) fn packing_of(tf: &Tf, like: &Tensor) -> Option<Packed> {
    let may_be_packed = !tf.is_check() && like.dtype() == Some(DType::String);
    may_be_packed.then(|| tf.vm.extension(Packings::default).0.borrow().get(&like.id()).cloned())?
}

pub(super) fn mark(tf: &Tf, tensor: Tensor, packed: Option<Packed>) -> Tensor {
    if let Some(packed) = packed {
        tf.vm.extension(Packings::default).0.borrow_mut().insert(tensor.id(), packed);
    }
    tensor
}

pub(super) fn is_packed(tf: &Tf, element: &Nest<Tensor>) -> bool {
    element.leaves().into_iter().any(|like| packing_of(tf, like).is_some())
}

/// A tensor without data that holds what `like` does, in another shape.
pub(super) fn reshaped(tf: &Tf, like: &Tensor, shape: Shape) -> Tensor {
    mark(tf, tf.abstract_like(like, shape), packing_of(tf, like))
}

/// A leaf as a stream carries it.
pub(super) fn pack(tf: &Tf, leaf: &Value) -> Out<Tensor> {
    if let Some(padded) = ragged::padded_like(leaf) {
        return Ok(padded);
    }
    match ragged::Ragged::of(leaf).filter(|_| !tf.is_check()) {
        Some(ragged) => {
            let (rows, spec) = ragged.packed_rows(tf)?;
            Ok(mark(tf, rows, Some(Packed::Row(spec))))
        }
        None => tf.tensor(leaf),
    }
}

/// The Python value of an element that looks like `like`.
pub(super) fn unpack(
    tf: &Tf,
    like: &Nest<Tensor>,
    tensors: Vec<Tensor>,
    present: &dyn Fn(&Tf, &Tensor) -> Out<Value>,
) -> Out<Value> {
    let mut tensors = tensors.into_iter();
    like.to_value(&tf.vm, |like| {
        let tensor = tensors.next().ok_or_else(crate::lost)?;
        match packing_of(tf, like) {
            None => present(tf, &tensor),
            Some(Packed::Window(like)) => Ok(window(tf, tensor, like)?.into_value(tf)),
            Some(Packed::Row(spec)) if tensor.rank() == Some(0) => {
                present(tf, &ragged::unpacked_row(tf, &tensor, spec)?)
            }
            Some(Packed::Row(spec)) => {
                Ok(ragged::Ragged::from_packed_rows(tf, &tensor, &spec)?.into_value(tf))
            }
        }
    })
}

pub(super) fn wrapped(tf: &Tf, like: &Nest<Tensor>, tensors: Vec<Tensor>) -> Out<Value> {
    unpack(tf, like, tensors, &|tf, tensor| Ok(tf.wrap(tensor.clone())))
}

fn window(tf: &Tf, packed: Tensor, like: Tensor) -> Out<Dataset> {
    if packed.rank() != Some(0) {
        return Err(lacks("a batch of windows"));
    }
    let contents = |packed: &Array| decode_all(&bytes_of(packed)?);
    let count = packed.known_value().map(contents).transpose()?.map(|rows| rows.len() as u64);
    let element = Nest::Leaf(reshaped(tf, &like, like.shape().clone()));
    let dataset = Dataset::new(
        Stage::Other("a window"),
        Vec::new(),
        element,
        count.map_or(Length::Unknown, Length::Known),
    )?;
    Ok(Dataset { operands: vec![packed.clone()], ..dataset }.named("_VariantDataset").read_by(
        move |_, stream, rows: &mut Vec<Array>| {
            if stream.position == 0 {
                *rows = contents(&stream.value(&packed)?)?;
            }
            Ok(rows.get(stream.position as usize).map(|row| vec![row.clone()]))
        },
    ))
}

static COMPOSITE_SPEC: ClassDef = ClassDef::new(
    "tensorflow",
    "TypeSpec",
    &[&[tf!("__repr__(self)", |tf, args| Ok(tf.vm.plain_attr(&args[0], "_text")?))]],
);

pub(super) fn spec_value(tf: &Tf, like: &Tensor) -> Out<Value> {
    let Some(packed) = packing_of(tf, like) else { return Ok(tf.spec_value(like.spec().clone())) };
    let repr = |value: Value| tf.vm.run_now(tf.vm.repr(&value));
    let text = match packed {
        Packed::Window(like) => {
            format!("DatasetSpec({}, TensorShape([]))", repr(spec_value(tf, &like)?)?)
        }
        Packed::Row(row) => {
            let outer = like.shape().dims().unwrap_or_default();
            let shape = repr(
                tf.shape_value([outer, row.shape.dims().unwrap_or_default()].concat().into()),
            )?;
            format!(
                "RaggedTensorSpec({shape}, tf.{}, {}, tf.int64)",
                row.dtype.ok_or_else(crate::lost)?,
                outer.len()
            )
        }
    };
    Ok(tf.vm.object_with(&COMPOSITE_SPEC, [("_text", text.into())]))
}

/// The value, if it is an integer that a run's graph has yet to compute.
pub(super) fn graph_integer(tf: &Tf, value: &Value) -> Out<Option<Tensor>> {
    let tensor = (!tf.is_check() && tf.is_tensor(value)).then(|| tf.tensor(value)).transpose()?;
    Ok(tensor.filter(|tensor| tensor.known_value().is_none()))
}

/// The parts of `value` that stand where `like` has leaves. Dicts are matched by key.
pub(crate) fn aligned<T>(like: &Nest<T>, value: &Value) -> Out<Vec<Value>> {
    let mismatch = || type_error("The two structures don't have the same nested structure.");
    let parts = match like {
        Nest::Leaf(_) => return Ok(vec![value.clone()]),
        Nest::None | Nest::Unknown(_) => Vec::new(),
        Nest::Tuple(..) | Nest::List(_) => value.to::<Vec<Value>>().map_err(|_| mismatch())?,
        Nest::Dict(entries) => {
            let given = value
                .to::<Dict>()
                .ok()
                .filter(|given| given.count().is_ok_and(|count| count == entries.len()))
                .ok_or_else(mismatch)?;
            entries
                .iter()
                .map(|(key, _)| given.get(key)?.ok_or_else(mismatch))
                .collect::<Result<_, _>>()?
        }
    };
    if parts.len() != like.children().len() {
        return Err(mismatch().into());
    }
    let leaves = like.children().into_iter().zip(&parts).map(|(like, part)| aligned(like, part));
    Ok(leaves.collect::<Out<Vec<_>>>()?.concat())
}

/// The call of a function on these arguments. A lone tuple is spread out.
pub(super) fn call_on(likes: &[&Nest<Tensor>], arguments: Vec<Value>) -> Out<Call> {
    Ok(match (likes, &arguments[..]) {
        ([Nest::Tuple(_, None)], [element]) => Call::new(element.to::<Vec<Value>>()?),
        ([Nest::Unknown(_)], _) => Call { has_unknown_extras: true, ..Call::default() },
        _ => Call::new(arguments),
    })
}

/// The call on tensors without data, which is all that a check needs.
pub(super) fn call_on_likes(tf: &Tf, likes: &[&Nest<Tensor>]) -> Out<Call> {
    let wrap = |like: &&Nest<Tensor>| like.to_value(&tf.vm, |like| Ok(tf.wrap(like.clone())));
    call_on(likes, likes.iter().map(wrap).collect::<Out<_>>()?)
}

/// Picks the tensors that a graph is to give from what its function returned.
type Finish = Box<dyn Fn(&Tf, Value) -> Out<Vec<Tensor>>>;

/// Stands between a graph's flat tensors and a function of elements.
struct Adapter {
    function: Value,
    likes: Vec<Nest<Tensor>>,
    finish: Finish,
}

impl Payload for Adapter {}

static ADAPTER: ClassDef = ClassDef::new("tensorflow.data", "StructuredFunction", &[]);
static ADAPT: Native = tf_native!("wrapped_fn(self, *tensors)", async adapt);

async fn adapt(tf: &Tf, args: &Args) -> Out<Value> {
    let adapter = args.this::<Adapter>()?;
    let mut tensors = args.rest()?.iter().map(|tensor| tf.tensor(tensor));
    let mut argument = |like: &Nest<Tensor>| {
        wrapped(tf, like, tensors.by_ref().take(like.leaves().len()).collect::<Out<_>>()?)
    };
    let arguments = adapter.likes.iter().map(&mut argument).collect::<Out<_>>()?;
    let call = call_on(&Vec::from_iter(&adapter.likes), arguments)?;
    let outputs = (adapter.finish)(tf, tf.vm.invoke(&adapter.function, call).await?)?;
    Ok(Value::tuple(outputs.into_iter().map(|output| tf.wrap(output))))
}

/// A dataset's functions always run on the host.
async fn trace_on_host(tf: &Tf, function: &Value, call: Call) -> Out<Traced> {
    // In a run, one that is traced inside another may use that one's tensors.
    let _eager = (tf.is_check() || !tf.is_tracing()).then(|| tf.eagerly());
    let outer_numerics = tf.set_device_numerics(false);
    let traced = tf.trace(function, call).await;
    tf.set_device_numerics(outer_numerics);
    traced
}

/// In a run, traces a function of elements like `likes` to a graph of what `finish` picks.
pub(super) async fn trace_with(
    tf: &Tf,
    function: &Value,
    likes: &[&Nest<Tensor>],
    finish: impl Fn(&Tf, Value) -> Out<Vec<Tensor>> + 'static,
) -> Out<Traced> {
    let tensors = likes.iter().flat_map(|like| like.leaves()).map(|like| tf.wrap(like.clone()));
    let call = Call::new(Vec::from_iter(tensors));
    let likes = likes.iter().map(|&like| like.clone()).collect();
    let adapter = tf
        .vm
        .object(&ADAPTER, Adapter { function: function.clone(), likes, finish: Box::new(finish) });
    trace_on_host(tf, &Value::method(adapter, Value::Native(&ADAPT)), call).await
}

/// What a function returned, as an element. Only the outermost list is a structure.
pub(super) fn element_of(tf: &Tf, returned: &Value) -> Out<Nest<Tensor>> {
    let returned = if let Value::List(list) = returned {
        Value::tuple(list.values()?)
    } else {
        returned.clone()
    };
    Nest::of_data(&tf.vm, &returned)?.map(|leaf| match leaf.payload::<Dataset>() {
        Some(_) => Err(lacks("a dataset as the result of `map`")),
        None => pack(tf, leaf),
    })
}

pub(super) fn without_data(tf: &Tf, element: &Nest<Tensor>) -> Out<Nest<Tensor>> {
    element.map(|tensor| Ok(reshaped(tf, tensor, tensor.shape().clone())))
}

/// Traces a function from elements to an element, and gives what that looks like.
pub(super) async fn trace(
    tf: &Tf,
    function: &Value,
    likes: &[&Nest<Tensor>],
) -> Out<(Traced, Nest<Tensor>)> {
    if tf.is_check() {
        let traced = trace_on_host(tf, function, call_on_likes(tf, likes)?).await?;
        let outputs = traced
            .graph
            .outputs()
            .iter()
            .map(|output| tf.abstract_like(output, output.shape().clone()));
        let element = match Nest::of(&tf.vm, &traced.pack(tf, outputs.collect())?)? {
            Nest::List(items) => Nest::tuple(items),
            other => other,
        };
        return Ok((traced, element.map(|leaf| tf.tensor(leaf))?));
    }
    let result = Rc::new(RefCell::new(Nest::None));
    let noted = result.clone();
    let finish = move |tf: &Tf, returned: Value| {
        let element = element_of(tf, &returned)?;
        noted.replace(without_data(tf, &element)?);
        Ok(element.leaves().into_iter().cloned().collect())
    };
    let traced = trace_with(tf, function, likes, finish).await?;
    Ok((traced, result.replace(Nest::None)))
}
