//! `tf.TensorArray`, which only a run sees.

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{Args, ClassDef, Payload, Value, value_error};
use tpulab_tensor::{DType, Dim, Index, Shape, Tensor};

use crate::{
    Out, Tf, getter, invalid_argument, lacks, lost,
    ops::recorded::spliced,
    parts::{Layout, Part},
    tf,
};

/// What an array shares with those that writing to it gives.
struct Family {
    dtype: DType,
    /// Unknown if it may grow.
    size: Dim,
    may_grow: bool,
    /// As far as the writes so far show.
    element: RefCell<Shape>,
}

struct List {
    family: Rc<Family>,
    /// Eager code changes it in place.
    stack: RefCell<Tensor>,
}

impl Payload for List {}

impl Layout for Family {
    fn key(&self) -> String {
        format!("TensorArray of {}", self.dtype)
    }

    fn around(self: Rc<Self>, tf: &Tf, stack: Tensor) -> Out<Value> {
        Ok(tf.vm.object(&TENSOR_ARRAY, List { family: self, stack: stack.into() }))
    }
}

pub(crate) fn list_part(value: &Value) -> Option<Part> {
    let list = value.payload::<List>()?;
    let stack = list.stack.borrow().clone();
    Some(Part::Composite(list.family.clone(), stack))
}

pub(super) static TENSOR_ARRAY: ClassDef = ClassDef::new(
    "tensorflow",
    "TensorArray",
    &[&[
        tf!(
            "__init__(self, dtype, size=None, dynamic_size=None, clear_after_read=None, \
             tensor_array_name=None, ~handle=None, ~flow=None, infer_shape=True, \
             element_shape=None, colocate_with_first_write_call=True, name=None)",
            initialise
        ),
        tf!("write(self, index, value, name=None)", write),
        tf!("read(self, index, name=None)", |tf, args| {
            let index = tf.integers(&args["index"])?;
            let all = args.this::<List>()?.stacked(tf)?;
            Ok(tf.wrap(tf.gather(&all, &index, 0)?))
        }),
        tf!("gather(self, indices, name=None)", |tf, args| {
            let all = args.this::<List>()?.stacked(tf)?;
            Ok(tf.wrap(tf.gather(&all, &tf.integers(&args["indices"])?, 0)?))
        }),
        tf!("stack(self, name=None)", |tf, args| Ok(tf.wrap(args.this::<List>()?.stacked(tf)?))),
        tf!("concat(self, name=None)", concat),
        tf!("unstack(self, value, name=None)", |tf, args| {
            let list = args.this::<List>()?;
            let all = tf.tensor_as(&args["value"], Some(list.family.dtype))?;
            list.family.admit(
                tf,
                all.dtype(),
                &crate::kernel::dynamic(&spliced(all.shape(), 0, 1, &[])),
            )?;
            list.replaced(tf, all)
        }),
        tf!("size(self, name=None)", |tf, args| {
            let shape = tf.shape(&args.this::<List>()?.stack.borrow(), DType::I32)?;
            Ok(tf.wrap(tf.ensure_shape(&tf.slice(&shape, &[Index::at(0)])?, Shape::scalar())?))
        }),
        tf!("identity(self)", |_, args| Ok(args[0].clone())),
        tf!("mark_used(self)", |_, _| Ok(Value::None)),
        tf!("close(self, name=None)", |_, _| Ok(Value::None)),
        getter!("dtype", |tf, this| Ok(tf.dtype_value(this.to::<Rc<List>>()?.family.dtype))),
        getter!("dynamic_size", |_, this| Ok(this.to::<Rc<List>>()?.family.may_grow.into())),
        getter!("element_shape", |tf, this| Ok(
            tf.shape_value(this.to::<Rc<List>>()?.family.element.borrow().clone())
        )),
    ]],
);

fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    if args["size"].is_none() {
        return Err(value_error(
            "Argument `size` must be provided if argument `flow` is not provided.",
        )
        .into());
    }
    let (dtype, size) =
        (tf.dtype(&args["dtype"])?, tf.cast(&tf.integers(&args["size"])?, DType::I32)?);
    let may_grow = args.get::<Option<bool>>("dynamic_size")?.unwrap_or_default();
    let family = Family {
        dtype,
        size: size.as_dim().known().filter(|_| !may_grow).map_or(Dim::Dynamic, Dim::Known),
        may_grow,
        element: tf.static_shape(&args["element_shape"])?.into(),
    };
    args.object()?.attach(List { family: family.into(), stack: tf.new_list(dtype, &size)?.into() });
    Ok(Value::None)
}

fn write(tf: &Tf, args: &Args) -> Out<Value> {
    let list = args.this::<List>()?;
    let item = tf.tensor_as(&args["value"], Some(list.family.dtype))?;
    list.family.admit(tf, item.dtype(), item.shape())?;
    let (stack, index) = (list.stack.borrow().clone(), tf.integers(&args["index"])?);
    if let (false, Some(index), Some(size)) =
        (tf.is_tracing(), index.as_dim().known(), list.family.size.known())
        && index >= size
    {
        let message = format!(
            "Tried to write to index {index} but array is not resizeable and size is: {size} "
        );
        return Err(crate::raise(&crate::errors::OUT_OF_RANGE, message));
    }
    list.replaced(tf, tf.list_with(&stack, &index, &item, list.family.may_grow)?)
}

fn concat(tf: &Tf, args: &Args) -> Out<Value> {
    let all = args.this::<List>()?.stacked(tf)?;
    let sizes = tf.slice(&tf.shape(&all, DType::I32)?, &[Index::range(Some(2), None, None)])?;
    Ok(tf.wrap(tf.reshape(&all, &tf.concat(&[tf.index_vector(&[-1])?, sizes], 0)?)?))
}

impl Family {
    /// Notes that the array is to hold such an item.
    fn admit(&self, tf: &Tf, dtype: Option<DType>, shape: &Shape) -> Out<()> {
        let (ours, theirs) = (self.dtype, dtype.ok_or_else(lost)?);
        if ours != theirs {
            return Err(invalid_argument(format!(
                "TensorArray dtype is {ours} but Op is trying to write dtype {theirs}"
            )));
        }
        let merged = self.element.borrow().merge(shape);
        let Some(merged) = merged else {
            let (ours, theirs) = (tf.shape_text(&self.element.borrow())?, tf.shape_text(shape)?);
            return Err(lacks(format!(
                "a `TensorArray` of tensors of the shapes {ours} and {theirs}"
            )));
        };
        self.element.replace(merged);
        Ok(())
    }
}

impl List {
    fn replaced(&self, tf: &Tf, stack: Tensor) -> Out<Value> {
        if !tf.is_tracing() {
            self.stack.replace(stack.clone());
        }
        self.family.clone().around(tf, stack)
    }

    /// With all that is known of its shape. What has not been written is zeros.
    fn stacked(&self, tf: &Tf) -> Out<Tensor> {
        let (stack, element) = (self.stack.borrow().clone(), self.family.element.borrow().clone());
        let shape = spliced(&element, 0, 0, &[self.family.size]);
        let like = tf.zeros_for(&tf.abstract_like(&stack, element.clone()));
        let stack = if element.rank().is_some() { tf.list_of(&stack, &like)? } else { stack };
        Ok(if shape.rank().is_some() { tf.ensure_shape(&stack, shape)? } else { stack })
    }
}
