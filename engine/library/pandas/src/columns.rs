//! Adding, removing, naming and listing the columns of a frame.

use tpulab_python::{Dict, Property};

use crate::{build, prelude::*, table::Heading};

pub(crate) static FRAME: &[Member] = &[
    Member::Property(Property { name: "columns", get: names, set: Some(set_names) }),
    Member::getter("dtypes", dtypes),
    function!("keys(self)", |vm, args| names(vm, &args[0])),
    function!("__iter__(self)", |vm, args| Table::of(&args[0])?.names()?.values.iterator(vm)),
    function!("__contains__(self, name)", |_, args| {
        Ok(Table::of(&args[0])?.names()?.has(&args["name"])?.into())
    }),
    function!("items(self)", |vm, args| {
        let each = Table::of(&args[0])?.each_series()?.into_iter();
        let pairs = each.map(|(name, series)| Value::tuple([name, series.value(vm)]));
        Ok(Value::tuple(pairs).indexed_iterator())
    }),
    function!("__getattr__(self, name)", |vm, args| {
        let (table, name) = (Table::of(&args[0])?, args.get::<Rc<str>>("name")?);
        if !table.names()?.has(&args["name"])? {
            return Err(not_emulated(format!("`DataFrame.{name}`")));
        }
        Ok(table.column(vm, &args["name"])?.value(vm))
    }),
    function!(mut "__setattr__(self, name, value)", set_attribute),
    function!(mut "pop(self, item)", pop),
    function!(mut "__delitem__(self, item)", pop),
    function!(mut "drop(self, labels=None, *, axis=0, columns=None, inplace=False)", drop_labels),
    function!("assign(self, **columns)", |vm, args| {
        let (np, mut table) = (Numpy::new(vm), Table::of(&args[0])?);
        for (name, value) in &args.extra.keywords {
            table.set_column(&np, &name.clone().into(), value)?;
        }
        Ok(table.value(vm))
    }),
    function!("rename(self, *, columns)", |vm, args| {
        let (mut table, renames) = (Table::of(&args[0])?, args.get::<Dict>("columns")?);
        let renamed = |name: Value| Ok(renames.get(&name)?.unwrap_or(name));
        let names = table.names()?.items()?.into_iter().map(renamed).collect::<Res<Vec<_>>>()?;
        table.heading = Heading::Frame(table.names()?.replaced(&Numpy::new(vm), names)?);
        Ok(table.value(vm))
    }),
];

impl Table {
    pub fn column(&self, vm: &Vm, name: &Value) -> Res<Table> {
        let column = self.columns.get(self.names()?.position(vm, name)? as usize);
        Ok(Table::series(self.index.clone(), name.clone(), column.ok_or(Signal::Unknown)?.clone()))
    }

    pub fn set_column(&mut self, np: &Numpy, name: &Value, value: &Value) -> Res<()> {
        if self.columns.is_empty() && self.index.length() == Dim::Known(0) {
            self.index = build::index_of(np, value)?.unwrap_or(self.index.clone());
        }
        let column = build::column(np, value, &self.index)?;
        match self.names()?.find(name)?.and_then(|at| self.columns.get_mut(at as usize)) {
            Some(existing) => *existing = column,
            None => {
                let names = self.names()?.items()?.into_iter().chain([name.scalar()?]);
                self.heading = Heading::Frame(self.names()?.replaced(np, names.collect())?);
                self.columns.push(column);
            }
        }
        Ok(())
    }

    fn without_columns(&self, np: &Numpy, names: &Value) -> Res<Table> {
        self.take_columns(np, &self.names()?.positions_without(np, names)?)
    }
}

fn names(vm: &Vm, this: &Value) -> Res<Value> {
    Ok(Table::of(this)?.names()?.owned_by(vm, Some((this.clone(), true))))
}

fn set_names(vm: &Vm, this: &Value, names: Value) -> Res<()> {
    let renamed = Table::of(this).and_then(|table| {
        let names = Labels::of(&Numpy::new(vm), &names)?;
        let (expected, given) = (table.columns.len(), names.items()?.len());
        if expected != given {
            return Err(value_error(format!(
                "Length mismatch: Expected axis has {expected} elements, new values have {given} \
                 elements"
            )));
        }
        Table { heading: Heading::Frame(names), ..table }.store(vm, this)
    });
    if vm.if_known(renamed)?.is_none() {
        vm.forget(this);
    }
    Ok(())
}

/// Assigning to the attribute that a column has assigns the column.
fn set_attribute(vm: &Vm, args: &Args) -> Res<Value> {
    let (name, value) = (args.get::<Rc<str>>("name")?, &args["value"]);
    let is_column = |table: &Table| {
        Ok::<_, Signal>(table.names()?.items()?.iter().any(|own| own.as_str() == Some(&name)))
    };
    match &*name {
        "columns" => set_names(vm, &args[0], value.clone())?,
        "index" => crate::rows::set_index(vm, &args[0], value.clone())?,
        _ => match Table::of(&args[0])? {
            mut table if is_column(&table)? => {
                table.set_column(&Numpy::new(vm), &args["name"], value)?;
                table.store(vm, &args[0])?;
            }
            _ => args.object()?.attrs.set(vm, &name, value.clone()),
        },
    }
    Ok(Value::None)
}

fn pop(vm: &Vm, args: &Args) -> Res<Value> {
    let table = Table::of(&args[0])?;
    let popped = table.column(vm, &args["item"])?;
    table.without_columns(&Numpy::new(vm), &args["item"])?.store(vm, &args[0])?;
    Ok(popped.value(vm))
}

/// Whether an `axis` argument names the columns.
pub(crate) fn is_across(axis: &Value) -> Res<bool> {
    match axis {
        Value::Int(0) => Ok(false),
        Value::Int(1) => Ok(true),
        Value::Str(name) if matches!(&**name, "index" | "columns") => Ok(&**name == "columns"),
        _ if axis.is_unknown() => Err(Signal::Unknown),
        _ => Err(not_emulated("this pandas `axis`")),
    }
}

/// The result of a method, or `None` if it was asked to work `inplace`.
pub(crate) fn deliver(vm: &Vm, args: &Args, table: Table) -> Res<Value> {
    if args.get("inplace")? { table.store(vm, &args[0]) } else { Ok(table.value(vm)) }
}

fn drop_labels(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, table) = (Numpy::new(vm), Table::of(&args[0])?);
    let kept = match (&args["labels"], &args["columns"]) {
        (Value::None, names) => table.without_columns(&np, names)?,
        (names, Value::None) if is_across(&args["axis"])? => table.without_columns(&np, names)?,
        (rows, Value::None) => table.take_rows(&np, &table.index.positions_without(&np, rows)?)?,
        _ => return Err(value_error("Cannot specify both 'labels' and 'index'/'columns'")),
    };
    deliver(vm, args, kept)
}

/// The payload of `frame.dtypes` in a check, where a series holds no objects.
struct DTypes(Labels, Vec<Column>);

impl Payload for DTypes {}

impl DTypes {
    fn list(&self, vm: &Vm) -> Res<Vec<Value>> {
        self.1.iter().map(|column| column.dtype(vm)).collect()
    }
}

fn dtypes(vm: &Vm, this: &Value) -> Res<Value> {
    let table = Table::of(this)?;
    let dtypes = DTypes(table.names()?.clone(), table.columns);
    if vm.is_check() {
        return Ok(vm.object(&DTYPES, dtypes));
    }
    let column = Column::Listed(dtypes.list(vm)?.into(), crate::column::Kind::Object);
    Ok(Table::series(dtypes.0, Value::None, column).value(vm))
}

static DTYPES: ClassDef = ClassDef::new(
    "pandas",
    "Series",
    &[&[
        function!("tolist(self)", |vm, args| args.this::<DTypes>()?.list(vm).map(Value::list)),
        function!("__iter__(self)", |vm, args| {
            Ok(Value::tuple(args.this::<DTypes>()?.list(vm)?).indexed_iterator())
        }),
        function!("__getitem__(self, name)", |vm, args| {
            let this = args.this::<DTypes>()?;
            this.1
                .get(this.0.position(vm, &args["name"])? as usize)
                .ok_or(Signal::Unknown)?
                .dtype(vm)
        }),
        function!("__eq__(self, other)", |_, _| Err(Signal::Unknown)),
        function!("__repr__(self)", |_, _| Err(Signal::Unknown)),
    ]],
);
