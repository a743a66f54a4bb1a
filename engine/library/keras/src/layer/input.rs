//! `keras.Input`, and fitting real inputs to what it declares.

use tpulab_events::Event;
use tpulab_python::{Args, Call, ClassDef, Member, Object, Value, value_error};
use tpulab_tensor::{DType, Dim, Shape, Spec, Tensor};
use tpulab_tensorflow::{Nest, Out, Tf, symbolic::Operation, tf};

use super::{LAYER, Layer, masks};
use crate::session::session;

pub(crate) static INPUT_LAYER: ClassDef = ClassDef::new(
    "keras.layers",
    "InputLayer",
    &[&[
        tf!(
            "__init__(self, input_shape=None, batch_size=None, dtype=None, *, shape=None, \
             batch_shape=None, batch_input_shape=None, name=None, !sparse=False, !ragged=False, \
             ~optional=False)",
            |tf, args| declare(tf, args.object()?, args).map(|_| Value::None)
        ),
        Member::run_only(&[tf!("get_config(self)", get_config)]),
    ]],
)
.extends(&LAYER);

pub(crate) static INPUT: &[Member] = &[tf!(
    "Input(shape=None, batch_size=None, name=None, dtype=None, *, batch_shape=None, \
     batch_input_shape=None, !sparse=False, !ragged=False)",
    |tf, args| { declare(tf, &Object::new(&tf.vm, tf.vm.class(&INPUT_LAYER)), args) }
)];

fn get_config(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let spec = tf.spec_of(&layer.attr("output")?)?;
    let entries = [
        (
            if tf.has_keras3() { "batch_shape" } else { "batch_input_shape" },
            tf.shape_tuple(&spec.shape),
        ),
        ("dtype", spec.dtype.map(DType::name).into()),
        ("sparse", false.into()),
        ("ragged", false.into()),
        ("name", layer.attr("name")?),
    ];
    Ok(Value::record(
        entries.into_iter().chain(tf.has_keras3().then(|| ("optional", false.into()))),
    ))
}

/// Keras 3's symbolic tensors have a tuple for a shape and a string for a dtype.
pub(super) fn describe_as_keras3(tf: &Tf, tensor: &Value) -> Out<()> {
    if let Some(attrs) = tensor.attributes().filter(|_| tf.has_keras3() && tf.is_tensor(tensor)) {
        let spec = tf.spec_of(tensor)?;
        attrs.set(&tf.vm, "dtype", spec.dtype.map(DType::name).into());
        if spec.shape.rank().is_some() {
            attrs.set(&tf.vm, "shape", tf.shape_tuple(&spec.shape));
        }
    }
    Ok(())
}

/// The shape of a batch of samples.
pub(super) fn batched(tf: &Tf, batch_size: &Value, sample: &Value) -> Out<Shape> {
    let batch = tf.static_shape(&Value::tuple([batch_size.clone()]))?.dim(0);
    Ok(tf
        .static_shape(sample)?
        .dims()
        .map_or(Shape::Opaque, |dims| [&[batch], dims].concat().into()))
}

fn declare(tf: &Tf, object: &std::rc::Rc<Object>, args: &Args) -> Out<Value> {
    let given = |names: [&str; 2]| {
        names.into_iter().find_map(|name| args.find(name).filter(|value| !value.is_none()))
    };
    let shape = match (given(["batch_shape", "batch_input_shape"]), given(["shape", "input_shape"]))
    {
        (Some(whole), _) if !whole.is_unknown() => tf.static_shape(whole)?,
        (_, Some(Value::Int(size))) if tf.has_keras3() && !tf.is_check() => {
            return Err(value_error(format!("Cannot convert '{size}' to a shape.")).into());
        }
        (_, Some(sample)) => batched(tf, &args["batch_size"], sample)?,
        (Some(_), None) => Shape::Opaque,
        (None, None) => {
            return Err(value_error(
                "Please provide to Input a `shape` or a `tensor` or a `type_spec` argument.",
            )
            .into());
        }
    };
    if let Some(batch_size) = shape.dim(0).known() {
        tf.emit(&Event::InputDeclared { scope: &tf.scope(), batch_size: batch_size as u64 })?;
    }
    let dtype = match &args["dtype"] {
        Value::None => session(tf).floatx.get().known().ok().map(|floatx| floatx.variable),
        dtype => tf.if_known(tf.dtype(dtype))?,
    };
    symbolic_input(tf, object, args["name"].clone(), Spec::new(dtype, shape))
}

/// An input of a model that declares none itself.
pub(crate) fn implicit_input(tf: &Tf, name: impl Into<Value>, spec: Spec) -> Out<Value> {
    symbolic_input(tf, &Object::new(&tf.vm, tf.vm.class(&INPUT_LAYER)), name.into(), spec)
}

fn symbolic_input(tf: &Tf, object: &std::rc::Rc<Object>, name: Value, spec: Spec) -> Out<Value> {
    let name = match name {
        Value::None if tf.has_keras3() => session(tf).unique_name(tf, "input_layer")?.into(),
        // Keras 2 counts its inputs from 1.
        Value::None => match session(tf)
            .unique_name(tf, "input")?
            .strip_prefix("input_")
            .and_then(|count| count.parse::<u64>().ok())
        {
            Some(count) => format!("input_{}", count + 1).into(),
            None => "input_1".into(),
        },
        name => name,
    };
    let layer = Layer::initialise(tf, object, &Call::default().with("name", name))?;
    layer.state.output_shapes.get_or_init(|| Nest::Leaf(spec.shape.clone()));
    layer.mark_built()?;
    let output = tf.record(Operation::Input(layer.value()), &tf.wrap(tf.abstract_tensor(spec)))?;
    layer.set("output", output.clone());
    if !tf.is_check() {
        describe_as_keras3(tf, &output)?;
        output.attributes().inspect(|attrs| attrs.set(&tf.vm, "name", layer.name().into()));
        if !tf.has_keras3() {
            layer.set("input", output.clone());
        }
    }
    Ok(output)
}

impl Layer {
    /// Makes a real `input` of this model look like the `declared` one, as far as Keras does.
    pub(crate) fn conform(&self, index: usize, input: &Value, declared: &Value) -> Out<Value> {
        let name = declared.attributes().and_then(|attrs| attrs.get("name")).unwrap_or_default();
        let (mut tensor, declared): (Tensor, Tensor) =
            (self.tensor(input)?, self.tensor(declared)?);
        let expected = self.with_batch(&declared, Dim::Dynamic).shape().clone();
        match tensor.rank().zip(declared.rank()) {
            Some((found, wanted))
                if found == wanted + 1 && tensor.shape().dim(-1) == Dim::Known(1) =>
            {
                tensor = self.squeeze(&tensor, Some(&[-1]))?
            }
            Some((found, wanted)) if found + 1 == wanted && expected.dim(-1) == Dim::Known(1) => {
                tensor = self.expand_dims(&tensor, -1)?
            }
            _ => {}
        }
        if !self.is_check() {
            self.expect_like(index, name.as_str().unwrap_or("None"), tensor.shape(), &expected)?;
        }
        if let Some(dtype) =
            declared.dtype().filter(|&dtype| dtype != DType::String || tensor.dtype().is_none())
        {
            tensor =
                self.at(tpulab_events::span_of(declared.dtype_origin())).cast_to(&tensor, dtype)?;
        }
        if self.is_check()
            && (tensor.shape().has_opaque() || tensor.shape().merge(&expected).is_none())
        {
            // The declaration says more than the check knows of the data.
            let batch = if tensor.rank().is_some() { tensor.shape().dim(0) } else { Dim::Opaque };
            let sizes = |dims: &[Dim]| {
                dims.iter()
                    .map(|&dim| if dim == Dim::Dynamic { Dim::Opaque } else { dim })
                    .collect::<Vec<_>>()
            };
            let shape = expected.dims().map_or(Shape::Opaque, |dims| {
                [&[batch], &sizes(dims)[1.min(dims.len())..]].concat().into()
            });
            tensor = self.opaque_op("Identity", &[&tensor], Spec::new(tensor.dtype(), shape))?;
        }
        let conformed = self.wrap(tensor);
        masks::set_mask(self, &conformed, masks::mask_of(input));
        Ok(conformed)
    }

    /// Keras compares sizes from the first axis on. Keras 3 leaves those of a Sequential model to
    /// its layers, and Keras 2 does the same with the rank.
    fn expect_like(&self, index: usize, name: &str, found: &Shape, expected: &Shape) -> Out<()> {
        let Some((ours, theirs)) = expected.dims().zip(found.dims()) else { return Ok(()) };
        let (expected, found) = (self.shape_text(expected)?, self.shape_text(found)?);
        let compares = !self.has_keras3() || self.object.attrs.get("_network").is_some();
        if compares && ours.iter().zip(theirs).any(|(ours, theirs)| ours.merge(*theirs).is_none()) {
            return Err(self.input_incompatible(
                index,
                name,
                &format!("expected shape={expected}, found shape={found}"),
            ));
        }
        if self.has_keras3() && ours.len() != theirs.len() {
            return Err(value_error(format!(
                "Invalid input shape for input with name '{name}'. Expected shape {expected}, \
                 but input has incompatible shape {found}"
            ))
            .into());
        }
        Ok(())
    }
}
