//! The result of `unknown.astype(dtype)`: an array or a pandas frame of which a check knows only
//! the dtype.

use tpulab_python::{Call, Class, Maybe, Object, Slot, Unknown};

use crate::prelude::*;

struct TypedUnknown {
    tensor: Tensor,
    /// Lost once a frame may have gained a column of another dtype.
    holds: Slot<Maybe<()>>,
}

impl Payload for TypedUnknown {}

/// The result of a call to unknown code, if it is `astype` with a NumPy dtype.
pub fn unknown_call(vm: &Vm, callee: &Unknown, call: &Call) -> Res<Option<Value>> {
    let given = call.positional.first().or_else(|| call.keyword("dtype"));
    let (Some("astype"), Some(given)) = (callee.attribute.as_deref(), given) else {
        return Ok(None);
    };
    typed_as(vm, given).map(Some).or(Ok(None))
}

fn typed_as(vm: &Vm, dtype: &Value) -> Res<Value> {
    match crate::dtype_of(dtype)? {
        DType::String => Err(Signal::Unknown),
        dtype => typed(vm, Numpy::new(vm).opaque(dtype, Shape::Opaque)),
    }
}

fn typed(vm: &Vm, tensor: Tensor) -> Res<Value> {
    // The unknown base answers for every attribute and operator that is not declared here.
    let class = Class::new(vm, "ndarray".into(), &[Value::Class(vm.class(&TYPED)), vm.unknown()])?;
    let object = Object::new(vm, class);
    object.attach(TypedUnknown { tensor, holds: Slot::default() });
    Ok(object.into())
}

fn tensor_of(this: &Value) -> Res<Tensor> {
    let this: Rc<TypedUnknown> = this.to()?;
    this.holds.get().known().map(|()| this.tensor.clone())
}

fn same_dtype(vm: &Vm, args: &Args) -> Res<Value> {
    typed(vm, tensor_of(&args[0])?)
}

/// Arithmetic with a small Python number keeps a float dtype, in NumPy and pandas alike.
fn scaled(vm: &Vm, args: &Args) -> Res<Value> {
    let is_float = tensor_of(&args[0])?.dtype().is_some_and(DType::is_float);
    match args["other"] {
        Value::Float(_) | Value::Int(-255..=255) if is_float => same_dtype(vm, args),
        _ => Err(Signal::Unknown),
    }
}

static TYPED: ClassDef = ClassDef::new(
    "numpy",
    "ndarray",
    &[&[
        Member::getter("__array__", |vm, this| Ok(crate::array(vm, tensor_of(this)?))),
        Member::getter("values", |vm, this| Ok(crate::array(vm, tensor_of(this)?))),
        Member::getter("T", |vm, this| typed(vm, tensor_of(this)?)),
        function!("astype(self, dtype, **options)", |vm, args| typed_as(vm, &args["dtype"])),
        function!("__getitem__(self, index)", same_dtype),
        function!("__setitem__(self, index, value)", |vm, args| {
            if !matches!(args["index"], Value::Slice(_) | Value::Tuple(_)) {
                args.this::<TypedUnknown>()?.holds.set(vm, Maybe::Lost);
            }
            Ok(Value::None)
        }),
        function!("reshape(self, *shape)", same_dtype),
        function!("copy(self)", same_dtype),
        Member::Alias("to_numpy", "copy"),
        Member::Alias("flatten", "copy"),
        Member::Alias("ravel", "copy"),
        function!("__truediv__(self, other)", scaled),
        Member::Alias("__itruediv__", "__truediv__"),
        Member::Alias("__mul__", "__truediv__"),
        Member::Alias("__rmul__", "__truediv__"),
        Member::Alias("__imul__", "__truediv__"),
        Member::Alias("__add__", "__truediv__"),
        Member::Alias("__iadd__", "__truediv__"),
        Member::Alias("__sub__", "__truediv__"),
        Member::Alias("__isub__", "__truediv__"),
    ]],
);
