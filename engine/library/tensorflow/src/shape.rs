//! `tf.TensorShape` and `tf.TensorSpec`.

use std::rc::Rc;

use tpulab_python::{
    Args, ClassDef, Member, Payload, Res, Signal, Value, Vm, exceptions::VALUE_ERROR,
};
use tpulab_tensor::{Dim, Shape, Spec};

use crate::{Out, Tf, getter, lost, raise, tf};

struct ShapeObject(Shape);

impl Payload for ShapeObject {
    fn sequence(&self, vm: &Vm) -> Option<Res<Vec<Value>>> {
        let dims = self.0.dims().ok_or(Signal::Unknown);
        Some(dims.map(|dims| dims.iter().map(|&dim| dim_value(vm, dim)).collect()))
    }
}

fn dim_value(vm: &Vm, dim: Dim) -> Value {
    match dim {
        Dim::Known(size) => size.into(),
        Dim::Dynamic => Value::None,
        Dim::Opaque => vm.unknown(),
    }
}

fn this(value: &Value) -> Out<Shape> {
    Ok(value.to::<Rc<ShapeObject>>()?.0.clone())
}

fn dims(tf: &Tf, shape: &Value) -> Out<Vec<Value>> {
    if this(shape)? == Shape::Dynamic {
        return Err(raise(&VALUE_ERROR, "as_list() is not defined on an unknown TensorShape."));
    }
    Ok(tf.vm.sequence(shape)?)
}

static TENSOR_SHAPE: ClassDef = ClassDef::new(
    "tensorflow.python.framework.tensor_shape",
    "TensorShape",
    &[&[
        tf!("__init__(self, dims)", |tf, args| {
            args.object()?.attach(ShapeObject(tf.static_shape(&args["dims"])?));
            Ok(Value::None)
        }),
        tf!("as_list(self)", |tf, args| Ok(Value::list(dims(tf, &args[0])?))),
        tf!("__iter__(self)", |tf, args| Ok(Value::tuple(dims(tf, &args[0])?).indexed_iterator())),
        tf!("__len__(self)", |tf, args| Ok(dims(tf, &args[0])?.len().into())),
        tf!("__bool__(self)", |_, args| Ok((this(&args[0])? != Shape::Dynamic).into())),
        tf!("__getitem__(self, key)", async item),
        tf!("__add__(self, other)", |tf, args| concatenate(tf, &args[0], &args[1])),
        tf!("__radd__(self, other)", |tf, args| concatenate(tf, &args[1], &args[0])),
        Member::Alias("concatenate", "__add__"),
        tf!("__eq__(self, other)", |tf, args| {
            let Ok(other) = tf.static_shape(&args[1]) else { return Ok(Value::NotImplemented) };
            let shape = this(&args[0])?;
            if shape.has_opaque() || other.has_opaque() {
                Err(lost())
            } else {
                Ok((shape == other).into())
            }
        }),
        tf!("__str__(self)", |_, args| Ok(text(&this(&args[0])?)?.into())),
        tf!("__repr__(self)", |_, args| {
            let listed =
                text(&this(&args[0])?)?.replace(",)", ")").replace('(', "[").replace(')', "]");
            Ok(format!("TensorShape({})", listed.replace("<unknown>", "None")).into())
        }),
        tf!("num_elements(self)", |_, args| unless_opaque(&args[0], |shape| shape
            .element_count()
            .into())),
        tf!("is_fully_defined(self)", |_, args| unless_opaque(&args[0], |shape| shape
            .is_fully_known()
            .into())),
        getter!("rank", |_, shape| match this(shape)? {
            Shape::Dynamic => Ok(Value::None),
            shape => Ok(shape.rank().ok_or_else(lost)?.into()),
        }),
        Member::Alias("ndims", "rank"),
        Member::run_only(&[
            tf!("is_compatible_with(self, other)", |tf, args| Ok(this(&args[0])?
                .merge(&tf.static_shape(&args[1])?)
                .is_some()
                .into())),
            tf!("merge_with(self, other)", |tf, args| Ok(tf.shape_value(merged(tf, args)?))),
            tf!("assert_is_compatible_with(self, other)", |tf, args| merged(tf, args)
                .map(|_| Value::None)),
        ]),
    ]],
);

fn merged(tf: &Tf, args: &Args) -> Out<Shape> {
    let (ours, theirs) = (this(&args[0])?, tf.static_shape(&args[1])?);
    ours.merge(&theirs)
        .ok_or_else(|| raise(&VALUE_ERROR, format!("Shapes {ours} and {theirs} are incompatible")))
}

fn unless_opaque(shape: &Value, answer: fn(&Shape) -> Value) -> Out<Value> {
    Some(this(shape)?).filter(|shape| !shape.has_opaque()).as_ref().map(answer).ok_or_else(lost)
}

async fn item(tf: &Tf, args: &Args) -> Out<Value> {
    match (this(&args[0])?, &args["key"]) {
        (Shape::EndsIn(last), Value::Int(-1)) => Ok(last.into()),
        (Shape::Dynamic, Value::Int(_)) => Ok(Value::None),
        (Shape::Dynamic, Value::Slice(_)) => Ok(tf.shape_value(Shape::Dynamic)),
        (_, key) => {
            let picked = tf.vm.get_item(&Value::tuple(dims(tf, &args[0])?), key).await?;
            Ok(if matches!(key, Value::Slice(_)) {
                tf.shape_value(tf.static_shape(&picked)?)
            } else {
                picked
            })
        }
    }
}

fn concatenate(tf: &Tf, first: &Value, second: &Value) -> Out<Value> {
    let (first, second) = (tf.static_shape(first)?, tf.static_shape(second)?);
    let (first, second) = first.dims().zip(second.dims()).ok_or_else(lost)?;
    Ok(tf.shape_value([first, second].concat().into()))
}

/// As Python prints it: `(None, 3)`.
pub(crate) fn text(shape: &Shape) -> Out<String> {
    if shape.has_opaque() {
        return Err(lost());
    }
    let Some(dims) = shape.dims() else { return Ok("<unknown>".into()) };
    let sizes: Vec<String> =
        dims.iter().map(|dim| dim.known().map_or("None".into(), |size| size.to_string())).collect();
    Ok(format!("({}{})", sizes.join(", "), if sizes.len() == 1 { "," } else { "" }))
}

struct SpecObject(Spec);

impl Payload for SpecObject {}

static TENSOR_SPEC: ClassDef = ClassDef::new(
    "tensorflow",
    "TensorSpec",
    &[&[
        tf!("__init__(self, shape, dtype='float32', name=None)", |tf, args| {
            let spec =
                Spec::new(tf.if_known(tf.dtype(&args["dtype"]))?, tf.static_shape(&args["shape"])?);
            args.object()?.attach(SpecObject(spec));
            args.object()?.attrs.set(&tf.vm, "name", args["name"].clone());
            Ok(Value::None)
        }),
        Member::Constant("name", |_| Ok(Value::None)),
        Member::run_only(&[
            Member::Static(crate::tf_native!("from_tensor(tensor, !name=None)", |tf, args| Ok(
                tf.spec_value(tf.spec_of(&args[0])?)
            ))),
            tf!("__eq__(self, other)", |tf, args| {
                let name = |spec| tf.vm.plain_attr(spec, "name").ok()?.to::<Rc<str>>().ok();
                Ok((tf.spec(&args[1]).ok() == Some(tf.spec(&args[0])?)
                    && name(&args[0]) == name(&args[1]))
                .into())
            }),
            tf!("is_compatible_with(self, spec_or_tensor)", |tf, args| {
                let (ours, theirs) =
                    (tf.spec(&args[0])?, tf.spec(&args[1]).or_else(|_| tf.spec_of(&args[1]))?);
                Ok((ours.dtype == theirs.dtype && ours.shape.merge(&theirs.shape).is_some()).into())
            }),
        ]),
        getter!("shape", |tf, spec| Ok(tf.shape_value(tf.spec(spec)?.shape))),
        getter!("dtype", |tf, spec| tf.known_dtype_value(tf.spec(spec)?.dtype)),
        tf!("__repr__(self)", |tf, args| {
            let Spec { dtype, shape } = tf.spec(&args[0])?;
            let name = tf
                .vm
                .plain_attr(&args[0], "name")?
                .as_str()
                .map_or("None".into(), tpulab_python::str_repr);
            Ok(format!(
                "TensorSpec(shape={}, dtype=tf.{}, name={name})",
                text(&shape)?,
                dtype.ok_or_else(lost)?
            )
            .into())
        }),
    ]],
);

pub(crate) static CLASSES: &[Member] = &[Member::Class(&TENSOR_SHAPE), Member::Class(&TENSOR_SPEC)];

impl Tf {
    pub fn shape_value(&self, shape: Shape) -> Value {
        self.vm.object(&TENSOR_SHAPE, ShapeObject(shape))
    }

    /// A shape as a plain tuple, as Keras 3 hands it out.
    pub fn shape_tuple(&self, shape: &Shape) -> Value {
        shape.dims().map_or_else(
            || self.vm.unknown(),
            |dims| Value::tuple(dims.iter().map(|&dim| dim_value(&self.vm, dim))),
        )
    }

    pub fn shape_text(&self, shape: &Shape) -> Out<String> {
        text(shape)
    }

    /// A shape written as sizes and `None`s. What a check cannot tell is opaque.
    pub fn static_shape(&self, value: &Value) -> Out<Shape> {
        if let Some(shape) = value.payload::<ShapeObject>() {
            return Ok(shape.0.clone());
        }
        let sizes = match value {
            Value::None => return Ok(Shape::Dynamic),
            Value::Int(_) => Some(vec![value.clone()]),
            _ => self.vm.if_known(self.vm.sequence(value))?,
        };
        let dim = |size: &Value| match self.vm.if_known(size.to::<Option<i64>>())? {
            Some(Some(size)) if size < 0 => {
                Err(raise(&VALUE_ERROR, format!("Dimension {size} must be >= 0")))
            }
            Some(size) => Ok(size.map_or(Dim::Dynamic, Dim::Known)),
            None => Ok(Dim::Opaque),
        };
        sizes.map_or(Ok(Shape::Opaque), |sizes| {
            Ok(sizes.iter().map(dim).collect::<Out<Vec<_>>>()?.into())
        })
    }

    pub(crate) fn spec_value(&self, spec: Spec) -> Value {
        self.vm.object(&TENSOR_SPEC, SpecObject(spec))
    }

    pub fn spec(&self, value: &Value) -> Out<Spec> {
        Ok(value.to::<Rc<SpecObject>>()?.0.clone())
    }
}
