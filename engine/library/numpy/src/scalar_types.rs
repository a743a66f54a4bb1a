//! The classes of NumPy's scalars, such as `np.float32`, and questions about them.

use tpulab_python::{Class, types};

use crate::{array, dtype::Descriptor, prelude::*};

static GENERIC: ClassDef = ClassDef::new("numpy", "generic", array::SCALAR_MEMBERS);

const fn subclass(name: &'static str, base: &'static ClassDef) -> ClassDef {
    ClassDef::new("numpy", name, &[]).extends(base)
}

static NUMBER: ClassDef = subclass("number", &GENERIC);
static INTEGER: ClassDef = subclass("integer", &NUMBER);
static SIGNED: ClassDef = subclass("signedinteger", &INTEGER);
static UNSIGNED: ClassDef = subclass("unsignedinteger", &INTEGER);
static FLOATING: ClassDef = subclass("floating", &NUMBER);
static BOOL: ClassDef = subclass("bool", &GENERIC);
static F64: ClassDef = subclass("float64", &FLOATING).also_extends(&types::FLOAT);
static BFLOAT16: ClassDef = ClassDef::new("ml_dtypes", "bfloat16", &[]).extends(&GENERIC);
static OBJECT: ClassDef = ClassDef::new("numpy", "object_", &[]);
pub(crate) static STR: ClassDef = ClassDef::new(
    "numpy",
    "str_",
    &[&[Member::run_only(&[
        function!("__repr__(self)", |vm, args| {
            let text = tpulab_python::str_repr(&args.get::<Rc<str>>("self")?);
            Ok(if Numpy::new(vm).is_legacy() { text } else { format!("np.str_({text})") }.into())
        }),
        function!("item(self)", |_, args| args[0].scalar()),
    ])]],
)
.extends(&types::STR);

macro_rules! scalar_types {
    ($($dtype:ident $name:literal $base:ident;)*) => {
        $(static $dtype: ClassDef = subclass($name, &$base);)*

        pub(crate) fn class_of(dtype: DType) -> &'static ClassDef {
            match dtype {
                DType::Bool => &BOOL,
                DType::F64 => &F64,
                DType::BF16 => &BFLOAT16,
                DType::String => &OBJECT,
                $(DType::$dtype => &$dtype,)*
            }
        }

        pub(crate) static MEMBERS: &[Member] = &[
            $(Member::Class(&$dtype),)*
            Member::Class(&BOOL),
            Member::Class(&F64),
            Member::Class(&GENERIC),
            Member::Class(&NUMBER),
            Member::Class(&INTEGER),
            Member::Class(&SIGNED),
            Member::Class(&UNSIGNED),
            Member::Class(&FLOATING),
            Member::Class(&OBJECT),
            Member::Class(&STR),
            Member::Alias("bool_", "bool"),
            Member::Alias("int_", "int64"),
            Member::Alias("intp", "int64"),
            Member::Alias("half", "float16"),
            Member::Alias("single", "float32"),
            Member::Alias("double", "float64"),
            function!("issubdtype(arg1, arg2)", is_subtype),
            function!("finfo(dtype)", float_limits),
            function!("iinfo(int_type)", integer_limits),
        ];
    };
}

scalar_types! {
    I8 "int8" SIGNED;
    I16 "int16" SIGNED;
    I32 "int32" SIGNED;
    I64 "int64" SIGNED;
    U8 "uint8" UNSIGNED;
    U16 "uint16" UNSIGNED;
    U32 "uint32" UNSIGNED;
    U64 "uint64" UNSIGNED;
    F16 "float16" FLOATING;
    F32 "float32" FLOATING;
}

pub(crate) fn dtype_of_class(class: &Class) -> Option<DType> {
    let is_class = |dtype: &DType| *dtype != DType::String && class.inherits(class_of(*dtype));
    DType::ALL.into_iter().find(is_class).or(class.inherits(&STR).then_some(DType::String))
}

/// The class of the scalars of `dtype`; for strings, `np.object_`.
pub fn scalar_type(vm: &Vm, dtype: DType) -> Res<Value> {
    Ok(Value::Class(vm.class(class_of(dtype))))
}

fn is_subtype(vm: &Vm, args: &Args) -> Res<Value> {
    let class = |value: &Value| match value {
        Value::Class(class) if class.inherits(&GENERIC) => Ok(class.clone()),
        _ => Ok(vm.class(match Descriptor::of(value)? {
            Descriptor { objects: Objects::Unicode(_), .. } => &STR,
            descriptor => class_of(descriptor.dtype),
        })),
    };
    let (first, second): (Res<Rc<Class>>, Res<Rc<Class>>) = (class(&args[0]), class(&args[1]));
    Ok(first?.is_subclass(&*second?).into())
}

static FINFO: ClassDef = ClassDef::new("numpy", "finfo", &[]);
static IINFO: ClassDef = ClassDef::new("numpy", "iinfo", &[]);

fn float_limits(vm: &Vm, args: &Args) -> Res<Value> {
    let dtype = crate::dtype_of(&args[0])?;
    let (eps, max, tiny) = match dtype {
        DType::F16 => (1.0 / 1024.0, 65504.0, 1.0 / 16384.0),
        DType::F32 => (f32::EPSILON.into(), f32::MAX.into(), f32::MIN_POSITIVE.into()),
        DType::F64 => (f64::EPSILON, f64::MAX, f64::MIN_POSITIVE),
        _ => return Err(not_emulated(format!("`finfo` of {dtype}"))),
    };
    let np = Numpy::new(vm);
    let limits = [("eps", eps), ("max", max), ("min", -max), ("tiny", tiny)];
    Ok(vm.object_with(&FINFO, limits.map(|(name, x)| (name, np.result(np.scalar(dtype, x))))))
}

fn integer_limits(vm: &Vm, args: &Args) -> Res<Value> {
    let dtype = crate::dtype_of(&args[0])?;
    let invalid = || value_error(format!("Invalid integer data type '{dtype}'."));
    let (least, greatest) = dtype.integer_range().ok_or_else(invalid)?;
    Ok(vm.object_with(&IINFO, [("min", (least as i64).into()), ("max", (greatest as u64).into())]))
}
