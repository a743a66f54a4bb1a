//! `keras.layers.Layer`. A layer's settings and weights are Python attributes, as in Keras, so a
//! subclass can read and replace them and a check can roll them back.

mod absent;
mod build;
mod call;
mod compatibility;
mod construct;
pub(crate) mod input;
mod losses;
pub(crate) mod masks;
mod ownership;
mod parameters;
mod weights;

use std::{
    cell::{OnceCell, RefCell},
    ops::Deref,
    rc::Rc,
};

use tpulab_python::{
    Args, ClassDef, FromValue, List, Member, Object, Payload, Property, Slot, Value, Vm,
};
use tpulab_tensor::{DType, Dim, Shape, Spec, Tensor};
use tpulab_tensorflow::{Nest, Out, TRACKABLE, Tf, getter, lacks, lost, tf};

pub(crate) use call::TAKES_DATA;
pub use construct::configure;
pub(crate) use construct::{construct, is_among, refuse_unrecognised};
pub use ownership::Weights;
pub(crate) use parameters::{Parameters, defaults};
pub(crate) use weights::OF_KERAS;

use crate::session::Policy;

#[derive(Default)]
pub(crate) struct LayerState {
    /// `None` if a check cannot tell.
    policy: Option<Policy>,
    /// Unknown code has held the layer, and may have built it under any scope.
    was_lent: Slot<bool>,
    /// Those of its first call, for `summary`.
    pub(crate) output_shapes: OnceCell<Nest<Shape>>,
    /// Those of its first call in a run, for its config.
    pub(crate) input_specs: OnceCell<Nest<Option<Spec>>>,
    /// What `add_loss` was given since the outermost call began. Only a run keeps them.
    losses: RefCell<Vec<Tensor>>,
}

impl Payload for LayerState {
    fn forget(&self, vm: &Vm) {
        self.was_lent.set(vm, true);
    }
}

pub static LAYER: ClassDef = ClassDef::new(
    "keras.layers",
    "Layer",
    &[
        &[
            tf!("__init__(self, trainable=True, name=None, dtype=None, **kwargs)", async initialise),
            Member::run_only(absent::MEMBERS),
            Member::run_only(losses::MEMBERS),
            Member::run_only(masks::MEMBERS),
            Member::run_only(crate::config::LAYER_MEMBERS),
            Member::run_only(&[
                tf!("compute_output_shape(self, input_shape)", async build::compute_output_shape),
                tf!("__build__(self, input_shape)", async build::build_once),
                tf!("__expect__(self, shape, rank, last=None)", compatibility::expect),
                Member::Constant("__is_keras3__", |vm| Ok(Tf::new(vm).has_keras3().into())),
            ]),
            tf!("__call__(self, *args, **kwargs)", async call::call),
            tf!("build(self, input_shape)", |tf, args| Layer::of(tf, &args[0])?.mark_built()),
            tf!("call(self, inputs)", |_, args| Ok(args["inputs"].clone())),
            tf!("add_loss(self, *args, **kwargs)", only_in_check),
            tf!("add_metric(self, value, name=None, **kwargs)", crate::metrics::add_metric),
            // A check does not follow them.
            getter!("losses", |_, _| Ok(Value::List(List::inexact(Vec::new())))),
            getter!("dtype", |tf, this| Ok(Layer::of(tf, this)?.policy()?.variable.name().into())),
            Member::Alias("variable_dtype", "dtype"),
            getter!("compute_dtype", |tf, this| Ok(Layer::of(tf, this)?
                .policy()?
                .compute
                .name()
                .into())),
            getter!("dtype_policy", |tf, this| Ok(Layer::of(tf, this)?.policy()?.to_value(tf))),
            getter!("input_shape", |tf, this| {
                absent::expect_shapes(tf, this, "input_shape")?;
                shapes_of(tf, &tf.vm.plain_attr(this, "input")?)
            }),
            getter!("output_shape", |tf, this| {
                absent::expect_shapes(tf, this, "output_shape")?;
                if let Some(output) = Layer::of(tf, this)?.object.attrs.get("output") {
                    return shapes_of(tf, &output);
                }
                let shapes = Layer::of(tf, this)?.state.output_shapes.get().cloned();
                shapes
                    .ok_or_else(|| lacks("`output_shape` of a layer that was never called"))?
                    .to_value(&tf.vm, |shape| Ok(tf.shape_tuple(shape)))
            }),
            Member::Property(Property {
                name: "trainable",
                get: |vm, this| vm.plain_attr(this, "_trainable"),
                set: Some(weights::set_trainable),
            }),
        ],
        weights::MEMBERS,
    ],
)
.extends(&TRACKABLE);

async fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    let mut options = args.extra.clone();
    if !tf.is_check() {
        refuse_unrecognised(tf, args.object()?, &options).await?;
        let regularizer =
            options.keywords.iter_mut().find(|(name, _)| &**name == "activity_regularizer");
        if let Some((name, value)) = regularizer {
            *value = crate::config::setting_object(tf, name, value).await?.into();
        }
    }
    options.keywords.extend(args.named().skip(1).map(|(name, value)| (name.into(), value.clone())));
    Layer::initialise(tf, args.object()?, &options).map(|_| Value::None)
}

fn shapes_of(tf: &Tf, tensors: &Value) -> Out<Value> {
    Nest::of(&tf.vm, tensors)?
        .to_value(&tf.vm, |tensor| Ok(tf.shape_tuple(&tf.spec_of(tensor)?.shape)))
}

/// A method that changes no dtype, shape or scope, and that a run does not emulate.
fn only_in_check(tf: &Tf, args: &Args) -> Out<Value> {
    if tf.is_check() { Ok(Value::None) } else { Err(lacks(format!("`{}`", args.callee()))) }
}

/// A layer object, and (by `Deref`) a context whose ops blame the place where it was defined.
pub struct Layer {
    tf: Tf,
    pub object: Rc<Object>,
    pub(crate) state: Rc<LayerState>,
}

impl Deref for Layer {
    type Target = Tf;

    fn deref(&self) -> &Tf {
        &self.tf
    }
}

impl Layer {
    pub fn of(tf: &Tf, value: &Value) -> Out<Layer> {
        let object = value.as_object().ok_or_else(|| value.mismatch("a layer"))?.clone();
        if !tf.is_check() && value.is_instance(&LAYER) && object.any_payload().is_none() {
            let class = &object.class.name;
            return Err(tpulab_python::runtime_error(format!(
                "In layer '{class}', you forgot to call `super().__init__()` as the first \
                 statement in the `__init__()` method. Go add it!"
            ))
            .into());
        }
        Ok(Layer { tf: tf.at(object.made_at), state: value.to()?, object })
    }

    pub fn value(&self) -> Value {
        self.object.clone().into()
    }

    pub fn attr(&self, name: &str) -> Out<Value> {
        Ok(self.vm.plain_attr(&self.value(), name)?)
    }

    pub fn get<T: FromValue>(&self, name: &str) -> Out<T> {
        Ok(self.attr(name)?.to()?)
    }

    pub fn set(&self, name: &str, value: Value) {
        self.object.attrs.set(&self.vm, name, value);
    }

    pub(crate) fn name(&self) -> Rc<str> {
        self.get("name").unwrap_or_else(|_| self.object.class.name.clone())
    }

    /// A setting that is a size, which a check may not know.
    pub fn size(&self, name: &str) -> Out<Dim> {
        Ok(self
            .if_known(self.get::<u64>(name))?
            .map_or(Dim::Opaque, |size| Dim::Known(size as i64)))
    }

    pub(crate) fn list(&self, name: &str) -> Out<List> {
        self.get(name)
    }

    fn policy(&self) -> Out<Policy> {
        self.state.policy.ok_or_else(lost)
    }

    pub(crate) fn compute_dtype(&self) -> Option<DType> {
        self.state.policy.map(|policy| policy.compute)
    }

    pub(crate) fn variable_dtype(&self) -> Option<DType> {
        self.state.policy.map(|policy| policy.variable)
    }

    /// An input or a weight in the dtype that the layer computes in.
    pub(crate) fn computable(&self, value: &Value) -> Out<Tensor> {
        let tensor = self.tensor(value)?;
        match self.compute_dtype() {
            Some(dtype) => self.cast_to(&tensor, dtype),
            None => self.opaque_op(
                "Cast",
                &[&tensor],
                tpulab_tensor::Spec::new(None, tensor.shape().clone()),
            ),
        }
    }

    pub(crate) fn weight(&self, name: &str) -> Out<Tensor> {
        self.computable(&self.attr(name)?)
    }

    pub(crate) fn mark_built(&self) -> Out<Value> {
        self.set("built", true.into());
        Ok(Value::None)
    }

    /// A layer that only some path has built counts as built, with that path's weights.
    pub(crate) fn is_built(&self) -> bool {
        self.object.attrs.get("built").is_some_and(|built| !matches!(built, Value::Bool(false)))
    }

    /// Adds the bias, if there is one, and applies the activation.
    pub(crate) async fn finish(&self, product: Tensor) -> Out<Value> {
        let has_bias = !self.attr("bias")?.is_none();
        let scores = if has_bias { self.add(&product, &self.weight("bias")?)? } else { product };
        self.activate(self.wrap_prediction(scores.clone(), "MatMul", scores)).await
    }

    pub(crate) async fn activate(&self, input: Value) -> Out<Value> {
        let output = self
            .vm
            .at(self.span(), self.vm.call(&self.attr("activation")?, [input.clone()]))
            .await?;
        // Whatever an unknown activation is, it keeps the dtype and the shape.
        let like = self.tensor(&input)?;
        Ok(if output.is_unknown() {
            self.wrap(self.opaque_op("Activation", &[&like], like.spec().clone())?)
        } else {
            output
        })
    }
}
