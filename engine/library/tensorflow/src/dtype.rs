//! `tf.DType`.

use std::rc::Rc;

use tpulab_python::{ClassDef, Member, Payload, Res, Value};
use tpulab_tensor::DType;

use crate::{Out, Tf, getter, lost, tf};

struct DTypeObject(DType);

impl Payload for DTypeObject {
    fn key(&self) -> Option<Res<Value>> {
        Some(Ok(Value::tuple(["tf.DType".into(), self.0.name().into()])))
    }
}

/// The least and greatest finite values.
pub(crate) fn limits(dtype: DType) -> (f64, f64) {
    let greatest = match dtype {
        DType::F16 => 65504.0,
        DType::BF16 => 3.389_531_389_251_535_5e38,
        DType::F32 => f32::MAX.into(),
        _ => f64::MAX,
    };
    dtype
        .integer_range()
        .map_or((-greatest, greatest), |(least, greatest)| (least as f64, greatest as f64))
}

fn limit(tf: &Tf, dtype: DType, is_greatest: bool) -> Out<Value> {
    Ok(match dtype.integer_range() {
        Some((_, greatest)) if is_greatest => (greatest as u64).into(),
        Some((least, _)) => (least as i64).into(),
        None if dtype.is_float() => {
            let greatest = limits(dtype).1;
            tpulab_numpy::array_or_scalar(
                &tf.vm,
                tf.scalar(dtype, if is_greatest { greatest } else { -greatest }),
            )
        }
        None => {
            return Err(
                tpulab_python::type_error(format!("Cannot find the limits of {dtype}")).into()
            );
        }
    })
}

fn this(value: &Value) -> Out<DType> {
    Ok(value.to::<Rc<DTypeObject>>()?.0)
}

pub(crate) static DTYPE: ClassDef = ClassDef::new(
    "tensorflow",
    "DType",
    &[&[
        getter!("name", |_, dtype| Ok(this(dtype)?.name().into())),
        getter!("size", |_, dtype| Ok(this(dtype)?.size().into())),
        getter!("is_floating", |_, dtype| Ok(this(dtype)?.is_float().into())),
        getter!("is_integer", |_, dtype| Ok(this(dtype)?.is_integer().into())),
        getter!("is_bool", |_, dtype| Ok(this(dtype)?.is_bool().into())),
        Member::run_only(&[
            getter!("is_unsigned", |_, dtype| Ok(this(dtype)?.is_unsigned().into())),
            getter!("as_datatype_enum", |_, dtype| Ok(
                crate::proto::tensor::code_of(this(dtype)?).into()
            )),
            getter!("is_complex", |_, _| Ok(false.into())),
            getter!("min", |tf, dtype| limit(tf, this(dtype)?, false)),
            getter!("max", |tf, dtype| limit(tf, this(dtype)?, true)),
            tf!("is_compatible_with(self, other)", |tf, args| Ok((tf.dtype(&args[1])?
                == this(&args[0])?)
            .into())),
        ]),
        getter!("base_dtype", |_, dtype| Ok(dtype.clone())),
        getter!("as_numpy_dtype", |tf, dtype| Ok(tpulab_numpy::scalar_type(&tf.vm, this(dtype)?)?)),
        tf!("__repr__(self)", |_, args| Ok(format!("tf.{}", this(&args[0])?).into())),
        tf!("__str__(self)", |_, args| Ok(format!("<dtype: '{}'>", this(&args[0])?).into())),
        tf!("__eq__(self, other)", |tf, args| Ok((tf.dtype(&args[1]).ok()
            == Some(this(&args[0])?))
        .into())),
    ]],
);

macro_rules! dtype_constants {
    ($($name:literal = $dtype:ident),*) => {
        &[$(Member::Constant($name, |vm| Ok(Tf::new(vm).dtype_value(DType::$dtype)))),*]
    };
}

pub(crate) static CONSTANTS: &[Member] = dtype_constants![
    "bool" = Bool,
    "int8" = I8,
    "int16" = I16,
    "int32" = I32,
    "int64" = I64,
    "uint8" = U8,
    "uint16" = U16,
    "uint32" = U32,
    "uint64" = U64,
    "float16" = F16,
    "half" = F16,
    "bfloat16" = BF16,
    "float32" = F32,
    "float64" = F64,
    "double" = F64,
    "string" = String
];

pub(crate) static FUNCTIONS: &[Member] = &[
    Member::Class(&DTYPE),
    tf!("as_dtype(type_value)", |tf, args| Ok(tf.dtype_value(tf.dtype(&args[0])?))),
];

/// One object for each dtype, so that `is` works and branches agree.
struct Interned(Vec<(DType, Value)>);

impl Tf {
    pub fn dtype_value(&self, dtype: DType) -> Value {
        let intern = |dtype| (dtype, self.vm.object(&DTYPE, DTypeObject(dtype)));
        let interned = self.vm.extension(|| Interned(DType::ALL.map(intern).into()));
        interned
            .0
            .iter()
            .find(|(known, _)| *known == dtype)
            .map(|(_, value)| value.clone())
            .unwrap_or_default()
    }

    pub fn known_dtype_value(&self, dtype: Option<DType>) -> Out<Value> {
        dtype.map(|dtype| self.dtype_value(dtype)).ok_or_else(lost)
    }

    /// A dtype in any of the ways to write one.
    pub fn dtype(&self, value: &Value) -> Out<DType> {
        let named = match (value, value.as_str()) {
            (_, Some("float")) => Some(DType::F32),
            (_, Some(name)) => DType::parse(name),
            (Value::Class(class), _)
                if std::ptr::eq(&**class, &*self.vm.class(&tpulab_python::types::FLOAT)) =>
            {
                Some(DType::F32)
            }
            _ => value.payload::<DTypeObject>().map(|dtype| dtype.0),
        };
        named.map_or_else(|| Ok(tpulab_numpy::dtype_of(value)?), Ok)
    }

    pub fn optional_dtype(&self, value: &Value) -> Out<Option<DType>> {
        if value.is_none() { Ok(None) } else { self.dtype(value).map(Some) }
    }
}
