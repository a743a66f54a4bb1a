//! Operators, column by column.

use tpulab_numpy::{Operand, Operation, is_array_like};

use crate::{is_pandas, prelude::*, table::Heading};

macro_rules! operators {
    ($($body:ident [$($name:literal)*])*; $($other:expr),*) => {
        &[$($(function!(concat!("__", $name, "__(self, other)"), $body),)*)* $($other),*]
    };
}

pub(crate) static SHARED: &[Member] = operators! {
    forward ["add" "sub" "mul" "truediv" "floordiv" "mod" "pow" "and" "or" "xor"]
    forward ["eq" "ne" "lt" "le" "gt" "ge"]
    reflected ["radd" "rsub" "rmul" "rtruediv" "rfloordiv" "rmod" "rpow" "rand" "ror" "rxor"]
    in_place ["iadd" "isub" "imul" "itruediv" "ifloordiv" "imod" "ipow" "iand" "ior" "ixor"];
    Member::Constant("__array_priority__", |_| Ok(Value::Int(1000))),
    function!("__array_wrap__(self, array, context=None)", wrap),
    function!("__neg__(self)", |vm, args| each(vm, args, "negative")),
    function!("__invert__(self)", |vm, args| each(vm, args, "invert")),
    function!("__abs__(self)", |vm, args| each(vm, args, "absolute")),
    Member::Alias("abs", "__abs__")
};

fn each(vm: &Vm, args: &Args, ufunc: &str) -> Res<Value> {
    let np = Numpy::new(vm);
    Ok(Table::of(&args[0])?.map(&|column| np.ufunc(ufunc, column))?.value(vm))
}

/// The result of a NumPy ufunc, under this table's labels.
fn wrap(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, table) = (Numpy::new(vm), Table::of(&args[0])?);
    let result = np.tensor(&args["array"])?;
    if table.tensors()?.windows(2).any(|pair| pair[0].dtype() != pair[1].dtype()) {
        return Err(not_emulated("a NumPy ufunc over pandas columns of several dtypes"));
    }
    let columns = match result.rank().ok_or(Signal::Unknown)? {
        1 if table.is_series() => vec![result],
        2 if !table.is_series() => np.unstack(&result, 1, Some(table.columns.len())).or_raise()?,
        _ => return Err(not_emulated("a NumPy ufunc that changes the rank of a pandas object")),
    };
    Ok(Table { columns: columns.into_iter().map(Column::Typed).collect(), ..table }.value(vm))
}

/// What each column of `table` meets in `other`.
fn counterparts(np: &Numpy, table: &Table, other: &Value) -> Res<Vec<Operand>> {
    let count = table.columns.len();
    let mut given = None;
    if is_pandas(other) {
        let other = Table::of(other)?;
        if other.is_series() == table.is_series() {
            other.index.require_equal(&table.index)?;
            if !table.is_series() {
                other.names()?.require_equal(table.names()?)?;
            }
            return Ok(other.tensors()?.into_iter().map(Operand::from).collect());
        }
        other.index.require_equal(table.names()?)?;
        given = Some(other.only()?.clone());
    }
    let given = given.map_or_else(|| crate::build::operand(np, other), Ok)?;
    let parts = match given.rank().ok_or(Signal::Unknown)? {
        // pandas takes a NumPy scalar as Python's own.
        0 => {
            return Ok(vec![
                Operand {
                    is_weak: given.dtype() != Some(DType::String),
                    tensor: given
                };
                count
            ]);
        }
        1 if table.is_series() => vec![given],
        1 if !table.is_series() => {
            let row = np.expand_dims(&given, 0).or_raise()?;
            np.unstack(&row, 1, Some(count)).or_raise()?
        }
        2 if !table.is_series() && is_array_like(other) && given.shape().dim(1) == count.into() => {
            np.unstack(&given, 1, Some(count)).or_raise()?
        }
        _ => return Err(not_emulated("broadcasting this array against a pandas object")),
    };
    Ok(parts.into_iter().map(Operand::from).collect())
}

fn operate(vm: &Vm, args: &Args, is_reflected: bool) -> Res<Table> {
    let (np, mut table) = (Numpy::new(vm), Table::of(&args[0])?);
    let op = Operation::named(args.callee())?;
    let others = counterparts(&np, &table, &args["other"])?;
    for (column, other) in table.columns.iter_mut().zip(others) {
        let own = Operand::from(column.tensor()?.clone());
        let (a, b) = if is_reflected { (&other, &own) } else { (&own, &other) };
        *column = np.apply(op, a, b)?.into();
        let divides = matches!(op, Operation::FloorDivide | Operation::Remainder);
        if divides && column.tensor()?.dtype().is_some_and(DType::is_integer) {
            // A zero would turn the column into floats.
            if crate::table::integers(&b.tensor)?.contains(&0) {
                return Err(not_emulated("dividing a pandas column of integers by zero"));
            }
        }
    }
    if let (Heading::Series(name), Ok(Table { heading: Heading::Series(other), .. })) =
        (&mut table.heading, Table::of(&args["other"]))
        && !name.same(&other)
    {
        *name = Value::None;
    }
    Ok(table)
}

/// Whether the operator is left to the other operand: a frame beside a series.
fn defers(args: &Args) -> bool {
    args[0].is_instance(&crate::SERIES) && args["other"].is_instance(&crate::DATA_FRAME)
}

fn forward(vm: &Vm, args: &Args) -> Res<Value> {
    if defers(args) { Ok(Value::NotImplemented) } else { Ok(operate(vm, args, false)?.value(vm)) }
}

fn reflected(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(operate(vm, args, true)?.value(vm))
}

fn in_place(vm: &Vm, args: &Args) -> Res<Value> {
    match vm.if_known(operate(vm, args, false))? {
        Some(table) => drop(table.store(vm, &args[0])?),
        None => vm.forget(&args[0]),
    }
    Ok(args[0].clone())
}
