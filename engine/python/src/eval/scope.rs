//! Resolves names.

use std::rc::Rc;

use tpulab_syntax::ast::FunctionDef;

use super::Evaluator;
use crate::{
    Class, Name, Namespace, Res, Signal, Value, builtins,
    exceptions::{NAME_ERROR, UNBOUND_LOCAL_ERROR},
};

pub(crate) struct Scope {
    pub(crate) kind: ScopeKind,
    pub(super) parent: Option<Rc<Scope>>,
    own: Namespace,
    /// The code is a library's, not the program's.
    pub(crate) is_composed: bool,
}

pub(crate) enum ScopeKind {
    Module,
    Function(Rc<FunctionDef>),
    Class(Rc<Class>),
    Comprehension,
}

impl Scope {
    pub(crate) fn new(kind: ScopeKind, parent: Option<Rc<Scope>>) -> Rc<Scope> {
        let is_composed = parent.as_ref().is_some_and(|parent| parent.is_composed);
        Rc::new(Scope { kind, parent, own: Namespace::default(), is_composed })
    }

    pub(super) fn composed() -> Rc<Scope> {
        let own = Namespace::default();
        Rc::new(Scope { kind: ScopeKind::Module, parent: None, own, is_composed: true })
    }

    pub(crate) fn variables(&self) -> &Namespace {
        if let ScopeKind::Class(class) = &self.kind { &class.attrs } else { &self.own }
    }

    pub(crate) fn chain(&self) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(self), |scope| scope.parent.as_deref())
    }

    /// What `__qualname__` puts before a name that is defined here.
    pub(crate) fn qualifier(&self) -> String {
        self.chain().fold(String::new(), |inner, scope| match &scope.kind {
            ScopeKind::Class(class) => format!("{}.{inner}", class.name),
            ScopeKind::Function(def) => format!("{}.<locals>.{inner}", def.name),
            _ => inner,
        })
    }

    pub(crate) fn module(&self) -> &Scope {
        self.chain().last().unwrap_or(self)
    }

    fn has_local(&self, name: &Name) -> bool {
        matches!(&self.kind, ScopeKind::Function(def) if def.bindings.locals.contains(name))
    }

    /// The scope that an assignment to `name` writes.
    pub(super) fn owner(&self, name: &Name) -> &Scope {
        let ScopeKind::Function(def) = &self.kind else { return self };
        if def.bindings.globals.contains(name) {
            self.module()
        } else if def.bindings.nonlocals.contains(name) {
            self.chain().skip(1).find(|scope| scope.has_local(name)).unwrap_or(self)
        } else {
            self
        }
    }

    /// The scope whose variable `name` is, if it is bound or must be.
    pub(crate) fn holder(&self, name: &Name) -> Option<&Scope> {
        for (distance, scope) in self.chain().enumerate() {
            match &scope.kind {
                ScopeKind::Class(_) if distance > 0 => {}
                ScopeKind::Function(def) if def.bindings.globals.contains(name) => break,
                _ if scope.variables().get(name).is_some() || scope.has_local(name) => {
                    return Some(scope);
                }
                _ => {}
            }
        }
        Some(self.module()).filter(|module| module.own.get(name).is_some())
    }
}

impl Evaluator {
    pub(super) fn load(&self, name: &Name) -> Res<Value> {
        let vm = &self.vm;
        let holder = self.scope.holder(name);
        if let Some(value) = holder.and_then(|scope| scope.variables().get(name)) {
            return Ok(value);
        }
        if holder.is_none()
            && let Some(builtin) = builtins::lookup(vm, name)?
        {
            return Ok(builtin);
        }
        if vm.is_check() {
            let conventional =
                holder.is_none().then(|| vm.library.conventional(vm, name)).flatten();
            return Ok(conventional
                .unwrap_or_else(|| vm.unknown_because(format!("`{name}` is not defined"))));
        }
        Err(match holder {
            Some(_) => Signal::Error(
                &UNBOUND_LOCAL_ERROR,
                format!(
                    "cannot access local variable '{name}' where it is not associated with a value"
                ),
            ),
            None => undefined(name),
        })
    }

    pub(super) fn store(&self, name: &Name, value: Value) {
        if let (Value::Object(object), false) = (&value, self.scope.is_composed) {
            object.first_name.get_or_init(|| name.clone());
        }
        self.scope.owner(name).variables().set(&self.vm, name, value);
    }

    pub(super) fn unbind(&self, name: &Name) -> Res<()> {
        let was_bound = self.scope.owner(name).variables().remove(&self.vm, name);
        if was_bound { Ok(()) } else { Err(undefined(name)) }
    }
}

fn undefined(name: &str) -> Signal {
    Signal::Error(&NAME_ERROR, format!("name '{name}' is not defined"))
}
