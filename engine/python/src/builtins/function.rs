//! The attributes of functions, methods and modules.

use crate::{Dict, Member, Res, Value, Vm, not_emulated};

pub(super) static FUNCTION: &[Member] = &[
    Member::getter("__name__", |_, value| match underlying(value) {
        Value::Function(function) => Ok(function.def.name.clone().into()),
        Value::Native(native) => Ok(native.name().into()),
        _ => Err(not_emulated("the name of this callable")),
    }),
    Member::getter("__qualname__", |_, value| {
        own(value, |function| function.qualified_name().into())
    }),
    Member::getter("__doc__", |_, value| {
        own(value, |function| Value::docstring(&function.def.body))
    }),
    Member::getter("__module__", |_, value| own(value, |_| "__main__".into())),
    Member::getter("__dict__", attributes),
    Member::getter("__defaults__", |_, value| {
        own(value, |function| {
            let pairs = function.def.params.iter().zip(&function.defaults);
            let positional = pairs.filter(|(param, _)| param.kind != crate::ParamKind::KeywordOnly);
            let defaults = Vec::from_iter(positional.filter_map(|(_, default)| default.clone()));
            (!defaults.is_empty()).then(|| Value::tuple(defaults)).into()
        })
    }),
];

pub(super) static METHOD: &[Member] = &[
    Member::getter("__func__", |_, value| Ok(underlying(value).clone())),
    Member::getter("__self__", |_, value| match value {
        Value::Method(method) => Ok(method.receiver.clone()),
        _ => Err(value.mismatch("a method")),
    }),
];

fn underlying(value: &Value) -> &Value {
    if let Value::Method(method) = value { &method.function } else { value }
}

fn own(value: &Value, read: fn(&crate::Function) -> Value) -> Res<Value> {
    match underlying(value) {
        Value::Function(function) => Ok(read(function)),
        _ => Err(not_emulated("the details of a library's function")),
    }
}

/// `__dict__`.
pub(super) fn attributes(_: &Vm, value: &Value) -> Res<Value> {
    let value = underlying(value);
    let is_listed = match value {
        Value::Object(object) => !object.class.is_partial() && object.class.unknown_base.is_none(),
        Value::Class(class) => class.def.is_none(),
        Value::Function(_) => true,
        Value::Native(_) | Value::Module(_) => false,
        _ => {
            let name = value.type_name();
            return Err(crate::attribute_error(format!(
                "'{name}' object has no attribute '__dict__'"
            )));
        }
    };
    Ok(Value::Dict(Dict::of_attributes(value.clone(), is_listed)))
}
