//! Ops whose kernel is a closure of this library. They serve a run, eagerly and in graphs.

use std::{cell::Cell, rc::Rc};

use tpulab_python::Signal;
use tpulab_tensor::{Array, Call, Dim, Effect, Error, Inputs, Op, Result, Shape, Spec, Tensor};

use crate::{Fault, Out, Tf, lacks};

type Body = Box<dyn Fn(&Tf, &[Array]) -> Out<Vec<Array>>>;

/// The name of the op in an error that only carries a [`Failure`] through the tensor runtime.
const CARRIER: &str = "Python";

/// The exception that a kernel last raised.
#[derive(Default)]
struct Failure(Cell<Option<Signal>>);

pub(crate) struct Kernel {
    tf: Tf,
    name: Rc<str>,
    outputs: Vec<Spec>,
    effect: Effect,
    body: Body,
}

impl Kernel {
    pub(crate) fn new(
        tf: &Tf,
        name: &str,
        outputs: Vec<Spec>,
        body: impl Fn(&Tf, &[Array]) -> Out<Vec<Array>> + 'static,
    ) -> Kernel {
        let outputs =
            outputs.into_iter().map(|spec| Spec::new(spec.dtype, dynamic(&spec.shape))).collect();
        Kernel {
            tf: tf.clone(),
            name: name.into(),
            outputs,
            effect: Effect::Pure,
            body: Box::new(body),
        }
    }

    pub(crate) fn with_effect(self, effect: Effect) -> Kernel {
        Kernel { effect, ..self }
    }

    pub(crate) fn apply(self, inputs: &[&Tensor]) -> Out<Vec<Tensor>> {
        let tf = self.tf.clone();
        Ok(tf.apply(Rc::new(self), inputs)?)
    }

    pub(crate) fn apply_one(self, inputs: &[&Tensor]) -> Out<Tensor> {
        self.apply(inputs)?.pop().ok_or_else(crate::lost)
    }
}

/// What a check could not tell of a shape, a run's graph leaves open.
pub(crate) fn dynamic(shape: &Shape) -> Shape {
    let open = |dim: &Dim| dim.known().map_or(Dim::Dynamic, Dim::Known);
    shape.dims().map_or(Shape::Dynamic, |dims| dims.iter().map(open).collect())
}

impl Op for Kernel {
    fn name(&self) -> &str {
        &self.name
    }

    fn infer(&self, _: &Inputs) -> Result<Vec<Spec>> {
        Ok(self.outputs.clone())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let _eager = call.rt.eagerly();
        (self.body)(&self.tf, call.inputs).map_err(|fault| self.tf.carry(fault))
    }

    fn effect(&self) -> Effect {
        self.effect
    }
}

impl Tf {
    /// An op that `body` computes from its inputs alone.
    pub fn kernel(
        &self,
        name: &'static str,
        inputs: &[&Tensor],
        output: Spec,
        body: impl Fn(&Tf, &[Array]) -> Out<Array> + 'static,
    ) -> Out<Tensor> {
        Kernel::new(self, name, vec![output], move |tf, arrays| Ok(vec![body(tf, arrays)?]))
            .apply_one(inputs)
    }

    /// An op that runs each time its graph does, even if nothing uses its outputs.
    pub(crate) fn stateful_kernel(
        &self,
        name: &'static str,
        inputs: &[&Tensor],
        outputs: Vec<Spec>,
        body: impl Fn(&Tf, &[Array]) -> Out<Vec<Array>> + 'static,
    ) -> Out<Vec<Tensor>> {
        Kernel::new(self, name, outputs, body).with_effect(Effect::Writes).apply(inputs)
    }

    /// An error of the tensor runtime, from which [`Tf::settle`] gets `fault` back.
    pub(crate) fn carry(&self, fault: Fault) -> Error {
        match fault {
            Fault::Tensor(error) => error,
            Fault::Signal(signal) => {
                self.vm.extension(Failure::default).0.set(Some(signal));
                Error::InvalidValue { op: CARRIER.into(), message: "a kernel failed".into() }
            }
        }
    }

    /// The exception of a kernel, if `error` stands for one.
    pub(crate) fn failure_behind(&self, error: &Error) -> Option<Signal> {
        let is_carrier = matches!(error, Error::InvalidValue { op, .. } if op == CARRIER);
        is_carrier.then(|| self.vm.extension(Failure::default).0.take())?
    }

    /// Charges for an array that a kernel is about to make, and gives its element count.
    pub(crate) fn allot(&self, shape: &[usize]) -> Out<usize> {
        let count = shape.iter().fold(1u64, |count, &size| count.saturating_mul(size as u64));
        self.budget().spend(count)?;
        Ok(self.budget().reserve(count, 8)?)
    }

    /// The data of a value that must not belong to a graph.
    pub(crate) fn array(&self, value: &tpulab_python::Value) -> Out<Array> {
        data_of(&self.tensor(value)?)
    }
}

pub(crate) fn data_of(tensor: &Tensor) -> Out<Array> {
    tensor
        .known_value()
        .cloned()
        .ok_or_else(|| lacks("a graph tensor where a value is needed while tracing"))
}

/// A vector of `int64`.
pub(crate) fn int64s(values: Vec<i64>) -> Out<Array> {
    Ok(Array::from_i64(tpulab_tensor::DType::I64, &[values.len()], values)?)
}

/// The first string of an array.
pub(crate) fn bytes_of(array: &Array) -> Out<Rc<[u8]>> {
    array
        .strings()?
        .first()
        .cloned()
        .ok_or_else(|| crate::invalid_argument("Expected a scalar string."))
}

pub(crate) fn text_of(array: &Array) -> Out<String> {
    Ok(String::from_utf8_lossy(&bytes_of(array)?).into_owned())
}
