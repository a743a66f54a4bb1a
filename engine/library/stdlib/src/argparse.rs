//! `argparse`, for a program that is given no arguments: each option has its declared default.

use tpulab_python::{
    Args, ClassDef, Dict, Member, ModuleDef, Name, Object, Res, Value, Vm, function, not_emulated,
};

use crate::{first_argument, namespace};

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "argparse",
    members: &[&[Member::Class(&PARSER), Member::Class(&NAMESPACE)]],
};

static NAMESPACE: ClassDef =
    ClassDef::new("argparse", "Namespace", &[namespace::METHODS]).complete();

static PARSER: ClassDef = ClassDef::new(
    "argparse",
    "ArgumentParser",
    &[&[
        function!(
            "__init__(self, prog=None, usage=None, description=None, epilog=None, \
             formatter_class=None, add_help=True, allow_abbrev=True)",
            |vm, args| {
                let attributes = &args.object()?.attrs;
                ["_defaults", "_required"]
                    .iter()
                    .for_each(|name| attributes.set(vm, name, Value::Dict(Dict::default())));
                Ok(Value::None)
            }
        ),
        function!("add_argument(self, *flags, **options)", async add_argument),
        function!("add_argument_group(self, *args, **kwargs)", first_argument),
        function!("add_mutually_exclusive_group(self, !required=False)", first_argument),
        function!("set_defaults(self, **defaults)", async set_defaults),
        function!("parse_args(self, args=None)", parse),
        function!("parse_known_args(self, args=None)", |vm, args| Ok(Value::tuple([
            parse(vm, args)?,
            Value::list([])
        ]))),
    ]],
);

fn table(vm: &Vm, args: &Args, name: &str) -> Res<Dict> {
    vm.plain_attr(&args[0], name)?.to()
}

async fn set_defaults(vm: &Vm, args: &Args) -> Res<Value> {
    vm.call_method(&vm.plain_attr(&args[0], "_defaults")?, "update", args.extra.clone()).await
}

async fn add_argument(vm: &Vm, args: &Args) -> Res<Value> {
    let defaults = table(vm, args, "_defaults")?;
    if vm.if_known(declare(vm, args, &defaults).await)?.is_none() {
        defaults.open(vm);
        crate::only_in_run(vm)?;
    }
    Ok(Value::None)
}

async fn declare(vm: &Vm, args: &Args, defaults: &Dict) -> Res<()> {
    let option = |name| args.extra.keyword(name).cloned().unwrap_or_default();
    let flags = args.rest()?.iter().map(Value::to).collect::<Res<Vec<Name>>>()?;
    let flag =
        flags.iter().find(|flag| flag.starts_with("--")).or(flags.first()).map_or("", |flag| flag);
    let name = option("dest").to::<Option<Name>>()?;
    let name =
        Value::from(name.unwrap_or_else(|| flag.trim_start_matches('-').replace('-', "_").into()));
    let is_optional = flag.starts_with('-') || matches!(option("nargs").as_str(), Some("?" | "*"));
    if !is_optional || option("required").to()? {
        table(vm, args, "_required")?.insert(vm, flag.into(), Value::None)?;
        return defaults.insert(
            vm,
            name,
            vm.unknown_because(format!("`{flag}` comes from the command line")),
        );
    }
    let default = match (args.extra.keyword("default"), option("action").as_str(), option("type")) {
        (Some(text @ Value::Str(_)), _, convert) if !convert.is_none() => {
            vm.call(&convert, [text.clone()]).await?
        }
        (Some(default), ..) => default.clone(),
        (None, ..) if defaults.get(&name).is_ok_and(|earlier| earlier.is_some()) => return Ok(()),
        (None, Some("store_true"), _) => false.into(),
        (None, Some("store_false"), _) => true.into(),
        (None, ..) if !flag.starts_with('-') && option("nargs").as_str() == Some("*") => {
            Value::list([])
        }
        (None, ..) => Value::None,
    };
    defaults.insert(vm, name, default)
}

fn parse(vm: &Vm, args: &Args) -> Res<Value> {
    let is_empty = args[1].as_str() == Some("")
        || args[1].to::<Option<Vec<Value>>>()?.is_none_or(|given| given.is_empty());
    if !is_empty || !vm.is_check() && table(vm, args, "_required")?.count()? > 0 {
        return Err(not_emulated("command-line arguments"));
    }
    let (defaults, parsed) = (table(vm, args, "_defaults")?, Object::new(vm, vm.class(&NAMESPACE)));
    for (name, value) in defaults.known_entries() {
        parsed.attrs.set(vm, &name.to::<Name>()?, value);
    }
    if defaults.count().is_err() {
        parsed.attrs.open(vm);
    }
    Ok(parsed.into())
}
