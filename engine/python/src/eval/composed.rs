//! Library members that merely compose others, and so are written in Python. Only a run sees them.
//!
//! Their frames are hidden: a traceback, and the origin of a dtype, name the program's own line.
//! An argument that a function does not declare is "not emulated", not a `TypeError`. Two names
//! need no import: `lacks(what)` stops the run, and a class that extends `Partial` says so too for
//! an attribute that it does not have.

use std::{
    cell::RefCell,
    pin::pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use rustc_hash::FxHashMap;

use super::{Evaluator, Frame, Scope};
use crate::{ClassDef, Native, Res, Value, Vm, native, not_emulated};

/// A Python file, which is parsed and executed when one of its members is first wanted.
pub struct Source(pub &'static str);

/// What a file defines, apart from names that start with a single underscore.
#[derive(Clone, Copy)]
pub struct Composed {
    pub source: &'static Source,
    /// The class whose body holds the members; the top level if empty.
    pub section: &'static str,
}

#[derive(Default)]
struct Loaded(RefCell<FxHashMap<*const Source, Rc<Scope>>>);

thread_local! {
    static FALLBACKS: RefCell<FxHashMap<*const Native, Composed>> = RefCell::default();
}

static PARTIAL: ClassDef = ClassDef::new("builtins", "Partial", &[]);
static LACKS: Native =
    native!("lacks(what)", |_, args| Err(not_emulated(args.get::<Rc<str>>("what")?.to_string())));

/// The name that `line` binds, if it is a `def`, a `class` or an assignment with no indentation.
fn bound_by(line: &str) -> Option<&str> {
    let defined = line.strip_prefix("def ").or_else(|| line.strip_prefix("class "));
    let name = match defined {
        Some(rest) => rest.split(['(', ':']).next()?,
        None => line.split_once(" = ")?.0,
    };
    name.chars().all(|letter| letter.is_alphanumeric() || letter == '_').then_some(name)
}

impl Composed {
    pub fn names(self) -> Vec<&'static str> {
        let (mut names, mut section) = (Vec::new(), "");
        for line in self.source.0.lines() {
            if let Some(name) = bound_by(line) {
                section = name;
                names.extend(self.section.is_empty().then_some(name));
            } else if section == self.section {
                names.extend(line.strip_prefix("    ").and_then(bound_by));
            }
        }
        names.retain(|name| !name.starts_with('_') || name.ends_with("__"));
        names
    }

    /// Makes its function of the same name take the calls that `native` does not emulate.
    pub(crate) fn back(self, native: &'static Native) {
        FALLBACKS.with_borrow_mut(|all| all.insert(native, self));
    }

    pub(crate) fn behind(native: &'static Native) -> Option<Composed> {
        FALLBACKS.with_borrow(|all| all.get(&std::ptr::from_ref(native)).copied())
    }

    pub fn get(self, vm: &Vm, name: &str) -> Res<Value> {
        let missing = || not_emulated(format!("`{name}`"));
        if vm.is_check() {
            return Err(missing());
        }
        let scope = vm.load_source(self.source)?;
        match scope.variables().get(self.section) {
            Some(Value::Class(class)) => class.attrs.get(name),
            _ => scope.variables().get(name),
        }
        .ok_or_else(missing)
    }
}

impl Vm {
    fn load_source(&self, source: &'static Source) -> Res<Rc<Scope>> {
        let loaded = self.extension(Loaded::default);
        if let Some(scope) = loaded.0.borrow().get(&std::ptr::from_ref(source)) {
            return Ok(scope.clone());
        }
        let code = tpulab_syntax::parse(source.0);
        debug_assert!(code.errors.is_empty(), "{:?}", code.errors);
        let scope = Scope::composed();
        scope.variables().define("lacks".into(), Value::Native(&LACKS));
        scope.variables().define("Partial".into(), Value::Class(self.class(&PARTIAL)));
        loaded.0.borrow_mut().insert(source, scope.clone());
        let frame = Rc::new(Frame::default());
        let evaluator = Evaluator { vm: self.clone(), frame, scope: scope.clone() };
        // Definitions never suspend, so one poll finishes them.
        let body = pin!(self.trampoline.drive(evaluator.block(&code.body)));
        match body.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => result.map(|_| scope),
            Poll::Pending => Err(not_emulated("a library file that waits as it loads")),
        }
    }
}
