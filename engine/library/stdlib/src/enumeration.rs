//! `enum`.

use std::rc::Rc;

use tpulab_python::{
    Args, Class, ClassDef, Dict, Member, ModuleDef, Native, Object, Res, Value, Vm, Wrapped,
    function, native, not_emulated, types, value_error,
};

use crate::{first_argument, no_effect};

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "enum",
    members: &[&[
        Member::Class(&ENUM),
        Member::Class(&AUTO),
        Member::Constant("IntEnum", |vm| {
            let bases = [&types::INT, &ENUM].map(|base| Value::Class(vm.class(base)));
            Class::new(vm, "IntEnum".into(), &bases).map(Value::Class)
        }),
        Member::Constant("StrEnum", |vm| {
            let bases = [&types::STR, &ENUM].map(|base| Value::Class(vm.class(base)));
            Class::new(vm, "StrEnum".into(), &bases).map(Value::Class)
        }),
        function!("unique(enumeration)", first_argument),
    ]],
};

static AUTO: ClassDef = ClassDef::new("enum", "auto", &[]);
static LOOK_UP: Native = native!("__new__(cls, value)", async look_up);
static ENUM: ClassDef = ClassDef::new(
    "enum",
    "Enum",
    &[&[
        Member::ClassMethod(native!("__init_subclass__(cls)", async declare)),
        Member::ClassMethod(native!("__class_iter__(cls)", |vm, args| {
            Ok(vm.plain_attr(&args[0], "_members")?.indexed_iterator())
        })),
        Member::ClassMethod(native!("__class_len__(cls)", |vm, args| Ok(members(vm, &args[0])?
            .len()
            .into()))),
        Member::ClassMethod(native!("__class_getitem__(cls, name)", |vm, args| {
            vm.plain_attr(&args[0], "__members__")?
                .to::<Dict>()?
                .get(&args[1])?
                .ok_or_else(|| vm.key_error(&args[1]))
        })),
        Member::Static(native!("__new__(cls, *args, **kwargs)", |_, _| Err(not_emulated(
            "making an enum by a call"
        )))),
        function!("__init__(self, value)", no_effect),
        function!("__copy__(self)", first_argument),
        function!("__deepcopy__(self, memo)", first_argument),
        function!("__str__(self)", async describe),
        function!("__repr__(self)", async describe),
    ]],
)
.complete();

fn descends(class: &Class, base: &str) -> bool {
    class.lineage().any(|class| &*class.name == base)
}

fn members(vm: &Vm, class: &Value) -> Res<Vec<Value>> {
    vm.plain_attr(class, "_members")?.to()
}

async fn with_value(vm: &Vm, members: &[Value], value: &Value) -> Res<Option<Value>> {
    for member in members {
        if member.same(value) || vm.equals(&vm.plain_attr(member, "value")?, value).await? {
            return Ok(Some(member.clone()));
        }
    }
    Ok(None)
}

async fn declare(vm: &Vm, args: &Args) -> Res<Value> {
    let class: Rc<Class> = args[0].to()?;
    if class.overrides("__init__") {
        return Err(not_emulated("an enum with its own `__init__`"));
    }
    let (mut members, mut named, mut last) = (Vec::new(), Vec::new(), 0_i64);
    for (name, mut value) in class.attrs.entries() {
        let descriptors =
            [&types::FUNCTION, &types::PROPERTY, &types::CLASS_METHOD, &types::STATIC_METHOD];
        if name.starts_with('_') || descriptors.iter().any(|kind| value.is_instance(kind)) {
            continue;
        }
        if value.is_instance(&AUTO) {
            value = if descends(&class, "StrEnum") {
                name.to_lowercase().into()
            } else {
                last.saturating_add(1).into()
            };
        }
        last = value.to().unwrap_or(last);
        let member = with_value(vm, &members, &value).await?.unwrap_or_else(|| {
            let member = Object::new(vm, class.clone());
            if class.inherits(&types::INT) || class.inherits(&types::STR) {
                member.attach(Wrapped(value.clone()));
            }
            member.attrs.set(vm, "name", name.clone().into());
            member.attrs.set(vm, "value", value);
            members.push(member.clone().into());
            member.into()
        });
        named.push((name, member));
    }
    named.iter().for_each(|(name, member)| class.attrs.set(vm, name, member.clone()));
    class.attrs.set(vm, "__members__", Value::record(named));
    class.attrs.set(vm, "_members", Value::tuple(members));
    class.attrs.set(vm, "__new__", Value::Native(&LOOK_UP));
    Ok(Value::None)
}

async fn look_up(vm: &Vm, args: &Args) -> Res<Value> {
    if let Some(member) = with_value(vm, &members(vm, &args[0])?, &args[1]).await? {
        return Ok(member);
    }
    let class: Rc<Class> = args[0].to()?;
    Err(value_error(format!("{} is not a valid {}", vm.repr(&args[1]).await?, class.name)))
}

async fn describe(vm: &Vm, args: &Args) -> Res<Value> {
    let member = &args[0];
    let name = format!("{}.{}", member.type_name(), vm.str(&vm.plain_attr(member, "name")?).await?);
    let value = vm.repr(&vm.plain_attr(member, "value")?).await?;
    Ok(Value::from(match args.callee() {
        "__repr__" => format!("<{name}: {value}>"),
        _ if descends(&vm.class_of(member), "IntEnum") => value,
        _ if descends(&vm.class_of(member), "StrEnum") => return vm.plain_attr(member, "value"),
        _ => name,
    }))
}
