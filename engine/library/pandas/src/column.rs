//! The values of a series, of one column of a frame, or of an index.

use crate::{prelude::*, table::integers};

#[derive(Clone)]
pub(crate) enum Column {
    /// Numbers, flags, or strings of which none is missing. A check knows no other kind.
    Typed(Tensor),
    Listed(Rc<[Value]>, Kind),
}

#[derive(Clone)]
pub(crate) enum Kind {
    /// Strings, with NaN where one is missing.
    Text,
    Object,
    /// Categories or dates, with their dtype.
    Extension(Value),
}

impl From<Tensor> for Column {
    fn from(tensor: Tensor) -> Column {
        Column::Typed(tensor)
    }
}

pub(crate) fn is_gap(cell: &Value) -> bool {
    matches!(cell.scalar(), Ok(Value::None)) || cell.scalar().is_ok_and(is_nan)
}

fn is_nan(cell: Value) -> bool {
    matches!(cell, Value::Float(number) if number.is_nan())
}

impl Column {
    /// The column that pandas makes of a list.
    pub fn inferred(np: &Numpy, cells: Vec<Value>) -> Res<Column> {
        np.vm.spend(cells.len() as u64 / 4)?;
        let filled =
            || cells.iter().map(|cell| if is_gap(cell) { f64::NAN.into() } else { cell.clone() });
        let typed = || np.tensor(&Value::tuple(filled())).map(Column::Typed);
        let present = || cells.iter().filter(|cell| !is_gap(cell));
        let are = |test: fn(&Value) -> bool| {
            present().all(|cell| cell.scalar().is_ok_and(|cell| test(&cell)))
        };
        let is_whole = present().count() == cells.len();
        let own_dtype = |cell: &Value| cell.as_object()?.class.attrs.get("_dtype");
        let dtype = present().next().and_then(own_dtype);
        let kind = match dtype {
            Some(dtype)
                if present().all(|cell| own_dtype(cell).is_some_and(|own| own.same(&dtype))) =>
            {
                Kind::Extension(dtype)
            }
            _ if cells.iter().all(Value::is_none)
                || present().any(|cell| own_dtype(cell).is_some()) =>
            {
                Kind::Object
            }
            _ if are(|cell| matches!(cell, Value::Int(_) | Value::Float(_))) => return typed(),
            _ if is_whole && are(|cell| matches!(cell, Value::Bool(_))) => return typed(),
            _ if !are(|cell| matches!(cell, Value::Str(_))) => Kind::Object,
            _ if is_whole => return typed(),
            _ => Kind::Text,
        };
        Ok(match kind {
            Kind::Object => Column::Listed(cells.into(), kind),
            _ => Column::Listed(filled().collect(), kind),
        })
    }

    pub fn tensor(&self) -> Res<&Tensor> {
        match self {
            Column::Typed(tensor) => Ok(tensor),
            Column::Listed(..) => Err(not_emulated("this operation on a pandas column of objects")),
        }
    }

    pub fn length(&self) -> Dim {
        match self {
            Column::Typed(tensor) => tensor.shape().dim(0),
            Column::Listed(cells, _) => cells.len().into(),
        }
    }

    pub fn is_same(&self, other: &Column) -> bool {
        match (self, other) {
            (Column::Typed(own), Column::Typed(theirs)) => own.id() == theirs.id(),
            (Column::Listed(own, _), Column::Listed(theirs, _)) => Rc::ptr_eq(own, theirs),
            _ => false,
        }
    }

    pub fn is_text(&self) -> bool {
        match self {
            Column::Typed(tensor) => tensor.dtype() == Some(DType::String),
            Column::Listed(_, kind) => matches!(kind, Kind::Text),
        }
    }

    /// The elements, with numbers and strings as Python's own.
    pub fn cells(&self) -> Res<Vec<Value>> {
        match self {
            Column::Typed(tensor) => crate::table::items(tensor),
            Column::Listed(cells, _) => Ok(cells.to_vec()),
        }
    }

    /// An iterator over the elements, of which a check may know only the number.
    pub fn iterator(&self, vm: &Vm) -> Res<Value> {
        vm.reserve(self.length().known().ok_or(Signal::Unknown)? as u64, size_of::<Value>())?;
        Ok(Value::tuple(self.cells()?).indexed_iterator())
    }

    pub fn take(&self, np: &Numpy, positions: &Tensor) -> Res<Column> {
        match self {
            Column::Typed(tensor) => np.gather(tensor, positions, 0).or_raise().map(Column::Typed),
            Column::Listed(..) => self.take_with_gaps(np, &integers(positions)?),
        }
    }

    /// As [`take`](Self::take), with a missing value for each negative position.
    pub fn take_with_gaps(&self, np: &Numpy, positions: &[i64]) -> Res<Column> {
        np.vm.reserve(positions.len() as u64, size_of::<Value>())?;
        let picked = |cells: &[Value]| {
            let cell = |&at: &i64| usize::try_from(at).ok().and_then(|at| cells.get(at).cloned());
            positions.iter().map(|at| cell(at).unwrap_or(f64::NAN.into())).collect::<Rc<[Value]>>()
        };
        let tensor = match self {
            Column::Listed(cells, kind) => return Ok(Column::Listed(picked(cells), kind.clone())),
            _ if positions.iter().all(|&at| at >= 0) => {
                return self.take(np, &np.integers(positions.to_vec())?);
            }
            Column::Typed(tensor) => tensor,
        };
        let cells = picked(&self.cells()?);
        Ok(match tensor.dtype() {
            Some(DType::String) => Column::Listed(cells, Kind::Text),
            Some(DType::Bool) => Column::Listed(cells, Kind::Object),
            dtype => {
                let dtype = dtype.filter(|dtype| dtype.is_float()).unwrap_or(DType::F64);
                np.astype(&np.tensor(&Value::tuple(cells.iter().cloned()))?, dtype)?.into()
            }
        })
    }

    /// An ndarray.
    pub fn array(&self, np: &Numpy) -> Res<Value> {
        match self {
            Column::Typed(tensor) => Ok(np.array_of(tensor.clone(), Objects::Str)),
            Column::Listed(cells, Kind::Extension(_))
                if let Column::Typed(plain) = Column::inferred(np, cells.to_vec())? =>
            {
                Ok(np.array_of(plain, Objects::Str))
            }
            Column::Listed(cells, _) => np.object_array(cells, &[cells.len()]),
        }
    }

    /// The dtype of strings depends on the version of pandas, which a check does not know.
    pub fn dtype(&self, vm: &Vm) -> Res<Value> {
        match self {
            _ if self.is_text() && vm.is_check() => Err(Signal::Unknown),
            _ if self.is_text() => vm.import("pandas._core.TEXT").map(Value::from),
            Column::Typed(tensor) => {
                Ok(tpulab_numpy::dtype_value(vm, tensor.dtype().ok_or(Signal::Unknown)?))
            }
            Column::Listed(_, Kind::Extension(dtype)) => Ok(dtype.clone()),
            Column::Listed(..) => Ok(tpulab_numpy::dtype_value(vm, DType::String)),
        }
    }
}
