//! `tf.Tensor`, and what variables share with it.

mod indexing;
mod printing;

use std::cell::OnceCell;

use tpulab_python::{
    Args, ClassDef, Maybe, Member, Payload, Res, Signal, Slot, Span, Value, Vm,
    exceptions::{TYPE_ERROR, VALUE_ERROR},
    not_emulated,
};
use tpulab_target::Version;
use tpulab_tensor::{DType, Shape, Spec, Tensor};

pub(crate) use indexing::item;
pub(crate) use printing::values_text;

use self::printing::{format, repr, text};
use crate::{
    Out, Tf, VariableObject, getter, lacks, lost, op, ops::operators, raise, symbolic::History, tf,
};

pub struct TensorObject {
    pub tensor: Tensor,
    /// How Keras's functional API made it, if it is one of its symbolic tensors.
    pub history: Option<History>,
    pub prediction: OnceCell<Prediction>,
    /// What `set_shape` has added to `tensor`'s shape. [`Tf::tensor`] takes it into account.
    pub(crate) declared: Slot<Maybe<Option<Shape>>>,
}

impl TensorObject {
    pub(crate) fn new(tensor: Tensor, history: Option<History>) -> TensorObject {
        TensorObject { tensor, history, prediction: OnceCell::new(), declared: Slot::default() }
    }
}

/// Marks the direct output of an activation or of a linear layer.
#[derive(Clone)]
pub struct Prediction {
    pub op: &'static str,
    /// The activation's input, from which Keras's losses compute more exactly.
    pub logits: Tensor,
    pub made_at: Span,
}

impl Payload for TensorObject {
    fn key(&self) -> Option<Res<Value>> {
        self.tensor.data().map(|_| {
            Err(tpulab_python::type_error(
                "Tensor is unhashable. Instead, use tensor.ref() as the key.",
            ))
        })
    }

    fn scalar(&self) -> Option<Res<Value>> {
        (self.tensor.rank().unwrap_or_default() == 0).then(|| scalar(&self.tensor))
    }

    fn sequence(&self, vm: &Vm) -> Option<Res<Vec<Value>>> {
        (self.tensor.rank() == Some(1)).then(|| tpulab_numpy::to_python(vm, &self.tensor)?.to())
    }
}

pub(crate) fn scalar(tensor: &Tensor) -> Res<Value> {
    let data = tensor.known_value().ok_or(Signal::Unknown)?;
    let value = match data.dtype() {
        DType::Bool => data.item_i64().map(|flag| Value::Bool(flag != 0)),
        dtype if dtype.is_float() => data.item_f64().map(Value::Float),
        _ => data.item_i64().map(Value::Int),
    };
    value.ok_or_else(|| not_emulated("this tensor as a Python number"))
}

pub(crate) static TENSOR: ClassDef = ClassDef::new(
    "tensorflow",
    "Tensor",
    &[
        &[
            tf!("__repr__(self)", repr),
            tf!("__str__(self)", text),
            tf!("set_shape(self, shape)", set_shape),
            // Only a tensor that Keras gave a mask has it, and programs ask.
            Member::run_only(&[Member::Constant("_keras_mask", |_| {
                Err(tpulab_python::attribute_error(
                    "'Tensor' object has no attribute '_keras_mask'",
                ))
            })]),
            tf!("__setitem__(self, index, value)", |_, _| {
                Err(raise(&TYPE_ERROR, "'Tensor' object does not support item assignment"))
            }),
        ],
        SHARED,
        operators::OPERATORS,
    ],
);

static EAGER_TENSOR: ClassDef =
    ClassDef::new("tensorflow.python.framework.ops", "EagerTensor", &[crate::wording::ABSENT])
        .extends(&TENSOR);

pub(crate) static SHARED: &[Member] = &[
    getter!("shape", |tf, this| Ok(tf.shape_value(tf.spec_of(this)?.shape))),
    getter!("dtype", |tf, this| tf.known_dtype_value(tf.spec_of(this)?.dtype)),
    getter!("ndim", |tf, this| Ok(tf.spec_of(this)?.shape.rank().ok_or_else(lost)?.into())),
    getter!("__array__", |tf, this| Ok(tpulab_numpy::array(&tf.vm, tf.eager_value(this)?))),
    Member::Constant("__array_priority__", |_| Ok(Value::Int(100))),
    tf!("get_shape(self)", |tf, args| Ok(tf.shape_value(tf.spec_of(&args[0])?.shape))),
    tf!("numpy(self)", |tf, args| {
        if args[0].payload::<TensorObject>().is_some_and(|object| object.tensor.is_symbolic())
            && !tf.machine.traces_an_eager_step.get()
        {
            tf.emit(&tpulab_events::Event::GraphTensorRead)?;
        }
        Ok(tpulab_numpy::array_or_scalar(&tf.vm, tf.eager_value(&args[0])?))
    }),
    tf!("__float__(self)", |tf, args| Ok(number(tf, &args[0])?.to::<f64>()?.into())),
    tf!("__int__(self)", |tf, args| match number(tf, &args[0])? {
        Value::Float(number) => Ok((number as i64).into()),
        integer => Ok(integer.to::<i64>()?.into()),
    }),
    tf!("__bool__(self)", truth),
    tf!("__len__(self)", |tf, args| match tf.spec_of(&args[0])?.shape {
        shape if shape.rank() == Some(0) => Err(raise(&TYPE_ERROR, "Scalar tensor has no `len()`")),
        shape => Ok(shape
            .dim(0)
            .known()
            .ok_or_else(|| lacks("`len` of a tensor whose size is not static"))?
            .into()),
    }),
    tf!("__format__(self, spec)", async format),
    tf!("__iter__(self)", indexing::iterate),
    op!("__getitem__(self, index)", item),
    Member::run_only(&[
        getter!("device", |_, _| Ok("/job:localhost/replica:0/task:0/device:CPU:0".into())),
        tf!("ref(self)", |tf, args| Ok(tf.vm.object(&REFERENCE, Reference(args[0].clone())))),
    ]),
];

/// A tensor or a variable as a key.
struct Reference(Value);

impl Payload for Reference {
    fn key(&self) -> Option<Res<Value>> {
        Some(Ok(Value::tuple(["Reference".into(), (self.0.address()? as usize).into()])))
    }
}

static REFERENCE: ClassDef = ClassDef::new(
    "tensorflow",
    "Reference",
    &[&[
        tf!("deref(self)", |_, args| Ok(args.this::<Reference>()?.0.clone())),
        tf!("__eq__(self, other)", |_, args| {
            let ours = args.this::<Reference>()?;
            Ok(args[1].payload::<Reference>().is_some_and(|theirs| theirs.0.same(&ours.0)).into())
        }),
    ]],
);

impl Tf {
    pub fn wrap(&self, tensor: Tensor) -> Value {
        self.vm.object(self.class_for(&tensor), TensorObject::new(tensor, None))
    }

    fn class_for(&self, tensor: &Tensor) -> &'static ClassDef {
        if !self.is_check() && tensor.data().is_some() { &EAGER_TENSOR } else { &TENSOR }
    }

    pub fn wrap_prediction(&self, tensor: Tensor, op: &'static str, logits: Tensor) -> Value {
        let prediction = Prediction { op, logits, made_at: self.span() }.into();
        self.vm.object(
            self.class_for(&tensor),
            TensorObject { prediction, ..TensorObject::new(tensor, None) },
        )
    }

    /// The dtype and shape of a tensor or a variable, without reading it.
    pub fn spec_of(&self, value: &Value) -> Out<Spec> {
        match value.payload::<VariableObject>() {
            Some(object) => Ok(object.variable.spec().clone()),
            None => Ok(self.tensor(value)?.spec().clone()),
        }
    }

    /// The tensor behind `.numpy()`: one with data, or in a check one that would have it.
    pub fn eager_value(&self, value: &Value) -> Out<Tensor> {
        let tensor = self.tensor(value)?;
        if tensor.is_symbolic() {
            let message = "Cannot convert a symbolic tf.Tensor to a numpy array. This error may \
                indicate that you're trying to pass a Tensor to a NumPy call, which is not \
                supported.";
            return Err(
                self.graph_error(&tpulab_python::exceptions::NOT_IMPLEMENTED_ERROR, message)
            );
        }
        if self.version() < Version::v2(0) {
            return Err(lacks("tensor values in the graph mode of TensorFlow 1"));
        }
        if tensor.data().is_none() && !self.is_check() {
            return Err(lacks("the value of a symbolic Keras tensor"));
        }
        Ok(tensor)
    }
}

fn set_shape(tf: &Tf, args: &Args) -> Out<Value> {
    let shape =
        tf.ensure_shape(&tf.tensor(&args[0])?, tf.static_shape(&args["shape"])?)?.shape().clone();
    args.this::<TensorObject>()?.declared.set(&tf.vm, Maybe::Known(Some(shape)));
    Ok(Value::None)
}

fn number(tf: &Tf, value: &Value) -> Out<Value> {
    if tf.tensor(value)?.is_symbolic() {
        return Err(tf.graph_error(
            &TYPE_ERROR,
            "argument must be a string or a real number, not 'SymbolicTensor'",
        ));
    }
    let tensor = tf.eager_value(value)?;
    if tensor.shape().element_count().is_some_and(|count| count != 1) {
        return Err(raise(&TYPE_ERROR, "only length-1 arrays can be converted to Python scalars"));
    }
    Ok(scalar(&tensor)?)
}

fn truth(tf: &Tf, args: &Args) -> Out<Value> {
    let tensor = tf.tensor(&args[0])?;
    if tensor.is_symbolic() {
        return Err(tf.disallowed("Using a symbolic `tf.Tensor` as a Python `bool`"));
    }
    if tensor.shape().element_count().is_some_and(|count| count > 1) {
        let message = "The truth value of an array with more than one element is ambiguous. Use \
            a.any() or a.all()";
        return Err(raise(&VALUE_ERROR, message));
    }
    Ok(number(tf, &args[0])?.to::<bool>()?.into())
}
