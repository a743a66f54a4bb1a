//! `tf.train.Example` and the messages in it, as Python objects whose fields are attributes.

use std::{fmt::Write, rc::Rc};

use tpulab_python::{
    Args, ClassDef, Dict, Member, Value, exceptions::EXCEPTION, float_repr, type_error,
};
use tpulab_tensor::{Array, DType};

use super::example::{self, Features};
use crate::{Out, Tf, kernel::int64s, raise, tf, tf_native};

pub(crate) static MESSAGES: &[Member] = &[
    Member::Class(&BYTES_LIST),
    Member::Class(&FLOAT_LIST),
    Member::Class(&INT64_LIST),
    Member::Class(&FEATURE),
    Member::Class(&FEATURES),
    Member::Class(&EXAMPLE),
];

const MODULE: &str = "tensorflow.core.example";

static DECODE_ERROR: ClassDef =
    ClassDef::new("google.protobuf.message", "DecodeError", &[]).extends(&EXCEPTION);

static LIST: &[Member] = &[tf!("__init__(self, *, value=None)", async new_list)];
static BYTES_LIST: ClassDef = ClassDef::new(MODULE, "BytesList", &[LIST, PRINTED]);
static FLOAT_LIST: ClassDef = ClassDef::new(MODULE, "FloatList", &[LIST, PRINTED]);
static INT64_LIST: ClassDef = ClassDef::new(MODULE, "Int64List", &[LIST, PRINTED]);

/// The fields of a feature, of which one is set.
static KINDS: [(&str, &ClassDef, DType); 3] = [
    ("bytes_list", &BYTES_LIST, DType::String),
    ("float_list", &FLOAT_LIST, DType::F32),
    ("int64_list", &INT64_LIST, DType::I64),
];

static PRINTED: &[Member] = &[tf!("__repr__(self)", |tf, args| Ok(text(tf, &args[0])?.into()))];

static FEATURE: ClassDef = ClassDef::new(
    MODULE,
    "Feature",
    &[
        PRINTED,
        &[
            tf!(
                "__init__(self, *, bytes_list=None, float_list=None, int64_list=None)",
                |tf, args| {
                    let mut values = None;
                    for (field, class, _) in
                        KINDS.iter().filter(|(field, ..)| !args[*field].is_none())
                    {
                        values = Some(list_values(tf, field_of_class(&args[*field], class)?)?);
                    }
                    fill_feature(tf, &args[0], values.as_ref()).map(Value::from)
                }
            ),
            tf!("WhichOneof(self, oneof_name)", |tf, args| Ok(feature_values(tf, &args[0])?
                .map(|values| kind_of(&values))
                .into())),
            tf!("HasField(self, field_name)", |tf, args| {
                Ok((feature_values(tf, &args[0])?.map(|values| kind_of(&values))
                    == args[1].as_str())
                .into())
            }),
            tf!("SerializeToString(self)", |tf, args| {
                Ok(Value::Bytes(
                    example::encode_feature(feature_values(tf, &args[0])?.as_ref())?.into(),
                ))
            }),
        ],
    ],
);

static FEATURES: ClassDef = ClassDef::new(
    MODULE,
    "Features",
    &[
        PRINTED,
        &[tf!("__init__(self, *, feature=None)", |tf, args| {
            let map = args.get::<Option<Dict>>("feature")?.unwrap_or_default().copy();
            args.object()?.attrs.set(&tf.vm, "feature", Value::Dict(map));
            features_of(tf, &args[0]).map(|_| Value::None)
        })],
    ],
);

static EXAMPLE: ClassDef = ClassDef::new(
    MODULE,
    "Example",
    &[
        PRINTED,
        &[
            tf!("__init__(self, *, features=None)", |tf, args| {
                let features = match &args["features"] {
                    Value::None => Features::new(),
                    given => features_of(tf, field_of_class(given, &FEATURES)?)?,
                };
                args.object()?.attrs.set(&tf.vm, "features", features_value(tf, &features)?);
                Ok(Value::None)
            }),
            tf!("SerializeToString(self, deterministic=None)", |tf, args| {
                let features = features_of(tf, &tf.vm.plain_attr(&args[0], "features")?)?;
                Ok(Value::Bytes(example::encode(&features)?.into()))
            }),
            tf!("ParseFromString(self, serialized)", |tf, args| {
                args.object()?.attrs.set(&tf.vm, "features", parsed(tf, &args[1])?);
                Ok(bytes(&args[1])?.len().into())
            }),
            Member::Static(tf_native!("FromString(serialized)", |tf, args| {
                Ok(tf.vm.object_with(&EXAMPLE, [("features", parsed(tf, &args[0])?)]))
            })),
        ],
    ],
);

fn field_of_class<'a>(value: &'a Value, class: &'static ClassDef) -> Out<&'a Value> {
    if value.is_instance(class) {
        return Ok(value);
    }
    let (wanted, found) = (class.name, value.type_name());
    Err(type_error(format!("Message must be initialized with a dict or a {wanted}, got {found}"))
        .into())
}

pub(crate) fn bytes(value: &Value) -> Out<Rc<[u8]>> {
    match value.scalar()? {
        Value::Bytes(bytes) => Ok(bytes),
        _ => Err(type_error(format!("expected bytes, {} found", value.type_name())).into()),
    }
}

fn parsed(tf: &Tf, serialized: &Value) -> Out<Value> {
    let features = example::decode(&bytes(serialized)?);
    features_value(tf, &features.ok_or_else(|| raise(&DECODE_ERROR, "Error parsing message"))?)
}

async fn new_list(tf: &Tf, args: &Args) -> Out<Value> {
    let items =
        if args["value"].is_none() { Vec::new() } else { tf.vm.collect(&args["value"]).await? };
    let attributes = &args.object()?.attrs;
    attributes.set(&tf.vm, "value", Value::list(items));
    attributes.set(&tf.vm, "value", python_list(tf, &list_values(tf, &args[0])?)?);
    Ok(Value::None)
}

fn python_list(tf: &Tf, values: &Array) -> Out<Value> {
    Ok(tpulab_numpy::to_python(&tf.vm, &tf.constant(values.clone()))?)
}

fn list_values(tf: &Tf, list: &Value) -> Out<Array> {
    let items: Vec<Value> = tf.vm.plain_attr(list, "value")?.to()?;
    let (shape, items) = ([items.len()], items.iter());
    if list.is_instance(&BYTES_LIST) {
        Ok(Array::from_strings(&shape, items.map(bytes).collect::<Out<_>>()?)?)
    } else if list.is_instance(&FLOAT_LIST) {
        Ok(Array::from_f64(DType::F32, &shape, items.map(Value::to).collect::<Result<_, _>>()?)?)
    } else {
        int64s(items.map(Value::to).collect::<Result<_, _>>()?)
    }
}

fn kind_of(values: &Array) -> &'static str {
    KINDS.iter().find(|(.., dtype)| *dtype == values.dtype()).map_or("", |(field, ..)| field)
}

fn fill_feature(tf: &Tf, feature: &Value, values: Option<&Array>) -> Out<()> {
    let Some(object) = feature.as_object() else { return Ok(()) };
    for (field, class, dtype) in KINDS {
        let own = values.filter(|values| values.dtype() == dtype);
        let list = own.map_or(Ok(Value::list([])), |values| python_list(tf, values))?;
        object.attrs.set(&tf.vm, field, tf.vm.object_with(class, [("value", list)]));
    }
    object.attrs.set(&tf.vm, "_kind", values.map(kind_of).into());
    Ok(())
}

/// The list that was given, or else one that has been appended to.
fn feature_values(tf: &Tf, feature: &Value) -> Out<Option<Array>> {
    let given = tf.vm.plain_attr(field_of_class(feature, &FEATURE)?, "_kind")?;
    for (field, ..) in KINDS {
        let values = list_values(tf, &tf.vm.plain_attr(feature, field)?)?;
        if values.element_count() > 0 || given.as_str() == Some(field) {
            return Ok(Some(values));
        }
    }
    Ok(None)
}

fn features_of(tf: &Tf, features: &Value) -> Out<Features> {
    let entries = tf.vm.plain_attr(features, "feature")?.to::<Dict>()?.entries()?;
    entries
        .iter()
        .map(|(name, feature)| {
            Ok((name.to::<Rc<str>>()?.to_string(), feature_values(tf, feature)?))
        })
        .collect()
}

fn features_value(tf: &Tf, features: &Features) -> Out<Value> {
    let map = Dict::default();
    for (name, values) in features {
        let feature = tf.vm.object_with(&FEATURE, []);
        fill_feature(tf, &feature, values.as_ref())?;
        map.insert(&tf.vm, name.as_str().into(), feature)?;
    }
    Ok(tf.vm.object_with(&FEATURES, [("feature", Value::Dict(map))]))
}

/// A message in the text format.
fn text(tf: &Tf, message: &Value) -> Out<String> {
    if message.is_instance(&EXAMPLE) {
        Ok(block("features", &text(tf, &tf.vm.plain_attr(message, "features")?)?))
    } else if message.is_instance(&FEATURES) {
        let entry = |(name, values): (&String, &Option<Array>)| {
            let value = block("value", &feature_text(values.as_ref())?);
            Ok(block("feature", &format!("key: {}\n{value}", quoted(name.as_bytes()))))
        };
        features_of(tf, message)?.iter().map(entry).collect()
    } else if message.is_instance(&FEATURE) {
        feature_text(feature_values(tf, message)?.as_ref())
    } else {
        list_text(&list_values(tf, message)?)
    }
}

fn block(name: &str, inside: &str) -> String {
    format!(
        "{name} {{\n{}}}\n",
        inside.lines().flat_map(|line| ["  ", line, "\n"]).collect::<String>()
    )
}

fn feature_text(values: Option<&Array>) -> Out<String> {
    values.map_or(Ok(String::new()), |values| Ok(block(kind_of(values), &list_text(values)?)))
}

fn list_text(values: &Array) -> Out<String> {
    let words: Vec<String> = match values.dtype() {
        DType::String => values.strings()?.iter().map(|text| quoted(text)).collect(),
        DType::F32 => {
            values.f32s()?.iter().map(|x| float_repr(*x).trim_end_matches(".0").into()).collect()
        }
        _ => values.i64s()?.iter().map(i64::to_string).collect(),
    };
    Ok(words.iter().flat_map(|word| ["value: ", word, "\n"]).collect())
}

/// With C's escapes.
pub(crate) fn quoted(text: &[u8]) -> String {
    let mut quoted = String::from('"');
    for &byte in text {
        _ = match byte {
            b'\n' | b'\r' | b'\t' | b' '..=b'~' => write!(quoted, "{}", byte.escape_ascii()),
            _ => write!(quoted, "\\{byte:03o}"),
        };
    }
    quoted + "\""
}
