//! Ops that reshape, join, cut and pick.

use tpulab_python::{Args, Member, Value};
use tpulab_tensor::{DType, Spec, Tensor};

use super::recorded::{of_rank, spliced};
use crate::{Out, Tf, lost, op, ops};

pub(crate) static MEMBERS: &[Member] = &[
    op!("shape(input, out_type='int32', name=None)", |tf, args| Ok(
        tf.shape(&tf.tensor(&args[0])?, tf.dtype(&args[1])?)?
    )),
    op!("size(input, out_type='int32', name=None)", |tf, args| Ok(
        tf.size(&tf.tensor(&args[0])?, tf.dtype(&args[1])?)?
    )),
    op!("rank(input, name=None)", |tf, args| match tf.spec_of(&args[0])?.shape.rank() {
        None if !tf.is_check() =>
            Ok(tf.size(&tf.shape(&tf.tensor(&args[0])?, DType::I32)?, DType::I32)?),
        rank => Ok(tf.scalar(DType::I32, rank.ok_or_else(lost)? as f64)),
    }),
    Member::run_only(&[crate::tf!("get_static_value(tensor, !partial=False)", |tf, args| {
        let known = tf.tensor(&args[0])?.known_value().cloned();
        Ok(known.map(|array| tpulab_numpy::array_or_scalar(&tf.vm, tf.constant(array))).into())
    })]),
    op!("reshape(tensor, shape, name=None)", |tf, args| Ok(
        tf.reshape(&tf.tensor(&args[0])?, &tf.sizes(&args["shape"])?)?
    )),
    op!("ensure_shape(x, shape, name=None)", |tf, args| Ok(
        tf.ensure_shape(&tf.tensor(&args[0])?, tf.static_shape(&args["shape"])?)?
    )),
    op!("expand_dims(input, axis, name=None)", |tf, args| Ok(
        tf.expand_dims(&tf.tensor(&args[0])?, args.get("axis")?)?
    )),
    op!("squeeze(input, axis=None, name=None)", |tf, args| Ok(
        tf.squeeze(&tf.tensor(&args[0])?, tf.axes(&args["axis"])?.as_deref())?
    )),
    op!("transpose(a, perm=None, !conjugate=False, name=None)", |tf, args| {
        Ok(tf.transpose(&tf.tensor(&args[0])?, tf.axes(&args["perm"])?.as_deref())?)
    }),
    op!("broadcast_to(input, shape, name=None)", |tf, args| Ok(
        tf.broadcast_to(&tf.tensor(&args[0])?, &tf.sizes(&args["shape"])?)?
    )),
    op!("tile(input, multiples, name=None)", |tf, args| Ok(
        tf.tile(&tf.tensor(&args[0])?, &tf.sizes(&args["multiples"])?)?
    )),
    op!("concat(values, axis, name=None)", |tf, args| Ok(
        tf.concat(&tf.tensor_list(&args[0])?, args.get("axis")?)?
    )),
    op!("stack(values, axis=0, name=None)", |tf, args| Ok(
        tf.stack(&tf.tensor_list(&args[0])?, args.get("axis")?)?
    )),
    ops!("unstack(value, num=None, axis=0, name=None)", |tf, args| {
        Ok(list(tf, tf.unstack(&tf.tensor(&args[0])?, args.get("axis")?, args.get("num")?)?))
    }),
    ops!("split(value, num_or_size_splits, axis=0, num=None, name=None)", |tf, args| {
        let (x, axis) = (tf.tensor(&args[0])?, args.get("axis")?);
        let explain = |error| tf.explain(crate::Fault::Tensor(error), args);
        Ok(list(
            tf,
            match tf.vm.sequence(&args[1]).and_then(|sizes| Value::tuple(sizes).to::<Vec<i64>>()) {
                Ok(sizes) => tf.split_sizes(&x, &sizes, axis)?,
                Err(_) => tf.split(&x, args[1].to()?, axis).map_err(explain)?,
            },
        ))
    }),
    op!(
        "gather(params, indices, validate_indices=None, axis=None, batch_dims=0, name=None)",
        super::rearrange::gather
    ),
    op!("where(condition, x=None, y=None, name=None)", |tf, args| {
        let mask = tf.tensor(&args["condition"])?;
        if args["x"].is_none() {
            return Ok(tf.nonzero(&mask)?);
        }
        let [x, y] = tf.operands([&args["x"], &args["y"]])?;
        Ok(tf.select(&mask, &x, &y)?)
    }),
    op!("boolean_mask(tensor, mask, axis=None, name=None)", |tf, args| {
        let axis = args.get::<Option<i64>>("axis")?.unwrap_or_default();
        masked(tf, &tf.tensor(&args[0])?, &tf.tensor(&args["mask"])?, axis)
    }),
    op!("pad(tensor, paddings, ~mode='CONSTANT', constant_values=0, name=None)", pad),
];

fn list(tf: &Tf, tensors: Vec<Tensor>) -> Value {
    Value::list(tensors.into_iter().map(|tensor| tf.wrap(tensor)))
}

fn pad(tf: &Tf, args: &Args) -> Out<Tensor> {
    let x = tf.tensor(&args[0])?;
    let value = match &args["constant_values"] {
        Value::Int(0) if x.dtype().is_some_and(|dtype| !dtype.is_numeric()) => {
            tf.filler(&Value::None, &x)?
        }
        given => tf.operands([&args[0], given])?[1].clone(),
    };
    let paddings = tf.tensor_as(&args["paddings"], Some(DType::I32))?;
    let Some(amounts) = paddings.known_value() else {
        return tf.uncomputed("Pad", &[&x, &paddings], Spec::new(x.dtype(), of_rank(x.rank())));
    };
    let amounts = amounts.to_i64_vec()?;
    let pairs: Vec<_> = amounts.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
    Ok(tf.pad(&x, &pairs, Some(&value))?)
}

pub(crate) fn masked(tf: &Tf, x: &Tensor, mask: &Tensor, axis: i64) -> Out<Tensor> {
    let is_misfit =
        |(at, dim): (i64, &tpulab_tensor::Dim)| x.shape().dim(axis + at).merge(*dim).is_none();
    if !tf.is_check() && (0..).zip(mask.shape().dims().unwrap_or_default()).any(is_misfit) {
        return Err(tpulab_python::value_error(format!(
            "Shapes {} and {} are incompatible",
            x.shape(),
            mask.shape()
        ))
        .into());
    }
    let positions = tf.nonzero(mask)?;
    match mask.rank().ok_or_else(lost)? {
        1 => Ok(tf.gather(x, &tf.squeeze(&positions, Some(&[1]))?, axis)?),
        _ if !tf.is_check() && axis == 0 => super::scatter::gather_nd(tf, x, &positions, 0),
        rank => {
            let shape = spliced(x.shape(), axis, rank, &[positions.shape().dim(0)]);
            tf.uncomputed("GatherV2", &[x, &positions], Spec::new(x.dtype(), shape))
        }
    }
}
