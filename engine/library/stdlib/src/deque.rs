//! `collections.deque`, kept in a list.

use tpulab_python::{Args, ClassDef, List, Res, Value, Vm, Wrapped, function, index_error};

pub(crate) static DEQUE: ClassDef = ClassDef::new(
    "collections",
    "deque",
    &[&[
        function!("__init__(self, iterable=(), maxlen=None)", async initialise),
        function!(mut "append(self, item)", |vm, args| add(vm, args, vec![args[1].clone()])),
        function!(mut "appendleft(self, item)", |vm, args| add(vm, args, vec![args[1].clone()])),
        function!(mut "extend(self, iterable)", async extend),
        function!(mut "extendleft(self, iterable)", async extend),
        function!(mut "pop(self)", pop),
        function!(mut "popleft(self)", pop),
        function!(mut "rotate(self, n=1)", |vm, args| {
            let steps: i64 = args[1].to()?;
            change(vm, args, |items| {
                let steps = steps.checked_rem_euclid(items.len() as i64).unwrap_or(0);
                items.rotate_right(steps as usize); Value::None
            })
        }),
        function!(mut "clear(self)", |vm, args| {
            args[0].to::<List>()?.replace(vm, Vec::new());
            Ok(Value::None)
        }),
        function!("copy(self)", async crate::copy::copy),
        function!("__repr__(self)", async repr),
        tpulab_python::composed!(crate::collections::SOURCE, "_Deque"),
    ]],
);

fn change(vm: &Vm, args: &Args, edit: impl FnOnce(&mut Vec<Value>) -> Value) -> Res<Value> {
    let list: List = args[0].to()?;
    vm.spend(list.read(<[Value]>::len)? as u64 / 256)?;
    list.update(vm, edit)
}

async fn initialise(vm: &Vm, args: &Args) -> Res<Value> {
    let (object, list) = (args.object()?, List::new(Vec::new()));
    object.attach(Wrapped(Value::List(list.clone())));
    object.attrs.set(vm, "maxlen", args["maxlen"].clone());
    if vm.if_known(extend(vm, args).await)?.is_none() {
        list.forget(vm);
    }
    Ok(Value::None)
}

async fn extend(vm: &Vm, args: &Args) -> Res<Value> {
    add(vm, args, vm.collect(&args[1]).await?)
}

fn add(vm: &Vm, args: &Args, added: Vec<Value>) -> Res<Value> {
    let most = vm.plain_attr(&args[0], "maxlen")?.to::<Option<usize>>()?.unwrap_or(usize::MAX);
    let count = added.len();
    args[0].to::<List>()?.extend(vm, &List::new(added))?;
    change(vm, args, |items| {
        if args.callee().ends_with("left") {
            items.rotate_right(count);
            items[..count].reverse();
            items.truncate(most);
        } else {
            items.drain(..items.len().saturating_sub(most));
        }
        Value::None
    })
}

fn pop(vm: &Vm, args: &Args) -> Res<Value> {
    let last = args[0].to::<List>()?.read(<[Value]>::len)?.checked_sub(1);
    let last = last.ok_or_else(|| index_error("pop from an empty deque"))?;
    change(vm, args, |items| items.remove(if args.callee() == "pop" { last } else { 0 }))
}

async fn repr(vm: &Vm, args: &Args) -> Res<Value> {
    let most = vm.plain_attr(&args[0], "maxlen")?.to::<Option<u64>>()?;
    let limit = most.map(|most| format!(", maxlen={most}")).unwrap_or_default();
    Ok(format!("{}({}{limit})", args[0].type_name(), vm.repr(args[0].plain()).await?).into())
}
