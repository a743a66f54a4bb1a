//! Sizes and dtypes, and the way out to NumPy and Python.

use tpulab_numpy::{dim_value, shape_value};

use crate::{prelude::*, table::Heading};

pub(crate) static SHARED: &[Member] = &[
    Member::getter("__array__", |vm, this| array(vm, this, &Value::None)),
    Member::getter("values", values),
    function!("to_numpy(self, dtype=None, copy=False)", |vm, args| array(
        vm,
        &args[0],
        &args["dtype"]
    )),
    Member::getter("shape", |vm, this| Ok(shape_value(vm, &dims(this)?.into()))),
    Member::getter("ndim", |_, this| Ok(dims(this)?.len().into())),
    Member::getter("size", |vm, this| Ok(dim_value(vm, Dim::product(&dims(this)?)))),
    Member::getter("empty", |_, this| {
        Ok((Dim::product(&dims(this)?).known().ok_or(Signal::Unknown)? == 0).into())
    }),
    function!("__len__(self)", |vm, args| Ok(dim_value(vm, Table::of(&args[0])?.index.length()))),
    function!("__bool__(self)", |_, args| {
        Err(value_error(format!(
            "The truth value of a {} is ambiguous. Use a.empty, a.bool(), a.item(), a.any() or \
             a.all().",
            args[0].type_name()
        )))
    }),
    function!("copy(self, !deep=True)", |vm, args| Ok(Table::of(&args[0])?.value(vm))),
];

pub(crate) static SERIES: &[Member] = &[
    Member::getter("dtype", |vm, this| Table::of(this)?.only_column()?.dtype(vm)),
    Member::Alias("dtypes", "dtype"),
    Member::Property(tpulab_python::Property {
        name: "name",
        get: |_, this| Ok(Table::of(this)?.name()),
        set: Some(|vm, this, name| {
            Table { heading: Heading::Series(name), ..Table::of(this)? }.store(vm, this).map(drop)
        }),
    }),
    function!("tolist(self)", |vm, args| {
        let table = Table::of(&args[0])?;
        vm.reserve(table.index.length().known().unwrap_or(0) as u64, size_of::<Value>())?;
        Ok(Value::list(table.only_column()?.cells()?))
    }),
    Member::Alias("to_list", "tolist"),
    function!("keys(self)", |vm, args| Ok(Table::of(&args[0])?.index.value(vm))),
    function!("__iter__(self)", |vm, args| Table::of(&args[0])?.only_column()?.iterator(vm)),
    function!("__contains__(self, label)", |_, args| {
        Ok(Table::of(&args[0])?.index.has(&args["label"])?.into())
    }),
    function!("to_frame(self)", |vm, args| {
        Ok(as_frame(&Numpy::new(vm), Table::of(&args[0])?)?.value(vm))
    }),
];

pub(crate) fn as_frame(np: &Numpy, table: Table) -> Res<Table> {
    let names = match &table.heading {
        Heading::Frame(_) => return Ok(table),
        Heading::Series(Value::None) => Labels::numbered(np, Dim::Known(1))?,
        Heading::Series(name) => Labels::of(np, &Value::tuple([name.clone()]))?,
    };
    Ok(Table { heading: Heading::Frame(names), ..table })
}

fn dims(this: &Value) -> Res<Vec<Dim>> {
    let table = Table::of(this)?;
    let width = (!table.is_series()).then(|| table.columns.len().into());
    Ok([table.index.length()].into_iter().chain(width).collect())
}

/// The array of a series of strings, which prints in its own way.
pub(crate) static STRING_ARRAY: ClassDef = ClassDef::new(
    "pandas.arrays",
    "StringArray",
    &[&[tpulab_python::composed!(crate::sources::INDEX_PRINTING, "_StringArray")]],
)
.extends(&tpulab_numpy::NDARRAY);

fn values(vm: &Vm, this: &Value) -> Res<Value> {
    let array = array(vm, this, &Value::None)?;
    let is_text = !vm.is_check() && Table::of(this)?.only_column().is_ok_and(Column::is_text);
    if is_text { tpulab_numpy::as_subclass(vm, &array, &STRING_ARRAY) } else { Ok(array) }
}

fn array(vm: &Vm, this: &Value, dtype: &Value) -> Res<Value> {
    let np = Numpy::new(vm);
    let Some(table) = vm.if_known(Table::of(this))? else {
        return Ok(np.array(np.tensor_as(&vm.unknown(), dtype)?));
    };
    if !vm.is_check() && table.is_mixed() {
        let objects = object_array(&np, &table)?;
        return if dtype.is_none() { Ok(objects) } else { np.converted(&objects, dtype) };
    }
    let mut table = table.map(&|column| crate::transform::cast(&np, column, dtype))?;
    if table.tensors()?.iter().any(|column| column.dtype().is_none()) {
        // It may be a column of strings or bools, which would make the whole an object array.
        table = table.map(&|column| np.astype_if_known(column, None))?;
    }
    if !table.is_mixed() {
        return Ok(np.array_of(table.matrix(&np)?, Objects::Str));
    }
    let has_strings = table.columns.iter().any(Column::is_text);
    let common = if has_strings { DType::String } else { DType::F64 };
    let table = table.map(&|column| np.astype(column, common))?;
    Ok(np.array_of(table.matrix(&np)?, Objects::Mixed))
}

fn object_array(np: &Numpy, table: &Table) -> Res<Value> {
    if let Ok(only) = table.only_column() {
        return only.array(np);
    }
    let columns = table.columns.iter().map(Column::cells).collect::<Res<Vec<_>>>()?;
    let rows = columns.first().map_or(0, Vec::len);
    let cells =
        (0..rows).flat_map(|row| columns.iter().filter_map(move |column| column.get(row).cloned()));
    np.object_array(&cells.collect::<Vec<_>>(), &[rows, columns.len()])
}
