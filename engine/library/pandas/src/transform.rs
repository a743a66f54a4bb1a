//! New values for each element: casts, missing values and mappings.

use tpulab_numpy::{Operand, dtype_of};
use tpulab_python::{Call, Dict, Unknown};

use crate::{
    build,
    columns::{deliver, is_across},
    is_pandas,
    prelude::*,
    table::items,
};

pub(crate) static SHARED: &[Member] = &[
    function!("astype(self, dtype)", astype),
    function!("isna(self)", |vm, args| each(vm, args, &gaps)),
    function!("notna(self)", |vm, args| {
        each(vm, args, &|np, column| np.logical_not(&gaps(np, column)?).or_raise())
    }),
    Member::Alias("isnull", "isna"),
    Member::Alias("notnull", "notna"),
    function!(mut "fillna(self, value, *, inplace=False)", fill_gaps),
    function!("round(self, decimals=0)", |vm, args| {
        each(vm, args, &|np, column| np.round_to(column, args.get("decimals")?))
    }),
    Member::CheckOnly(&[function!("isin(self, values)", |vm, args| {
        each(vm, args, &|np, column| np.is_in(column, &np.tensor(&args["values"])?))
    })]),
];

/// A run has its own, whose results may be objects of any kind.
pub(crate) static SERIES: &[Member] =
    &[Member::CheckOnly(&[function!("map(self, func)", async map), Member::Alias("apply", "map")])];

pub(crate) static FRAME: &[Member] =
    &[Member::CheckOnly(&[function!("apply(self, func, axis=0)", async apply)])];

fn each(vm: &Vm, args: &Args, change: &dyn Fn(&Numpy, &Tensor) -> Res<Tensor>) -> Res<Value> {
    let np = Numpy::new(vm);
    Ok(Table::of(&args[0])?.map(&|column| change(&np, column))?.value(vm))
}

/// Which elements are missing.
pub(crate) fn gaps(np: &Numpy, column: &Tensor) -> Res<Tensor> {
    match column.dtype() {
        Some(DType::String) => np.filled(column.shape().clone(), &np.scalar(DType::Bool, 0.0)),
        _ => np.ufunc("isnan", column),
    }
}

/// `column` as `dtype`, unless that is `None`.
pub(crate) fn cast(np: &Numpy, column: &Tensor, dtype: &Value) -> Res<Tensor> {
    if !np.vm.is_check() && !dtype.is_none() && dtype_of(dtype)? == DType::String {
        return Err(not_emulated("this cast of a pandas column"));
    }
    let is_lossy = dtype_of(dtype).is_ok_and(DType::is_integer)
        && column.data().is_some_and(|data| {
            data.dtype().is_float()
                && data.f64s().is_ok_and(|all| all.iter().any(|x| !x.is_finite()))
        });
    if is_lossy {
        let message = "Cannot convert non-finite values (NA or inf) to integer";
        return Err(if np.vm.is_check() { value_error(message) } else { not_emulated(message) });
    }
    np.tensor_as(&np.array_of(column.clone(), Objects::Str), dtype)
}

/// What `given` holds for each column: its entry if it is a dict or a series, and else itself.
fn per_column(vm: &Vm, table: &Table, given: &Value) -> Res<Vec<Value>> {
    if !matches!(given, Value::Dict(_)) && !is_pandas(given) {
        return Ok(vec![given.clone(); table.columns.len()]);
    }
    let entry = |name: &Value| match given {
        Value::Dict(dict) => Ok(dict.get(name)?.unwrap_or_default()),
        _ => {
            let (np, series) = (Numpy::new(vm), Table::of(given)?);
            let Some(at) = series.index.find(name)? else { return Ok(Value::None) };
            Ok(np.result_of(np.pick(series.only()?, &at.into())?, Objects::Str))
        }
    };
    let names = table.names().map_err(|_| not_emulated("a mapping in place of one value"))?;
    names.items()?.iter().map(entry).collect()
}

fn astype(vm: &Vm, args: &Args) -> Res<Value> {
    let Some(mut table) = vm.if_known(Table::of(&args[0]))? else {
        let callee = Unknown { attribute: Some("astype".into()), ..Unknown::default() };
        let typed = tpulab_numpy::unknown_call(vm, &callee, &Call::new([args["dtype"].clone()]))?;
        return typed.ok_or(Signal::Unknown);
    };
    let (np, dtypes) = (Numpy::new(vm), per_column(vm, &table, &args["dtype"])?);
    for (column, dtype) in table.columns.iter_mut().zip(&dtypes) {
        *column = cast(&np, column.tensor()?, dtype)?.into();
    }
    Ok(table.value(vm))
}

fn fill_gaps(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, mut table) = (Numpy::new(vm), Table::of(&args[0])?);
    let fills = per_column(vm, &table, &args["value"])?;
    for (target, fill) in table.columns.iter_mut().zip(fills) {
        let column = target.tensor()?;
        if !fill.is_none() && column.dtype().is_none_or(DType::is_float) {
            let fill = np.tensor(&fill)?;
            if !fill.dtype().ok_or(Signal::Unknown)?.is_numeric() {
                return Err(not_emulated("filling gaps among numbers with something else"));
            }
            let fill = Operand::from(np.astype_if_known(&fill, column.dtype())?);
            *target = np.choose(&gaps(&np, column)?, &fill, &column.clone().into())?.into();
        }
    }
    deliver(vm, args, table)
}

async fn map(vm: &Vm, args: &Args) -> Res<Value> {
    let (mut table, mapping) = (Table::of(&args[0])?, &args["func"]);
    let (column, mut results) = (table.only()?.clone(), Vec::new());
    if is_pandas(mapping) {
        return Err(not_emulated("mapping by a `Series`"));
    }
    let known = vm.if_known(items(&column))?;
    for item in known.clone().unwrap_or_else(|| vec![vm.unknown()]) {
        results.push(match mapping.to::<Dict>() {
            Ok(dict) => {
                vm.or_unknown(dict.get(&item).map(|found| found.unwrap_or(f64::NAN.into())), [])?
            }
            Err(_) => vm.call(mapping, [item]).await?,
        });
    }
    let results = if known.is_some() { Value::tuple(results) } else { vm.unknown() };
    table.columns = vec![build::column(&Numpy::new(vm), &results, &table.index)?];
    Ok(table.value(vm))
}

async fn apply(vm: &Vm, args: &Args) -> Res<Value> {
    let (table, is_across) = (Table::of(&args[0])?, is_across(&args["axis"])?);
    let parts = if is_across { rows(vm, &table)? } else { table.each_series()? };
    let mut results = Vec::new();
    for (_, part) in parts {
        results.push(vm.call(&args["func"], [part.value(vm)]).await?);
    }
    let np = Numpy::new(vm);
    if !is_across && results.iter().all(is_pandas) {
        let aligned = |result: &Value| {
            Table::of(result)?.index.require_equal(&table.index)?;
            build::column(&np, result, &table.index)
        };
        let columns = results.iter().map(aligned).collect::<Res<_>>()?;
        return Ok(Table { columns, ..table }.value(vm));
    }
    let labels = if is_across { table.index.clone() } else { table.names()?.clone() };
    let column = np.tensor(&Value::tuple(results))?;
    match column.rank().ok_or(Signal::Unknown)? {
        1 => Ok(Table::series(labels, Value::None, column).value(vm)),
        _ => Err(not_emulated("`DataFrame.apply` with a function that gives arrays")),
    }
}

/// Each row of a frame as a series, with its label.
fn rows(vm: &Vm, table: &Table) -> Res<Vec<(Value, Table)>> {
    let np = Numpy::new(vm);
    let (matrix, names) = (table.matrix(&np)?, table.names()?);
    vm.reserve(table.index.length().known().unwrap_or(0) as u64, 512)?;
    let row = |(at, label): (i64, Value)| {
        Ok((label.clone(), Table::series(names.clone(), label, np.pick(&matrix, &at.into())?)))
    };
    (0..).zip(table.index.items()?).map(row).collect()
}
