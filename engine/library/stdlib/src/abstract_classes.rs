//! `collections.abc` and `numbers`, as far as `isinstance` asks about them. A check sees neither.

use std::rc::Rc;

use tpulab_python::{Class, ClassDef, Member, ModuleDef, Res, Vm, native, types};

macro_rules! classes {
    ($module:literal: $($name:literal => $test:expr),* $(,)?) => {
        &[&[Member::run_only(&[$(Member::Class({
            static CLASS: ClassDef = ClassDef::new($module, $name, &[&[
                Member::Static(native!("__subclasshook__(subclass)", |vm, args| {
                    let test: fn(&Vm, &Class) -> Res<bool> = $test;
                    test(vm, args[0].to::<Rc<Class>>()?.as_ref()).map(Into::into)
                })),
            ]]);
            &CLASS
        })),*])]]
    };
}

pub(crate) static COLLECTIONS: ModuleDef = ModuleDef {
    name: "collections.abc",
    members: classes! { "collections.abc":
        "Iterable" => |_, class| Ok(class.supports("__iter__")),
        "Iterator" => |_, class| Ok(class.supports("__next__")),
        "Generator" => |_, class| Ok(class.inherits(&types::GENERATOR)),
        "Sized" => |_, class| Ok(class.supports("__len__")),
        "Container" => |_, class| Ok(class.supports("__contains__")),
        "Callable" => |_, class| Ok(class.supports("__call__") || class.inherits(&types::TYPE)),
        "Mapping" => |_, class| Ok(class.inherits(&types::DICT)),
        "MutableMapping" => |_, class| Ok(class.inherits(&types::DICT)),
        "Set" => |_, class| Ok(is_any(class, &[&types::SET, &types::FROZEN_SET])),
        "Sequence" => |_, class| {
            let deque = &crate::deque::DEQUE;
            Ok(is_any(class, &[&types::LIST, &types::TUPLE, &types::STR, &types::BYTES, &types::RANGE, deque]))
        },
    },
};

pub(crate) static NUMBERS: ModuleDef = ModuleDef {
    name: "numbers",
    members: classes! { "numbers":
        "Number" => |_, class| Ok(is_real(class) || class.inherits(&types::COMPLEX)),
        "Real" => |_, class| Ok(is_real(class)),
        "Integral" => |_, class| Ok(is_integral(class)),
    },
};

fn is_any(class: &Class, kinds: &[&'static ClassDef]) -> bool {
    kinds.iter().any(|kind| class.inherits(kind))
}

/// NumPy registers its scalars.
fn is_numpy(class: &Class, kind: &str) -> bool {
    class.def.is_some_and(|def| {
        def.module == "numpy" && def.name.trim_start_matches('u').starts_with(kind)
    })
}

fn is_integral(class: &Class) -> bool {
    class.inherits(&types::INT) || is_numpy(class, "int")
}

fn is_real(class: &Class) -> bool {
    is_integral(class) || class.inherits(&types::FLOAT) || is_numpy(class, "float")
}
