//! `string`'s alphabets.

use tpulab_python::{Member, ModuleDef, Res, Source, Value, composed};

static SOURCE: Source = Source(include_str!("composed/string.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "string",
    members: &[&[
        Member::Constant("ascii_lowercase", |_| alphabet(char::is_ascii_lowercase)),
        Member::Constant("ascii_uppercase", |_| alphabet(char::is_ascii_uppercase)),
        Member::Constant("ascii_letters", |_| {
            Ok(String::from_iter(('a'..='z').chain('A'..='Z')).into())
        }),
        Member::Constant("digits", |_| alphabet(char::is_ascii_digit)),
        Member::Constant("hexdigits", |_| Ok("0123456789abcdefABCDEF".into())),
        Member::Constant("punctuation", |_| alphabet(char::is_ascii_punctuation)),
        Member::run_only(&[
            Member::Constant("octdigits", |_| Ok("01234567".into())),
            Member::Constant("printable", |_| {
                let marks = ('!'..='~').filter(char::is_ascii_punctuation);
                let all = ('0'..='9').chain('a'..='z').chain('A'..='Z').chain(marks);
                Ok((String::from_iter(all) + " \t\n\r\x0b\x0c").into())
            }),
        ]),
        composed!(SOURCE),
        Member::Constant("whitespace", |_| Ok(" \t\n\r\x0b\x0c".into())),
    ]],
};

fn alphabet(includes: fn(&char) -> bool) -> Res<Value> {
    Ok(String::from_iter(('!'..='~').filter(includes)).into())
}
