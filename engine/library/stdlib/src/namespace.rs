//! `types.SimpleNamespace`, and what objects that are only named fields share.

use tpulab_python::{
    Args, Call, ClassDef, CompareOp, Dict, Member, ModuleDef, Name, Res, Value, Vm, function,
    type_error, types,
};

pub(crate) static TYPES: ModuleDef = ModuleDef {
    name: "types",
    members: &[&[
        Member::Class(&SIMPLE),
        Member::run_only(&[
            Member::Constant("GeneratorType", |vm| Ok(Value::Class(vm.class(&types::GENERATOR)))),
            Member::Constant("ModuleType", |vm| Ok(Value::Class(vm.class(&types::MODULE)))),
            Member::Constant("NoneType", |vm| Ok(Value::Class(vm.class(&types::NONE)))),
            function!("MethodType(function, instance)", |_, args| Ok(Value::method(
                args[1].clone(),
                args[0].clone()
            ))),
        ]),
    ]],
};

static SIMPLE: ClassDef = ClassDef::new("types", "SimpleNamespace", &[METHODS]).complete();

pub(crate) static METHODS: &[Member] = &[
    function!("__init__(self, **fields)", |vm, args| {
        let attributes = &args.object()?.attrs;
        args.extra
            .keywords
            .iter()
            .for_each(|(name, value)| attributes.set(vm, name, value.clone()));
        args.rest().map(|_| Value::None)
    }),
    function!("__repr__(self)", async repr),
    function!("__eq__(self, other)", async equals),
];

async fn repr(vm: &Vm, args: &Args) -> Res<Value> {
    let name = args[0].type_name();
    let entries = vm.plain_attr(&args[0], "__dict__")?.to::<Dict>()?.entries()?;
    describe(vm, if name == SIMPLE.name { "namespace" } else { name }, entries).await
}

async fn equals(vm: &Vm, args: &Args) -> Res<Value> {
    if args[0].type_name() != args[1].type_name() {
        return Ok(Value::NotImplemented);
    }
    let fields = |at: usize| vm.plain_attr(&args[at], "__dict__");
    vm.compare(CompareOp::Equal, &fields(0)?, &fields(1)?).await
}

/// `name(field=value, …)`.
pub(crate) async fn describe(vm: &Vm, name: &str, fields: Vec<(Value, Value)>) -> Res<Value> {
    let mut text = format!("{name}(");
    for (index, (field, value)) in fields.iter().enumerate() {
        let separator = if index > 0 { ", " } else { "" };
        vm.append(
            &mut text,
            &format!("{separator}{}={}", vm.str(field).await?, vm.repr(value).await?),
        )?;
    }
    Ok((text + ")").into())
}

/// What a call of `callee` gives for each field, where each says whether it is required. Only
/// the first `positional` can be given by position.
pub(crate) fn match_fields(
    vm: &Vm,
    callee: &str,
    fields: &[(Name, bool)],
    positional: usize,
    call: &Call,
) -> Res<Vec<Option<Value>>> {
    let fail = |problem: String| Err(type_error(format!("{callee}() {problem}")));
    vm.spend(fields.len() as u64 * (call.keywords.len() as u64 + 1))?;
    let mut given: Vec<_> = call.positional.iter().cloned().map(Some).collect();
    if given.len() > positional {
        let least = fields.iter().take(positional).filter(|(_, is_required)| *is_required).count();
        let range =
            if least < positional { format!("from {} to ", least + 1) } else { String::new() };
        let plural = if positional == 0 { "" } else { "s" };
        return fail(format!(
            "takes {range}{} positional argument{plural} but {} were given",
            positional + 1,
            given.len() + 1
        ));
    }
    given.resize(fields.len(), None);
    for (keyword, value) in &call.keywords {
        let Some(at) = fields.iter().position(|(name, _)| name == keyword) else {
            return fail(format!("got an unexpected keyword argument '{keyword}'"));
        };
        if given[at].replace(value.clone()).is_some() {
            return fail(format!("got multiple values for argument '{keyword}'"));
        }
    }
    if call.has_unknown_extras {
        return Ok(given.into_iter().map(|value| value.or_else(|| Some(vm.unknown()))).collect());
    }
    for (kind, places) in
        [("positional", 0..positional), ("keyword-only", positional..fields.len())]
    {
        let absent = places.filter(|&at| fields[at].1 && given[at].is_none());
        let missing = Vec::from_iter(absent.map(|at| fields[at].0.clone()));
        if !missing.is_empty() {
            return Err(tpulab_python::missing_arguments(callee, kind, &missing));
        }
    }
    Ok(given)
}
