//! What the evaluator asks of the libraries and of the world around it.

use std::rc::Rc;

use tpulab_syntax::{
    Span,
    ast::{Handler, Module, Name},
};

use crate::{Call, ModuleDef, Object, Res, Traceback, Unknown, Value, Vm, not_emulated};

pub trait Console {
    fn stdout(&self, text: &str);
    fn stderr(&self, text: &str);
    /// Seconds since the Unix epoch.
    fn now(&self) -> f64;
    /// The files that a run starts with, by path.
    fn files(&self) -> Vec<(String, Rc<[u8]>)> {
        Vec::new()
    }
}

/// One of the program's own files, which another imports.
pub struct OwnFile {
    /// Dotted, as its `__name__` is.
    pub name: Name,
    pub code: Module,
}

/// The importable modules, and their view of what a check cannot follow.
pub trait Library {
    /// The module with this dotted name. Submodules that their parent lists need no entry.
    fn module(&self, vm: &Vm, name: &str) -> Option<&'static ModuleDef>;

    /// Whether the real module lacks `name` on this target, whatever its table declares.
    fn is_absent(&self, _vm: &Vm, _module: &str, _name: &str) -> bool {
        false
    }

    /// The file that `name`, with any leading dots, means in the import statement at `site`.
    fn own_file(&self, _name: &str, _site: Span) -> Option<Rc<OwnFile>> {
        None
    }

    /// A traceback's frames as Python prints them.
    fn frames(&self, _traceback: &Traceback) -> Vec<String> {
        Vec::new()
    }

    /// What an unbound name usually means in a pasted fragment.
    fn conventional(&self, _vm: &Vm, _name: &str) -> Option<Value> {
        None
    }

    /// The ambient state that results of unknown code remember in [`Unknown::made_in`].
    fn context(&self, _vm: &Vm) -> Option<Value> {
        None
    }

    /// A function that nothing calls is about to be checked, so the ambient state is unknown.
    fn forget_context(&self, _vm: &Vm) {}

    /// A context manager to stand in for an unknown one, which may change the ambient state.
    fn unknown_context_manager(&self, _vm: &Vm, _unknown: &Value) -> Option<Value> {
        None
    }

    /// Unknown code is being called. A value, if given, is the call's result.
    fn unknown_call(&self, _vm: &Vm, _callee: &Unknown, _call: &Call) -> Res<Option<Value>> {
        Ok(None)
    }

    /// One value that stands for two from different arms of a branch, if there is one.
    fn join(&self, _vm: &Vm, _first: &Value, _second: &Value) -> Option<Value> {
        None
    }

    /// The attribute `name` of `None` is wanted.
    fn none_attribute(&self, _vm: &Vm, _name: &str) -> Res<()> {
        Ok(())
    }

    fn exception_caught(&self, _vm: &Vm, _exception: &Object, _handler: &Handler) {}

    /// In a check, the expression or assignment target at `span` has this value.
    fn observe(&self, _vm: &Vm, _span: Span, _value: &Value) {}

    /// A notebook line, with its `%` or `!`.
    fn magic(&self, _vm: &Vm, line: &str) -> Res<()> {
        Err(not_emulated(format!("the notebook line `{line}`")))
    }
}
