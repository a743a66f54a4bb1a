//! Reading attributes, and calling special methods.

use super::lookup::{Lookup, Super};
use crate::{
    BoxFuture, Class, Res, Signal, Value, Vm, attribute_error, builtins::implicit_method,
    exceptions::ATTRIBUTE_ERROR, not_emulated,
};

/// Special names that a builtin value really lacks where tpulab finds none.
const SURELY_ABSENT: &str = "__len__ __iter__ __next__ __getitem__ __setitem__ __delitem__ \
    __contains__ __call__ __enter__ __exit__ __name__ __wrapped__ __array__ __copy__ __deepcopy__";
/// Special names that every real object has, and tpulab's lack.
const UNIVERSAL: &str = "__dir__ __format__ __ge__ __gt__ __le__ __lt__ __ne__ __reduce__ \
    __reduce_ex__ __getstate__ __sizeof__ __subclasshook__ __weakref__";

impl Vm {
    pub fn attr<'a>(&'a self, receiver: &'a Value, name: &'a str) -> BoxFuture<'a, Value> {
        Box::pin(async move {
            let Value::OneOf(alternatives) = receiver else {
                return self
                    .resolve(self.look_up_with_fallback(receiver, name)?, receiver, name)
                    .await;
            };
            let mut fork = self.fork();
            for alternative in alternatives.iter() {
                fork.begin();
                fork.end(self.or_unknown(self.attr(alternative, name).await, []))?;
            }
            fork.into_value()
        })
    }

    /// `object.__getattribute__`.
    pub(crate) async fn attr_without_fallback(&self, receiver: &Value, name: &str) -> Res<Value> {
        self.resolve(self.look_up(receiver, name)?, receiver, name).await
    }

    /// An attribute that can be read without running any of the program's code.
    pub fn plain_attr(&self, receiver: &Value, name: &str) -> Res<Value> {
        match self.look_up_with_fallback(receiver, name)? {
            Lookup::Value(value) => Ok(value),
            Lookup::Computed(..) => Err(not_emulated(format!("`{name}` as a property"))),
            Lookup::Missing => {
                self.implicit(receiver, name).ok_or_else(|| self.missing(receiver, name))
            }
        }
    }

    /// For `hasattr` and `getattr`. What the program's own subclass of a library's class lacks
    /// counts as absent, as it is nearly always the program's own attribute that is asked for.
    pub async fn optional_attr(&self, receiver: &Value, name: &str) -> Res<Option<Value>> {
        if self.expect_visible(receiver, name).is_err() {
            return Ok(None);
        }
        let class = if let Value::Class(class) = receiver {
            class.clone()
        } else {
            self.class_of(receiver)
        };
        let namespaces =
            || receiver.attributes().into_iter().chain(class.lineage().map(|class| &class.attrs));
        let is_doubtful = namespaces().any(|names| names.is_doubtful(name))
            && !namespaces().any(|names| names.get(name).is_some() && !names.is_doubtful(name));
        if receiver.is_unknown() || is_doubtful {
            return Err(Signal::Unknown);
        }
        if receiver.as_object().is_some()
            && class.def.is_none()
            && matches!(self.look_up_with_fallback(receiver, name)?, Lookup::Missing)
        {
            return Ok(self.implicit(receiver, name));
        }
        match self.attr(receiver, name).await {
            Err(signal) if signal.is(&ATTRIBUTE_ERROR) => Ok(None),
            // Unknown code may or may not have supplied it.
            Ok(Value::Unknown(_)) if namespaces().all(|names| names.get(name).is_none()) => {
                Err(Signal::Unknown)
            }
            found => found.map(Some),
        }
    }

    /// The attribute as `super(after, receiver)` finds it.
    pub(crate) async fn attr_after(
        &self,
        after: &Class,
        receiver: &Value,
        name: &str,
    ) -> Res<Value> {
        self.resolve(self.look_up_after(after, receiver, name)?, receiver, name).await
    }

    /// Calls a special method, if the receiver's class has it.
    pub async fn special(
        &self,
        receiver: &Value,
        name: &str,
        args: impl Into<Vec<Value>>,
    ) -> Res<Option<Value>> {
        match self.special_method(receiver, name)? {
            Some(method) => self.call(&method, args).await.map(Some),
            None => Ok(None),
        }
    }

    /// Calls the class method through which a class is subscripted, measured or iterated over.
    pub(super) async fn class_special(
        &self,
        value: &Value,
        name: &str,
        args: &[Value],
    ) -> Res<Option<Value>> {
        let Value::Class(class) = value else { return Ok(None) };
        if !class.has(name) {
            return Ok(None);
        }
        let method = self.attr(value, name).await?;
        let receiver = matches!(method, Value::Function(_)).then(|| value.clone());
        self.call(&method, Vec::from_iter(receiver.into_iter().chain(args.iter().cloned())))
            .await
            .map(Some)
    }

    fn look_up_with_fallback(&self, receiver: &Value, name: &str) -> Res<Lookup> {
        let found = self.look_up(receiver, name)?;
        if !matches!((&found, receiver), (Lookup::Missing, Value::Object(_)))
            || self.implicit(receiver, name).is_some()
        {
            return Ok(found);
        }
        let fallback = self.special_method(receiver, "__getattr__")?;
        Ok(fallback.map_or(found, |method| Lookup::Computed(method, vec![name.into()])))
    }

    async fn resolve(&self, lookup: Lookup, receiver: &Value, name: &str) -> Res<Value> {
        match lookup {
            Lookup::Value(value) => Ok(value),
            Lookup::Computed(method, args) => {
                let is_property = args.first().is_some_and(|first| first.same(receiver));
                match self.call(&method, args).await {
                    Err(signal)
                        if is_property
                            && signal.is(&ATTRIBUTE_ERROR)
                            && self.class_of(receiver).overrides("__getattr__") =>
                    {
                        self.special(receiver, "__getattr__", [name.into()]).await?.ok_or(signal)
                    }
                    result => result,
                }
            }
            Lookup::Missing => {
                self.implicit(receiver, name).ok_or_else(|| self.missing(receiver, name))
            }
        }
    }

    /// A special method of a builtin type that no table declares.
    fn implicit(&self, receiver: &Value, name: &str) -> Option<Value> {
        Some(match Super::behind(receiver) {
            Value::Class(class) => Value::Native(implicit_method(&class, name)?),
            instance => {
                let method = implicit_method(&self.class_of(&instance), name)?;
                Value::method(instance, Value::Native(method))
            }
        })
    }

    pub(super) fn missing(&self, receiver: &Value, name: &str) -> Signal {
        let receiver = Super::behind(receiver);
        let (class, subject) = match &receiver {
            Value::Class(class) => (class.clone(), format!("type object '{}'", class.name)),
            _ => (self.class_of(&receiver), format!("'{}' object", receiver.type_name())),
        };
        let is_listed = |names: &str| names.split(' ').any(|listed| listed == name);
        let is_builtin = class.lineage().filter(|class| class.def.is_some()).count() > 1;
        let may_exist = match &receiver {
            Value::Native(_) => !is_listed(SURELY_ABSENT),
            Value::Class(_) if name.starts_with("__") => !is_listed(SURELY_ABSENT),
            _ if is_builtin && name.starts_with("__") => !is_listed(SURELY_ABSENT),
            _ => is_listed(UNIVERSAL),
        };
        if may_exist || class.is_partial() {
            return not_emulated(format!("`{}.{name}`", class.name));
        }
        attribute_error(format!("{subject} has no attribute '{name}'"))
    }
}
