//! Keeping, ordering and labelling rows.

use tpulab_python::{Property, Slice};

use crate::{columns::deliver, prelude::*, transform::gaps};

pub(crate) static SHARED: &[Member] = &[
    Member::Property(Property {
        name: "index",
        get: |vm, this| Ok(Table::of(this)?.index.owned_by(vm, Some((this.clone(), false)))),
        set: Some(set_index),
    }),
    function!("head(self, n=5)", |vm, args| sliced(vm, args, Value::None, args["n"].clone())),
    function!("tail(self, n=5)", |vm, args| match args.get::<i64>("n")? {
        0 => sliced(vm, args, Value::None, Value::Int(0)),
        count => sliced(vm, args, count.saturating_neg().into(), Value::None),
    }),
    function!("sample(self, n=None, frac=None, *, random_state=None)", sample),
    function!(mut "reset_index(self, *, drop=False, inplace=False)", |vm, args| {
        let table = Table::of(&args[0])?;
        if !args.get::<bool>("drop")? {
            return Err(not_emulated("`reset_index` without `drop=True`"));
        }
        let index = Labels::numbered(&Numpy::new(vm), table.index.length())?;
        deliver(vm, args, Table { index, ..table })
    }),
    function!(mut "dropna(self, *, inplace=False)", |vm, args| {
        let (np, table) = (Numpy::new(vm), Table::of(&args[0])?);
        let mut missing = np.filled(vec![table.index.length()].into(), &np.scalar(DType::Bool, 0.0))?;
        for column in &table.tensors()? {
            missing = np.logical_or(&missing, &gaps(&np, column)?).or_raise()?;
        }
        let kept = np.nonzero_positions(&np.logical_not(&missing).or_raise()?)?.remove(0);
        deliver(vm, args, table.take_rows(&np, &kept)?)
    }),
    function!("sort_values(self, by=None, *, ascending=True)", sort_values),
];

pub(crate) fn set_index(vm: &Vm, this: &Value, labels: Value) -> Res<()> {
    let stored = Table::of(this).and_then(|table| {
        let index = Labels::of(&Numpy::new(vm), &labels)?;
        crate::build::check_length(index.length(), table.index.length())?;
        Table { index, ..table }.store(vm, this)
    });
    if vm.if_known(stored)?.is_none() {
        vm.forget(this);
    }
    Ok(())
}

fn between(np: &Numpy, positions: &Tensor, start: Value, stop: Value) -> Res<Tensor> {
    np.pick(positions, &Value::Slice(Rc::new(Slice { start, stop, step: Value::None })))
}

fn sliced(vm: &Vm, args: &Args, start: Value, stop: Value) -> Res<Value> {
    let (np, table) = (Numpy::new(vm), Table::of(&args[0])?);
    let all = Labels::positions(&np, table.index.length())?;
    Ok(table.take_rows(&np, &between(&np, &all, start, stop)?)?.value(vm))
}

fn sample(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, table) = (Numpy::new(vm), Table::of(&args[0])?);
    let length = table.index.length().known();
    let count = match args.get::<Option<f64>>("frac")? {
        Some(share) => length.map(|length| (share * length as f64).round_ties_even() as i64),
        None => Some(args.get::<Option<i64>>("n")?.unwrap_or(1)),
    };
    if count.zip(length).is_some_and(|(count, length)| !(0..=length).contains(&count)) {
        return Err(value_error(
            "Cannot take a larger sample than population when 'replace=False'",
        ));
    }
    let order = np.random_order(table.index.length(), &args["random_state"])?;
    let stop = count.map_or_else(|| vm.unknown(), Value::Int);
    Ok(table.take_rows(&np, &between(&np, &order, Value::None, stop)?)?.value(vm))
}

fn sort_values(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, table) = (Numpy::new(vm), Table::of(&args[0])?);
    let keys = match &args["by"] {
        Value::None => table.only()?.clone(),
        _ if table.index.is_multiple()
            || args["by"].as_str().is_some_and(|by| table.index.name.as_str() == Some(by)) =>
        {
            return Err(not_emulated("sorting by a level of a pandas index"));
        }
        Value::List(_) => return Err(not_emulated("sorting by a list of pandas columns")),
        name => table.column(vm, name)?.only()?.clone(),
    };
    let is_ascending = match args["ascending"] {
        Value::List(_) => return Err(not_emulated("a list as `ascending`")),
        _ => args.get("ascending")?,
    };
    let order = match (is_ascending, keys.dtype()) {
        (false, Some(DType::String | DType::Bool)) if !vm.is_check() => {
            return Err(not_emulated("sorting this pandas column downwards"));
        }
        (true, _) => np.sorting_order(&keys, 0)?,
        (false, Some(dtype)) if dtype.is_float() => {
            np.sorting_order(&np.ufunc("negative", &keys)?, 0)?
        }
        (false, _) => np.argsort(&keys, 0, true, DType::I64).or_raise()?,
    };
    Ok(table.take_rows(&np, &order)?.value(vm))
}
