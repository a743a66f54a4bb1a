//! `tf.map_fn`, `tf.scan` and the folds in a run: a function applied to one row after another.

use tpulab_python::{Args, Call, Member, Value, value_error};
use tpulab_tensor::{DType, Dim, Index, Tensor};

use super::aligned;
use crate::{Nest, Out, Tf, kernel::dynamic, lacks, lost, ops::recorded::spliced, parts::Part, tf};

pub(super) static FOLDS: &[Member] = &[
    tf!(
        "scan(fn, elems, initializer=None, parallel_iterations=10, ~back_prop=True, \
         swap_memory=False, ~infer_shape=True, reverse=False, name=None)",
        async fold
    ),
    tf!("foldl(fn, elems, initializer=None, parallel_iterations=10, ~back_prop=True, \
        swap_memory=False, name=None)", async fold),
    tf!("foldr(fn, elems, initializer=None, parallel_iterations=10, ~back_prop=True, \
        swap_memory=False, name=None)", async fold),
];

/// Tensors with as many rows each.
struct Rows(Nest<Part>);

impl Rows {
    fn of(tf: &Tf, elements: &Value) -> Out<Rows> {
        let rows = Nest::of(&tf.vm, elements)?.map(|leaf| tf.tensor(leaf).map(Part::Tensor))?;
        match rows.tensors().first() {
            Some(first) if first.rank() != Some(0) => Ok(Rows(rows)),
            _ => {
                Err(value_error("Elements in elems must be 1+ dimensional Tensors, not scalars")
                    .into())
            }
        }
    }

    fn first(&self) -> Out<Tensor> {
        self.0.tensors().into_iter().next().ok_or_else(lost)
    }

    fn sliced(&self, tf: &Tf, index: Index) -> Out<Rows> {
        let slice = |all: &Tensor| Ok(tf.slice(all, std::slice::from_ref(&index))?);
        self.0.map(|part| part.map(slice)).map(Rows)
    }

    fn value(&self, tf: &Tf) -> Out<Value> {
        tf.assemble(&self.0, &mut self.0.tensors().into_iter())
    }
}

/// What the function gave for the last row, and for all of them, stacked.
type Results = (Option<Rows>, Rows);

pub(super) async fn map(tf: &Tf, args: &Args) -> Out<Value> {
    let rows = Rows::of(tf, &args["elems"])?;
    let (_, mapped) = go_through(tf, &args["fn"], &rows, None).await?;
    // `map_fn` must be told of results that differ from its input.
    let Some(declared) = args.find("fn_output_signature") else { return mapped.value(tf) };
    let declared = [declared, &args["dtype"]].into_iter().find(|given| !given.is_none());
    let dtype =
        |leaf: &Value| tf.spec(leaf).map(|spec| spec.dtype).or_else(|_| tf.dtype(leaf).map(Some));
    let expected = match declared {
        Some(declared) => {
            Nest::of(&tf.vm, declared)?.leaves().into_iter().map(dtype).collect::<Out<Vec<_>>>()?
        }
        None => rows.0.tensors().iter().map(Tensor::dtype).collect(),
    };
    let found = mapped.0.tensors();
    if found.len() != expected.len() {
        return Err(value_error("The two structures don't have the same nested structure.").into());
    }
    match expected.iter().zip(&found).find_map(|(a, b)| a.zip(b.dtype()).filter(|(a, b)| a != b)) {
        Some((ours, theirs)) => Err(crate::invalid_argument(format!(
            "TensorArray dtype is {ours} but Op is trying to write dtype {theirs}"
        ))),
        None => mapped.value(tf),
    }
}

async fn fold(tf: &Tf, args: &Args) -> Out<Value> {
    let is_reversed =
        args.callee() == "foldr" || args.find("reverse").is_some_and(|it| it.to().unwrap_or(false));
    let in_order = |rows: Rows| {
        if is_reversed { rows.sliced(tf, Index::range(None, None, Some(-1))) } else { Ok(rows) }
    };
    let all = in_order(Rows::of(tf, &args["elems"])?)?;
    let (initial, rows) = match &args["initializer"] {
        Value::None => {
            (all.sliced(tf, Index::at(0))?, all.sliced(tf, Index::range(Some(1), None, None))?)
        }
        given => (Rows(tf.disassemble(given, true)?), all),
    };
    let (last, mut each) =
        go_through(tf, &args["fn"], &rows, Some(Rows(initial.0.clone()))).await?;
    if args.callee() != "scan" {
        return last.ok_or_else(lost)?.value(tf);
    }
    if args["initializer"].is_none() {
        let mut firsts = initial.0.tensors().into_iter();
        let mut after_first = |rest: &Tensor| {
            let first = tf.expand_dims(&firsts.next().ok_or_else(lost)?, 0)?;
            Ok(tf.concat(&[first, rest.clone()], 0)?)
        };
        each = Rows(each.0.map(|part| part.map(&mut after_first))?);
    }
    in_order(each)?.value(tf)
}

/// With a `carried` value, the function takes that before the row, and gives the next.
async fn go_through(
    tf: &Tf,
    function: &Value,
    rows: &Rows,
    mut carried: Option<Rows>,
) -> Out<Results> {
    let count = rows.first()?.shape().dim(0).known();
    let Some(count @ 1..) = count.filter(|_| !tf.is_tracing()) else {
        return in_a_graph(tf, function, rows, carried).await;
    };
    let (mut like, mut all) = (Nest::None, Vec::new());
    for at in 0..count {
        let row = rows.sliced(tf, Index::at(at))?;
        let arguments =
            carried.iter().chain([&row]).map(|it| it.value(tf)).collect::<Out<Vec<_>>>()?;
        like = tf.disassemble(&tf.vm.call(function, arguments).await?, true)?;
        all.push(like.tensors());
        carried = carried.map(|_| Rows(like.clone()));
    }
    let mut leaves = 0..;
    let mut stacked = |_: &Tensor| {
        let leaf = leaves.next().unwrap_or_default();
        Ok(tf.stack(&Vec::from_iter(all.iter().filter_map(|row| row.get(leaf).cloned())), 0)?)
    };
    Ok((carried, Rows(like.map(|part| part.map(&mut stacked))?)))
}

/// The state of the loop is the count of laps, what is carried, and a list for each result.
async fn in_a_graph(tf: &Tf, function: &Value, rows: &Rows, carried: Option<Rows>) -> Out<Results> {
    let any_row =
        |all: &Tensor| Ok(tf.abstract_like(all, dynamic(&spliced(all.shape(), 0, 1, &[]))));
    let row = Rows(rows.0.map(|part| part.map(any_row))?);
    let arguments = carried.iter().chain([&row]).map(|it| it.value(tf)).collect::<Out<Vec<_>>>()?;
    let traced = tf.trace(function, Call::new(arguments)).await?;
    let (first, results) = (rows.first()?, traced.results.tensors());
    let count = tf.ensure_shape(
        &tf.slice(&tf.shape(&first, DType::I32)?, &[Index::at(0)])?,
        Vec::new().into(),
    )?;
    let initial = carried.as_ref().map(|it| it.0.tensors()).unwrap_or_default();
    if carried.is_some() && results.len() != initial.len() {
        return Err(value_error("The two structures don't have the same nested structure.").into());
    }
    if carried.as_ref().is_some_and(|it| {
        matches!(it.0, Nest::Dict(_)) && aligned(&traced.results, &it.0).is_none()
    }) {
        return Err(lacks("a fold whose function changes the structure of a dict"));
    }
    let (mut state, kept) = ([vec![tf.scalar(DType::I32, 0.0)], initial].concat(), results.len());
    let mut likes = state.clone();
    for result in &results {
        let list = tf.new_list(result.dtype().ok_or_else(lost)?, &count)?;
        likes.push(tf.abstract_like(&list, tpulab_tensor::Shape::Dynamic));
        state.push(list);
    }
    let lists_at = state.len() - kept;
    let test = tf.plain_graph(|| Ok(vec![tf.less(&tf.placeholders(&likes)?[0], &count)?]))?;
    let body = tf.plain_graph(|| {
        let entry = tf.placeholders(&likes)?;
        let row = rows.sliced(tf, Index::At(entry[0].clone().into()))?.0.tensors();
        let outputs = tf.call(&traced.graph, &[&entry[1..lists_at], &row[..]].concat())?;
        let mut exit = vec![tf.add(&entry[0], &tf.scalar(DType::I32, 1.0))?];
        exit.extend(outputs.iter().take(lists_at - 1).cloned());
        for (list, output) in entry[lists_at..].iter().zip(&outputs) {
            exit.push(tf.list_with(list, &entry[0], output, false)?);
        }
        Ok(exit)
    })?;
    let mut last = tf.while_loop(&test, &body, &state)?.into_iter().skip(1);
    let mut next = |_: &Tensor| last.next().ok_or_else(lost);
    let carried = carried.map(|it| it.0.map(|part| part.map(&mut next)).map(Rows)).transpose()?;
    let size = first.shape().dim(0).known().map_or(Dim::Dynamic, Dim::Known);
    let mut stacked = |result: &Tensor| {
        let stack = tf.list_of(&next(result)?, &tf.zeros_for(result))?;
        Ok(tf.ensure_shape(&stack, dynamic(&spliced(result.shape(), 0, 0, &[size])))?)
    };
    Ok((carried, Rows(traced.results.map(|part| part.map(&mut stacked))?)))
}
