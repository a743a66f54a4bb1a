//! `pandas.Index`, the Python object that holds labels.

use std::cell::RefCell;

use tpulab_python::{Property, composed};

use crate::{prelude::*, sources, table::Heading};

/// Only a run changes it, by naming the labels.
pub(crate) struct Handle {
    labels: RefCell<Labels>,
    /// The frame or series that it was read from, and whether as its columns.
    owner: Option<(Value, bool)>,
}

impl Payload for Handle {
    fn sequence(&self, _: &Vm) -> Option<Res<Vec<Value>>> {
        Some(self.labels().items())
    }
}

impl Handle {
    pub fn labels(&self) -> Labels {
        self.labels.borrow().clone()
    }
}

impl Labels {
    pub fn value(&self, vm: &Vm) -> Value {
        self.owned_by(vm, None)
    }

    pub fn owned_by(&self, vm: &Vm, owner: Option<(Value, bool)>) -> Value {
        let class = match () {
            _ if vm.is_check() => &INDEX,
            _ if self.is_multiple() => &MULTI_INDEX,
            _ if self.is_default => &RANGE_INDEX,
            _ => &INDEX,
        };
        vm.object(class, Handle { labels: RefCell::new(self.clone()), owner })
    }
}

fn labels(this: &Value) -> Res<Labels> {
    Ok(this.to::<Rc<Handle>>()?.labels())
}

fn array(vm: &Vm, this: &Value) -> Res<Value> {
    labels(this)?.values.array(&Numpy::new(vm))
}

fn rename(vm: &Vm, this: &Value, name: Value) -> Res<()> {
    let handle: Rc<Handle> = this.to()?;
    handle.labels.borrow_mut().name = name;
    let (Some((owner, is_across)), named) = (&handle.owner, handle.labels()) else { return Ok(()) };
    let mut table = Table::of(owner)?;
    match (&mut table.heading, is_across) {
        (Heading::Frame(names), true) if names.equals(&named) => *names = named,
        (_, false) if table.index.equals(&named) => table.index = named,
        _ => {}
    }
    table.store(vm, owner).map(drop)
}

static NAMING: &[Member] = &[
    Member::Property(Property {
        name: "name",
        get: |_, this| {
            labels(this).map(|own| if own.is_multiple() { Value::None } else { own.name })
        },
        set: Some(rename),
    }),
    Member::Property(Property {
        name: "names",
        get: |_, this| {
            let name = labels(this)?.name;
            Ok(Value::list(if let Value::List(names) = &name {
                names.values()?
            } else {
                vec![name]
            }))
        },
        set: Some(|vm, this, names| match &names.to::<Vec<Value>>()?[..] {
            [only] => rename(vm, this, only.clone()),
            names => rename(vm, this, Value::list(names.to_vec())),
        }),
    }),
    Member::getter("_is_range", |_, this| Ok(labels(this)?.is_range.into())),
    Member::getter("dtype", |vm, this| labels(this)?.values.dtype(vm)),
    function!("__init__(self, *args, **kwargs)", |_, _| Ok(Value::None)),
];

pub(crate) static INDEX: ClassDef = ClassDef::new(
    "pandas",
    "Index",
    &[&[
        Member::getter("__array__", array),
        Member::getter("values", array),
        function!("to_numpy(self)", |vm, args| array(vm, &args[0])),
        function!("tolist(self)", |_, args| Ok(Value::list(labels(&args[0])?.items()?))),
        Member::Alias("to_list", "tolist"),
        function!("__len__(self)", |vm, args| Ok(tpulab_numpy::dim_value(
            vm,
            labels(&args[0])?.length()
        ))),
        function!("__iter__(self)", |vm, args| labels(&args[0])?.values.iterator(vm)),
        function!("__contains__(self, label)", |_, args| Ok(labels(&args[0])?
            .has(&args["label"])?
            .into())),
        function!("__getitem__(self, key)", |vm, args| {
            let (np, this) = (Numpy::new(vm), labels(&args[0])?);
            let picked = np.pick(&Labels::positions(&np, this.length())?, &args["key"])?;
            let taken = this.take(&np, &np.flattened(&picked)?)?;
            match (picked.rank().ok_or(Signal::Unknown)?, &taken.values) {
                (1, _) => Ok(taken.value(vm)),
                (_, Column::Typed(one)) if !this.is_range => {
                    Ok(np.result_of(np.pick(one, &Value::Int(0))?, Objects::Str))
                }
                _ => Ok(taken.items()?.pop().unwrap_or_default()),
            }
        }),
        function!("drop(self, labels)", |vm, args| {
            let (np, this) = (Numpy::new(vm), labels(&args[0])?);
            Ok(this.take(&np, &this.positions_without(&np, &args["labels"])?)?.value(vm))
        }),
        function!("__eq__(self, other)", compare),
        function!("__ne__(self, other)", compare),
        Member::run_only(NAMING),
        composed!(sources::INDEXES, "_Index"),
    ]],
);

pub(crate) static RANGE_INDEX: ClassDef =
    ClassDef::new("pandas", "RangeIndex", &[&[composed!(sources::INDEXES, "_RangeIndex")]])
        .extends(&INDEX);

pub(crate) static MULTI_INDEX: ClassDef =
    ClassDef::new("pandas", "MultiIndex", &[&[composed!(sources::INDEXES, "_MultiIndex")]])
        .extends(&INDEX);

fn compare(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, op) = (Numpy::new(vm), tpulab_numpy::Operation::named(args.callee())?);
    labels(&args[0])?.values.tensor()?;
    Ok(np.array(np.apply(op, &np.operand(&args[0])?, &np.operand(&args[1])?)?))
}
