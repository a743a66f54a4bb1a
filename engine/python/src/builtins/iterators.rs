//! The builtins that make and step iterators.

use std::rc::Rc;

use super::{exceptions::STOP_ITERATION, optional, types};
use crate::{
    Args, BoxFuture, ClassDef, Iterate, Maybe, Member, Next, Range, Res, Signal, Slot, Value, Vm,
    function, protocol::unsupported, type_error, value_error,
};

pub(super) static FUNCTIONS: &[Member] = &[
    function!("iter(iterable, *sentinel)", async iterate),
    function!(mut "next(iterator, *default)", async next),
    function!("enumerate(iterable, start=0)", async enumerate),
    function!("zip(*iterables, strict=False)", async zip),
    function!("map(function, *iterables)", async map),
    function!("filter(function, iterable)", async filter),
    function!("reversed(sequence)", async reversed),
];

async fn iterate(vm: &Vm, args: &Args) -> Res<Value> {
    match optional(args)? {
        Some(_) if vm.is_check() => Err(Signal::Unknown),
        Some(sentinel) => Ok(Value::iterator(Until([args[0].clone(), sentinel.clone()]))),
        None => vm.iterate(&args[0]).await,
    }
}

/// A function, and the result that ends the calls.
struct Until([Value; 2]);

impl Iterate for Until {
    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        Box::pin(async move {
            let item = vm.call(&self.0[0], []).await?;
            Ok(if vm.equals(&item, &self.0[1]).await? { Next::Done } else { Next::Item(item) })
        })
    }
}

pub(super) async fn next(vm: &Vm, args: &Args) -> Res<Value> {
    match (vm.next(&args[0]).await?, optional(args)?) {
        (Next::Unknown(sample), Some(default)) => Ok(vm.join(vec![sample, default.clone()])),
        (Next::Done, Some(default)) => Ok(default.clone()),
        (next, _) => item_or_stop(vm, &args[0], next),
    }
}

pub(super) fn item_or_stop(vm: &Vm, iterator: &Value, next: Next) -> Res<Value> {
    match next {
        Next::Item(item) | Next::Unknown(item) => Ok(item),
        Next::Done => {
            let returned = iterator.generator().and_then(|generator| generator.returned(vm));
            let args = Vec::from_iter(returned.filter(|value| !value.is_none()));
            Err(Signal::Raise(vm.exception(&STOP_ITERATION, args)))
        }
    }
}

struct Enumerate {
    source: Value,
    count: Slot<Maybe<i64>>,
}

impl Iterate for Enumerate {
    fn class(&self) -> &'static ClassDef {
        &types::ENUMERATE
    }

    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        Box::pin(async move {
            let next = vm.next(&self.source).await?;
            let count = self.count.get().known().ok().filter(|_| !matches!(next, Next::Unknown(_)));
            self.count
                .set(vm, count.map_or(Maybe::Lost, |count| Maybe::Known(count.saturating_add(1))));
            Ok(next
                .map(|item| Value::tuple([count.map_or_else(|| vm.unknown(), Value::Int), item])))
        })
    }

    fn sources(&self) -> &[Value] {
        std::slice::from_ref(&self.source)
    }
}

async fn enumerate(vm: &Vm, args: &Args) -> Res<Value> {
    let start = vm.if_known(args[1].to())?.map_or(Maybe::Lost, Maybe::Known);
    Ok(Value::iterator(Enumerate { source: vm.iterate(&args[0]).await?, count: Slot::new(start) }))
}

struct Zip {
    sources: Vec<Value>,
    is_strict: bool,
}

impl Zip {
    async fn new(vm: &Vm, args: &Args, is_strict: bool) -> Res<Zip> {
        let mut sources = Vec::new();
        for iterable in args.rest()? {
            sources.push(vm.iterate(iterable).await?);
        }
        Ok(Zip { sources, is_strict })
    }

    /// The source at `ended` has run out, so all the others must have.
    async fn check_lengths(&self, vm: &Vm, ended: usize) -> Res<()> {
        let uneven = |index: usize, relation| {
            let earlier = if index == 1 { " 1".into() } else { format!("s 1-{index}") };
            Err(value_error(format!(
                "zip() argument {} is {relation} than argument{earlier}",
                index + 1
            )))
        };
        if ended > 0 {
            return uneven(ended, "shorter");
        }
        for (index, source) in self.sources.iter().enumerate().skip(1) {
            if let Next::Item(_) = vm.next(source).await? {
                return uneven(index, "longer");
            }
        }
        Ok(())
    }
}

impl Iterate for Zip {
    fn class(&self) -> &'static ClassDef {
        &types::ZIP
    }

    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        Box::pin(async move {
            let mut steps = Vec::new();
            let is_open =
                |steps: &[Next]| steps.iter().any(|step| matches!(step, Next::Unknown(_)));
            for source in &self.sources {
                vm.spend(1)?;
                match vm.next(source).await? {
                    Next::Done if self.is_strict && !is_open(&steps) => {
                        return self.check_lengths(vm, steps.len()).await.map(|()| Next::Done);
                    }
                    Next::Done => return Ok(Next::Done),
                    step => steps.push(step),
                }
            }
            let is_open = is_open(&steps);
            let items = Value::tuple(steps.into_iter().filter_map(|step| match step {
                Next::Item(item) if is_open => Some(vm.blur(&item)),
                Next::Item(item) | Next::Unknown(item) => Some(item),
                Next::Done => None,
            }));
            Ok(match is_open {
                true => Next::Unknown(items),
                false if self.sources.is_empty() => Next::Done,
                false => Next::Item(items),
            })
        })
    }

    fn sources(&self) -> &[Value] {
        &self.sources
    }
}

async fn zip(vm: &Vm, args: &Args) -> Res<Value> {
    Zip::new(vm, args, args.get("strict")?).await.map(Value::iterator)
}

struct Map {
    function: Value,
    arguments: Zip,
}

impl Iterate for Map {
    fn class(&self) -> &'static ClassDef {
        &types::MAP
    }

    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        Box::pin(async move {
            Ok(match self.arguments.next(vm).await? {
                Next::Item(items) => {
                    Next::Item(vm.call(&self.function, items.to::<Vec<_>>()?).await?)
                }
                Next::Unknown(items) => {
                    Next::Unknown(vm.call_repeatedly(&self.function, items.to()?).await?)
                }
                Next::Done => Next::Done,
            })
        })
    }

    fn sources(&self) -> &[Value] {
        self.arguments.sources()
    }
}

async fn map(vm: &Vm, args: &Args) -> Res<Value> {
    if args.rest()?.is_empty() {
        return Err(type_error("map() must have at least two arguments."));
    }
    Ok(Value::iterator(Map {
        function: args[0].clone(),
        arguments: Zip::new(vm, args, false).await?,
    }))
}

struct Filter {
    predicate: Value,
    source: Value,
}

impl Iterate for Filter {
    fn class(&self) -> &'static ClassDef {
        &types::FILTER
    }

    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        Box::pin(async move {
            let sample = loop {
                vm.spend(1)?;
                let item = match vm.next(&self.source).await? {
                    Next::Item(item) => item,
                    Next::Unknown(sample) => break sample,
                    Next::Done => return Ok(Next::Done),
                };
                let verdict = match &self.predicate {
                    Value::None => item.clone(),
                    predicate => vm.call(predicate, [item.clone()]).await?,
                };
                match vm.if_known(vm.truth(&verdict).await)? {
                    Some(true) => return Ok(Next::Item(item)),
                    Some(false) => {}
                    None => break vm.blur(&item),
                }
            };
            vm.forget_data(&self.source);
            if !self.predicate.is_none() {
                vm.call_repeatedly(&self.predicate, vec![sample.clone()]).await?;
            }
            Ok(Next::Unknown(sample))
        })
    }

    fn sources(&self) -> &[Value] {
        std::slice::from_ref(&self.source)
    }
}

async fn filter(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(Value::iterator(Filter { predicate: args[0].clone(), source: vm.iterate(&args[1]).await? }))
}

async fn reversed(vm: &Vm, args: &Args) -> Res<Value> {
    let value = &args[0];
    if let Some(iterator) = vm.special(value, "__reversed__", []).await? {
        return Ok(iterator);
    }
    let mut items = match value.plain() {
        Value::Range(range) => {
            let start = range.get(range.count().wrapping_sub(1));
            let step = range.step.saturating_neg();
            let stop = range.start.saturating_add(step.signum());
            let backwards = Range { start: start.unwrap_or(stop), stop, step };
            return Ok(Value::Range(Rc::new(backwards)).indexed_iterator());
        }
        Value::Str(_) | Value::Bytes(_) | Value::Tuple(_) | Value::List(_) | Value::Dict(_) => {
            vm.collect(value).await?
        }
        Value::Object(object) if object.class.has("__getitem__") => {
            let mut items = Vec::new();
            for index in 0..vm.len(value).await? {
                vm.grow(items.len())?;
                items.push(vm.get_item(value, &index.into()).await?);
            }
            items
        }
        _ => {
            let message = format!("'{}' object is not reversible", value.type_name());
            return Err(unsupported(value, message, "__reversed__"));
        }
    };
    items.reverse();
    Ok(Value::tuple(items).indexed_iterator())
}
