//! Python values to tensors and back, and `astype`.

use tpulab_python::{List, exceptions::OVERFLOW_ERROR, str_repr};
use tpulab_tensor::Bytes;

use crate::{
    array::NdArray,
    context::data,
    dtype::Descriptor,
    is_array_like,
    math::promote::promote_types,
    prelude::*,
    print::scalar_text,
    shape::{MAX_RANK, check_rank},
};

/// `np.asarray(value)`, for another library. An array of objects fails in TensorFlow's words.
pub fn as_tensor(vm: &Vm, value: &Value) -> Res<Tensor> {
    if let Some(array) = value.payload::<NdArray>().filter(|array| array.objects == Objects::Mixed)
        && !vm.is_check()
        && let cells = python_items(data(&array.read_as_numbers()?)?, Objects::Mixed)?
        && let Some(cell) = cells.iter().find(|cell| cell.as_str().is_none())
    {
        return Err(value_error(format!(
            "Failed to convert a NumPy array to a Tensor (Unsupported object type {}).",
            cell.type_name()
        )));
    }
    Numpy::new(vm).tensor(value)
}

/// `tolist()`.
pub fn to_python(vm: &Vm, tensor: &Tensor) -> Res<Value> {
    nested_lists(vm, tensor, Objects::Bytes)
}

pub(crate) fn nested_lists(vm: &Vm, tensor: &Tensor, objects: Objects) -> Res<Value> {
    fn nest(shape: &[usize], items: &mut dyn Iterator<Item = Value>) -> Value {
        match shape.split_first() {
            Some((&length, rest)) => Value::list((0..length).map(|_| nest(rest, items))),
            None => items.next().unwrap_or_default(),
        }
    }
    let array = data(tensor)?;
    check_rank(array.rank())?;
    let cells =
        array.shape().iter().fold(1u64, |n, &length| n.saturating_mul(length.max(1) as u64));
    vm.reserve(cells, size_of::<Value>())?;
    Ok(nest(array.shape(), &mut python_items(array, objects)?.into_iter()))
}

/// The elements in row-major order, as Python's own numbers and strings.
pub fn python_items(array: &Array, objects: Objects) -> Res<Vec<Value>> {
    let text = |bytes: &Bytes| match objects {
        Objects::Bytes => Value::Bytes(bytes.clone()),
        Objects::Mixed if tpulab_python::CAN_RUN => crate::objects::decode(bytes),
        _ => String::from_utf8_lossy(bytes).as_ref().into(),
    };
    Ok(match array.dtype() {
        DType::String => array.strings().or_raise()?.iter().map(text).collect(),
        DType::Bool => array.to_bool_vec().or_raise()?.into_iter().map(Value::Bool).collect(),
        DType::U64 => array.i64s().or_raise()?.iter().map(|&n| (n as u64).into()).collect(),
        dtype if dtype.is_float() => array.f64s().or_raise()?.iter().map(|&x| x.into()).collect(),
        _ => array.i64s().or_raise()?.iter().map(|&n| n.into()).collect(),
    })
}

/// The dtype of a Python number or string.
pub(crate) fn literal_dtype(value: &Value) -> Option<DType> {
    Some(match value {
        Value::Bool(_) => DType::Bool,
        Value::Int(_) => DType::I64,
        Value::Float(_) => DType::F64,
        Value::Str(_) | Value::Bytes(_) => DType::String,
        _ => return None,
    })
}

impl Numpy<'_> {
    /// `np.asarray(value)`.
    pub fn tensor(&self, value: &Value) -> Res<Tensor> {
        self.nested(value, 0)
    }

    /// The ndarray or NumPy scalar behind `value`, if it is array-like.
    pub(crate) fn backing(&self, value: &Value) -> Res<Option<Rc<NdArray>>> {
        Ok(match value.payload() {
            None if is_array_like(value) => Some(self.vm.plain_attr(value, "__array__")?.to()?),
            own => own,
        })
    }

    fn nested(&self, value: &Value, depth: usize) -> Res<Tensor> {
        self.vm.spend(1)?;
        check_rank(depth)?;
        if let Some(array) = self.vm.if_known(self.backing(value))?.flatten() {
            let tensor = match array.read() {
                Err(refusal) if !self.vm.is_check() => {
                    // What is left of an object array after a selection may be nothing but strings.
                    let objects = array.read_as_numbers()?;
                    let cells = python_items(data(&objects)?, Objects::Mixed)?;
                    cells
                        .iter()
                        .all(|cell| cell.as_str().is_some())
                        .then_some(())
                        .ok_or(refusal)?;
                    return self.unboxed(&objects).inspect(|_| self.strings.set(Objects::Str));
                }
                tensor => tensor?,
            };
            if tensor.dtype() == Some(DType::String) {
                self.note_strings(array.objects);
            }
            return Ok(tensor);
        }
        match value.plain() {
            literal if literal_dtype(literal).is_some() => {
                self.literals(std::slice::from_ref(literal), &[])
            }
            Value::Range(range) => {
                let length = usize::try_from(range.count()).unwrap_or(usize::MAX);
                self.compute(DType::I64, Shape::known(&[length]), &mut |shape, _| {
                    Array::from_i64(DType::I64, shape, range.values().collect()).or_raise()
                })
            }
            Value::List(_) | Value::Tuple(_) => match self.vm.if_known(value.to::<Vec<Value>>())? {
                Some(items) => self.rows(&items, depth),
                None => {
                    // A list of unknown length that holds strings is one of strings.
                    let sample = value
                        .to::<List>()?
                        .candidates()
                        .first()
                        .map(|item| self.nested(item, depth + 1))
                        .transpose()?;
                    let dtype = sample
                        .as_ref()
                        .and_then(Tensor::dtype)
                        .filter(|&dtype| dtype == DType::String);
                    Ok(self.opaque(dtype, Shape::Opaque))
                }
            },
            _ if value.is_text() => Ok(self.opaque(Some(DType::String), Shape::scalar())),
            _ if matches!(value.mismatch(""), Signal::Unknown)
                || self.vm.is_check() && is_array_like(value) =>
            {
                Ok(self.opaque(None, Shape::Opaque))
            }
            _ => Err(not_emulated(format!("a NumPy array of `{}` objects", value.type_name()))),
        }
    }

    fn note_strings(&self, objects: Objects) {
        self.strings.set(match (self.strings.get(), objects) {
            (Objects::Unicode(a), Objects::Unicode(b)) => Objects::Unicode(a.max(b)),
            (Objects::Str, Objects::Unicode(_)) => Objects::Str,
            _ => objects,
        });
    }

    fn rows(&self, items: &[Value], depth: usize) -> Res<Tensor> {
        if items.iter().all(|item| literal_dtype(item).is_some()) {
            self.vm.spend(items.len() as u64 / 8)?;
            return self.literals(items, &[items.len()]);
        }
        let rows =
            items.iter().map(|item| self.nested(item, depth + 1)).collect::<Res<Vec<_>>>()?;
        let row = rows.iter().try_fold(Shape::Opaque, |shape, row| shape.merge(row.shape()));
        let Some(row) = row.filter(|row| row.rank() != Some(MAX_RANK)) else {
            return Err(value_error(
                "setting an array element with a sequence. The requested array has an \
                 inhomogeneous shape",
            ));
        };
        let rows = self.with_common_dtype(&rows)?;
        match rows.first() {
            Some(first) if first.dtype().is_some() => self.stack(&rows, 0).or_raise(),
            _ => Ok(self.opaque(
                None,
                row.dims()
                    .map_or(row.clone(), |dims| [&[items.len().into()], dims].concat().into()),
            )),
        }
    }

    fn literals(&self, items: &[Value], shape: &[usize]) -> Res<Tensor> {
        let dtypes = || items.iter().filter_map(literal_dtype);
        let array = match dtypes().reduce(promote_types).unwrap_or(DType::F64) {
            DType::String => Array::from_strings(
                shape,
                items.iter().map(|item| self.string(item)).collect::<Res<_>>()?,
            ),
            DType::F64 => {
                Array::from_f64(DType::F64, shape, items.iter().map(Value::to).collect::<Res<_>>()?)
            }
            dtype => {
                Array::from_i64(dtype, shape, items.iter().map(Value::to).collect::<Res<_>>()?)
            }
        };
        Ok(self.constant(array.or_raise()?))
    }

    fn string(&self, item: &Value) -> Res<Bytes> {
        match item {
            Value::Str(text) => {
                self.vm.reserve(text.len() as u64, 1)?;
                self.note_strings(Objects::Unicode(text.chars().count().max(1)));
                Ok(text.as_bytes().into())
            }
            Value::Bytes(bytes) => Ok(bytes.clone()),
            _ => {
                let number = self.literals(std::slice::from_ref(item), &[])?;
                self.note_strings(Objects::Unicode(number.dtype().map_or(0, text_width)));
                Ok(scalar_text(data(&number)?)?.as_bytes().into())
            }
        }
    }

    /// `np.asarray(value, dtype)`, where `dtype` is any Python name for one, or `None`.
    pub fn tensor_as(&self, value: &Value, dtype: &Value) -> Res<Tensor> {
        if dtype.is_none() {
            return self.tensor(value);
        }
        let source = match self.vm.if_known(self.backing(value))?.flatten() {
            Some(array) if array.objects == Objects::Mixed && self.vm.is_check() => {
                array.read_as_numbers()?
            }
            Some(array) if array.objects == Objects::Mixed => {
                self.unboxed(&array.read_as_numbers()?)?
            }
            _ => self.vm.if_known(self.tensor(value))?.unwrap_or(self.opaque(None, Shape::Opaque)),
        };
        let Some(target) = self.vm.if_known(Descriptor::of(dtype))? else {
            return Ok(self.opaque(None, source.shape().clone()));
        };
        if !is_array_like(value) {
            self.check_bounds(&source, target.dtype)?;
        }
        if target.objects == Objects::Str {
            if source.dtype() != Some(DType::String) {
                return Err(not_emulated("a NumPy array of numbers as objects"));
            }
            if self.strings.get() != Objects::Bytes {
                self.strings.set(Objects::Str);
            }
        }
        self.astype(&source, target.dtype)
    }

    /// NumPy 2 refuses Python integers that `dtype` cannot hold.
    pub(crate) fn check_bounds(&self, literal: &Tensor, dtype: DType) -> Res<()> {
        let (Some(array), Some((least, greatest))) = (literal.data(), dtype.integer_range()) else {
            return Ok(());
        };
        if self.is_legacy() || array.dtype() != DType::I64 {
            return Ok(());
        }
        match array.i64s().or_raise()?.iter().find(|&&n| !(least..=greatest).contains(&n.into())) {
            Some(n) => Err(Signal::Error(
                &OVERFLOW_ERROR,
                format!("Python integer {n} out of bounds for {dtype}"),
            )),
            None => Ok(()),
        }
    }

    /// Converts the elements, to and from strings too.
    pub fn astype(&self, x: &Tensor, to: DType) -> Res<Tensor> {
        if let Some(from) = x.dtype().filter(|&from| from != to && to == DType::String) {
            self.note_strings(Objects::Unicode(text_width(from)));
        }
        match (x.dtype(), to) {
            (Some(from), _) if from == to => Ok(x.clone()),
            (_, DType::String) => self.compute(to, x.shape().clone(), &mut |shape, count| {
                let array = data(x)?;
                let cells = (0..count as u64).filter_map(|at| array.element(at));
                let texts = cells.map(|cell| self.string(&scalar_text(&cell)?.into()));
                let texts = texts.collect::<Res<_>>()?;
                Array::from_strings(shape, texts).or_raise()
            }),
            (Some(DType::String), _) => self.compute(to, x.shape().clone(), &mut |shape, _| {
                parse_numbers(&python_items(data(x)?, Objects::Str)?, shape, to)
            }),
            _ => self.cast(x, to).or_raise(),
        }
    }

    /// As [`astype`](Self::astype), to a dtype that a check may not know.
    pub fn astype_if_known(&self, x: &Tensor, to: Option<DType>) -> Res<Tensor> {
        to.map_or_else(|| Ok(self.opaque(None, x.shape().clone())), |to| self.astype(x, to))
    }
}

/// The width that NumPy sets aside for the text of any value of `dtype`.
fn text_width(dtype: DType) -> usize {
    match dtype.integer_range() {
        Some(_) if dtype == DType::I64 => 21,
        Some((least, greatest)) => least.to_string().len().max(greatest.to_string().len()),
        None if dtype.is_bool() => 5,
        None => 32,
    }
}

fn parse_numbers(texts: &[Value], shape: &[usize], to: DType) -> Res<Array> {
    fn parse_all<T: std::str::FromStr>(texts: &[Value], complaint: &str) -> Res<Vec<T>> {
        let parse = |text: &str| {
            text.trim().parse().map_err(|_| value_error(format!("{complaint}: {}", str_repr(text))))
        };
        texts.iter().filter_map(Value::as_str).map(parse).collect()
    }
    match to {
        DType::Bool => return Err(not_emulated("casting strings to bools")),
        _ if to.is_float() => {
            Array::from_f64(to, shape, parse_all(texts, "could not convert string to float")?)
        }
        _ => {
            Array::from_i64(to, shape, parse_all(texts, "invalid literal for int() with base 10")?)
        }
    }
    .or_raise()
}
