//! The labels of rows or of columns.

use tpulab_python::{Key, float_repr, str_repr};

use crate::{index::Handle, prelude::*, table::items};

#[derive(Clone)]
pub(crate) struct Labels {
    pub values: Column,
    /// The labels are the positions themselves.
    pub is_default: bool,
    /// They were taken from a `RangeIndex`, and so print as one if evenly spaced.
    pub is_range: bool,
    /// A list, if the labels are tuples with a level for each of its names.
    pub name: Value,
}

impl Labels {
    pub fn positions(np: &Numpy, length: Dim) -> Res<Tensor> {
        np.compute(DType::I64, vec![length].into(), &mut |shape, count| {
            Array::from_i64(DType::I64, shape, (0..count as i64).collect()).or_raise()
        })
    }

    pub fn numbered(np: &Numpy, length: Dim) -> Res<Labels> {
        let values = Labels::positions(np, length)?.into();
        Ok(Labels { values, is_default: true, is_range: true, name: Value::None })
    }

    pub fn listed(values: Column) -> Labels {
        Labels { values, is_default: false, is_range: false, name: Value::None }
    }

    /// The labels that a list, an array, a series or an index gives.
    pub fn of(np: &Numpy, value: &Value) -> Res<Labels> {
        if let Some(handle) = value.payload::<Handle>() {
            return Ok(handle.labels());
        }
        let labels = Labels::listed(crate::build::vector(np, value)?);
        let name = match (Table::of(value), &labels.values) {
            (Ok(series), _) => series.name(),
            (_, Column::Listed(cells, _))
                if cells.iter().any(|cell| matches!(cell, Value::List(_))) =>
            {
                return Err(not_emulated("pandas labels that are not a flat list"));
            }
            _ => Value::None,
        };
        Ok(Labels { name, is_range: matches!(value, Value::Range(_)), ..labels })
    }

    pub fn is_multiple(&self) -> bool {
        matches!(self.name, Value::List(_))
    }

    pub fn length(&self) -> Dim {
        self.values.length()
    }

    pub fn items(&self) -> Res<Vec<Value>> {
        self.values.cells()
    }

    /// Other labels under the same name.
    pub fn replaced(&self, np: &Numpy, labels: Vec<Value>) -> Res<Labels> {
        if self.is_multiple() {
            return Err(not_emulated("changing the labels of a `MultiIndex` in this way"));
        }
        Ok(Labels { name: self.name.clone(), ..Labels::of(np, &Value::tuple(labels))? })
    }

    pub fn take(&self, np: &Numpy, positions: &Tensor) -> Res<Labels> {
        Ok(Labels { values: self.values.take(np, positions)?, is_default: false, ..self.clone() })
    }

    /// Whether they are certainly the same labels in the same order.
    pub fn equals(&self, other: &Labels) -> bool {
        if self.values.is_same(&other.values) {
            return true;
        }
        if self.is_default && other.is_default {
            return self.length().known().is_some() && self.length() == other.length();
        }
        let (Ok(own), Ok(theirs)) = (self.items(), other.items()) else { return false };
        let is_equal = |(a, b)| matches!((Key::of(a), Key::of(b)), (Ok(a), Ok(b)) if a == b);
        own.len() == theirs.len() && own.iter().zip(&theirs).all(is_equal)
    }

    pub fn require_equal(&self, other: &Labels) -> Res<()> {
        let differ = || not_emulated("aligning pandas objects whose labels differ");
        self.equals(other).then_some(()).ok_or_else(differ)
    }

    pub fn find(&self, label: &Value) -> Res<Option<i64>> {
        let key = Key::of(label)?;
        if let (true, Key::Int(at), Dim::Known(length)) = (self.is_default, &key, self.length()) {
            return Ok((0..length).contains(at).then_some(*at));
        }
        if self.values.tensor().is_err() {
            return Err(not_emulated("selecting by this kind of pandas label"));
        }
        let labels = self.items()?;
        let mut found =
            (0..).zip(&labels).filter(|(_, own)| Key::of(own).is_ok_and(|own| own == key));
        match (found.next(), found.next()) {
            (_, Some(_)) => Err(not_emulated("selecting by a pandas label that repeats")),
            (first, None) => Ok(first.map(|(at, _)| at)),
        }
    }

    pub fn has(&self, label: &Value) -> Res<bool> {
        Ok(self.find(label)?.is_some())
    }

    pub fn position(&self, vm: &Vm, label: &Value) -> Res<i64> {
        vm.spend(if self.is_default { 0 } else { self.length().known().unwrap_or(0) as u64 / 8 })?;
        self.find(label)?.ok_or_else(|| vm.key_error(label))
    }

    /// The positions of all but the `dropped` label, or list of labels.
    pub fn positions_without(&self, np: &Numpy, dropped: &Value) -> Res<Tensor> {
        let mut kept =
            vec![true; np.allocate(self.length().known().ok_or(Signal::Unknown)? as u64)?];
        let mut absent = Vec::new();
        for label in items(&np.tensor(dropped)?)? {
            np.vm.spend(if self.is_default { 1 } else { kept.len() as u64 / 8 })?;
            match self.find(&label)? {
                Some(at) => kept[at as usize] = false,
                None => absent.push(text(&label)),
            }
        }
        if !absent.is_empty() {
            return Err(np
                .vm
                .key_error(&format!("[{}] not found in axis", absent.join(", ")).into()));
        }
        np.integers((0..).zip(kept).filter(|(_, kept)| *kept).map(|(at, _)| at).collect())
    }
}

fn text(label: &Value) -> String {
    match label {
        Value::Int(number) => number.to_string(),
        Value::Float(number) => float_repr(number),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        _ => str_repr(label.as_str().unwrap_or_default()),
    }
}
