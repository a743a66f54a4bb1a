//! Updates of a part of a variable.

use tpulab_python::{Args, Member, Native, Value, runtime_error};
use tpulab_tensor::Tensor;

use super::scatter::{Merge, scattered};
use crate::{Out, Tf, tensor, tf, tf_native, variable::updated};

macro_rules! augmented {
    ($($method:literal $operator:literal $instead:literal),*) => {
        &[$(tf!(concat!($method, "(self, other)"), |tf, args| refuse(tf, args, $operator, $instead))),*]
    };
}

pub(crate) static OF_VARIABLE: &[Member] = &[
    Member::run_only(
        augmented!("__iadd__" "+=" "assign_add(value)", "__isub__" "-=" "assign_sub(value)",
        "__imul__" "*=" "assign(variable * value)", "__itruediv__" "/=" "assign(variable / value)"),
    ),
    Member::run_only(&[
        tf!("__getitem__(self, index)", |tf, args| {
            let part = tf.wrap(tensor::item(tf, args)?);
            let place = Value::tuple([args[0].clone(), args["index"].clone()]);
            part.as_object().into_iter().for_each(|part| {
                part.attrs.set(
                    &tf.vm,
                    "assign",
                    Value::method(place.clone(), Value::Native(&ASSIGN_PART)),
                )
            });
            Ok(part)
        }),
        tf!("scatter_nd_update(self, indices, updates, name=None)", |tf, args| scatter(
            tf,
            args,
            Merge::Replace
        )),
        tf!("scatter_nd_add(self, indices, updates, name=None)", |tf, args| scatter(
            tf,
            args,
            Merge::Add
        )),
        tf!("scatter_nd_sub(self, indices, updates, name=None)", |tf, args| scatter(
            tf,
            args,
            Merge::Subtract
        )),
        tf!("__setitem__(self, index, value)", |_, _| Err(tpulab_python::type_error(
            "'ResourceVariable' object does not support item assignment"
        )
        .into())),
        tf!("sparse_read(self, indices, name=None)", |tf, args| Ok(tf.wrap(tf.gather(
            &tf.tensor(&args[0])?,
            &tf.tensor(&args[1])?,
            0
        )?))),
    ]),
];

static ASSIGN_PART: Native = tf_native!("assign(place, val, name=None)", |tf, args| {
    let [variable, index] = &args[0].to::<Vec<Value>>()?[..] else { return Err(crate::lost()) };
    let whole = tf.tensor(variable)?;
    let as_tensor = |value: &Value| tf.is_tensor(value).then(|| tf.tensor(value).ok()).flatten();
    let index = tpulab_numpy::parse_index(&tf.vm, index, &as_tensor)?;
    replace(
        tf,
        variable,
        &tf.slice_update(&whole, &index, &tf.tensor_as(&args[1], whole.dtype())?)?,
    )
});

fn replace(tf: &Tf, variable: &Value, value: &Tensor) -> Out<Value> {
    tf.assign(&tf.variable_of(variable)?, value)?;
    updated(tf, variable)
}

fn scatter(tf: &Tf, args: &Args, merge: Merge) -> Out<Value> {
    let [whole, updates] = tf.operands([&args[0], &args["updates"]])?;
    replace(tf, &args[0], &scattered(tf, &whole, &tf.tensor(&args["indices"])?, &updates, merge)?)
}

fn refuse(tf: &Tf, args: &Args, operator: &str, instead: &str) -> Out<Value> {
    // Keras 3's own variables give a tensor.
    if tf.has_keras3() && args.this::<crate::VariableObject>()?.path.contains('/') {
        return Ok(Value::NotImplemented);
    }
    Err(runtime_error(format!(
        "`variable {operator} value` with `tf.Variable`s is not supported. Use \
         `variable.{instead}` to modify the variable, or `out = variable {} value` if you need \
         to get a new output Tensor.",
        &operator[..1]
    ))
    .into())
}
