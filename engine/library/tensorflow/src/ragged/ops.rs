//! TensorFlow's ordinary ops on ragged tensors.

use tpulab_python::{Args, Value};
use tpulab_tensor::{DType, Reduction};

use super::rows::{Ragged, lengths_of, row_ids};
use crate::{
    Out, Tf, invalid_argument,
    kernel::data_of,
    lacks,
    ops::{math::true_divide, positions::axis_of, scatter::reduce_segments},
    symbolic::OpBody,
};

/// Beside the operators, the ops that treat each value by itself.
const ELEMENTWISE: &str = "abs negative sign square round floor ceil exp log sqrt tanh sigmoid \
    relu cast identity add subtract multiply divide pow maximum minimum equal not_equal less \
    less_equal greater greater_equal logical_not logical_and logical_or zeros_like ones_like \
    clip_by_value where lower upper strip length substr regex_replace regex_full_match to_number \
    as_string to_hash_bucket_fast";

const REDUCTIONS: [(&str, Reduction); 7] = [
    ("reduce_sum", Reduction::Sum),
    ("reduce_mean", Reduction::Mean),
    ("reduce_prod", Reduction::Prod),
    ("reduce_max", Reduction::Max),
    ("reduce_min", Reduction::Min),
    ("reduce_any", Reduction::Any),
    ("reduce_all", Reduction::All),
];

/// The op's result, if one of its arguments is ragged and it has a way with that.
pub(crate) fn apply_to_ragged(tf: &Tf, args: &Args, body: OpBody) -> Out<Option<Value>> {
    let name = args.callee();
    if name == "concat"
        && args[0]
            .to::<Vec<Value>>()
            .is_ok_and(|parts| parts.iter().any(|part| Ragged::of(part).is_some()))
    {
        return concat(tf, args).map(Some);
    }
    let Some(like) = args.values().find_map(Ragged::of) else { return Ok(None) };
    like.check_scope(tf)?;
    let is_lookup =
        ["gather", "embedding_lookup"].contains(&name) && Ragged::of(&args[0]).is_none();
    let is_total = name == "size" || name.starts_with("reduce_") && args["axis"].is_none();
    if !is_total && let Some((_, kind)) = REDUCTIONS.iter().find(|(known, _)| *known == name) {
        return reduce(tf, args, &like, *kind).map(Some);
    }
    if !is_total
        && !is_lookup
        && !name.starts_with("__")
        && !ELEMENTWISE.split(' ').any(|known| known == name)
    {
        return Ok(None);
    }
    let mut flat = args.clone();
    for value in flat.values_mut().skip(usize::from(is_lookup)) {
        *value = flattened(tf, value, &like)?;
    }
    let result = body(tf, &flat)?;
    Ok(Some(if is_total || !tf.is_tensor(&result) {
        result
    } else {
        like.with_values(tf.tensor(&result)?).into_value(tf)
    }))
}

/// An operand as it meets the flat values of `like`.
fn flattened(tf: &Tf, value: &Value, like: &Ragged) -> Out<Value> {
    if let Some(ragged) = Ragged::of(value) {
        let ends = |ragged: &Ragged| {
            ragged
                .splits
                .iter()
                .map(|splits| Ok(data_of(splits)?.to_i64_vec()?))
                .collect::<Out<Vec<_>>>()
        };
        let is_shared = ragged
            .splits
            .iter()
            .map(|splits| splits.id())
            .eq(like.splits.iter().map(|splits| splits.id()));
        if !is_shared && ends(&ragged)? != ends(like)? {
            return Err(invalid_argument("Unable to broadcast: dimension size mismatch"));
        }
        return Ok(tf.wrap(ragged.values.clone()));
    }
    let is_dense = tf.is_tensor(value)
        || matches!(value, Value::List(_))
        || tpulab_numpy::is_array_like(value);
    let Some(dense) = is_dense.then(|| tf.tensor_as(value, like.values.dtype())).transpose()?
    else {
        return Ok(value.clone());
    };
    match &like.splits[..] {
        _ if dense.rank() < like.values.rank() => Ok(value.clone()),
        [splits]
            if dense.rank() == like.shape().rank() && dense.shape().dim(1).known() == Some(1) =>
        {
            Ok(tf.wrap(tf.gather(&tf.squeeze(&dense, Some(&[1]))?, &row_ids(tf, splits)?, 0)?))
        }
        _ => Err(lacks("this broadcast to a ragged tensor")),
    }
}

fn reduce(tf: &Tf, args: &Args, ragged: &Ragged, kind: Reduction) -> Out<Value> {
    let axis = axis_of(args.get("axis")?, ragged.shape().rank().unwrap_or(0))?;
    let (mut outer, values) = (ragged.splits.clone(), &ragged.values);
    let Some(splits) = outer.pop().filter(|_| !args.get::<bool>("keepdims").unwrap_or(true)) else {
        return Err(lacks("`keepdims` with a ragged tensor"));
    };
    let (rows, lengths) = (row_ids(tf, &splits)?, lengths_of(tf, &splits)?);
    let (ids, count) = match axis {
        _ if axis == ragged.splits.len() => (rows, tf.size(&lengths, DType::I64)?),
        0 if outer.is_empty() => {
            let places = tf.cumsum(&tf.ones_like(&rows)?, 0, true, false)?;
            (tf.sub(&places, &tf.gather(&splits, &rows, 0)?)?, tf.max(&lengths, None, false)?)
        }
        _ => return Err(lacks("this reduction of a ragged tensor")),
    };
    let over = |values, kind| reduce_segments(tf, values, &ids, &count, kind, None);
    let values = match kind {
        Reduction::Mean => true_divide(
            tf,
            &over(values, Reduction::Sum)?,
            &over(&tf.ones_like(values)?, Reduction::Sum)?,
        )?,
        _ => over(values, kind)?,
    };
    Ok(Ragged { values, splits: outer }.into_value(tf))
}

fn concat(tf: &Tf, args: &Args) -> Out<Value> {
    let parts = args[0]
        .to::<Vec<Value>>()?
        .iter()
        .map(|part| Ragged::or_dense(tf, part))
        .collect::<Out<Vec<_>>>()?;
    let joined = match axis_of(args.get("axis")?, parts[0].shape().rank().unwrap_or(0))? {
        0 => Ragged::joined(tf, &parts)?,
        1 => {
            let rows = parts.iter().map(|part| part.rows(tf)).collect::<Out<Vec<_>>>()?;
            if rows.iter().any(|other| other.len() != rows[0].len()) {
                return Err(invalid_argument("Input tensors have incompatible shapes."));
            }
            let row = |at: usize| {
                Ragged::joined(tf, &Vec::from_iter(rows.iter().map(|rows| rows[at].clone())))
            };
            Ragged::stacked(tf, &(0..rows[0].len()).map(row).collect::<Out<Vec<_>>>()?)?
        }
        _ => return Err(lacks("joining ragged tensors along an inner axis")),
    };
    Ok(joined.into_value(tf))
}
