//! `tqdm`. A check sees through a bar to what it wraps. A run draws it once, when it closes, on
//! standard error and without times.

use std::rc::Rc;

use tpulab_python::{
    Args, BinaryOp, BoxFuture, Call, ClassDef, Iterate, Member, ModuleDef, Next, Res, Value, Vm,
    function, native, not_emulated, types,
};

const CELLS: usize = 10;
/// Options that only change how or when the real bar is drawn.
const COSMETIC: &str = "ascii bar_format colour delay dynamic_ncols maxinterval mininterval \
    miniters ncols position smoothing unit_divisor unit_scale";

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "tqdm",
    members: &[&[
        Member::Class(&BAR),
        Member::Alias("tqdm_notebook", "tqdm"),
        Member::Module("auto", &MODULE),
        Member::Module("autonotebook", &MODULE),
        Member::Module("notebook", &MODULE),
        Member::run_only(&[function!("trange(*args, **kwargs)", async over_range)]),
    ]],
};

static BAR: ClassDef = ClassDef::new(
    "tqdm",
    "tqdm",
    &[&[
        Member::run_only(&[
            function!(
                "__init__(self, iterable=None, desc=None, total=None, leave=True, file=None, *, \
                 disable=False, unit='it', initial=0, postfix='', **options)",
                async initialise
            ),
            function!("__iter__(self)", async count_items),
            function!("__len__(self)", |vm, args| vm.plain_attr(&args[0], "total")),
            function!("__exit__(self, *exception)", async close_bar),
            function!("close(self)", async close_bar),
            function!("update(self, n=1)", async update),
            function!("refresh(self)", crate::no_effect),
            function!("set_description(self, desc=None, refresh=True)", set_text),
            function!("set_postfix_str(self, postfix='', refresh=True)", set_text),
            function!("set_postfix(self, ordered_dict=None, refresh=True, **kwargs)", async set_postfix),
            Member::Static(native!("write(s, file=None, end='\n')", async write)),
        ]),
        function!("__init__(self, iterable=None, *args, **kwargs)", |vm, args| {
            args.object()?.attrs.set(vm, "iterable", args["iterable"].clone());
            Ok(Value::None)
        }),
        function!("__iter__(self)", async iterate),
        function!("__enter__(self)", crate::first_argument),
        function!("__exit__(self, *exception)", crate::no_effect),
    ]],
);

async fn iterate(vm: &Vm, args: &Args) -> Res<Value> {
    vm.iterate(&vm.plain_attr(&args[0], "iterable")?).await
}

async fn initialise(vm: &Vm, args: &Args) -> Res<Value> {
    let is_cosmetic = |name: &str| COSMETIC.split(' ').any(|listed| listed == name);
    if let Some((name, _)) = args.extra.keywords.iter().find(|(name, _)| !is_cosmetic(name)) {
        return Err(not_emulated(format!("the argument `{name}` of `tqdm`")));
    }
    if args["file"].same(&vm.import("sys.stdout")?.into()) {
        return Err(not_emulated("`tqdm` on standard output"));
    }
    let own = &args.object()?.attrs;
    args.named().skip(1).for_each(|(name, value)| own.set(vm, name, value.clone()));
    own.set(vm, "n", args["initial"].clone());
    if args["total"].is_none() {
        own.set(vm, "total", vm.len(&args["iterable"]).await.ok().into());
    }
    Ok(Value::None)
}

async fn over_range(vm: &Vm, args: &Args) -> Res<Value> {
    let range = vm.call(&Value::Class(vm.class(&types::RANGE)), args.rest()?).await?;
    vm.invoke(&Value::Class(vm.class(&BAR)), Call { positional: vec![range], ..args.extra.clone() })
        .await
}

struct Counted {
    bar: Value,
    source: Value,
}

impl Iterate for Counted {
    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        Box::pin(async move {
            let next = vm.next(&self.source).await?;
            match next {
                Next::Done => close(vm, &self.bar).await?,
                _ => advance(vm, &self.bar, &Value::Int(1)).await?,
            }
            Ok(next)
        })
    }
}

async fn count_items(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(Value::iterator(Counted { bar: args[0].clone(), source: iterate(vm, args).await? }))
}

async fn advance(vm: &Vm, bar: &Value, steps: &Value) -> Res<()> {
    vm.set_attr(bar, "n", vm.binary(BinaryOp::Add, &vm.plain_attr(bar, "n")?, steps).await?).await
}

async fn update(vm: &Vm, args: &Args) -> Res<Value> {
    advance(vm, &args[0], &args[1]).await.map(Value::from)
}

fn set_text(vm: &Vm, args: &Args) -> Res<Value> {
    let own = &args.object()?.attrs;
    args.named().skip(1).take(1).for_each(|(name, text)| own.set(vm, name, text.clone()));
    Ok(Value::None)
}

async fn set_postfix(vm: &Vm, args: &Args) -> Res<Value> {
    let mut entries =
        if args[1].is_none() { Vec::new() } else { vm.mapping_entries(&args[1]).await? };
    entries.extend(
        args.extra.keywords.iter().map(|(name, value)| (name.clone().into(), value.clone())),
    );
    let mut shown = Vec::new();
    for (name, value) in entries {
        let spec = if matches!(value.scalar()?, Value::Float(_)) { ".3g" } else { "" };
        shown.push(format!("{}={}", vm.str(&name).await?, vm.format(&value, spec).await?));
    }
    vm.set_attr(&args[0], "postfix", shown.join(", ").into()).await.map(Value::from)
}

async fn write(vm: &Vm, args: &Args) -> Res<Value> {
    let call =
        Call::new([args[0].clone()]).with("file", args[1].clone()).with("end", args[2].clone());
    vm.call_method(&vm.module(&tpulab_python::BUILTINS), "print", call).await
}

async fn close_bar(vm: &Vm, args: &Args) -> Res<Value> {
    close(vm, &args[0]).await.map(Value::from)
}

async fn close(vm: &Vm, bar: &Value) -> Res<()> {
    let get = |name: &str| vm.plain_attr(bar, name);
    if get("disable")?.to()? || !get("leave")?.to::<bool>()? {
        return Ok(());
    }
    vm.set_attr(bar, "disable", true.into()).await?;
    let text = |name: &str| get(name).map(|text| text.to::<Rc<str>>().unwrap_or_default());
    let (done, desc, postfix) = (get("n")?.to::<f64>()?, text("desc")?, text("postfix")?);
    let progress = match get("total")?.to::<Option<f64>>()?.filter(|total| *total > 0.0) {
        Some(total) => {
            let filled = "█".repeat(((done / total * CELLS as f64) as usize).min(CELLS));
            format!("{:3.0}%|{filled:CELLS$}| {done}/{total}", 100.0 * done / total)
        }
        None => format!("{done}{}", text("unit")?),
    };
    let desc = if desc.is_empty() { String::new() } else { format!("{desc}: ") };
    let postfix = if postfix.is_empty() { String::new() } else { format!(" [{postfix}]") };
    vm.print_error(&format!("{desc}{progress}{postfix}\n"))
}
