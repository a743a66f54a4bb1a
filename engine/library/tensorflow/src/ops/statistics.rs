//! Statistics, norms and orderings.

use tpulab_python::{Args, Member, Value};
use tpulab_tensor::{DType, Index, Result, Runtime, Spec, Tensor};

use super::recorded::{each_as, recorded, same};
use crate::{Nest, Out, Tf, op, ops};

/// Those that `tf` and `tf.math` both have.
pub(crate) static SHARED: &[Member] =
    &[op!("reduce_logsumexp(input_tensor, axis=None, keepdims=False, name=None)", |tf, args| {
        reduce(tf, args, |rt, x, axes, keepdims| {
            let peak = |keepdims| rt.stop_gradient(&rt.max(x, axes, keepdims)?);
            rt.add(
                &rt.log(&rt.sum(&rt.exp(&rt.sub(x, &peak(true)?)?)?, axes, keepdims)?)?,
                &peak(keepdims)?,
            )
        })
    })];

pub(crate) static OF_TENSORFLOW: &[Member] = &[
    op!("argsort(values, axis=-1, direction='ASCENDING', stable=False, name=None)", |tf, args| {
        let descending = &*args.get::<std::rc::Rc<str>>("direction")? == "DESCENDING";
        Ok(tf.argsort(&tf.tensor(&args[0])?, args.get("axis")?, descending, DType::I32)?)
    }),
    op!("clip_by_norm(t, clip_norm, axes=None, name=None)", |tf, args| {
        let [x, limit] = tf.operands([&args[0], &args[1]])?;
        let norm =
            tf.sqrt(&tf.sum(&tf.square(&x)?, tf.axes(&args["axes"])?.as_deref(), true)?)?;
        Ok(tf.div(&tf.mul(&x, &limit)?, &tf.maximum(&norm, &limit)?)?)
    }),
    ops!("clip_by_global_norm(t_list, clip_norm, ~use_norm=None, name=None)", |tf, args| {
        let norm = global_norm(tf, args)?;
        let limit = tf.tensor_as(&args["clip_norm"], norm.dtype())?;
        let scale = tf.div(&limit, &tf.maximum(&norm, &limit)?)?;
        let clipped = Nest::of(&tf.vm, &Value::list(args.get::<Vec<Value>>("t_list")?))?
            .to_value(&tf.vm, |x| Ok(tf.wrap(tf.mul(&tf.tensor(x)?, &scale)?)))?;
        Ok(Value::tuple([clipped, tf.wrap(norm)]))
    }),
];

/// Those that `tf.math`, `tf.nn` and `tf.linalg` have.
pub(crate) static NORMALISE: &[Member] =
    &[op!("l2_normalize(x, axis=None, epsilon=1e-12, name=None)", |tf, args| {
        let [x, epsilon] = tf.operands([&args["x"], &args["epsilon"]])?;
        let squares = tf.sum(&tf.square(&x)?, tf.axes(&args["axis"])?.as_deref(), true)?;
        Ok(tf.mul(&x, &tf.rsqrt(&tf.maximum(&squares, &epsilon)?)?)?)
    })];

pub(crate) static OF_MATH: &[Member] = &[
    op!("reduce_variance(input_tensor, axis=None, keepdims=False, name=None)", spread),
    op!("reduce_std(input_tensor, axis=None, keepdims=False, name=None)", |tf, args| Ok(
        tf.sqrt(&spread(tf, args)?)?
    )),
    op!("count_nonzero(input, axis=None, keepdims=None, dtype='int64', name=None)", |tf, args| {
        let counts = reduce(tf, args, |rt, x, axes, keepdims| {
            rt.sum(
                &rt.cast(&rt.not_equal(x, &rt.scalar_like(0.0, x))?, DType::I64)?,
                axes,
                keepdims,
            )
        })?;
        Ok(tf.cast(&counts, tf.dtype(&args["dtype"])?)?)
    }),
];

pub(crate) static RECORDED_OF_MATH: &[Member] = recorded! {
"cumprod(x, axis=0, exclusive=False, reverse=False, name=None)" => "Cumprod" same;
"in_top_k(targets, predictions, k, name=None)" => "InTopKV2" |_, _, x| each_as(DType::Bool, x);
};

/// `top_k` gives a named tuple, which programs unpack or read by field.
pub(crate) static TOP_K: &[Member] =
    &[crate::tf!("top_k(input, k=1, sorted=True, name=None)", async top_k)];

async fn top_k(tf: &Tf, args: &Args) -> Out<Value> {
    let (x, count) = (tf.tensor(&args[0])?, tf.integers(&args["k"])?);
    let order = tf.argsort(&x, -1, true, DType::I32)?;
    let indices = tf.slice(
        &order,
        &[Index::Ellipsis, Index::Range { start: None, stop: Some(count.into()), step: None }],
    )?;
    let values = match x.rank() {
        Some(1) => tf.gather(&x, &indices, 0)?,
        _ if !tf.is_check() => tf.take_along(&x, &indices, -1)?,
        _ => tf.opaque_op("TopKV2", &[&x], Spec::new(x.dtype(), indices.shape().clone()))?,
    };
    let named_tuple = tf.vm.import("collections.namedtuple")?.unwrap_or_default();
    let class = tf.vm.call(&named_tuple, ["TopKV2".into(), "values indices".into()]).await?;
    Ok(tf.vm.call(&class, [tf.wrap(values), tf.wrap(indices)]).await?)
}

type Statistic = fn(&Runtime, &Tensor, Option<&[i64]>, bool) -> Result<Tensor>;

fn reduce(tf: &Tf, args: &Args, statistic: Statistic) -> Out<Tensor> {
    Ok(statistic(
        tf,
        &tf.tensor(&args[0])?,
        tf.axes(&args["axis"])?.as_deref(),
        args.get("keepdims")?,
    )?)
}

fn spread(tf: &Tf, args: &Args) -> Out<Tensor> {
    if tf.spec_of(&args[0])?.dtype.is_some_and(DType::is_integer) {
        return Err(tpulab_python::type_error(
            "Input must be either real or complex. Received integer type.",
        )
        .into());
    }
    reduce(tf, args, variance)
}

fn variance(rt: &Runtime, x: &Tensor, axes: Option<&[i64]>, keepdims: bool) -> Result<Tensor> {
    rt.mean(&rt.square(&rt.sub(x, &rt.mean(x, axes, true)?)?)?, axes, keepdims)
}

pub(super) fn global_norm(tf: &Tf, args: &Args) -> Out<Tensor> {
    let squares = |x: &Value| Ok(tf.sum(&tf.square(&tf.tensor(x)?)?, None, false)?);
    let squares = args
        .get::<Vec<Value>>("t_list")?
        .iter()
        .filter(|x| !x.is_none())
        .map(squares)
        .collect::<Out<Vec<_>>>()?;
    Ok(tf.sqrt(&tf.add_n(&squares)?)?)
}
