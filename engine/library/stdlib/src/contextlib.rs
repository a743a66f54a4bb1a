//! `contextlib`.

use tpulab_python::{
    Args, ClassDef, Member, ModuleDef, Next, Res, Signal, Source, Value, Vm, composed, function,
    runtime_error,
};

use crate::{functools, no_effect};

static SOURCE: Source = Source(include_str!("composed/contextlib.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "contextlib",
    members: &[&[
        function!("contextmanager(func)", |vm, args| {
            Ok(functools::wrap(vm, vm.object_with(&FACTORY, []), &args[0]))
        }),
        Member::Class(&NULL_CONTEXT),
        Member::Class(&SUPPRESS),
        composed!(SOURCE),
    ]],
};

static FACTORY: ClassDef = ClassDef::new(
    "contextlib",
    "contextmanager",
    &[functools::BINDING, &[function!("__call__(self, *args, **kwargs)", async start)]],
);

static MANAGER: ClassDef = ClassDef::new(
    "contextlib",
    "_GeneratorContextManager",
    &[&[
        function!("__enter__(self)", async enter),
        function!("__exit__(self, kind, exception, traceback)", async exit),
        composed!(SOURCE, "_Generated"),
    ]],
);

pub(crate) static NULL_CONTEXT: ClassDef = ClassDef::new(
    "contextlib",
    "nullcontext",
    &[&[
        function!("__init__(self, enter_result=None)", |vm, args| {
            args.object()?.attrs.set(vm, "enter_result", args[1].clone());
            Ok(Value::None)
        }),
        function!("__enter__(self)", |vm, args| vm.plain_attr(&args[0], "enter_result")),
        function!("__exit__(self, *exception)", no_effect),
    ]],
);

static SUPPRESS: ClassDef = ClassDef::new(
    "contextlib",
    "suppress",
    &[&[
        function!("__init__(self, *exceptions)", |vm, args| {
            args.object()?.attrs.set(vm, "_exceptions", Value::tuple(args.rest()?.to_vec()));
            Ok(Value::None)
        }),
        function!("__enter__(self)", no_effect),
        function!("__exit__(self, kind, exception, traceback)", |vm, args| {
            let raised = vm.class_of(&args["exception"]);
            let classes: Vec<std::rc::Rc<tpulab_python::Class>> =
                vm.plain_attr(&args[0], "_exceptions")?.to()?;
            Ok(classes.iter().any(|class| raised.is_subclass(class)).into())
        }),
    ]],
);

async fn start(vm: &Vm, args: &Args) -> Res<Value> {
    let again = Value::tuple([
        args[0].clone(),
        Value::tuple(args.extra.positional.clone()),
        Value::record(args.extra.keywords.clone()),
    ]);
    let generator = vm.invoke(&vm.plain_attr(&args[0], "__wrapped__")?, args.extra.clone()).await?;
    Ok(vm.object_with(
        &MANAGER,
        [("gen", generator), ("_stand_in", Value::None), ("_recreate", again)],
    ))
}

async fn enter(vm: &Vm, args: &Args) -> Res<Value> {
    match vm.next(&vm.plain_attr(&args[0], "gen")?).await? {
        Next::Item(entered) => Ok(entered),
        Next::Done => Err(runtime_error("generator didn't yield")),
        // The check could not stop at the `yield`, so it cannot tell what surrounds the body.
        Next::Unknown(sample) => {
            if let Some(stand_in) = vm.unknown_context_manager(&vm.unknown()) {
                vm.special(&stand_in, "__enter__", []).await?;
                args.object()?.attrs.set(vm, "_stand_in", stand_in);
            }
            Ok(sample)
        }
    }
}

async fn exit(vm: &Vm, args: &Args) -> Res<Value> {
    let stand_in = vm.plain_attr(&args[0], "_stand_in")?;
    if !stand_in.is_none() {
        return Ok(vm
            .special(&stand_in, "__exit__", [1, 2, 3].map(|at| args[at].clone()))
            .await?
            .into());
    }
    let thrown = args["exception"].as_object();
    let sent = thrown.map_or(Ok(Value::None), |exception| Err(Signal::Raise(exception.clone())));
    match vm.resume(&vm.plain_attr(&args[0], "gen")?, sent).await {
        Ok(Next::Done) => Ok(thrown.is_some().into()),
        Ok(Next::Item(_)) => Err(runtime_error("generator didn't stop")),
        Ok(Next::Unknown(_)) => Err(Signal::Unknown),
        Err(signal) => Err(signal),
    }
}
