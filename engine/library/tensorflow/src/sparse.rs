//! `tf.sparse`, as far as parsed examples need it: sparse tensors, and the way to dense ones.

use tpulab_python::{Args, ClassDef, Member, ModuleDef, Value};
use tpulab_tensor::{Array, DType, Tensor};

use crate::{
    Out, Tf, getter,
    ops::scatter::{Merge, gather_nd, scattered},
    tf,
};

const PARTS: [&str; 3] = ["indices", "values", "dense_shape"];

pub(crate) static SPARSE_TENSOR: ClassDef = ClassDef::new(
    "tensorflow",
    "SparseTensor",
    &[&[Member::run_only(&[
        tf!("__init__(self, indices, values, dense_shape)", |tf, args| {
            for name in PARTS {
                let part = tf.tensor_as(&args[name], (name != "values").then_some(DType::I64))?;
                args.object()?.attrs.set(&tf.vm, name, tf.wrap(part));
            }
            Ok(Value::None)
        }),
        getter!("shape", |tf, this| Ok(tf.shape_value(crate::kernel::dynamic(
            &tf.spelled(&tf.vm.plain_attr(this, "dense_shape")?)?
        )))),
        getter!("dtype", |tf, this| tf.known_dtype_value(parts(tf, this)?[1].dtype())),
        tf!("__repr__(self)", async repr),
    ])]],
);

pub(crate) static SPARSE: ModuleDef = ModuleDef {
    name: "tensorflow.sparse",
    members: &[&[
        Member::Class(&SPARSE_TENSOR),
        tf!(
            "to_dense(sp_input, default_value=None, validate_indices=True, name=None)",
            |tf, args| {
                let [indices, values, shape] = parts(tf, &args[0])?;
                let filler = tf.filler(&args["default_value"], &values)?;
                Ok(tf.wrap(scattered(
                    tf,
                    &tf.fill(&shape, &filler)?,
                    &indices,
                    &values,
                    Merge::Replace,
                )?))
            }
        ),
        tf!("from_dense(tensor, name=None)", |tf, args| {
            let dense = tf.tensor(&args[0])?;
            let indices = tf.nonzero(&tf.not_equal(&dense, &tf.filler(&Value::None, &dense)?)?)?;
            Ok(new(
                tf,
                [
                    indices.clone(),
                    gather_nd(tf, &dense, &indices, 0)?,
                    tf.shape(&dense, DType::I64)?,
                ],
            ))
        }),
    ]],
};

impl Tf {
    /// The given scalar in the dtype of `like`, or else its zero or empty string.
    pub(crate) fn filler(&self, given: &Value, like: &Tensor) -> Out<Tensor> {
        match given {
            Value::None => {
                Ok(self.constant(Array::zeros(like.dtype().ok_or_else(crate::lost)?, &[])))
            }
            _ => self.tensor_as(given, like.dtype()),
        }
    }
}

pub(crate) fn new(tf: &Tf, [indices, values, shape]: [Tensor; 3]) -> Value {
    tf.vm.object_with(
        &SPARSE_TENSOR,
        [(PARTS[0], tf.wrap(indices)), (PARTS[1], tf.wrap(values)), (PARTS[2], tf.wrap(shape))],
    )
}

fn parts(tf: &Tf, sparse: &Value) -> Out<[Tensor; 3]> {
    if !sparse.is_instance(&SPARSE_TENSOR) {
        return Err(tpulab_python::type_error("Input must be a SparseTensor.").into());
    }
    let [indices, values, shape] = PARTS.map(|name| tf.tensor(&tf.vm.plain_attr(sparse, name)?));
    Ok([indices?, values?, shape?])
}

async fn repr(tf: &Tf, args: &Args) -> Out<Value> {
    let mut fields = Vec::new();
    for name in PARTS {
        fields.push(format!("{name}={}", tf.vm.str(&tf.vm.plain_attr(&args[0], name)?).await?));
    }
    Ok(format!("SparseTensor({})", fields.join(", ")).into())
}
