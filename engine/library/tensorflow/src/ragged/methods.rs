//! How a run makes ragged tensors, reads them and prints them.

use tpulab_python::{Args, Member, Value, index_error, value_error};
use tpulab_tensor::{DType, Index, Tensor};

use super::rows::{Ragged, lengths_of, row_ids, splits_of};
use crate::{
    Out, Tf, getter, invalid_argument, kernel::data_of, lacks, ops::positions::usizes, tf,
    tf_native,
};

const MAX_LEVELS: usize = 32;

pub(super) static FUNCTIONS: &[Member] = &[
    tf!(
        "constant(pylist, dtype=None, ragged_rank=None, !inner_shape=None, name=None, \
         !row_splits_dtype=None)",
        constant
    ),
    tf!("stack(values, !axis=0, name=None)", |tf, args| {
        let rows = args
            .get::<Vec<Value>>("values")?
            .iter()
            .map(|row| Ragged::or_dense(tf, row))
            .collect::<Out<Vec<_>>>()?;
        Ok(Ragged::stacked(tf, &rows)?.into_value(tf))
    }),
    tf!("range(starts, limits=None, deltas=1, !dtype=None, name=None)", |tf, args| {
        let [starts, limits] =
            if args[1].is_none() { [&Value::Int(0), &args[0]] } else { [&args[0], &args[1]] };
        let bounds = tf.operands([starts, limits, &args[2]])?;
        let all = tf.reshape_to(&tf.add(&tf.add(&bounds[0], &bounds[1])?, &bounds[2])?, &[-1])?;
        let [starts, limits, deltas] =
            bounds.map(|bound| tf.unstack(&tf.broadcast_like(&bound, &all)?, 0, None));
        let row = |((start, limit), delta): ((Tensor, Tensor), Tensor)| {
            Ok(Ragged { values: tf.range(&start, &limit, &delta)?, splits: Vec::new() })
        };
        let rows =
            starts?.into_iter().zip(limits?).zip(deltas?).map(row).collect::<Out<Vec<_>>>()?;
        Ok(Ragged::stacked(tf, &rows)?.into_value(tf))
    }),
    tf!("map_flat_values(op, *args, **kwargs)", async map_flat_values),
];

pub(super) static METHODS: &[Member] = &[
    Member::Static(tf_native!(
        "from_row_splits(values, row_splits, name=None, validate=True)",
        |tf, args| { grouped(tf, &args[0], tf.cast(&tf.tensor(&args[1])?, DType::I64)?) }
    )),
    Member::Static(tf_native!(
        "from_row_lengths(values, row_lengths, name=None, validate=True)",
        |tf, args| {
            let ends = tf.cumsum(&tf.cast(&tf.tensor(&args[1])?, DType::I64)?, 0, false, false)?;
            grouped(tf, &args[0], tf.pad(&ends, &[(1, 0)], None)?)
        }
    )),
    Member::Static(tf_native!(
        "from_value_rowids(values, value_rowids, nrows=None, name=None, validate=True)",
        |tf, args| {
            let ids = usizes(&tf.array(&args[1])?)?;
            let rows = tf.allot(&[args
                .get::<Option<usize>>("nrows")?
                .unwrap_or(ids.last().map_or(0, |last| last + 1))])?;
            grouped(
                tf,
                &args[0],
                tf.constant(tf.tabulate(&[rows + 1], &mut |row| {
                    Ok(ids.partition_point(|&id| id < row[0]))
                })?),
            )
        }
    )),
    Member::Static(tf_native!(
        "from_tensor(tensor, lengths=None, padding=None, !ragged_rank=1, name=None)",
        from_tensor
    )),
    getter!("values", |tf, this| Ok(of(this)?.inner().into_value(tf))),
    getter!("flat_values", |tf, this| Ok(tf.wrap(of(this)?.values.clone()))),
    getter!("row_splits", |tf, this| Ok(tf.wrap(of(this)?.splits[0].clone()))),
    getter!("ragged_rank", |_, this| Ok(of(this)?.splits.len().into())),
    getter!("shape", |tf, this| Ok(tf.shape_value(of(this)?.shape()))),
    getter!("dtype", |tf, this| tf.known_dtype_value(of(this)?.values.dtype())),
    tf!("row_lengths(self, !axis=1, name=None)", |tf, args| Ok(
        tf.wrap(lengths_of(tf, &of(&args[0])?.splits[0])?)
    )),
    tf!("value_rowids(self, name=None)", |tf, args| Ok(
        tf.wrap(row_ids(tf, &of(&args[0])?.splits[0])?)
    )),
    tf!("nrows(self)", |tf, args| Ok(
        tf.wrap(tf.size(&lengths_of(tf, &of(&args[0])?.splits[0])?, DType::I64)?)
    )),
    tf!("bounding_shape(self)", |tf, args| Ok(
        tf.wrap(tf.shape(&dense(tf, &args[0], &Value::None, &[])?, DType::I64)?)
    )),
    tf!("with_flat_values(self, new_values)", |tf, args| Ok(of(&args[0])?
        .with_values(tf.tensor(&args[1])?)
        .into_value(tf))),
    tf!("to_tensor(self, default_value=None, name=None, shape=None)", |tf, args| {
        let sizes =
            if args["shape"].is_none() { Vec::new() } else { tf.vm.sequence(&args["shape"])? };
        let sizes = sizes.iter().map(Value::to).collect::<Result<Vec<_>, _>>()?;
        Ok(tf.wrap(dense(tf, &args[0], &args["default_value"], &sizes)?))
    }),
    tf!("to_list(self)", |tf, args| to_list(tf, &*of(&args[0])?)),
    tf!("__repr__(self)", |tf, args| Ok(format!(
        "<tf.RaggedTensor {}>",
        text(tf, &*of(&args[0])?)?
    )
    .into())),
    tf!("__iter__(self)", |tf, args| {
        Ok(Value::tuple(of(&args[0])?.rows(tf)?.into_iter().map(|row| row.into_value(tf)))
            .indexed_iterator())
    }),
    tf!("__getitem__(self, index)", |tf, args| {
        Ok(item(tf, &*of(&args[0])?, &tpulab_numpy::parse_index(&tf.vm, &args[1], &|_| None)?)?
            .into_value(tf))
    }),
];

fn of(value: &Value) -> Out<std::rc::Rc<Ragged>> {
    Ok(value.to()?)
}

fn dense(tf: &Tf, ragged: &Value, default: &Value, sizes: &[Option<usize>]) -> Out<Tensor> {
    let ragged = of(ragged)?;
    ragged.padded(tf, &tf.filler(default, &ragged.values)?, sizes)
}

fn grouped(tf: &Tf, values: &Value, splits: Tensor) -> Out<Value> {
    let values = Ragged::or_dense(tf, values)?;
    if let Some((ends, count)) = splits.known_value().zip(values.shape().dim(0).known()) {
        let ends = ends.i64s()?;
        if ends.first() != Some(&0) || ends.last() != Some(&count) || !ends.is_sorted() {
            return Err(invalid_argument(
                "Arguments to _from_row_partition do not form a valid RaggedTensor",
            ));
        }
    }
    Ok(values.grouped(splits).into_value(tf))
}

fn constant(tf: &Tf, args: &Args) -> Out<Value> {
    let items = |value: &Value| match value {
        Value::List(_) | Value::Tuple(_) | Value::Object(_) => tf.vm.sequence(value).ok(),
        _ => None,
    };
    let levels = args.get::<Option<usize>>("ragged_rank")?.unwrap_or(MAX_LEVELS).min(MAX_LEVELS);
    let (mut values, mut splits) = (tf.vm.sequence(&args[0])?, Vec::new());
    while splits.len() < levels && values.iter().any(|value| items(value).is_some()) {
        let rows = values.iter().map(items).collect::<Option<Vec<_>>>();
        let rows =
            rows.ok_or_else(|| value_error("all scalar values must have the same nesting depth"))?;
        tf.vm.reserve(rows.iter().map(|row| row.len() as u64).sum(), size_of::<Value>())?;
        splits.push(tf.constant(splits_of(rows.iter().map(Vec::len))?));
        values = rows.concat();
    }
    Ok(Ragged {
        values: tf.tensor_as(&Value::list(values), tf.optional_dtype(&args["dtype"])?)?,
        splits,
    }
    .into_value(tf))
}

fn from_tensor(tf: &Tf, args: &Args) -> Out<Value> {
    let whole = Ragged::or_dense(tf, &args[0])?;
    let lengths =
        (!args["lengths"].is_none()).then(|| usizes(&tf.array(&args["lengths"])?)).transpose()?;
    let trimmed = |(at, row): (usize, Ragged)| {
        let mut length = lengths.as_ref().and_then(|lengths| lengths.get(at).copied());
        if !args["padding"].is_none() {
            let is_kept =
                data_of(&tf.not_equal(&row.values, &tf.filler(&args["padding"], &row.values)?)?)?
                    .to_bool_vec()?;
            length = Some(is_kept.iter().rposition(|&is_kept| is_kept).map_or(0, |last| last + 1));
        }
        Ok(row.with_values(
            tf.slice(&row.values, &[Index::range(None, length.map(|length| length as i64), None)])?,
        ))
    };
    if whole.shape().rank() != Some(2) && !args["padding"].is_none() {
        return Err(lacks("the argument `padding` of `from_tensor` for anything but a matrix"));
    }
    Ok(Ragged::stacked(
        tf,
        &whole.rows(tf)?.into_iter().enumerate().map(trimmed).collect::<Out<Vec<_>>>()?,
    )?
    .into_value(tf))
}

async fn map_flat_values(tf: &Tf, args: &Args) -> Out<Value> {
    let (mut call, like) = (args.extra.clone(), args.extra.values().find_map(Ragged::of));
    for value in call.values_mut() {
        *value = Ragged::of(value).map_or(value.clone(), |ragged| tf.wrap(ragged.values.clone()));
    }
    let mapped = tf.vm.invoke(&args["op"], call).await?;
    let Some(like) = like else { return Ok(mapped) };
    Ok(like.with_values(tf.tensor(&mapped)?).into_value(tf))
}

fn to_list(tf: &Tf, ragged: &Ragged) -> Out<Value> {
    if ragged.splits.is_empty() {
        return Ok(tpulab_numpy::to_python(&tf.vm, &tf.constant(data_of(&ragged.values)?))?);
    }
    Ok(Value::list(ragged.rows(tf)?.iter().map(|row| to_list(tf, row)).collect::<Out<Vec<_>>>()?))
}

fn text(tf: &Tf, ragged: &Ragged) -> Out<String> {
    if ragged.shape().rank() == Some(0) {
        return Ok(tpulab_numpy::array_str(&tf.vm, &tf.constant(data_of(&ragged.values)?))?);
    }
    Ok(format!(
        "[{}]",
        ragged.rows(tf)?.iter().map(|row| text(tf, row)).collect::<Out<Vec<_>>>()?.join(", ")
    ))
}

fn item(tf: &Tf, ragged: &Ragged, index: &[Index]) -> Out<Ragged> {
    let (Some((first, rest)), false) = (index.split_first(), ragged.splits.is_empty()) else {
        return Ok(if index.is_empty() {
            ragged.clone()
        } else {
            ragged.with_values(tf.slice(&ragged.values, index)?)
        });
    };
    let rows = ragged.rows(tf)?;
    let numbers = tf.constant(tf.tabulate(&[rows.len()], &mut |row| Ok(row[0]))?);
    let picked = tf
        .slice(&numbers, std::slice::from_ref(first))
        .map_err(|_| index_error("Row key out of bounds"))?;
    let picked = usizes(&data_of(&picked)?)?.into_iter().map(|row| item(tf, &rows[row], rest));
    match (first, rest.first()) {
        (Index::At(_), _) => picked.collect::<Out<Vec<_>>>()?.pop().ok_or_else(crate::lost),
        (Index::Range { .. }, Some(Index::At(_))) => {
            Err(value_error("Cannot index into an inner ragged dimension.").into())
        }
        (Index::Range { .. }, _) if picked.len() == 0 => ragged.between(tf, 0, 0),
        (Index::Range { .. }, None | Some(Index::Range { .. })) => {
            Ragged::stacked(tf, &picked.collect::<Out<Vec<_>>>()?)
        }
        _ => Err(lacks("this index into a ragged tensor")),
    }
}
