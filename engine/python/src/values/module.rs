//! Modules.

use std::rc::Rc;

use crate::{
    ModuleDef, Name, Namespace, Res, Signal, Value, Vm, attribute_error,
    eval::{Scope, ScopeKind},
    native::Table,
    not_emulated,
};

pub struct Module {
    pub name: Name,
    pub(crate) scope: Rc<Scope>,
    /// What a library declares; `None` for one of the program's own files.
    table: Option<Rc<Table>>,
}

impl Module {
    /// A module for one of the program's own files, before its code has run.
    pub(crate) fn own(name: Name) -> Module {
        let module = Module { name, scope: Scope::new(ScopeKind::Module, None), table: None };
        module.attrs().define("__name__".into(), module.name.clone().into());
        module
    }

    /// A real module of which tpulab has nothing.
    pub(crate) fn lacking(name: Name) -> Module {
        Module { table: Some(Table::of(&[], false)), ..Module::own(name) }
    }

    /// A view of the variables of a file that is running.
    pub(crate) fn over(scope: Rc<Scope>) -> Module {
        Module { name: "__main__".into(), scope, table: None }
    }

    pub fn attrs(&self) -> &Namespace {
        self.scope.variables()
    }

    /// An attribute, if tpulab models it.
    pub fn get(&self, vm: &Vm, name: &str) -> Res<Option<Value>> {
        let bound = self.attrs().get(name);
        let (None, Some(table)) = (&bound, &self.table) else { return Ok(bound) };
        let value = match table.get(name) {
            Some(crate::Member::Composed(composed)) => composed.get(vm, name)?,
            Some(member) => vm.journal.before_all_branches(|| member.value(vm))?,
            None if name == "__name__" => self.name.clone().into(),
            None => match vm.library.module(vm, &format!("{}.{name}", self.name)) {
                Some(def) => vm.module(def),
                None => return Ok(None),
            },
        };
        // Left unbound, so that `hides` can tell it from what the program has set.
        if !self.hides(vm, name) {
            self.attrs().define(name.into(), value.clone());
        }
        Ok(Some(value))
    }

    pub(crate) fn require(&self, vm: &Vm, name: &str) -> Res<Value> {
        self.get(vm, name)?.ok_or_else(|| match self.table.is_some() || vm.is_check() {
            true => not_emulated(format!("`{}.{name}`", self.name)),
            false => self.no_attribute(name),
        })
    }

    /// Whether a run keeps `name` from the program, as the real module lacks it. The libraries'
    /// own code still sees it.
    pub(crate) fn hides(&self, vm: &Vm, name: &str) -> bool {
        !vm.is_check()
            && self.table.is_some()
            && self.attrs().get(name).is_none()
            && vm.library.is_absent(vm, &self.name, name)
    }

    fn no_attribute(&self, name: &str) -> Signal {
        attribute_error(format!("module '{}' has no attribute '{name}'", self.name))
    }

    /// The names that `import *` takes.
    pub(crate) fn public_names(&self) -> Vec<Name> {
        let listed = self.attrs().get("__all__").and_then(|all| all.to::<Vec<Name>>().ok());
        listed.unwrap_or_else(|| {
            let mut names: Vec<Name> = match &self.table {
                Some(table) => table.names().map(Name::from).collect(),
                None => self.attrs().entries().into_iter().map(|(name, _)| name).collect(),
            };
            names.retain(|name| !name.starts_with('_'));
            names
        })
    }
}

impl Vm {
    /// Raises if `receiver` is a module that hides `name` from the program.
    pub(crate) fn expect_visible(&self, receiver: &Value, name: &str) -> Res<()> {
        match receiver {
            Value::Module(module) if module.hides(self, name) => Err(module.no_attribute(name)),
            _ => Ok(()),
        }
    }

    /// This evaluation's module for a library's declaration.
    pub fn module(&self, def: &'static ModuleDef) -> Value {
        let mut modules = self.modules.borrow_mut();
        let module = modules.entry(def).or_insert_with(|| {
            let scope = self.journal.before_all_branches(|| Scope::new(ScopeKind::Module, None));
            Rc::new(Module {
                name: def.name.into(),
                scope,
                table: Some(Table::of(def.members, self.is_check())),
            })
        });
        Value::Module(module.clone())
    }
}
