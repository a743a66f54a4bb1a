//! The classes of builtin values.

use super::{
    bytes, complex, descriptors, dict, function, generator, list, number, object, range,
    rare_methods, set, string, text,
};
use crate::{ClassDef, Member, Value};

const fn builtin(name: &'static str, members: &'static [&'static [Member]]) -> ClassDef {
    ClassDef::new("builtins", name, members)
}

pub static OBJECT: ClassDef = builtin("object", &[object::OBJECT]).complete();
pub static TYPE: ClassDef = builtin("type", &[object::TYPE]);
pub static SUPER: ClassDef = builtin("super", &[object::SUPER]).complete();
pub static PROPERTY: ClassDef = builtin("property", &[descriptors::PROPERTY]);
pub static CLASS_METHOD: ClassDef = builtin("classmethod", &[descriptors::CLASS_METHOD]);
pub static STATIC_METHOD: ClassDef = builtin("staticmethod", &[descriptors::STATIC_METHOD]);
pub static NONE: ClassDef = builtin("NoneType", &[]).complete();
pub static ELLIPSIS: ClassDef = builtin("ellipsis", &[]).complete();
pub static INT: ClassDef =
    builtin("int", &[number::INT, &[rare_methods::INT], number::INT_LACKING]).complete();
pub static BOOL: ClassDef = builtin("bool", &[number::BOOL]).extends(&INT).complete();
pub static FLOAT: ClassDef =
    builtin("float", &[number::FLOAT, &[rare_methods::FLOAT], number::FLOAT_LACKING]).complete();
pub static STR: ClassDef =
    builtin("str", &[text::METHODS, string::METHODS, &[rare_methods::STR], string::LACKING])
        .complete();
pub static BYTES: ClassDef =
    builtin("bytes", &[text::METHODS, bytes::METHODS, &[rare_methods::BYTES], bytes::LACKING])
        .complete();
pub static TUPLE: ClassDef = builtin("tuple", &[list::TUPLE, list::SEQUENCE]).complete();
pub static LIST: ClassDef = builtin("list", &[list::LIST, list::SEQUENCE]).complete();
pub static DICT: ClassDef = builtin("dict", &[dict::METHODS]).complete();
pub static SET: ClassDef = builtin("set", &[set::MUTABLE, set::QUERIES, set::OPERATORS]).complete();
pub static FROZEN_SET: ClassDef =
    builtin("frozenset", &[set::FROZEN, set::QUERIES, set::OPERATORS]).complete();
pub static RANGE: ClassDef = builtin("range", &[range::RANGE, list::SEQUENCE]).complete();
pub static SLICE: ClassDef = builtin("slice", &[range::SLICE]).complete();
pub static GENERATOR: ClassDef = builtin("generator", &[generator::METHODS]).complete();
pub static ITERATOR: ClassDef = builtin("iterator", &[]).complete();
pub(crate) static ZIP: ClassDef = builtin("zip", &[]).extends(&ITERATOR).complete();
pub(crate) static MAP: ClassDef = builtin("map", &[]).extends(&ITERATOR).complete();
pub(crate) static FILTER: ClassDef = builtin("filter", &[]).extends(&ITERATOR).complete();
pub(crate) static ENUMERATE: ClassDef = builtin("enumerate", &[]).extends(&ITERATOR).complete();
pub(crate) static LIST_ITERATOR: ClassDef =
    builtin("list_iterator", &[]).extends(&ITERATOR).complete();
pub(crate) static RANGE_ITERATOR: ClassDef =
    builtin("range_iterator", &[]).extends(&ITERATOR).complete();
pub static FUNCTION: ClassDef = builtin("function", &[function::FUNCTION]).complete();
pub static METHOD: ClassDef = builtin("method", &[function::METHOD, function::FUNCTION]).complete();
pub static COMPLEX: ClassDef =
    builtin("complex", &[&[Member::run_only(complex::METHODS)]]).complete();
pub static UNION: ClassDef = ClassDef::new("types", "UnionType", &[object::UNION]);
pub static MODULE: ClassDef = builtin("module", &[]);

pub(super) static ALL: &[Member] = &[
    Member::Class(&OBJECT),
    Member::Class(&TYPE),
    Member::Class(&SUPER),
    Member::Class(&PROPERTY),
    Member::Class(&CLASS_METHOD),
    Member::Class(&STATIC_METHOD),
    Member::Class(&INT),
    Member::Class(&BOOL),
    Member::Class(&FLOAT),
    Member::Class(&STR),
    Member::Class(&BYTES),
    Member::Class(&TUPLE),
    Member::Class(&LIST),
    Member::Class(&DICT),
    Member::Class(&SET),
    Member::Class(&FROZEN_SET),
    Member::Class(&RANGE),
    Member::Class(&SLICE),
    Member::run_only(&[Member::Class(&COMPLEX)]),
];

/// The class of a value that is not an `Object`.
pub(crate) fn of(value: &Value) -> &'static ClassDef {
    match value {
        Value::None => &NONE,
        Value::Ellipsis => &ELLIPSIS,
        Value::Bool(_) => &BOOL,
        Value::Int(_) | Value::BigInt(_) => &INT,
        Value::Float(_) => &FLOAT,
        Value::Str(_) => &STR,
        Value::Bytes(_) => &BYTES,
        Value::Tuple(_) => &TUPLE,
        Value::List(_) => &LIST,
        Value::Dict(_) => &DICT,
        Value::Set(_) => &SET,
        Value::Range(_) => &RANGE,
        Value::Slice(_) => &SLICE,
        Value::Iterator(_) if value.generator().is_some() => &GENERATOR,
        Value::Iterator(iterator) => iterator.class(),
        Value::Function(_) | Value::Native(_) => &FUNCTION,
        Value::Method(_) => &METHOD,
        Value::Class(_) => &TYPE,
        Value::Module(_) => &MODULE,
        Value::NotImplemented | Value::Object(_) | Value::Unknown(_) | Value::OneOf(_) => &OBJECT,
    }
}
