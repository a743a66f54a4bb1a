//! Finds an attribute along a class's lineage and binds it, without running any Python.

use std::rc::Rc;

use crate::{
    Class, Member, Object, Payload, Res, Signal, Unknown, Value, Vm, types,
    values::{Descriptor, Found},
};

/// The payload of what `super()` returns.
pub(crate) struct Super {
    pub(crate) after: Rc<Class>,
    pub(crate) receiver: Value,
}

impl Payload for Super {}

impl Super {
    /// The object that a `super()` stands for, or else `value`.
    pub(super) fn behind(value: &Value) -> Value {
        value.payload::<Super>().map_or_else(|| value.clone(), |proxy| proxy.receiver.clone())
    }
}

pub(super) enum Lookup {
    Value(Value),
    /// The attribute is what this method returns for these arguments.
    Computed(Value, Vec<Value>),
    Missing,
}

impl Vm {
    /// A special method, which is looked up on the class alone.
    pub(crate) fn special_method(&self, receiver: &Value, name: &str) -> Res<Option<Value>> {
        if receiver.is_unknown() {
            return Err(Signal::Unknown);
        }
        let class = self.class_of(receiver);
        let is_open = receiver.as_object().is_some_and(|object| object.attrs.is_open());
        match self.look_up_in(class.lineage(), &class, receiver, name)? {
            Lookup::Value(method) => Ok(Some(method)),
            // A decorator has made a descriptor of it.
            Lookup::Computed(get, arguments) => self.run_now(self.call(&get, arguments)).map(Some),
            _ if is_open && class.is_partial() => Err(Signal::Unknown),
            _ => Ok(None),
        }
    }

    pub(super) fn look_up(&self, receiver: &Value, name: &str) -> Res<Lookup> {
        let own = match receiver {
            Value::Unknown(unknown) => return Ok(Lookup::Value(attribute_of(unknown, name))),
            Value::OneOf(_) => return Err(Signal::Unknown),
            Value::Module(module) => return module.require(self, name).map(Lookup::Value),
            Value::Class(class) => match self.look_up_in(class.lineage(), class, receiver, name)? {
                Lookup::Missing => None,
                found => return Ok(found),
            },
            Value::Object(object) if let Some(proxy) = object.payload_ref::<Super>() => {
                return self.look_up_after(&proxy.after, &proxy.receiver, name);
            }
            Value::Method(method) => method.function.attributes(),
            _ => receiver.attributes(),
        };
        let held = own.and_then(|names| names.get(name)).filter(|_| !is_managed(receiver, name));
        if let Some(value) =
            held.clone().filter(|_| own.is_some_and(|names| !names.is_doubtful(name)))
        {
            return Ok(Lookup::Value(value));
        }
        let class = self.class_of(receiver);
        let is_open = receiver.attributes().is_some_and(|names| names.is_open());
        Ok(match (self.look_up_in(class.lineage(), &class, receiver, name)?, held) {
            (Lookup::Missing, None) if is_open => {
                Lookup::Value(attribute_of_value(&self.unknown(), name))
            }
            // Unknown code may have hidden the class's data, but hardly its methods.
            (Lookup::Value(value), None)
                if is_open && value.address().is_none() && class.overrides(name) =>
            {
                Lookup::Value(self.unknown())
            }
            (found, None) => found,
            (Lookup::Missing, Some(held)) if !class.has("__getattr__") => Lookup::Value(held),
            (Lookup::Value(inherited), Some(held)) => {
                Lookup::Value(self.join(vec![held, inherited]))
            }
            (_, Some(_)) => Lookup::Value(self.unknown()),
        })
    }

    pub(super) fn look_up_after(&self, after: &Class, receiver: &Value, name: &str) -> Res<Lookup> {
        let class = if let Value::Class(class) = receiver {
            class.clone()
        } else {
            self.class_of(receiver)
        };
        let later = class.lineage().skip_while(|ancestor| !std::ptr::eq(*ancestor, after)).skip(1);
        self.look_up_in(later, &class, receiver, name)
    }

    /// Searches `lineage`, which is all or the end of that of `class`. `receiver` is `class`
    /// itself or an instance of it.
    fn look_up_in<'a>(
        &self,
        lineage: impl Iterator<Item = &'a Class>,
        class: &Rc<Class>,
        receiver: &Value,
        name: &str,
    ) -> Res<Lookup> {
        let instance = Some(receiver)
            .filter(|receiver| !matches!(receiver, Value::Class(own) if Rc::ptr_eq(own, class)));
        // An unknown base comes before `object`.
        let is_hidden = |ancestor: &Class| {
            class.unknown_base.is_some()
                && !matches!(name, "__new__" | "__class__" | "__dict__")
                && ancestor.def.is_some_and(|def| std::ptr::eq(def, &types::OBJECT))
        };
        let mut found = lineage
            .filter(|ancestor| !is_hidden(ancestor))
            .filter_map(|ancestor| Some((ancestor, ancestor.find_own(name)?)));
        match (found.next(), &class.unknown_base) {
            (Some((owner, _)), _) if owner.attrs.is_doubtful(name) && found.next().is_some() => {
                Ok(Lookup::Value(self.unknown()))
            }
            (Some((_, Found::Member(Member::Property(_)))), _) if instance.is_none() => {
                Ok(Lookup::Missing)
            }
            (Some((_, Found::Member(Member::Composed(composed)))), _) => {
                self.bind_found(Found::Value(composed.get(self, name)?), class, instance)
            }
            (Some((_, found)), _) => self.bind_found(found, class, instance),
            (None, Some(base)) if !matches!(name, "__name__" | "__setattr__") => {
                Ok(Lookup::Value(attribute_of_value(base, name)))
            }
            (None, _)
                if !name.starts_with("__")
                    && class.lineage().any(|class| class.attrs.is_open()) =>
            {
                Ok(Lookup::Value(attribute_of_value(&self.unknown(), name)))
            }
            (None, _) => Ok(Lookup::Missing),
        }
    }

    fn bind_found(&self, found: Found, class: &Rc<Class>, instance: Option<&Value>) -> Res<Lookup> {
        let bind = |function: Value| match instance {
            Some(instance) => Value::method(instance.clone(), function),
            None => function,
        };
        let owner = || Value::Class(class.clone());
        let value = match (found, instance) {
            (Found::Member(Member::Function(native)), _) => bind(Value::Native(native)),
            (Found::Member(Member::ClassMethod(native)), _) => {
                Value::method(owner(), Value::Native(native))
            }
            (Found::Member(Member::Property(property)), Some(instance)) => {
                (property.get)(self, instance)?
            }
            (Found::Member(Member::Computed(native)), Some(instance)) => {
                return Ok(Lookup::Computed(Value::Native(native), vec![instance.clone()]));
            }
            (Found::Member(member), _) => member.value(self)?,
            (Found::Value(function), _) if binds(&function) => bind(function),
            (Found::Value(Value::OneOf(alternatives)), _) => {
                let each = alternatives.iter().map(|one| {
                    match self.bind_found(Found::Value(one.clone()), class, instance)? {
                        Lookup::Value(value) => Ok(value),
                        _ => Ok(self.unknown()),
                    }
                });
                self.join(each.collect::<Res<_>>()?)
            }
            (Found::Value(value), _) => {
                match (value.payload::<Descriptor>().as_deref(), instance) {
                    (Some(Descriptor::Static(function)), _) => function.clone(),
                    (Some(Descriptor::Class(function)), _) => {
                        Value::method(owner(), function.clone())
                    }
                    (Some(Descriptor::Property { get, .. }), Some(instance)) => {
                        return Ok(Lookup::Computed(get.clone(), vec![instance.clone()]));
                    }
                    (None, _)
                        if value.as_object().is_some_and(|object| {
                            object.class.overrides("__get__")
                                || instance.is_some() && object.class.has("__get__")
                        }) =>
                    {
                        let get = self.special_method(&value, "__get__")?.unwrap_or_default();
                        return Ok(Lookup::Computed(get, vec![instance.cloned().into(), owner()]));
                    }
                    _ => value,
                }
            }
        };
        Ok(Lookup::Value(value))
    }
}

/// Whether a descriptor of the program's comes before the instance's own attribute.
fn is_managed(receiver: &Value, name: &str) -> bool {
    let manages =
        |held: &Object| held.class.overrides("__set__") && held.class.overrides("__get__");
    receiver.as_object().is_some_and(|object| {
        let mut own_classes = object.class.lineage().take_while(|class| class.def.is_none());
        matches!(own_classes.find_map(|class| class.attrs.get(name)), Some(Value::Object(held)) if manages(&held))
    })
}

/// Whether a class attribute is a method. A native is if it was declared as one.
fn binds(value: &Value) -> bool {
    match value {
        Value::Native(native) => native.signature.contains("(self"),
        _ => matches!(value, Value::Function(_)),
    }
}

fn attribute_of(unknown: &Unknown, name: &str) -> Value {
    Value::Unknown(Rc::new(Unknown {
        attribute: Some(name.into()),
        is_text: false,
        holds: Vec::new(),
        ..unknown.clone()
    }))
}

fn attribute_of_value(value: &Value, name: &str) -> Value {
    attribute_of(&Unknown { cause: value.cause(), ..Unknown::default() }, name)
}
