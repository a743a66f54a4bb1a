//! The inner loops of `read_csv`: cutting text into fields, and finding a column's dtype.

use std::collections::BTreeSet;

use crate::{column::Kind, prelude::*};

pub(crate) static FUNCTIONS: &[Member] = &[
    function!("read_bytes(source)", |vm, args| Ok(Value::Bytes(vm.read_from(&args[0])?))),
    function!("write_text(target, text)", |vm, args| {
        vm.write_to(&args[0], args.get::<Rc<str>>("text")?.as_bytes()).map(Value::from)
    }),
    // With no separator, runs of blanks part the fields.
    function!("split_records(text, separator, quote, comment, skips_spaces)", |vm, args| {
        let letter = |name| {
            Ok::<_, Signal>(args.get::<Option<Rc<str>>>(name)?.and_then(|text| text.chars().next()))
        };
        let dialect = Dialect {
            separator: letter("separator")?,
            quote: letter("quote")?,
            comment: letter("comment")?,
            skips_spaces: args.get("skips_spaces")?,
        };
        let text = args.get::<Rc<str>>("text")?;
        vm.reserve(text.len() as u64, 8)?;
        Ok(Value::list(dialect.records(&text).into_iter().map(Value::list)))
    }),
    function!("parse_fields(fields, missing, as_text)", |vm, args| {
        let (np, fields) = (Numpy::new(vm), args.get::<Vec<Rc<str>>>("fields")?);
        let missing: BTreeSet<Rc<str>> = args.get::<Vec<_>>("missing")?.into_iter().collect();
        let fields: Vec<_> =
            fields.iter().map(|field| (!missing.contains(field)).then_some(field)).collect();
        let column = parse(&np, &fields, args.get("as_text")?)?;
        Ok(Table::series(Labels::numbered(&np, column.length())?, Value::None, column).value(vm))
    }),
];

struct Dialect {
    separator: Option<char>,
    quote: Option<char>,
    comment: Option<char>,
    skips_spaces: bool,
}

impl Dialect {
    /// A blank line gives a record with no fields.
    fn records(&self, text: &str) -> Vec<Vec<Value>> {
        let (mut records, mut fields, mut field) = (Vec::new(), Vec::new(), String::new());
        let (mut is_quoted, mut was_quoted, mut is_comment) = (false, false, false);
        let ending = (!text.ends_with(['\n', '\r'])).then_some('\n');
        let mut letters = text.chars().chain(ending).peekable();
        while let Some(letter) = letters.next() {
            let is_fresh = field.is_empty() && !was_quoted;
            let is_separator =
                self.separator.map_or(matches!(letter, ' ' | '\t'), |own| own == letter);
            match letter {
                _ if is_quoted && Some(letter) == self.quote => match letters.next_if_eq(&letter) {
                    Some(doubled) => field.push(doubled),
                    None => is_quoted = false,
                },
                _ if is_quoted => field.push(letter),
                '\r' | '\n' => {
                    letters.next_if(|&next| letter == '\r' && next == '\n');
                    let is_blank = !was_quoted && field.trim_ascii().is_empty();
                    if !is_blank || !fields.is_empty() && self.separator.is_some() {
                        fields.push(field.as_str().into());
                    }
                    field.clear();
                    records.push(std::mem::take(&mut fields));
                    (was_quoted, is_comment) = (false, false);
                }
                _ if is_comment || Some(letter) == self.comment => is_comment = true,
                ' ' if is_fresh && self.skips_spaces => {}
                _ if is_separator && is_fresh && self.separator.is_none() => {}
                _ if is_separator => {
                    fields.push(std::mem::take(&mut field).into());
                    was_quoted = false;
                }
                _ if is_fresh && Some(letter) == self.quote => {
                    (is_quoted, was_quoted) = (true, true)
                }
                _ => field.push(letter),
            }
        }
        if is_quoted {
            // The caller reports it, with the row.
            records.push(vec![Value::None]);
        }
        records
    }
}

fn flag(text: &str) -> Option<Value> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    (is("true") || is("false")).then(|| is("true").into())
}

/// The first of integers, floats and flags that all of the fields are, and else strings.
fn parse(np: &Numpy, fields: &[Option<&Rc<str>>], as_text: bool) -> Res<Column> {
    let readers: [fn(&str) -> Option<Value>; 3] = [
        |text| text.trim_ascii().parse().ok().map(Value::Int),
        |text| {
            text.trim_ascii().parse().ok().filter(|number: &f64| !number.is_nan()).map(Value::Float)
        },
        flag,
    ];
    let cells = |read: &dyn Fn(&Rc<str>) -> Option<Value>| -> Option<Vec<Value>> {
        fields.iter().map(|field| field.map_or(Some(f64::NAN.into()), read)).collect()
    };
    let parsed = readers.iter().filter(|_| !as_text).find_map(|read| cells(&|text| read(text)));
    match parsed.or_else(|| cells(&|text| Some(text.clone().into()))).unwrap_or_default() {
        cells if as_text && fields.iter().all(Option::is_none) => {
            Ok(Column::Listed(cells.into(), Kind::Text))
        }
        cells => Column::inferred(np, cells),
    }
}
