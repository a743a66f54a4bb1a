//! The symbolic tensors of Keras's functional API. Each remembers the call that made it, so that
//! a model can make the same calls again on real inputs.

use std::rc::Rc;

use tpulab_events::Scope;
use tpulab_python::{Args, Call, ClassDef, Payload, Unknown, Value, exceptions::VALUE_ERROR};
use tpulab_tensor::Tensor;

use crate::{Nest, Out, TensorObject, Tf, raise, tensor::TENSOR};

pub type OpBody = fn(&Tf, &Args) -> Out<Value>;

pub struct Node {
    pub operation: Operation,
    /// The context in which it was made.
    pub span: tpulab_python::Span,
}

pub enum Operation {
    /// `keras.Input`, with its layer.
    Input(Value),
    /// A layer, or in a check any unknown code.
    Call(Value, Call),
    Op(OpBody, Args),
}

impl Drop for Node {
    fn drop(&mut self) {
        // A model is a chain of nodes, which must not unwind by recursion.
        tpulab_python::release(std::mem::replace(
            &mut self.operation,
            Operation::Input(Value::None),
        ));
    }
}

#[derive(Clone)]
pub struct History {
    pub node: Rc<Node>,
    /// Which of the call's outputs it is.
    pub output: usize,
}

/// What an unknown value remembers of its making, in [`Unknown::made_in`].
pub struct Making {
    pub scope: Scope,
    /// The call looked like one that makes or loads a pretrained model.
    pub has_weights: bool,
    /// The call, if unknown code was handed symbolic tensors.
    pub node: Option<Rc<Node>>,
}

impl Payload for Making {}

static MAKING: ClassDef = ClassDef::new("tpulab", "Making", &[]);

pub fn making_of(value: &Value) -> Option<(tpulab_python::Span, Rc<Making>)> {
    let Value::Unknown(unknown) = value else { return None };
    let (span, making) = unknown.made_in.as_ref()?;
    Some((*span, making.payload()?))
}

pub fn history_of(value: &Value) -> Option<History> {
    match value.payload::<TensorObject>() {
        Some(object) => object.history.clone(),
        None => Some(History { node: making_of(value)?.1.node.clone()?, output: 0 }),
    }
}

impl Node {
    pub fn arguments(&self) -> Vec<&Value> {
        match &self.operation {
            Operation::Input(_) => Vec::new(),
            Operation::Call(_, call) => call.values().collect(),
            Operation::Op(_, args) => args.values().collect(),
        }
    }
}

impl Tf {
    pub(crate) fn making(&self, node: Option<Rc<Node>>, has_weights: bool) -> Value {
        self.vm.object(&MAKING, Making { scope: self.scope(), has_weights, node })
    }

    /// The symbolic tensors among `values`, which may be nested.
    pub fn histories<'a>(&self, values: impl IntoIterator<Item = &'a Value>) -> Out<Vec<History>> {
        let mut found = Vec::new();
        for value in values {
            match value {
                Value::List(list) if list.values().is_err() => {
                    found.extend(list.candidates().iter().filter_map(history_of))
                }
                Value::List(_) | Value::Tuple(_) | Value::Dict(_) => {
                    found.extend(
                        Nest::of(&self.vm, value)?.values().into_iter().filter_map(history_of),
                    );
                }
                _ => found.extend(value.alternatives().iter().filter_map(history_of)),
            }
        }
        Ok(found)
    }

    /// Makes each tensor of `outputs` a symbolic result of `operation`.
    pub fn record(&self, operation: Operation, outputs: &Value) -> Out<Value> {
        let node = Rc::new(Node { operation, span: self.span() });
        let mut index = 0..;
        let mut symbolic = |output: &Value| {
            let history =
                Some(History { node: node.clone(), output: index.next().unwrap_or_default() });
            let Some(tensor) = output.payload::<TensorObject>().map(|object| object.tensor.clone())
            else {
                return Ok(Nest::Leaf(output.clone()));
            };
            let tensor: Tensor = self.abstract_like(&tensor, tensor.shape().clone());
            Ok(Nest::Leaf(self.vm.object(&TENSOR, TensorObject::new(tensor, history))))
        };
        let unknown = |output: &Value| Ok(Nest::Unknown(self.unknown_output(output, node.clone())));
        Nest::of(&self.vm, outputs)?.graft(&mut symbolic, &unknown)?.into_value(&self.vm)
    }

    fn unknown_output(&self, source: &Value, node: Rc<Node>) -> Value {
        let made_in = Some((self.span(), self.making(Some(node), false)));
        Value::Unknown(Rc::new(Unknown { cause: source.cause(), made_in, ..Unknown::default() }))
    }

    /// Evaluates `body` in a trace that is thrown away, to learn its outputs' dtypes and shapes.
    pub async fn infer<T>(&self, body: impl Future<Output = Out<T>>) -> Out<T> {
        let _autograph = self.with_autograph(!self.has_keras3());
        self.begin_trace();
        let result = self.settle(body.await);
        self.abandon_trace();
        Ok(result?)
    }
}

/// Runs an op, and records it if it was applied to symbolic tensors.
pub fn apply_op(tf: &Tf, args: &Args, body: OpBody) -> Out<Value> {
    if !tf.is_check()
        && let Some(result) = crate::ragged::apply_to_ragged(tf, args, body)?
    {
        return Ok(result);
    }
    if tf.is_tracing() || tf.histories(args.values())?.is_empty() {
        return body(tf, args);
    }
    // TensorFlow's functions take a `name`; operators and Keras's own, which do work here, do not.
    if tf.has_keras3() && !tf.is_check() && args.find("name").is_some() && !tf.vm.is_in_library() {
        return Err(raise(
            &VALUE_ERROR,
            "A KerasTensor cannot be used as input to a TensorFlow function.",
        ));
    }
    record_op(tf, args, body)
}

/// Infers what an op gives for symbolic tensors, and records it.
pub fn record_op(tf: &Tf, args: &Args, body: OpBody) -> Out<Value> {
    tf.begin_trace();
    let outputs = tf.vm.or_unknown(tf.settle(body(tf, args)), args.values());
    tf.abandon_trace();
    tf.record(Operation::Op(body, args.clone()), &outputs?)
}
