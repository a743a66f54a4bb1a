//! What a run remembers and enforces of the program's classes: their subclasses, abstract methods
//! and `__slots__`.

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use crate::{
    Class, Name, Res, Value, Vm, type_error, types,
    values::{Descriptor, Found},
};

/// A class that has this, from `ABC` or `ABCMeta`, enforces its abstract methods.
pub(super) const ABSTRACT_MARK: &str = "_abc_impl";
/// Methods that Python calls and the evaluator would not.
const UNCALLED: [&str; 2] = ["__del__", "__getattribute__"];
const UNIMPLEMENTED: &str = "__abstractmethods__";

#[derive(Default)]
struct Defined(RefCell<Vec<Rc<Class>>>);

fn is_abstract(value: &Value) -> bool {
    let is_marked = |function: &Value| {
        function.attributes().is_some_and(|own| own.get("__isabstractmethod__").is_some())
    };
    match value.payload::<Descriptor>().as_deref() {
        Some(
            Descriptor::Property { get: function, .. }
            | Descriptor::Class(function)
            | Descriptor::Static(function),
        ) => is_marked(function),
        None => is_marked(value),
    }
}

impl Vm {
    /// The class's body has run.
    pub(super) fn register_class(&self, class: &Rc<Class>) -> Res<()> {
        if let Some(hook) = UNCALLED.iter().find(|hook| class.attrs.get(hook).is_some()) {
            return Err(crate::not_emulated(format!("classes with their own `{hook}`")));
        }
        self.extension(Defined::default).0.borrow_mut().push(class.clone());
        if !class.has(ABSTRACT_MARK) {
            return Ok(());
        }
        let names = class.lineage().flat_map(|class| class.attrs.entries()).map(|(name, _)| name);
        let open = names.filter(
            |name| matches!(class.find(name), Some(Found::Value(held)) if is_abstract(&held)),
        );
        let sorted = BTreeSet::from_iter(open).into_iter().map(Value::Str);
        class.attrs.define(UNIMPLEMENTED.into(), Value::tuple(sorted));
        Ok(())
    }

    pub(crate) fn subclasses(&self, class: &Rc<Class>) -> Res<Value> {
        if class.def.is_some() {
            return Err(crate::not_emulated(format!("the subclasses of `{}`", class.name)));
        }
        let defined = self.extension(Defined::default).0.borrow().clone();
        self.spend(defined.len() as u64)?;
        let direct = defined
            .into_iter()
            .filter(|other| other.bases.iter().any(|base| Rc::ptr_eq(base, class)));
        Ok(Value::list(direct.map(Value::Class)))
    }
}

impl Class {
    pub(super) fn require_concrete(&self) -> Res<()> {
        let open: Vec<Name> =
            self.attrs.get(UNIMPLEMENTED).map_or(Ok(Vec::new()), |names| names.to())?;
        if open.is_empty() {
            return Ok(());
        }
        let (plural, listed) = (if open.len() == 1 { "" } else { "s" }, open.join(", "));
        Err(type_error(format!(
            "Can't instantiate abstract class {} with abstract method{plural} {listed}",
            self.name
        )))
    }

    /// Whether `__slots__` leaves an instance no room for `name`.
    pub(crate) fn lacks_slot(&self, name: &str) -> bool {
        let is_root =
            |class: &Class| class.def.is_some_and(|def| std::ptr::eq(def, &types::OBJECT));
        let admits = |slot: &str| {
            [name, "__dict__"].contains(&slot) || slot.starts_with("__") && name.ends_with(slot)
        };
        let lacks = |class: &Class| match class.attrs.get("__slots__") {
            Some(Value::Str(only)) => !admits(&only),
            Some(slots) => {
                slots.to::<Vec<Name>>().is_ok_and(|slots| !slots.iter().any(|slot| admits(slot)))
            }
            None => is_root(class),
        };
        self.def.is_none() && self.lineage().all(lacks)
    }

    /// Whether instances have this special method, declared or implicit.
    pub fn supports(&self, method: &str) -> bool {
        self.has(method) || crate::builtins::implicit_method(self, method).is_some()
    }
}
