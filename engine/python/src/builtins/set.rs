//! `set` and `frozenset`.

use super::{construct, construct_mutable, dict_view::View, optional};
use crate::{Args, Dict, Member, Res, Value, Vm, Wrapped, function, native, types};

pub(super) static OPERATORS: &[Member] = &[
    function!("__or__(self, other)", async operator),
    function!("__and__(self, other)", async operator),
    function!("__sub__(self, other)", async operator),
    function!("__xor__(self, other)", async operator),
    function!("__ror__(self, other)", async operator),
    function!("__rand__(self, other)", async operator),
    function!("__rsub__(self, other)", async operator),
    function!("__rxor__(self, other)", async operator),
    function!("isdisjoint(self, other)", async relate),
];

pub(super) static QUERIES: &[Member] = &[
    function!("union(self, *others)", async derive),
    function!("intersection(self, *others)", async derive),
    function!("difference(self, *others)", async derive),
    function!("symmetric_difference(self, *others)", async derive),
    function!("copy(self, *others)", async derive),
    function!("issubset(self, other)", async relate),
    function!("issuperset(self, other)", async relate),
];

pub(super) static FROZEN: &[Member] =
    &[Member::Static(native!("__new__(cls, iterable=())", async new_frozen))];

pub(super) static MUTABLE: &[Member] = &[
    Member::Static(native!("__new__(cls, *args, **kwargs)", async new)),
    function!(mut "__init__(self, *iterable)", async initialise),
    function!(mut "add(self, item)", |vm, args| {
        storage(&args[0])?.insert(vm, args[1].clone(), Value::None).map(Value::from)
    }),
    function!(mut "discard(self, item)", |vm, args| {
        storage(&args[0])?.remove(vm, &args[1]).map(|_| Value::None)
    }),
    function!(mut "remove(self, item)", |vm, args| {
        storage(&args[0])?.remove(vm, &args[1])?.ok_or_else(|| vm.key_error(&args[1]))
    }),
    function!(mut "pop(self)", |vm, args| {
        let set = storage(&args[0])?;
        let first = vm.set_members(&set)?.into_iter().next();
        let first = first.ok_or_else(|| vm.key_error(&"pop from an empty set".into()))?;
        set.remove(vm, &first).map(|_| first)
    }),
    function!(mut "clear(self)", |vm, args| {
        storage(&args[0])?.clear(vm);
        Ok(Value::None)
    }),
    function!(mut "update(self, *others)", async update),
    function!(mut "intersection_update(self, *others)", async update),
    function!(mut "difference_update(self, *others)", async update),
    function!(mut "symmetric_difference_update(self, *others)", async update),
    function!(mut "__ior__(self, *others)", async update),
    function!(mut "__iand__(self, *others)", async update),
    function!(mut "__isub__(self, *others)", async update),
    function!(mut "__ixor__(self, *others)", async update),
];

fn storage(value: &Value) -> Res<Dict> {
    if let Value::Set(set) = value.plain() { Ok(set.clone()) } else { Err(value.mismatch("a set")) }
}

/// A new set of an iterable's items.
pub(super) async fn gather(vm: &Vm, iterable: &Value) -> Res<Dict> {
    let set = Dict::default();
    for item in vm.collect(iterable).await? {
        vm.prepare_key(&item).await?;
        set.insert(vm, item, Value::None)?;
    }
    Ok(set)
}

/// Changes `set` as the method of this `name` does.
async fn apply(vm: &Vm, name: &str, set: &Dict, others: &[Value]) -> Res<()> {
    let is = |stems: [&str; 2]| stems.iter().any(|stem| name.contains(stem));
    // Which members stay: those of ours alone, those of both, those of theirs alone.
    let (ours, both, theirs) = match () {
        () if is(["xor", "symmetric"]) => (true, false, true),
        () if is(["and", "intersection"]) => (false, true, false),
        () if is(["sub", "difference"]) => (true, false, false),
        () => (true, true, true),
    };
    for other in others {
        let other = gather(vm, other).await?;
        let mut added = Vec::new();
        for (item, _) in other.entries()?.into_iter().filter(|_| theirs) {
            added.extend((both || set.get(&item)?.is_none()).then_some(item));
        }
        if !(ours && both) {
            let members = vm.set_members(set)?;
            set.clear(vm);
            for item in members {
                if if other.get(&item)?.is_some() { both } else { ours } {
                    set.insert(vm, item, Value::None)?;
                }
            }
        }
        added.into_iter().try_for_each(|item| set.insert(vm, item, Value::None))?;
    }
    Ok(())
}

async fn new(vm: &Vm, args: &Args) -> Res<Value> {
    construct_mutable(vm, args, Value::Set(Dict::default())).await
}

async fn new_frozen(vm: &Vm, args: &Args) -> Res<Value> {
    construct(vm, &args[0], Value::Set(gather(vm, &args[1]).await?))
}

async fn initialise(vm: &Vm, args: &Args) -> Res<Value> {
    let given = Vec::from_iter(optional(args)?.cloned());
    apply(vm, "update", &storage(&args[0])?, &given).await.map(Value::from)
}

async fn update(vm: &Vm, args: &Args) -> Res<Value> {
    apply(vm, args.callee(), &storage(&args[0])?, args.rest()?).await?;
    Ok(if args.callee().starts_with('_') { args[0].clone() } else { Value::None })
}

async fn combined(vm: &Vm, name: &str, first: &Value, others: &[Value]) -> Res<Value> {
    let set = gather(vm, first).await?;
    apply(vm, name, &set, others).await?;
    let set = Value::Set(set);
    Ok(if first.is_instance(&types::FROZEN_SET) {
        vm.object(&types::FROZEN_SET, Wrapped(set))
    } else {
        set
    })
}

async fn derive(vm: &Vm, args: &Args) -> Res<Value> {
    combined(vm, args.callee(), &args[0], args.rest()?).await
}

async fn operator(vm: &Vm, args: &Args) -> Res<Value> {
    if storage(&args[1]).is_err() && args[0].payload::<View>().is_none() {
        return Ok(Value::NotImplemented);
    }
    let left = usize::from(args.callee().starts_with("__r"));
    combined(vm, args.callee(), &args[left], std::slice::from_ref(&args[1 - left])).await
}

async fn relate(vm: &Vm, args: &Args) -> Res<Value> {
    let (name, left) = match args.callee() {
        "isdisjoint" => ("intersection", 0),
        callee => ("difference", usize::from(callee == "issuperset")),
    };
    let rest = combined(vm, name, &args[left], std::slice::from_ref(&args[1 - left])).await?;
    Ok((storage(&rest)?.count()? == 0).into())
}
