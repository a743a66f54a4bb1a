//! `tf.ragged`. A check only needs to know that a dataset holds a ragged tensor.

mod methods;
mod ops;
mod rows;

use tpulab_python::{ClassDef, Member, ModuleDef, Payload, Value};
use tpulab_tensor::{DType, Dim, Spec, Tensor};

pub(crate) use self::{
    ops::apply_to_ragged,
    rows::{Ragged, unpacked_row},
};
use crate::{Out, Tf, tf};

/// In a check: a tensor without data, like the ragged one padded.
struct Padded(Tensor);

impl Payload for Padded {}

pub(crate) fn padded_like(ragged: &Value) -> Option<Tensor> {
    Some(ragged.payload::<Padded>()?.0.clone())
}

pub(crate) static RAGGED_TENSOR: ClassDef = ClassDef::new(
    "tensorflow",
    "RaggedTensor",
    &[&[
        Member::run_only(methods::METHODS),
        Member::run_only(crate::ops::operators::OPERATORS),
        tf!("to_tensor(self, default_value=None, name=None, !shape=None)", |tf, args| Ok(
            tf.wrap(args.this::<Padded>()?.0.clone())
        )),
    ]],
);

pub(crate) static RAGGED: ModuleDef = ModuleDef {
    name: "tensorflow.ragged",
    members: &[&[
        Member::run_only(methods::FUNCTIONS),
        tf!("constant(pylist, dtype=None, name=None)", |tf, args| constant(
            tf,
            &args["pylist"],
            tf.optional_dtype(&args["dtype"])?
        )),
    ]],
};

fn constant(tf: &Tf, rows: &Value, dtype: Option<DType>) -> Out<Value> {
    let rows = tf.vm.if_known(rows.to::<Vec<Value>>())?;
    let first = rows
        .iter()
        .flatten()
        .filter_map(|row| tf.tensor(row).ok())
        .find(|row| row.shape().element_count() != Some(0));
    let shape = match first.as_ref().and_then(Tensor::rank) {
        // A flat list gives an ordinary tensor.
        Some(0) => return Err(crate::lost()),
        Some(rank) => {
            [vec![rows.map_or(Dim::Opaque, |rows| rows.len().into())], vec![Dim::Opaque; rank]]
                .concat()
                .into()
        }
        None => tpulab_tensor::Shape::Opaque,
    };
    let like = tf.abstract_tensor(Spec::new(dtype.or(first.and_then(|row| row.dtype())), shape));
    Ok(tf.vm.object(&RAGGED_TENSOR, Padded(like)))
}
