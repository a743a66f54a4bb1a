//! The static tables that make up a library.

use std::{future::Future, pin::Pin};

use crate::{Args, Res, Value, Vm};

pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = Res<T>> + 'a>>;

pub struct ModuleDef {
    pub name: &'static str,
    /// Several tables, so that each can live beside its code. The first to have a name wins.
    pub members: &'static [&'static [Member]],
}

pub struct ClassDef {
    /// The dotted name of the module that defines it.
    pub module: &'static str,
    pub name: &'static str,
    pub base: Option<&'static ClassDef>,
    /// A second base, searched after the first one's ancestors. Its own are left out.
    pub mixin: Option<&'static ClassDef>,
    pub members: &'static [&'static [Member]],
    /// All of the real class's attributes are declared, so any other is an `AttributeError`
    /// and not something that tpulab lacks.
    pub complete: bool,
}

impl ClassDef {
    pub const fn new(
        module: &'static str,
        name: &'static str,
        members: &'static [&'static [Member]],
    ) -> ClassDef {
        ClassDef { module, name, base: None, mixin: None, members, complete: false }
    }

    pub const fn extends(self, base: &'static ClassDef) -> ClassDef {
        ClassDef { base: Some(base), ..self }
    }

    pub const fn also_extends(self, mixin: &'static ClassDef) -> ClassDef {
        ClassDef { mixin: Some(mixin), ..self }
    }

    pub const fn complete(self) -> ClassDef {
        ClassDef { complete: true, ..self }
    }

    pub fn inherits(&self, ancestor: &ClassDef) -> bool {
        std::iter::successors(Some(self), |class| class.base)
            .any(|class| std::ptr::eq(class, ancestor))
    }
}

pub enum Member {
    /// In a class, a method.
    Function(Native),
    /// A function in a class that takes no `self`.
    Static(Native),
    /// A function in a class that takes the class first.
    ClassMethod(Native),
    Property(Property),
    /// A read-only property whose getter may call back into Python.
    Computed(Native),
    /// In a module, it is made once.
    Constant(&'static str, fn(&Vm) -> Res<Value>),
    Class(&'static ClassDef),
    Module(&'static str, &'static ModuleDef),
    /// Another name for a member of the same class or module.
    Alias(&'static str, &'static str),
    /// Made by [`composed!`](crate::composed).
    Composed(crate::Composed),
    /// Made by [`Member::run_only`].
    RunOnly(&'static [Member]),
    /// Members that a check follows but that have no numbers, so that a run says it lacks them.
    CheckOnly(&'static [Member]),
}

pub struct Property {
    pub name: &'static str,
    pub get: fn(&Vm, &Value) -> Res<Value>,
    pub set: Option<Setter>,
}

type Setter = fn(&Vm, &Value, Value) -> Res<()>;

pub struct Native {
    /// As in Python, with literal defaults. Two marks name parameters that are not emulated:
    /// a run refuses any value but the default for both. A check ignores a `~name`, which
    /// cannot change a dtype or a shape, and gives up on the call for a `!name`.
    pub signature: &'static str,
    pub body: Body,
    /// It changes its first argument, which a check forgets if the call cannot be followed.
    pub mutates: bool,
}

pub enum Body {
    Sync(fn(&Vm, &Args) -> Res<Value>),
    /// For natives that call back into Python.
    Async(for<'a> fn(&'a Vm, &'a Args) -> BoxFuture<'a, Value>),
}

impl Native {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }
}

impl Member {
    pub const fn getter(name: &'static str, get: fn(&Vm, &Value) -> Res<Value>) -> Member {
        Member::Property(Property { name, get, set: None })
    }

    /// Members that a check does not see, and so takes as unknown. They cost its build nothing.
    pub const fn run_only(members: &'static [Member]) -> Member {
        Member::RunOnly(if crate::CAN_RUN { members } else { &[] })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Member::Composed(_) | Member::RunOnly(_) | Member::CheckOnly(_) => "",
            Member::Function(native)
            | Member::Static(native)
            | Member::ClassMethod(native)
            | Member::Computed(native) => native.name(),
            Member::Property(property) => property.name,
            Member::Class(class) => class.name,
            Member::Constant(name, _) | Member::Module(name, _) | Member::Alias(name, _) => name,
        }
    }

    /// The member as a value, bound to nothing.
    pub(crate) fn value(&'static self, vm: &Vm) -> Res<Value> {
        match self {
            Member::Function(native) | Member::Static(native) | Member::ClassMethod(native) => {
                Ok(Value::Native(native))
            }
            Member::Constant(_, make) => make(vm),
            Member::Class(class) => Ok(Value::Class(vm.class(class))),
            Member::Module(_, module) => Ok(vm.module(module)),
            Member::Property(_)
            | Member::Computed(_)
            | Member::Alias(..)
            | Member::Composed(_)
            | Member::RunOnly(_)
            | Member::CheckOnly(_) => {
                Err(crate::not_emulated(format!("the property object `{}`", self.name())))
            }
        }
    }
}

/// A [`Native`]: `native!("f(x)", body)`, `native!("f(x)", async body)`, or either after `mut`.
#[macro_export]
macro_rules! native {
    (mut $($rest:tt)+) => {
        $crate::Native { mutates: true, ..$crate::native!($($rest)+) }
    };
    ($signature:expr, async $body:path $(,)?) => {
        $crate::Native {
            signature: $signature,
            body: $crate::Body::Async(|vm, args| Box::pin($body(vm, args))),
            mutates: false,
        }
    };
    ($signature:expr, $body:expr $(,)?) => {
        $crate::Native { signature: $signature, body: $crate::Body::Sync($body), mutates: false }
    };
}

/// A [`Member::Function`], written as for [`native!`].
#[macro_export]
macro_rules! function {
    ($($native:tt)+) => {
        $crate::Member::Function($crate::native!($($native)+))
    };
}

/// The run-only members that a Python [`Source`](crate::Source) defines, at its top level or in the
/// body of one of its classes. One that has the name of a native listed before it takes the calls
/// that the native does not emulate.
#[macro_export]
macro_rules! composed {
    ($source:path) => {
        $crate::composed!($source, "")
    };
    ($source:path, $section:literal) => {
        $crate::Member::run_only(&[$crate::Member::Composed($crate::Composed {
            source: &$source,
            section: $section,
        })])
    };
}
