//! Building a layer for the shapes of its first inputs, and the names that its weights get.

use std::rc::Rc;

use tpulab_events::Scope;
use tpulab_python::{Args, Call, Native, Value};
use tpulab_tensor::{DType, Shape, Spec};
use tpulab_tensorflow::{Nest, Out, Tf, tf_native};

use super::{Layer, Parameters};
use crate::{
    model::MODEL,
    session::{Session, session},
};

/// Stands in front of a `build` that the program wrote, which Keras 3 lets it call by itself.
pub(super) static BUILD_AND_MARK: Native =
    tf_native!("build(self, *args, **kwargs)", async build_and_mark);

async fn build_and_mark(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let _named = layer.enter_name_scope();
    tf.vm.invoke(&layer.class_build()?, args.extra.clone()).await?;
    layer.mark_built()
}

/// While it lives, weights are named after a layer.
pub(crate) struct NameScope(Option<Rc<Session>>);

impl Drop for NameScope {
    fn drop(&mut self) {
        self.0.take().inspect(|session| drop(session.name_scopes.borrow_mut().pop()));
    }
}

impl Layer {
    pub(crate) fn enter_name_scope(&self) -> NameScope {
        let session = session(self);
        let is_inside =
            session.name_scopes.borrow().last().is_some_and(|last| last.same(&self.value()));
        if !is_inside {
            session.name_scopes.borrow_mut().push(self.value());
        }
        NameScope((!is_inside).then_some(session))
    }

    /// The names of the layers that are being called, this one's, and then `name`.
    pub(super) fn path_of(&self, name: &str) -> String {
        let _named = self.enter_name_scope();
        let scopes = session(self).name_scopes.borrow().clone();
        let mut path = String::new();
        for layer in scopes.iter().filter_map(|layer| Layer::of(self, layer).ok()) {
            // Keras 2 builds a Sequential model in a graph of its own.
            match layer.object.attrs.get("_layers").filter(|_| !self.has_keras3()) {
                Some(_) => path.clear(),
                None => path = format!("{path}{}/", layer.name()),
            }
        }
        path + name
    }

    fn class_build(&self) -> Out<Value> {
        let build = self.vm.plain_attr(&Value::Class(self.object.class.clone()), "build")?;
        Ok(Value::method(self.value(), build))
    }

    /// Shapes as `build` is handed them.
    pub(crate) fn shapes_value(&self, shapes: &Nest<Option<Shape>>) -> Out<Value> {
        shapes.to_value(&self.vm, |shape| {
            Ok(shape.clone().map_or(Value::None, |shape| {
                if self.has_keras3() { self.shape_tuple(&shape) } else { self.shape_value(shape) }
            }))
        })
    }

    /// A `build` with several parameters is handed the shape of each argument that they name.
    pub(super) async fn build_for(&self, parameters: &Parameters, call: &Call) -> Out<()> {
        if self.is_built() {
            return Ok(());
        }
        let shapes = |inputs: &Value| {
            self.shapes_value(&Nest::of(&self.vm, inputs)?.map(|input| {
                let is_array = tpulab_numpy::is_array_like(input);
                if is_array {
                    Ok(Some(self.spec_of(input)?.shape))
                } else {
                    Ok(self.shape_of(input))
                }
            })?)
        };
        let wanted = Parameters::of(&self.class_build().unwrap_or_default()).names;
        let mut arguments = Call::new([shapes(&call.positional[0])?]);
        for name in wanted.iter().skip(1) {
            let source =
                name.strip_suffix("_shape").and_then(|source| parameters.given(call, source));
            if let Some(source) = source {
                arguments = arguments.with(name, shapes(source)?);
            }
        }
        self.build_with(arguments).await
    }

    pub(crate) async fn ensure_built(&self, shapes: &Nest<Option<Shape>>) -> Out<()> {
        if self.is_built() {
            return Ok(());
        }
        self.build_with(Call::new([self.shapes_value(shapes)?])).await
    }

    async fn build_with(&self, shapes: Call) -> Out<()> {
        let _lent = self.state.was_lent.get().then(|| self.enter(&Scope::Unknown));
        let _eager = self.eagerly();
        if self.object.class.overrides("build") || !self.value().is_instance(&MODEL) {
            let outcome = self.vm.call_method(&self.value(), "build", shapes).await;
            if outcome.is_err() && self.is_check() {
                // The failure may be ours, and then Keras built the layer here and not later.
                self.vm.forget(&self.value());
            }
            outcome?;
        }
        self.mark_built()?;
        if !self.is_check()
            && let Some(weights) = self.object.attrs.get("_initial_weights")
            && !weights.is_none()
        {
            self.vm.call_method(&self.value(), "set_weights", Call::new([weights])).await?;
        }
        Ok(())
    }

    /// The shapes in an argument, where a list of sizes is one shape.
    pub(crate) fn shapes_in(&self, value: &Value) -> Out<Nest<Shape>> {
        let is_shape = |value: &Value| {
            let items = value.to::<Vec<Value>>();
            items.is_ok_and(|items| {
                items
                    .iter()
                    .all(|item| item.is_none() || item.to::<i64>().is_ok() || item.is_unknown())
            })
        };
        Nest::until(&self.vm, value, &is_shape)?.map(|shape| self.static_shape(shape))
    }

    /// What the layer gives for inputs like these, without computing it. It builds the layer.
    pub(crate) async fn outputs_for(&self, inputs: &Nest<Spec>) -> Out<Value> {
        let inputs =
            inputs.to_value(&self.vm, |spec| Ok(self.wrap(self.abstract_tensor(spec.clone()))))?;
        self.infer(async { Ok(self.vm.call(&self.value(), [inputs]).await?) }).await
    }
}

pub(super) async fn compute_output_shape(tf: &Tf, args: &Args) -> Out<Value> {
    let mut layer = Layer::of(tf, &args[0])?;
    if !layer.is_built() && layer.object.class.def.is_some() {
        layer = Layer::of(tf, &crate::config::cloned(tf, &args[0]).await?)?;
    }
    let specs = layer.shapes_in(&args[1])?.map(|shape| Ok(Spec::new(DType::F32, shape.clone())))?;
    let outputs = Nest::of(&tf.vm, &layer.outputs_for(&specs).await?)?;
    layer.shapes_value(&outputs.map(|output| Ok(layer.shape_of(output)))?)
}

/// How a layer that is written in Python builds one that it holds.
pub(super) async fn build_once(tf: &Tf, args: &Args) -> Out<Value> {
    let shape = Nest::Leaf(Some(tf.static_shape(&args["input_shape"])?));
    Layer::of(tf, &args[0])?.ensure_built(&shape).await.map(Value::from)
}
