//! `dataclasses`.

use std::rc::Rc;

use tpulab_python::{
    Args, BoxFuture, Call, Class, ClassDef, Dict, Member, ModuleDef, Name, Native, Res, Signal,
    Source, Value, Vm, composed, exceptions::ATTRIBUTE_ERROR, function, native, not_emulated,
    type_error, value_error,
};

use crate::namespace::{describe, match_fields};

const FIELDS: &str = "__dataclass_fields__";
/// False for an `InitVar`.
const STORED: &str = "_is_stored";

static SOURCE: Source = Source(include_str!("composed/dataclasses.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "dataclasses",
    members: &[&[
        function!(
            "dataclass(cls=None, *, init=True, repr=True, eq=True, order=False, frozen=False, \
             unsafe_hash=False, kw_only=False, slots=False)",
            |vm, args| {
                let options =
                    Value::record(args.named().map(|(name, value)| (name, value.clone())));
                if args[0].is_none() {
                    Ok(Value::method(options, Value::Native(&DECORATE)))
                } else {
                    decorate(vm, &options, &args[0])
                }
            }
        ),
        function!(
            "field(*, default=..., default_factory=..., init=True, repr=True, compare=True, \
             metadata=None, kw_only=False)",
            |vm, args| {
                let field = new_field(vm, Value::Ellipsis);
                field.attributes().inspect(|own| {
                    args.named().for_each(|(name, value)| own.set(vm, name, value.clone()))
                });
                Ok(field)
            }
        ),
        function!("fields(class_or_instance)", |vm, args| {
            Ok(Value::tuple(fields(vm, &args[0], "name")?.into_iter().map(|(_, field)| field)))
        }),
        function!("is_dataclass(obj)", async is_dataclass),
        function!("asdict(obj)", async as_dict),
        function!("replace(obj, **changes)", async replace),
        Member::Class(&FROZEN_ERROR),
        Member::Class(&INIT_ONLY),
        composed!(SOURCE),
        Member::Constant("MISSING", |_| Ok(Value::Ellipsis)),
    ]],
};

static FIELD: ClassDef = ClassDef::new("dataclasses", "Field", &[]);
static INIT_ONLY: ClassDef = ClassDef::new("dataclasses", "InitVar", &[]);
static FROZEN_ERROR: ClassDef =
    ClassDef::new("dataclasses", "FrozenInstanceError", &[]).extends(&ATTRIBUTE_ERROR);
static DECORATE: Native =
    native!("dataclass(options, cls)", |vm, args| decorate(vm, &args[0], &args[1]));

/// The methods that each option of the decorator adds.
static GENERATED: &[(&str, Native)] = &[
    ("init", native!("__init__(self, *args, **kwargs)", async initialise)),
    ("repr", native!("__repr__(self)", async repr)),
    ("eq", native!("__eq__(self, other)", async compare)),
    ("unsafe_hash", native!("__hash__(self)", async hash)),
    ("frozen", native!("__hash__(self)", async hash)),
    ("order", native!("__lt__(self, other)", async compare)),
    ("order", native!("__le__(self, other)", async compare)),
    (
        "frozen",
        native!("__setattr__(self, name, value)", |_, args| {
            Err(Signal::Error(
                &FROZEN_ERROR,
                format!("cannot assign to field '{}'", args[1].to::<Name>()?),
            ))
        }),
    ),
];

/// An ellipsis stands for no default.
fn new_field(vm: &Vm, default: Value) -> Value {
    let yes = || Value::Bool(true);
    let factory = ("default_factory", Value::Ellipsis);
    vm.object_with(
        &FIELD,
        [("default", default), factory, ("init", yes()), ("repr", yes()), ("compare", yes())],
    )
}

fn given(vm: &Vm, field: &Value, name: &str) -> Option<Value> {
    vm.plain_attr(field, name).ok().filter(|value| !matches!(value, Value::Ellipsis))
}

fn decorate(vm: &Vm, options: &Value, decorated: &Value) -> Res<Value> {
    let (class, options, all) =
        (decorated.to::<Rc<Class>>()?, options.to::<Dict>()?, Dict::default());
    if class.unknown_base.is_some() {
        return Err(Signal::Unknown);
    }
    for inherited in class.ancestors.iter().rev().filter_map(|ancestor| ancestor.attrs.get(FIELDS))
    {
        inherited
            .to::<Dict>()?
            .entries()?
            .into_iter()
            .try_for_each(|(name, field)| all.insert(vm, name, field))?;
    }
    let annotations: Dict =
        class.attrs.get("__annotations__").map_or(Ok(Dict::default()), |dict| dict.to())?;
    let option = |name: &str| Value::from(options.get(&name.into())?).to::<bool>();
    for (key, hint) in
        annotations.entries()?.into_iter().filter(|(_, hint)| hint.as_str() != Some("ClassVar"))
    {
        let name: Name = key.to()?;
        let written = class.attrs.get(&name).unwrap_or(Value::Ellipsis);
        let field = if written.is_instance(&FIELD) { written } else { new_field(vm, written) };
        match given(vm, &field, "default") {
            Some(default @ (Value::List(_) | Value::Dict(_) | Value::Set(_))) => {
                let kind = default.type_name();
                return Err(value_error(format!(
                    "mutable default <class '{kind}'> for field {name} is not allowed: use \
                     default_factory"
                )));
            }
            Some(default) => class.attrs.set(vm, &name, default),
            None => _ = class.attrs.remove(vm, &name),
        }
        if let Some(own) = field.attributes() {
            own.set(vm, "name", key.clone());
            own.set(vm, STORED, (hint.as_str() != Some("InitVar")).into());
            if option("kw_only")? {
                own.set(vm, "kw_only", true.into());
            }
            if let Value::Class(_) = hint {
                own.set(vm, "type", hint);
            }
        }
        all.insert(vm, key, field)?;
    }
    class.attrs.set(vm, FIELDS, Value::Dict(all));
    let mut positional = fields(vm, decorated, "init")?;
    positional.retain(|(_, field)| !is_keyword_only(vm, field));
    let mut after_default = positional.iter().skip_while(|(_, field)| is_required(vm, field));
    if let Some((name, _)) = after_default.find(|(_, field)| is_required(vm, field))
        && option("init")?
    {
        return Err(type_error(format!(
            "non-default argument '{}' follows default argument",
            name.to::<Name>()?
        )));
    }
    let names =
        |fields: Vec<(Value, Value)>| Value::tuple(fields.into_iter().map(|(name, _)| name));
    class.attrs.set(vm, "__match_args__", names(positional));
    if option("slots")? {
        class.attrs.set(vm, "__slots__", names(fields(vm, decorated, "name")?));
    }
    for (name, method) in GENERATED {
        if option(name)? && class.attrs.get(method.name()).is_none() {
            class.attrs.set(vm, method.name(), Value::Native(method));
        }
    }
    Ok(decorated.clone())
}

/// The fields whose attribute `flag` is not `False`. Only `init` has the `InitVar`s too.
fn fields(vm: &Vm, owner: &Value, flag: &str) -> Res<Vec<(Value, Value)>> {
    let refused = |signal: Signal| {
        if signal.is_exception() { type_error("expected a dataclass") } else { signal }
    };
    let mut all = vm.plain_attr(owner, FIELDS).map_err(refused)?.to::<Dict>()?.entries()?;
    vm.spend(all.len() as u64)?;
    let is_off = |field: &Value, flag| matches!(given(vm, field, flag), Some(Value::Bool(false)));
    all.retain(|(_, field)| !is_off(field, flag) && (flag == "init" || !is_off(field, STORED)));
    Ok(all)
}

async fn values(vm: &Vm, instance: &Value, flag: &str) -> Res<Vec<(Value, Value)>> {
    let mut entries = fields(vm, instance, flag)?;
    for (name, value) in &mut entries {
        *value = vm.attr(instance, &name.to::<Name>()?).await?;
    }
    Ok(entries)
}

fn is_required(vm: &Vm, field: &Value) -> bool {
    ["default", "default_factory"].iter().all(|name| given(vm, field, name).is_none())
}

fn is_keyword_only(vm: &Vm, field: &Value) -> bool {
    matches!(given(vm, field, "kw_only"), Some(Value::Bool(true)))
}

async fn initialise(vm: &Vm, args: &Args) -> Res<Value> {
    let mut taken = fields(vm, &args[0], "init")?;
    taken.sort_by_key(|(_, field)| is_keyword_only(vm, field));
    let positional = taken.iter().filter(|(_, field)| !is_keyword_only(vm, field)).count();
    let wanted = taken
        .iter()
        .map(|(name, field)| Ok((name.to()?, is_required(vm, field))))
        .collect::<Res<Vec<_>>>()?;
    let callee = format!("{}.__init__", args[0].type_name());
    let passed = match_fields(vm, &callee, &wanted, positional, &args.extra)?;
    let mut unstored = Vec::new();
    for (name, field) in vm.plain_attr(&args[0], FIELDS)?.to::<Dict>()?.entries()? {
        let name: Name = name.to()?;
        let passed = wanted.iter().zip(&passed).find(|((wanted, _), _)| *wanted == name);
        let value =
            passed.and_then(|(_, value)| value.clone()).or_else(|| given(vm, &field, "default"));
        let value = match (value, given(vm, &field, "default_factory")) {
            (Some(value), _) => value,
            (None, Some(factory)) => vm.call(&factory, []).await?,
            (None, None) => continue,
        };
        match vm.plain_attr(&field, STORED)?.to()? {
            true => args.object()?.attrs.set(vm, &name, value),
            false => unstored.push(value),
        }
    }
    vm.special(&args[0], "__post_init__", unstored).await.map(|_| Value::None)
}

async fn hash(vm: &Vm, args: &Args) -> Res<Value> {
    let compared =
        Value::tuple(values(vm, &args[0], "compare").await?.into_iter().map(|(_, value)| value));
    vm.call_method(&vm.module(&tpulab_python::BUILTINS), "hash", Call::new([compared])).await
}

async fn repr(vm: &Vm, args: &Args) -> Res<Value> {
    describe(vm, args[0].type_name(), values(vm, &args[0], "repr").await?).await
}

async fn compare(vm: &Vm, args: &Args) -> Res<Value> {
    if !Rc::ptr_eq(&vm.class_of(&args[0]), &vm.class_of(&args[1])) {
        return Ok(Value::NotImplemented);
    }
    let as_tuple =
        |entries: Vec<(Value, Value)>| Value::tuple(entries.into_iter().map(|(_, value)| value));
    let (ours, theirs) =
        (values(vm, &args[0], "compare").await?, values(vm, &args[1], "compare").await?);
    vm.compare(crate::comparison(args), &as_tuple(ours), &as_tuple(theirs)).await
}

async fn is_dataclass(vm: &Vm, args: &Args) -> Res<Value> {
    if args[0].attributes().is_none() && !args[0].is_unknown() {
        return Ok(false.into());
    }
    Ok(vm.optional_attr(&args[0], FIELDS).await?.is_some().into())
}

async fn as_dict(vm: &Vm, args: &Args) -> Res<Value> {
    fields(vm, &args[0], "name")?;
    unfold(vm, &args[0], 100).await
}

/// Copies containers, with a dict in place of each dataclass.
fn unfold<'a>(vm: &'a Vm, value: &'a Value, depth: u32) -> BoxFuture<'a, Value> {
    Box::pin(async move {
        vm.spend(1)?;
        let depth =
            depth.checked_sub(1).ok_or_else(|| not_emulated("dataclasses nested this deep"))?;
        let entries = match value {
            Value::Object(object) if object.class.has(FIELDS) => values(vm, value, "name").await?,
            Value::Dict(dict) => dict.entries()?,
            Value::List(_) | Value::Tuple(_) => {
                let mut items: Vec<Value> = value.to()?;
                for item in &mut items {
                    *item = unfold(vm, item, depth).await?;
                }
                return Ok(if matches!(value, Value::List(_)) {
                    Value::list(items)
                } else {
                    Value::tuple(items)
                });
            }
            _ => return Ok(value.clone()),
        };
        let dict = Dict::default();
        for (key, held) in entries {
            dict.insert(vm, key, unfold(vm, &held, depth).await?)?;
        }
        Ok(Value::Dict(dict))
    })
}

async fn replace(vm: &Vm, args: &Args) -> Res<Value> {
    let mut call: Call = args.extra.clone();
    for (name, value) in values(vm, &args[0], "init").await? {
        let name: Name = name.to()?;
        if call.keyword(&name).is_none() && !call.has_unknown_extras {
            call.keywords.push((name, value));
        }
    }
    vm.invoke(&Value::Class(vm.class_of(&args[0])), call).await
}
