//! `collections.namedtuple` and `typing.NamedTuple`.

use std::rc::Rc;

use tpulab_python::{
    Args, Call, Class, ClassDef, Dict, Member, Name, Native, Object, Res, Value, Vm, Wrapped,
    attribute_error, function, native, types,
};

use crate::namespace::{describe, match_fields};

static BASE: ClassDef = ClassDef::new(
    "collections",
    "namedtuple",
    &[&[
        Member::Static(native!("__new__(cls_, *args, **kwargs)", |vm, args| new(
            vm,
            &args[0],
            &args.extra
        ))),
        Member::ClassMethod(native!("_make(cls, iterable)", async make)),
        function!("_asdict(self)", |vm, args| Ok(Value::record(entries(vm, &args[0])?))),
        function!("_replace(self, **fields)", |vm, args| {
            let mut call = args.extra.clone();
            let kept = entries(vm, &args[0])?
                .into_iter()
                .filter(|(name, _)| args.extra.keyword(name).is_none());
            call.keywords.extend(kept.filter(|_| !args.extra.has_unknown_extras));
            new(vm, &Value::Class(vm.class_of(&args[0])), &call)
        }),
        function!("__repr__(self)", async repr),
    ]],
)
.extends(&types::TUPLE)
.complete();

pub(crate) static DECLARED: ClassDef = ClassDef::new(
    "typing",
    "NamedTuple",
    &[&[Member::ClassMethod(native!("__init_subclass__(cls)", declare))]],
)
.extends(&BASE)
.complete();

static SET_ATTRIBUTE: Native = native!("__setattr__(self, name, value)", |vm, args| {
    let name: Name = args[1].to()?;
    if names(vm, &args[0])?.contains(&name) {
        return Err(attribute_error("can't set attribute"));
    }
    args.object()?.attrs.set(vm, &name, args[2].clone());
    Ok(Value::None)
});

pub(crate) async fn factory(vm: &Vm, args: &Args) -> Res<Value> {
    let fields = match args[1].as_str() {
        Some(listed) => listed.replace(',', " ").split_whitespace().map(Value::from).collect(),
        None => vm.collect(&args[1]).await?,
    };
    let defaults: Vec<Value> = args.get::<Option<_>>("defaults")?.unwrap_or_default();
    let defaulted = fields.iter().skip(fields.len().saturating_sub(defaults.len()));
    let defaults =
        defaulted.zip(defaults).map(|(name, value)| Ok((name.to()?, value))).collect::<Res<_>>()?;
    class(vm, args[0].to()?, fields, defaults)
}

pub(crate) fn class(
    vm: &Vm,
    name: Name,
    fields: Vec<Value>,
    defaults: Vec<(Name, Value)>,
) -> Res<Value> {
    let class = Class::new(vm, name, &[Value::Class(vm.class(&BASE))])?;
    equip(vm, &class, fields, defaults);
    Ok(Value::Class(class))
}

fn equip(vm: &Vm, class: &Class, fields: Vec<Value>, defaults: Vec<(Name, Value)>) {
    class.attrs.set(vm, "__match_args__", Value::tuple(fields.clone()));
    class.attrs.set(vm, "_fields", Value::tuple(fields));
    class.attrs.set(vm, "_field_defaults", Value::record(defaults));
    class.attrs.set(vm, "__setattr__", Value::Native(&SET_ATTRIBUTE));
}

fn declare(vm: &Vm, args: &Args) -> Res<Value> {
    let class: Rc<Class> = args[0].to()?;
    if let Some(annotations) = class.attrs.get("__annotations__").filter(|_| !class.has("_fields"))
    {
        let fields =
            Vec::from_iter(annotations.to::<Dict>()?.entries()?.into_iter().map(|(name, _)| name));
        let names = fields.iter().filter_map(Value::as_str);
        let defaults =
            names.filter_map(|name| Some((name.into(), class.attrs.get(name)?))).collect();
        equip(vm, &class, fields, defaults);
    }
    Ok(Value::None)
}

fn names(vm: &Vm, owner: &Value) -> Res<Vec<Name>> {
    vm.plain_attr(owner, "_fields")?.to()
}

fn entries(vm: &Vm, tuple: &Value) -> Res<Vec<(Name, Value)>> {
    Ok(names(vm, tuple)?.into_iter().zip(tuple.to::<Vec<Value>>()?).collect())
}

pub(crate) fn instance(vm: &Vm, class: &Value, values: Vec<Value>) -> Res<Value> {
    let object = Object::new(vm, class.to()?);
    names(vm, class)?
        .iter()
        .zip(&values)
        .for_each(|(name, value)| object.attrs.set(vm, name, value.clone()));
    object.attach(Wrapped(Value::tuple(values)));
    Ok(object.into())
}

fn new(vm: &Vm, class: &Value, call: &Call) -> Res<Value> {
    let owner: Rc<Class> = class.to()?;
    if owner.def.is_some() {
        return Err(tpulab_python::not_emulated("calling `NamedTuple`"));
    }
    let (names, defaults) =
        (names(vm, class)?, vm.plain_attr(class, "_field_defaults")?.to::<Dict>()?);
    let defaults =
        names.iter().map(|name| defaults.get(&name.clone().into())).collect::<Res<Vec<_>>>()?;
    let fields = Vec::from_iter(names.into_iter().zip(defaults.iter().map(Option::is_none)));
    let given = match_fields(vm, &format!("{}.__new__", owner.name), &fields, fields.len(), call)?;
    instance(
        vm,
        class,
        given.into_iter().zip(defaults).map(|(given, default)| given.or(default).into()).collect(),
    )
}

async fn make(vm: &Vm, args: &Args) -> Res<Value> {
    new(vm, &args[0], &Call::new(vm.collect(&args[1]).await?))
}

async fn repr(vm: &Vm, args: &Args) -> Res<Value> {
    let fields = entries(vm, &args[0])?.into_iter().map(|(name, value)| (name.into(), value));
    describe(vm, args[0].type_name(), fields.collect()).await
}
