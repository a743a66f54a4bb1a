//! Arrays of dtype `object` in a run. Each element is a string: a letter for its type, and its text.

use tpulab_python::{Object, float_repr};
use tpulab_tensor::Bytes;

use crate::{array::NdArray, context::data, convert::python_items, prelude::*};

fn encode(cell: &Value) -> Res<Bytes> {
    let text = match cell.scalar()? {
        _ if cell.as_object().is_some_and(|object| object.class.def.is_none()) => None,
        Value::None => Some("n".into()),
        Value::Bool(flag) => Some(format!("b{}", u8::from(flag))),
        Value::Int(number) => Some(format!("i{number}")),
        Value::Float(number) => Some(format!("f{}", float_repr(number))),
        Value::Str(text) => Some(format!("s{text}")),
        _ => None,
    };
    let lacks = || not_emulated(format!("a NumPy array of `{}` objects", cell.type_name()));
    Ok(text.ok_or_else(lacks)?.as_bytes().into())
}

pub(crate) fn decode(cell: &[u8]) -> Value {
    let text = String::from_utf8_lossy(cell.get(1..).unwrap_or_default());
    match cell.first() {
        Some(b'b') => (text == "1").into(),
        Some(b'i') => text.parse::<i64>().ok().into(),
        Some(b'f') => text.parse::<f64>().ok().into(),
        Some(b's') => text.as_ref().into(),
        _ => Value::None,
    }
}

/// The elements of `value`, if it is a vector of objects that are not all strings.
pub fn object_cells(value: &Value) -> Res<Option<Vec<Value>>> {
    match value.payload::<NdArray>() {
        Some(array) if array.objects == Objects::Mixed && array.spec()?.shape.rank() == Some(1) => {
            python_items(data(&array.read_as_numbers()?)?, Objects::Mixed).map(Some)
        }
        _ => Ok(None),
    }
}

/// A copy of an ndarray as an instance of a subclass.
pub fn as_subclass(vm: &Vm, array: &Value, class: &'static ClassDef) -> Res<Value> {
    let (array, object) = (array.to::<Rc<NdArray>>()?, Object::new(vm, vm.class(class)));
    object.attach(NdArray::new(array.read_as_numbers()?, array.objects));
    Ok(object.into())
}

impl Numpy<'_> {
    fn encoded(&self, cells: &[Value], shape: &[usize]) -> Res<Tensor> {
        self.allocate(cells.len() as u64)?;
        let cells = cells.iter().map(encode).collect::<Res<_>>()?;
        Ok(self.constant(Array::from_strings(shape, cells).or_raise()?))
    }

    /// An ndarray of dtype `object`.
    pub fn object_array(&self, cells: &[Value], shape: &[usize]) -> Res<Value> {
        let texts: Option<Vec<Bytes>> =
            cells.iter().map(|cell| Some(cell.as_str()?.as_bytes().into())).collect();
        Ok(match texts {
            Some(texts) => self.array_of(
                self.constant(Array::from_strings(shape, texts).or_raise()?),
                Objects::Str,
            ),
            None => self.array_of(self.encoded(cells, shape)?, Objects::Mixed),
        })
    }

    /// `value` as the elements of an array of objects.
    pub(crate) fn as_objects(&self, value: &Value) -> Res<Tensor> {
        match self.backing(value)? {
            Some(array) if array.objects == Objects::Mixed => array.read_as_numbers(),
            None if !matches!(value, Value::List(_) | Value::Tuple(_)) => {
                self.encoded(std::slice::from_ref(value), &[])
            }
            None => {
                let cells: Vec<Value> = value.to()?;
                self.encoded(&cells, &[cells.len()])
            }
            Some(array) => {
                let tensor = array.read()?;
                self.encoded(&python_items(data(&tensor)?, Objects::Str)?, data(&tensor)?.shape())
            }
        }
    }

    /// An array of objects as one of strings, or else of numbers with NaN for `None`.
    pub(crate) fn unboxed(&self, objects: &Tensor) -> Res<Tensor> {
        let (shape, mut cells) =
            (data(objects)?.shape(), python_items(data(objects)?, Objects::Mixed)?);
        let has_text = cells.iter().any(|cell| cell.as_str().is_some());
        for cell in &mut cells {
            match cell {
                Value::None => *cell = f64::NAN.into(),
                Value::Bool(flag) if has_text => *cell = i64::from(*flag).into(),
                _ => {}
            }
        }
        let lengths: Vec<i64> = shape.iter().map(|&length| length as i64).collect();
        self.reshape_to(&self.tensor(&Value::tuple(cells))?, &lengths).or_raise()
    }

    /// `np.array(value, dtype)`.
    pub fn converted(&self, value: &Value, dtype: &Value) -> Res<Value> {
        let wanted = crate::dtype::Descriptor::of(dtype).map(|dtype| dtype.objects);
        match self.vm.if_known(self.backing(value))?.flatten() {
            Some(array) if !self.vm.is_check() && matches!(wanted, Ok(Objects::Str)) => {
                let tensor = array.read_as_numbers()?;
                let objects = if matches!(array.objects, Objects::Unicode(_)) {
                    Objects::Str
                } else {
                    array.objects
                };
                match tensor.dtype() {
                    Some(DType::String) => Ok(self.array_of(tensor, objects)),
                    _ => Ok(self.array_of(self.as_objects(value)?, Objects::Mixed)),
                }
            }
            None if !self.vm.is_check() && matches!(wanted, Ok(Objects::Str)) => {
                Err(not_emulated("this NumPy array of objects"))
            }
            _ => Ok(self.array(self.tensor_as(value, dtype)?)),
        }
    }
}
