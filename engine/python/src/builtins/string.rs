//! The methods that only `str` has.

use std::rc::Rc;

use super::{codecs, construct, text::is_space};
use crate::{Args, Call, Dict, Member, Res, Value, Vm, format, function, native, value_error};

pub(super) static METHODS: &[Member] = &[
    Member::Static(native!("__new__(cls, object='', encoding=None, errors='strict')", async new)),
    function!("format(self, *args, **kwargs)", async fill),
    function!("format_map(self, mapping)", async fill_from_mapping),
    function!("__mod__(self, values)", async percent),
    function!("encode(self, encoding='utf-8', errors='strict')", |vm, args| {
        codecs::encode(vm, &args[0], &args[1], &args[2])
    }),
    function!("capitalize(self)", |vm, args| recase(vm, args, |previous, _| previous.is_none())),
    function!("title(self)", |vm, args| recase(vm, args, |previous, _| !previous
        .is_some_and(is_cased))),
    function!("swapcase(self)", |vm, args| recase(vm, args, |_, character| character
        .is_lowercase())),
    function!("casefold(self)", |vm, args| {
        Ok(receiver(vm, args)?
            .to_uppercase()
            .chars()
            .flat_map(char::to_lowercase)
            .collect::<String>()
            .into())
    }),
    function!("isalpha(self)", |vm, args| consists_of(vm, args, char::is_alphabetic)),
    function!("isalnum(self)", |vm, args| consists_of(vm, args, char::is_alphanumeric)),
    function!("isnumeric(self)", |vm, args| consists_of(vm, args, char::is_numeric)),
    function!("isspace(self)", |vm, args| consists_of(vm, args, is_space)),
    function!("isdigit(self)", is_digits),
    function!("isdecimal(self)", is_digits),
    function!("isascii(self)", |vm, args| Ok(receiver(vm, args)?.is_ascii().into())),
    function!("islower(self)", |vm, args| has_case(vm, args, char::is_lowercase)),
    function!("isupper(self)", |vm, args| has_case(vm, args, char::is_uppercase)),
    function!("isidentifier(self)", |vm, args| {
        let text = receiver(vm, args)?;
        let is_word = text.chars().all(|character| character.is_alphanumeric() || character == '_');
        Ok((is_word && text.starts_with(|first: char| !first.is_numeric())).into())
    }),
    Member::Static(native!("maketrans(x, y=None, z='')", translation_table)),
    function!("translate(self, table)", translate),
];

pub(super) static LACKING: &[Member] = lacking!("expandtabs" "isprintable" "istitle");

fn receiver(vm: &Vm, args: &Args) -> Res<Rc<str>> {
    let text: Rc<str> = args[0].to()?;
    vm.spend(text.len() as u64 / 16)?;
    Ok(text)
}

async fn new(vm: &Vm, args: &Args) -> Res<Value> {
    let text = match &args["encoding"] {
        Value::None => vm.str(&args["object"]).await?.into(),
        encoding => codecs::decode(vm, &args["object"], encoding, &args["errors"])?,
    };
    construct(vm, &args[0], text)
}

async fn fill(vm: &Vm, args: &Args) -> Res<Value> {
    format::fill_template(vm, &receiver(vm, args)?, &args.extra).await.map(Value::from)
}

async fn fill_from_mapping(vm: &Vm, args: &Args) -> Res<Value> {
    if args[1].as_object().is_some_and(|object| object.class.has("__missing__")) {
        return Err(crate::not_emulated("`str.format_map` with `__missing__`"));
    }
    let entries = vm.mapping_entries(&args[1]).await?.into_iter();
    let keywords = entries.filter_map(|(key, value)| Some((key.as_str()?.into(), value))).collect();
    let call = Call { keywords, ..Call::default() };
    format::fill_template(vm, &receiver(vm, args)?, &call).await.map(Value::from)
}

async fn percent(vm: &Vm, args: &Args) -> Res<Value> {
    format::percent(vm, &receiver(vm, args)?, &args[1]).await.map(Value::from)
}

fn is_cased(character: char) -> bool {
    character.is_lowercase() || character.is_uppercase()
}

/// `is_raised` sees the previous character and the present one.
fn recase(vm: &Vm, args: &Args, is_raised: fn(Option<char>, char) -> bool) -> Res<Value> {
    let (mut text, mut previous) = (String::new(), None);
    for character in receiver(vm, args)?.chars() {
        if is_raised(previous.replace(character), character) {
            text.extend(character.to_uppercase());
        } else {
            text.extend(character.to_lowercase());
        }
    }
    Ok(text.into())
}

fn consists_of(vm: &Vm, args: &Args, class: fn(char) -> bool) -> Res<Value> {
    let text = receiver(vm, args)?;
    Ok((!text.is_empty() && text.chars().all(class)).into())
}

fn is_digits(vm: &Vm, args: &Args) -> Res<Value> {
    let is_numeric = consists_of(vm, args, char::is_numeric)?;
    if is_numeric.to()? && !receiver(vm, args)?.is_ascii() {
        return Err(crate::not_emulated("digits outside ASCII"));
    }
    Ok(is_numeric)
}

fn has_case(vm: &Vm, args: &Args, case: fn(char) -> bool) -> Res<Value> {
    let text = receiver(vm, args)?;
    let mut cased = text.chars().filter(|character| is_cased(*character)).peekable();
    Ok((cased.peek().is_some() && cased.all(case)).into())
}

fn code(character: char) -> Value {
    Value::Int(u32::from(character).into())
}

fn translation_table(vm: &Vm, args: &Args) -> Res<Value> {
    let table = Dict::default();
    if args[1].is_none() {
        for (key, value) in args[0].to::<Dict>()?.entries()? {
            let character = key.as_str().and_then(|text| text.chars().next());
            table.insert(vm, character.map_or(key, code), value)?;
        }
        return Ok(Value::Dict(table));
    }
    let (old, new, dropped): (_, Rc<str>, Rc<str>) =
        (receiver(vm, args)?, args[1].to()?, args[2].to()?);
    if old.chars().count() != new.chars().count() {
        return Err(value_error("the first two maketrans arguments must have equal length"));
    }
    vm.spend(dropped.len() as u64)?;
    let replacements = new.chars().map(code).chain(std::iter::repeat(Value::None));
    for (character, replacement) in old.chars().chain(dropped.chars()).zip(replacements) {
        table.insert(vm, code(character), replacement)?;
    }
    Ok(Value::Dict(table))
}

fn translate(vm: &Vm, args: &Args) -> Res<Value> {
    let (table, mut text) = (args[1].to::<Dict>()?, String::new());
    for character in receiver(vm, args)?.chars() {
        match table.get(&code(character))? {
            None => text.push(character),
            Some(Value::None) => {}
            Some(Value::Str(replacement)) => vm.append(&mut text, &replacement)?,
            Some(code) => text.push(format::character(&code)?),
        }
    }
    Ok(text.into())
}
