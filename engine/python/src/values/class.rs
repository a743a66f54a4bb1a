//! Classes, and the order in which their attributes are found.

use std::{cell::OnceCell, rc::Rc};

use crate::{ClassDef, Member, Name, Namespace, Res, Value, Vm, native::Table, type_error, types};

const MAX_ANCESTORS: usize = 200;

pub struct Class {
    pub name: Name,
    pub attrs: Namespace,
    /// The declaration of a library's class; `None` for the program's own.
    pub def: Option<&'static ClassDef>,
    pub bases: Vec<Rc<Class>>,
    /// The method resolution order, without the class itself.
    pub ancestors: Vec<Rc<Class>>,
    /// A base that a check cannot see into, which may supply any attribute.
    pub unknown_base: Option<Value>,
    /// The classes and functions that it was defined in, each followed by a dot.
    pub(crate) qualifier: OnceCell<String>,
    table: Option<Rc<Table>>,
}

/// A class attribute, before it is bound to an instance.
pub(crate) enum Found {
    Value(Value),
    Member(&'static Member),
}

impl Class {
    /// A class as a `class` statement makes it.
    pub fn new(vm: &Vm, name: Name, bases: &[Value]) -> Res<Rc<Class>> {
        let mut unknown_base = None;
        let mut known = Vec::new();
        for base in bases {
            match base {
                Value::Class(class) => {
                    unknown_base = unknown_base.or_else(|| class.unknown_base.clone());
                    known.push(class.clone());
                }
                _ if base.is_unknown() => unknown_base = Some(base.clone()),
                _ => return Err(type_error("bases must be types")),
            }
        }
        if known.is_empty() {
            known.push(vm.class(&types::OBJECT));
        }
        let ancestors = linearize(&known)?;
        let attrs = Namespace::default();
        Ok(Rc::new(Class {
            name,
            attrs,
            def: None,
            bases: known,
            ancestors,
            unknown_base,
            qualifier: OnceCell::new(),
            table: None,
        }))
    }

    pub(crate) fn qualified_name(&self) -> String {
        [self.qualifier.get().map_or("", String::as_str), &self.name].concat()
    }

    /// The class and then its ancestors.
    pub fn lineage(&self) -> impl Iterator<Item = &Class> {
        std::iter::once(self).chain(self.ancestors.iter().map(Rc::as_ref))
    }

    pub fn inherits(&self, def: &'static ClassDef) -> bool {
        self.lineage().any(|class| class.def.is_some_and(|own| std::ptr::eq(own, def)))
    }

    pub fn is_subclass(&self, other: &Class) -> bool {
        self.lineage().any(|class| std::ptr::eq(class, other))
    }

    /// Whether the program itself defines `name` on this class or an ancestor.
    pub fn overrides(&self, name: &str) -> bool {
        matches!(self.find(name), Some(Found::Value(_)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// Whether the real class has attributes that tpulab does not declare.
    pub(crate) fn is_partial(&self) -> bool {
        self.lineage().any(|class| class.def.is_some_and(|def| !def.complete))
    }

    pub(crate) fn find(&self, name: &str) -> Option<Found> {
        self.lineage().find_map(|class| class.find_own(name))
    }

    pub(crate) fn find_own(&self, name: &str) -> Option<Found> {
        let declared = || self.table.as_ref()?.get(name).map(Found::Member);
        self.attrs.get(name).map(Found::Value).or_else(declared)
    }
}

/// Python's C3 order.
fn linearize(bases: &[Rc<Class>]) -> Res<Vec<Rc<Class>>> {
    let with_ancestors = |base: &Rc<Class>| [std::slice::from_ref(base), &base.ancestors].concat();
    let mut chains: Vec<Vec<Rc<Class>>> = bases.iter().map(with_ancestors).collect();
    chains.push(bases.to_vec());
    let mut order = Vec::new();
    loop {
        chains.retain(|chain| !chain.is_empty());
        if chains.is_empty() {
            return Ok(order);
        }
        let is_ready = |head: &&Rc<Class>| {
            chains.iter().flat_map(|chain| &chain[1..]).all(|later| !Rc::ptr_eq(head, later))
        };
        let Some(next) = chains.iter().map(|chain| &chain[0]).find(is_ready).cloned() else {
            return Err(type_error("Cannot create a consistent method resolution order (MRO)"));
        };
        if order.len() == MAX_ANCESTORS {
            return Err(crate::Signal::Limit(format!(
                "a class has more than {MAX_ANCESTORS} ancestors"
            )));
        }
        chains.iter_mut().for_each(|chain| chain.retain(|class| !Rc::ptr_eq(class, &next)));
        order.push(next);
    }
}

impl Vm {
    /// This evaluation's class for a library's declaration.
    pub fn class(&self, def: &'static ClassDef) -> Rc<Class> {
        if let Some(class) = self.classes.borrow().get(&std::ptr::from_ref(def)) {
            return class.clone();
        }
        let root = (!std::ptr::eq(def, &types::OBJECT)).then_some(&types::OBJECT);
        let base = def.base.or(root).map(|base| self.class(base));
        let ancestors = base.iter().flat_map(|base| std::iter::once(base).chain(&base.ancestors));
        let mut ancestors: Vec<_> = ancestors.cloned().collect();
        if let Some(mixin) = def.mixin {
            ancestors.insert(ancestors.len().saturating_sub(1), self.class(mixin));
        }
        let class = Rc::new(Class {
            name: def.name.into(),
            attrs: self.journal.before_all_branches(Namespace::default),
            def: Some(def),
            ancestors,
            bases: base.into_iter().collect(),
            unknown_base: None,
            qualifier: OnceCell::new(),
            table: Some(Table::of(def.members, self.is_check())),
        });
        self.classes.borrow_mut().insert(def, class.clone());
        class
    }

    /// `type(value)`.
    pub fn class_of(&self, value: &Value) -> Rc<Class> {
        value
            .as_object()
            .map_or_else(|| self.class(types::of(value)), |object| object.class.clone())
    }
}

impl Value {
    pub fn type_name(&self) -> &str {
        self.as_object().map_or(types::of(self).name, |object| &object.class.name)
    }

    pub fn is_instance(&self, def: &'static ClassDef) -> bool {
        match self {
            Value::Object(object) => object.class.inherits(def),
            _ => types::of(self).inherits(def),
        }
    }
}
