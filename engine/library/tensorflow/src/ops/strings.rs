//! `tf.strings`.

use tpulab_python::{Args, Member, ModuleDef, Value, composed};
use tpulab_tensor::{DType, Shape, Spec, Tensor};

use super::recorded::{each_as, recorded};
use crate::{Out, Tf, lost, op, ops};

pub(crate) static AS_STRING: &[Member] =
    recorded! { "as_string(input, *args, **kwargs)" => "AsString" text; };

pub(crate) static STRINGS: ModuleDef = ModuleDef {
    name: "tensorflow.strings",
    members: &[
        AS_STRING,
        &[
            op!("to_number(input, out_type='float32', name=None)", |tf, args| {
                Ok(tf.string_to_number(&tf.tensor(&args[0])?, tf.dtype(&args["out_type"])?)?)
            }),
            op!("length(input, ~unit='BYTE', name=None)", |tf, args| Ok(
                tf.string_length(&tf.tensor(&args[0])?)?
            )),
            composed!(crate::composed::STRINGS),
            composed!(crate::composed::STRINGS, "_Shared"),
            Member::CheckOnly(&[
                op!("join(inputs, separator='', name=None)", |tf, args| {
                    let parts = tf.tensor_list(&args[0])?;
                    let shape = parts
                        .iter()
                        .try_fold(Shape::scalar(), |shape, part| shape.broadcast(part.shape()));
                    tf.opaque_op(
                        "StringJoin",
                        &Vec::from_iter(&parts),
                        Spec::new(DType::String, shape.unwrap_or(Shape::Opaque)),
                    )
                }),
                ops!("split(input, sep=None, maxsplit=-1, name=None)", split),
            ]),
        ],
        recorded! {
            "lower(input, encoding='', name=None)" => "StringLower" text;
            "upper(input, encoding='', name=None)" => "StringUpper" text;
            "strip(input, name=None)" => "StringStrip" text;
            "regex_replace(input, pattern, rewrite, replace_global=True, name=None)"
                => "StaticRegexReplace" text;
            "regex_full_match(input, pattern, name=None)"
                => "StaticRegexFullMatch" |_, _, x| each_as(DType::Bool, x);
            "to_hash_bucket(input, num_buckets, name=None)"
                => "StringToHashBucket" |_, _, x| each_as(DType::I64, x);
            "to_hash_bucket_fast(input, num_buckets, name=None)"
                => "StringToHashBucketFast" |_, _, x| each_as(DType::I64, x);
            "substr(input, pos, len, unit='BYTE', name=None)" => "Substr" any_text;
            "reduce_join(inputs, *args, **kwargs)" => "ReduceJoin" any_text;
        },
    ],
};

fn text(_: &Tf, _: &Args, x: &Tensor) -> Out<Spec> {
    each_as(DType::String, x)
}

fn any_text(_: &Tf, _: &Args, _: &Tensor) -> Out<Spec> {
    Ok(Spec::new(DType::String, Shape::Opaque))
}

/// Only one string splits into a plain tensor; several give a ragged one.
fn split(tf: &Tf, args: &Args) -> Out<Value> {
    let text = tf.tensor(&args[0])?;
    let words = tf.opaque_op(
        "StringSplitV2",
        &[&text],
        Spec::new(DType::String, vec![tf.data_dependent()]),
    )?;
    if text.rank() == Some(0) { Ok(tf.wrap(words)) } else { Err(lost()) }
}
