//! The constructors, and Python values as columns.

use crate::{
    is_pandas,
    prelude::*,
    table::{Heading, Holder},
};

pub(crate) static FRAME: &[Member] =
    &[function!("__init__(self, data=None, index=None, columns=None, dtype=None)", |vm, args| {
        initialise(vm, args, frame(&Numpy::new(vm), args)?)
    })];

pub(crate) static SERIES: &[Member] =
    &[function!("__init__(self, data=None, index=None, dtype=None, name=None)", |vm, args| {
        initialise(vm, args, series(&Numpy::new(vm), args)?)
    })];

fn initialise(vm: &Vm, args: &Args, mut table: Table) -> Res<Value> {
    let np = Numpy::new(vm);
    if !args["index"].is_none() {
        let index = Labels::of(&np, &args["index"])?;
        let is_scalar = table.is_series() && table.index.equals(&index);
        if !is_scalar && (!table.index.is_default || !vm.is_check()) || is_pandas(&args["data"]) {
            table.index.require_equal(&index)?;
        }
        check_length(table.index.length(), index.length())?;
        table.index = index;
    }
    if !args["dtype"].is_none() {
        table = table.map(&|column| crate::transform::cast(&np, column, &args["dtype"]))?;
    }
    args.object()?.attach(Holder::from(table));
    Ok(Value::None)
}

pub(crate) fn check_length(given: Dim, wanted: Dim) -> Res<()> {
    given.merge(wanted).map(drop).ok_or_else(|| {
        value_error(format!("Length of values ({given}) does not match length of index ({wanted})"))
    })
}

/// A scalar or a vector. `None` among numbers is NaN.
pub(crate) fn values(np: &Numpy, value: &Value) -> Res<Tensor> {
    let gap = |item: Value| if item.is_none() { f64::NAN.into() } else { item };
    let tensor = match value.to::<Vec<Value>>() {
        Ok(items) => {
            let is_flag = |item: &Value| matches!(item, Value::Bool(_));
            if items.iter().any(is_flag) && !items.iter().all(is_flag)
                || items.iter().all(Value::is_none)
            {
                return Err(not_emulated("a pandas column of objects"));
            }
            np.tensor(&Value::tuple(items.into_iter().map(gap)))?
        }
        Err(_)
            if value.is_none()
                || value.as_object().is_some_and(|own| own.class.def.is_none())
                    && !np.vm.is_check() =>
        {
            return Err(not_emulated("a pandas column of objects"));
        }
        Err(_) => np.tensor(value)?,
    };
    match tensor.shape().dims() {
        Some([] | [_]) => Ok(tensor),
        Some(&[_, Dim::Known(1)]) => np.flattened(&tensor),
        Some(_) => Err(not_emulated("a pandas column of arrays")),
        None => Err(Signal::Unknown),
    }
}

/// The column that `value` is, if a run finds it to be a list, an index or the like.
fn listed(np: &Numpy, value: &Value) -> Res<Option<Column>> {
    Ok(match value {
        _ if np.vm.is_check() => None,
        Value::List(_) | Value::Tuple(_) => Some(Column::inferred(np, value.to()?)?),
        _ if is_pandas(value) => Some(Table::of(value)?.only_column()?.clone()),
        _ if let Some(index) = value.payload::<crate::index::Handle>() => {
            Some(index.labels().values)
        }
        Value::Object(object) if let Some(series) = object.attrs.get("_series") => {
            listed(np, &series)?
        }
        _ => match tpulab_numpy::object_cells(value)? {
            Some(cells) if cells.iter().any(|cell| cell.as_str().is_some()) => {
                Some(Column::inferred(np, cells)?)
            }
            cells => cells.map(|cells| Column::Listed(cells.into(), crate::column::Kind::Object)),
        },
    })
}

/// The elements of a list, an array, a series or an index.
pub(crate) fn vector(np: &Numpy, value: &Value) -> Res<Column> {
    if let Some(column) = listed(np, value)? {
        return Ok(column);
    }
    let tensor = np.tensor(value)?;
    match tensor.rank().ok_or(Signal::Unknown)? {
        1 => Ok(tensor.into()),
        _ => Err(not_emulated("pandas labels or values that are not a flat list")),
    }
}

/// `value` as a column beside `index`.
pub(crate) fn column(np: &Numpy, value: &Value, index: &Labels) -> Res<Column> {
    let Some(column) = listed(np, value)? else {
        return typed_column(np, value, index).map(Column::Typed);
    };
    if is_pandas(value) {
        Table::of(value)?.index.require_equal(index)?;
    }
    check_length(column.length(), index.length()).map(|()| column)
}

fn typed_column(np: &Numpy, value: &Value, index: &Labels) -> Res<Tensor> {
    let shape = Shape::from(vec![index.length()]);
    let given = Table::of(value).and_then(|table| table.index.require_equal(index));
    let given = if is_pandas(value) { given } else { Ok(()) }.and_then(|()| values(np, value));
    match np.vm.if_known(given)? {
        Some(scalar) if scalar.rank() == Some(0) => np.filled(shape, &scalar),
        Some(vector) => check_length(vector.shape().dim(0), index.length()).map(|()| vector),
        None => Ok(np.opaque(None, shape)),
    }
}

/// The index that `value` brings, or implies by its length.
pub(crate) fn index_of(np: &Numpy, value: &Value) -> Res<Option<Labels>> {
    if is_pandas(value) {
        return Ok(Some(Table::of(value)?.index));
    }
    if let Some(column) = listed(np, value)? {
        return Labels::numbered(np, column.length()).map(Some);
    }
    let vector = values(np, value)?;
    (vector.rank() == Some(1)).then(|| Labels::numbered(np, vector.shape().dim(0))).transpose()
}

fn keys_and_values(np: &Numpy, dict: &tpulab_python::Dict) -> Res<(Labels, Vec<Value>)> {
    let (keys, values): (Vec<_>, Vec<_>) = dict.entries()?.into_iter().unzip();
    let labels = Labels::of(np, &Value::tuple(keys))?;
    labels.values.tensor()?;
    Ok((labels, values))
}

fn series(np: &Numpy, args: &Args) -> Res<Table> {
    let (data, mut name) = (&args["data"], args["name"].clone());
    if let Value::Dict(dict) = data {
        let (index, items) = keys_and_values(np, dict)?;
        let column = column(np, &Value::tuple(items), &index)?;
        return Ok(Table::series(index, name, column));
    }
    if data.payload::<crate::index::Handle>().is_some() && name.is_none() {
        name = Labels::of(np, data)?.name;
    }
    if let (true, Ok(Table { heading: Heading::Series(own), .. })) =
        (name.is_none(), Table::of(data))
    {
        name = own;
    }
    let index = match index_of(np, data)? {
        Some(index) => index,
        None if args["index"].is_none() => Labels::numbered(np, Dim::Known(1))?,
        None => Labels::of(np, &args["index"])?,
    };
    Ok(Table::series(index.clone(), name, column(np, data, &index)?))
}

fn frame(np: &Numpy, args: &Args) -> Res<Table> {
    let data = &args["data"];
    let first_row = data.to::<Vec<Value>>().ok().and_then(|rows| rows.first().cloned());
    let has_own_names = is_pandas(data)
        || matches!(data, Value::Dict(_) | Value::None)
        || matches!(first_row, Some(Value::Dict(_)));
    if has_own_names && !args["columns"].is_none() {
        return Err(not_emulated("`columns` beside data that names its own"));
    }
    let (names, columns) = match (data, first_row) {
        (Value::None, _) if args["index"].is_none() => (None, Vec::new()),
        (Value::Dict(dict), _) => {
            keys_and_values(np, dict).map(|(names, all)| (Some(names), all))?
        }
        _ if is_pandas(data) => return crate::export::as_frame(np, Table::of(data)?),
        (_, Some(Value::Dict(first))) => {
            let (names, rows) =
                (keys_and_values(np, &first)?.0, data.to::<Vec<tpulab_python::Dict>>()?);
            let cells = |row: &tpulab_python::Dict| {
                let (own, cells) = keys_and_values(np, row)?;
                names.require_equal(&own).map(|()| cells)
            };
            let columns = transposed(rows.iter().map(cells).collect::<Res<_>>()?)?;
            (Some(names), columns)
        }
        (_, Some(Value::List(_) | Value::Tuple(_))) => (None, transposed(data.to()?)?),
        (_, Some(first)) if first.as_object().is_some() && !np.vm.is_check() => {
            return Err(not_emulated("a `DataFrame` from a list of objects"));
        }
        _ => (None, matrix_columns(np, data)?),
    };
    let names = match names {
        Some(names) => names,
        None if args["columns"].is_none() => Labels::numbered(np, columns.len().into())?,
        None => Labels::of(np, &args["columns"])?,
    };
    if names.length().merge(columns.len().into()).is_none() {
        if !np.vm.is_check() {
            return Err(not_emulated("a `DataFrame` whose columns do not fit its data"));
        }
        let (passed, had) = (names.length(), columns.len());
        return Err(value_error(format!("{passed} columns passed, passed data had {had} columns")));
    }
    let index = shared_index(np, &columns)?;
    let columns = columns.iter().map(|value| column(np, value, &index)).collect::<Res<_>>()?;
    Ok(Table { index, heading: Heading::Frame(names), columns })
}

fn shared_index(np: &Numpy, columns: &[Value]) -> Res<Labels> {
    let mut shared: Option<Labels> = None;
    for value in columns {
        // An unknown column may be a series that brings rows of its own, and so gaps to the rest.
        let Some(index) = index_of(np, value)? else { continue };
        match &shared {
            Some(first) if is_pandas(value) => first.require_equal(&index)?,
            Some(first) if first.length().merge(index.length()).is_none() => {
                return Err(value_error("All arrays must be of the same length"));
            }
            Some(_) => {}
            None => shared = Some(index),
        }
    }
    match shared {
        None if columns.is_empty() => Labels::numbered(np, Dim::Known(0)),
        _ => shared.ok_or_else(|| not_emulated("a `DataFrame` of nothing but scalars")),
    }
}

fn transposed(rows: Vec<Vec<Value>>) -> Res<Vec<Value>> {
    let width = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.len() != width) {
        return Err(not_emulated("a `DataFrame` from rows of different lengths"));
    }
    Ok((0..width).map(|at| Value::tuple(rows.iter().map(|row| row[at].clone()))).collect())
}

fn matrix_columns(np: &Numpy, data: &Value) -> Res<Vec<Value>> {
    let matrix = np.tensor(data)?;
    match matrix.rank().ok_or(Signal::Unknown)? {
        1 => Ok(vec![np.array(matrix)]),
        2 => {
            matrix.shape().dim(1).known().ok_or(Signal::Unknown)?;
            let columns = np.unstack(&matrix, 1, None).or_raise()?;
            Ok(columns.into_iter().map(|column| np.array(column)).collect())
        }
        _ => Err(value_error(format!("Must pass 2-d input. shape={}", matrix.shape()))),
    }
}

/// The other side of an operator. Dates and the like are numbers underneath, but not to pandas.
pub(crate) fn operand(np: &Numpy, value: &Value) -> Res<Tensor> {
    match value.as_object() {
        Some(own) if own.class.def.is_none() && !np.vm.is_check() => {
            Err(not_emulated("this pandas operand"))
        }
        _ => np.tensor(value),
    }
}
