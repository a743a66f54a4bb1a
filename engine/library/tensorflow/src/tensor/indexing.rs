//! Subscripts of a tensor, and iteration over its rows.

use tpulab_python::{
    Args, BoxFuture, Iterate, Maybe, Next, Slot, Value, Vm, exceptions::TYPE_ERROR,
};
use tpulab_tensor::{DType, Index, Spec, Tensor};

use crate::{Out, Tf, raise};

pub(crate) fn item(tf: &Tf, args: &Args) -> Out<Tensor> {
    let (x, index) = (
        tf.tensor(&args[0])?,
        &match &args["index"] {
            Value::List(list)
                if list
                    .read(|items| !items.iter().any(|item| matches!(item, Value::Bool(_))))? =>
            {
                Value::tuple(list.values()?)
            }
            Value::List(_) => tf.wrap(tf.tensor(&args["index"])?),
            index => index.clone(),
        },
    );
    let as_tensor = |value: &Value| tf.is_tensor(value).then(|| tf.tensor(value).ok()).flatten();
    let is_mask = as_tensor(index)
        .or_else(|| tpulab_numpy::is_array_like(index).then(|| tf.tensor(index).ok())?)
        .is_some_and(|index| index.dtype().is_none_or(DType::is_bool) && index.rank() != Some(0));
    if !tf.is_check() && !is_mask {
        crate::wording::check_index(tf, index)?;
    }
    if is_mask
        || as_tensor(index)
            .is_some_and(|index| index.rank().is_none_or(|rank| rank > 0) && tf.is_check())
    {
        return crate::ops::array::masked(tf, &x, &tf.tensor(index)?, 0);
    }
    Ok(tf.slice(&x, &tpulab_numpy::parse_index(&tf.vm, index, &as_tensor)?)?)
}

pub(super) fn iterate(tf: &Tf, args: &Args) -> Out<Value> {
    Ok(Value::iterator(Rows { tensor: tf.tensor(&args[0])?, position: Slot::default() }))
}

struct Rows {
    tensor: Tensor,
    position: Slot<Maybe<i64>>,
}

impl Rows {
    fn advance(&self, tf: &Tf) -> Out<Next> {
        let (shape, at) = (self.tensor.shape(), self.position.get().known()?);
        let row = |at| Out::Ok(tf.wrap(tf.slice(&self.tensor, &[Index::at(at)])?));
        match shape.dim(0).known() {
            _ if shape.rank() == Some(0) => {
                Err(raise(&TYPE_ERROR, "Cannot iterate over a scalar tensor."))
            }
            _ if self.tensor.is_symbolic() && !tf.is_check() => {
                Err(tf.disallowed("Iterating over a symbolic `tf.Tensor`"))
            }
            Some(count) if at >= count => Ok(Next::Done),
            Some(_) if !self.tensor.is_symbolic() => {
                self.position.set(&tf.vm, Maybe::Known(at + 1));
                Ok(Next::Item(row(at)?))
            }
            _ => {
                let any = tf.opaque_op("While", &[], Spec::new(DType::I32, Vec::new()))?;
                Ok(Next::Unknown(tf.wrap(tf.slice(&self.tensor, &[Index::At(any.into())])?)))
            }
        }
    }
}

impl Iterate for Rows {
    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        let tf = Tf::new(vm);
        Box::pin(std::future::ready(tf.settle(self.advance(&tf))))
    }
}
