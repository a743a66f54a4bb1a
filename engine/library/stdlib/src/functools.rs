//! `functools`.

use tpulab_python::{
    Args, Call, ClassDef, Dict, Member, ModuleDef, Payload, Res, Source, Value, Vm, composed,
    function, native, type_error,
};

static SOURCE: Source = Source(include_str!("composed/functools.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "functools",
    members: &[&[
        Member::Class(&PARTIAL),
        composed!(SOURCE),
        function!("reduce(function, iterable, *initial)", async reduce),
        function!("update_wrapper(wrapper, wrapped)", update_wrapper),
        function!("wraps(wrapped)", |_, args| {
            static DECORATE: tpulab_python::Native =
                native!("wraps(wrapped, wrapper)", update_wrapper);
            Ok(Value::method(args[0].clone(), Value::Native(&DECORATE)))
        }),
        function!("cache(function)", |vm, args| Ok(cached(vm, &args[0], None))),
        function!("lru_cache(maxsize=128, ~typed=False)", |vm, args| {
            static DECORATE: tpulab_python::Native = native!(
                "lru_cache(maxsize, function)",
                |vm, args| Ok(cached(vm, &args[1], args[0].to()?))
            );
            Ok(match &args[0] {
                Value::Int(_) | Value::None => {
                    Value::method(args[0].clone(), Value::Native(&DECORATE))
                }
                function => cached(vm, function, Some(128)),
            })
        }),
    ]],
};

/// Makes a callable object act as a method when a class holds it.
pub(crate) static BINDING: &[Member] =
    &[function!("__get__(self, instance, owner=None)", |_, args| {
        Ok(Value::method(args[1].clone(), args[0].clone()))
    })];

struct Partial {
    function: Value,
    call: Call,
}

impl Payload for Partial {
    fn forget(&self, vm: &Vm) {
        // A partial of partials is left alone, since chains of them have no bound.
        let reachable = self.call.values().chain([&self.function]);
        reachable
            .filter(|value| value.payload::<Partial>().is_none())
            .for_each(|value| vm.forget(value));
    }
}

static PARTIAL: ClassDef = ClassDef::new(
    "functools",
    "partial",
    &[&[
        function!("__init__(self, function_, *args, **keywords)", |vm, args| {
            let (object, call) = (args.object()?, args.extra.clone());
            object.attrs.set(vm, "func", args[1].clone());
            object.attrs.set(vm, "args", Value::tuple(call.positional.clone()));
            object.attrs.set(vm, "keywords", Value::record(call.keywords.clone()));
            object.attach(Partial { function: args[1].clone(), call });
            Ok(Value::None)
        }),
        function!("__call__(self, *args, **keywords)", async call_partial),
    ]],
)
.complete();

async fn call_partial(vm: &Vm, args: &Args) -> Res<Value> {
    let (partial, later) = (args.this::<Partial>()?, &args.extra);
    let mut call = partial.call.clone();
    if !call.has_unknown_extras {
        call.positional.extend(later.positional.iter().cloned());
    }
    call.keywords.retain(|(name, _)| later.keyword(name).is_none() && !later.has_unknown_extras);
    call.keywords.extend(later.keywords.iter().cloned());
    call.has_unknown_extras |= later.has_unknown_extras;
    vm.invoke(&partial.function, call).await
}

async fn reduce(vm: &Vm, args: &Args) -> Res<Value> {
    let (mut items, mut result) = (vm.cursor(&args[1]).await?, args.rest()?.first().cloned());
    while let Some(item) = items.next().await? {
        result = Some(match result {
            Some(result) => vm.call(&args[0], [result, item]).await?,
            None => item,
        });
    }
    result.ok_or_else(|| type_error("reduce() of empty iterable with no initial value"))
}

fn update_wrapper(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(wrap(vm, args["wrapper"].clone(), &args["wrapped"]))
}

/// Gives `wrapper` the name and the documentation of `wrapped`.
pub(crate) fn wrap(vm: &Vm, wrapper: Value, wrapped: &Value) -> Value {
    if let Some(attributes) = wrapper.attributes() {
        for name in ["__name__", "__qualname__", "__doc__"] {
            vm.plain_attr(wrapped, name)
                .into_iter()
                .for_each(|value| attributes.set(vm, name, value));
        }
        attributes.set(vm, "__wrapped__", wrapped.clone());
    }
    wrapper
}

struct Cache {
    function: Value,
    /// The least recently used first.
    results: Dict,
    capacity: Option<usize>,
    /// Calls and misses. Only a run reads them, so they need not roll back.
    counts: std::cell::Cell<(u64, u64)>,
}

impl Payload for Cache {}

static CACHED: ClassDef = ClassDef::new(
    "functools",
    "_lru_cache_wrapper",
    &[
        BINDING,
        &[
            function!("__call__(self, *args, **kwargs)", async call_cached),
            function!("cache_clear(self)", |vm, args| {
                let cache = args.this::<Cache>()?;
                cache.results.clear(vm);
                cache.counts.take();
                Ok(Value::None)
            }),
            Member::run_only(&[function!("cache_info(self)", cache_info)]),
        ],
    ],
);

fn cached(vm: &Vm, function: &Value, capacity: Option<usize>) -> Value {
    let cache = Cache {
        function: function.clone(),
        results: Dict::default(),
        capacity,
        counts: Default::default(),
    };
    wrap(vm, vm.object(&CACHED, cache), function)
}

async fn call_cached(vm: &Vm, args: &Args) -> Res<Value> {
    let (cache, call) = (args.this::<Cache>()?, &args.extra);
    let names = Value::tuple(call.keywords.iter().map(|(name, _)| name.clone().into()));
    let key = Value::tuple(call.values().cloned().chain([names]));
    vm.prepare_key(&key).await?;
    let found = cache.results.get(&key);
    cache
        .counts
        .update(|(calls, misses)| (calls + 1, misses + u64::from(matches!(found, Ok(None)))));
    let result = match found {
        Ok(Some(result)) if !call.has_unknown_extras => result,
        // The call may or may not be made again, so what it does is in doubt.
        Err(signal) if vm.is_ignorance(&signal) => {
            let mut fork = vm.fork();
            fork.begin();
            fork.end(vm.invoke(&cache.function, call.clone()).await)?;
            fork.begin();
            fork.end(Ok(vm.unknown()))?;
            return fork.into_value();
        }
        found => found.and(Ok(vm.invoke(&cache.function, call.clone())))?.await?,
    };
    if cache.capacity.is_some() {
        cache.results.remove(vm, &key)?;
    }
    cache.results.insert(vm, key, result.clone())?;
    if cache.results.count()? > cache.capacity.unwrap_or(usize::MAX)
        && let Some((oldest, _)) = cache.results.entry_at(0)?
    {
        cache.results.remove(vm, &oldest)?;
    }
    Ok(result)
}

fn cache_info(vm: &Vm, args: &Args) -> Res<Value> {
    let (cache, names) = (args.this::<Cache>()?, ["hits", "misses", "maxsize", "currsize"]);
    let class = crate::named_tuple::class(
        vm,
        "CacheInfo".into(),
        names.map(Value::from).into(),
        Vec::new(),
    )?;
    let (calls, misses) = cache.counts.get();
    let values = vec![
        (calls - misses).into(),
        misses.into(),
        cache.capacity.into(),
        cache.results.count()?.into(),
    ];
    crate::named_tuple::instance(vm, &class, values)
}
