//! Instances of classes, the program's and the libraries' alike.

use std::{
    any::Any,
    cell::{Cell, OnceCell},
    rc::Rc,
};

use tpulab_syntax::Span;

use crate::{Class, ClassDef, Name, Namespace, Res, Value, Vm, state::release};

/// The Rust state of a library's object. Whatever a program can change in it is a `Slot`.
pub trait Payload: Any {
    /// The number or string that the object stands for where Python wants one.
    fn scalar(&self) -> Option<Res<Value>> {
        None
    }

    /// The items that the object stands for where a native wants a sequence.
    fn sequence(&self, _vm: &Vm) -> Option<Res<Vec<Value>>> {
        None
    }

    /// The value that the object equals as a dict key, if not only itself.
    fn key(&self) -> Option<Res<Value>> {
        None
    }

    /// Unknown code has been handed the object.
    fn forget(&self, _vm: &Vm) {}
}

/// The payload of an instance of a subclass of a builtin type.
pub struct Wrapped(pub Value);

impl Payload for Wrapped {
    fn forget(&self, vm: &Vm) {
        vm.forget(&self.0);
    }
}

pub struct Object {
    pub class: Rc<Class>,
    pub attrs: Namespace,
    /// The expression that made it.
    pub made_at: Span,
    pub(crate) first_name: OnceCell<Name>,
    /// The equal object that stands for it as a dict key, if it has its own `__hash__`.
    pub(crate) key_identity: Cell<Option<*const ()>>,
    payload: OnceCell<Rc<dyn Payload>>,
}

impl Object {
    pub fn new(vm: &Vm, class: Rc<Class>) -> Rc<Object> {
        let (first_name, payload) = (OnceCell::new(), OnceCell::new());
        Rc::new(Object {
            class,
            attrs: Namespace::default(),
            made_at: vm.site(),
            key_identity: Cell::new(None),
            first_name,
            payload,
        })
    }

    /// The first variable that held the object, for findings to speak in the program's names.
    pub fn first_name(&self) -> Option<&Name> {
        self.first_name.get()
    }

    /// Gives the object its Rust state. A second `__init__` keeps the first one's.
    pub fn attach(&self, payload: impl Payload) {
        self.payload.get_or_init(|| Rc::new(payload));
    }

    pub fn payload<T: Payload>(&self) -> Option<Rc<T>> {
        let payload: Rc<dyn Any> = self.payload.get()?.clone();
        payload.downcast().ok()
    }

    pub fn payload_ref<T: Payload>(&self) -> Option<&T> {
        let payload: &dyn Any = self.any_payload()?;
        payload.downcast_ref()
    }

    pub fn any_payload(&self) -> Option<&dyn Payload> {
        self.payload.get().map(Rc::as_ref)
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        release(self.payload.take());
    }
}

impl Vm {
    /// A new instance of a library's class, without calling `__init__`.
    pub fn object(&self, class: &'static ClassDef, payload: impl Payload) -> Value {
        let object = Object::new(self, self.class(class));
        object.attach(payload);
        Value::Object(object)
    }

    /// A new instance of a library's class that is nothing but its attributes.
    pub fn object_with<const N: usize>(
        &self,
        class: &'static ClassDef,
        attributes: [(&str, Value); N],
    ) -> Value {
        let object = Object::new(self, self.class(class));
        attributes.into_iter().for_each(|(name, value)| object.attrs.define(name.into(), value));
        Value::Object(object)
    }
}
