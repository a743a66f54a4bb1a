//! The contents of a frame or a series, and the Python object that holds them.

use tpulab_python::{Join, Slot, State};

use crate::{DATA_FRAME, SERIES, prelude::*};

#[derive(Clone)]
pub(crate) enum Heading {
    /// The name of the only column, which may be `None`.
    Series(Value),
    Frame(Labels),
}

#[derive(Clone)]
pub(crate) struct Table {
    pub index: Labels,
    pub heading: Heading,
    /// Each as long as the index. A series has exactly one.
    pub columns: Vec<Column>,
}

/// `None` once a check has lost track of the columns.
#[derive(Clone, Default)]
struct Contents(Option<Table>);

impl State for Contents {
    fn join(self, other: Contents, join: &Join) -> Contents {
        let np = Numpy::new(join.vm);
        let both = self.0.zip(other.0).filter(|(a, b)| a.is_aligned_with(b));
        Contents(both.map(|(mut first, second)| {
            for (own, theirs) in first.columns.iter_mut().zip(&second.columns) {
                let (Column::Typed(own), Column::Typed(theirs)) = (own, theirs) else { continue };
                if own.dtype() != theirs.dtype() {
                    *own = np.opaque(None, own.shape().clone());
                } else if own.id() != theirs.id() {
                    *own = np.opaque_like(own, own.shape().clone());
                }
            }
            first
        }))
    }
}

pub(crate) struct Holder(Slot<Contents>);

impl Payload for Holder {
    fn forget(&self, vm: &Vm) {
        self.0.set(vm, Contents(None));
    }
}

impl From<Table> for Holder {
    fn from(table: Table) -> Holder {
        Holder(Slot::new(Contents(Some(table))))
    }
}

impl Table {
    pub fn series(index: Labels, name: Value, column: impl Into<Column>) -> Table {
        Table { index, heading: Heading::Series(name), columns: vec![column.into()] }
    }

    pub fn of(value: &Value) -> Res<Table> {
        value.to::<Rc<Holder>>()?.0.get().0.ok_or(Signal::Unknown)
    }

    pub fn value(self, vm: &Vm) -> Value {
        vm.object(if self.is_series() { &SERIES } else { &DATA_FRAME }, Holder::from(self))
    }

    /// Becomes the contents of `target`.
    pub fn store(self, vm: &Vm, target: &Value) -> Res<Value> {
        target.to::<Rc<Holder>>()?.0.set(vm, Contents(Some(self)));
        Ok(Value::None)
    }

    pub fn is_series(&self) -> bool {
        matches!(self.heading, Heading::Series(_))
    }

    /// The labels of a frame's columns.
    pub fn names(&self) -> Res<&Labels> {
        match &self.heading {
            Heading::Frame(names) => Ok(names),
            Heading::Series(_) => Err(value_error("No axis named 1 for object type Series")),
        }
    }

    /// The name of a series.
    pub fn name(&self) -> Value {
        if let Heading::Series(name) = &self.heading { name.clone() } else { Value::None }
    }

    pub fn tensors(&self) -> Res<Vec<Tensor>> {
        self.columns.iter().map(|column| column.tensor().cloned()).collect()
    }

    /// The values of a series, as a tensor.
    pub fn only(&self) -> Res<&Tensor> {
        self.only_column()?.tensor()
    }

    pub fn only_column(&self) -> Res<&Column> {
        let only = self.columns.first().filter(|_| self.is_series());
        only.ok_or_else(|| not_emulated("a `DataFrame` in place of a `Series`"))
    }

    /// Each column of a frame as a series, with its name.
    pub fn each_series(&self) -> Res<Vec<(Value, Table)>> {
        let named = self.names()?.items()?.into_iter().zip(&self.columns);
        let series = |(name, column): (Value, &Column)| {
            (name.clone(), Table::series(self.index.clone(), name, column.clone()))
        };
        Ok(named.map(series).collect())
    }

    pub fn is_aligned_with(&self, other: &Table) -> bool {
        self.index.equals(&other.index)
            && match (&self.heading, &other.heading) {
                (Heading::Frame(own), Heading::Frame(theirs)) => own.equals(theirs),
                _ => self.is_series() && other.is_series(),
            }
    }

    /// The same labels over other columns.
    pub fn map(&self, change: &dyn Fn(&Tensor) -> Res<Tensor>) -> Res<Table> {
        let columns = self.columns.iter().map(|column| change(column.tensor()?).map(Column::Typed));
        Ok(Table { columns: columns.collect::<Res<_>>()?, ..self.clone() })
    }

    pub fn take_rows(&self, np: &Numpy, positions: &Tensor) -> Res<Table> {
        let columns =
            self.columns.iter().map(|column| column.take(np, positions)).collect::<Res<_>>()?;
        Ok(Table { index: self.index.take(np, positions)?, heading: self.heading.clone(), columns })
    }

    pub fn take_columns(&self, np: &Numpy, positions: &Tensor) -> Res<Table> {
        let heading = Heading::Frame(self.names()?.take(np, positions)?);
        let listed = integers(positions)?.into_iter();
        let columns = listed.filter_map(|at| self.columns.get(at as usize).cloned()).collect();
        Ok(Table { index: self.index.clone(), heading, columns })
    }

    /// Whether no NumPy dtype but `object` holds all of the columns.
    pub fn is_mixed(&self) -> bool {
        let Ok(tensors) = self.tensors() else { return true };
        let dtypes = || tensors.iter().filter_map(Tensor::dtype);
        dtypes().any(|dtype| !dtype.is_numeric() && dtypes().any(|other| other != dtype))
    }

    /// The values of a series, or those of a frame as a matrix of one dtype.
    pub fn matrix(&self, np: &Numpy) -> Res<Tensor> {
        if self.is_mixed() {
            return Err(not_emulated("a pandas row of dtype `object`"));
        }
        match &self.tensors()?[..] {
            [only] if self.is_series() => Ok(only.clone()),
            [] => {
                let shape = vec![self.index.length(), Dim::Known(0)];
                np.filled(shape.into(), &np.scalar(DType::F64, 0.0))
            }
            columns => np.stack(&np.with_common_dtype(columns)?, 1).or_raise(),
        }
    }
}

pub(crate) fn data(tensor: &Tensor) -> Res<&Array> {
    tensor.data().ok_or(Signal::Unknown)
}

pub(crate) fn integers(tensor: &Tensor) -> Res<Vec<i64>> {
    data(tensor)?.to_i64_vec().or_raise()
}

/// The elements as Python's own numbers and strings.
pub(crate) fn items(tensor: &Tensor) -> Res<Vec<Value>> {
    tpulab_numpy::python_items(data(tensor)?, Objects::Str)
}
