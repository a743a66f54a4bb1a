//! Immutable n-dimensional data: its construction and its readers.

mod elements;
mod movement;
pub(crate) mod walk;

use std::borrow::Cow;
use std::rc::Rc;

pub use elements::Bytes;
use elements::Storage;
pub(crate) use elements::{Elements, Real, on_floats, stored_size};

use crate::budget::{Allocation, check_single_allocation};
use crate::{DType, Error, Result, Shape, Spec};

/// Row-major data that is cheap to clone. A constant-filled array stores one element, so readers
/// can fail with [`Error::Limit`].
#[derive(Clone, Debug)]
pub struct Array {
    dtype: DType,
    shape: Rc<[usize]>,
    storage: Rc<Storage>,
}

pub(crate) fn element_count(shape: &[usize]) -> u64 {
    shape.iter().fold(1u64, |count, &n| count.saturating_mul(n as u64))
}

impl Array {
    /// `elements` holds one value for each position, or one for all.
    pub(crate) fn new(dtype: DType, shape: &[usize], elements: Elements) -> Array {
        let allocation = Allocation::new(elements.len() as u64 * stored_size(dtype));
        let storage = Rc::new(Storage { elements, _allocation: allocation });
        Array { dtype, shape: shape.into(), storage }
    }

    pub(crate) fn elements(&self) -> &Elements {
        &self.storage.elements
    }

    /// Whether it is a clone of `other`, perhaps under another shape.
    pub(crate) fn shares_storage(&self, other: &Array) -> bool {
        Rc::ptr_eq(&self.storage, &other.storage)
    }

    /// Moves out its `f32` values, if no other array shares them. It must then only be dropped.
    pub(crate) fn take_f32s(&mut self) -> Option<Vec<f32>> {
        match &mut Rc::get_mut(&mut self.storage)?.elements {
            Elements::F32(values) => Some(elements::take(values)),
            _ => None,
        }
    }

    fn checked(dtype: DType, shape: &[usize], elements: Elements) -> Result<Array> {
        if elements.len() as u64 != element_count(shape) {
            let message =
                format!("{} values do not fill shape {}", elements.len(), Shape::known(shape));
            return Err(Error::shape("Const", message));
        }
        if (dtype == DType::String) != matches!(elements, Elements::Strings(_)) {
            return Err(Error::unsupported("Cast", dtype));
        }
        Ok(Array::new(dtype, shape, elements))
    }

    /// Converts `values` to `dtype` as a cast does.
    pub fn from_f64(dtype: DType, shape: &[usize], values: Vec<f64>) -> Result<Array> {
        Array::checked(dtype, shape, Elements::from_f64(dtype, values))
    }

    /// Converts `values` to `dtype` as a cast does. For `U64` they are the bits.
    pub fn from_i64(dtype: DType, shape: &[usize], values: Vec<i64>) -> Result<Array> {
        Array::checked(dtype, shape, Elements::from_i64(dtype, values))
    }

    pub fn from_f32(shape: &[usize], values: Vec<f32>) -> Result<Array> {
        Array::checked(DType::F32, shape, Elements::F32(values.into()))
    }

    pub fn from_bools(shape: &[usize], values: Vec<bool>) -> Result<Array> {
        Array::checked(
            DType::Bool,
            shape,
            Elements::Octets(values.into_iter().map(u8::from).collect()),
        )
    }

    pub fn from_strings(shape: &[usize], values: Vec<Bytes>) -> Result<Array> {
        Array::checked(DType::String, shape, Elements::Strings(values.into()))
    }

    /// A scalar of `dtype`; for `String`, the empty string.
    pub fn scalar_f64(dtype: DType, value: f64) -> Array {
        match dtype {
            DType::String => Array::scalar_string(b""),
            _ => Array::new(dtype, &[], Elements::from_f64(dtype, vec![value])),
        }
    }

    /// A scalar of `dtype`; for `String`, the empty string.
    pub fn scalar_i64(dtype: DType, value: i64) -> Array {
        match dtype {
            DType::String => Array::scalar_string(b""),
            _ => Array::new(dtype, &[], Elements::from_i64(dtype, vec![value])),
        }
    }

    pub fn scalar_bool(value: bool) -> Array {
        Array::scalar_i64(DType::Bool, value.into())
    }

    pub fn scalar_string(value: &[u8]) -> Array {
        Array::new(DType::String, &[], Elements::Strings(vec![Bytes::from(value)].into()))
    }

    /// A lazy array: nothing is allocated until its elements are needed.
    pub fn full(dtype: DType, shape: &[usize], value: f64) -> Array {
        Array::scalar_f64(dtype, value).with_shape(shape)
    }

    pub fn zeros(dtype: DType, shape: &[usize]) -> Array {
        Array::full(dtype, shape, 0.0)
    }

    pub fn dtype(&self) -> DType {
        self.dtype
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn spec(&self) -> Spec {
        Spec::new(self.dtype, Shape::known(&self.shape))
    }

    pub fn element_count(&self) -> u64 {
        element_count(&self.shape)
    }

    /// Whether one stored element stands for every position.
    pub fn is_uniform(&self) -> bool {
        self.elements().len() == 1
    }

    /// The same elements under a shape with the same count, or any shape if uniform.
    pub(crate) fn with_shape(&self, shape: &[usize]) -> Array {
        Array { shape: shape.into(), ..self.clone() }
    }

    pub fn reshaped(&self, shape: &[usize]) -> Result<Array> {
        if element_count(shape) != self.element_count() {
            let message = format!(
                "{} values do not fill shape {}",
                self.element_count(),
                Shape::known(shape)
            );
            return Err(Error::shape("Reshape", message));
        }
        Ok(self.with_shape(shape))
    }

    /// Converts as `tf.cast` does. A lazy array stays lazy.
    pub fn cast(&self, to: DType) -> Result<Array> {
        if to == self.dtype {
            return Ok(self.clone());
        }
        if to == DType::String {
            return Err(Error::unsupported("Cast", to));
        }
        let stored = self.with_shape(&[self.elements().len()]);
        let elements = match self.dtype {
            DType::String => return Err(Error::StringCast { to }),
            DType::Bool | DType::U8 | DType::F16 | DType::BF16 | DType::F32
                if matches!(to, DType::F32 | DType::BF16) =>
            {
                let values = match stored.f32s()? {
                    Cow::Borrowed(values) => crate::buffers::collect(values.iter().copied()),
                    Cow::Owned(values) => values,
                };
                Elements::from_f32(to, values)
            }
            from if from.is_float() || to.is_float() => {
                Elements::from_f64(to, stored.to_f64_vec()?)
            }
            _ => Elements::from_i64(to, stored.to_i64_vec()?),
        };
        Ok(Array::new(to, &self.shape, elements))
    }

    /// The stored values, with a lazy fill written out.
    pub(crate) fn expand<'a, T: Clone>(&self, stored: Cow<'a, [T]>) -> Result<Cow<'a, [T]>> {
        let count = self.element_count();
        match stored.first() {
            Some(fill) if stored.len() as u64 != count => {
                let count = check_single_allocation(count, size_of::<T>() as u64)?;
                Ok(Cow::Owned(vec![fill.clone(); count]))
            }
            _ => Ok(stored),
        }
    }

    /// The elements as `f32`, borrowed where they are stored so.
    pub fn f32s(&self) -> Result<Cow<'_, [f32]>> {
        self.expand(self.elements().f32s(self.dtype)?)
    }

    pub fn f64s(&self) -> Result<Cow<'_, [f64]>> {
        self.expand(self.elements().f64s(self.dtype)?)
    }

    /// Floats are truncated, and `U64` gives its bits.
    pub fn i64s(&self) -> Result<Cow<'_, [i64]>> {
        self.expand(self.elements().i64s()?)
    }

    pub fn strings(&self) -> Result<Cow<'_, [Bytes]>> {
        match self.elements() {
            Elements::Strings(values) => self.expand(Cow::Borrowed(elements::slice(values))),
            _ => Err(Error::unsupported("Cast", DType::String)),
        }
    }

    pub fn to_f64_vec(&self) -> Result<Vec<f64>> {
        self.f64s().map(Cow::into_owned)
    }

    pub fn to_i64_vec(&self) -> Result<Vec<i64>> {
        self.i64s().map(Cow::into_owned)
    }

    /// Whether each element is non-zero.
    pub fn to_bool_vec(&self) -> Result<Vec<bool>> {
        Ok(match self.elements() {
            Elements::Octets(values) => {
                self.expand(elements::slice(values).into())?.iter().map(|&v| v != 0).collect()
            }
            _ => self.f64s()?.iter().map(|&v| v != 0.0).collect(),
        })
    }

    /// The element at a row-major position, as a scalar array.
    pub fn element(&self, position: u64) -> Option<Array> {
        if position >= self.element_count() {
            return None;
        }
        self.view(usize::try_from(if self.is_uniform() { 0 } else { position }).ok()?, &[], &[])
            .ok()
    }

    /// The value of a numeric or bool array with exactly one element.
    pub fn item_f64(&self) -> Option<f64> {
        if self.element_count() == 1 { self.f64s().ok()?.first().copied() } else { None }
    }

    /// The value of a numeric or bool array with exactly one element.
    pub fn item_i64(&self) -> Option<i64> {
        if self.element_count() == 1 { self.i64s().ok()?.first().copied() } else { None }
    }
}
