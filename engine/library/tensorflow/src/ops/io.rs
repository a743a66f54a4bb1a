//! `tf.io`: parsing and decoding.

use tpulab_python::{Args, ClassDef, Dict, Member, ModuleDef, Value};
use tpulab_tensor::{Shape, Spec, Tensor};

use super::{image, parsing, recorded::extended};
use crate::{Out, Tf, tf};

pub(crate) static IO: ModuleDef = ModuleDef {
    name: "tensorflow.io",
    members: &[
        image::CODECS,
        super::pictures::CODECS,
        crate::files::OF_IO,
        &[
            Member::Class(&FIXED_LENGTH),
            Member::Class(&SEQUENCE),
            Member::Class(&VARIABLE_LENGTH),
            tf!("parse_single_example(serialized, features, example_names=None, name=None)", parse),
            tf!("parse_example(serialized, features, example_names=None, name=None)", parse),
        ],
        parsing::DECODERS,
        &[Member::run_only(&[tf!(
            "decode_csv(records, record_defaults, field_delim=',', use_quote_delim=True, \
             na_value='', select_cols=None, name=None)",
            super::csv::decode_csv
        )])],
    ],
};

macro_rules! features {
    ($($class:ident $name:literal $parameters:literal;)*) => {$(
        pub(super) static $class: ClassDef = ClassDef::new("tensorflow.io", $name, &[&[
            tf!(concat!("__init__(self, ", $parameters, ")"), store_arguments),
        ]]);
    )*};
}

features! {
    FIXED_LENGTH "FixedLenFeature" "shape, dtype, default_value=None";
    SEQUENCE "FixedLenSequenceFeature" "shape, dtype, allow_missing=False, default_value=None";
    VARIABLE_LENGTH "VarLenFeature" "dtype";
}

/// The `__init__` of a class whose arguments simply become its attributes.
pub fn store_arguments(tf: &Tf, args: &Args) -> Out<Value> {
    let object = args.object()?;
    args.named().skip(1).for_each(|(name, value)| object.attrs.set(&tf.vm, name, value.clone()));
    Ok(Value::None)
}

fn parse(tf: &Tf, args: &Args) -> Out<Value> {
    let serialized = tf.tensor(&args["serialized"])?;
    let batch =
        if args.callee() == "parse_example" { serialized.shape().clone() } else { Shape::scalar() };
    let mut features = args.get::<Dict>("features")?.entries()?;
    features.sort_by(|(a, _), (b, _)| a.as_str().cmp(&b.as_str()));
    let parsed = Dict::default();
    if !tf.is_check() {
        return parsing::parse_examples(tf, &serialized, &batch, &features);
    }
    for (name, feature) in features {
        let value = parse_feature(tf, &serialized, &batch, &feature).map(|tensor| tf.wrap(tensor));
        parsed.insert(&tf.vm, name, tf.vm.or_unknown(tf.settle(value), [&feature])?)?;
    }
    Ok(Value::Dict(parsed))
}

fn parse_feature(tf: &Tf, serialized: &Tensor, batch: &Shape, feature: &Value) -> Out<Tensor> {
    let steps = match feature {
        _ if feature.is_instance(&FIXED_LENGTH) => vec![],
        _ if feature.is_instance(&SEQUENCE) => vec![tf.data_dependent()],
        _ => return Err(crate::lacks("a sparse or ragged feature")),
    };
    let [shape, dtype] = ["shape", "dtype"].map(|name| tf.vm.plain_attr(feature, name));
    let shape = tf
        .static_shape(&shape?)?
        .dims()
        .map_or(Shape::Opaque, |dims| extended(batch, &[&steps, dims].concat()));
    // The feature's declaration is where its dtype was chosen.
    let declared = feature.as_object().map_or(tf.span(), |object| object.made_at);
    tf.at(declared).opaque_op(
        "ParseExampleV2",
        &[serialized],
        Spec::new(tf.dtype_if_known(&dtype?)?, shape),
    )
}
