//! Ops that reorder, repeat and scatter elements.

use tpulab_python::{Args, Member, Value};
use tpulab_tensor::{Dim, Index, Shape, Spec, Tensor, resolve_axis};

use super::recorded::{of_rank, recorded, same, spliced};
use crate::{Out, Tf, lacks, lost, op, ops};

pub(crate) static COMPUTED: &[Member] = &[
    op!("reverse(tensor, axis, name=None)", reverse),
    op!("slice(input_, begin, size, name=None)", slice),
    op!("sequence_mask(lengths, maxlen=None, dtype='bool', name=None)", |tf, args| {
        let lengths = tf.integers(&args["lengths"])?;
        let longest = if args["maxlen"].is_none() {
            tf.max(&lengths, None, false)?
        } else {
            tf.cast_like(&tf.integers(&args["maxlen"])?, &lengths)?
        };
        let steps =
            tf.range(&tf.scalar_like(0.0, &lengths), &longest, &tf.scalar_like(1.0, &lengths))?;
        Ok(tf.cast(&tf.less(&steps, &tf.expand_dims(&lengths, -1)?)?, tf.dtype(&args["dtype"])?)?)
    }),
    Member::CheckOnly(&[ops!("unique(x, out_idx='int32', name=None)", |tf, args| {
        let x = tf.tensor(&args[0])?;
        let specs = vec![
            Spec::new(x.dtype(), vec![tf.data_dependent()]),
            Spec::new(tf.dtype(&args["out_idx"])?, x.shape().clone()),
        ];
        Ok(Value::tuple(
            tf.unemulated("Unique", &[&x], specs)?.into_iter().map(|output| tf.wrap(output)),
        ))
    })]),
    Member::run_only(&[op!("bitcast(input, type, name=None)", bitcast)]),
];

pub(crate) static RECORDED: &[Member] = recorded! {
    "roll(input, shift, axis, name=None)" => "Roll" same;
    "sort(values, axis=-1, direction='ASCENDING', name=None)" => "TopKV2" same;
    "repeat(input, repeats, axis=None, name=None)" => "Repeat" |tf, args, x| {
        let times = tf.integers(&args["repeats"])?;
        let times = times.as_dim().known().filter(|_| times.rank() == Some(0)).map_or(Dim::Opaque, Dim::Known);
        Ok(Spec::new(x.dtype(), match args.get::<Option<i64>>("axis")? {
            Some(axis) => spliced(x.shape(), axis, 1, &[x.shape().dim(axis).times(times)]),
            None => vec![x.shape().dims().map_or(Dim::Opaque, Dim::product).times(times)].into(),
        }))
    };
    "bitcast(input, type, name=None)"
        => "Bitcast" |tf, args, _| Ok(Spec::new(tf.dtype(&args["type"])?, Shape::Opaque));
};

fn bitcast(tf: &Tf, args: &Args) -> Out<Tensor> {
    let (x, dtype) = (tf.tensor(&args[0])?, tf.dtype(&args["type"])?);
    if x.dtype().is_none_or(|own| own.size() != dtype.size()) {
        return Err(lacks("`bitcast` to a dtype of another size"));
    }
    tf.kernel("Bitcast", &[&x], Spec::new(dtype, x.shape().clone()), move |_, x| {
        crate::proto::tensor::from_raw_bytes(
            dtype,
            x[0].shape(),
            &crate::proto::tensor::raw_bytes(&x[0])?,
        )
    })
}

fn reverse(tf: &Tf, args: &Args) -> Out<Tensor> {
    let x = tf.tensor(&args[0])?;
    let (Some(rank), Some(axes)) = (x.rank(), tf.if_known(tf.axes(&args["axis"]))?.flatten())
    else {
        return tf.opaque_op("ReverseV2", &[&x], x.spec().clone());
    };
    let mut index = vec![Index::all(); rank];
    for axis in axes {
        let axis =
            resolve_axis(axis, rank).ok_or_else(|| lacks("reversing an axis that is not there"))?;
        index[axis] = Index::range(None, None, Some(-1));
    }
    Ok(tf.slice(&x, &index)?)
}

fn slice(tf: &Tf, args: &Args) -> Out<Tensor> {
    let (x, begin, size) =
        (tf.tensor(&args[0])?, tf.integers(&args["begin"])?, tf.integers(&args["size"])?);
    let Some((starts, sizes)) = begin.partial_value().zip(size.partial_value()) else {
        return tf.uncomputed(
            "Slice",
            &[&x, &begin, &size],
            Spec::new(x.dtype(), of_rank(x.rank())),
        );
    };
    let range = |(axis, (start, size)): (usize, (&Dim, &Dim))| {
        let (start, length) =
            (start.known().filter(|&start| start >= 0)?, x.shape().dim(axis as i64).known());
        let stop = match size.known()? {
            -1 => None,
            size => {
                Some(start.checked_add(size).filter(|&stop| size >= 0 && Some(stop) <= length)?)
            }
        };
        Some(Index::range(Some(start), stop, None))
    };
    match starts.iter().zip(&sizes).enumerate().map(range).collect::<Option<Vec<_>>>() {
        Some(index) => Ok(tf.slice(&x, &index)?),
        None => tf.uncomputed(
            "Slice",
            &[&x, &begin, &size],
            Spec::new(x.dtype(), tf.spelled(&args["size"])?),
        ),
    }
}

/// `tf.gather`, which has no kernel here if the indices share batch axes with `params`.
pub(super) fn gather(tf: &Tf, args: &Args) -> Out<Tensor> {
    let (x, indices, shared) = (
        tf.tensor(&args[0])?,
        tf.tensor(&args["indices"])?,
        usize::try_from(args.get::<i64>("batch_dims")?)
            .map_err(|_| lacks("negative `batch_dims`"))?,
    );
    let axis = args.get::<Option<i64>>("axis")?.unwrap_or(shared as i64);
    if shared == 0 {
        return Ok(tf.gather(&x, &indices, axis)?);
    }
    let picked = indices.shape().dims().and_then(|dims| dims.get(shared..)).ok_or_else(lost)?;
    tf.uncomputed(
        "GatherV2",
        &[&x, &indices],
        Spec::new(x.dtype(), spliced(x.shape(), axis, 1, picked)),
    )
}
