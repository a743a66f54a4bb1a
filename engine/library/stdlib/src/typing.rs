//! `typing`, `abc` and `__future__`, which change nothing that a correct program computes. The
//! evaluator enforces abstract methods.

use tpulab_python::{Args, ClassDef, Member, ModuleDef, Res, Source, Value, Vm, function, types};

use crate::{first_argument, named_tuple};

macro_rules! inert {
    ($($name:literal)*) => { &[$(Member::Constant($name, hint)),*] };
}

static SOURCE: Source = Source(include_str!("composed/typing.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "typing",
    members: &[
        inert!(
            "Annotated" "Any" "AnyStr" "Callable" "ClassVar" "Collection" "DefaultDict" "Deque" "Dict"
            "Final" "FrozenSet" "Generator" "Hashable" "Iterable" "Iterator" "List" "Literal" "Mapping"
            "MutableMapping" "NoReturn" "Optional" "Self" "Sequence" "Set" "Text" "Tuple" "Type"
            "TypeAlias" "Union" "BinaryIO" "Container" "ContextManager" "Counter" "IO"
            "MutableSequence" "NotRequired" "OrderedDict" "Sized" "TextIO"
        ),
        &[
            Member::Class(&GENERIC),
            Member::Class(&named_tuple::DECLARED),
            Member::Alias("Protocol", "Generic"),
            Member::Constant("TYPE_CHECKING", |_| Ok(false.into())),
            function!("TypeVar(*args, **kwargs)", any_hint),
            function!("cast(typ, val)", |_, args| Ok(args[1].clone())),
            function!("overload(func)", first_argument),
            function!("final(f)", first_argument),
            tpulab_python::composed!(SOURCE),
        ],
    ],
};

pub(crate) static ABSTRACT_CLASSES: ModuleDef = ModuleDef {
    name: "abc",
    members: &[&[
        Member::Class(&ABSTRACT),
        Member::Class(&ABSTRACT_TYPE),
        function!("abstractmethod(funcobj)", |vm, args| {
            args[0].attributes().inspect(|own| own.set(vm, "__isabstractmethod__", true.into()));
            first_argument(vm, args)
        }),
    ]],
};

pub(crate) static FUTURE: ModuleDef = ModuleDef {
    name: "__future__",
    members: &[inert!(
        "absolute_import" "annotations" "division" "generator_stop" "generators" "nested_scopes"
        "print_function" "unicode_literals" "with_statement"
    )],
};

static GENERIC: ClassDef = ClassDef::new("typing", "Generic", &[]).complete();
static ENFORCING: &[Member] = &[Member::Constant("_abc_impl", |_| Ok(Value::None))];
static ABSTRACT: ClassDef = ClassDef::new("abc", "ABC", &[ENFORCING]).complete();
static ABSTRACT_TYPE: ClassDef =
    ClassDef::new("abc", "ABCMeta", &[ENFORCING]).extends(&types::TYPE);
static HINT: ClassDef = ClassDef::new(
    "typing",
    "_SpecialForm",
    &[&[
        function!("__getitem__(self, parameters)", first_argument),
        function!("__or__(self, other)", first_argument),
        function!("__ror__(self, other)", first_argument),
    ]],
);

fn hint(vm: &Vm) -> Res<Value> {
    Ok(vm.object_with(&HINT, []))
}

fn any_hint(vm: &Vm, _: &Args) -> Res<Value> {
    hint(vm)
}
