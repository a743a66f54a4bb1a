//! Writing and deleting attributes.

use std::rc::Rc;

use crate::{
    BoxFuture, Member, Object, Res, Value, Vm, attribute_error, not_emulated,
    values::{Descriptor, Found},
};

impl Vm {
    pub fn set_attr<'a>(
        &'a self,
        receiver: &'a Value,
        name: &'a str,
        value: Value,
    ) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            match receiver {
                Value::Object(object)
                    if object.class.overrides("__setattr__")
                        || object.class.find_own("__setattr__").is_some() =>
                {
                    drop(self.special(receiver, "__setattr__", [name.into(), value]).await?);
                }
                Value::Object(object) => self.store_attr(object, name, value).await?,
                Value::Unknown(_) => {}
                Value::OneOf(alternatives) => {
                    let mut fork = self.fork();
                    for alternative in alternatives.iter() {
                        fork.begin();
                        fork.end(self.set_attr(alternative, name, value.clone()).await)?;
                    }
                    fork.finish()?;
                }
                _ => receiver
                    .attributes()
                    .ok_or_else(|| self.missing(receiver, name))?
                    .set(self, name, value),
            }
            Ok(())
        })
    }

    /// `object.__setattr__`.
    pub(crate) async fn store_attr(
        &self,
        object: &Rc<Object>,
        name: &str,
        value: Value,
    ) -> Res<()> {
        let receiver = Value::Object(object.clone());
        match object.class.find(name) {
            _ if matches!(name, "__dict__" | "__class__") => {
                object.attrs.forget(self);
                Err(not_emulated(format!("assigning to `{name}`")))
            }
            Some(Found::Member(Member::Property(property))) => {
                property.set.ok_or_else(|| lacks(&receiver, name, "setter"))?(
                    self, &receiver, value,
                )
            }
            Some(Found::Value(held))
                if let Some(Descriptor::Property { set, .. }) = held.payload().as_deref() =>
            {
                if set.is_none() {
                    return Err(lacks(&receiver, name, "setter"));
                }
                self.call(set, [receiver, value]).await.map(drop)
            }
            Some(Found::Value(held)) if self.class_of(&held).has("__set__") => {
                self.special(&held, "__set__", [receiver, value]).await.map(drop)
            }
            None if !self.is_check() && object.class.lacks_slot(name) => {
                Err(self.missing(&receiver, name))
            }
            _ => {
                object.attrs.set(self, name, value);
                Ok(())
            }
        }
    }

    pub(crate) async fn delete_attr(&self, receiver: &Value, name: &str) -> Res<()> {
        let class = self.class_of(receiver);
        match class.find(name) {
            _ if class.overrides("__delattr__") => {
                self.special(receiver, "__delattr__", [name.into()]).await.map(drop)
            }
            Some(Found::Value(held))
                if let Some(Descriptor::Property { delete, .. }) = held.payload().as_deref() =>
            {
                if delete.is_none() {
                    return Err(lacks(receiver, name, "deleter"));
                }
                self.call(delete, [receiver.clone()]).await.map(drop)
            }
            _ => self.remove_attr(receiver, name),
        }
    }

    /// `object.__delattr__`.
    pub(crate) fn remove_attr(&self, receiver: &Value, name: &str) -> Res<()> {
        if receiver.is_unknown() {
            self.forget_data(receiver);
        } else if !receiver
            .attributes()
            .is_some_and(|names| names.remove(self, name) || names.is_open())
        {
            return Err(self.missing(receiver, name));
        }
        Ok(())
    }
}

fn lacks(receiver: &Value, name: &str, accessor: &str) -> crate::Signal {
    attribute_error(format!(
        "property '{name}' of '{}' object has no {accessor}",
        receiver.type_name()
    ))
}
