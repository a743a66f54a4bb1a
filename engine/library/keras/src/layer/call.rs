//! `Layer.__call__`: builds the layer, passes on the training phase and masks, and records
//! symbolic calls.

use tpulab_python::{Args, Call, Member, Value, value_error};
use tpulab_tensor::{DType, Shape};
use tpulab_tensorflow::{Nest, Out, TensorObject, Tf, symbolic::Operation};

use super::{Layer, Parameters, masks, parameters::defaults};
use crate::{model::MODEL, session::session};

/// For a class that takes lists and frames as they are, and converts them itself.
pub(crate) const TAKES_DATA: Member = Member::Constant("_takes_data", |_| Ok(true.into()));

pub(super) async fn call(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let mut call = args.extra.clone();
    if call.positional.is_empty() {
        let first =
            Parameters::of(&layer.attr("call").unwrap_or_default()).names.into_iter().next();
        let usual = call.keywords.iter().position(|(name, _)| {
            first.as_ref() == Some(name) || matches!(&**name, "inputs" | "sequences")
        });
        let first =
            (!call.keywords.is_empty()).then(|| call.keywords.remove(usual.unwrap_or_default()).1);
        let unknown = call.has_unknown_extras.then(|| tf.vm.unknown());
        call.positional.push(first.or(unknown).ok_or_else(|| {
            value_error("The first argument to `Layer.call` must always be passed.")
        })?);
    }
    // An unknown input may be a symbolic tensor whose history was lost.
    let is_symbolic = !tf.is_tracing()
        && (call.positional[0].is_unknown() || !tf.histories(call.values())?.is_empty());
    if !is_symbolic {
        return layer.invoke(call).await;
    }
    let mut traced = call.clone();
    for argument in traced.values_mut().filter(|_| !tf.is_check()) {
        *argument = as_graph_tensors(tf, argument)?;
    }
    let inferred = tf.settle(tf.infer(layer.invoke(traced)).await);
    let inferred = tf.vm.or_unknown(inferred, call.values())?;
    let outputs = tf.record(Operation::Call(layer.value(), call.clone()), &inferred)?;
    if !tf.is_check() {
        masks::carry_over(tf, &inferred, &outputs)?;
        for output in Nest::of(&tf.vm, &outputs)?.leaves() {
            super::input::describe_as_keras3(tf, output)?;
        }
    }
    if layer.object.attrs.get("output").is_none() {
        layer.set("input", call.positional[0].clone());
        layer.set("output", outputs.clone());
    }
    Ok(outputs)
}

/// `call` never sees symbolic tensors, but TensorFlow's own in their place.
fn as_graph_tensors(tf: &Tf, argument: &Value) -> Out<Value> {
    if tf.histories([argument])?.is_empty() {
        return Ok(argument.clone());
    }
    Nest::of(&tf.vm, argument)?.to_value(&tf.vm, |leaf| {
        let Some(object) = leaf.payload::<TensorObject>() else { return Ok(leaf.clone()) };
        let tensor = tf.wrap(object.tensor.clone());
        masks::set_mask(tf, &tensor, masks::mask_of(leaf));
        Ok(tensor)
    })
}

impl Layer {
    async fn invoke(&self, mut call: Call) -> Out<Value> {
        let session = session(self);
        let method = self.vm.attr(&self.value(), "call").await?;
        let parameters = Parameters::of(&method);
        call.positional[0] = self.prepare(&call.positional[0])?;
        if !self.is_check() {
            self.prepare_others(&mut call)?;
            if session.name_scopes.borrow().is_empty() {
                self.clear_losses()?;
            }
        }
        let _named = self.enter_name_scope();
        self.build_for(&parameters, &call).await?;

        let training = self.hand_phase(&method, &parameters, &mut call);
        let outer = session.training.replace(training);
        let outputs = if self.is_check() {
            self.vm.invoke(&method, call).await.map_err(Into::into)
        } else {
            self.compute(&method, &parameters, call).await
        };
        session.training.replace(outer);

        let outputs = outputs?;
        let shapes = Nest::of(&self.vm, &outputs)?
            .map(|output| Ok(self.shape_of(output).unwrap_or(Shape::Opaque)))?;
        self.state.output_shapes.get_or_init(|| shapes);
        Ok(outputs)
    }

    /// Calls `call`, with all that only a run needs around it.
    async fn compute(&self, method: &Value, parameters: &Parameters, mut call: Call) -> Out<Value> {
        let inputs = call.positional[0].clone();
        if self.state.input_specs.get().is_none() {
            let spec =
                |input: &Value| self.is_tensor(input).then(|| self.spec_of(input)).transpose();
            let specs = Nest::of(&self.vm, &inputs)?.map(spec)?;
            self.state.input_specs.get_or_init(|| specs);
        }
        let mask = self.hand_masks(parameters, &mut call)?;
        let mixed = self.compute_dtype().filter(|&dtype| Some(dtype) != self.variable_dtype());
        let outer = self.machine.autocast.replace(mixed);
        // Keras 3 leaves a layer's control flow to Python.
        let _autograph = self.is_tracing().then(|| self.with_autograph(!self.has_keras3()));
        let outputs = self.vm.invoke(method, call).await;
        self.machine.autocast.set(outer);
        let outputs = outputs?;
        self.regularize_activity(&outputs).await?;
        self.mask_outputs(inputs, mask, &outputs).await?;
        Ok(outputs)
    }

    /// Makes `call` give `training` if the method takes it. Gives the phase of the layers inside.
    fn hand_phase(&self, method: &Value, parameters: &Parameters, call: &mut Call) -> Value {
        let is_set = |training: &Value| !training.is_none();
        let given = parameters.given(call, "training").cloned().filter(is_set);
        let training = given.unwrap_or_else(|| session(self).training.borrow().clone());
        call.keywords.retain(|(name, _)| &**name != "training");
        let is_taken =
            parameters.has("training") || parameters.takes_keywords && !self.has_keras3();
        if is_set(&training) && is_taken {
            parameters.give(call, "training", training.clone());
        }
        if is_set(&training) || self.has_keras3() {
            return training;
        }
        let default = defaults(method).into_iter().find(|(name, _)| &**name == "training");
        default.map(|(_, value)| value).unwrap_or_default()
    }

    /// Makes tensors of arrays, and casts floats to the layer's dtype.
    fn prepare(&self, inputs: &Value) -> Out<Value> {
        if self.object.class.has("_takes_data") && !self.is_check() {
            return Ok(inputs.clone());
        }
        // A model leaves the casting to its layers, whose dtypes may differ from its own.
        let is_plain_model =
            self.value().is_instance(&MODEL) && !self.object.class.overrides("call");
        let casts = !is_plain_model
            && self.compute_dtype().is_none_or(DType::is_float)
            && !matches!(self.object.attrs.get("autocast"), Some(Value::Bool(false)));
        Nest::of(&self.vm, inputs)?.to_value(&self.vm, |input| {
            if !self.is_tensor(input)
                && !tpulab_numpy::is_array_like(input)
                && !matches!(input, Value::Int(_) | Value::Float(_))
            {
                return Ok(input.clone());
            }
            let tensor = self.tensor(input)?;
            let is_float = tensor.dtype().is_some_and(DType::is_float);
            Ok(match input.payload::<TensorObject>() {
                _ if casts && is_float && tensor.dtype() != self.compute_dtype() => {
                    let cast = self.wrap(self.computable(input)?);
                    masks::set_mask(self, &cast, masks::mask_of(input));
                    cast
                }
                Some(_) => input.clone(),
                None => self.wrap(tensor),
            })
        })
    }

    /// Keras 3 converts every argument, and takes nothing but tensors by position.
    fn prepare_others(&self, call: &mut Call) -> Out<()> {
        let is_lenient =
            self.object.class.has("_takes_data") || self.object.attrs.get("_network").is_some();
        if !self.has_keras3() || is_lenient {
            return Ok(());
        }
        let is_array = |value: &Value| self.is_tensor(value) || tpulab_numpy::is_array_like(value);
        for argument in &call.positional {
            if let Some(other) =
                Nest::of(&self.vm, argument)?.leaves().into_iter().find(|leaf| !is_array(leaf))
                && let Ok(text) = tpulab_python::format_scalar(other, "")
            {
                return Err(value_error(format!(
                    "Only input tensors may be passed as positional arguments. The following \
                     argument value should be passed as a keyword argument: {text} (of type \
                     <class '{}'>)",
                    other.type_name()
                ))
                .into());
            }
        }
        for argument in call.values_mut().skip(1).filter(|argument| is_array(argument)) {
            *argument = self.prepare(argument)?;
        }
        Ok(())
    }

    pub(super) fn shape_of(&self, value: &Value) -> Option<Shape> {
        value.payload::<TensorObject>().and_then(|_| Some(self.spec_of(value).ok()?.shape))
    }
}
