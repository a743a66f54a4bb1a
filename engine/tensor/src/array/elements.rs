//! The five storage types behind the fourteen dtypes, and conversion between them.

use std::borrow::Cow;
use std::rc::Rc;

use half::f16;
use ndarray::{Array1, LinalgScalar};
use num_traits::Float;

use crate::budget::Allocation;
use crate::kernels::math;
use crate::{Array, DType, Error, Result, buffers};

/// One element of a string array.
pub type Bytes = Rc<[u8]>;

/// Values are always already rounded or wrapped to their dtype.
#[derive(Debug)]
pub(crate) enum Elements {
    /// Masks and images, which are too large to keep as `i64`.
    Octets(Array1<u8>),
    Integers(Array1<i64>),
    /// Also `F16` and `BF16`.
    F32(Array1<f32>),
    F64(Array1<f64>),
    Strings(Array1<Bytes>),
}

/// What an array's clones share. Its bytes count as live, and then its buffer is used again.
#[derive(Debug)]
pub(super) struct Storage {
    pub elements: Elements,
    pub _allocation: Allocation,
}

pub(super) fn take<T>(values: &mut Array1<T>) -> Vec<T> {
    std::mem::replace(values, Vec::new().into()).into_raw_vec_and_offset().0
}

impl Drop for Storage {
    fn drop(&mut self) {
        match &mut self.elements {
            _ if !crate::CAN_RUN => {}
            Elements::Octets(values) => buffers::recycle(take(values)),
            Elements::Integers(values) => buffers::recycle(take(values)),
            Elements::F32(values) => buffers::recycle(take(values)),
            Elements::F64(values) => buffers::recycle(take(values)),
            Elements::Strings(_) => {}
        }
    }
}

/// Bytes that one element takes here, the same on every machine so that limits are too.
pub(crate) fn stored_size(dtype: DType) -> u64 {
    match dtype {
        DType::Bool | DType::U8 => 1,
        DType::F16 | DType::BF16 | DType::F32 => 4,
        _ => 8,
    }
}

/// Storage is built from vectors, so it is always contiguous.
pub(super) fn slice<T>(values: &Array1<T>) -> &[T] {
    values.as_slice().unwrap_or_default()
}

fn convert<A: Copy, B: Clone>(values: &Array1<A>, f: impl Fn(A) -> B) -> Cow<'static, [B]> {
    slice(values).iter().map(|&value| f(value)).collect()
}

/// Out-of-range values give the least integer, as on the x86 hosts that TensorFlow runs on.
fn truncate(value: f64, to: DType) -> i64 {
    match to {
        DType::Bool => (value != 0.0).into(),
        DType::U64 if value > 0.0 => value as u64 as i64,
        DType::I32 if value.is_nan() || value.abs() >= 2f64.powi(31) => i32::MIN.into(),
        _ if value.is_nan() || value.abs() >= 2f64.powi(63) => i64::MIN,
        _ => value as i64,
    }
}

impl Elements {
    pub fn len(&self) -> usize {
        match self {
            Self::Octets(values) => values.len(),
            Self::Integers(values) => values.len(),
            Self::F32(values) => values.len(),
            Self::F64(values) => values.len(),
            Self::Strings(values) => values.len(),
        }
    }

    pub fn from_f64(dtype: DType, values: Vec<f64>) -> Elements {
        match dtype {
            DType::F64 => Self::F64(values.into()),
            _ if dtype.is_float() => {
                let values = buffers::Scratch(values);
                Self::from_f32(dtype, buffers::collect(values.iter().map(|&v| v as f32)))
            }
            _ => Self::from_i64(dtype, values.iter().map(|&v| truncate(v, dtype)).collect()),
        }
    }

    /// `dtype` is one of the floats stored as `f32`.
    pub fn from_f32(dtype: DType, mut values: Vec<f32>) -> Elements {
        match dtype {
            DType::F16 => values.iter_mut().for_each(|v| *v = f16::from_f32(*v).to_f32()),
            DType::BF16 => values.iter_mut().for_each(|v| *v = v.to_bfloat16()),
            _ => {}
        }
        Self::F32(values.into())
    }

    pub fn from_i64(dtype: DType, mut values: Vec<i64>) -> Elements {
        let spare_bits = 64 - 8 * dtype.size();
        match dtype {
            DType::Bool => return Self::Octets(values.iter().map(|&v| u8::from(v != 0)).collect()),
            DType::U8 => return Self::Octets(values.iter().map(|&v| v as u8).collect()),
            _ if dtype.is_float() => {
                return Self::from_f64(dtype, values.iter().map(|&v| v as f64).collect());
            }
            _ if dtype.is_unsigned() => {
                values.iter_mut().for_each(|v| *v &= (u64::MAX >> spare_bits) as i64)
            }
            _ => values.iter_mut().for_each(|v| *v = *v << spare_bits >> spare_bits),
        }
        Self::Integers(values.into())
    }

    pub fn f32s(&self, dtype: DType) -> Result<Cow<'_, [f32]>> {
        match self {
            Self::F32(values) => Ok(slice(values).into()),
            Self::Octets(values) => {
                Ok(buffers::collect(slice(values).iter().map(|&v| v.into())).into())
            }
            Self::Strings(_) => Err(Error::StringCast { to: DType::F32 }),
            _ => Ok(self.f64s(dtype)?.iter().map(|&v| v as f32).collect()),
        }
    }

    pub fn f64s(&self, dtype: DType) -> Result<Cow<'_, [f64]>> {
        Ok(match self {
            Self::Octets(values) => convert(values, f64::from),
            Self::Integers(values) if dtype == DType::U64 => convert(values, |v| v as u64 as f64),
            Self::Integers(values) => convert(values, |v| v as f64),
            Self::F32(values) => convert(values, f64::from),
            Self::F64(values) => slice(values).into(),
            Self::Strings(_) => return Err(Error::StringCast { to: DType::F64 }),
        })
    }

    pub fn i64s(&self) -> Result<Cow<'_, [i64]>> {
        Ok(match self {
            Self::Octets(values) => convert(values, i64::from),
            Self::Integers(values) => slice(values).into(),
            Self::F32(values) => convert(values, |v| v as i64),
            Self::F64(values) => convert(values, |v| v as i64),
            Self::Strings(_) => return Err(Error::StringCast { to: DType::I64 }),
        })
    }
}

/// The two types that float kernels compute in.
pub(crate) trait Real: Float + LinalgScalar + std::ops::AddAssign + Default {
    fn of(value: f64) -> Self;
    fn widen(self) -> f64;
    fn read(array: &Array) -> Result<Cow<'_, [Self]>>;
    /// An array of the float `dtype`, rounded to it.
    fn array(dtype: DType, shape: &[usize], values: Vec<Self>) -> Array;
    /// Rounds as the device's matrix unit does, which takes no `f64`.
    fn to_bfloat16(self) -> Self;
    fn exponential(self) -> Self;
    fn hyperbolic_tangent(self) -> Self;
}

impl Real for f32 {
    fn of(value: f64) -> f32 {
        value as f32
    }
    fn widen(self) -> f64 {
        self.into()
    }
    fn read(array: &Array) -> Result<Cow<'_, [f32]>> {
        array.f32s()
    }
    fn array(dtype: DType, shape: &[usize], values: Vec<f32>) -> Array {
        Array::new(dtype, shape, Elements::from_f32(dtype, values))
    }
    #[inline(always)]
    fn to_bfloat16(self) -> f32 {
        math::to_bfloat16(self)
    }
    #[inline(always)]
    fn exponential(self) -> f32 {
        math::exp(self)
    }
    #[inline(always)]
    fn hyperbolic_tangent(self) -> f32 {
        math::tanh(self)
    }
}

impl Real for f64 {
    fn of(value: f64) -> f64 {
        value
    }
    fn widen(self) -> f64 {
        self
    }
    fn read(array: &Array) -> Result<Cow<'_, [f64]>> {
        array.f64s()
    }
    fn array(dtype: DType, shape: &[usize], values: Vec<f64>) -> Array {
        Array::new(dtype, shape, Elements::from_f64(dtype, values))
    }
    fn to_bfloat16(self) -> f64 {
        self
    }
    fn exponential(self) -> f64 {
        self.exp()
    }
    fn hyperbolic_tangent(self) -> f64 {
        self.tanh()
    }
}

/// Calls a method that is generic over [`Real`] with the type that `dtype` computes in.
macro_rules! on_floats {
    ($dtype:expr, $receiver:ident.$method:ident($($argument:expr),*)) => {
        if $dtype == $crate::DType::F64 { $receiver.$method::<f64>($($argument),*) } else { $receiver.$method::<f32>($($argument),*) }
    };
}
pub(crate) use on_floats;
