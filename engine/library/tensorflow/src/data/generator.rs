//! Datasets whose elements a Python iterator gives.

use tpulab_python::{Args, Member, Next, Value, type_error};
use tpulab_tensor::{Array, Shape, Spec, Tensor};

use super::{Dataset, Length, Stage, packing::aligned, stream::Element};
use crate::{Nest, Out, Tf, invalid_argument, kernel::data_of, tf_native};

pub(super) static METHODS: &[Member] = &[Member::Static(tf_native!(
    "from_generator(generator, output_types=None, output_shapes=None, args=None, \
     output_signature=None, name=None)",
    from_generator
))];

fn from_generator(tf: &Tf, args: &Args) -> Out<Value> {
    let element = match &args["output_signature"] {
        Value::None => typed_element(tf, &args["output_types"], &args["output_shapes"])?,
        signature => {
            Nest::of(&tf.vm, signature)?.map(|spec| Ok(tf.abstract_tensor(tf.spec(spec)?)))?
        }
    };
    if tf.is_check() {
        return Ok(
            Dataset::new(Stage::Python, Vec::new(), element, Length::Unknown)?.into_value(tf)
        );
    }
    if matches!(args["generator"], Value::Iterator(_) | Value::List(_) | Value::Tuple(_)) {
        return Err(type_error("`generator` must be a Python callable.").into());
    }
    if matches!(element, Nest::None) {
        return Err(type_error(
            "To specify the output signature you need to provide either the `output_signature` \
             argument or the `output_types` argument.",
        )
        .into());
    }
    let arguments = args.get::<Option<Vec<Value>>>("args")?.unwrap_or_default();
    let arguments = arguments.iter().map(|argument| tf.tensor(argument)).collect::<Out<_>>()?;
    Ok(Dataset::generated(element, args["generator"].clone(), arguments)?.into_value(tf))
}

fn typed_element(tf: &Tf, dtypes: &Value, shapes: &Value) -> Out<Nest<Tensor>> {
    let dtypes = Nest::of(&tf.vm, dtypes)?;
    let open = if shapes.is_none() { Shape::Dynamic } else { Shape::Opaque };
    let given =
        if shapes.is_none() || tf.is_check() { Vec::new() } else { aligned(&dtypes, shapes)? };
    let mut shapes = given.iter().map(|shape| tf.static_shape(shape));
    dtypes.map(|dtype| {
        Ok(tf.abstract_tensor(Spec::new(
            tf.dtype(dtype)?,
            shapes.next().unwrap_or(Ok(open.clone()))?,
        )))
    })
}

impl Dataset {
    /// Each pass calls `generator` with `arguments`, and iterates over what that returns.
    pub fn generated(
        element: Nest<Tensor>,
        generator: Value,
        arguments: Vec<Tensor>,
    ) -> Out<Dataset> {
        let dataset = Dataset::new(Stage::Python, Vec::new(), element.clone(), Length::Unknown)?;
        Ok(Dataset { operands: arguments.clone(), ..dataset }.read_by(
            move |tf, stream, iterator: &mut Value| {
                let pass = |argument: &Tensor| {
                    Ok(tpulab_numpy::array_or_scalar(&tf.vm, tf.constant(stream.value(argument)?)))
                };
                let arguments = arguments.iter().map(pass).collect::<Out<Vec<_>>>()?;
                let next = tf.as_python_op(async {
                    if iterator.is_none() {
                        *iterator =
                            tf.vm.iterate(&tf.vm.call(&generator, arguments).await?).await?;
                    }
                    tf.vm.next(iterator).await
                })?;
                let Next::Item(item) = next else { return Ok(None) };
                conformed(tf, &element, &item).map(Some)
            },
        ))
    }
}

fn conformed(tf: &Tf, like: &Nest<Tensor>, item: &Value) -> Out<Element> {
    let mismatch =
        |what: &str| invalid_argument(format!("TypeError: `generator` yielded an element {what}"));
    let unless_unemulated = |fault| match fault {
        crate::Fault::Signal(signal) if signal.is_exception() => {
            mismatch("that did not match the expected structure.")
        }
        fault => fault,
    };
    let convert = |(like, part): (&Tensor, &Value)| -> Out<Array> {
        let tensor = tf.tensor_as(part, like.dtype()).map_err(unless_unemulated)?;
        if tensor.dtype() != like.dtype() {
            return Err(mismatch("that could not be converted to the expected type."));
        }
        if like.shape().merge(tensor.shape()).is_none() {
            let (found, expected) = (tensor.shape(), like.shape());
            return Err(mismatch(&format!(
                "of shape {found} where an element of shape {expected} was expected."
            )));
        }
        data_of(&tensor)
    };
    like.leaves()
        .into_iter()
        .zip(&aligned(like, item).map_err(unless_unemulated)?)
        .map(convert)
        .collect()
}
