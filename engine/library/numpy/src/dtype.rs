//! `np.dtype`, and the ways to name one.

use tpulab_python::types;

use crate::{prelude::*, scalar_types};

/// What the elements are in Python, where a tensor's dtype does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Objects {
    /// Strings are `bytes` in an object array, as TensorFlow gives them.
    #[default]
    Bytes,
    /// Strings are `str` in an object array, as pandas gives them.
    Str,
    /// Strings are of up to this many characters: `<U5`.
    Unicode(usize),
    /// An object array of several types. In a check, the tensor only serves for its shape and for casts.
    Mixed,
}

/// The payload of a `np.dtype`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Descriptor {
    pub dtype: DType,
    pub objects: Objects,
}

impl Payload for Descriptor {
    fn key(&self) -> Option<Res<Value>> {
        Some(Ok(self.name().into()))
    }
}

impl Descriptor {
    pub fn new(dtype: DType, objects: Objects) -> Descriptor {
        match objects {
            Objects::Unicode(_) if dtype == DType::String => Descriptor { dtype, objects },
            _ if dtype == DType::String || objects == Objects::Mixed => {
                Descriptor { dtype: DType::String, objects: Objects::Str }
            }
            _ => Descriptor { dtype, objects: Objects::default() },
        }
    }

    pub fn name(self) -> String {
        match (self.dtype, self.objects) {
            (DType::String, Objects::Unicode(width)) => format!("<U{width}"),
            (DType::String, _) => "object".into(),
            (dtype, _) => dtype.name().into(),
        }
    }

    fn kind(self) -> &'static str {
        match self.dtype {
            DType::String if self.objects == Objects::Str => "O",
            DType::String => "U",
            DType::Bool => "b",
            DType::BF16 => "V",
            dtype if dtype.is_float() => "f",
            dtype if dtype.is_unsigned() => "u",
            _ => "i",
        }
    }

    fn parse(name: &str) -> Res<Descriptor> {
        let plain = |dtype| Descriptor::new(dtype, Objects::Unicode(0));
        let code = name.trim_start_matches(['<', '=', '|']);
        let has_code = |dtype: &DType| code == format!("{}{}", plain(*dtype).kind(), dtype.size());
        Ok(plain(match code {
            "float" | "double" | "d" => DType::F64,
            "single" | "f" => DType::F32,
            "half" => DType::F16,
            "int" | "long" | "l" => DType::I64,
            "i" => DType::I32,
            "B" => DType::U8,
            "?" => DType::Bool,
            "str" | "U" => DType::String,
            "object" | "O" => return Ok(Descriptor::new(DType::String, Objects::Str)),
            _ => DType::ALL
                .into_iter()
                .filter(|&dtype| dtype != DType::String)
                .find(|dtype| dtype.name() == code || has_code(dtype))
                .ok_or_else(|| not_emulated(format!("the NumPy dtype `{name}`")))?,
        }))
    }

    pub fn of(value: &Value) -> Res<Descriptor> {
        if let Some(descriptor) = value.payload::<Descriptor>() {
            return Ok(*descriptor);
        }
        match value {
            Value::Str(name) => Descriptor::parse(name),
            Value::Class(class) => match scalar_types::dtype_of_class(class) {
                Some(dtype) => Ok(Descriptor::new(dtype, Objects::Unicode(0))),
                None if class.def.is_some_and(|def| def.module == types::OBJECT.module) => {
                    Descriptor::parse(&class.name)
                }
                None => Err(not_emulated(format!("`{}` as a NumPy dtype", class.name))),
            },
            Value::Dict(_) | Value::List(_) => Err(not_emulated("structured NumPy dtypes")),
            _ => Err(value.mismatch("a data type")),
        }
    }

    pub fn value(self, vm: &Vm) -> Value {
        vm.object(&DTYPE, self)
    }
}

/// The dtype that a name, a scalar type, a `np.dtype` or one of Python's types stands for.
pub fn dtype_of(value: &Value) -> Res<DType> {
    Ok(Descriptor::of(value)?.dtype)
}

/// A `np.dtype`. That of strings is `object`.
pub fn dtype_value(vm: &Vm, dtype: DType) -> Value {
    Descriptor::new(dtype, Objects::Bytes).value(vm)
}

impl Numpy<'_> {
    /// A numeric `dtype=` argument, which is `default` if left out and `None` if unknown.
    pub(crate) fn dtype_or(&self, value: &Value, default: Option<DType>) -> Res<Option<DType>> {
        if value.is_none() {
            return Ok(default);
        }
        match self.vm.if_known(dtype_of(value))? {
            Some(DType::String) => Err(not_emulated("making strings or objects in this way")),
            dtype => Ok(dtype),
        }
    }
}

pub(crate) static DTYPE: ClassDef = ClassDef::new(
    "numpy",
    "dtype",
    &[&[
        Member::Static(native!("__new__(cls, dtype)", |vm, args| {
            Ok(Descriptor::of(&args["dtype"])?.value(vm))
        })),
        function!("__init__(self, dtype)", |_, _| Ok(Value::None)),
        function!("__eq__(self, other)", |_, args| match Descriptor::of(&args["other"]) {
            Err(signal) if signal.is_exception() => Ok(false.into()),
            Err(_) if matches!(args["other"].as_str(), Some("category" | "string")) =>
                Ok(false.into()),
            Err(Signal::NotEmulated(_)) if args["other"].as_object().is_some() => {
                Ok(Value::NotImplemented)
            }
            other => Ok((*args.this::<Descriptor>()? == other?).into()),
        }),
        function!("__str__(self)", |_, args| Ok(args.this::<Descriptor>()?.name().into())),
        function!("__repr__(self)", |_, args| {
            Ok(format!("dtype('{}')", args.this::<Descriptor>()?.name().replace("object", "O"))
                .into())
        }),
        Member::getter("name", |_, this| {
            Ok(match Descriptor::of(this)? {
                Descriptor { objects: Objects::Unicode(width), .. } => format!("str{}", width * 32),
                descriptor => descriptor.name(),
            }
            .into())
        }),
        Member::getter("kind", |_, this| Ok(Descriptor::of(this)?.kind().into())),
        Member::getter("itemsize", |_, this| {
            Ok(match Descriptor::of(this)? {
                Descriptor { objects: Objects::Unicode(width), .. } => (width * 4).into(),
                descriptor => descriptor.dtype.size().into(),
            })
        }),
        Member::getter("type", |vm, this| match Descriptor::of(this)? {
            Descriptor { objects: Objects::Unicode(_), .. } => {
                Ok(Value::Class(vm.class(&scalar_types::STR)))
            }
            descriptor => crate::scalar_type(vm, descriptor.dtype),
        }),
    ]],
);
