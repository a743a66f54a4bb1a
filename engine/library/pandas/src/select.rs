//! Subscripts: `table[...]`, `loc` and `iloc`.

use tpulab_numpy::{Operand, is_array_like};
use tpulab_python::Slice;

use crate::{
    build, is_pandas,
    prelude::*,
    table::{Heading, integers, items},
};

pub(crate) static SHARED: &[Member] = &[
    function!("__getitem__(self, key)", |vm, args| {
        let (np, table) = (Numpy::new(vm), Table::of(&args[0])?);
        select(&np, &table, worded_elsewhere(vm, bracketed(&np, &table, &args["key"]))?)
    }),
    function!(mut "__setitem__(self, key, value)", set_item),
    Member::getter("loc", |vm, this| Ok(vm.object(&INDEXER, Indexer(this.clone(), By::Label)))),
    Member::getter("iloc", |vm, this| Ok(vm.object(&INDEXER, Indexer(this.clone(), By::Position)))),
    Member::Alias("at", "loc"),
    Member::Alias("iat", "iloc"),
];

#[derive(Clone, Copy, PartialEq)]
enum By {
    Label,
    Position,
}

struct Indexer(Value, By);

impl Payload for Indexer {
    fn forget(&self, vm: &Vm) {
        vm.forget(&self.0);
    }
}

static INDEXER: ClassDef = ClassDef::new(
    "pandas",
    "Indexer",
    &[&[
        function!("__getitem__(self, key)", |vm, args| {
            let (np, this) = (Numpy::new(vm), args.this::<Indexer>()?);
            let table = Table::of(&this.0)?;
            select(&np, &table, worded_elsewhere(vm, indexed(&np, &table, &args["key"], this.1))?)
        }),
        function!(mut "__setitem__(self, key, value)", |vm, args| {
            let (np, this) = (Numpy::new(vm), args.this::<Indexer>()?);
            let table = Table::of(&this.0)?;
            let selection = indexed(&np, &table, &args["key"], this.1);
            assign(&np, table, existing(selection)?, &args["value"])?.store(vm, &this.0)
        }),
        Member::run_only(&[
            Member::getter("_table", |_, this| Ok(this.to::<Rc<Indexer>>()?.0.clone())),
            Member::getter("_by_label", |_, this| {
                Ok((this.to::<Rc<Indexer>>()?.1 == By::Label).into())
            }),
        ]),
        tpulab_python::composed!(crate::sources::SELECTING, "_Indexer"),
    ]],
);

/// Positions, each a scalar or a vector; `None` keeps the whole axis.
struct Selection {
    rows: Option<Tensor>,
    columns: Option<Tensor>,
}

/// A run leaves a failure to the general selection, which has pandas's own messages.
fn worded_elsewhere(vm: &Vm, selection: Res<Selection>) -> Res<Selection> {
    selection.map_err(|signal| match signal.is_exception() && !vm.is_check() {
        true => not_emulated("this pandas subscript"),
        false => signal,
    })
}

fn existing(selection: Res<Selection>) -> Res<Selection> {
    selection.map_err(|signal| match signal.is(&tpulab_python::exceptions::KEY_ERROR) {
        true => not_emulated("enlarging a pandas object by assigning to a new label"),
        false => signal,
    })
}

fn is_mask(np: &Numpy, key: &Value) -> Res<bool> {
    let is_listed = is_array_like(key) || matches!(key, Value::List(_)) || key.is_unknown();
    Ok(is_listed && np.tensor(key)?.dtype().ok_or(Signal::Unknown)? == DType::Bool)
}

fn positions(np: &Numpy, labels: &Labels, key: &Value, by: By) -> Res<Option<Tensor>> {
    let located = |label: &Value| labels.position(np.vm, label);
    if by == By::Label {
        labels.values.tensor()?;
    }
    let key = match key {
        Value::Slice(slice)
            if [&slice.start, &slice.stop, &slice.step].iter().all(|b| b.is_none()) =>
        {
            return Ok(None);
        }
        _ if is_mask(np, key)? => {
            if is_pandas(key) {
                let mask = Table::of(key)?;
                mask.only().and_then(|_| mask.index.require_equal(labels))?;
            }
            key.clone()
        }
        _ if by == By::Position => key.clone(),
        Value::Slice(slice) if slice.step.is_none() => {
            let bound = |label: &Value, past: i64| match label {
                Value::None => Ok(Value::None),
                Value::Int(at @ 0..) if labels.is_default => Ok(at.saturating_add(past).into()),
                _ if labels.has(label)? => Ok((located(label)? + past).into()),
                _ => Err(not_emulated("a pandas slice up to a label that is absent")),
            };
            let (start, stop) = (bound(&slice.start, 0)?, bound(&slice.stop, 1)?);
            Value::Slice(Rc::new(Slice { start, stop, step: Value::None }))
        }
        _ => match np.tensor(key)? {
            wanted if wanted.rank() == Some(0) => located(key)?.into(),
            wanted => {
                np.array(np.integers(items(&wanted)?.iter().map(located).collect::<Res<_>>()?)?)
            }
        },
    };
    let picked = np.pick(&Labels::positions(np, labels.length())?, &key)?;
    match picked.rank().ok_or(Signal::Unknown)? {
        0 | 1 => Ok(Some(picked)),
        _ => Err(not_emulated("a matrix as a pandas subscript")),
    }
}

/// What `table[key]` means.
fn bracketed(np: &Numpy, table: &Table, key: &Value) -> Res<Selection> {
    if matches!(key, Value::Tuple(_)) {
        return Err(not_emulated("a tuple as a pandas label"));
    }
    let is_slice = matches!(key, Value::Slice(_));
    Ok(if is_slice || table.is_series() || is_mask(np, key)? {
        let is_text = |bound: &Value| bound.as_str().is_some();
        if matches!(key, Value::Slice(slice) if is_text(&slice.start) || is_text(&slice.stop)) {
            return Err(not_emulated("a slice of labels between brackets"));
        }
        let by = if is_slice { By::Position } else { By::Label };
        Selection { rows: positions(np, &table.index, key, by)?, columns: None }
    } else {
        Selection { rows: None, columns: positions(np, table.names()?, key, By::Label)? }
    })
}

fn indexed(np: &Numpy, table: &Table, key: &Value, by: By) -> Res<Selection> {
    let (rows, columns) = match key {
        Value::Tuple(pair) if let [rows, columns] = &pair[..] => {
            (rows, positions(np, table.names()?, columns, by)?)
        }
        Value::Tuple(_) => return Err(not_emulated("this pandas subscript")),
        _ => (key, None),
    };
    Ok(Selection { rows: positions(np, &table.index, rows, by)?, columns })
}

fn select(np: &Numpy, table: &Table, selection: Selection) -> Res<Value> {
    let mut table = table.clone();
    if let Some(columns) = selection.columns {
        table = table.take_columns(np, &np.flattened(&columns)?)?;
        if columns.rank() == Some(0) {
            table.heading = Heading::Series(table.names()?.items()?.pop().unwrap_or_default());
        }
    }
    let Some(rows) = selection.rows else { return Ok(table.value(np.vm)) };
    let table = table.take_rows(np, &np.flattened(&rows)?)?;
    if rows.rank() == Some(1) {
        return Ok(table.value(np.vm));
    }
    let row = np.pick(&table.matrix(np)?, &Value::Int(0))?;
    Ok(match table.heading {
        Heading::Series(_) => np.result_of(row, Objects::Str),
        Heading::Frame(names) => {
            let label = np.vm.or_unknown(table.index.items().map(|mut all| all.remove(0)), [])?;
            Table::series(names, label, row).value(np.vm)
        }
    })
}

fn set_item(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, mut table) = (Numpy::new(vm), Table::of(&args[0])?);
    let (key, value) = (&args["key"], &args["value"]);
    if table.is_series() || matches!(key, Value::Slice(_)) || is_mask(&np, key)? {
        let selection = existing(bracketed(&np, &table, key))?;
        return assign(&np, table, selection, value)?.store(vm, &args[0]);
    }
    let names = np.tensor(key)?;
    if names.rank() == Some(0) {
        table.set_column(&np, key, value)?;
        return table.store(vm, &args[0]);
    }
    let names = items(&names)?;
    let columns: Vec<Value> = match np.tensor(value) {
        _ if is_pandas(value) => {
            Table::of(value)?.each_series()?.into_iter().map(|(_, one)| one.value(vm)).collect()
        }
        Ok(matrix) if matrix.rank() == Some(2) && is_array_like(value) => {
            let columns = np.unstack(&matrix, 1, Some(names.len())).or_raise()?;
            columns.into_iter().map(|column| np.array(column)).collect()
        }
        Ok(other) if other.rank().is_none_or(|rank| rank == 0) => vec![value.clone(); names.len()],
        _ => return Err(not_emulated("assigning this to several pandas columns")),
    };
    if columns.len() != names.len() {
        return Err(value_error("Columns must be same length as key"));
    }
    for (name, column) in names.iter().zip(&columns) {
        table.set_column(&np, name, column)?;
    }
    table.store(vm, &args[0])
}

fn assign(np: &Numpy, mut table: Table, selection: Selection, value: &Value) -> Res<Table> {
    let targets = match &selection.columns {
        Some(columns) => integers(columns)?,
        None => (0..table.columns.len() as i64).collect(),
    };
    let rows = selection.rows.map_or_else(|| Labels::positions(np, table.index.length()), Ok)?;
    if is_pandas(value) {
        Table::of(value)?.index.require_equal(&table.index.take(np, &np.flattened(&rows)?)?)?;
    }
    let given = Operand { tensor: build::values(np, value)?, ..np.operand(value)? };
    if !np.vm.is_check() && given.tensor.rank() != Some(0) {
        return Err(not_emulated("assigning an array to part of a pandas object"));
    }
    if targets.len() > 1 && given.tensor.rank() != Some(0) {
        return Err(not_emulated("assigning an array across pandas columns"));
    }
    for at in targets {
        let target = table.columns.get_mut(at as usize).ok_or(Signal::Unknown)?;
        let column = target.tensor()?;
        let dtype = column.dtype().ok_or(Signal::Unknown)?;
        let is_kindred = given
            .tensor
            .dtype()
            .is_some_and(|own| own == dtype || own.is_numeric() && dtype.is_numeric());
        if !is_kindred || np.result_type(&column.clone().into(), &given) != Some(dtype) {
            return Err(not_emulated("an assignment that may change a pandas column's dtype"));
        }
        *target =
            np.put(column, &np.result(rows.clone()), &np.astype(&given.tensor, dtype)?)?.into();
    }
    Ok(table)
}
