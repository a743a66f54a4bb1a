//! Writes to the items that a subscript picks.

use super::{NdArray, index::Subscript};
use crate::{context::data, is_array_like, prelude::*};

impl Numpy<'_> {
    /// A copy of `x` after `x[index] = values`, which already have its dtype.
    pub fn put(&self, x: &Tensor, index: &Value, values: &Tensor) -> Res<Tensor> {
        let forgotten = || self.opaque_like(x, x.shape().clone());
        match self.subscript(index, x.shape())? {
            Subscript::Basic(items) => {
                let outline = self.slice(&forgotten(), &items).or_raise()?;
                let values = self.fitted(values, outline.shape())?;
                self.slice_update(x, &items, &values).or_raise()
            }
            Subscript::Fancy(items) => {
                let numbered =
                    self.compute(DType::I64, x.shape().clone(), &mut |shape, count| {
                        Array::from_i64(DType::I64, shape, (0..count as i64).collect()).or_raise()
                    })?;
                let positions = self.fancy(&numbered, &items)?;
                let values = self.fitted(values, positions.shape())?;
                match positions.data() {
                    Some(_) => self.scatter_update(x, &positions, &values).or_raise(),
                    None => Ok(forgotten()),
                }
            }
            Subscript::Opaque => Ok(forgotten()),
        }
    }

    /// `values` without leading axes of length 1 that `target` lacks, if they broadcast to it.
    fn fitted(&self, values: &Tensor, target: &Shape) -> Res<Tensor> {
        let (Some(own), Some(wanted)) = (values.shape().dims(), target.dims()) else {
            return Ok(values.clone());
        };
        let (spare, kept) = own.split_at(own.len().saturating_sub(wanted.len()));
        let fits = |own: Dim, wanted: Dim| own == Dim::Known(1) || own.merge(wanted).is_some();
        if !spare.iter().all(|&dim| fits(dim, Dim::Known(1)))
            || !kept.iter().rev().zip(wanted.iter().rev()).all(|(&a, &b)| fits(a, b))
        {
            let [from, to] = [values.shape(), target].map(|s| s.to_string().replace(' ', ""));
            return Err(value_error(format!(
                "could not broadcast input array from shape {from} into shape {to}"
            )));
        }
        self.slice(values, &vec![Index::at(0); spare.len()]).or_raise()
    }
}

/// `array[index] = value`.
pub(super) fn assign(vm: &Vm, array: &NdArray, index: &Value, value: &Value) -> Res<Value> {
    let np = Numpy::new(vm);
    if array.objects == Objects::Mixed && !vm.is_check() {
        let updated = np.put(&array.read_as_numbers()?, index, &np.as_objects(value)?)?;
        return array.write(&np, updated).map(Value::from);
    }
    let (x, given) = (array.read()?, np.tensor(value)?);
    let dtype = x.dtype().ok_or(Signal::Unknown)?;
    if !is_array_like(value) {
        np.check_bounds(&given, dtype)?;
    }
    let mut values = np.astype(&given, dtype)?;
    if let (DType::String, Objects::Unicode(width)) = (dtype, array.objects) {
        let whole = data(&values)?;
        let cut = |text: &[u8]| String::from_utf8_lossy(text).chars().take(width).collect();
        let texts = whole.strings().or_raise()?;
        let texts = texts.iter().map(|text| String::into_bytes(cut(text)).into()).collect();
        values = np.constant(Array::from_strings(whole.shape(), texts).or_raise()?);
    } else if dtype == DType::String && given.dtype() != Some(dtype) {
        return Err(not_emulated("a NumPy array of both strings and numbers"));
    }
    array.write(&np, np.put(&x, index, &values)?).map(Value::from)
}
