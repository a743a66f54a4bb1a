//! The builtins that ask about any value.

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{optional, types};
use crate::{
    Args, Body, Call, Class, Key, Member, Res, Signal, Value, Vm, function, limits::MAX_NESTING,
    native::Signature, not_emulated, protocol::hash, trampoline::recursion_error, type_error,
    values::Found,
};

pub(super) static FUNCTIONS: &[Member] = &[
    function!("len(object)", async length),
    function!("repr(object)", async text),
    function!("ascii(object)", async text),
    function!("format(value, format_spec='')", async format),
    function!("isinstance(object, class_or_tuple)", is_kind),
    function!("issubclass(cls, class_or_tuple)", is_kind),
    function!("getattr(object, name, *default)", async get_attribute),
    function!("hasattr(object, name)", async has_attribute),
    function!(mut "setattr(object, name, value)", async set_attribute),
    function!(mut "delattr(object, name)", async delete_attribute),
    function!("callable(object)", |vm, args| {
        Ok(match &args[0] {
            Value::Function(_) | Value::Native(_) | Value::Method(_) | Value::Class(_) => true,
            other => match vm.special_method(other, "__call__")? {
                Some(Value::Unknown(_)) => return Err(Signal::Unknown),
                method => method.is_some(),
            },
        }
        .into())
    }),
    function!("id(object)", |vm, args| identity(vm, &args[0])),
    function!("hash(object)", async hash_of),
    function!("vars(object=None)", |vm, args| match &args[0] {
        Value::None => Err(not_emulated("`vars()` without an argument")),
        object => vm.plain_attr(object, "__dict__"),
    }),
    function!("dir(object=None)", directory),
];

async fn length(vm: &Vm, args: &Args) -> Res<Value> {
    vm.len(&args[0]).await.map(Value::from)
}

async fn text(vm: &Vm, args: &Args) -> Res<Value> {
    vm.convert(&args[0], if args.callee() == "repr" { 'r' } else { 'a' }).await.map(Value::from)
}

async fn format(vm: &Vm, args: &Args) -> Res<Value> {
    vm.format(&args[0], &args[1].to::<Rc<str>>()?).await.map(Value::from)
}

/// The answer that all of a value's alternatives give; `None` if a check cannot tell.
fn agreed(value: &Value, ask: &dyn Fn(&Value) -> Res<Option<bool>>) -> Res<Option<bool>> {
    let answers = value.alternatives().iter().map(ask).collect::<Res<Vec<_>>>()?;
    Ok(answers.into_iter().reduce(|first, second| first.filter(|_| first == second)).flatten())
}

fn is_kind(vm: &Vm, args: &Args) -> Res<Value> {
    let answer = agreed(&args[0], &|value| {
        let class = match value {
            Value::Unknown(_) => return Ok(None),
            _ if args.callee() == "isinstance" => vm.class_of(value),
            Value::Class(class) => class.clone(),
            Value::Native(native) => {
                return Err(not_emulated(format!("`{}` as a class", native.name())));
            }
            _ => return Err(type_error("issubclass() arg 1 must be a class")),
        };
        descends(vm, args.callee(), &class, &args[1], 0)
    });
    answer?.map(Value::from).ok_or(Signal::Unknown)
}

pub(crate) fn is_instance_of(vm: &Vm, value: &Value, bases: &Value) -> Res<bool> {
    descends(vm, "isinstance", &vm.class_of(value), bases, 0)?.ok_or(Signal::Unknown)
}

fn descends(
    vm: &Vm,
    callee: &str,
    class: &Rc<Class>,
    bases: &Value,
    depth: usize,
) -> Res<Option<bool>> {
    vm.spend(1)?;
    agreed(bases, &|base| match base {
        Value::Class(base) if class.is_subclass(base) => Ok(Some(true)),
        Value::Class(base)
            if let Some(Found::Member(Member::Static(hook))) =
                base.find_own("__subclasshook__")
                && let Body::Sync(test) = hook.body =>
        {
            let args =
                Args::bind(vm, Signature::of(hook), Call::new([Value::Class(class.clone())]))?;
            test(vm, &args)?.to().map(Some)
        }
        Value::Object(union) if base.is_instance(&types::UNION) => {
            descends(vm, callee, class, &union.attrs.get("__args__").into(), depth + 1)
        }
        Value::Class(_) => Ok(class.unknown_base.is_none().then_some(false)),
        Value::Unknown(_) => Ok(None),
        Value::Tuple(_) if depth > MAX_NESTING => Err(recursion_error()),
        Value::Tuple(bases) => {
            let mut answer = Some(false);
            for base in bases.iter() {
                match descends(vm, callee, class, base, depth + 1)? {
                    Some(true) => return Ok(Some(true)),
                    other => answer = answer.and(other),
                }
            }
            Ok(answer)
        }
        Value::Native(native) => Err(not_emulated(format!("`{}` as a class", native.name()))),
        Value::Object(object) if object.class.is_partial() => Err(base.mismatch("a class")),
        _ => Err(type_error(format!(
            "{callee}() arg 2 must be a type, a tuple of types, or a union"
        ))),
    })
}

async fn get_attribute(vm: &Vm, args: &Args) -> Res<Value> {
    let name: Rc<str> = args[1].to()?;
    match optional(args)? {
        Some(default) => {
            Ok(vm.optional_attr(&args[0], &name).await?.unwrap_or_else(|| default.clone()))
        }
        None => {
            vm.expect_visible(&args[0], &name)?;
            vm.attr(&args[0], &name).await
        }
    }
}

async fn has_attribute(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(vm.optional_attr(&args[0], &args[1].to::<Rc<str>>()?).await?.is_some().into())
}

async fn set_attribute(vm: &Vm, args: &Args) -> Res<Value> {
    // Being handed a class does not let unknown code change it, but this does.
    if let (Value::Class(class), true) = (&args[0], args[1].is_unknown()) {
        class.attrs.forget(vm);
    }
    vm.set_attr(&args[0], &args[1].to::<Rc<str>>()?, args[2].clone()).await.map(Value::from)
}

async fn delete_attribute(vm: &Vm, args: &Args) -> Res<Value> {
    vm.delete_attr(&args[0], &args[1].to::<Rc<str>>()?).await.map(Value::from)
}

/// The values whose `id` was asked for. They are kept, so that no address is seen twice.
#[derive(Default)]
struct Identities(RefCell<IndexMap<(Key, *const crate::ClassDef), Value, FxBuildHasher>>);

/// Counts instead of giving addresses, so that a program prints the same everywhere.
fn identity(vm: &Vm, value: &Value) -> Res<Value> {
    if value.is_unknown() {
        return Err(Signal::Unknown);
    }
    let key =
        value.address().map_or_else(|| Key::of(value), |address| Ok(Key::Identity(address)))?;
    let identities = vm.extension(Identities::default);
    let (index, _) = identities.0.borrow_mut().insert_full((key, types::of(value)), value.clone());
    Ok(Value::Int(0x7f00_0000_0000 + 16 * index as i64))
}

async fn hash_of(vm: &Vm, args: &Args) -> Res<Value> {
    args[0].as_object().map_or(Ok(()), |object| object.require_hashable())?;
    vm.prepare_key(&args[0]).await?;
    match vm.special(&args[0], "__hash__", []).await? {
        Some(number) => Ok(number),
        None => builtin_hash(vm, args),
    }
}

pub(super) fn builtin_hash(vm: &Vm, args: &Args) -> Res<Value> {
    if args[0].plain().as_object().is_some() {
        return identity(vm, &args[0]);
    }
    match (hash(&Key::of(&args[0])?), vm.is_check()) {
        (Some(number), _) => Ok(number.into()),
        // These differ from one real run to the next, so any number that equal values share will do.
        (None, false) => {
            let keys = vm.extension(RefCell::<IndexMap<Key, (), FxBuildHasher>>::default);
            let (index, _) = keys.borrow_mut().insert_full(Key::of(&args[0])?, ());
            Ok(Value::Int((index as i64 + 1).wrapping_mul(0x5851_f42d_4c95_7f2d)))
        }
        (None, true) => Err(Signal::Unknown),
    }
}

/// Leaves out the special names that every object has.
fn directory(vm: &Vm, args: &Args) -> Res<Value> {
    let (class, own) = match &args[0] {
        Value::Class(class) => (class.clone(), None),
        Value::Object(object) => (object.class.clone(), Some(&object.attrs)),
        Value::None | Value::Module(_) => return Err(not_emulated("`dir` of a scope or a module")),
        other if other.is_unknown() => return Err(Signal::Unknown),
        other => (vm.class_of(other), None),
    };
    if class.is_partial() || class.unknown_base.is_some() {
        return Err(not_emulated(format!("`dir` of a `{}`", class.name)));
    }
    let mut names = BTreeSet::new();
    for namespace in class.lineage().map(|class| &class.attrs).chain(own) {
        if !namespace.is_exact() {
            return Err(Signal::Unknown);
        }
        names.extend(namespace.entries().into_iter().map(|(name, _)| name));
    }
    let declared = class.lineage().filter_map(|class| class.def).flat_map(|def| def.members);
    names.extend(declared.copied().flatten().map(|member| member.name().into()));
    names.remove("");
    Ok(Value::list(names.into_iter().map(Value::Str)))
}
