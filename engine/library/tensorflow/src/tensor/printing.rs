//! A tensor as `str`, `repr` and `format` show it.

use std::rc::Rc;

use tpulab_python::{Args, Value};
use tpulab_tensor::Tensor;

use crate::{Out, Tf, lost};

pub(super) async fn format(tf: &Tf, args: &Args) -> Out<Value> {
    let Ok(tensor) = tf.eager_value(&args[0]) else { return text(tf, args) };
    let spec: Rc<str> = args.get("spec")?;
    Ok(tf.vm.format(&tpulab_numpy::array_or_scalar(&tf.vm, tensor), &spec).await?.into())
}

/// The tensor, and its `shape=…, dtype=…`.
fn printable(tf: &Tf, value: &Value) -> Out<(Tensor, String)> {
    let tensor = tf.eager_value(value)?;
    let described = format!(
        "shape={}, dtype={}",
        tf.shape_text(tensor.shape())?,
        tensor.dtype().ok_or_else(lost)?
    );
    Ok((tensor, described))
}

/// The values as they follow `numpy=`.
pub(crate) fn values_text(tf: &Tf, tensor: &Tensor, as_repr: bool) -> Out<String> {
    let print = if as_repr && tensor.rank() != Some(0) {
        tpulab_numpy::array_repr
    } else {
        tpulab_numpy::array_str
    };
    let text = print(&tf.vm, tensor)?;
    Ok(if text.contains('\n') { format!("\n{text}") } else { text })
}

pub(super) fn text(tf: &Tf, args: &Args) -> Out<Value> {
    if let Some(symbolic) = Some(tf.tensor(&args[0])?).filter(Tensor::is_symbolic) {
        return Ok(tf.describe_graph_tensor(&symbolic, false)?.into());
    }
    let (tensor, described) = printable(tf, &args[0])?;
    Ok(format!("tf.Tensor({}, {described})", values_text(tf, &tensor, false)?).into())
}

pub(super) fn repr(tf: &Tf, args: &Args) -> Out<Value> {
    if let Some(symbolic) = Some(tf.tensor(&args[0])?).filter(Tensor::is_symbolic) {
        return Ok(tf.describe_graph_tensor(&symbolic, true)?.into());
    }
    let (tensor, described) = printable(tf, &args[0])?;
    Ok(format!("<tf.Tensor: {described}, numpy={}>", values_text(tf, &tensor, true)?).into())
}
