//! Summaries of columns, which skip missing values.

use tpulab_numpy::Statistic;

use crate::{columns::is_across, prelude::*, table::Heading, transform::gaps};

macro_rules! summaries {
    ([$($plain:literal)*] [$($spread:literal)*] [$($lacking:literal)*]) => {&[
        $(function!(concat!($plain, "(self, axis=0)"), summarise),)*
        $(function!(concat!($spread, "(self, axis=0, *, ddof=1)"), summarise),)*
        // These are declared so that a check knows that they leave the table alone.
        Member::CheckOnly(&[$(function!(concat!($lacking, "(self, *args, **kwargs)"), |_, args| {
            Err(not_emulated(format!("`{}.{}`", args[0].type_name(), args.callee())))
        })),*])
    ]};
}

pub(crate) static SHARED: &[Member] = summaries! {
    ["sum" "prod" "mean" "median" "min" "max" "any" "all" "count"]
    ["std" "var"]
    ["describe" "info" "groupby" "corr" "hist" "plot" "to_csv"]
};

pub(crate) static SERIES: &[Member] = &[
    function!("unique(self)", |vm, args| {
        let (np, table) = (Numpy::new(vm), Table::of(&args[0])?);
        if table.only_column()?.is_text() && !vm.is_check() {
            return Err(not_emulated("`unique` of strings"));
        }
        let firsts = first_appearances(&np, table.only()?)?;
        Ok(np.array_of(np.gather(table.only()?, &firsts, 0).or_raise()?, Objects::Str))
    }),
    function!("nunique(self)", |vm, args| {
        let np = Numpy::new(vm);
        let firsts = first_appearances(&np, &present(&np, Table::of(&args[0])?.only()?)?)?;
        Ok(tpulab_numpy::dim_value(vm, firsts.shape().dim(0)))
    }),
];

/// Where each distinct value first appears, in order.
fn first_appearances(np: &Numpy, column: &Tensor) -> Res<Tensor> {
    match np.vm.if_known(np.distinct(column))? {
        Some([mut firsts, ..]) => {
            firsts.sort_unstable();
            np.integers(firsts)
        }
        None => Ok(np.opaque(DType::I64, vec![Dim::Opaque])),
    }
}

fn present(np: &Numpy, column: &Tensor) -> Res<Tensor> {
    np.pick(column, &np.array(np.logical_not(&gaps(np, column)?).or_raise()?))
}

/// A scalar that sums up a vector.
fn summary(np: &Numpy, args: &Args, vector: &Tensor) -> Res<Tensor> {
    let values = present(np, vector)?;
    match (args.callee(), values.shape().dim(0)) {
        ("count", Dim::Known(count)) => Ok(np.scalar(DType::I64, count as f64)),
        ("count", _) => Ok(np.opaque(DType::I64, Shape::scalar())),
        ("min" | "max", Dim::Known(0)) => Ok(np.scalar(DType::F64, f64::NAN)),
        ("median", _) if values.dtype() == Some(DType::String) => {
            Err(not_emulated("the median of strings"))
        }
        ("median", _) => np.quantile(&values, 0, 0.5),
        (name, _) => {
            let statistic = Statistic::named(name, args.find("ddof").map_or(Ok(0.0), Value::to)?)?;
            np.statistic(statistic, &values, None, false)
        }
    }
}

fn summarise(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, table) = (Numpy::new(vm), Table::of(&args[0])?);
    let (index, vectors) = match (&table.heading, is_across(&args["axis"])?) {
        (Heading::Series(_), false) => return Ok(np.result(summary(&np, args, table.only()?)?)),
        (Heading::Frame(names), false) => (names.clone(), table.tensors()?),
        (_, true) => {
            let matrix = table.names().and_then(|_| table.matrix(&np))?;
            if matrix.data().is_none() {
                let one = summary(&np, args, &np.opaque_like(&matrix, vec![Dim::Opaque]))?;
                let column = np.opaque_like(&one, vec![table.index.length()]);
                return Ok(Table::series(table.index, Value::None, column).value(vm));
            }
            let rows = (0..table.index.length().known().unwrap_or(0))
                .map(|at| np.pick(&matrix, &at.into()));
            (table.index.clone(), rows.collect::<Res<_>>()?)
        }
    };
    let columns =
        vectors.iter().map(|vector| summary(&np, args, vector)).collect::<Res<Vec<_>>>()?;
    let summaries = Table { columns: columns.into_iter().map(Column::Typed).collect(), ..table };
    if summaries.is_mixed() || summaries.columns.is_empty() {
        return Err(not_emulated("a pandas summary of dtype `object`"));
    }
    let column = np.stack(&np.with_common_dtype(&summaries.tensors()?)?, 0).or_raise()?;
    Ok(Table::series(index, Value::None, column).value(vm))
}
