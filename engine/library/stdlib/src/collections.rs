//! `collections`, and its kinds of dict.

use tpulab_python::{
    Args, BinaryOp, Call, ClassDef, CompareOp, Dict, Member, ModuleDef, Native, Res, Source, Value,
    Vm, composed, function, native, types,
};

use crate::{copy, deque, named_tuple};

pub(crate) static SOURCE: Source = Source(include_str!("composed/collections.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "collections",
    members: &[&[
        Member::Class(&ORDERED),
        Member::Module("abc", &crate::abstract_classes::COLLECTIONS),
        composed!(SOURCE),
        Member::Class(&DEFAULTING),
        Member::Class(&COUNTER),
        Member::Class(&deque::DEQUE),
        function!("namedtuple(typename, field_names, *, defaults=None)", async named_tuple::factory),
    ]],
};

static SHARED: &[Member] =
    &[function!("copy(self)", async copy::copy), function!("__repr__(self)", async repr)];

static ORDERED: ClassDef = ClassDef::new(
    "collections",
    "OrderedDict",
    &[SHARED, &[
        composed!(SOURCE, "_Ordered"),
        function!(mut "move_to_end(self, key, last=True)", move_to_end),
        function!(mut "popitem(self, last=True)", |vm, args| {
            let dict: Dict = args[0].to()?;
            let entry = dict.entry_at(if args[1].to()? { dict.count()?.saturating_sub(1) } else { 0 })?;
            let (key, value) = entry.ok_or_else(|| vm.key_error(&"dictionary is empty".into()))?;
            dict.remove(vm, &key).map(|_| Value::tuple([key, value]))
        }),
    ]],
)
.extends(&types::DICT)
.complete();

static DEFAULTING: ClassDef = ClassDef::new(
    "collections",
    "defaultdict",
    &[SHARED, &[
        function!("__init__(self, default_factory=None, *args, **kwargs)", async initialise_defaulting),
        function!(mut "__missing__(self, key)", async make_default),
    ]],
)
.extends(&types::DICT)
.complete();

pub(crate) static COUNTER: ClassDef = ClassDef::new(
    "collections",
    "Counter",
    &[
        SHARED,
        &[
            function!(mut "__init__(self, iterable=None, **counts)", async count),
            function!(mut "update(self, iterable=None, **counts)", async count),
            function!(mut "subtract(self, iterable=None, **counts)", async count),
            function!("__missing__(self, key)", |_, _| Ok(Value::Int(0))),
            function!("most_common(self, n=None)", async most_common),
            function!("total(self)", async total),
            composed!(SOURCE, "_Counter"),
            function!("__add__(self, other)", async combine),
            function!("__sub__(self, other)", async combine),
            function!("__or__(self, other)", |_, _| Err(tpulab_python::not_emulated(
                "`|` between counters"
            ))),
        ],
    ],
)
.extends(&types::DICT);

fn pairs(dict: &Value) -> Res<Vec<Value>> {
    Ok(dict
        .to::<Dict>()?
        .entries()?
        .into_iter()
        .map(|entry| Value::tuple(<[Value; 2]>::from(entry)))
        .collect())
}

async fn repr(vm: &Vm, args: &Args) -> Res<Value> {
    let this = &args[0];
    let inside = if this.is_instance(&DEFAULTING) {
        let factory = vm.repr(&vm.plain_attr(this, "default_factory")?).await?;
        format!("{factory}, {}", vm.repr(this.plain()).await?)
    } else if this.to::<Dict>()?.count()? == 0 {
        String::new()
    } else if this.is_instance(&ORDERED) {
        vm.repr(&Value::list(pairs(this)?)).await?
    } else {
        let ranked = Dict::default();
        vm.update_dict(&ranked, &most_common(vm, args).await?).await?;
        vm.repr(&Value::Dict(ranked)).await?
    };
    Ok(format!("{}({inside})", this.type_name()).into())
}

fn move_to_end(vm: &Vm, args: &Args) -> Res<Value> {
    let (dict, key) = (args[0].to::<Dict>()?, &args[1]);
    let value = dict.remove(vm, key)?.ok_or_else(|| vm.key_error(key))?;
    let mut entries = vec![(key.clone(), value)];
    if !args[2].to()? {
        entries.extend(dict.entries()?);
        dict.clear(vm);
    }
    vm.spend(entries.len() as u64)?;
    entries.into_iter().try_for_each(|(key, value)| dict.insert(vm, key, value)).map(Value::from)
}

async fn initialise_defaulting(vm: &Vm, args: &Args) -> Res<Value> {
    args.object()?.attrs.set(vm, "default_factory", args[1].clone());
    vm.call_method(args[0].plain(), "update", args.extra.clone()).await
}

async fn make_default(vm: &Vm, args: &Args) -> Res<Value> {
    let value = match vm.plain_attr(&args[0], "default_factory")? {
        Value::None => return Err(vm.key_error(&args[1])),
        factory => vm.call(&factory, []).await?,
    };
    args[0].to::<Dict>()?.insert(vm, args[1].clone(), value.clone()).map(|()| value)
}

async fn count(vm: &Vm, args: &Args) -> Res<Value> {
    let op = if args.callee() == "subtract" { BinaryOp::Subtract } else { BinaryOp::Add };
    let counts: Dict = args[0].to()?;
    let counted = async {
        let mut changes = match args[1].plain() {
            Value::None => Vec::new(),
            Value::Dict(other) => other.entries()?,
            _ => {
                vm.collect(&args[1]).await?.into_iter().map(|item| (item, Value::Int(1))).collect()
            }
        };
        args.rest()?;
        changes.extend(
            args.extra.keywords.iter().map(|(name, change)| (name.clone().into(), change.clone())),
        );
        for (key, change) in changes {
            vm.spend(1)?;
            vm.prepare_key(&key).await?;
            let count = vm.binary(op, &counts.get(&key)?.unwrap_or(Value::Int(0)), &change).await?;
            counts.insert(vm, key, count)?;
        }
        Ok(())
    };
    if vm.if_known(counted.await)?.is_none() {
        counts.forget(vm);
    }
    Ok(Value::None)
}

async fn most_common(vm: &Vm, args: &Args) -> Res<Value> {
    static COUNT: Native =
        native!("count(pair)", |_, args| Ok(args[0].to::<Vec<Value>>()?.pop().into()));
    let mut ranked = vm.sorted(pairs(&args[0])?, &Value::Native(&COUNT), true).await?;
    ranked.truncate(args[1].to::<Option<usize>>()?.unwrap_or(usize::MAX));
    Ok(Value::list(ranked))
}

async fn total(vm: &Vm, args: &Args) -> Res<Value> {
    let mut total = Value::Int(0);
    for (_, count) in args[0].to::<Dict>()?.entries()? {
        vm.spend(1)?;
        total = vm.binary(BinaryOp::Add, &total, &count).await?;
    }
    Ok(total)
}

async fn combine(vm: &Vm, args: &Args) -> Res<Value> {
    if !args[1].is_instance(&COUNTER) {
        return Ok(Value::NotImplemented);
    }
    let result = vm.call(&Value::Class(vm.class(&COUNTER)), [args[0].clone()]).await?;
    let method = if args.callee() == "__add__" { "update" } else { "subtract" };
    vm.call_method(&result, method, Call::new([args[1].clone()])).await?;
    let counts: Dict = result.to()?;
    for (key, count) in counts.entries()? {
        if vm.truth(&vm.compare(CompareOp::LessEqual, &count, &Value::Int(0)).await?).await? {
            counts.remove(vm, &key)?;
        }
    }
    Ok(result)
}
